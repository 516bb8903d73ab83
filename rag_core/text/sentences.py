"""Sentence boundaries in English, Korean and CJK text, as offsets, so that a quote keeps its place."""

import re

Span = tuple[int, int]

_CLOSERS = "\"'”’)\\]」』》~"
_END = re.compile(
    rf"(?<![.!?…])[.!?…]++[{_CLOSERS}]*+(?:\[(?:\d+|[a-z ]+)\]"
    rf"|[⁰¹²³⁴-⁹])*+(?=\s)"  # a full stop, with any reference marks that follow it
    rf"|[。！？]+[{_CLOSERS}]*"
    r"|(?<=[가-힣][다요])[.!?](?=[가-힣])"  # Korean typists often leave the space out
)
_CODE = re.compile(r"`[^`\n]+`")
_LAST_WORD = re.compile(r"[^\s(\[\"“‘]+$")
_INITIALS = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]|[A-Z]")
_NEXT = re.compile(r"\s*(\S{0,3})")
_QUOTATIVE = re.compile(r"이?라[고며는]|하[고며는]|고$|며$")
_TITLES = frozenset(
    "mr mrs ms dr prof sr jr st mt ft gen col lt capt sgt rev hon gov sen rep messrs smt v vs cf viz ca c".split()
)
_BEFORE_NUMBERS = frozenset(
    "no nos art arts sec secs s ss cl para paras p pp vol fig figs ch rs approx est eq al ex exh ext tel "
    "jan feb mar apr jun jul aug sep sept oct nov dec u/s".split()
)


def sentence_spans(text: str) -> list[Span]:
    """Returns each sentence's start and end. Every character that is not white space lies in exactly one span."""
    # Inline code is masked, since a dot in it ends nothing.
    masked = _CODE.sub(lambda code: "X" * len(code[0]), text)
    spans, start = [], 0
    for match in _END.finditer(masked):
        if _ends_sentence(masked, start, match):
            spans.append(_trimmed(text, start, match.end()))
            start = match.end()
    spans.append(_trimmed(text, start, len(text)))
    return [span for span in spans if span[0] < span[1]]


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _ends_sentence(text: str, start: int, match: re.Match[str]) -> bool:
    after = _NEXT.match(text, match.end())
    following = after[1] if after else ""
    if following[:1].islower() or _QUOTATIVE.match(following):
        return False
    if match[0] != ".":
        return True
    before = text[max(start, match.start() - 30) : match.start()]
    last_word = _LAST_WORD.search(before)
    word = last_word[0] if last_word else ""
    if word.lower() in _TITLES or _INITIALS.fullmatch(word):
        return False
    if word.lower() in _BEFORE_NUMBERS and re.match(r"[\d(]", following):
        return False
    is_label = before.strip() == word and re.fullmatch(r"\d[\d.]*[A-Z]?|[ivxIVX]+|[a-z가나다라마바]", word)
    in_date = re.search(r"\b\d{4}(\. ?\d{1,2}){0,2}$", before) and re.match(r"\d{1,2}(\.|$)", following)
    after_date = re.search(r"\b\d{4}(\. ?\d{1,2}){2}$", before) and re.match("[가-힣]", following)
    return not (is_label or in_date or after_date)


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
