"""Why an answer that cites the expected place may still not be the one that was kept."""

from rag_core.library.library import Library
from rag_core.messages import say
from rag_core.schemas import Answer, Case, ExpectedSource
from rag_core.text.normalising import letters
from rag_core.text.quantities import possible_quantities, quantities
from rag_core.text.sentences import sentences


def claim_of(answer: Answer) -> str:
    """Returns the sentence that answers: the one marked as the key, or else the first that cites something."""
    cited = [sentence for sentence in answer.sentences if sentence.citations and sentence.layout != "header_row"]
    return next((sentence.text for sentence in sorted(cited, key=lambda sentence: not sentence.is_key)), "")


def objection_to(answer: Answer, case: Case, library: Library) -> str | None:
    was_replaced = any(notice.code == "sentences_replaced" for notice in answer.notices)
    if was_replaced or any(check.finding == "contradicted" for check in answer.trace.checks):
        return say("inspector_page.model_was_corrected")
    said = " ".join(sentence.text for sentence in answer.sentences)
    if not quantities(case.kept_claim) <= possible_quantities(said):
        return say("inspector_page.figure_differs")
    kept = [source for source in case.evidence if source.document_id]
    if case.answers or not kept:
        return None
    if not any(source.text for source in kept):
        return say("inspector_page.source_was_erased", name=kept[0].source)
    changed = [source.source for source in kept if not _still_stands(source, library)]
    if changed and not _rests_on_what_was_kept(answer, kept):
        return say("inspector_page.source_has_changed", name=changed[0])
    return None


def _still_stands(source: ExpectedSource, library: Library) -> bool:
    """An overlap is not enough: sentences with "25 days" and "12 days" can share all their other words."""
    ids = [document.document_id for document in library.scope() if document.source == source.source]
    texts = ("".join(letters(passage.text) for passage in library.passages(document_id)) for document_id in ids)
    return any(letters(source.text or "") in text for text in texts)


def _rests_on_what_was_kept(answer: Answer, kept: list[ExpectedSource]) -> bool:
    """Says whether the words that decide the answer are among those that were kept, so that an edit lay elsewhere."""
    deciding = sentences(answer.citations[0].quote) if answer.checked_by and answer.citations else [claim_of(answer)]
    expected = "".join(letters(source.text or "") for source in kept)
    return all(letters(sentence) in expected for sentence in deciding)
