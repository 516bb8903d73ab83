"""An act that is named in the other language: "인도 헌법" for the Constitution of India."""

import re
from contextlib import suppress
from dataclasses import replace

from rag_core.errors import ModelError
from rag_core.legal.asked_references import Asked, Reference
from rag_core.models.embedder import Embedder
from rag_core.references.act_names import words_of
from rag_core.references.acts import WEAK, Acts
from rag_core.text.language import language_of
from rag_core.text.terms import word_terms

_CLOSE_ENOUGH = 0.75
"""Lower, one country's privacy act passes for another's."""
_CLEAR_MARGIN = 0.1


def with_translated_names(asked: Asked, question: str, acts: Acts, embedder: Embedder) -> tuple[Asked, dict[str, str]]:
    """Also gives each name that was taken for a translation, with its act's title, since the user must be told."""
    taken: dict[str, str] = {}
    references = [_translated(reference, question, acts, embedder, taken) for reference in asked.references]
    return replace(asked, references=references), taken


def _translated(
    reference: Reference, question: str, acts: Acts, embedder: Embedder, taken: dict[str, str]
) -> Reference:
    name = reference.act_name
    before = re.search(rf"([가-힣]+) {re.escape(name)}", question) if name and not name.isascii() else None
    if before and word_terms(before[1]) and before[1][-1] not in "은는을를와과" and acts.match(name)[0] <= WEAK:
        name = before[0]
        taken.update((name, act.title) for act in reference.acts)
    elif reference.acts or not name:
        return reference
    if all(language_of(act.title) == language_of(name) for act in acts.all):
        return reference
    with suppress(ModelError):
        titles = embedder.embed_passages([" ".join(words_of(act.title)).title() for act in acts.all])
        scores = [embedder.closeness(float(cosine)) for cosine in titles @ embedder.embed_passages([name])[0]]
        best, *others = sorted(scores, reverse=True)
        act = acts.all[scores.index(best)]
        if best >= max(_CLOSE_ENOUGH, max(others, default=0) + _CLEAR_MARGIN) and language_of(act.title) != language_of(
            name
        ):
            taken[name] = act.title
            return replace(reference, act_name=name, acts=(act,))
    return reference
