"""Finds what a question's number means where the graph of provisions cannot.

That is a numbered section of a document that is no act, a headed sub-clause, or an article of a rider.
"""

from rag_core.library.corpus import Corpus
from rag_core.reading.references.mentions import find_mentions
from rag_core.search.law.references import Reference, dotted_numbers
from rag_core.storage.records import NumberedSection
from rag_core.text.normalising import letters, plain_forms
from rag_core.text.terms import terms

Found = tuple[int, NumberedSection]
"""A section, and the revision that it is in."""


def may_name_a_provision(corpus: Corpus, question: str) -> bool:
    """Says whether a question is worth reading for references. It may raise `StorageError`."""
    if corpus.kinds:
        return True
    question = plain_forms(question)
    mentions = [*find_mentions(question), *dotted_numbers(question)]
    return any(
        sections_numbered(corpus, Reference(mention.unit, mention.number, mention.parts)) for mention in mentions
    )


def sections_numbered(corpus: Corpus, reference: Reference) -> list[Found]:
    """Returns the sections in scope that have a reference's number, in the acts that it names, if it names any."""
    scope = set(corpus.revisions)
    if reference.acts:
        scope &= {act.revision for act in reference.acts}
    part = "" if reference.acts else letters(reference.act_name)  # A name that is no act's may be a rider's.
    numbered = corpus.graph.sections(reference.whole_number)
    return [
        (revision, section) for revision, section in numbered if revision in scope and part in letters(section.under)
    ]


def in_named_part(namesakes: list[NumberedSection], words: str) -> NumberedSection | None:
    """Returns the one among a document's sections of the same number whose part the words name, if they name one."""
    names = [set(terms(section.under)) for section in namesakes]
    asked = set(terms(words)) - set.intersection(*names)
    fits = [(len(asked & name), -len(name)) for name in names]
    return namesakes[fits.index(max(fits))] if max(fits)[0] else None
