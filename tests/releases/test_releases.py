import json
import math
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import text

from rag_core import Assistant, Library, Settings
from rag_core.errors import AccessError
from rag_core.library.backups import damaged_originals
from rag_core.library.upkeep import repair_index
from rag_core.messages import translated
from rag_core.server.access.accounts import Accounts
from rag_core.server.access.permissions import Permissions
from rag_core.server.access.tokens import Tokens
from rag_core.storage.decisions import origin_hash
from tests.releases.make import FILES, PASSWORD, WATCHED

pytestmark = pytest.mark.slow
SAVED = sorted(Path(__file__).parent.glob("*.zip"))


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.stem)
def test_what_a_release_stored_opens_whole(saved, data_folder):
    if saved.stem.endswith("backup"):
        Library.restore(saved)
    else:
        shutil.unpack_archive(saved, data_folder)
    library = Library(Settings())
    assert not repair_index(library.store) and not damaged_originals(library.store)
    assert [document.source for document in library.documents() if document.collection == "office"] == list(FILES)

    assistant = Assistant(library)
    assert "In the words of Kim (lease.pdf, 2024)" in assistant.ask("How much is the rent?").answer
    assert assistant.ask("Which cases cite section 302 of the Docks Law?").citations[0].source == "Reed_v_State.txt"
    assert "금액 합계: 15." in assistant.ask("지연된 주문의 금액 합계는?").answer

    accounts = Accounts(library)
    assert accounts.person(accounts.sign_in("ann", PASSWORD)) == ("ann", True)
    rights = Permissions(library).rights_of("ann")
    assert (rights.may_write("office"), rights.private_collection) == (True, "~ann")
    library = library.seen_by(rights)
    [conversation] = library.conversations("ann").find()
    [citation] = library.conversations("ann").exchanges(conversation.conversation_id)[0].answer.citations
    assert library.page_image(citation.passage_id, 1, citation.quote).boxes
    assert len(library.cases("ann").all()) == library.cases("ann").runs()[0].figures["correct"] == 1
    library.uploads.work(lambda progress: None, threading.Event())
    assert library.original("waiting.txt") == b"Lunch is at noon."


@pytest.mark.parametrize("saved", [path for path in SAVED if path.stem >= "0010"], ids=lambda path: path.stem)
def test_accounts_grants_reviews_and_a_watched_folder_open_whole(saved, data_folder, tmp_path):
    if saved.stem.endswith("backup"):
        Library.restore(saved)
    else:
        shutil.unpack_archive(saved, data_folder)
    library = Library()
    permissions = Permissions(library)
    assert [person.name for person in Accounts(library).people()] == ["ann", "bo", "cy"]
    bo, cy = (library.seen_by(permissions.rights_of(name)) for name in ("bo", "cy"))
    assert bo.collections() == ["canteen", "hr", "office", "~bo"] and cy.collections() == ["canteen", "office"]
    assert permissions.opened_by_upgrade() == ["canteen", "default", "office"] and not bo.rights.may_write("hr")
    assert "30 days" in library.diff("memo.txt").changes[0].old

    for owner, title in (("ann", "From before sign-in"), ("bo", "Leases")):
        [review] = library.reviews(owner).all()
        [row] = library.reviews(owner).grid(review).rows
        assert (review.title, row.decisions[0].answer) == (title, "900 a month") and "900" in row.cells[0].answer
    assert library.reviews("di").all() == []

    if saved.stem.endswith("folder"):
        tokens = json.loads((data_folder / "tokens.json").read_text())
        assert Tokens(library).grant(tokens["working"]).account == "bo"
        with pytest.raises(AccessError, match="withdrawn"):
            Tokens(library).grant(tokens["ended"])

    inbox = move_watched_folder(library, tmp_path / "inbox")
    (inbox / "pay.txt").write_text(WATCHED["pay.txt"].replace("700", "800"))
    assert {result.source: result.status for result in library.sync(inbox, quick=True)}["pay.txt"] == "replaced"
    assert b"800" in bo.original("pay.txt") and "pay.txt" not in [document.source for document in cy.documents()]


def move_watched_folder(library, inbox):
    """The folder that was watched is gone with the machine that saved it, so its paths are pointed at a new one."""
    [former] = library.watched()
    inbox.mkdir()
    for name, content in WATCHED.items():
        (inbox / name).write_text(content)
    paths = {"old": former, "new": str(inbox)}
    hashes = {"old": origin_hash(f"{former}/pay.txt"), "new": origin_hash(f"{inbox}/pay.txt")}
    with library.store.database.transaction(write=True) as connection:
        for table, column in (("folders", "path"), ("documents", "origin"), ("decisions", "folder")):
            connection.execute(text(f"UPDATE {table} SET {column} = replace({column}, :old, :new)"), paths)
        connection.execute(text("UPDATE decisions SET origin_hash = :new WHERE origin_hash = :old"), hashes)
    return inbox


def test_an_old_library_is_read_again_and_its_citations_and_reviews_stand(data_folder):
    shutil.unpack_archive(Path(__file__).with_name("0010-folder.zip"), data_folder)
    library = Library(Settings())
    outdated = library.uploads.outdated()
    library.uploads.queue_some(outdated)
    library.uploads.work(lambda progress: None, threading.Event())
    with library.store.writing() as ledger:  # as if the time for which every replaced revision is kept had passed
        assert not [
            dead for dead in ledger.dead_revisions(math.inf) if dead.id == reviewed(library) and not dead.is_needed
        ]
    assert not list(library.uploads.outdated())

    [conversation] = library.conversations("ann").find()
    [citation] = library.conversations("ann").exchanges(conversation.conversation_id)[0].answer.citations
    evidence = library.evidence(citation.passage_id)
    assert citation.quote in evidence.passage.text and not evidence.is_replaced
    [review] = library.reviews("bo").all()
    [cell] = library.reviews("bo").grid(review).rows[0].cells
    assert library.evidence(cell.citations[0].passage_id) and not library.reviews("bo").missing(review)
    assert "30 days" in library.diff("memo.txt").changes[0].old


def reviewed(library):
    with library.store.database.transaction() as connection:
        return connection.scalar(text("SELECT max(revision_id) FROM review_cells"))


def test_notices_that_were_stored_as_english_can_be_shown_in_korean(data_folder):
    shutil.unpack_archive(Path(__file__).with_name("0010-folder.zip"), data_folder)
    unread = "Pages 2–3 were not read: each is a picture or scan. Install Tesseract (`x`), then add the file again."
    notices = [{"code": "pages_unread", "message": unread}, {"code": "other", "message": "Not one of ours: {0}."}]
    with closing(sqlite3.connect(data_folder / "catalog.sqlite3")) as catalog, catalog:
        catalog.execute("UPDATE revisions SET notices = ?", [json.dumps(notices)])
        catalog.execute("UPDATE jobs SET state = 'failed', cause = 'the file is empty'")
    library = Library()
    stored = library.documents()[0].notices
    assert [notice.model_dump() for notice in stored] == notices
    assert [notice.in_language("ko").message for notice in stored] == [
        "2–3쪽을 읽지 못했습니다(그림이나 스캔). Tesseract를 설치한 뒤(`x`) 파일을 다시 추가하세요.",
        "Not one of ours: {0}.",
    ]
    assert translated(library.uploads.jobs()[0].cause, "ko") == "빈 파일입니다"
