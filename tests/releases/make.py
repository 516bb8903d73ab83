"""Saves a small library as this release stores it: `python -m tests.releases.make`. Never change an earlier one."""

import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

from rag_core import Assistant, Library, Settings
from rag_core.access.accounts import Accounts
from rag_core.evaluation import case_from, evaluate
from rag_core.schemas import Scope
from tests.files import pdf
from tests.references.laws import LAWS

PASSWORD = "a password for a fixture"
FILES = {
    "lease.pdf": pdf(["The rent is 900 pounds a month."]),
    "harbour.pdf": LAWS["harbour.pdf"],
    "Reed_v_State.txt": LAWS["Reed_v_State.txt"].encode(),
    "주문.csv": "상태,금액\n지연,10\n완료,20\n지연,5\n".encode("cp949"),
}


def fill(library):
    library.add_uploads(FILES.items(), collection="office")
    library.describe("lease.pdf", author="Kim", year=2024, document_class="primary")
    library.edit_aliases("harbour.pdf", add=["Docks Law"])
    Accounts(library).set("ann", PASSWORD)
    assistant, saved, cases = Assistant(library), library.conversations("ann"), library.cases("ann")
    exchange = saved.add_question(
        saved.start("Rent", Scope(collection="office")).conversation_id, "How much is the rent?"
    )
    saved.set_answer(exchange, assistant.ask("How much is the rent?"))
    cases.put(case_from(saved.exchange(exchange), [], Scope()))
    cases.add_run(evaluate(assistant, cases.all()))
    library.uploads.add([("waiting.txt", b"Lunch is at noon.")])
    library.store.database.engine.dispose()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        fill(library := Library(Settings(data=folder)))
        name = Path(__file__).with_name(version("footnote-rag"))
        shutil.make_archive(f"{name}-folder", "zip", folder)
        library.backup(f"{name}-backup.zip")
