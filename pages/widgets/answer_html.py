"""An answer as HTML: its sentences, markers, sources and notices."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pages.widgets.clicks import button
from pages.widgets.markup import Html, as_written, joined, notice, tag, web_link
from pages.widgets.phrases import language, localised, t
from rag_core.quoting.verdicts import outcome_of, tally
from rag_core.reading.blocks import cells_of
from rag_core.schemas import Answer, Citation, Sentence, blocks_of
from rag_core.sheets.fitting import CHOSEN
from rag_core.text.markdown import StyledText, runs_of, styled, with_code

_Marked = tuple[Sentence, Html]
"""A sentence, with the verdict and the citation markers that follow it."""
_MOST_MARKERS = 6
_TAGS = {"bold": "strong", "italic": "em", "code": "code"}


def answer_html(answer: Answer, exchange_id: int | None) -> Html:
    """Renders an answer. If it is saved, and so has an `exchange_id`, its markers open their evidence."""
    by_number = {citation.n: citation for citation in answer.citations}

    def marks(sentence: Sentence, numbers: list[int]) -> Html:
        cited = [by_number[n] for n in numbers]
        own_words = [tag("q", as_written(citation.quote), css="fn-instead") for citation in cited]
        instead = own_words if sentence.finding == "contradicted" else []
        return joined([_verdict(sentence, numbers, answer), markers(cited, exchange_id), *instead])

    blocks = [
        [(sentence, marks(sentence, numbers)) for sentence, numbers in block] for block in blocks_of(answer.sentences)
    ]
    searched = None if answer.checked_by else answer.trace.standalone_question
    acts = [tag("span", act, css="fn-act") for act in answer.acts]
    css = "fn-answer fn-unsure" if answer.certainty == "unsure" else "fn-answer"
    css += " fn-written" if answer.checked_by else ""
    return joined(
        [
            tag("div", f"{t('every_page.searched_for')}: {searched}", css="fn-quiet") if searched else "",
            tag("div", tally(answer, language()), css="fn-name fn-tally") if answer.is_verification else "",
            tag("div", *acts, css="fn-row fn-acts") if acts else "",
            tag("div", *_body(answer, blocks, exchange_id), css=css, lang=answer.trace.language),
            _choices(answer, exchange_id),
            _sources(answer, exchange_id),
            *_notices(answer),
        ]
    )


def _notices(answer: Answer) -> Iterator[Html]:
    """Says which check ran, and then gives the notices. Sentences that are marked already need no second warning."""
    if answer.checked_by and any(sentence.support != "framing" for sentence in answer.sentences):
        yield tag("div", t(f"checks.checked_by_{answer.checked_by}"), css="fn-quiet")
    has_marks = any(sentence.support == "unsupported" for sentence in answer.sentences)
    for answer_notice in answer.notices:
        if not (has_marks and answer_notice.code == "unsupported_sentences"):
            yield notice(localised(answer_notice.message))


def _choices(answer: Answer, exchange_id: int | None) -> Html:
    buttons = [
        button("choose", exchange_id, choice.rpartition(CHOSEN)[2], detail=choice, css="fn-button")
        for choice in answer.choices
    ]
    if answer.surveyed:
        buttons.append(button("review", exchange_id, t("chat_page.open_in_review"), css="fn-button"))
    return tag("div", *buttons, css="fn-row fn-choices") if buttons and exchange_id is not None else Html()


def _body(answer: Answer, blocks: list[list[_Marked]], exchange_id: int | None) -> list[Html]:
    """Renders the blocks. In a saved answer that is unsure, each heading opens the first citation below it."""
    shown = [_block(block) for block in blocks]
    if answer.certainty != "unsure" or answer.checked_by or exchange_id is None:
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


def _verdict(sentence: Sentence, numbers: list[int], answer: Answer) -> Html:
    """Renders a sentence's verdict. Each verdict has a shape or a word of its own, so that none relies on colour."""
    outcome = outcome_of(sentence)
    if outcome == "contradicted":
        return tag("span", t("every_page.contradicted"), css="fn-flag fn-contradicted")
    if sentence.support == "unsupported":
        is_not_found = answer.is_verification and outcome == "not_found"
        return tag("span", t("every_page.not_found" if is_not_found else "every_page.unconfirmed"), css="fn-flag")
    if outcome is None or (sentence.support == "quoted" and not numbers):
        return Html()
    words = t(f"every_page.{sentence.support}")
    return tag("span", css=f"fn-verdict fn-is-{sentence.support}", role="img", title=words, **{"aria-label": words})


def _block(block: list[_Marked]) -> Html:
    first, marks = block[0]
    if first.layout == "code":
        return joined([tag("pre", first.text), tag("p", marks) if marks else ""])
    if first.layout.endswith("row"):
        return tag("table", *(_row(sentence, marks) for sentence, marks in block))
    line = Html()
    for sentence, marks in block:
        line_break = Html("<br>") if line and sentence.layout == "line" else ""
        line = joined([line, line_break, tag("span", _styled(runs_of(sentence)), css=_css(sentence)), marks, " "])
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
    runs = with_code if sentence.support == "quoted" else styled
    shown = (tag(name, tag("span", _styled(runs(cell)), css=_css(sentence))) for cell in cells)
    return tag("tr", *shown, tag("td", marks))


def _css(sentence: Sentence) -> str:
    if sentence.is_key:
        return "fn-quoted fn-key"
    return "fn-unsupported fn-false" if sentence.finding == "contradicted" else f"fn-{sentence.support}"


def _styled(runs: list[StyledText]) -> Html:
    pieces = ((style, text if style == "code" else as_written(text)) for text, style in runs)
    return joined(piece if style == "plain" else tag(_TAGS[style], piece) for style, piece in pieces)


def _sources(answer: Answer, exchange_id: int | None) -> Html:
    shown = [sentence.text for sentence in answer.sentences if sentence.layout == "heading"]

    def place_of(citation: Citation) -> str:
        title = citation.heading.rpartition(" > ")[2]
        is_above = any(title == name for heading in shown for name in heading.split(" > "))
        return (citation.model_copy(update={"heading": ""}) if is_above else citation).place_in(language())

    lines: list[Html] = []
    for group, citations in answer.grouped_citations().items():
        if group:
            lines.append(tag("div", t(f"answers.group_{group}"), css="fn-name"))
        places = groupby(citations, key=lambda citation: (place_of(citation), citation.address))
        for (place, address), at_place in places:
            lines.append(tag("div", markers(list(at_place), exchange_id), place, web_link(address)))
    if len(lines) > _MOST_MARKERS:
        return tag("details", tag("summary", t("answers.sources")), *lines, css="fn-sources fn-quiet")
    return tag("div", *lines, css="fn-sources fn-quiet")
