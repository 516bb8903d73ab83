"""Judges how likely the best sentences are to answer. Every signal has a say, and none has a veto."""

import math
from contextlib import suppress
from statistics import fmean

from rag_core.errors import ModelError
from rag_core.library.corpus import Corpus
from rag_core.messages import say
from rag_core.models.embedder import Embedder
from rag_core.models.local_models import probability
from rag_core.models.weights import Signals, Weights, linear_score
from rag_core.schemas import Certainty
from rag_core.search.evidence import Evidence
from rag_core.search.hybrid import Results
from rag_core.search.query import coverage, without_a_lacked_word
from rag_core.search.sentences import as_read
from rag_core.search.units import Unit, units_of
from rag_core.storage.records import Quote
from rag_core.text.language import language_of
from rag_core.text.particulars import names
from rag_core.text.terms import terms

_CAUTION_WORTH = 0.5
"""The `caution` setting is in a reranker's logits, which range twice as widely as the judge's."""
_EXACT = 5.0
"""The log odds for a code or phrase that is found as typed."""
_NEAR = 0.4
"""Evidence that reaches this share of the threshold for showing is near enough to send to a language model."""
_FULL_FIELD = 28
"""The best sentence's share of the chance is discounted if fewer sentences than this were ranked."""
_BEST = 5
_PROBABLY = 0.5
"""The log odds that stand for "probably" in the two cases that are not fitted."""
_MATTERS = 0.15
"""A word matters if leaving it out of the question raises the best sentence's relevance by this much."""
_WORDS_TRIED = 2
_DEFAULT_QUIZ_LIKENESS = 0.3
"""The quiz likeness that is assumed when the question cannot be embedded."""
_WIDEST_MARGIN = 10
_LONGEST_BOLD = 80
# These examples are model-written. Only the direction from one list's mean to the other's is used, so no single word
# in them is a cue.
_QUIZ = (
    "Which river flows through the old capital of the kingdom?",
    "Who composed the opera that opened the theatre in 1876?",
    "What is the main food of the arctic fox?",
    "In what year did the treaty end the war?",
    "What is the name of the enzyme that breaks down starch?",
    "Which club did the striker join after the world cup?",
    "What did the philosopher argue about the origin of language?",
    "How many moons does the planet have?",
    "왕이 즉위한 뒤 처음으로 세운 궁궐의 이름은?",
    "이 소설로 문학상을 받은 작가는 누구인가?",
    "화산이 마지막으로 분화한 해는 언제인가?",
    "철새가 겨울을 나는 지역은 어디인가?",
    "그 가수가 데뷔한 앨범의 제목은 무엇인가?",
    "세포에서 에너지를 만드는 기관은?",
    "전쟁에서 패한 장군이 망명한 나라는?",
    "대통령 선거에서 야당 후보가 얻은 득표율은 얼마인가?",
)
_PRACTICAL = (
    "can i still cancel if i already paid",
    "What happens if I miss the deadline?",
    "how do I change the default settings",
    "Who do we need to tell before moving the equipment?",
    "Is there a fee for sending it back?",
    "it keeps showing an error when i start it, what should i do",
    "Are we allowed to share this with another company?",
    "How much notice does either side have to give?",
    "이미 결제했는데 취소할 수 있나요?",
    "기한을 놓치면 어떻게 돼요?",
    "기본 설정 바꾸는 법",
    "신청하려면 무슨 서류가 필요해요?",
    "가족이 대신 받아도 되나요?",
    "자꾸 오류가 나는데 어떻게 해야 하죠",
    "수리비는 누가 내야 하나요?",
    "며칠 전까지 알려야 합니까?",
)


def judged(corpus: Corpus, results: Results) -> Evidence:
    if not results.sentences:
        return Evidence(results)
    lead, weights = results.sentences[0], corpus.models.weights
    try:
        margin, answering_words = _pointed_at(results, corpus)
    except ModelError as error:
        margin, answering_words = 0, None
        corpus.log.notice("check_failed", say("answers.near_misses_unchecked", cause=error))
    signals = _signals(results, weights) | {"pointing": margin, "word_missed": _word_missed(results, corpus)}
    worth, chance = chances(signals, weights, corpus.settings.caution)
    if results.query.is_lookup and lead.hit.exactness == 1:
        worth = chance = probability(_EXACT - _CAUTION_WORTH * corpus.settings.caution)
    certainty = certainty_of(worth, chance, weights)
    signal_values = {name: float(signals[name]) for name in signals}
    verdict = {"chance": chance, "least_to_be_sure": weights.least_to_be_sure}
    verdict |= {"worth_showing": worth, "least_to_show": weights.least_to_show}
    is_near = worth >= _NEAR * weights.least_to_show
    return Evidence(results, certainty, chance, verdict | signal_values, answering_words, is_near)


def chances(signals: Signals, weights: Weights, caution: float = 0) -> tuple[float, float]:
    """Returns two chances: that the documents bear on the question, and that the best place answers it.

    Two cases are too rare to be fitted. A passage with every word of the question bears on it, and one that lacks a
    word which matters probably does not answer it.
    """
    bears_logit = linear_score(signals, weights.worth_showing)
    answers_logit = linear_score(signals, weights.right)
    if math.isclose(signals["lead_coverage"], 1):
        bears_logit = max(bears_logit, _PROBABLY)
    if signals["word_missed"] >= _MATTERS:
        answers_logit = min(answers_logit, -_PROBABLY)
    return probability(bears_logit - _CAUTION_WORTH * caution), probability(answers_logit - _CAUTION_WORTH * caution)


def certainty_of(worth: float, chance: float, weights: Weights) -> Certainty:
    if worth < weights.least_to_show:
        return "none"
    return "sure" if chance >= weights.least_to_be_sure else "unsure"


def _signals(results: Results, weights: Weights) -> dict[str, float]:
    query = results.query
    lead, best = results.sentences[0], results.sentences[:_BEST]
    own_rarity = query.own(query.rarity([hit.terms for hit in results.hits]))
    terms_by_passage = [copy.terms for sentence in best for copy in (sentence.hit, *sentence.hit.duplicates)]
    terms_by_name = [set(terms(name)) for name in names(query.text)]
    has_unknown_name = any(
        name and not any(name <= passage_terms for passage_terms in terms_by_passage) for name in terms_by_name
    )
    lead_passage_share = sum(sentence.chance for sentence in results.sentences if sentence.hit is lead.hit)
    return {
        "place_share": lead_passage_share * _among_usual_rivals(results, weights),
        "relevance": lead.signals["relevance"],
        "mean_relevance": fmean(sentence.signals["relevance"] for sentence in best),
        "top_closeness": max(sentence.signals["closeness"] for sentence in results.sentences),
        "lead_coverage": coverage(own_rarity, lead.hit.terms),
        "unknown_name": has_unknown_name,
        "quiz_doubt": _as_a_quiz(results) * (1 - lead.signals["relevance"]),
        "question_length": math.log1p(len(own_rarity)),
    }


def _among_usual_rivals(results: Results, weights: Weights) -> float:
    """Returns the share of their chance that the sentences keep once usual, wrong sentences fill the field.

    Winning among the few sentences of a tiny library proves nothing.
    """
    odds = sum(
        math.exp(linear_score(sentence.signals, weights.sentence) - weights.usual_sentence)
        for sentence in results.sentences
    )
    return odds / (odds + max(0, _FULL_FIELD - len(results.sentences)))


def _as_a_quiz(results: Results) -> float:
    if results.embedder:
        with suppress(ModelError):  # search has already reported the failure
            return quiz_likeness(results.query.wordings[-1], results.embedder)
    return _DEFAULT_QUIZ_LIKENESS


def _word_missed(results: Results, corpus: Corpus) -> float:
    """Returns how much the best sentence's relevance rises once a word that its passage lacks leaves the question.

    Removing a synonym changes nothing, since the reranker had matched it. Removing "paternity" from a question whose
    best sentence is about annual leave does.
    """
    lead = results.sentences[0]
    question = results.query.wordings[-1]
    reranker = corpus.models.reranker
    shorter_questions = without_a_lacked_word(question, lead.hit.terms, _WORDS_TRIED)
    if not shorter_questions or lead.hit.logit is None or language_of(lead.unit.text) != results.query.language:
        return 0
    if results.query.last_turn:  # a follow-up's known relevance is that of both wordings together
        with_all_words, *without_a_word = reranker.relevances([question, *shorter_questions], as_read(lead.unit))
    else:
        with_all_words = lead.signals["relevance"]
        without_a_word = reranker.relevances(shorter_questions, as_read(lead.unit))
    return max(0, max(without_a_word) - with_all_words)


def _pointed_at(results: Results, corpus: Corpus) -> tuple[float, Quote | None]:
    """Asks the answer finder, which knows only English, for the words of the best sentence that answer.

    Returns how much it prefers those words to no answer, from -1 to 1, and the words if they are fit to set in bold.
    """
    unit = results.sentences[0].unit
    if not (results.query.language == language_of(unit.text) == "en" and unit.is_prose):
        return 0, None
    start = _subject_from(unit)
    title = f"{unit.heading}. " if unit.heading else ""
    answer = corpus.models.answer_finder.find(results.query.wordings[-1], title + unit.passage.text[start : unit.end])
    span = Quote(unit.passage, start + answer.start - len(title), start + answer.end - len(title))
    is_usable = (
        answer.margin > 0 and span.start >= unit.start and len(span.text) < min(_LONGEST_BOLD, len(unit.text) - 5)
    )
    margin = max(-1, min(1, answer.margin / _WIDEST_MARGIN))
    return margin, (span if is_usable else None)


def _subject_from(unit: Unit) -> int:
    """Returns where the previous sentence starts, since a sentence often leaves its subject to the one before."""
    return max((other.start for other in units_of(unit.passage) if other.start < unit.start), default=unit.start)


def quiz_likeness(question: str, embedder: Embedder) -> float:
    """Scores a question from 0, if it is like the practical examples, to 1, if it is like the quiz examples.

    The reranker was trained on quizzes. Its low score for one means that nothing answers it, while for a practical
    question, asked in other words than the document's, a low score is usual.
    """
    quiz = embedder.embed_sentences(_QUIZ).mean(0)
    practical = embedder.embed_sentences(_PRACTICAL).mean(0)
    [asked] = embedder.embed_sentences([question])
    direction = quiz - practical
    return max(0, min(1, float((asked - practical) @ direction / (direction @ direction))))
