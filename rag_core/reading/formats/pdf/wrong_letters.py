"""Tells when a font draws the right letters but names the wrong ones, so that its text comes out as a cipher."""

import re

_WORDS = re.compile(r"(?<![^\s\x03])[a-z]{2,14}(?=[.,;:]?(?:[\s\x03]|$))")
_WITHOUT_COMMON_LETTERS = str.maketrans("", "", "etaoinsr")
"""These letters make up half or more of any language in the Latin alphabet, and about a third of a cipher."""
_HANGUL = re.compile("[가-힣]")
_COMMON_SYLLABLES = re.compile("[이다는의에을를하고가은한지로기서사도니수]")


def has_wrong_letters(text: str) -> bool:
    return _is_latin_cipher(text) or (not text.isascii() and _is_korean_cipher(text))


def _is_latin_cipher(text: str) -> bool:
    """Looks line by line, since a page may have one such font among good ones."""
    odd = ""
    for line in text.lower().splitlines():
        is_rare = len(line.translate(_WITHOUT_COMMON_LETTERS)) > 0.6 * len(line)
        if is_rare and line.isascii() and len(line) > 20:
            letters = "".join(_WORDS.findall(line))
            if len(letters) > 0.6 * len(line) and _common_share(letters) < 0.43:
                odd += letters
    return len(odd) >= 80 and len(set(odd)) > 15 and _common_share(odd) < 0.39


def _common_share(letters: str) -> float:
    return 1 - len(letters.translate(_WITHOUT_COMMON_LETTERS)) / len(letters)


def _is_korean_cipher(text: str) -> bool:
    """Real Korean keeps to the 2,350 syllables of KS X 1001, and its sentences are full of a few of them."""
    syllables = "".join(_HANGUL.findall(text))
    if len(syllables) < 40:
        return False
    is_unusual = len(syllables.encode("iso2022_kr", "ignore")) < 2 * 0.8 * len(syllables)
    has_sentences = len(re.findall(r"[가-힣]{2}\.(?:\s|$)", text)) > 2
    return is_unusual or (has_sentences and len(_COMMON_SYLLABLES.findall(syllables)) < 0.08 * len(syllables))
