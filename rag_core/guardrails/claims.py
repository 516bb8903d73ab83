"""A model's reply as claims: its sentences, items, rows and code, each with the markers that it carried."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest

from rag_core.reading.blocks import cells_of
from rag_core.schemas import Layout
from rag_core.text.normalising import letters
from rag_core.text.sentences import sentence_spans

_NUMBERS = r"(?!(?:19|20)\d\d)\d{1,4}(?:\s*(?:[,;–-]|and)\s*\d{1,4})*"
"""A year in brackets belongs to a case's name, and is no marker."""
_MARKER = re.compile(
    rf"`[^`]*`|\s*(?:[\[【［](?:\^|[Ss]ources?:? ?#?)?(?P<bracketed>{_NUMBERS})(?:†[^】]*)?[\]】］](?!\()"
    rf"|\([Ss]ources?:? #?(?P<worded>{_NUMBERS})\))"
)
_LONGEST_RANGE = 20
# A fence that is never closed runs to the end, and is closed when the answer is written out.
_CODE = re.compile(r"^[ \t]*(`{3,})[ \t]*([\w+#-]*)[^\n]*\n(.*?)(?:\n[ \t]*\1`*|\Z)", re.S | re.M)
_LABEL = re.compile(
    r"^\W{0,5}(?:(?:final )?answer|response|assistant|action|답변?)\W{0,2}[:：]\**\s*|^#+ *answer$", re.I
)
_ECHO = re.compile(r"\W{0,5}(?:(?:question|thought|observation|질문)\W{0,2}:|source \d+\W*$)", re.I)
_RULE = re.compile(r"[-*_=]{3,}")
_CHECKBOX = re.compile(r"^\[([ xX])\] ")
_SOURCE_LIST = re.compile(r"\W{0,5}(?:sources?|references?|citations?|출처|참고)\W{0,2}(?::|$)", re.I)
_PROMPT_TAG = re.compile(r"</?(?:sources?|question|answer|response)\b[^<>]*>", re.I)
_ITEM = re.compile(r"(\s*)(?:[-*+•]|(\d{1,3})[.)])\s+")
_OPTION = re.compile(r"\(?[A-Ha-h][.)] |[①-⑧]")
_TABLE_RULE = re.compile(r"\|[\s:|-]*-[\s:|-]*")
_VERDICT_ALONE = re.compile(r"\W*(?:yes|no|네|예|아니[요오])\W*", re.I)


def marker_spans(text: str, sources: Sequence[str]) -> list[tuple[int, int, list[int]]]:
    """Returns the start and end of each citation marker, with the numbers that it cites."""
    return [
        (match.start(), match.end(), _expanded(listed))
        for match in _MARKER.finditer(text)
        if (listed := match["bracketed"] or match["worded"]) and not _is_plain_text(match, text, sources)
    ]


def _is_plain_text(match: re.Match[str], text: str, sources: Sequence[str]) -> bool:
    """Whether a match is no marker, but an index (`items[0]`) or a source's reference mark, copied with its word."""
    before = text[: match.start()]
    if match[0].startswith("[") and (match[0] == "[0]" or re.search(r"\w[_.]\w+$", before)):
        return True
    last_word = re.search(r"[^\s\]]+$", before)
    if last_word is None:
        return False
    as_written = re.compile(rf"{re.escape(last_word[0])}\s?{re.escape(match[0].strip())}")
    return any(as_written.search(source) for source in sources)


def _expanded(listed: str) -> list[int]:
    cited: list[int] = []
    for first, last in re.findall(r"(\d+)(?:\s*[–-]\s*(\d+))?", listed):
        if not last:
            cited.append(int(first))
        elif 0 < int(last) - int(first) <= _LONGEST_RANGE:
            cited += range(int(first), int(last) + 1)
        else:
            cited += [int(first), int(last)]
    return cited


@dataclass(frozen=True)
class Claim:
    text: str
    markers: tuple[int, ...] = ()
    layout: Layout = "paragraph"
    prefix: str = ""
    under: str = ""
    """For a row, its table's header. For anything else, the heading or lead-in that it stands under."""
    repeat: int = 0
    """How often the same words have stood before, since "It lasts a week" may be true of one thing and not another."""
    is_option: bool = False
    """True for one of the lettered choices under a question, most of which are meant to be wrong."""

    @property
    def only_asks_or_labels(self) -> bool:
        return self.layout == "header_row" or self.statement.endswith("?")

    @property
    def statement(self) -> str:
        """The text without its formatting. In a table's row, each cell is given its column's name."""
        text = self.text.replace("**", "")
        if self.layout != "row":
            return text
        cells = zip_longest(cells_of(self.under.replace("**", "")), cells_of(text), fillvalue="")
        return "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell)


DIVIDER = Claim("———")
"""A horizontal rule, which often sets a draft off from the remarks on it."""


def claims_of(reply: str, sources: Sequence[str]) -> list[Claim]:
    claims: list[Claim] = []
    position = 0
    reply = _CODE.sub(lambda block: block[3] if _is_fenced_prose(block) else block[0], reply)
    for code in [*_CODE.finditer(reply), None]:  # None stands for the end of the reply.
        prose_end = code.start() if code else len(reply)
        for claim in _prose(reply[position:prose_end], sources):
            if letters(claim.text) or claim.layout.endswith("row") or claim is DIVIDER:
                claims.append(claim)
            elif claims:  # markers on a line of their own
                claims[-1] = replace(claims[-1], markers=claims[-1].markers + claim.markers)
        if code and code[3].strip():
            claims.append(Claim(code[3].rstrip(), layout="code", prefix=code[2]))
        if code:
            position = code.end()
    return _with_options_marked(list(_placed(claims)))


def _is_fenced_prose(block: re.Match[str]) -> bool:
    """A model may put a draft in a code block. It is no code if its sentences cite sources."""
    return (
        block[2] in ("", "text", "md", "markdown")
        and re.search(r"(?m)(?:[.!?] \[\d+\]| \[\d+\][.!?])", block[3]) is not None
    )


def without_echoes(reply: str) -> str:
    """Removes what a small model copies from its prompt: labels, tags, its own list of sources, and repeated lines."""
    lines: list[str] = []
    in_source_list = in_code = False
    for written in _PROMPT_TAG.sub("", reply).split("\n"):
        line = written.strip()
        is_fence = line.startswith("```")
        if in_code or is_fence:
            in_code = in_code != is_fence
            lines.append(written)
        elif _SOURCE_LIST.match(line):
            in_source_list = True
            lines.append("".join(re.findall(r"\[\d+\]", line)))
        elif in_source_list and (_ITEM.match(line) or line.startswith("[")):
            continue
        elif not (_ECHO.match(line) or (line.isdigit() and "\n" in reply.strip()) or (line and written in lines)):
            lines.append(_LABEL.sub("", written))
    return "\n".join(lines)


def _placed(claims: list[Claim]) -> Iterator[Claim]:
    header = lead = ""
    seen: Counter[str] = Counter()
    for claim in claims:
        if claim.layout == "paragraph" and lead.endswith(":"):
            lead = ""
        yield replace(claim, under=header if claim.layout == "row" else lead, repeat=seen[claim.text])
        seen[claim.text] += 1
        if claim.layout == "header_row":
            header = claim.text
        elif claim.layout == "heading" or claim.text.endswith(":"):
            lead = claim.text


def _with_options_marked(claims: list[Claim]) -> list[Claim]:
    marked: list[Claim] = []
    for is_lettered, group in groupby(claims, lambda claim: bool(_OPTION.match(claim.text)) and not claim.markers):
        run = list(group)
        are_options = is_lettered and len(run) > 1 and bool(marked) and marked[-1].statement.endswith("?")
        marked += [replace(claim, is_option=are_options) for claim in run]
    return marked


def _prose(text: str, sources: Sequence[str]) -> Iterator[Claim]:
    in_table = in_paragraph = False
    for written in text.split("\n"):
        line = re.sub(r"^>(?: |$)", "", written.strip()).strip()
        is_plain = False
        if _TABLE_RULE.fullmatch(line) or re.fullmatch("`{3,}", line):
            pass
        elif _RULE.fullmatch(line):
            yield DIVIDER
        elif line.startswith("|"):
            row, markers = _without_markers(line, sources)
            yield Claim(row if row.endswith("|") else f"{row} |", markers, "row" if in_table else "header_row")
        elif heading := re.match(r"#{1,6} +(.*)|\*\*([^*.]+)\*\*:?$", line):
            yield Claim(*_without_markers(heading[1] or heading[2] or "", sources), "heading")
        elif item := _ITEM.match(line):
            indent = "  " if written.startswith("  ") else ""
            bullet = f"{item[2]}. " if item[2] else "- "
            words = _CHECKBOX.sub(lambda box: "☐ " if box[1] == " " else "☒ ", line[item.end() :])
            yield from _sentences(words, sources, "item", indent + bullet)
        elif line:
            is_plain = True
            yield from _sentences(line, sources, "line" if in_paragraph else "paragraph", "")
        in_table, in_paragraph = line.startswith("|"), is_plain


def _sentences(line: str, sources: Sequence[str], layout: Layout, prefix: str) -> Iterator[Claim]:
    """Yields a claim for each sentence. A marker belongs to the sentence that it is in, or has just followed."""
    text = ""
    places: list[tuple[int, list[int]]] = []
    position = 0
    for start, end, cited in marker_spans(line, sources):
        text += line[position:start]
        places.append((len(text), cited))
        position = end
    text += line[position:]
    spans = _spans_around_bold(text) or [(0, 0)]
    # "Yes." can be checked only with its reason, so the two count as one sentence.
    if len(spans) > 1 and _VERDICT_ALONE.fullmatch(text[slice(*spans[0])]):
        spans[:2] = [(spans[0][0], spans[1][1])]
    for n, (start, end) in enumerate(spans):
        limit = spans[n + 1][0] if n + 1 < len(spans) else len(text)
        markers: list[int] = []
        for place, cited in places:
            if (n == 0 or place > start) and place <= limit:
                markers += cited
        sentence = _mended(text[start:end])
        if n == 0:
            yield Claim(sentence, tuple(markers), layout, prefix)
        else:
            yield Claim(sentence, tuple(markers), "continuation")


def _spans_around_bold(text: str) -> list[tuple[int, int]]:
    """Bold marks would hide where a sentence ends, so they are masked as what may stand before and after one."""
    spans = sentence_spans(re.sub(r"\*\*(\S[^*]*)\*\*", r"  \1))", text))
    return [(start - 2 if text.endswith("**", 0, start) else start, end) for start, end in spans]


def _without_markers(line: str, sources: Sequence[str]) -> tuple[str, tuple[int, ...]]:
    spans = marker_spans(line, sources)
    for start, end, _ in reversed(spans):
        line = line[:start] + line[end:]
    return _mended(line.strip()), tuple(number for _, _, cited in spans for number in cited)


def _mended(text: str) -> str:
    """Drops a bold or code mark that has no partner."""
    if text.count("`") % 2:
        text = "".join(text.rsplit("`", 1))
    return "".join(text.rsplit("**", 1)) if re.sub("`[^`]*`", "", text).count("**") % 2 else text
