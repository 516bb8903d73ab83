"""The names of acts: how they are recognised in text, and when two of them are the same."""

import re
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from rag_core.text.normalising import fold, letters

_SMALL = frozenset("the of and for on from in to & said".split())
KINDS = (
    "Act|Code|Constitution|Rules|Regulations?|Ordinance|Directive|Order|Convention|Treaty|Statute"
    "|Agreement|Contract|Lease|Policy"
)
_GENERIC = frozenset(
    [
        *KINDS.lower().replace("?", "").split("|"),
        "regulation",
        "law",
        "법",
        "동법",
        "이법",
        "같은법",
        "본법",
        "법률",
        "령",
    ]
) - {"constitution"}
_ENOUGH_ALONE = frozenset("constitution code agreement contract lease policy treaty convention".split())
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
_SHORT_TITLE = re.compile(
    r"(?:may|shall) be (?:called|cited as|known as) (?:the )?[“\"']?([A-Z][^.;\"”]{3,120}?)(?:[.;\"”]"
    r"|,? and (?:shall|it|comes))"
)


def short_title(text: str) -> str | None:
    match = _SHORT_TITLE.search(text)
    return tidy_name(match[1]) if match else None


def tidy_name(name: str) -> str:
    words = re.sub(r"(?i)^the ", "", name.strip(" ,.")).split()
    if name.isupper() and len(words) > 1:
        words = [word.lower() if word.lower() in _SMALL else word.capitalize() for word in words]
    return " ".join(words)


def year_of(name: str) -> str | None:
    years = _YEAR.findall(name)
    return years[-1] if years else None


def words_of(name: str) -> list[str]:
    """Returns the words of a name that tell one act from another: not its year, its number or its small words."""
    text = re.sub(r"\((?:act )?(?:no\.? ?)?\w+ of \d{4}\)|['’]s\b", " ", fold(name))
    return [word for word in re.findall(r"[^\W_]+", _YEAR.sub(" ", text)) if word not in _SMALL]


@lru_cache(maxsize=10_000)
def name_key(name: str) -> str:
    """Returns a key that is equal for `I.P.C.` and `IPC`, and for a title with and without its year."""
    return "".join(words_of(name))


def is_generic(name: str) -> bool:
    """Tells whether a name, like "the Code", means only what the document has made it mean."""
    return name_key(name) in _GENERIC


@lru_cache(maxsize=10_000)
def derived(title: str) -> dict[str, int]:
    """Maps the keys of a title's short forms to how surely each means it: 3 for the whole, 2 initials, 1 a part."""
    words = words_of(title)
    sureness = {}
    if len(words) == 1 and (korean := re.search("(?:헌법|계약서?|약관|규정|규칙|정관)$", words[0])):
        sureness[korean[0]] = 1
    for size in range(1, len(words)):
        for part in (words[:size], words[-size:]):
            if size > 1 or part[0] in _ENOUGH_ALONE or not part[0].isascii():
                sureness["".join(part)] = 1
    for order in _word_orders(title, words):
        sureness["".join(order)] = 3
    if len(words) > 2:
        initials = "".join(word[0] for word in words)
        sureness[initials[:-1] + words[-1]] = 2
        sureness[initials] = 2
    if len(words) == 2 and re.match(r"(?i)(the )?\w+ of ", title):
        sureness[words[1] + "n" + words[0]] = 2  # the Constitution of Korea is the Korean Constitution
    is_in_capitals = title.isupper() and len(words) > 1
    if not is_in_capitals:
        for acronym in re.findall(r"\b[A-Z]{3,6}\b", title):
            sureness.setdefault(acronym.lower(), 2)
    return sureness


def _word_orders(title: str, words: list[str]) -> list[list[str]]:
    """Returns the orders that a title's words come in: "Code of Civil Procedure" is also "Civil Procedure Code"."""
    return [words, words[1:] + words[:1]] if re.match(r"(?i)(the )?\w+ of ", title) else [words]


def short_forms(title: str) -> list[str]:
    """Returns the main short forms of a title, as people would write them."""
    words = words_of(title)
    initials = ["".join(word[0] for word in words).upper()] if len(words) > 2 and title.isascii() else []
    tail = [" ".join(words[1:]).title()] if len(words) > 2 else []
    parts = [
        key.title()
        for key, sureness in derived(title).items()
        if sureness == 1 and (key in _ENOUGH_ALONE or not key.isascii()) and not is_generic(key)
    ]
    return initials + tail + parts


def abbreviates(short: str, title: str) -> bool:
    """Tells whether `short` abbreviates the title, as `Cr.P.C.` and `근기법` do.

    In English, each word gives its first letter or two, in any of the title's orders. In Korean, three of the title's
    syllables are kept in order, with the first and the last among them.
    """
    wanted, words = name_key(short), words_of(title)
    if not wanted.isascii():
        whole = "".join(words)
        rest = iter(whole)  # `in` consumes the iterator, so the syllables must come in order
        return (
            len(wanted) == 3 < len(whole)
            and wanted[0] == whole[0]
            and wanted[-1] == whole[-1]
            and all(syllable in rest for syllable in wanted)
        )
    orders = _word_orders(title, words)
    patterns = ("".join(f"{re.escape(word[0])}(?:{re.escape(word[1:2])})?" for word in order) for order in orders)
    # With the initials alone of the other order, the codes of civil and of criminal procedure would both be CPC.
    return (
        len(words) > 2 and len(wanted) == len(words) + 1 and any(re.fullmatch(pattern, wanted) for pattern in patterns)
    )


def likeness(name: str, title: str) -> int:
    """Returns how surely a name means the act with this title, on the scale of `derived`, or 0 if it cannot."""
    if None not in (year_of(name), year_of(title)) and year_of(name) != year_of(title):
        return 0
    is_misspelt = (
        len(name_key(name)) > 14 and Levenshtein.distance(name_key(name), name_key(title), score_cutoff=1) == 1
    )
    if sureness := derived(title).get(name_key(name), 0):
        return sureness
    if is_misspelt or abbreviates(name, title):
        return 2
    return 3 if letters(name) == letters(title) else 0
