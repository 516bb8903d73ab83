"""The first step: it reads the wording once, and makes one typed request of it."""

from dataclasses import replace

from rag_core.answering import classifier
from rag_core.answering.checked_questions import LONGEST_QUESTION
from rag_core.answering.features import FEATURES
from rag_core.answering.follow_ups import query_for
from rag_core.answering.state import Opening, Update
from rag_core.feature import Feature, Question, Request
from rag_core.library.corpus import Corpus
from rag_core.quoting.recalling import last_cited
from rag_core.text.language import question_language

_SURELY_SMALL_TALK = 0.9
_LONGEST_SMALL_TALK = 9


def classify(state: Opening) -> Update:
    request, feature = _recognised(read_question(state), state.corpus)
    return {"request": request, "feature": feature}


def read_question(state: Opening) -> Question:
    text = state.text[:LONGEST_QUESTION]
    corpus, language = state.corpus, question_language(text)
    classification = classifier.classify(text, corpus.query_embedder)
    query = query_for(text, classification, state.history, corpus)
    cited = last_cited(corpus, state.history) if query.context else []
    query = replace(query, language=language, focus=frozenset(passage.document for passage in cited))
    return Question(text, language, state.history, classification, query, cited)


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
