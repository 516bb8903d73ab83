"""What a program may rely on. `python -m tests.releases.surface` saves it for a release; never change an earlier one.

It is a list of facts. One that starts with `needs` is a demand on the caller, and any other is an offer.
"""

import asyncio
import inspect
from importlib.metadata import version
from pathlib import Path

import click
from pydantic import BaseModel

import rag_core
from rag_core import errors, schemas
from rag_core.api import application, mcp_server
from rag_core.cli import footnote
from rag_core.cli.asking import Question
from rag_core.library.library import Cases, Conversations
from rag_core.settings import Settings


def facts():
    return sorted({*_python(), *_command(footnote, "footnote"), *_settings(), *_http(), *_mcp()})


def broken(released, today):
    """Offers that have gone, and new demands by something that was released."""
    gone = [f"gone: {fact}" for fact in set(released) - set(today) if not fact.startswith("needs ")]
    new = [fact for fact in set(today) - set(released) if fact.startswith("needs ")]
    return sorted(gone + [f"new: {fact}" for fact in new if fact.removeprefix("needs ").split(" :: ")[0] in released])


def _python():
    public = [getattr(rag_core, name) for name in rag_core.__all__]
    yield from (f"python rag_core.{name}" for name in rag_core.__all__)
    for name, kind in vars(errors).items():
        if inspect.isclass(kind) and issubclass(kind, errors.FootnoteError):
            yield from (f"python errors.{name} is a {base.__name__}" for base in kind.__mro__[1:-1])
    yield from (f"python Within :: {name}" for name in schemas.Within.__annotations__)
    for kind in [*public, Conversations, Cases, *(getattr(schemas, name) for name in schemas.__all__)]:
        if inspect.isclass(kind) and kind.__module__.startswith("rag_core"):
            yield from _members(kind)
            if issubclass(kind, BaseModel) and kind is not Settings:
                yield from _schema(kind.model_json_schema(), f"schema {kind.__name__}")


def _members(kind):
    own = [base for base in kind.__mro__ if base.__module__.startswith("rag_core")]
    for name in {name for base in own for name in vars(base) if name == "__init__" or not name.startswith("_")}:
        place, member = f"python {kind.__name__}.{name}", getattr(kind, name, None)
        yield place
        if inspect.isroutine(member) and hasattr(member, "__code__"):
            yield f"{place} is {'async' if inspect.iscoroutinefunction(member) else 'sync'}"
            for n, each in enumerate(inspect.signature(member).parameters.values()):
                yield f"{place} :: {each.name}"
                if each.kind is each.POSITIONAL_OR_KEYWORD:
                    yield f"{place} :: {each.name} at {n}"
                if each.default is not each.empty:
                    yield f"{place} :: {each.name} = {each.default!r}"
                elif each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
                    yield f"needs {place} :: {each.name}"


def _command(command, name):
    yield f"command {name}"
    for each in command.params:
        for flag in [*each.opts, *each.secondary_opts]:
            yield f"command {name} :: {flag}"
            yield from (f"command {name} :: {flag} may be {choice}" for choice in getattr(each.type, "choices", ()))
        if each.required:
            yield f"needs command {name} :: {each.name}"
    for word, inner in command.commands.items() if isinstance(command, click.Group) else ():
        yield from _command(inner, f"{name} {word}")
    if name == "footnote ask":
        yield from _schema(Question.model_json_schema(), "command footnote ask --batch")


def _settings():
    yield from _schema(Settings.model_json_schema(), "settings")


def _http():
    document = application.create().openapi()
    for name, schema in document["components"]["schemas"].items():
        yield from _schema(schema, f"http {name}")
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            yield (place := f"http {method.upper()} {path}")
            for each in operation.get("parameters", []):
                yield f"{place} :: {each['name']} in {each['in']}"
                yield from [f"needs {place} :: {each['name']}"] * each.get("required", False)
            for role, body in [("takes", operation.get("requestBody", {})), *operation["responses"].items()]:
                for media, content in body.get("content", {}).items():
                    yield from (f"{place} {role} {media} {value}" for value in _values(content.get("schema", {})))


def _mcp():
    for tool in asyncio.run(mcp_server.create(None, None).list_tools()):
        yield from _schema(tool.input_schema, f"mcp {tool.name}")
        yield from _schema({**tool.output_schema, "required": []}, f"mcp {tool.name} reply")


def _schema(schema, place):
    yield place
    for name, field in schema.get("properties", {}).items():
        yield from (f"{place} :: {name} may be {value}" for value in _values(field))
    yield from (f"needs {place} :: {name}" for name in schema.get("required", []))


def _values(field):
    if "anyOf" in field:
        return [value for option in field["anyOf"] for value in _values(option)]
    if "items" in field:
        return [f"a list of {value}" for value in _values(field["items"])]
    kind = field.get("$ref", "").rpartition("/")[2] or field.get("type", "anything")
    return [repr(value) for value in field["enum"]] if "enum" in field else [kind]


if __name__ == "__main__":
    Path(__file__).with_name(f"{version('footnote-rag')}-surface.txt").write_text("\n".join(facts()) + "\n", "utf-8")
