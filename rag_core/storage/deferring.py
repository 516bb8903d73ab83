"""Lets a package's modules be imported without running its `__init__`.

`importlib.util.LazyLoader` does not serve: importing a module of the package already counts as a use there.
"""

import sys
from importlib.util import find_spec, module_from_spec
from typing import Any


def defer(name: str) -> None:
    """The `__init__` runs when a name is first asked of the package itself."""
    spec = None if name in sys.modules else find_spec(name)
    if spec is None or spec.loader is None:
        return
    package, loader = module_from_spec(spec), spec.loader

    def on_first_use(attribute: str) -> Any:
        del package.__getattr__
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = on_first_use
    sys.modules[name] = package
