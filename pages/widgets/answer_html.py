"""An answer as HTML: its sentences, markers, sources and notices."""

import re
from collections.abc import Sequence
from itertools import groupby

from pages.widgets.clicks import button
from pages.widgets.markup import Html, as_written, joined, notice, tag
from pages.widgets.phrases import language, localised, t
from rag_core.reading.blocks import cells_of
from rag_core.schemas import Answer, Citation, Sentence, markers_shown

_Marked = tuple[Sentence, Html]
"""A sentence, with the verdict and the citation markers that follow it."""
_MOST_MARKERS = 6


def answer_html(answer: Answer, exchange_id: int | None) -> Html:
    """Renders an answer. If it is saved, and so has an `exchange_id`, its markers open their evidence."""
    by_number = {citation.n: citation for citation in answer.citations}
    marked = [
        (sentence, joined([_verdict(sentence, numbers), markers([by_number[n] for n in numbers], exchange_id)]))
        for sentence, numbers in zip(answer.sentences, markers_shown(answer.sentences), strict=True)
    ]
    searched = answer.trace.standalone_question
    acts = [tag("span", act, css="fn-act") for act in answer.acts]
    css = "fn-answer fn-unsure" if answer.certainty == "unsure" else "fn-answer"
    return joined(
        [
            tag("div", f"{t('every_page.searched_for')}: {searched}", css="fn-quiet") if searched else "",
            tag("div", *acts, css="fn-row fn-acts") if acts else "",
            tag("div", *_body(answer, _blocks(marked), exchange_id), css=css, lang=answer.trace.language),
            _choices(answer, exchange_id),
            _sources(answer, exchange_id),
            *(notice(localised(answer_notice.message)) for answer_notice in answer.notices),
        ]
    )


def _choices(answer: Answer, exchange_id: int | None) -> Html:
    buttons = [button("choose", exchange_id, choice, detail=choice, css="fn-button") for choice in answer.choices]
    if answer.surveyed:
        buttons.append(button("review", exchange_id, t("chat_page.open_in_review"), css="fn-button"))
    return tag("div", *buttons, css="fn-row fn-choices") if buttons and exchange_id is not None else Html()


def _body(answer: Answer, blocks: list[list[_Marked]], exchange_id: int | None) -> list[Html]:
    """Renders the blocks. In a saved answer that is unsure, each heading opens the first citation below it."""
    shown = [_block(block) for block in blocks]
    if answer.certainty != "unsure" or exchange_id is None:
        return shown
    for n in range(len(blocks)):
        first, _ = blocks[n][0]
        below = [number for block in blocks[n:] for sentence, _ in block for number in sentence.citations]
        if first.layout == "heading" and not first.citations and below:
            link = button("cite", exchange_id, first.text, detail=below[0], css="fn-link")
            shown[n] = tag("p", link, css="fn-heading")
    return shown


def markers(citations: Sequence[Citation], exchange_id: int | None) -> Html:
    """Renders the citation markers. A count may cite a hundred rows, so all but the first few stand behind a +."""

    def marker(citation: Citation, label: object) -> Html:
        if exchange_id is None:
            return tag("span", label, css="fn-marker", title=citation.place_in(language()))
        return button(
            "cite", exchange_id, label, detail=citation.n, css="fn-marker", title=citation.place_in(language())
        )

    shown = citations[:_MOST_MARKERS]
    hidden_count = len(citations) - _MOST_MARKERS
    more = button("cite", exchange_id, f"+{hidden_count}", css="fn-marker") if hidden_count > 0 else ""
    return joined([*(marker(citation, citation.n) for citation in shown), more])


def _verdict(sentence: Sentence, numbers: list[int]) -> Html:
    """Renders a sentence's verdict. Each verdict has a shape or a word of its own, so that none relies on colour."""
    if sentence.finding == "contradicted":
        return tag("span", t("every_page.contradicted"), css="fn-flag fn-contradicted")
    if sentence.finding == "unconfirmed":
        return tag("span", t("every_page.unconfirmed"), css="fn-flag")
    if sentence.support == "unsupported":
        return tag("span", t("every_page.unsupported"), css="fn-flag")
    words = {
        "quoted": t("every_page.quoted") if numbers else "",
        "supported": t("every_page.supported"),
        "computed": t("every_page.computed"),
    }.get(sentence.support, "")
    if not words:
        return Html()
    return tag("span", css=f"fn-verdict fn-is-{sentence.support}", role="img", title=words, **{"aria-label": words})


def _blocks(marked: list[_Marked]) -> list[list[_Marked]]:
    """Groups the sentences into blocks. A continuation joins the block before it, and a row joins its table."""
    blocks: list[list[_Marked]] = []
    for sentence, marks in marked:
        in_table = sentence.layout == "row" and blocks and blocks[-1][0][0].layout.endswith("row")
        if blocks and (sentence.layout == "continuation" or in_table):
            blocks[-1].append((sentence, marks))
        else:
            blocks.append([(sentence, marks)])
    return blocks


def _block(block: list[_Marked]) -> Html:
    first, marks = block[0]
    if first.layout == "code":
        return joined([tag("pre", first.text), tag("p", marks) if marks else ""])
    if first.layout.endswith("row"):
        return tag("table", *(_row(sentence, marks) for sentence, marks in block))
    line = joined(part for sentence, marks in block for part in (_sentence(sentence), marks, " "))
    if first.layout == "item":
        return tag(
            "div",
            tag("span", first.prefix.rstrip().replace("-", "•"), css="fn-bullet"),
            tag("span", line),
            css="fn-item",
        )
    return tag("p", line, css="fn-heading" if first.layout == "heading" else "")


def _row(sentence: Sentence, marks: Html) -> Html:
    cells = cells_of(f"|{sentence.text.removeprefix('|').removesuffix('|')}|")
    name = "th" if sentence.layout == "header_row" else "td"
    return tag("tr", *(tag(name, _with_code(cell)) for cell in cells), tag("td", marks))


def _sentence(sentence: Sentence) -> Html:
    """Bold is honoured in a model's sentence. A quote is shown as typed, with the words that answer in bold."""
    is_quote = sentence.support == "quoted"
    pieces = sentence.around_emphasis() if is_quote else re.split(r"\*\*(\S[^*]*)\*\*", sentence.text)
    if any(piece.count("~~") % 2 for piece in pieces):  # the bold would cut through struck-out text
        pieces = [sentence.text]
    shown = (tag("strong", _with_code(piece)) if n % 2 else _with_code(piece) for n, piece in enumerate(pieces))
    return tag("span", *shown, css=f"fn-{sentence.support}")


def _with_code(text: str) -> Html:
    pieces = re.split(r"`([^`]+)`", text)
    return joined(tag("code", piece) if n % 2 else as_written(piece) for n, piece in enumerate(pieces))


def _sources(answer: Answer, exchange_id: int | None) -> Html:
    lines: list[Html] = []
    for group, citations in answer.grouped_citations().items():
        if group:
            lines.append(tag("div", t(f"answers.group_{group}"), css="fn-name"))
        places = groupby(citations, key=lambda citation: citation.place_in(language()))
        lines += [tag("div", markers(list(at_place), exchange_id), place) for place, at_place in places]
    if len(lines) > _MOST_MARKERS:
        return tag("details", tag("summary", t("answers.sources")), *lines, css="fn-sources fn-quiet")
    return tag("div", *lines, css="fn-sources fn-quiet")
