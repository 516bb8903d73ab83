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
    """ "Lease_v2.1.pdf" as "Lease version 2.1"."""
    bare = re.sub(r"_|(?<=[^\W\d])-(?=\w)", " ", re.sub(r"\.[a-z]\w{1,4}$", "", name.rpartition("/")[2], flags=re.I))
    return re.sub(r"\b[vV](?=\d)", "version ", bare)


def without_attribution(claim: str, about: str, evidence: str) -> str:
    """Only a lead that names nothing but this source goes: "Under the 2019 lease" stays, against that of 2024."""
    claim = _FILLER.sub("", re.sub(r"\b[vV](?=\d+(?:\.\d+)*(?![\w.]\w))", "version ", claim))
    if lead := _LEAD.match(claim):
        named, known = next(filter(None, lead.groups())), _ANY_SOURCE | set(terms(about))
        own = [word_terms(word) for word in words(re.sub(r"[\d.]+", " ", named)) if word_terms(word)]
        if own and all(known & set(each) for each in own) and numbers(named) <= numbers(f"{about}\n{evidence}"):
            claim = claim[lead.end() :]
    return claim[:1].upper() + claim[1:]
