"""What a question asks of the library's acts and cases: the provisions that it names, and what it wants of them."""

from dataclasses import dataclass, replace

from rag_core.legal.asked_references import Asked, parse_references
from rag_core.legal.intent import Intent, intent_of, wants_counterpart
from rag_core.legal.translated_names import with_translated_names
from rag_core.library.reference_graph import Graph
from rag_core.messages import Language, say
from rag_core.models.embedder import Embedder
from rag_core.references.numbers import LETTERED
from rag_core.retrieval.named_documents import name_terms
from rag_core.schemas import Notice
from rag_core.storage.catalog import LiveRevision
from rag_core.text.terms import terms


@dataclass(frozen=True)
class Inquiry:
    graph: Graph
    scope: list[LiveRevision]
    language: Language
    asked: Asked
    intent: Intent
    notices: list[Notice]

    @property
    def revisions(self) -> set[int]:
        return {revision.id for revision in self.scope}


def read_inquiry(
    words: str,
    context: str,
    last_question: str,
    graph: Graph,
    scope: list[LiveRevision],
    language: Language,
    embedder: Embedder,
) -> Inquiry:
    """`context` is what a follow-up leans on. A request for an equivalent leans on the `last_question` anyway."""
    compares = wants_counterpart(words)
    asked = parse_references(words, graph.acts, context or last_question * compares, keeps_acts=compares)
    asked, taken = with_translated_names(asked, words, graph.acts, embedder)
    if not asked.named and _names_another_document(asked.rest, scope):
        asked = replace(asked, references=[])
    # Manuals and reports letter their appendices, so such a number is searched for unless an act has it.
    known = [r for r in asked.references if not LETTERED.fullmatch(r.number) or graph.having(r.unit, r.number)]
    asked = replace(asked, references=known)
    told = (say("legal.taken_as", language, name=name, act=act) for name, act in taken.items())
    notices = [Notice(code="act_assumed", message=message) for message in told]
    return Inquiry(graph, scope, language, asked, intent_of(asked.rest), notices)


def _names_another_document(rest: str, scope: list[LiveRevision]) -> bool:
    """A manual has a "section 3" too."""
    asked = set(terms(rest))
    return any(not each.kind and (name := name_terms(each)) and name <= asked for each in scope)
