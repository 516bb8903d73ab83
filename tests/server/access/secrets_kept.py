"""A library in which all that `bo` may not know has "zq" in it: names, words, acts and aliases."""

import re
from types import SimpleNamespace

from rag_core import Assistant
from rag_core.evaluation import case_from
from rag_core.schemas import Scope
from rag_core.server.access.accounts import Accounts
from rag_core.server.access.permissions import Permissions
from tests.files import pdf
from tests.reading.references.laws import LAWS

PASSWORD = "correct horse battery"
OPEN = {
    "lunch.txt": b"Lunch is at noon.",
    "bonus.txt": b"The yearly bonus is 100 pounds.",
    "harbour.pdf": LAWS["harbour.pdf"],
}
CLOSED = {
    "zq-pay.pdf": pdf(["The director's salary is 900 zq pounds.", "Tizqet prices are secret."]),
    "zq-bonus.txt": b"The yearly bonus is 555 pounds.",
    "zq-case.txt": LAWS["Reed_v_State.txt"].encode() + b"\n\nHe also broke section 777 of the Zqmine Act, 1950.",
    "zq-terms.txt": b'This is under the Harbour Safety Act ("ZQHA").',
    "zq-staff.csv": b"name,wage\nzqann,10\nzqbo,20\n",
}
QUESTIONS = [
    "What is the director's salary?",
    "How much is the yearly bonus?",
    "What are the tizet prices?",
    "Which cases cite section 302?",
    "Which cases cite section 777?",
    "What does section 777 say?",
    "What is the total wage?",
    "Summarise the documents",
    "What does each document say about the bonus?",
    "What is in the diary?",
    "hello, what can you do?",
]
ABOUT_EARLIER_FILES = ["What changed in the memo?", "What changed in the rota?", "Who is to be dismissed?"]


def fill(library, inbox):
    """`bo` could read the closed collection once, and saved answers and a test case from that time."""
    accounts, permissions = Accounts(library), Permissions(library)
    for name in ("ann", "bo"):
        accounts.set(name, PASSWORD)
    library.add_uploads(OPEN.items())
    permissions.grant("default", ["group:everyone"], "write")
    earlier = add_redacted_documents(library)
    put_in_bin(library, inbox)
    closed = library.add_uploads(CLOSED.items(), collection="zq-hr")
    library.edit_aliases("harbour.pdf", add=["Docks Law"])
    library.add_uploads([("zq-diary.txt", b"The diary says zq.")], collection="~ann", quick=True)
    [job] = library.uploads.add([("zq-broken.pdf", b"%PDF-")], collection="zq-hr")
    permissions.grant("zq-hr", ["bo"], "read")
    assistant, saved = Assistant(library).seen_by(permissions.rights_of("bo")), library.conversations("bo")
    own = saved.start("Pay").conversation_id
    for question in ("When is lunch?", QUESTIONS[1], QUESTIONS[0]):
        saved.set_answer(exchange := saved.add_question(own, question), answer := assistant.ask(question))
    assert "900 zq" in answer.answer
    library.cases("bo").put(case_from(saved.exchange(exchange), [], Scope()))
    reviews = library.reviews("bo")
    review = reviews.start("Pay", QUESTIONS[:1], [closed[0].document_id])
    reviews.put(review, library.scope(documents=["zq-pay.pdf"])[0], QUESTIONS[0], answer)
    permissions.revoke("zq-hr", ["bo"])
    return SimpleNamespace(
        document=closed[0].document_id,
        passage=answer.citations[0].passage_id,
        earlier_passages=earlier,
        job=job.job_id,
        conversation=own,
        exchanges=list(saved.questions(own)),
        anns=library.conversations("ann").start("zq plans").conversation_id,
        review=review,
        anns_review=library.reviews("ann").start("zq plans", ["zq?"], []),
        cookie=accounts.sign_in("bo", PASSWORD),
        rights=permissions.rights_of("bo"),
    )


def add_redacted_documents(library):
    """`bo` may only read the memo. He may change the rota, whose earlier file was only ever in a closed collection."""
    earlier = []
    for name, collection, text in (("memo.txt", "notices", b"We shut in May."), ("rota.txt", "zq-hr", b"Cy cooks.")):
        library.add_uploads([(name, text + b" Zqlee is to be dismissed.")], collection=collection)
        earlier.append(library.passages(name)[0].passage_id)
        library.add_uploads([(name, text)], collection=collection)
    Permissions(library).grant("notices", ["bo"], "read")
    library.describe("rota.txt", collection="default")
    return earlier


def put_in_bin(library, inbox):
    """From a collection that `bo` may only read."""
    for name in ("stays.txt", "zq-gone.txt"):
        (inbox / name).write_text(f"This is {name}.")
    library.sync(inbox, collection="notices")
    (inbox / "zq-gone.txt").unlink()
    library.sync(inbox)


def leaks(shown):
    text = re.sub(r"base64,[\w+/=]+", "", str(shown)).lower()  # a picture's bytes spell anything
    return [text[max(0, text.find(word) - 80) :][:160] for word in ("zq", "555 pounds", "~ann") if word in text]
