"""Finds which version of a document some words mean: one by its number, year or age, or else the newest."""

import re
from dataclasses import dataclass, field

from rag_core.library.comparing.families import Family
from rag_core.library.comparing.labels import NUMBERED, number_in
from rag_core.library.corpus import Corpus
from rag_core.search.naming import Match, named_documents
from rag_core.storage.records import LiveRevision
from rag_core.text.normalising import one_line

_KINDS = r"(?:policy|handbook|contract|agreement|lease|manual|guide|terms|rules|report|document|file|price list)"
_KOREAN_KINDS = r"(?:규정|정책|약관|계약서?|지침|매뉴얼|안내서|문서|취업규칙|규칙)"
_OLDER_OF_A_KIND = re.compile(
    rf"(?i)(?:(?<=the )|(?<=our )|(?<=my )|^)(?:old(?:er)?(?![- ]age)|previous|earlier|former|original)"
    rf"(?= (?:[\w-]+ ){{0,2}}{_KINDS}\b)"
    rf"|(?<![가-힣])(?:이전|예전|옛|기존|종전|과거)의?(?=[가-힣 ]{{0,9}}?{_KOREAN_KINDS})"
)
"""This may be about a document that has no versions at all, so it never keeps a search from the others."""
_OLDER = re.compile(
    r"(?i)\b(?:old(?:er)?|previous|earlier|prior|original) (?:version|draft|one)\b|(?:이전|예전|옛|구) ?(?:버전|판)"
    r"|개정 ?전"
)
_NEWER = re.compile(
    r"(?i)\b(?:new(?:er|est)?|latest|current) (?:version|draft|one)\b|(?:최신|새|현재) ?(?:버전|판)|개정 ?후"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


@dataclass(frozen=True)
class VersionsNamed:
    families: list[Family] = field(default_factory=list)
    """Every family of versions that is in scope."""
    named: list[LiveRevision] = field(default_factory=list)
    rest: str = ""
    """The words without the version's name, which tells none of its passages apart."""
    is_loose: bool = False
    """A year, or "the old policy", picks among versions, but the words may be about another document altogether."""

    def family_of(self, revision: int) -> Family | None:
        families = (family for family in self.families if any(member.id == revision for member in family.members))
        return next(families, None)

    def others(self, revision: int) -> list[LiveRevision]:
        """Gives the rest of a document's family, newest first."""
        family = self.family_of(revision)
        return [member for member in reversed(family.members) if member.id != revision] if family else []

    def without_rivals(self, corpus: Corpus) -> Corpus:
        """Leaves out the other versions of the documents that are named."""
        rivals = {other.id for document in self.named for other in self.others(document.id)}
        return corpus.without(rivals - {document.id for document in self.named})

    def narrowed(self, corpus: Corpus) -> Corpus:
        """Keeps the versions that are named and, where the order is known, the newest of each other family."""
        named = [document.id for document in self.named]
        older = {member.id for family in self.families if family.is_ordered for member in family.members[:-1]}
        corpus = self.without_rivals(corpus).without(older.difference(named))
        return corpus.only(named) if named and not self.is_loose else corpus


def versions_named(corpus: Corpus, words: str) -> VersionsNamed:
    named = {member.id: member for family in _likeliest_families(corpus, words) for member in _named_in(family, words)}
    rest = without_versions(words) if named else words
    is_loose = not any(pattern.search(words) for pattern in (NUMBERED, _OLDER, _NEWER))
    return VersionsNamed(corpus.families, list(named.values()), rest, is_loose)


def without_versions(words: str) -> str:
    return one_line(_NEWER.sub(" ", _OLDER_OF_A_KIND.sub(" ", _OLDER.sub(" ", NUMBERED.sub(" ", words)))))


def _named_in(family: Family, words: str) -> list[LiveRevision]:
    numbers = {number_in(match) for match in NUMBERED.finditer(words)}
    years = set(map(int, _YEAR.findall(words)))
    labelled = list(zip(family.members, family.labels, strict=True))
    named = (
        [member for member, label in labelled if label.number in numbers]
        or [member for member, label in labelled if label.number and (label.number[0], 0, 0) in numbers]
        or [member for member, label in labelled if label.date and label.date[0] in years]
    )
    if family.is_ordered and (_OLDER.search(words) or _OLDER_OF_A_KIND.search(words)):
        named.append(family.members[-2])
    if family.is_ordered and _NEWER.search(words):
        named.append(family.members[-1])
    return named


def _likeliest_families(corpus: Corpus, words: str) -> list[Family]:
    """Returns the families that have a version which the words name.

    If there are several, it keeps the ones whose documents the words name too.
    """
    families = [family for family in corpus.families if _named_in(family, words)]
    if len(families) < 2:
        return families
    newest = corpus.only(family.members[-1].id for family in families)
    named = named_documents(newest, _YEAR.sub(" ", without_versions(words)), Match.SOME_WORDS)
    return [family for family in families if not named or family.members[-1] in named.documents]
