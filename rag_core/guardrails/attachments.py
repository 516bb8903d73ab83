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
    """`given` is the question and the answer so far. A question often describes the case in its own words ("I lost
    my receipt"), so after one only a condition on what is allowed counts."""
    if _HEDGED.search(claim):
        return None
    said, known = set(terms(claim)), set(terms(f"{claim} {given}"))
    for found in _CONDITION.finditer(sentence):
        rest = set(terms(sentence.replace(found[0], " ")))
        own = set(terms(found["en"] or found["ko"])) - rest
        restates_it = len(rest & said) >= max(2, _RESTATED * len(rest))
        if own and len(own & known) < len(own) / 4 and restates_it and (not given or _ALLOWS.search(sentence)):
            return say("checks.condition_dropped", condition=found[0].strip())
    return None


def misplaced(claim: str, sentence: str, evidence: str) -> str | None:
    """Why what the claim says belongs to something else. `sentence` is the one that is most like it."""
    if figure := _figure_of_another(claim, evidence) or _mixed_figure(claim, sentence):
        return say("checks.figure_of_another", number=figure)
    ours, theirs = _periods(claim), _periods(sentence)
    if ours and theirs and not ours & theirs and quantities(claim) & quantities(sentence):
        return say("checks.other_period")
    if swap := _actor_of_another(claim, sentence, evidence):
        return say("checks.party_swapped", meant=swap[1], said=swap[0])
    in_same_voice = bool(_PASSIVE.search(claim)) == bool(_PASSIVE.search(sentence))
    if len(parties := _parties(claim)) == 2 and parties[::-1] == _parties(sentence) and in_same_voice:
        return say("checks.party_swapped", meant=parties[1], said=parties[0])
    return None


def _figure_of_another(claim: str, evidence: str) -> str | None:
    """A clause with another figure of the same unit is more like the claim than any clause with this one."""
    if len(figures := quantities(claim)) != 1 or not (units := _units(claim)):
        return None
    wanted, likeness = _subjects(claim), {True: -1, False: -1}
    for start, end in spans_of(evidence):
        subject, *_ = clauses = _CLAUSE_END.split(evidence[start:end])
        for clause in clauses:
            if (is_its_own := figures <= quantities(clause)) or units & _units(clause):
                is_row = ": " in subject and ": " in clause
                shared = len(wanted & _subjects(f"{subject} {clause}" if is_row else clause))
                likeness[is_its_own] = max(
                    likeness[is_its_own], shared + is_its_own * _inherited(wanted, subject, clause)
                )
    return min(figures) if 0 <= likeness[True] < likeness[False] else None


def _mixed_figure(claim: str, sentence: str) -> str | None:
    """In "if this, then that", the figure of one case stands with the figure of another."""
    ours, theirs = quantities(claim), quantities(sentence)
    is_one_case = len(ours) == len(theirs) == 2 and _CONDITION.search(claim) and _units(claim) == _units(sentence)
    return min(ours - theirs) if is_one_case and len(ours & theirs) == 1 else None


def _inherited(wanted: set[str], subject: str, clause: str) -> int:
    """A later clause often leaves its subject to the first."""
    return int(": " not in clause and not _units(subject) and bool(wanted & _subjects(subject) - _subjects(clause)))


def _subjects(text: str) -> set[str]:
    return set(terms(_UNIT.sub(" ", text)))


def _units(text: str) -> set[str]:
    return {found["before"] or found["after"].lower() for found in _UNIT.finditer(text)}


def _actor_of_another(claim: str, sentence: str, evidence: str) -> tuple[str, str] | None:
    """The claim lacks the one who acts in the sentence, and has one who acts only in another."""
    own, near, meant = set(terms(claim)), set(terms(sentence)), _actor(sentence)
    if not meant or own & _head(meant) or len(own & near) < 2:
        return None
    others = [other for span in spans_of(evidence) if (other := evidence[slice(*span)]) != sentence]
    rivals = [(actor, other) for other in others if (actor := _actor(other)) and _head(actor) <= own - near]
    if any(len(own & set(terms(other)) - _head(actor)) >= len(own & near) for actor, other in rivals):
        return None
    return (rivals[0][0], meant) if rivals else None


def _actor(sentence: str) -> str | None:
    found = _ACTOR.search(sentence)
    return name if found and word_terms(name := found["en"] or found["ko"]) else None


def _head(actor: str) -> set[str]:
    return set(word_terms(actor)[-1:])


def _periods(text: str) -> set[str]:
    return {name for name, pattern in _PERIOD.items() if re.search(pattern, text, re.I)}


def _parties(text: str) -> list[str]:
    return list(dict.fromkeys(_PARTY.findall(text)))
