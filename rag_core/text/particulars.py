"""Finds names, dates, amounts and other particulars in a text."""

import re

from rag_core.text.quantities import MONTHS
from rag_core.text.terms import STOP_WORDS

_SPELT = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fourteen|fifteen|eighteen|twenty|thirty|forty|fifty"
    "|sixty|ninety|hundred"
)
_COUNT = rf"\b(?:\d{{1,4}}|(?:{_SPELT})(?:[- ](?:{_SPELT})){{0,2}})(?: ?\(\d{{1,4}}\))?"
_MONTH = "|".join(name.capitalize() for name in MONTHS)
_PERIOD = (
    rf"(?i:{_COUNT}[- ](?:(?:business|working|calendar|consecutive|additional) )?(?:hour|day|week|month|year)s?\b)"
    r"|(?<![\d.])(?<!월 )(?:\d{1,3} ?(?:영업일|개월|주일?|일|시간)|\d{1,2} ?년)(?! ?\d+월)"
)
_DATE = (
    rf"\b(?:\d\d?(?:st|nd|rd|th)? (?:day of )?(?:{_MONTH})(?:,? \d{{4}})?|(?:{_MONTH}) \d\d?(?:st|nd|rd"
    rf"|th)?\b(?:, ?\d{{4}})?"
    rf"|(?:{_MONTH}),? \d{{4}}|\d{{4}}[-./] ?\d\d?[-./] ?\d\d?\b|\d\d?/\d\d?/\d{{2,4}})"
    rf"|(?:\d{{4}}년 ?)?\d\d?월 ?\d\d?일"
)
PATTERNS = {
    "period": re.compile(_PERIOD),
    "date": re.compile(_DATE),
    "amount": re.compile(
        r"(?:[$€£₩¥]|\b(?:USD|EUR|GBP|KRW|Rs\.?) ?)\d(?:[\d,.]{0,18}\d)?(?: (?:million|billion|thousand))?"
        r"|(?<![\d,.])\d(?:[\d,.]{0,18}\d)? ?(?:%|per ?cent\b|퍼센트|(?:dollars|euros|pounds|rupees)\b"
        r"|[천백만억 ]{0,4}원)"
    ),
    "law": re.compile(
        r"(?<=[Ll]aws of )(?:the )?(?:[A-Z][\w’']+(?: of(?: the)?)? ?){1,5}(?<! )|\b[A-Z]\w+ law\b|대한민국"
    ),
    "obligation": re.compile(
        r"(?i)\b(?:shall|must|agrees? (?:not )?to|(?:is|are) (?:required|obliged|responsible)|undertakes?"
        r"|(?<!greement )will(?! be\b| not be\b))\b|[어아여해]야 ?(?:한다|합니다)|서는 (?:안|아니) ?[된됩]"
    ),
    "exception": re.compile(
        r"(?i)\b(?:except(?:ions?)?|unless|other than|exclud\w+|exclusions?|notwithstanding|provided,? (?:however|that)"
        r"|(?:do|does|shall|will) not (?:apply|include|cover))\b|다만|제외|예외|그러하지 아니"
    ),
}
PATTERNS["deadline"] = re.compile(
    rf"{_PERIOD}|(?:(?<=by )|(?<=before )|(?<=than )|(?<=until )|(?<=due on ))(?:{_DATE})|(?:{_DATE})(?=까지)"
)
_WORD = r"[A-ZÀ-Þ](?:[^\W_가-힣]|[-&](?=\w))*"
_NAME = re.compile(rf"(?<![\w`]){_WORD}(?:\.? (?:(?:of|de|the|von|van|la) )*{_WORD})*")
_SENTENCE_START = re.compile(r"(?:^|[.!?:]\s|\n)[\W\d]*$")


def names(text: str) -> list[str]:
    """Returns the names in a text, each once. A lone capitalised word that opens a sentence is not taken for a name."""
    all_names = []
    for match in _NAME.finditer(text):
        opens_sentence = _SENTENCE_START.search(text[max(0, match.start() - 12) : match.start()])
        for n, run in enumerate(re.split(r"(?<=[a-z]{3})\. ", match[0])):
            words = run.split()
            # Every run after the first follows a full stop, so it opens a sentence too.
            if (opens_sentence or n > 0) and (
                words[0].lower() in STOP_WORDS or (len(words) == 1 and words[0][1:].islower())
            ):
                words = words[1:]
            if len("".join(words)) > 1:
                all_names.append(" ".join(words))
    return list(dict.fromkeys(all_names))
