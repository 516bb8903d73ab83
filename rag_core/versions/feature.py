"""A request for what changed: which two revisions it means, and the answer."""

from dataclasses import dataclass, replace

from rag_core.feature import DirectRequest, Question, Request
from rag_core.library.comparing.families import Family
from rag_core.library.corpus import Corpus
from rag_core.library.tools import ModelTool
from rag_core.messages import say
from rag_core.quoting.composing import compose
from rag_core.quoting.drafts import Draft, own_words
from rag_core.search.evidence import Evidence
from rag_core.search.finding import search
from rag_core.search.naming import KINDS_OF_DOCUMENT, each_named, name_terms
from rag_core.search.versions_named import versions_named, without_versions
from rag_core.storage.records import LiveRevision
from rag_core.text.terms import terms
from rag_core.versions.other_versions import with_other_versions
from rag_core.versions.tool import ChangesCall, Pair, changes
from rag_core.versions.what_changed import what_changed

TOOLS: list[type[ModelTool]] = [ChangesCall]
_OF_ANY_CHANGE = KINDS_OF_DOCUMENT | frozenset(terms("clause section 조항"))


@dataclass(frozen=True)
class ChangesRequest(DirectRequest):
    pair: Pair
    subject: frozenset[str]

    def first_call(self) -> ModelTool:
        return ChangesCall(new=self.pair.new.document_id, old=self.pair.old_name or "")


@dataclass(frozen=True)
class NothingToCompare(Request):
    """A request for what changed in a document that has no other version."""

    document: LiveRevision

    @property
    def documents_meant(self) -> list[LiveRevision]:
        return [self.document]

    def suits_a_model_without_tools(self, evidence: Evidence) -> bool:
        return False


def recognise(question: Question, corpus: Corpus) -> ChangesRequest | NothingToCompare | None:
    """A request to compare is one for changes only if it names two versions of a document."""
    if question.label not in ("changed", "compare"):
        return None
    versions = versions_named(corpus, question.text)
    if question.label == "compare" and len(versions.named) < 2:
        return None
    names = [without_versions(name) for name in question.classification.names]
    meant = versions.named or [document for named in each_named(corpus, names) for document in named.likeliest]
    if not meant and set(terms(" ".join(names))) - KINDS_OF_DOCUMENT and len(corpus.documents) > 1:
        return None
    meant = meant or _named_by_the_subject(question, corpus)
    families = [family for document in meant if (family := versions.family_of(document.id))]
    if not meant:
        families = versions.families
    pair = _of_family(families[0], versions.named) if families else _of_documents(meant or corpus.documents, corpus)
    if pair is None:
        return NothingToCompare(question, meant[0]) if meant and question.label == "changed" else None
    words = without_versions(question.classification.subject)
    return ChangesRequest(question, pair, frozenset(terms(words)) - _OF_ANY_CHANGE - name_terms(pair.new))


def _named_by_the_subject(question: Question, corpus: Corpus) -> list[LiveRevision]:
    """Returns the documents that have all of the subject's words in their names."""
    subject = set(terms(without_versions(question.classification.subject))) - _OF_ANY_CHANGE
    return [document for document in corpus.documents if subject and subject <= name_terms(document)]


def _of_family(family: Family, named: list[LiveRevision]) -> Pair:
    """Pairs the first and last versions that are named, or one named version with the one before, or the newest two."""
    positions = [n for n, member in enumerate(family.members) if member in named] or [len(family.members) - 1]
    new_position = max(1, positions[-1])
    old = family.members[positions[0] if len(positions) > 1 else new_position - 1]
    return Pair(old.id, old.source, family.members[new_position], family.is_ordered)


def _of_documents(documents: list[LiveRevision], corpus: Corpus) -> Pair | None:
    """Pairs two documents that the asker chose, or one document with the file that it replaced."""
    if len(documents) == 2 and corpus.is_selection:
        return Pair(documents[0].id, documents[0].source, documents[1], is_ordered=False)
    if len(documents) == 1 and (before := corpus.revision_before(documents[0])):
        return Pair(before, None, documents[0])
    return None


def answer(request: ChangesRequest | NothingToCompare, evidence: Evidence, corpus: Corpus) -> Draft:
    if isinstance(request, NothingToCompare):
        # It may still say itself what has changed, as release notes do.
        within = search(corpus, request.question.query, [request.document])
        alone = say("versions.no_other_version", request.question.language, name=request.document.source)
        if within.certainty == "sure":
            return compose(corpus, within).with_notice("no_other_version", alone)
        return replace(own_words(alone, refused=True), kind="changes")
    found_changes = changes(corpus, request.pair).changes
    draft = what_changed(request.pair, found_changes, request.subject, request.question.language)
    return replace(draft, kind="changes")


def amend(draft: Draft, request: Request, evidence: Evidence, corpus: Corpus) -> Draft:
    if draft.kind in ("passage", "refusal") and evidence.versions.families and evidence.sentences:
        return with_other_versions(draft, evidence, corpus)
    return draft
