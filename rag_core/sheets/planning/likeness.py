"""Places words that the vocabulary lacks, where the embedder finds them all but the same as one of the table's."""

from contextlib import suppress

from rag_core.errors import ModelError
from rag_core.models.embedder import Embedder
from rag_core.schemas import Filter
from rag_core.sheets import vocabulary
from rag_core.sheets.planning.lexicon import BY_MEANING, Lexicon
from rag_core.sheets.planning.tokens import Token, of_kind
from rag_core.text.language import language_of
from rag_core.text.terms import without_particle

_THE_SAME = 0.72
"""Words this close are taken to be the same. Landlord and tenant, or publisher and author, are less close."""
_MOST_UNKNOWN = 2
_MOST_COLUMNS = 60
_MOST_VALUES = 20


def place_by_likeness(tokens: list[Token], lexicon: Lexicon, embedder: Embedder) -> None:
    unknown = of_kind(tokens, "unknown")
    words = [without_particle(token.text) for token in unknown]
    is_absent = any(vocabulary.meanings_of(vocabulary.key_of(word)) or not word.isalpha() for word in words)
    if is_absent or len(unknown) > _MOST_UNKNOWN:
        return
    with suppress(ModelError):  # If the embedder fails, the words stay unknown.
        for token, word in zip(unknown, words, strict=True):
            _place(token, word, lexicon, embedder)


def _place(token: Token, word: str, lexicon: Lexicon, embedder: Embedder) -> None:
    """Reads the token as the title, header or value that is closest to the word, if one is close enough.

    Values are compared only across languages, because within one language North is close to South.
    """
    columns = lexicon.table.columns[:_MOST_COLUMNS]
    options = dict.fromkeys(lexicon.titles) | {
        cell: column
        for column in columns
        if column.kind == "text" and len(column.distinct) <= _MOST_VALUES
        for cell in column.distinct.values()
        if language_of(cell) != language_of(word)
    }
    options |= {column.name: column for column in columns}
    word_vector, *vectors = embedder.embed_sentences([word, *options])
    closeness, best = max(
        (embedder.closeness(float(word_vector @ vector)), text) for vector, text in zip(vectors, options, strict=True)
    )
    if closeness < _THE_SAME:
        return
    token.kind, token.is_guess = "name", True
    if (column := options[best]) is None:
        token.subject = BY_MEANING
    elif best == column.name:
        token.names = {column: lexicon.whole_name(column)}
    else:
        token.kind = "value"
        token.values = {column: Filter(op="is", column=column.name, values=[best])}
