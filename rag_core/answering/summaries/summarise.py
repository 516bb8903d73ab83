"""A summary: read the documents through, then write or quote."""

from rag_core.answering.fallbacks import or_the_passages, usable_writer, without_model
from rag_core.answering.replying import decline
from rag_core.answering.state import State, Tools, then
from rag_core.answering.summaries import read_through
from rag_core.answering.summaries.map_reduce import Summariser
from rag_core.answering.summaries.recap import recap
from rag_core.drafting.credits import credit
from rag_core.drafting.drafts import Draft, Line
from rag_core.errors import ChatError, ModelError
from rag_core.guardrails.violations import GuardrailError
from rag_core.messages import listed, say
from rag_core.schemas import Notice
from rag_core.tables import sheets
from rag_core.tables.overview import overview
from rag_core.tables.sheet_answers import sheets_in

_MOST_TABLES = 10


@or_the_passages
def summarise(state: State, tools: Tools) -> State:
    """Gives no draft where the request names a subject that only a search can find."""
    if state["plan"].shape == "recap":
        return {"draft": recap(state["history"], tools.library, sorted(state["visible"]), state["language"])}
    return then(state, tools, _read_through, _summarised)


def _read_through(state: State, tools: Tools) -> State:
    request, scope, language = state["question"], state["scope"], state["language"]
    if not scope:
        return decline(state, tools)
    documents = read_through.documents_meant(request, state["history"], scope, state["is_selection"], tools.library)
    readings = read_through.read_through(request, documents, tools.library)
    if not readings:
        return (
            {}
            if documents or read_through.names_subject(request)
            else {"draft": read_through.ask_which(scope, language)}
        )
    skipped = [document.source for document in documents[read_through.MOST_DOCUMENTS :]]
    message = say("answers.documents_skipped", language, names=listed(skipped, language))
    return {"readings": readings, "notices": [Notice(code="documents_skipped", message=message)] if skipped else []}


def _summarised(state: State, tools: Tools) -> State:
    if "readings" not in state:
        return {}
    catalog, language = tools.library.store.catalog, state["language"]
    read = {reading.passages[0].revision for reading in state["readings"]}
    placed = sheets_in([each for each in state["scope"] if each.id in read])
    tables = filter(
        None, (sheets.load(catalog, each.id, sheet.start, sheet.stop) for each, sheet in placed[:_MOST_TABLES])
    )
    of_sheets = [line for table in tables for line in overview(table, language)]
    prose = [each for each in state["readings"] if all(each.passages[0].revision != r.id for r, _ in placed)]
    update = _of_prose(prose, state, tools) if prose else State(draft=Draft([]))
    cut = say("sheets.shown", language, count=_MOST_TABLES, total=len(placed))
    notices = update["draft"].notices + [Notice(code="list_cut_short", message=cut)] * (len(placed) > _MOST_TABLES)
    return update | {"draft": Draft(update["draft"].lines + of_sheets, notices=notices)}


def _of_prose(readings: list[read_through.ReadThrough], state: State, tools: Tools) -> State:
    language, writer = state["language"], usable_writer(state, tools)
    if writer is None:
        return {"draft": read_through.quoted_summary(readings, language)}
    summariser = Summariser(writer, state["question"], language)
    lines: list[Line] = []
    try:
        for reading in readings:
            lines += [Line(reading.source, layout="heading"), *credit(reading.passages[0], language)]
            lines += summariser.summarise(reading.passages)
    except (ChatError, GuardrailError, ModelError) as error:
        update = without_model(error, state) | {"draft": read_through.quoted_summary(readings, language)}
    else:
        coverage = [read_through.coverage_notice(reading, language) for reading in readings]
        update = {"draft": Draft(lines, notices=coverage + summariser.notices)}
    return update | {"model_calls": summariser.calls, "checks": summariser.checks}
