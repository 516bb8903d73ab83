"""The words by which a sentence names its source, which the passage itself need not hold."""

import re

from rag_core.text.normalising import numbers
from rag_core.text.terms import terms, word_terms, words

_ANY_SOURCE = frozenset(
    terms(
        "according based stated source document passage text context information provided given file section clause "
        "article paragraph page table version v agreement contract policy lease handbook manual guide terms rules "
        "문서 자료 출처 규정 규칙 계약서 계약 조항 버전 안내 제 조 항"
    )
)
_LEAD = re.compile(
    r"(?:according to|based on|as (?:stated|set out|described) in|under|in|per|for) ([^,]{1,90}),\s+"
    r"|([^,]{1,90}?) (?:states?|says?|specif(?:y|ies)|provides?|notes?|confirms?|indicates?) that\s+"
    r"|([^,]{1,60}?)(?:에 (?:따르면|의하면|따라)|에서는?|(?<=[서칙정])상),?\s+",
    re.I,
)
_FILLER = re.compile(r"^(?:(?:yes|no|네|예|아니[요오])\s*[,.!—–-]|the answer is:?)\s*", re.I)


def as_words(name: str) -> str:
    """Writes a file's name as words: "Lease_v2.1.pdf" becomes "Lease version 2.1"."""
    stem = re.sub(r"\.[a-z]\w{1,4}$", "", name.rpartition("/")[2], flags=re.I)
    spaced = re.sub(r"_|(?<=[^\W\d])-(?=\w)", " ", stem)
    return re.sub(r"\b[vV](?=\d)", "version ", spaced)


def without_attribution(claim: str, about: str, evidence: str) -> str:
    """Removes a lead such as "According to the lease," from a claim, but only if it names nothing but this source.

    "Under the 2019 lease" stays when the claim is checked against the lease of 2024.
    """
    claim = _FILLER.sub("", re.sub(r"\b[vV](?=\d+(?:\.\d+)*(?![\w.]\w))", "version ", claim))
    if lead := _LEAD.match(claim):
        named = next(filter(None, lead.groups()))
        source_terms = _ANY_SOURCE | set(terms(about))
        content_words = [word for word in words(re.sub(r"[\d.]+", " ", named)) if word_terms(word)]
        names_this_source = content_words and all(source_terms & set(word_terms(word)) for word in content_words)
        if names_this_source and numbers(named) <= numbers(f"{about}\n{evidence}"):
            claim = claim[lead.end() :]
    return claim[:1].upper() + claim[1:]
