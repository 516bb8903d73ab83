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
    """Those that tell one act from another."""
    text = re.sub(r"\((?:act )?(?:no\.? ?)?\w+ of \d{4}\)|['’]s\b", " ", fold(name))
    return [word for word in re.findall(r"[^\W_]+", _YEAR.sub(" ", text)) if word not in _SMALL]


@lru_cache(maxsize=10_000)
def name_key(name: str) -> str:
    """Equal for `I.P.C.` and `IPC`, and for a title with and without its year."""
    return "".join(words_of(name))


def is_generic(name: str) -> bool:
    """As "the Code": it means whatever the document has made it mean."""
    return name_key(name) in _GENERIC


@lru_cache(maxsize=10_000)
def derived(title: str) -> dict[str, int]:
    """The keys of a title's short forms, with how surely each means it: 3 the whole, 2 initials, 1 a part."""
    words = words_of(title)
    found = {}
    if len(words) == 1 and (korean := re.search("(?:헌법|계약서?|약관|규정|규칙|정관)$", words[0])):
        found[korean[0]] = 1
    for size in range(1, len(words)):
        for part in (words[:size], words[-size:]):
            if size > 1 or part[0] in _ENOUGH_ALONE or not part[0].isascii():
                found["".join(part)] = 1
    # "Code of Civil Procedure" is also "Civil Procedure Code".
    orders = [words, words[1:] + words[:1]] if re.match(r"(?i)(the )?\w+ of ", title) else [words]
    for order in orders:
        found["".join(order)] = 3
    if len(words) > 2:
        found["".join(word[0] for word in words[:-1]) + words[-1]] = found["".join(word[0] for word in words)] = 2
    if len(words) == 2 and re.match(r"(?i)(the )?\w+ of ", title):
        found[words[1] + "n" + words[0]] = 2  # the Constitution of Korea is the Korean Constitution
    for acronym in re.findall(r"\b[A-Z]{3,6}\b", "" if title.isupper() and len(words) > 1 else title):
        found.setdefault(acronym.lower(), 2)
    return found


def short_forms(title: str) -> list[str]:
    """The chief of them, as people would write them."""
    words = words_of(title)
    initials = ["".join(word[0] for word in words).upper()] if len(words) > 2 and title.isascii() else []
    tail = [" ".join(words[1:]).title()] if len(words) > 2 else []
    return (
        initials
        + tail
        + [
            key.title()
            for key, sureness in derived(title).items()
            if sureness == 1 and (key in _ENOUGH_ALONE or not key.isascii()) and not is_generic(key)
        ]
    )


def abbreviates(short: str, title: str) -> bool:
    """Each word gives its first letter or two, in any of the title's orders: `Cr.P.C.`, `근기법`."""
    wanted, words = name_key(short), words_of(title)
    if not wanted.isascii():
        rest = iter(whole := "".join(words))
        return (
            len(wanted) == 3 < len(whole)
            and wanted[0] == whole[0]
            and wanted[-1] == whole[-1]
            and all(c in rest for c in wanted)
        )
    orders = [words, words[1:] + words[:1]] if re.match(r"(?i)(the )?\w+ of ", title) else [words]
    patterns = ("".join(f"{re.escape(word[0])}(?:{re.escape(word[1:2])})?" for word in order) for order in orders)
    # With the initials alone of the other order, the codes of civil and of criminal procedure would both be CPC.
    return len(words) > 2 and len(wanted) == len(words) + 1 and any(re.fullmatch(p, wanted) for p in patterns)


def likeness(name: str, title: str) -> int:
    """0 where a name cannot mean the act of that title."""
    if None not in (year_of(name), year_of(title)) and year_of(name) != year_of(title):
        return 0
    is_misspelt = (
        len(name_key(name)) > 14 and Levenshtein.distance(name_key(name), name_key(title), score_cutoff=1) == 1
    )
    return (
        derived(title).get(name_key(name), 0)
        or 2 * is_misspelt
        or 2 * abbreviates(name, title)
        or 3 * (letters(name) == letters(title))
    )
