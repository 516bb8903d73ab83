"""Works out which act each of a document's mentions means, as far as the document itself can say.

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
    """The index in the document of the passage that holds the mention."""
    unit: str
    number: str
    start: int
    end: int
    acts: tuple[str, ...]
    """The names of the acts that it may mean, with the likeliest first. `OWN` is the document itself."""
    is_guess: bool
    """The text did not name the act, so the first that has this number is meant."""


class _Named(NamedTuple):
    """A mention that names its act."""

    position: int
    """Its index among all the document's mentions."""
    mention: Mention
    act: str


def defined_aliases(texts: Sequence[str]) -> dict[str, str]:
    """Maps the short names that a document defines to their long names: "the Penal Code (for short, 'IPC')"."""
    aliases: dict[str, str] = {}
    for text in (text for text in texts if "(" in text or "[" in text):
        for match in _DEFINITION.finditer(text):
            # The match may begin before the name does, as in "Under Penal Code".
            name = re.sub(r".*\b(?:Sections?|Articles?|Under|In) |^(?:Part )?\w{1,3} of the ", "", match["long"])
            long = tidy_name(name)
            short = match["short"].strip()
            is_short_name = re.fullmatch(ACRONYM, short) or re.search(rf"\b(?:{KINDS})\b", short)
            is_law = re.search(rf"\b(?:{KINDS})\b|\d{{4}}$", long) and len(words_of(long)) > 1
            if is_short_name and is_law and (match["cue"] or match["after"] or not re.search(r"\d", short)):
                aliases.setdefault(short, long)
        for match in _KOREAN_DEFINITION.finditer(text):
            if match["short"].endswith(("법", "령", "규칙")):
                aliases.setdefault(match["short"], match["a"] or match["b"])
    return aliases


def cited_in(texts: Sequence[str], aliases: dict[str, str], own_unit: str | None) -> list[Cited]:
    """Returns the provisions that a document's passages cite, each with the acts that it may be in.

    `own_unit` is what the document calls its own provisions, if it has any.
    """
    mentions = [(n, mention) for n, text in enumerate(texts) for mention in find_mentions(text)]
    if not mentions:
        return []
    long_names = {name_key(name): long for name, long in aliases.items()}
    names = [long_names.get(name_key(mention.act), mention.act) for _, mention in mentions]
    named = [_Named(n, mentions[n][1], name) for n, name in enumerate(names) if _is_specific(name)]
    elsewhere = [] if own_unit else list(dict.fromkeys(_named_anywhere(texts)))
    by_number: dict[str, list[_Named]] = {}
    for candidate in named:
        by_number.setdefault(candidate.mention.number, []).append(candidate)
    # "The Code" means one act throughout, which shows where its numbers are also given with a name.
    meanings: dict[str, Counter[str]] = {}
    for (_, mention), name in zip(mentions, names, strict=True):
        if is_generic(name):
            meanings.setdefault(name_key(name), Counter()).update(
                {candidate.act for candidate in by_number.get(mention.number, [])}
            )
    citations = []
    for n, ((passage, mention), name) in enumerate(zip(mentions, names, strict=True)):
        if own_unit and may_be(mention.unit, own_unit) and (not name or name_key(name) in (OWN, "이법", "본법")):
            acts, is_guess = [OWN], False
        elif _is_specific(name):
            acts, is_guess = [name], False
        else:
            same_number = by_number.get(mention.number, [])
            same_provision = [candidate for candidate in same_number if candidate.mention.unit == mention.unit]
            acts, is_guess = _guesses(n, mention, name, same_provision, named, elsewhere)
            if is_guess and (usual := meanings.get(name_key(name))):
                acts.sort(key=lambda act: -usual[act])
        if acts or not own_unit:
            citations.append(
                Cited(passage, mention.unit, mention.number, mention.start, mention.end, tuple(acts), is_guess)
            )
    return citations


def _is_specific(name: str) -> bool:
    return bool(name) and name != OWN and not is_generic(name)


def _guesses(
    at: int,
    mention: Mention,
    generic: str,
    same_provision: list[_Named],
    named: list[_Named],
    elsewhere: list[str],
) -> tuple[list[str], bool]:
    """Returns the acts that a mention with no specific name may mean, and whether they are only guesses.

    If the document gives this provision an act somewhere else, that act is meant. Otherwise the guesses are the acts
    named nearby, then those named most often.
    """

    def fits(name: str) -> bool:
        kind = name_key(generic)
        return (
            kind not in ("act", "code", "rules")
            or kind in words_of(name)
            or (name_key(name).endswith(kind[0]) and len(name_key(name)) < 6)
        )

    def distance(candidate: _Named) -> float:
        """An act named after the mention counts as farther away than one named before it."""
        return at - candidate.position if candidate.position < at else 1.5 * (candidate.position - at)

    if twins := [candidate for candidate in same_provision if fits(candidate.act)]:
        return [min(twins, key=distance).act], False
    nearby = [candidate for candidate in _around(named, at) if candidate.mention.unit == mention.unit]
    nearest = [candidate.act for candidate in sorted(nearby, key=distance)[:3]]
    counts = Counter(candidate.act for candidate in named[:500] if candidate.mention.unit == mention.unit)
    commonest = [name for name, _ in counts.most_common()]
    guesses: list[str] = []
    for name in [*nearest, *commonest, *elsewhere]:
        if fits(name) and not any(likeness(name, guess) or likeness(guess, name) for guess in guesses):
            guesses.append(name)
    return guesses[:_MOST_GUESSES], True


def _around(named: list[_Named], at: int) -> list[_Named]:
    middle = bisect_left(named, at, key=lambda candidate: candidate.position)
    return named[max(0, middle - 10) : middle + 10]


def _named_anywhere(texts: Sequence[str]) -> Iterator[str]:
    counts = Counter(tidy_name(name) for text in texts for name in _NAMED_ANYWHERE.findall(text))
    return (name for name, _ in counts.most_common(10) if not is_generic(name))
