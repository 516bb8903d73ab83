"""Which act each of a document's mentions means, as far as the document itself can say.

The result is names, not links. They are matched to acts when a question is asked, so the order in which files
arrive cannot matter.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rag_core.reading.references.act_names import KINDS, is_generic, likeness, name_key, tidy_name, words_of
from rag_core.reading.references.mentions import ACRONYM, Mention, find_mentions
from rag_core.reading.references.numbers import may_be

OWN = "this"
_FULL_NAME = (
    r"(?<![\w-])(?!A )[A-Z][A-Za-z’'-]*(?: (?:(?:of the|of|and|for|from|on"
    r"|&) )?\(?[A-Z][A-Za-z’'-]*\)?){0,9}(?:,? ?(?:1[6-9]|20)\d\d)?"
)
_DEFINITION = re.compile(
    rf"(?P<long>{_FULL_NAME})[⁰¹²³⁴-⁹\d]*,? ?[(\[](?P<cue>(?i:for short|in short|for brevity|here\w+(?: (?:to be "
    rf"|being )?(?:referred|called)(?: to)?(?: as)?)?))?"
    rf"[, ]*(?:the )?[\"'“‘`]*(?:the )?(?P<short>[A-Z\d][\w. ]{{1,28}}?)[\"'”’]*(?P<after>,? (?:for|in) short)?[)\]]"
)
_KOREAN_DEFINITION = re.compile(
    r"(?:[「『](?P<a>[^」』]+)[」』]|(?P<b>[가-힣]+법)) ?\( ?(?:이하"
    r"|약칭:?) ?[\"'“‘]?(?P<short>[가-힣 ]+?)[\"'”’]? ?(?:이?라고? ?한다)? ?\)"
)
_NAMED_ANYWHERE = re.compile(
    r"\b(?:(?:[A-Z][a-z]+ ){1,4}(?:Act|Code)|(?:Code|Constitution)(?: of(?: [A-Z][a-z]+){1,2})?)\b"
)
_MOST_GUESSES = 6


class Cited(NamedTuple):
    passage: int
    """Its place in the document."""
    unit: str
    number: str
    start: int
    end: int
    acts: tuple[str, ...]
    """The likeliest first. `OWN` is the document itself."""
    is_guess: bool
    """The text did not name the act, so the first that has this number is meant."""


def defined_aliases(texts: Sequence[str]) -> dict[str, str]:
    """Short names, with the long one that each stands for: "the Penal Code (for short, 'IPC')"."""
    found: dict[str, str] = {}
    for text in (text for text in texts if "(" in text or "[" in text):
        for match in _DEFINITION.finditer(text):
            long, short = (
                tidy_name(
                    re.sub(r".*\b(?:Sections?|Articles?|Under|In) |^(?:Part )?\w{1,3} of the ", "", match["long"])
                ),
                match["short"].strip(),
            )
            is_short_name = re.fullmatch(ACRONYM, short) or re.search(rf"\b(?:{KINDS})\b", short)
            is_law = re.search(rf"\b(?:{KINDS})\b|\d{{4}}$", long) and len(words_of(long)) > 1
            if is_short_name and is_law and (match["cue"] or match["after"] or not re.search(r"\d", short)):
                found.setdefault(short, long)
        for match in _KOREAN_DEFINITION.finditer(text):
            if match["short"].endswith(("법", "령", "규칙")):
                found.setdefault(match["short"], match["a"] or match["b"])
    return found


def cited_in(texts: Sequence[str], aliases: dict[str, str], own_unit: str | None) -> list[Cited]:
    """`own_unit` is what the document calls its provisions, if it has any."""
    mentions = [(n, mention) for n, text in enumerate(texts) for mention in find_mentions(text)]
    if not mentions:
        return []
    short = {name_key(name): long for name, long in aliases.items()}
    names = [short.get(name_key(mention.act), mention.act) for _, mention in mentions]
    named = [(n, mentions[n][1], name) for n, name in enumerate(names) if name and name != OWN and not is_generic(name)]
    elsewhere = [] if own_unit else list(dict.fromkeys(_named_anywhere(texts)))
    by_number: dict[str, list[tuple[int, Mention, str]]] = {}
    for each in named:
        by_number.setdefault(each[1].number, []).append(each)
    # "The Code" means one act throughout, which shows where its numbers are also given with a name.
    meanings: dict[str, Counter[str]] = {}
    for (_, mention), name in zip(mentions, names, strict=True):
        if is_generic(name):
            meanings.setdefault(name_key(name), Counter()).update(
                {each[2] for each in by_number.get(mention.number, [])}
            )
    found = []
    for n, ((passage, mention), name) in enumerate(zip(mentions, names, strict=True)):
        if own_unit and may_be(mention.unit, own_unit) and (not name or name_key(name) in (OWN, "이법", "본법")):
            acts, is_guess = [OWN], False
        elif name and name != OWN and not is_generic(name):
            acts, is_guess = [name], False
        else:
            same = [each for each in by_number.get(mention.number, []) if each[1].unit == mention.unit]
            acts, is_guess = _guesses(n, mention, name, same, named, elsewhere)
            if is_guess and (usual := meanings.get(name_key(name))):
                acts.sort(key=lambda act: -usual[act])
        if acts or not own_unit:
            found.append(
                Cited(passage, mention.unit, mention.number, mention.start, mention.end, tuple(acts), is_guess)
            )
    return found


def _guesses(
    at: int,
    mention: Mention,
    generic: str,
    same: list[tuple[int, Mention, str]],
    named: list[tuple[int, Mention, str]],
    elsewhere: list[str],
) -> tuple[list[str], bool]:
    """The act that this number has elsewhere in the document; else those named nearby; else the most named."""

    def fits(name: str) -> bool:
        kind = name_key(generic)
        return (
            kind not in ("act", "code", "rules")
            or kind in words_of(name)
            or (name_key(name).endswith(kind[0]) and len(name_key(name)) < 6)
        )

    def distance(each: tuple[int, Mention, str]) -> float:
        return at - each[0] if each[0] < at else 1.5 * (each[0] - at)

    if twins := [each for each in same if fits(each[2])]:
        return [min(twins, key=distance)[2]], False
    nearby = sorted((each for each in _around(named, at) if each[1].unit == mention.unit), key=distance)
    often = Counter(name for _, other, name in named[:500] if other.unit == mention.unit)
    guesses: list[str] = []
    for name in [*(each[2] for each in nearby[:3]), *(name for name, _ in often.most_common()), *elsewhere]:
        if fits(name) and not any(likeness(name, other) or likeness(other, name) for other in guesses):
            guesses.append(name)
    return guesses[:_MOST_GUESSES], True


def _around(named: list[tuple[int, Mention, str]], at: int) -> list[tuple[int, Mention, str]]:
    middle = bisect_left(named, at, key=lambda each: each[0])
    return named[max(0, middle - 10) : middle + 10]


def _named_anywhere(texts: Sequence[str]) -> Iterator[str]:
    counts = Counter(tidy_name(name) for text in texts for name in _NAMED_ANYWHERE.findall(text))
    return (name for name, _ in counts.most_common(10) if not is_generic(name))
