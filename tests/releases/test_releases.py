import shutil
import threading
from pathlib import Path

import pytest

from rag_core import Assistant, Library, Settings
from rag_core.access.accounts import Accounts
from rag_core.access.permissions import Permissions
from rag_core.library.backups import damaged_originals
from rag_core.library.upkeep import repair_index
from tests.releases.make import FILES, PASSWORD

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
    assert [(each.source, each.collection) for each in library.documents()] == [(name, "office") for name in FILES]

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


def test_an_old_library_is_read_again_and_its_citations_stand(data_folder):
    shutil.unpack_archive(next(each for each in SAVED if not each.stem.endswith("backup")), data_folder)
    library = Library(Settings())
    [result] = library.add_uploads([("lease.pdf", library.original("lease.pdf"))], quick=True)
    assert result.status == "replaced" and result.report is not None
    [conversation] = library.conversations("ann").find()
    [citation] = library.conversations("ann").exchanges(conversation.conversation_id)[0].answer.citations
    assert citation.quote in library.evidence(citation.passage_id).passage.text
