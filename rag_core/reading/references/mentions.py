"""Finds mentions of provisions in a stretch of text, each with the act that the same sentence gives it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rag_core.reading.references.act_names import KINDS, is_generic, words_of
from rag_core.reading.references.numbers import normal

_UNIT = (
    r"(?:(?P<section>u/ ?(?:ss?|secs?|sections?)\.?|sections?|secs?\.?|(?<![./'’])ss?\.|(?<![./'’])ss(?= )|§§?)"
    r"|(?P<article>articles?|arts?\.|arts?(?= \d))|(?P<rule>rules?)|(?P<regulation>regulations?|regs?\.)"
    r"|(?P<clause>clauses?|cl\.))"
)
_NUMBER = (
    r"\d{1,4}(?:\.\d{1,2}){0,2}(?!\d|st|nd|rd|th)(?:(?:[-‐‑–] ?| - )?(?-i:[A-Z]{1,2})(?![A-Za-z]|\.[A-Z]\.)"
    r"| (?-i:[A-H])(?![\w.'’-]| [a-z]{4})|(?:-?[a-h]| [b-h](?![.)]\w))(?![A-Za-z]))?"
)
_PARTS = r"(?: ?\((?:\d{1,2}[A-Z]?|[a-z]{1,2}|[ivx]{1,4}|[A-Z])\))*"
_ITEM = re.compile(rf"(?P<number>{_NUMBER})(?P<parts>{_PARTS})(?:,? ?\(?Part[- ]*(?:I{{1,2}}|[12])\b\)?)?", re.I)
_START = re.compile(rf"(?<![\w-])(?<!sub )(?<!sub- ){_UNIT}[\s.:-]*(?=\d)", re.I)
_LETTERED = re.compile(rf"(?<![\w-]){_UNIT} ?(?P<number>[A-Z]\.\d{{1,2}})\b(?P<parts>{_PARTS})", re.I)
_JOIN = re.compile(
    rf"(?:,? ?(?:and|or|&) ?(?:\(\w{{1,3}}\))+|, ?\(\w{{1,3}}\))*"
    rf"(?P<join>(?:\s*(?:[,/&+]|(?:and|or|to|read with|r/w\.?|r\.w\.|with|as well as|also|vs\.?"
    rf"|versus)(?![a-z])))+)\s*(?:under )?(?:{_UNIT}[\s.]*)?(?=\d)",
    re.I,
)
_QUANTITY = re.compile(
    r"\d|,\d?000|\s?(?:%|(?:years?|months?|days?|hours?|others?|persons?|accused|lakhs?|st|nd|rd|th)\b)|(?<!\d{3})[./-][01]?\d[./-](?:19|20)\d\d\b"
)
_WORD = r"(?:[A-Z][A-Za-z’'-]*|\((?:[A-Z][\w’'-]*|and|of|&|[ ,])+\))"
ACRONYM = r"(?:(?:[A-Z][a-z]?\. ?){1,4}[A-Z]{1,2}\b\.?|[A-Z][a-z]? ?[A-Z]\.?[A-Z]{1,4}\b)"
_TITLE = rf"(?:(?:[A-Z]\. ?){{2,4}}|{_WORD} )?{_WORD}(?: (?:(?:of the|of|and|for|from|on|&) )?{_WORD}){{0,9}}"
_YEAR = r"(?:,? ?\(?(?:of )?(?:1[6-9]|20)\d\d)?"
_NAME_AFTER = re.compile(
    rf"[\s,)]*(?:respectively )?(?P<of>(?i:of|in|under|from)\s?)?(?P<the>(?i:the (?:said |same |aforesaid )?|this "
    rf"|that ))?"
    rf"(?P<name>(?:{ACRONYM}(?:(?: {_WORD}){{0,6}} (?:Act|Rules))?|{_TITLE}|Act (?:No\. ?)?\w+(?= of)){_YEAR})"
)
_NAME_BEFORE = re.compile(rf"(?P<name>(?:{ACRONYM}|{_TITLE}){_YEAR})\)?(?:['’]s)?[,:]? ?$")
_OWN_ACT = re.compile(r"[\s,]*(?:of this \w+|hereof|above|below)\b")
_KOREAN = re.compile(
    r"(?:제 ?|(?<![\d.,제]))(\d{1,4} ?조(?:의 ?\d+)?)(?! ?(?:\d+ ?[억천만]|원|달러"
    r"|[각건사직]))(?: ?제? ?(\d+) ?항)?(?: ?제? ?(\d+) ?호)?"
)
_KOREAN_NAME = re.compile(
    rf"(?:[「『｢]([^」』｣]+)[」』｣]|\(?({ACRONYM})\)?|((?:같은 |이 |본 )?[가-힣]*(?:법|법률|령|규칙|약관|규정|정관"
    rf"|계약서?)(?: 시행(?:령|규칙))?))(?:\([^()]*\))?(?:상|의)? ?$"
)
_KOREAN_JOIN = re.compile(
    r"(?:제?\d+[항호]|본문|단서|전단|후단|[\s,ㆍ·]|및|또는|과|와|랑|이랑|부터|까지|내지|\([^()]*\))*"
)
_KIND = re.compile(rf"\b(?:{KINDS})\b")
_NOT_A_NAME = re.compile(
    r"(?:Sections?|Articles?|Part|Chapter|Explanation|Exception|Schedule|RI|R\.I|SI|FIR|PS|P\.S|PW|SCC|AIR|[IA](?!\.))\b"
)


@dataclass(frozen=True)
class Mention:
    unit: str
    number: str
    parts: tuple[str, ...]
    """The sub-section and clause: ("1", "a") for 19(1)(a), and ("4.2",) for clause 4.2."""
    start: int
    end: int
    act: str = ""
    """The act's name as it is written, or "" if the sentence gives none."""
    list_span: tuple[int, int] = (0, 0)
    """The span of the whole phrase that the mention is part of, without the act's name."""


def find_mentions(text: str) -> list[Mention]:
    text = text.replace("\n", " ")
    mentions = [*_english(text), *_lettered(text), *(_korean(text) if "조" in text else [])]
    return sorted(mentions, key=lambda mention: mention.start)


def numbers_at(text: str, place: int) -> list[Mention]:
    """Returns the list of numbers that begins at `place`, where no word says what they number."""
    return _list(text, "", place)


def _english(text: str) -> Iterator[Mention]:
    read_up_to = 0
    for start in _START.finditer(text):
        if start.start() < read_up_to:
            continue
        if start[0].startswith("S.") and re.search(r"[A-Z]\. ?$", text[: start.start()][-3:]):
            continue  # the "S." is the last of some initials, as in "P. S."
        unit = str(start.lastgroup)
        place = start.end()
        is_first = True
        while listed := _list(text, unit, place):
            act, read_up_to = _act_after(text, listed[-1].end)
            span = (start.start() if is_first else place, listed[-1].end)
            if not act and is_first:
                act = _act_before(text, start.start())
            text_after = text[read_up_to : read_up_to + 20]
            if unit != "clause" or not re.match(r" of (?:sub-)?(?:section|article|rule)", text_after, re.I):
                yield from (replace(mention, act=act, list_span=span) for mention in listed)
            # "302 IPC and 27 of the Arms Act": the unit is said once, and each number has its own act.
            join = _JOIN.match(text, read_up_to) if act else None
            following = _list(text, unit, join.end()) if join and not _unit_in(join) else []
            if not (join and following and _act_after(text, following[-1].end)[0]):
                break
            place = join.end()
            is_first = False


def _lettered(text: str) -> Iterator[Mention]:
    for match in _LETTERED.finditer(text):
        unit = next(name for name, value in match.groupdict().items() if value)
        parts = tuple(re.findall(r"\w+", match["parts"]))
        act = _act_after(text, match.end())[0]
        yield Mention(unit, normal(match["number"]), parts, match.start("number"), match.end(), act, match.span())


def _unit_in(join: re.Match[str]) -> str | None:
    return next((name for name, value in join.groupdict().items() if value and name != "join"), None)


def _list(text: str, unit: str, place: int) -> list[Mention]:
    listed: list[Mention] = []
    while item := _ITEM.match(text, place):
        number = normal(item["number"])
        if listed and (_QUANTITY.match(text, item.end("number")) or (len(number) == 4 and number.isdigit())):
            break
        parts = tuple(re.findall(r"\w+", item["parts"]))
        if "." in number:
            parts = (number, *parts)
        listed.append(Mention(unit, number.partition(".")[0], parts, item.start(), item.end()))
        join = _JOIN.match(text, item.end())
        if not join or _unit_in(join) not in (None, unit):
            break
        place = join.end()
    return listed


def _act_after(text: str, place: int) -> tuple[str, int]:
    """Returns the name of the act that follows `place` and where it ends, or "" and `place` if none does."""
    if own_act := _OWN_ACT.match(text, place):
        return "this", own_act.end()
    match = _NAME_AFTER.match(text, place)
    if not match or _NOT_A_NAME.match(name := _trimmed(match["name"])):
        return "", place
    is_of = (match["of"] or "").lower().startswith("of")
    is_name = _KIND.search(name) or re.match(ACRONYM, name) or (is_of and match["the"] and len(words_of(name)) > 1)
    return (name, match.start("name") + len(name)) if is_name else ("", place)


def _trimmed(name: str) -> str:
    """Cuts a run of capitalised words where the name ends, since it may go on: "Penal Code and Section"."""
    name = re.split(r" (?:(?:and|for|on|from|of) )?(?:Sections?|Articles?|Rule|Ss?|Secs?|Arts?)\b", name)[0]
    kind = _KIND.search(name)
    if not kind:
        return name
    rest = re.match(rf"(?: of(?: [A-Z][a-z]+){{1,2}}| Rules)?{_YEAR}", name[kind.end() :])
    return name[: kind.end() + (rest.end() if rest else 0)]


def _act_before(text: str, place: int) -> str:
    match = _NAME_BEFORE.search(text, max(0, place - 90), place)
    name = match["name"] if match else ""
    is_name = re.fullmatch(ACRONYM, name) or (_KIND.search(name) and not is_generic(name))
    return name if is_name and not _NOT_A_NAME.match(name) and not (match and match[0].endswith(". ")) else ""


def _korean(text: str) -> Iterator[Mention]:
    last: Mention | None = None
    for match in _KOREAN.finditer(text):
        named = _KOREAN_NAME.search(text, max(0, match.start() - 60), match.start())
        act = next(filter(None, named.groups())) if named else ""
        if not act and last and _KOREAN_JOIN.fullmatch(text, last.end, match.start()):
            act = last.act
        if act or match[0].startswith("제") or len(text) < 100:
            parts = tuple(filter(None, match.groups()[1:]))
            last = Mention("조", normal(match[1]), parts, *match.span(), act, match.span())
            yield last
