"""Whether a claim keeps a fact with what it belongs to: its party, its figure and its condition.

The entailment model sees all the right words in the passage, and passes them in any arrangement.
"""

import re

from rag_core.guardrails.premises import spans_of
from rag_core.messages import say
from rag_core.text.quantities import quantities
from rag_core.text.terms import terms, word_terms

_CONDITION = re.compile(
    r"\b(?:only )?(?:if|provided that|provided(?= the)|on condition that|as long as"
    r"|so long as) (?P<en>[^,;.]+(?:\.\d[^,;.]*)?)"
    r"|(?P<ko>[^,.]+?)(?:경우(?:에는?|에 한하여)?|때에는|(?<=[하으되])면) ",
    re.I,
)
_HEDGED = re.compile(
    r"\b(?:if|provided|when\w*|where|unless|once|after|upon|as long as|subject to|with|only|condition\w*|case|certain"
    r"|depend\w*|should)\b|경우|[가-힣]면[ ,]|때|시[ ,에]|조건|한하|받아|거쳐",
    re.I,
)
_ALLOWS = re.compile(r"\b(?:may|can|allowed|permitted|entitled|eligible|only|provided)\b|수 있|가능|한하여", re.I)
_RESTATED = 0.4
_CLAUSE_END = re.compile(r"[;|]|,? (?:and|but|plus|while) |(?<=[고며]),? ")
_PERIOD = {
    "hour": r"(?:per|an|each|every) hour|hourly|시간당",
    "day": r"(?:per|a|each|every) (?:day|night)|daily|매일|하루에?|일당",
    "week": r"(?:per|a|each|every) week|weekly|매주|일주일에|(?<![가-힣\d])주 ?\d",
    "month": r"(?:per|a|each|every) month|monthly|매[월달]|(?<![가-힣\d])월 ?\d",
    "year": r"(?:per|a|each|every) (?:calendar )?(?:year|annum)|annual|yearly|매년|연간|1년에|(?<![가-힣\d])연 ?\d",
}
_UNIT = re.compile(
    r"(?P<before>[$£€₩]) ?[\d,.]*\d|[\d,.]*\d[십백천만억]*\)? ?(?:(?:working|business|calendar) )?"
    r"(?P<after>%|minute|hour|day|week|month|year|원|시간|개월|일)",
    re.I,
)
_PASSIVE = re.compile(r"\b(?:by|from|gets?|receives?|entitled|owed)\b", re.I)
_ACTOR = re.compile(
    r"\b(?P<en>[A-Za-z]+) (?:(?:shall|must|may|will|can)(?! (?:not )?be\b)|gets?|receives?|pays?|makes?|agrees?)\b"
    r"|^(?:\W|\d)*(?P<ko>[가-힣]{2,})[은는] "
)
_PARTY = re.compile(r"\b[Tt]he ([A-Z][a-z]+)\b(?! [A-Z])")


def dropped_condition(claim: str, sentence: str, given: str) -> str | None:
    """Returns a reason to reject a claim that restates the sentence without its condition, or None.

    `given` is the question and the answer so far. A question often describes the case in its own words ("I lost my
    receipt"), so after a question only a condition on what is allowed counts.
    """
    if _HEDGED.search(claim):
        return None
    claim_terms = set(terms(claim))
    known_terms = set(terms(f"{claim} {given}"))
    for condition in _CONDITION.finditer(sentence):
        main_terms = set(terms(sentence.replace(condition[0], " ")))
        condition_terms = set(terms(condition["en"] or condition["ko"])) - main_terms
        is_left_out = len(condition_terms & known_terms) < len(condition_terms) / 4
        is_restated = len(main_terms & claim_terms) >= max(2, _RESTATED * len(main_terms))
        if is_left_out and is_restated and (not given or _ALLOWS.search(sentence)):
            return say("checks.condition_dropped", condition=condition[0].strip())
    return None


def misplaced(claim: str, sentence: str, evidence: str) -> str | None:
    """Returns a reason to reject a claim whose figure, period or party belongs to something else, or None.

    `sentence` is the sentence of the evidence that is most like the claim.
    """
    if figure := _figure_of_another(claim, evidence) or _mixed_figure(claim, sentence):
        return say("checks.figure_of_another", number=figure)
    claim_periods, sentence_periods = _periods(claim), _periods(sentence)
    periods_differ = claim_periods and sentence_periods and not claim_periods & sentence_periods
    if periods_differ and quantities(claim) & quantities(sentence):
        return say("checks.other_period")
    if swap := _actor_of_another(claim, sentence, evidence):
        return say("checks.party_swapped", meant=swap[1], said=swap[0])
    in_same_voice = bool(_PASSIVE.search(claim)) == bool(_PASSIVE.search(sentence))
    if len(parties := _parties(claim)) == 2 and parties[::-1] == _parties(sentence) and in_same_voice:
        return say("checks.party_swapped", meant=parties[1], said=parties[0])
    return None


def _figure_of_another(claim: str, evidence: str) -> str | None:
    """Returns the claim's only figure if it seems to belong to something else.

    It does if a clause with another figure of the same unit is more like the claim than any clause with this figure.
    """
    figures = quantities(claim)
    if len(figures) != 1 or not (units := _units(claim)):
        return None
    wanted = _subjects(claim)
    best_with_figure = best_with_other_figure = -1
    for start, end in spans_of(evidence):
        clauses = _CLAUSE_END.split(evidence[start:end])
        subject = clauses[0]
        for clause in clauses:
            has_figure = figures <= quantities(clause)
            if not (has_figure or units & _units(clause)):
                continue
            is_row = ": " in subject and ": " in clause
            shared = len(wanted & _subjects(f"{subject} {clause}" if is_row else clause))
            if has_figure:
                best_with_figure = max(best_with_figure, shared + _inherited(wanted, subject, clause))
            else:
                best_with_other_figure = max(best_with_other_figure, shared)
    return min(figures) if 0 <= best_with_figure < best_with_other_figure else None


def _mixed_figure(claim: str, sentence: str) -> str | None:
    """Returns the stray figure of an "if this, then that" claim that pairs one case's figure with another's."""
    claimed, stated = quantities(claim), quantities(sentence)
    is_one_case = len(claimed) == len(stated) == 2 and _CONDITION.search(claim) and _units(claim) == _units(sentence)
    return min(claimed - stated) if is_one_case and len(claimed & stated) == 1 else None


def _inherited(wanted: set[str], subject: str, clause: str) -> int:
    """Returns 1 if the clause takes a wanted term from the first clause, to which it often leaves its subject."""
    return int(": " not in clause and not _units(subject) and bool(wanted & _subjects(subject) - _subjects(clause)))


def _subjects(text: str) -> set[str]:
    return set(terms(_UNIT.sub(" ", text)))


def _units(text: str) -> set[str]:
    return {match["before"] or match["after"].lower() for match in _UNIT.finditer(text)}


def _actor_of_another(claim: str, sentence: str, evidence: str) -> tuple[str, str] | None:
    """Returns the claim's actor and the sentence's, if the claim has put the one in place of the other.

    That is so when the claim lacks the party who acts in the sentence, and has one who acts only in another sentence.
    """
    claim_terms = set(terms(claim))
    sentence_terms = set(terms(sentence))
    meant = _actor(sentence)
    shared = len(claim_terms & sentence_terms)
    if not meant or claim_terms & _head(meant) or shared < 2:
        return None
    rivals: list[str] = []
    for start, end in spans_of(evidence):
        other_sentence = evidence[start:end]
        if other_sentence == sentence:
            continue
        actor = _actor(other_sentence)
        if actor and _head(actor) <= claim_terms - sentence_terms:
            if len((claim_terms & set(terms(other_sentence))) - _head(actor)) >= shared:
                return None  # The claim may just as well restate this other sentence.
            rivals.append(actor)
    return (rivals[0], meant) if rivals else None


def _actor(sentence: str) -> str | None:
    match = _ACTOR.search(sentence)
    if not match:
        return None
    name = match["en"] or match["ko"]
    return name if word_terms(name) else None


def _head(actor: str) -> set[str]:
    return set(word_terms(actor)[-1:])


def _periods(text: str) -> set[str]:
    return {name for name, pattern in _PERIOD.items() if re.search(pattern, text, re.I)}


def _parties(text: str) -> list[str]:
    return list(dict.fromkeys(_PARTY.findall(text)))
