"""Sends a question, with its files, to be answered."""

from pages.widgets import session
from pages.widgets.chat.outbox import Sent, outbox
from pages.widgets.phrases import t
from rag_core.schemas import Conversation, Scope
from rag_core.server import erasures, replies
from rag_core.server.attachments import Attached


def ask(conversation: Conversation | None, scope: Scope, sent: Sent, in_place_of: int | None = None) -> None:
    """Starts the answer. The chat page goes to its conversation on its next run."""
    box, question = outbox(), sent.question or t("chat_page.summarise_this_document")
    # From here on nothing touches Streamlit, so the run cannot be broken off half way.
    box.waiting[:] = [other for other in box.waiting if other is not sent]
    if not (sent.question or sent.files or sent.lost):
        return
    shared, owner = session.current(), session.visitor().name
    if sent.files:
        erasures.finish(owner)
    collection = shared.rights.private_collection or scope.collection
    jobs = shared.library.uploads.add(sent.files, collection=collection, keep_both=True) if sent.files else []
    attached = Attached([job.job_id for job in jobs], sent.lost, is_alone=not sent.question)
    conversation = (conversation or session.conversations().start(question, scope)).model_copy(update={"scope": scope})
    replies.start(shared, owner, conversation, question, attached=attached, in_place_of=in_place_of)
    box.started = conversation.conversation_id
