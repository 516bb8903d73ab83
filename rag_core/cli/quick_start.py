"""Shortens a command's start, most of which is importing. A program that imports the package is left as it is."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec, module_from_spec
from typing import Any

_REMOTE_CLIENTS = ("lance_namespace_urllib3_client", "langgraph_sdk")
"""LanceDB and LangGraph need only a few types from these, and the rest takes over half a second to import."""


def prepare() -> None:
    # A command imports a million objects that live to its end. Looking among them for garbage takes a second or two.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    sys.setswitchinterval(0.0005)  # A model's thread waits this long for the interpreter after each step.
    for name in _REMOTE_CLIENTS:
        defer_package(name)


@contextmanager
def loading() -> Iterator[None]:
    """Collects no garbage within the block, and never looks again at what it made."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def defer_package(name: str) -> None:
    """Lets a package's modules be imported without running its `__init__.py`, which runs once a name in it is used."""
    spec = None if name in sys.modules else find_spec(name)
    if not (spec and (loader := spec.loader)):
        return
    package = sys.modules[name] = module_from_spec(spec)

    def first_use(attribute: str) -> Any:
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = first_use
