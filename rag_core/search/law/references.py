"""The provisions that a question names, each with its act."""

import re
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from rag_core.reading.references.act_names import is_generic, name_key, year_of
from rag_core.reading.references.acts import WEAK, Acts, KnownAct
from rag_core.reading.references.cited_acts import OWN
from rag_core.reading.references.mentions import Mention, find_mentions, numbers_at
from rag_core.reading.references.numbers import key, label
from rag_core.text.normalising import plain_forms
from rag_core.text.terms import STOP_WORDS, without_particle

_TOKEN = re.compile(r"[A-Za-z][A-Za-z'’]*|[가-힣]+?(?=제\d)|[가-힣]+")
_LONGEST_NAME = 10
_LONGEST_RANGE = 50
_YEAR_AFTER = re.compile(r"\.?,? \(?(?:of )?(?:1[6-9]|20)\d\d\b\)?")
_NUMBER_AFTER = re.compile(r"\W{0,3}(?:s ?)?(?=\d)", re.I)
_NUMBERS_BEFORE = re.compile(r"(?<![\d.])\d[\w()/ ,&-]*?(?=,? (?:(?:of|in|under) )?(?:the )?$)")
_AND = re.compile(r"\W*(?:and|or|vs|versus|[와과]|이?랑|및)?\W*(?:(?:of|in|under) )?(?:the )?", re.I)
_DOTTED = re.compile(
    r"(?i)(?:\b(?:para(?:graph)?|sub-?(?:section|clause)|item|point|chapter|part)\.?|섹션|조항) ?"
    r"(?P<after>\d+(?:\.\d+)+)|제? ?(?P<before>\d+(?:\.\d+)+) ?[절항조장]"
)
_OTHER_NAME = re.compile(
    r" (?:of|in) (?:the |my |our )?((?:[a-z]+ ){0,4}(?:act|code|rules|guide|manual|report|paper|book))\b"
)


@dataclass(frozen=True)
class Reference:
    unit: str
    number: str
    parts: tuple[str, ...]
    act_name: str = ""
    """The act's name as it was written. It is empty where the question names no act."""
    acts: tuple[KnownAct, ...] = ()

    @property
    def whole_number(self) -> str:
        """This is "4.2" for clause 4.2, whose provision is 4."""
        return next((part for part in self.parts if "." in part), self.number)

    def __str__(self) -> str:
        parts = "".join(f"({part})" for part in self.parts if "." not in part)
        return (
            f"{label(self.unit, self.whole_number)}{parts} {self.acts[0].title if self.acts else self.act_name}".strip()
        )


class Named(NamedTuple):
    start: int
    end: int
    name: str
    acts: tuple[KnownAct, ...]


@dataclass(frozen=True)
class Asked:
    references: list[Reference]
    named: list[Named]
    rest: str
    """The question without its references and names of acts."""


def parse_references(question: str, acts: Acts, earlier: str = "", *, keeps_acts: bool = False) -> Asked:
    """Finds the provisions and acts that a question names.

    A follow-up takes from the earlier question what it leaves out: the number, or the act.
    With `keeps_acts` an earlier number stays in its own act, whatever act is named now.
    """
    current = _parse(plain_forms(question), acts)
    previous = _parse(plain_forms(earlier), acts) if earlier else Asked([], [], "")
    if current.references and not current.named and previous.named:
        return replace(current, references=_in_acts(current.references, previous.named[-1:]))
    if not current.references and previous.references:
        if current.named and not keeps_acts:
            return replace(current, references=_in_acts(previous.references, current.named))
        return replace(current, references=previous.references)
    return current


def _in_acts(references: list[Reference], named: list[Named]) -> list[Reference]:
    """Returns each reference once for each of the named acts."""
    return list(
        dict.fromkeys(
            replace(reference, act_name=name.name, acts=name.acts) for reference in references for name in named
        )
    )


def dotted_numbers(question: str) -> list[Mention]:
    """Finds a number such as 3.2 that a question calls a paragraph or a 절, as no act would."""
    mentions = []
    for match in _DOTTED.finditer(question):
        number = match["before"] or match["after"]
        mentions.append(Mention("", number.partition(".")[0], (number,), *match.span(), list_span=match.span()))
    return mentions


def _parse(question: str, acts: Acts) -> Asked:
    mentions = dotted_numbers(question) or find_mentions(question)
    named = _with_unknown_acts(_acts_named(question, acts), mentions, question)
    mentions = sorted([*mentions, *_bare_numbers(question, named, mentions)], key=lambda mention: mention.start)
    lists = {span: list(group) for span, group in groupby(mentions, key=lambda mention: mention.list_span)}
    references: list[Reference] = []
    for span, listed in lists.items():
        without_acts = _with_ranges_filled(listed, question)
        if named:
            references += _in_acts(without_acts, _acts_of(span, list(lists), named, question))
        else:
            references += without_acts
    rest = question
    for start, end in [*lists, *((name.start, name.end) for name in named)]:
        rest = rest[:start] + " " * (end - start) + rest[end:]
    return Asked(list(dict.fromkeys(references)), named, " ".join(rest.split()))


def _with_ranges_filled(listed: list[Mention], question: str) -> list[Reference]:
    references = []
    for before, mention in zip([None, *listed], listed, strict=False):
        if before and question[before.end : mention.start].strip() == "to":
            between = range(key(before.number)[0] + 1, key(mention.number)[0])
            references += [Reference(mention.unit, str(number), ()) for number in between[:_LONGEST_RANGE]]
        references.append(Reference(mention.unit, mention.number, mention.parts))
    return references


def _acts_named(question: str, acts: Acts) -> list[Named]:
    """Finds the longest runs of words that are an act's name, in upper or lower case."""
    tokens = list(_TOKEN.finditer(question))
    names = []
    start = 0
    while start < len(tokens):
        next_start = start + 1
        for stop in range(min(len(tokens), start + _LONGEST_NAME), start, -1):
            if named := _as_name(question, tokens[start:stop], acts):
                names.append(named)
                next_start = stop
                break
        start = next_start
    return names


def _as_name(question: str, run: list[re.Match[str]], acts: Acts) -> Named | None:
    start, end = run[0].start(), run[-1].end()
    is_bounded = all(len(edge[0]) == 1 or edge[0].lower() not in STOP_WORDS for edge in (run[0], run[-1]))
    if not is_bounded or re.search(r"\d|[?;/]", question[start:end]):
        return None
    for name in dict.fromkeys([question[start:end], without_particle(question[start:end]).removesuffix("상")]):
        year = _YEAR_AFTER.match(question, end)
        sureness, matching_acts = acts.match(name + (year[0] if year else ""))
        if matching_acts and not (sureness == WEAK and len(name_key(name)) < 3 and name.isascii()):
            return Named(start, year.end() if year else start + len(name), name, tuple(matching_acts))
    return None


def _with_unknown_acts(named: list[Named], mentions: list[Mention], question: str) -> list[Named]:
    """Adds the names of acts that the library lacks.

    A name that only ends like a known one, as "the Ranbir Penal Code" does, is another act.
    """
    for mention in mentions:
        name_after = _OTHER_NAME.match(question, mention.list_span[1])
        name = mention.act or (name_after[1] if name_after else "")
        start = question.find(name)
        if not name or name == OWN or is_generic(name) or start < 0:
            continue
        end = start + len(name)
        overlapping = [known for known in named if known.start < end and known.end > start]
        covered = name_key(" ".join(known.name for known in overlapping))
        bare_name = re.sub(r"(?i)^(?:\w+ )?(?:the|is|of) |^(?:explain|compare|summari.e|under|list) ", "", name)
        is_longer = len(name_key(bare_name)) > len(covered)
        if not overlapping or (is_longer and name != name.lower()) or (year_of(name) and not covered):
            named = [*(known for known in named if known not in overlapping), Named(start, end, name, ())]
    return sorted(set(named))


def _bare_numbers(question: str, named: list[Named], mentions: list[Mention]) -> list[Mention]:
    """Finds numbers beside an act's name, where they need no "section": "BNS 304", "41A crpc"."""
    bare: list[Mention] = []
    for name in named:
        if not name.acts or is_generic(name.name):
            continue
        listed = _numbers_before(question, name) or _numbers_after(question, name)
        is_new = listed and not any(other.start <= listed[-1].start < other.end for other in [*mentions, *bare])
        if is_new and not re.match(r" ?(?:days?|hours?|years?|months?|%|[시일년개명])", question[listed[-1].end :]):
            bare += [
                replace(mention, list_span=(listed[0].start, listed[-1].end))
                for mention in listed
                if len(mention.number) < 4 or not mention.number.isdigit()
            ]
    return bare


def _numbers_before(question: str, name: Named) -> list[Mention]:
    """Returns the list of numbers that leads up to an act's name, if there is one."""
    before = question[: name.start]
    if not _NUMBERS_BEFORE.search(before):
        return []
    for digit in re.finditer(r"(?<![\w.(])\d", before):
        listed = numbers_at(question, digit.start())
        if listed and re.fullmatch(r",? ?(?:(?:of|in|under) )?(?:the )?", question[listed[-1].end : name.start]):
            return listed
    return []


def _numbers_after(question: str, name: Named) -> list[Mention]:
    gap = _NUMBER_AFTER.match(question, name.end)
    return numbers_at(question, gap.end()) if gap else []


def _acts_of(span: tuple[int, int], spans: list[tuple[int, int]], named: list[Named], question: str) -> list[Named]:
    """Returns the acts that the list of numbers at `span` belongs to.

    A question puts its acts all after their numbers, or all before.
    """
    if len(spans) == 1:  # "section 5 of A and B" is in both; "the A equivalent of section 5 of B" is not
        nearest = min(named, key=lambda name: name.start - span[1] if name.start >= span[1] else span[0] - name.end + 5)
        are_listed = all(_AND.fullmatch(question, first.end, second.start) for first, second in pairwise(named))
        return named if are_listed else [nearest]
    before = [name for name in named if name.end <= span[0]][-1:]
    after = [name for name in named if name.start >= span[1]][:1]
    puts_acts_first = named[0].start < spans[0][0] and named[-1].start < spans[-1][0]
    return (before or after) if puts_acts_first else (after or before)
