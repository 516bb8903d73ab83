PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test quick lint install cluster pins

run: .venv/runs
	$(BIN)/footnote serve $(ARGS)

# Three workers keep two cores busy, since many tests wait for a server.
test: install
	$(BIN)/python -m pytest -n 3 --dist loadgroup $(ARGS)

quick: install
	$(BIN)/python -m pytest --quick -q $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

# With the development tools and torch. TORCH is the address of other builds of torch, such as those without CUDA.
.venv/installed: .venv/runs
	$(if $(TORCH),$(BIN)/pip install -c requirements.txt torch --index-url $(TORCH))
	$(BIN)/pip install -r requirements.txt
	-$(BIN)/python -m compileall -qq -j0 .venv/lib
	touch $@

# Bytecode for every module would take 0.2 GB, so only those that a start imports are compiled ahead.
.venv/runs: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Footnote needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -c requirements.txt -e . --no-compile
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -c 'import app, lancedb, onnxruntime, rag_core.answering.assistant, rag_core.cli'
	touch $@

cluster: install
	$(BIN)/pip install -r requirements-cluster.txt

# Pins the newest versions that pyproject.toml allows, apart from torch.
pins:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/pip install "$$(grep '^torch==' requirements.txt)" '.[dev,torch]'
	build/pins/bin/pip freeze --exclude footnote-rag | grep -viE '^(nvidia|cuda|triton)' | sed 's/+cpu$$//' > build/requirements.txt
	build/pins/bin/pip install -c build/requirements.txt '.[cluster]'
	build/pins/bin/pip freeze --exclude footnote-rag | grep -viE '^(nvidia|cuda|triton|torch=)' | grep -vxFf build/requirements.txt > requirements-cluster.txt
	mv build/requirements.txt requirements.txt
