"""Links a word that the vocabulary lacks to those of a table's words that the embedder finds closest."""

from dataclasses import replace

from rag_core.errors import ModelError
from rag_core.models.embedder import Embedder
from rag_core.schemas import Filter
from rag_core.sheets.planning.lexicon import Lexicon
from rag_core.sheets.planning.links import Link, Span
from rag_core.text import vocabulary
from rag_core.text.language import language_of
from rag_core.text.terms import without_particle

_LEAST_CLOSE = 0.35
_MOST_LINKS = 2
_MOST_COLUMNS = 40
_MOST_VALUES = 12


def with_likeness(span: Span, lexicon: Lexicon, embedder: Embedder) -> Span:
    """Values are compared only across languages, because within one language North is close to South."""
    word = without_particle(span.text)
    if not word.isalpha():
        return span
    options = [(title, Link("rows")) for title in lexicon.titles]
    for column in lexicon.table.columns[:_MOST_COLUMNS]:
        options.append((vocabulary.spaced(column.name).replace("_", " "), Link("name", column=column)))
        values = column.profile.values if column.kind == "text" and column.profile.different <= _MOST_VALUES else {}
        options += [
            (value, Link("condition", column=column, test=Filter(op="is", column=column.name, values=[value])))
            for value in values
            if language_of(value) != language_of(word)
        ]
    try:
        word_vector, *vectors = embedder.embed_sentences([word, *(text for text, _ in options)])
    except ModelError:
        return span
    links = [
        replace(link, score=round(embedder.closeness(float(word_vector @ vector)), 2), how="likeness")
        for vector, (_, link) in zip(vectors, options, strict=True)
    ]
    closest = sorted((link for link in links if link.score >= _LEAST_CLOSE), key=lambda link: -link.score)
    return replace(span, links=tuple(closest[:_MOST_LINKS]))
