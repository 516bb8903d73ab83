"""The first step: it reads the wording once, and makes one typed request of it."""

from dataclasses import replace

from rag_core.agent import small_tasks
from rag_core.answering import classifier
from rag_core.answering.features import FEATURES
from rag_core.answering.follow_ups import query_for
from rag_core.answering.state import Opening, Update
from rag_core.errors import ChatError
from rag_core.feature import Feature, Question, Request
from rag_core.library.corpus import Corpus
from rag_core.messages import say
from rag_core.quoting.recalling import last_cited
from rag_core.schemas import Route
from rag_core.text.language import question_language

_UNSURE = 0.6
_SURELY_SMALL_TALK = 0.9
_LONGEST_SMALL_TALK = 9


def classify(state: Opening) -> Update:
    question = read_question(state)
    request, feature = _recognised(question, state.corpus)
    if request.needs_evidence and (as_read := _read_by_the_model(question, state)) != question:
        request, feature = _recognised(as_read, state.corpus)
    return {"request": request, "feature": feature}


def read_question(state: Opening) -> Question:
    corpus, language = state.corpus, question_language(state.text)
    classification = classifier.classify(state.text, corpus.query_embedder)
    query = query_for(state.text, classification, state.history, corpus)
    cited = last_cited(corpus, state.history) if query.context else []
    query = replace(query, language=language, focus=frozenset(passage.document for passage in cited))
    return Question(state.text, language, state.history, classification, query, cited)


def is_surely_small_talk(question: Question) -> bool:
    """Taking a question for small talk loses its answer, so doubtful small talk is searched for first."""
    route, is_short = question.classification.route, len(question.text.split()) <= _LONGEST_SMALL_TALK
    return route.type == "chitchat" and route.confidence >= _SURELY_SMALL_TALK and is_short


def _recognised(question: Question, corpus: Corpus) -> tuple[Request, Feature | None]:
    tentative: list[tuple[Request, Feature | None]] = []
    for feature in FEATURES:
        with corpus.log.despite_failure():
            if request := feature.recognise(question, corpus):
                if not request.is_tentative:
                    return request, feature
                tentative.append((request, feature))
    return tentative[0] if tentative else (Request(question), None)


def _read_by_the_model(question: Question, state: Opening) -> Question:
    """A language model settles a class that is in doubt, and makes a follow-up stand alone."""
    if (writer := state.usable_writer) is None:
        return question
    try:
        is_in_doubt = question.classification.route.confidence < _UNSURE
        if is_in_doubt and (kind := small_tasks.classify(writer.model, question.text)):
            route = Route(type=kind, confidence=_UNSURE, reason=say("routes.model_chose"))
            question = replace(question, classification=classifier.in_class(question.classification, route))
        is_follow_up = question.query.last_turn and not is_surely_small_talk(question)
        if is_follow_up and (words := small_tasks.standalone(writer.model, question.query.own_words, question.history)):
            question = replace(question, query=question.query.reworded(words, keeps_context=False), is_rewritten=True)
    except ChatError as error:
        state.corpus.log.lose_model(error)
    return question
