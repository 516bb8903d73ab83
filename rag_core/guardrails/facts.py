"""The parts of a claim that are checked exactly: numbers, dates, names and negation.

An entailment model reads for the gist, and lets a changed digit or a swapped name through.
"""

import re

from rag_core.guardrails.premises import spans_of
from rag_core.messages import say
from rag_core.text.language import language_of
from rag_core.text.normalising import fold, letters
from rag_core.text.particulars import names
from rag_core.text.quantities import MONTHS, possible_quantities, quantities
from rag_core.text.terms import terms, word_terms, words
from rag_core.text.word_classes import IMPLIED_NEGATION, NEGATION

_PER_PERIOD = re.compile(r"(?<![\d.,])1(?:년|주일?|개월|일)(?:에 |이면)")
_ABBREVIATION_DEFINED = re.compile(r"(?<=[a-z]) \([A-Z]{2,}s?\)")


def missing(claim: str, evidence: str) -> str | None:
    """Returns a reason that says which number, date or name of the claim the evidence lacks, or None."""
    if figures := missing_figures(claim, evidence):
        return say("checks.number_missing", number=figures[0])
    if month := _missing_month(claim, evidence, possible_quantities(evidence)):
        return say("checks.date_missing", month=month)
    if name := _missing_name(claim, evidence):
        return say("checks.name_missing", name=name)
    return None


def missing_figures(claim: str, evidence: str) -> list[str]:
    return sorted(quantities(_PER_PERIOD.sub("", claim)) - possible_quantities(evidence))


def opposed(claim: str, evidence: str) -> str | None:
    """Returns a reason if the evidence says nearly the same, but of another party or with the opposite negation."""
    if swap := _swapped(claim, evidence):
        return say("checks.party_swapped", meant=swap[1], said=swap[0])
    return say("checks.negation_reversed") if _is_reversed(claim, evidence) else None


def is_negated(text: str) -> bool:
    return NEGATION.search(text) is not None


def is_restricted(text: str) -> bool:
    return IMPLIED_NEGATION.search(text) is not None


def without_negation(text: str) -> str:
    return NEGATION.sub(" ", text)


def _missing_month(claim: str, evidence: str, stated: set[str]) -> str | None:
    for n, month in enumerate(MONTHS, 1):
        in_figures = str(n) in stated and re.search(rf"(?<!\d)0?{n}(?:월|[/.-] ?\d)|\d[/.-]0?{n}(?!\d)", evidence)
        if (
            re.search(rf"(?<=. ){month.title()}\b", claim)
            and not in_figures
            and not re.search(rf"\b{month[:3]}", fold(evidence))
        ):
            return month.title()
    return None


def _missing_name(claim: str, evidence: str) -> str | None:
    """Returns a name that the evidence lacks.

    A name may be shortened, or lengthened by a title, so it is missing only if its last word is.
    """
    if language_of(claim) == "en" and language_of(evidence) == "ko":  # names are transliterated
        return None
    evidence_terms = set(terms(evidence))
    evidence_letters = letters(evidence)
    initials = "".join(word[0] for word in re.findall(r"\w+", fold(evidence)) if word not in ("of", "and", "the"))
    for name in names(_ABBREVIATION_DEFINED.sub("", claim)):
        # Of "HIV-positive" the name is HIV, and of "Duke of Sussex" either end will do.
        ends = [re.findall(r"[A-ZÀ-Þ]\w*", half)[-1] for half in name.split(" of ") if re.search("[A-ZÀ-Þ]", half)]
        if ends and not any(_is_held(word, evidence_terms, evidence_letters, initials) for word in ends):
            return name
    return None


def _is_held(word: str, evidence_terms: set[str], evidence_letters: str, initials: str) -> bool:
    plain = letters(word)
    if set(word_terms(word)[:1]) <= evidence_terms or plain in MONTHS:
        return True
    if re.fullmatch("[A-Z]{2,}s?", word):  # an abbreviation of words that the evidence spells out
        abbreviation = letters(word.removesuffix("s"))
        return abbreviation in initials or abbreviation in evidence_terms
    return len(plain) > 3 and (plain[:5] if plain.isalpha() else plain) in evidence_letters


def _swapped(claim: str, evidence: str) -> tuple[str, str] | None:
    """Finds a claim that is a sentence of the evidence with one party put for another: "tenant" for "landlord".

    Returns the claim's word and the sentence's. The claim's word is no synonym, since the evidence uses it too, for
    something else.
    """
    claim_words = _content_words(claim)
    if len(claim_words) < 3:
        return None
    evidence_terms = set(map(word_terms, _content_words(evidence)))
    swap = None
    for start, end in spans_of(evidence):
        sentence_words = _content_words(evidence[start:end])
        if set(map(word_terms, claim_words)) <= set(map(word_terms, sentence_words)):
            return None
        pairs = zip(claim_words, sentence_words, strict=False)
        differing = [(claimed, stated) for claimed, stated in pairs if word_terms(claimed) != word_terms(stated)]
        differs_in_one_word = len(sentence_words) >= len(claim_words) and len(differing) == 1
        if differs_in_one_word and word_terms(differing[0][0]) in evidence_terms:
            swap = differing[0]
    return swap


def _content_words(text: str) -> list[str]:
    return [word for word in words(text) if word_terms(word)]


def _is_reversed(claim: str, evidence: str) -> bool:
    """Whether the evidence says the same with the opposite negation.

    Only clauses with nearly the claim's own words count, since elsewhere a "not" may belong to something else.
    """
    claim_terms = set(terms(NEGATION.sub(" ", claim)))
    clauses = [
        clause
        for span in spans_of(evidence)
        for clause in re.split(r";|, (?:but|and|while) |지만 ", evidence[slice(*span)])
    ]
    alike = []
    for clause in clauses:
        clause_terms = set(terms(NEGATION.sub(" ", clause)))
        if len(claim_terms & clause_terms) >= max(2, 0.8 * len(claim_terms), 0.6 * len(clause_terms)):
            alike.append(clause)
    return bool(alike) and all(_are_opposed(claim, clause) for clause in alike)


def _are_opposed(one: str, other: str) -> bool:
    """Whether just one of the texts is negated, and the other has no word that implies a negation."""
    negated = [text for text in (one, other) if NEGATION.search(text)]
    return len(negated) == 1 and not IMPLIED_NEGATION.search(other if negated[0] is one else one)
