"""Search terms. Passages and questions go through the same function, so they always meet.

English words are stemmed. Korean words lose their particle and become pairs of syllables, as does Chinese and
Japanese text, so no dictionary is needed. An identifier gives its parts and itself whole, so the exact one wins.
"""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import Stemmer

from rag_core.text.normalising import plain_forms, without_raised

_HANGUL = "\uac00-\ud7a3"
_CJK = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"(?:[^\W_{_HANGUL}{_CJK}]|[\u0300-\u036f\u0900-\u0963\u0e31-\u0e4e])"
_WORD = re.compile(
    rf"[{_HANGUL}]+|[{_CJK}]+|{_LETTER}+(?:(?:[-‐‑–_./:'’]|__|(?<=\d),(?=\d{{3}})){_LETTER}+)*[+#]{{0,2}}"
)
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+(?:\.\d+)*")
_CONTRACTION = re.compile(r"(?:n['’]t|['’](?:s|re|ve|ll|d|m))$")
_PARTICLE = re.compile(
    "(?:에서는|에서도|에서의|으로는|으로서|으로써|으로부터|로부터|에게서|에게는|이라는|이라고|이란|에서|에게|에는|에도|으로"
    "|부터|까지|보다|처럼|이나|이랑|라는|라고|과의|와의|로는|들은|들이|들을|들의|인가요?|입니까|입니다|인지|이다|이야|이에요|예요"
    "|[했하되됐]였?(?:는가|나요?|을까|는지|습니까|습니다|려면|는|다)|합니다|됩니다|한다|된다|해야|해요|은|는|이|가|을|를|의|에|와|과|도|로)$"
)
_LONGEST, _LONGEST_REMEMBERED = 60, 24
STOP_WORDS = frozenset(
    """a about an and any are as at be been being but by ca can could did do does doing for from had has have he her him
    his how i if im in into is it its me my of on or our please she should so some than that the their them then there
    these they this those to us was we were what whats when where which who whom whose why will with wo would you your
    무엇 무엇인 무슨 뭐 뭐야 뭐임 뭔가 뭔가요 뭐예요 뭘 어디 어디서 언제 누구 누가 어떻게 어떤 어느 얼마 얼마나 왜 몇
    은 는 이 가 을 를 의 에 와 과 도 로 으로 에서 그 저 것 수 등 및 좀 이거 그거 이것 그것 그럼 알려줘 알려주세요
    있다 있는 있나요 있는가 있습니다 하는 한다 합니다 하나요 해요 되나요 돼요 입니다 인가 인가요 이다""".split()
)
_stemmers = threading.local()  # a stemmer holds state


def terms(text: str) -> list[str]:
    """Returns the search terms of a text, in order.

    Short runs between spaces recur, so their terms are cached. Long ones are not: Chinese has runs a page long, which
    would fill memory.
    """
    all_terms: list[str] = []
    for run in text.split():
        all_terms += _remembered(run) if len(run) <= _LONGEST_REMEMBERED else _terms_of(run)
    return all_terms


@lru_cache(maxsize=1024)
def term_set(passage: str) -> frozenset[str]:
    """Returns a passage's terms in no order. They are cached, since several stages of one search want them."""
    return frozenset(terms(passage))


def words(text: str) -> list[str]:
    """Returns the words and identifiers as they are written, split where the script changes."""
    return _WORD.findall(plain_forms(without_raised(text)))


@lru_cache(maxsize=50_000)
def word_terms(word: str) -> tuple[str, ...]:
    """Returns the search terms of one word. A word that carries no subject, such as "the" or "무엇인가", has none."""
    if "\uac00" <= word[0] <= "\ud7a3":
        bare = without_particle(word)
        return () if word in STOP_WORDS or bare in STOP_WORDS else _pairs(bare)
    if "\u3040" <= word[0] <= "\u9fff":
        return (*_pairs(word), *word) if len(word) > 1 else (word,)
    return tuple(dict.fromkeys(term[:_LONGEST] for term in _alphabetic_terms(_CONTRACTION.sub("", word))))


def without_particle(word: str) -> str:
    match = _PARTICLE.search(word, 1)
    return word[: match.start()] if match else word


def is_identifier(word: str) -> bool:
    """Whether the word is typed exactly, unlike prose: an error code, a version, a name from code, a file's name."""
    return bool(re.search(r"_|[a-z][A-Z]|[A-Za-z][-.]?\d|\d[-.]?[A-Z]|\d\.\d+\.\d|\w\w\.[a-z]{2,4}$", word))


def _terms_of(run: str) -> tuple[str, ...]:
    return tuple(term for word in words(run) for term in word_terms(word))


_remembered = lru_cache(maxsize=50_000)(_terms_of)


def _alphabetic_terms(word: str) -> Iterator[str]:
    unaccented = "".join(char for char in unicodedata.normalize("NFD", word) if not "\u0300" <= char <= "\u036f")
    word = unaccented.replace(",", "")
    parts = _PART.findall(word) if word.isascii() else re.split(r"[-‐‑–_./:'’]+", word)
    if len(parts) > 1 or word.endswith(("+", "#")):
        yield stem(re.sub(r"(?<!\d)[-‐‑–_./:'’]|[-‐‑–_./:'’](?!\d)", "", word).casefold())
    for part in filter(None, parts):
        # In capitals a stop word is a name: IT, US, WHO.
        if part.casefold() not in STOP_WORDS or (len(part) > 1 and part.isupper()):
            yield stem(part.casefold())


def stem(word: str) -> str:
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english")
    return str(_stemmers.english.stemWord(word)) if word.isalpha() else word


def _pairs(run: str) -> tuple[str, ...]:
    return tuple(run[i : i + 2] for i in range(max(1, len(run) - 1)))
