"""An answer as HTML: its sentences, markers, sources and notices."""

import re
from itertools import groupby

from pages.widgets.markup import Html, joined, notice, tag
from rag_core.schemas import Answer, Citation, Sentence, markers_shown

_Marked = tuple[Sentence, Html]


def answer_html(answer: Answer, *, linked: bool) -> Html:
    """With `linked`, a marker leads to its passage in the panel beside the conversation."""
    by_number = {citation.n: citation for citation in answer.citations}
    marked = [
        (sentence, _flag(sentence, answer) or joined(marker(by_number[n], linked=linked) for n in numbers))
        for sentence, numbers in zip(answer.sentences, markers_shown(answer.sentences), strict=True)
    ]
    body = tag("div", *map(_block, _blocks(marked)), css="fn-answer", lang=answer.trace.language)
    searched = f"Searched for: {answer.trace.standalone_question}" if answer.trace.standalone_question else ""
    return joined(
        [
            tag("div", searched, css="fn-quiet") if searched else "",
            body,
            _sources(answer, linked),
            *(notice(each.message) for each in answer.notices),
        ]
    )


def marker(citation: Citation, *, linked: bool = False) -> Html:
    if linked:
        return tag("a", citation.n, css="fn-marker", href=f"#passage-{citation.passage_id}", title=citation.place)
    return tag("span", citation.n, css="fn-marker", title=citation.place)


def _flag(sentence: Sentence, answer: Answer) -> Html:
    words = "근거 없음" if answer.trace.language == "ko" else "unsupported"
    return tag("span", words, css="fn-flag") if sentence.support == "unsupported" else Html()


def _blocks(marked: list[_Marked]) -> list[list[_Marked]]:
    blocks: list[list[_Marked]] = []
    for sentence, markers in marked:
        in_table = sentence.layout == "row" and blocks and blocks[-1][0][0].layout.endswith("row")
        if blocks and (sentence.layout == "continuation" or in_table):
            blocks[-1].append((sentence, markers))
        else:
            blocks.append([(sentence, markers)])
    return blocks


def _block(block: list[_Marked]) -> Html:
    first, markers = block[0]
    if first.layout == "code":
        return joined([tag("pre", first.text), tag("p", markers) if markers else ""])
    if first.layout.endswith("row"):
        return tag("table", *(_row(sentence, markers) for sentence, markers in block))
    line = joined(part for sentence, markers in block for part in (_sentence(sentence), markers, " "))
    if first.layout == "item":
        return tag(
            "div",
            tag("span", first.prefix.rstrip().replace("-", "•"), css="fn-bullet"),
            tag("span", line),
            css="fn-item",
        )
    return tag("p", line, css="fn-heading" if first.layout == "heading" else "")


def _row(sentence: Sentence, markers: Html) -> Html:
    cells = re.split(r"(?<!\\)\|", sentence.text.removeprefix("|").removesuffix("|"))
    name = "th" if sentence.layout == "header_row" else "td"
    return tag("tr", *(tag(name, _with_code(cell.strip().replace("\\|", "|"))) for cell in cells), tag("td", markers))


def _sentence(sentence: Sentence) -> Html:
    """Bold is honoured in a model's sentence. A quote is shown as typed."""
    pieces = [sentence.text] if sentence.support == "quoted" else re.split(r"\*\*(\S[^*]*)\*\*", sentence.text)
    shown = (tag("strong", _with_code(piece)) if n % 2 else _with_code(piece) for n, piece in enumerate(pieces))
    return tag("span", *shown, css=f"fn-{sentence.support}")


def _with_code(text: str) -> Html:
    pieces = re.split(r"`([^`]+)`", text)
    return joined(tag("code", piece) if n % 2 else piece for n, piece in enumerate(pieces))


def _sources(answer: Answer, linked: bool) -> Html:
    lines = (
        tag("div", *(marker(citation, linked=linked) for citation in citations), place)
        for place, citations in groupby(answer.citations, key=lambda citation: citation.place)
    )
    return tag("div", *lines, css="fn-sources fn-quiet")
