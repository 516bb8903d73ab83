"""Text and sources as a language model is given them, so that nothing in them can pass for part of the prompt."""

import json
import re
from typing import Literal

from rag_core.storage.records import DerivedSource, LiveRevision, StoredPassage
from rag_core.text.marks import EMPTY_BOX, standing

Template = Literal["inline", "sectioned"]

# Servers read a tokenizer's special tokens even inside a message, and our own tags would end a source early.
_SPECIAL = re.compile(
    r"<(?=[|｜]|/?(?:sources?|sentence|request|earlier|notes|s|think|start_of_turn|end_of_turn)\b)|\[(?=/?INST\])", re.I
)


def as_text(text: str) -> str:
    """Breaks up prompt tags and special tokens with a space, so that they are read as ordinary text."""
    return _SPECIAL.sub(r"\g<0> ", text)


def as_source(n: int, passage: StoredPassage, template: Template = "inline") -> str:
    if template == "inline":
        return f"<source {_attributes(n, passage)}>\n{_text_of(passage)}\n</source>"
    # Every line is quoted, so that a document's own headings cannot pass for ours.
    return f"### Source [{n}]\n{_attributes(n, passage)}\n" + re.sub("(?m)^", "> ", _text_of(passage))


def has_a_class(document: LiveRevision | StoredPassage) -> bool:
    """Every document starts as someone else's account, which tells a model nothing unless it says whose."""
    return document.document_class != "about" or bool(document.author)


def _text_of(passage: StoredPassage) -> str:
    """Removes struck-out text, unless the passage has code, and says in words what an empty checkbox means."""
    text = passage.text if any(part.kind == "code" for part in passage.parts) else standing(passage.text)
    return as_text(text.replace(EMPTY_BOX, f"{EMPTY_BOX} (not ticked, so it does not apply)"))


def _attributes(n: int, passage: StoredPassage) -> str:
    attributes: dict[str, object] = {"id": str(n), "file": passage.source}
    if isinstance(passage, DerivedSource):
        attributes |= {"kind": passage.heading, "sql": passage.sql}
    else:
        attributes |= {
            "page": passage.page,
            "heading": passage.heading,
            "class": has_a_class(passage) and passage.document_class,
            "title": passage.title,
            "author": passage.author,
            "year": passage.year,
        }
    return " ".join(
        f"{name}={json.dumps(as_text(str(value)), ensure_ascii=False)}" for name, value in attributes.items() if value
    )
