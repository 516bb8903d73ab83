"""Answers a request for a figure over a table's rows, and adds to other answers what they should say of a table."""

from dataclasses import dataclass, replace

from rag_core.errors import InputError
from rag_core.feature import DirectRequest, Question, Request
from rag_core.library.corpus import Corpus
from rag_core.library.tools import ModelTool
from rag_core.messages import Language, listed, say
from rag_core.quoting.drafts import Draft, own_words
from rag_core.schemas import TableQuery
from rag_core.search.evidence import Evidence
from rag_core.sheets.executing import rows_of
from rag_core.sheets.fitting import LONGEST_QUESTION, Fit, fit_of, tidied
from rag_core.sheets.loading import holding, holds_any, sheets_in, tables_of
from rag_core.sheets.outcomes import answer_to, by_result, margin, query
from rag_core.sheets.overview import overview
from rag_core.sheets.planning.doubts import is_exact
from rag_core.sheets.planning.links import OPERATIONS
from rag_core.sheets.planning.ranking import rank, shipped
from rag_core.sheets.tables import Table
from rag_core.sheets.tool import QueryCall
from rag_core.storage.records import StoredPassage
from rag_core.text.word_classes import without_greeting

TOOLS: list[type[ModelTool]] = [QueryCall]
_MOST_SUMMARISED = 10
_BEST_HITS = 2


@dataclass(frozen=True)
class FigureRequest(Request):
    fit: Fit

    @property
    def is_tentative(self) -> bool:
        return not self.fit.is_firm

    @property
    def needs_evidence(self) -> bool:
        return not self.fit.is_firm

    def suits_a_model_without_tools(self, evidence: Evidence) -> bool:
        return self.yields_to_prose(evidence) and super().suits_a_model_without_tools(evidence)

    def yields_to_prose(self, evidence: Evidence) -> bool:
        """Says whether a passage should answer instead of the table.

        A question on days of leave may fit a staff list, and is still the handbook's to answer.
        """
        if self.fit.is_firm or not evidence.sentences:
            return False
        best = evidence.sentences[0].unit
        if best.kind.endswith("row") and _is_in_a_sheet(best.passage, evidence):
            return False
        reading = self.fit.ranking.best
        is_plainly_asked = reading and is_exact(reading) and self.fit.asks_for_a_figure
        return evidence.certainty == "sure" or (evidence.certainty == "unsure" and not is_plainly_asked)


@dataclass(frozen=True)
class GivenQuery(DirectRequest):
    """A request whose query was written by the caller."""

    table: Table
    query: TableQuery


def recognise(question: Question, corpus: Corpus) -> FigureRequest | None:
    if question.label == "recap" or not any(document.sheets for document in corpus.documents):
        return None
    earlier = [without_greeting(turn.content) for turn in question.history if turn.role == "user"]
    fit = fit_of(without_greeting(question.text), earlier, corpus)
    return FigureRequest(question, fit) if fit else None


def answer(request: FigureRequest | GivenQuery, evidence: Evidence, corpus: Corpus) -> Draft | None:
    language = request.question.language
    if isinstance(request, GivenQuery):
        return query(corpus, request.table, request.query, language).draft
    if request.yields_to_prose(evidence):
        return None
    return replace(figures(request.fit, corpus, language), kind="figure")


def figures(fit: Fit, corpus: Corpus, language: Language) -> Draft:
    if not fit.ranking.readings:
        return own_words(say("sheets.question_too_long", language, most=LONGEST_QUESTION), refused=True)
    draft = answer_to(fit, corpus, language)
    if fit.shapes_untried:
        return draft.with_notice("documents_skipped", say("sheets.tried", count=fit.shapes_untried))
    return draft


def amend(draft: Draft, request: Request, evidence: Evidence, corpus: Corpus) -> Draft:
    if draft.kind == "summary":
        return _with_overviews(draft, corpus, request.question.language)
    if draft.kind in ("passage", "refusal") and not isinstance(request, FigureRequest) and not evidence.lookup:
        for passage in evidence.sources[:_BEST_HITS]:
            if not _is_in_a_sheet(passage, evidence) and (figure := _from_a_document(request, passage, corpus)):
                return figure
    if isinstance(request, FigureRequest) and draft.kind != "figure":  # A few rows must never pass for all.
        for document, sheet in sheets_in(corpus.documents):
            if holds_any((document, sheet), draft.cited()):
                message = say("sheets.sample", table=document.source, columns=listed(sheet.columns, "en", 40))
                draft = draft.with_notice("rows_sampled", message)
    return draft


def _with_overviews(draft: Draft, corpus: Corpus, language: Language) -> Draft:
    sheets = sheets_in([corpus.readable[passages[0].revision] for passages in draft.read])
    lines = [line for table in tables_of(corpus, sheets[:_MOST_SUMMARISED]) for line in overview(table, language)]
    draft = replace(draft, lines=draft.lines + lines)
    if len(sheets) > _MOST_SUMMARISED:
        return draft.with_notice("list_cut_short", say("sheets.shown", count=_MOST_SUMMARISED, total=len(sheets)))
    return draft


def _from_a_document(request: Request, passage: StoredPassage, corpus: Corpus) -> Draft | None:
    """Computes a figure from a table within a document, but only if the question is wholly in that table's terms."""
    question = request.question
    table = holding(corpus, passage)
    if not table or table.size < 2 or len(question.text) > LONGEST_QUESTION:
        return None
    ranking = rank(tidied(question.text), [table], None)
    if not (ranking.best and is_exact(ranking.best) and ranking.best.linking.of_kind(*OPERATIONS)):
        return None
    try:
        results = by_result(ranking)
        asked = results[0].reading.query
        states_its_total = table.origins[0].profile.left_out and asked.operation == "sum" and not asked.groups
        if (
            margin(results[0], ranking) < shipped().least_to_be_sure
            or states_its_total
            or len(rows_of(table, asked)) < (1 if asked.limit else 2)
        ):
            return None
        draft = query(corpus, table, asked, question.language).draft
    except InputError:
        return None
    return draft if draft.certainty == "sure" else None


def _is_in_a_sheet(passage: StoredPassage, evidence: Evidence) -> bool:
    return any(document.id == passage.revision and document.sheets for document in evidence.searched)
