"""The documents that a question names: a report by its company (`Acme_2023_annual.pdf`), a case by its first party."""

import posixpath
import re
from pathlib import PurePosixPath
from typing import NamedTuple

from rag_core.storage.catalog import LiveRevision
from rag_core.text.normalising import letters
from rag_core.text.terms import terms

_CAPITALISED = re.compile(r"(?<![\w.])(?=((?:[A-Z0-9][\w&]*(?: (?:& |and )?)?){1,4}))")
_PERIOD = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|(?<![a-z])q[1-4](?!\d)", re.I)


class Narrowed(NamedTuple):
    revisions: list[int]
    likeliest: frozenset[int]
    """The documents whose names also have its year or quarter."""
    question: str
    """Without the name, which is on every page of such a document and tells none of them apart."""


def name_terms(revision: LiveRevision) -> set[str]:
    return set(terms(re.sub(r"[-_/]", " ", f"{posixpath.splitext(revision.source)[0]} {revision.title or ''}")))


def narrowed_by_name(question: str, scope: list[LiveRevision]) -> Narrowed | None:
    leads: dict[str, list[LiveRevision]] = {}
    for revision in scope:
        if name := _known_as(revision):
            leads.setdefault(letters(name), []).append(revision)
    found: dict[str, list[LiveRevision]] = {}
    for run in _CAPITALISED.finditer(question) if leads else ():
        words = run[1].split()
        for name in (" ".join(words[:count]) for count in range(len(words), 0, -1)):
            if same := leads.get(letters(name)) or leads.get(letters(name.replace(" and ", " "))):
                found[name] = same
    if len({letters(name) for name in found}) != 1:
        return None
    named, asked = next(iter(found.values())), {period.lower() for period in _PERIOD.findall(question)}
    fits = {each.document: _fit(each.source, asked) for each in named}
    rest_of_it = re.sub(rf"\b(?:{'|'.join(map(re.escape, found))})(?!\w)(?:['’]s?)?", " ", question)
    likeliest = frozenset(document for document, fit in fits.items() if fit == max(fits.values()))
    return Narrowed([each.id for each in named], likeliest, " ".join(rest_of_it.split()))


def _known_as(revision: LiveRevision) -> str:
    first, *rest = words = re.split(r"[\s_-]+", PurePosixPath(revision.source).stem)
    if revision.kind == "case":
        parties = re.split(r"(?i) vs?\.? ", " ".join(words))
        private = next(
            (party for party in parties if not re.match(r"(?i)(?:the )?(?:state|union|people|r)\b", party)), ""
        )
        return " ".join(_PERIOD.sub("", private).split()[:2]) if len(parties) == 2 else ""
    is_report = revision.pages and not revision.kind and _PERIOD.search(" ".join(rest)) and not first.isdigit()
    return first if is_report else ""


def _fit(source: str, asked: set[str]) -> float:
    own = {period.lower() for period in _PERIOD.findall(source)}
    return len(own & asked) - len(own - asked) / 2
