"""The steps that need no language model to write: the first search, the quoted answer, small talk and a refusal."""

from dataclasses import replace

from rag_core.agent import small_tasks
from rag_core.answering.checked_questions import LONGEST_QUESTION
from rag_core.answering.classifying import is_surely_small_talk
from rag_core.answering.features import FEATURES
from rag_core.answering.state import Classified, State, Update
from rag_core.errors import ChatError
from rag_core.messages import say
from rag_core.quoting.composing import compose
from rag_core.quoting.drafts import Draft, Line, own_words
from rag_core.search import finding
from rag_core.search.evidence import Evidence
from rag_core.search.hybrid import Results

_MOST_NAMED = 3
_STOCK_REPLIES = ("hello", "thanks", "goodbye", "about_me")


def search(state: Classified) -> Update:
    query = state.request.question.query
    if not state.request.needs_evidence:
        return {"evidence": finding.unjudged(state.corpus, query)}
    return {"evidence": finding.search(state.corpus, query)}


def quote(state: State) -> Update:
    """The feature that recognised the request answers it. Failing that, the passages do."""
    if len(state.text) > LONGEST_QUESTION:
        state.corpus.log.notice("question_cut_short", say("answers.question_cut_short", count=LONGEST_QUESTION))
    draft = _answered_by_feature(state)
    if draft is None:
        if not state.request.needs_evidence:
            state.evidence = finding.search(state.corpus, state.request.question.query)
        draft = _from_the_passages(state)
    if state.request.question.label in ("write", "rework") and state.writer is None and not draft.refused:
        draft = draft.with_notice("needs_model", say("answers.needs_model"))
    return {"draft": _finished(draft, state), "evidence": state.evidence}


def reply(state: Classified) -> Update:
    nothing = Evidence(Results(state.request.question.query, [], [], {}), searched=state.corpus.documents)
    return {"draft": _small_talk(state), "evidence": nothing}


def _answered_by_feature(state: State) -> Draft | None:
    with state.corpus.log.despite_failure():
        return state.feature.answer(state.request, state.evidence, state.corpus) if state.feature else None
    return None


def _finished(draft: Draft, state: State) -> Draft:
    """Lets each feature add what it knows."""
    for feature in reversed(FEATURES):
        with state.corpus.log.despite_failure():
            draft = feature.amend(draft, state.request, state.evidence, state.corpus)
    return with_general_answer(draft, state) if draft.kind == "refusal" else draft


def refusal(state: State) -> Draft:
    """Says what was searched, and what to try."""
    corpus, question = state.corpus, state.request.question
    language = question.language
    if not corpus.documents:
        words = [say("answers.empty_scope" if corpus.readable else "answers.empty_library", language)]
    elif question.classification.route.type == "unknown":
        words = [_what_was_searched(state), say("answers.what_did_you_mean", language)]
    else:
        words = [_what_was_searched(state), say("answers.rephrase", language)]
        if len(corpus.documents) < len(corpus.readable):
            words.append(say("answers.widen", language))
        if state.evidence.results.hits:
            words.append(say("answers.closest", language))
    return replace(own_words(say("answers.refusal", language), *words, refused=True), kind="refusal")


def _from_the_passages(state: State) -> Draft:
    evidence, question = state.evidence, state.request.question
    if is_surely_small_talk(question):
        return _small_talk(state)
    if evidence.certainty == "none":
        return _small_talk(state) if question.classification.route.type == "chitchat" else refusal(state)
    if state.corpus.log.has_lost_feature:  # the feature might have known better
        evidence = replace(evidence, certainty="unsure")
    return compose(state.corpus, evidence)


def _small_talk(state: Classified) -> Draft:
    question = state.request.question
    key = f"answers.{question.label}" if question.label in _STOCK_REPLIES else "answers.small_talk"
    return Draft([Line(say(key, question.language))], certainty=None, kind="small_talk")


def _what_was_searched(state: State) -> str:
    names, language = [document.source for document in state.evidence.searched], state.request.question.language
    where = ", ".join(names) if len(names) <= _MOST_NAMED else say("answers.documents", language, count=len(names))
    return say("answers.searched", language, where=where)


def with_general_answer(declined: Draft, state: State) -> Draft:
    writer, question = state.usable_writer, state.request.question
    if not (writer and state.corpus.settings.general_answers and question.classification.route.type == "question"):
        return declined
    try:
        general = small_tasks.general_answer(writer.model, question.query.text)
    except ChatError as error:
        state.corpus.log.lose_model(error)
        return declined
    if not general:
        return declined
    heading = Line(say("answers.general", question.language), layout="heading")
    return replace(declined, lines=[*declined.lines, heading, Line(general, "unsupported")])
