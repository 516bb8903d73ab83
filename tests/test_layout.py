"""The shape of the code, where import-linter cannot see it."""

import ast
import re
import sys
import tomllib
from collections import Counter
from dataclasses import fields
from importlib.metadata import packages_distributions
from pathlib import Path

from rag_core.answering.state import State
from rag_core.answering.workflow import edges

ROOT = Path(__file__).parents[1]
NODES = [
    node
    for folder in ("rag_core", "pages")
    for path in (ROOT / folder).rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
]


def test_the_workflow_is_small():
    assert len(edges()) <= 14 and len(fields(State)) <= 9


def test_no_name_is_that_of_two_classes():
    """The two runtimes are the exception, since each has the same heads, which are looked up by name."""
    names = Counter(node.name for node in NODES if isinstance(node, ast.ClassDef) and not node.name.startswith("_"))
    assert {name for name, count in names.items() if count > 1} == {"Embedding", "Scoring", "Labelling", "Pointing"}


def test_every_package_that_is_imported_is_declared():
    def plain(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    declared = set(map(plain, [*project["dependencies"], *extras["cluster"], *extras["torch"]]))
    modules = {node.module for node in NODES if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in NODES if isinstance(node, ast.Import) for alias in node.names}
    packages = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {"rag_core", "pages"}
    homes = packages_distributions()
    assert [name for name in sorted(packages) if declared.isdisjoint(map(plain, homes.get(name, [name])))] == []
