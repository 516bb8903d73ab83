"""What can be proved of a claim without judgement: that its figures, dates, names and quotations are in its sources."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from rag_core.guardrails.grounds import Grounds, evidence_in, overlap, sentences_of
from rag_core.guardrails.working import COMMON_FACTORS, can_be_worked_out, is_roughly, is_rounding_of
from rag_core.messages import say
from rag_core.storage.records import DerivedSource, Quote, StoredPassage
from rag_core.text.language import language_of
from rag_core.text.marks import STRUCK
from rag_core.text.normalising import fold, letters, numbers
from rag_core.text.particulars import names
from rag_core.text.quantities import MONTHS, StatedQuantity, possible_quantities, stated_quantities
from rag_core.text.terms import terms, word_terms

_PER_PERIOD = re.compile(r"(?<![\d.,])1(?:년|주일?|개월|일)(?:에 |이면)|(?<![\d.,])1(?:인|회|박)당")
_ABBREVIATED = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)([kK]|M|bn)\b")
_ABBREVIATIONS = {"k": "thousand", "m": "million", "bn": "billion"}
_ABBREVIATION_DEFINED = re.compile(r"(?<=[a-z]) \([A-Z]{2,}s?\)")
_QUOTATION = re.compile(r'"([^"]+)"|“([^”]+)”')
_MEASURES = frozenset("sec min hou day wee mon yea per tim dol eur pou 달 시간 살 배".split())
_PERIOD = r"(?:hour|day|week|month|year)\b"
_PERIODS = frozenset("hou day wee mon yea".split())
_CURRENCIES = frozenset("$€£₩¥₹")
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_LEAST_ROUNDED = 10_000
_SIGNS = re.compile(r"[$€£₩¥₹%<>≤≥]|(?<!\w)[-−](?=\d)")
_FEWEST_WORDS_QUOTED = 4
_LEAST_SHARED_IN_ONE_LANGUAGE = 0.15
_PARAGRAPH_NUMBER = re.compile(r"^(?:\d{1,3}\. |\(\d{1,2}\) |[①-⑳] ?)")


def figures_in(statement: str, evidence: str) -> list[StatedQuantity]:
    """Gives a statement's figures. A number in words is one only if it measures, or counts what the evidence counts.

    In "there are two conditions" the writer is counting their own list.
    """
    counted = _MEASURES | {quantity.unit for quantity in stated_quantities(evidence) if quantity.unit}
    stated = stated_quantities(_in_full(_PER_PERIOD.sub("", statement)))
    return [quantity for quantity in stated if quantity.is_in_digits or quantity.unit in counted]


def values_in(text: str) -> set[str]:
    text = re.sub(r"\bmay\b", "", text)  # The verb is no month.
    return possible_quantities(text) | possible_quantities(_in_full(text))


def new_figures(statement: str, passages: Sequence[StoredPassage], grounds: Grounds) -> list[StatedQuantity]:
    """Gives the figures that are neither in the passages nor in what the user said. A query's result may be rounded."""
    usable = [passage for passage in passages if _is_grounded(passage, grounds)]
    evidence = evidence_in(usable)
    known = values_in(f"{evidence}\n{grounds.said}")
    results = values_in("\n".join(passage.text for passage in usable if isinstance(passage, DerivedSource)))
    exact = [Decimal(value) for value in known if value.count(".") < 2]
    roundable = [value for value in exact if value >= _LEAST_ROUNDED or f"{value:f}" in results]
    texts = "\n".join([*(passage.text for passage in usable), re.sub(r"\d{4}-\d\d-\d\d", "", grounds.said)])
    return [
        figure
        for figure in figures_in(statement, evidence)
        if (figure.value not in known or _measures_something_else(figure, texts))
        and not any(is_rounding_of(figure, value) and str(value) != figure.value for value in roundable)
    ]


def _measures_something_else(figure: StatedQuantity, evidence: str) -> bool:
    """The 5 of "5 weeks" is no proof of "5 days" where the evidence gives other days, nor is $50 of €50."""
    stated = stated_quantities(_in_full(re.sub(rf"\ban? (?={_PERIOD})", "1 ", evidence)))
    units = {quantity.unit for quantity in stated if quantity.value == figure.value}
    if figure.unit in _CURRENCIES:
        return bool(units) and units <= _CURRENCIES - {figure.unit}
    has_others = figure.unit in _PERIODS and any(quantity.unit == figure.unit for quantity in stated)
    return has_others and not units & {figure.unit, "", "and"}


def has_rival(figure: StatedQuantity, statement: str, sentence: str) -> bool:
    """Says whether the sentence gives another amount of the same thing, which the statement does not mention."""
    own = values_in(statement)
    rivals = (quantity for quantity in stated_quantities(_in_full(sentence)) if quantity.value not in own)
    return bool(figure.unit) and any(rival.unit == figure.unit for rival in rivals)


def is_misstated(figure: StatedQuantity, statement: str, sentence: str, request: str) -> bool:
    """Says whether a new figure stands in the place of the sentence's own, and is not simply worked out from it."""
    known = [quantity.value for quantity in stated_quantities(f"{sentence} {request} {statement}")]
    if any(is_roughly(figure, Decimal(value)) for value in known if value != figure.value and value.count(".") < 2):
        return False
    return has_rival(figure, statement, sentence) and not can_be_worked_out(figure, known, steps=1)


def missing_particular(
    statement: str, passages: Sequence[StoredPassage], grounds: Grounds, dates: Sequence[date] = ()
) -> str | None:
    """Says which month, name or quotation of the statement is in neither the passages nor the user's words."""
    evidence = f"{evidence_in(passages)}\n{grounds.said}"
    if month := _missing_month(statement, " ".join([evidence, *(MONTHS[day.month - 1] for day in dates)])):
        return say("checks.date_missing", month=month)
    if _is_translated(statement, evidence_in(passages)):
        return None
    for match in _QUOTATION.finditer(statement):
        quotation = match[1] or match[2]
        pieces = [letters(piece) for piece in re.split(r"…|\.\.\.|\[.*?\]", quotation)]
        if len(quotation.split()) >= _FEWEST_WORDS_QUOTED and not all(piece in letters(evidence) for piece in pieces):
            return say("checks.quotation_missing", words=quotation)
    # A document names its own subject once, and is "the company" from then on.
    documents = {passage.document for passage in passages}
    of_same_documents = evidence_in(source for source in grounds.sources.values() if source.document in documents)
    if name := _missing_name(statement, f"{evidence}\n{of_same_documents}"):
        return say("checks.name_missing", name=name)
    return None


def located(words: str, passage: StoredPassage) -> Quote | None:
    """Finds some words in a source, whatever their case, spacing and punctuation. Struck-out words do not count."""
    text = passage.text
    if not any(part.kind == "code" for part in passage.parts):
        text = STRUCK.sub(lambda struck: " " * len(struck[0]), text)
    places = [n for n, character in enumerate(text) for _ in letters(character)]
    plain = "".join(map(letters, text))
    pieces = [piece for piece in map(letters, re.split(r"…|\.\.\.|\(not ticked[^)]*\)", words)) if piece]
    if not pieces:
        return None
    for match in re.finditer(".*?".join(map(re.escape, pieces)), plain):
        start, end = places[match.start()], places[match.end() - 1] + 1
        # "5 days" has the letters of the end of "25 days", and "1.5" those of "15".
        while start and text[start - 1].isalnum() and text[start - 1].isascii():
            start -= 1
        around = text[start:end] + re.split(r"\s", text[end : end + 20])[0]
        if numbers(words) <= numbers(around):
            return Quote(passage, start, end)
    return None


def same_sentence(statement: str, passage: StoredPassage) -> Quote | None:
    """Finds the statement as a whole sentence of a source. A part will not do, as it may drop what reverses it."""
    wanted = _PARAGRAPH_NUMBER.sub("", statement)
    for sentence in sentences_of(passage):
        text = _PARAGRAPH_NUMBER.sub("", sentence.text)
        is_same = all(part(wanted) == part(text) for part in (letters, numbers, _SIGNS.findall))
        if is_same and not _is_annulled(text):
            return sentence
    return None


def _is_annulled(text: str) -> bool:
    return "☐" in text or STRUCK.search(text) is not None


def _in_full(text: str) -> str:
    text = re.sub(rf"(?i)(?<![\w-])one(?=[- ]{_PERIOD})", "1", text)
    return _ABBREVIATED.sub(lambda match: f"{match[1]} {_ABBREVIATIONS[match[2].lower()]}", text)


def _is_grounded(passage: StoredPassage, grounds: Grounds) -> bool:
    """A calculation reads no table, so it proves a figure only if its own figures come from somewhere."""
    if not isinstance(passage, DerivedSource) or passage.revisions:
        return True
    earlier = list(grounds.sources.values())
    known = values_in(evidence_in(earlier[: earlier.index(passage)]) + grounds.said) | COMMON_FACTORS
    shares = {f"{float(value) / 100:.15g}" for value in known if value.count(".") < 2}
    return possible_quantities(" ".join(re.findall(r"(?<![\w.])\d[\d.]*", passage.sql))) <= known | shares


def _is_translated(statement: str, evidence: str) -> bool:
    """Names are transliterated and quotations translated, and other languages capitalise other words."""
    if language_of(statement) != language_of(evidence):
        return True
    is_english = re.search(r"\b(?:the|of|and|is|are|you)\b", statement)
    return not is_english and len(terms(statement)) > 5 and overlap(statement, evidence) < _LEAST_SHARED_IN_ONE_LANGUAGE


def _missing_month(statement: str, evidence: str) -> str | None:
    for n, month in enumerate(MONTHS, 1):
        in_figures = re.search(rf"(?<!\d)0?{n}(?: ?월|[/.-] ?\d)|\d[/.-] ?0?{n}(?!\d)", evidence)
        is_named = re.search(rf"(?<=. ){month.title()}\b", statement)
        if is_named and not in_figures and not re.search(rf"\b{month[:3]}", fold(evidence)):
            return month.title()
    return None


def _missing_name(statement: str, evidence: str) -> str | None:
    """A name may be shortened, or lengthened by a title, so it is missing only if its last word is."""
    evidence_terms = set(terms(evidence))
    evidence_letters = letters(evidence)
    initials = "".join(word[0] for word in re.findall(r"\w+", fold(evidence)) if word not in ("of", "and", "the"))
    for name in names(_ABBREVIATION_DEFINED.sub("", statement).replace("; ", ". ")):
        # Of "HIV-positive" the name is HIV, and of "Duke of Sussex" either end will do.
        ends = [re.findall(r"[A-ZÀ-Þ]\w*", half)[-1] for half in name.split(" of ") if re.search("[A-ZÀ-Þ]", half)]
        if ends and not any(_is_held(word, evidence_terms, evidence_letters, initials) for word in ends):
            return name
    return None


def _is_held(word: str, evidence_terms: set[str], evidence_letters: str, initials: str) -> bool:
    plain = letters(word)
    if (
        set(word_terms(word)[:1]) <= evidence_terms
        or any(month.startswith(plain) for month in MONTHS)
        or plain in _WEEKDAYS
    ):
        return True
    if re.fullmatch("[A-Z]{2,}s?", word):  # an abbreviation of words that the evidence spells out
        abbreviation = letters(word.removesuffix("s"))
        return abbreviation in initials or abbreviation in evidence_terms
    return len(plain) > 3 and (plain[:5] if plain.isalpha() else plain) in evidence_letters
