"""Which version of a document a question means, and whether it asks what changed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from rag_core.retrieval.named_documents import name_terms
from rag_core.storage.catalog import LiveRevision
from rag_core.text.normalising import one_line
from rag_core.text.terms import terms
from rag_core.versions.families import Family
from rag_core.versions.labels import NUMBERED, number_in

_OLDER = re.compile(
    r"(?i)\b(?:old(?:er)?|previous|earlier|prior|original) (?:version|draft|one)\b|(?:이전|예전|옛|구) ?(?:버전|판)"
    r"|개정 ?전"
)
_NEWER = re.compile(
    r"(?i)\b(?:new(?:er|est)?|latest|current) (?:version|draft|one)\b|(?:최신|새|현재) ?(?:버전|판)|개정 ?후"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_CHANGE = re.compile(
    r"(?i)\b(?:what(?:['’]s| has| have| is| was)? (?:been )?(?:changed?|new|different)|chang(?:es?|ed)|differ(?:s"
    r"|ent|ences?)?"
    r"|diff|compare|redline)\b|(?:바뀐|바뀌었|바꼈|달라[진졌]|변경[된됐]|변경 ?사항|차이|다른 ?점|비교)[가-힣]*"
)
_BARELY = re.compile(
    r"(?i)\W*what(?:['’]s| has| have)? (?:been )?changed\b|.{0,12}(?:뭐가|무엇이) (?:바뀌|바꼈|달라)"
    r"|.{0,12}바뀐 (?:점|내용)"
)
_VERSIONS = re.compile(r"(?i)\b(?:versions?|drafts?|revisions?)\b|버전|개정")
_OF_THE_REQUEST = frozenset(
    terms(
        "between two both clause section document file since from anything last there "
        "사이 두 조항 문서 내용 점 사항 부분 뭐가"
    )
)


RevisionBefore = Callable[[LiveRevision], int | None]


@dataclass(frozen=True)
class Pair:
    """Two revisions to compare."""

    old: int
    new: int
    old_name: str | None
    """None for the file that the new one replaced."""
    new_name: str
    subject: frozenset[str]
    is_ordered: bool = True


@dataclass(frozen=True)
class VersionsAsked:
    families: list[Family] = field(default_factory=list)
    named: list[LiveRevision] = field(default_factory=list)
    question: str = ""
    """Without the version, which tells none of its passages apart."""
    only_by_year: bool = False
    """A year picks among versions, but the question may be about another document altogether."""

    def left_out_of(self, scope: list[LiveRevision]) -> set[int]:
        return {one.id for each in self.families for one in each.members} - {each.id for each in scope}

    def others(self, revision: int) -> tuple[Family, list[LiveRevision]] | None:
        """The rest of its family, newest first."""
        family = next((each for each in self.families if any(one.id == revision for one in each.members)), None)
        return (family, [each for each in reversed(family.members) if each.id != revision]) if family else None

    def narrowed(self, scope: list[LiveRevision]) -> list[LiveRevision]:
        """To the versions named or else, where the order is known, to the newest of each."""
        older = {one.id for each in self.families if each.is_ordered for one in each.members[:-1]}
        if self.named and not self.only_by_year:
            return self.named
        for family in self.families:
            older |= {one.id for one in family.members} if any(one in self.named for one in family.members) else set()
        return [each for each in scope if each in self.named or each.id not in older]


def versions_asked(question: str, families: list[Family]) -> VersionsAsked:
    numbers = {number_in(match) for match in NUMBERED.finditer(question)}
    years = set(map(int, _YEAR.findall(question)))
    named: list[LiveRevision] = []
    for family in _likeliest(question, families):
        pairs = list(zip(family.members, family.labels, strict=True))
        by_number = [one for one, label in pairs if label.number in numbers]
        by_major = [one for one, label in pairs if label.number and (label.number[0], 0, 0) in numbers]
        named += by_number or by_major or [one for one, label in pairs if label.date[:1] and label.date[0] in years]
        if family.is_ordered:
            named += family.members[-2:-1] * bool(_OLDER.search(question)) + family.members[-1:] * bool(
                _NEWER.search(question)
            )
    rest = _NEWER.sub(" ", _OLDER.sub(" ", NUMBERED.sub(" ", question))) if named else question
    return VersionsAsked(
        families,
        list({each.id: each for each in named}.values()),
        one_line(rest),
        only_by_year=bool(named) and rest == question,
    )


def pair_asked(
    question: str, asked: VersionsAsked, scope: list[LiveRevision], is_selection: bool, revision_before: RevisionBefore
) -> Pair | None:
    """ "Can the fee change?" is about no versions, and nor is "compare the caps in these"."""
    if not _CHANGE.search(question):
        return None
    is_bare = bool(_BARELY.match(question))
    family = next(iter(_likeliest(question, asked.families)), None)
    own = [each for each in asked.named if family and each in family.members]
    if not (is_bare or len(own) > 1 or _VERSIONS.search(question)):
        return None
    names = {term for each in (family.members if family else scope[:20]) for term in name_terms(each)}
    subject = (
        frozenset(terms(_VERSIONS.sub(" ", _CHANGE.sub(" ", asked.question or question)))) - _OF_THE_REQUEST - names
    )
    if family:
        members = sorted(own, key=family.members.index) if len(own) > 1 else family.members
        at = max(1, members.index(own[0])) if len(own) == 1 else len(members) - 1
        old, new = members[0 if len(own) > 1 else at - 1], members[at]
        return Pair(old.id, new.id, old.source, new.source, subject, family.is_ordered)
    if is_selection and len(scope) == 2:
        return Pair(scope[0].id, scope[1].id, scope[0].source, scope[1].source, subject, is_ordered=False)
    meant = scope if len(scope) == 1 else [each for each in scope if name_terms(each) <= set(terms(question))]
    before = revision_before(meant[0]) if len(meant) == 1 else None
    return Pair(before, meant[0].id, None, meant[0].source, subject) if before else None


def _likeliest(question: str, families: list[Family]) -> list[Family]:
    """Those whose names share the most words with it."""
    asked = {term for term in terms(NUMBERED.sub(" ", question)) if not term[0].isdigit()}
    shared = [len(asked & name_terms(family.members[-1])) for family in families]
    return [family for family, count in zip(families, shared, strict=True) if count == max(shared)]
