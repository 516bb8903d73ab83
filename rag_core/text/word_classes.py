"""Closed classes of words, in English and Korean. Each is defined here once, as a pattern."""

import re

NEGATION = re.compile(
    r"\b(?:not(?! only)|no(?![.,])|never|cannot|neither|nor|none|nobody|nothing)\b|n['’]t\b|않|없|못[하한했 ]"
    r"|아니[다라한하었]|아닙|(?<![가-힣])안 ?[되된돼됩]",
    re.I,
)
IMPLIED_NEGATION = re.compile(
    r"\b(?:without|except|unless|only|non|prohibit\w*|forbid\w*|ban(?:ned)?|exclu\w+|lack\w*|fail\w*|refus\w+"
    r"|den[iy]\w*|free|un\w+(?:ed|ble))\b|금지|불가|제외|무료",
    re.I,
)
DUTY = re.compile(
    r"(?P<obliged>\b(?:must|shall|will|ha(?:s|ve) to|required|obliged|mandatory)\b|[여해어아]야 ?[한합됩된하]|필수)"
    r"|(?P<advised>\b(?:should|recommended|encouraged)\b|권장|권고)"
    r"|(?P<allowed>\b(?:may|can|entitled|allowed|permitted|optional)\b|수 ?있)"
)
"""This pattern is case-sensitive, since "May" is a month."""
EVERY = re.compile(r"\b(?:all|every\w*|each|both|library|documents|files)\b|모든|모두|전부|(?:문서|파일|자료)들", re.I)
AND = re.compile(r"\s*,\s+|\s+(?:and|vs\.?|versus|및)\s+|(?<=\w)(?:와|과|이?랑|하고)\s+", re.I)
OPENING_CONJUNCTION = re.compile(
    r"^\W*(?:and|but|also|or|so|then|same|only|what (?:about|if)|how about|since|i mean\w*|no,)\b"
    r"|^\W*(?:그럼|그러면|그리고|근데|그런데|또)\s|^\S+( \S+)?(?:[은는]요\W*|[엔땐도]\s*\?\s*)$",
    re.I,
)
PRONOUN = re.compile(
    r"\b(?:[Ii]ts?|[Tt]hey|them|[Hh]e|[Ss]he|him|[Tt]h[eo]se|[Tt]his|[Tt]hat|ones?|the other|the same)\b"
    r"|(?:^|\s)(?:그거|그것|그건|그게|그걸|거기|이거|이건|그는|그녀|그의|그때|그|해당|아까)(?:[은는이가을를에서도]*)(?=\s|\W|$)"
)
"""This pattern is case-sensitive, since "IT" is not a pronoun."""
GREETING = re.compile(
    r"(?:(?:hi|hey|hello|hiya|good (?:morning|afternoon|evening))(?: there| again)?\b"
    r"|(?:thanks(?: a lot)?|thank you(?: so much)?|thx|ok|okay|great|cool|sorry|got it|quick question)(?=\s*[,.!:])"
    r"|(?:안녕하세요|안녕|감사합니다|고마워요?|고맙습니다|죄송한데요?|죄송하지만|저기요?)(?![가-힣]))[\s,.!~:^]*",
    re.I,
)
_FEWEST_LETTERS = 3


def without_greeting(text: str) -> str:
    """Gives the text after any greeting or thanks that opens it, unless that is all there is."""
    rest = text
    while match := GREETING.match(rest):
        rest = rest[match.end() :]
    return rest if sum(map(str.isalnum, rest)) >= _FEWEST_LETTERS else text
