"""Saves a small library as this commit stores it: `python -m tests.releases.make`. Never change an earlier one.

The files are named after the catalog's latest migration. tests/releases/test_releases.py says what each must hold.
"""

import json
import shutil
import tempfile
import threading
from pathlib import Path

from sqlalchemy import text

from rag_core import Assistant, Library, Settings
from rag_core.evaluation import case_from, evaluate
from rag_core.review.cells import correction, slimmed
from rag_core.schemas import Scope
from rag_core.server.access.accounts import Accounts
from rag_core.server.access.permissions import Permissions
from rag_core.server.access.tokens import Tokens
from tests.files import pdf
from tests.reading.references.laws import LAWS

PASSWORD = "a password for a fixture"
FILES = {
    "lease.pdf": pdf(["The rent is 900 pounds a month."]),
    "harbour.pdf": LAWS["harbour.pdf"],
    "Reed_v_State.txt": LAWS["Reed_v_State.txt"].encode(),
    "주문.csv": "상태,금액\n지연,10\n완료,20\n지연,5\n".encode("cp949"),
}
WATCHED = {"menu.txt": "Lunch is soup on Mondays.", "pay.txt": "The director's pay is 700 pounds a week."}
RENT = "How much is the rent?"


def fill(library, inbox):
    """Gives a token that works, and one that was withdrawn."""
    library.add_uploads(FILES.items(), collection="office")
    library.describe("lease.pdf", author="Kim", year=2024, document_class="primary")
    library.edit_aliases("harbour.pdf", add=["Docks Law"])
    save_review(library, "", "From before sign-in")
    for name in ("ann", "bo", "cy", "di"):
        Accounts(library).set(name, PASSWORD)
    save_conversation(library)
    save_review(library, "bo", "Leases")
    save_review(library, "di", "Of someone who left")
    Accounts(library).remove("di")
    Permissions(library).change_groups("bo", join=["people"])
    Permissions(library).grant("hr", ["group:people"], "read")
    library.add_uploads([("diary.txt", b"A quetzal came by.")], collection="~bo")
    for days in (30, 60):
        library.add_uploads([("memo.txt", f"Notice is {days} days.".encode())], collection="hr")
    watch(library, inbox)
    library.uploads.add([("waiting.txt", b"Lunch is at noon.")])
    tokens = Tokens(library)
    issued = {name: tokens.issue("read", 100 * 365 * 86400, name=name, account="bo") for name in ("working", "ended")}
    tokens.withdraw("ended")
    return issued


def save_conversation(library):
    assistant, saved, cases = Assistant(library), library.conversations("ann"), library.cases("ann")
    exchange = saved.add_question(saved.start("Rent", Scope(collection="office")).conversation_id, RENT)
    saved.set_answer(exchange, assistant.ask(RENT))
    cases.put(case_from(saved.exchange(exchange), [], Scope()))
    cases.add_run(evaluate(assistant, cases.all()))


def save_review(library, owner, title):
    reviews, [lease] = library.reviews(owner), library.scope(documents=["lease.pdf"])
    name = f"d{lease.document}"
    review = reviews.start(title, [RENT], [name])
    reviews.put(review, lease, RENT, slimmed(Assistant(library).ask(RENT, documents=[name])))
    reviews.decide(reviews.get(review), name, RENT, correction("900 a month", library.passages(name)[0], owner))


def watch(library, inbox):
    inbox.mkdir()
    for name, content in WATCHED.items():
        (inbox / name).write_text(content)
    library.watch(inbox, collection="canteen")
    threading.Event().wait(3)  # a file is read only once it has stood still
    library.sync(inbox)
    library.describe("pay.txt", collection="hr")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        library = Library(Settings(data=Path(scratch, "data")))
        tokens = fill(library, Path(scratch, "inbox"))
        (library.settings.data / "tokens.json").write_text(json.dumps(tokens))
        with library.store.database.transaction() as connection:
            name = Path(__file__).with_name(connection.scalar(text("SELECT version_num FROM alembic_version")))
        library.store.database.engine.dispose()
        shutil.make_archive(f"{name}-folder", "zip", library.settings.data)
        library.backup(f"{name}-backup.zip")
