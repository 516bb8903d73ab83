"""What a question asks of the library's acts and cases: the provisions that it names, and what it wants of them."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from rag_core.errors import ModelError
from rag_core.library.corpus import Corpus
from rag_core.models.embedder import Embedder
from rag_core.reading.references.act_names import words_of
from rag_core.reading.references.acts import WEAK, Acts
from rag_core.reading.references.numbers import LETTERED
from rag_core.search.law.references import Asked, Reference, parse_references
from rag_core.search.law.sections import sections_numbered
from rag_core.search.naming import Match, NamedDocuments, named_documents
from rag_core.search.query import Query
from rag_core.text.language import language_of
from rag_core.text.terms import word_terms, words

_CLOSE_ENOUGH = 0.75
"""With a lower threshold, one country's privacy act passes for a translation of another's."""
_CLEAR_MARGIN = 0.1


@dataclass(frozen=True)
class Inquiry:
    corpus: Corpus
    asked: Asked
    wants: str
    """The classifier's label."""
    translations: dict[str, str]
    """The names that were taken for translations, each with its act's title."""

    @property
    def wants_citing(self) -> bool:
        return self.wants == "cases"

    @property
    def is_about_cases(self) -> bool:
        return self.wants in ("cases", "holding")

    @property
    def subject(self) -> list[str]:
        """The words that ask for more than a provision's text."""
        if self.wants not in ("passage", "holding", "write"):
            return []
        return [word for word in words(self.asked.rest) if len(word) > 1 and word_terms(word)]


def read_inquiry(corpus: Corpus, query: Query) -> Inquiry:
    """Parses the provisions and acts that a query names. It may raise `StorageError`.

    A request for a counterpart leans on the last question, even if it is not a follow-up.
    """
    graph = corpus.graph
    compares = query.wants == "counterpart"
    earlier = query.context if query.own_words else ""
    if compares and not earlier:
        earlier = query.last_question
    asked = parse_references(query.own_words, graph.acts, earlier, keeps_acts=compares)
    asked, translations = with_translated_names(asked, query.own_words, graph.acts, corpus.models.embedder)
    # Manuals and reports letter their appendices, so such a number is searched for unless an act has it.
    references = [
        reference
        for reference in asked.references
        if not LETTERED.fullmatch(reference.number) or graph.having(reference.unit, reference.number)
    ]
    if references and not asked.named and (other := _another_document(corpus, asked.rest)):
        within = corpus.only(document.id for document in other.documents)
        references = [replace(reference, act_name="") for reference in references]
        references = [reference for reference in references if sections_numbered(within, reference)]
        if references:
            corpus, asked = within, replace(asked, rest=other.rest)
    return Inquiry(corpus, replace(asked, references=references), query.wants, translations)


def _another_document(corpus: Corpus, rest: str) -> NamedDocuments | None:
    """Returns the document that the words name, if it is no act or case, since a manual has a "section 3" too."""
    others = corpus.only(document.id for document in corpus.documents if not document.kind)
    return named_documents(others, rest, Match.ALL_WORDS)


def with_translated_names(asked: Asked, question: str, acts: Acts, embedder: Embedder) -> tuple[Asked, dict[str, str]]:
    """Resolves the names of acts that are written in another language than their titles.

    It also returns each name that was taken for a translation, with its act's title, since the user must be told.
    """
    translations: dict[str, str] = {}
    references = [_translated(reference, question, acts, embedder, translations) for reference in asked.references]
    return replace(asked, references=references), translations


def _translated(
    reference: Reference, question: str, acts: Acts, embedder: Embedder, translations: dict[str, str]
) -> Reference:
    """Returns the reference with the act that its name is a translation of, if any, and adds it to `translations`."""
    name = reference.act_name
    with_word_before = re.search(rf"([가-힣]+) {re.escape(name)}", question) if name and not name.isascii() else None
    # The Korean word before a weakly matched name is taken as part of the name, unless it ends in a particle.
    if (
        with_word_before
        and word_terms(with_word_before[1])
        and with_word_before[1][-1] not in "은는을를와과"
        and acts.match(name)[0] <= WEAK
    ):
        name = with_word_before[0]
        translations.update((name, act.title) for act in reference.acts)
    elif reference.acts or not name:
        return reference
    if all(language_of(act.title) == language_of(name) for act in acts.all):
        return reference
    with suppress(ModelError):
        titles = embedder.embed_passages([" ".join(words_of(act.title)).title() for act in acts.all])
        scores = [embedder.closeness(float(cosine)) for cosine in titles @ embedder.embed_passages([name])[0]]
        best, *others = sorted(scores, reverse=True)
        act = acts.all[scores.index(best)]
        is_clear = best >= max(_CLOSE_ENOUGH, max(others, default=0) + _CLEAR_MARGIN)
        if is_clear and language_of(act.title) != language_of(name):
            translations[name] = act.title
            return replace(reference, act_name=name, acts=(act,))
    return reference
