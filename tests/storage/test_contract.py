"""What every form of the store must do. Each test runs on SQLite with local disk, and on PostgreSQL with S3."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from rag_core import Assistant, Library, Settings
from rag_core.errors import AccessError, InputError, StorageError
from rag_core.library import upkeep
from rag_core.server.access.accounts import Accounts
from rag_core.server.access.tokens import Tokens
from rag_core.server.doctor import examine
from rag_core.storage.ledger import Ledger
from rag_core.storage.schema import metadata
from tests.releases.make import FILES, PASSWORD, fill

LUNCH, PARKING = ("lunch.txt", b"Lunch is at noon."), ("parking.txt", b"Visitors park on level three.")


@pytest.fixture
def library(replica):
    return replica()


def cited(library, question):
    return [citation.source for citation in Assistant(library).ask(question).citations]


def every_byte(library):
    files = library.store.files

    def read(name):
        with files.reading(name) as file:
            return file.read()

    return b"".join(read(name) for name in files.names("originals") + files.names("index")).lower()


def test_the_migrations_build_the_tables_that_the_code_expects(library):
    with library.store.database.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_one_replica_sees_what_another_adds_replaces_moves_and_removes(library, replica):
    other = replica()
    library.add_uploads([PARKING])
    assert cited(other, "When is lunch?") == []
    library.add_uploads([LUNCH])
    answer = Assistant(other).ask("When is lunch?")
    assert (answer.answer, answer.notices) == ("Lunch is at noon. [1]", [])
    library.add_uploads([("lunch.txt", b"Lunch is at 1 pm.")])
    assert Assistant(other).ask("When is lunch?").answer == "Lunch is at 1 pm. [1]"
    assert other.original("lunch.txt") == b"Lunch is at 1 pm."
    library.describe("lunch.txt", collection="canteen")
    assert other.collections() == ["canteen", "default"]
    library.remove("lunch.txt")
    assert cited(other, "When is lunch?") == []
    assert b"noon" not in every_byte(other) and b"visitor" in every_byte(other)


def test_text_of_any_kind_comes_back_as_it_went_in(library):
    name, text = '100%_it\'s "계약" :x.md', "임차인은 50% 'deposit' $1 %s \\ :name 😀 를 낸다."
    library.add_uploads([(name, text.encode())], collection="O'Neill; --", quick=True)
    assert [(each.source, each.text) for each in Assistant(library).search("임차인", collection="O'Neill; --")] == [
        (name, text)
    ]
    saved = library.conversations("ann")
    saved.add_question(saved.start("Rent").conversation_id, f"{text}\x00")
    assert [len(saved.find(words)) for words in ("50% DEPOSIT", "5_%", "")] == [1, 0, 1]
    assert saved.get("no\x00such") is None
    assert library.evidence(f"p{2**40}") is None
    assert library.conversations("bob").find() == []


def test_the_graph_and_the_sheets(library):
    library.add_uploads(FILES.items(), quick=True)
    assert "Reed_v_State.txt" in cited(library, "Which cases cite section 302 of the Harbour Code?")
    assert Assistant(library).ask("지연 금액 합계는?").sentences[0].support == "computed"


def test_a_write_that_stops_half_way_shows_nothing_and_is_swept(library, replica, monkeypatch):
    library.add_uploads([LUNCH], quick=True)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Ledger, "make_live", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        library.add_uploads([("lunch.txt", b"Lunch is at quarter past.")], quick=True)
    other = replica()
    assert [passage.text for passage in Assistant(other).search("lunch")] == ["Lunch is at noon."]
    other.add_uploads([PARKING], quick=True)
    assert len(other.store.originals.stored()) == 2


def test_writers_take_turns_and_a_thread_may_take_the_lock_again(library, replica):
    other, has_entered = replica(), threading.Event()

    def write():
        with other.store.writing():
            has_entered.set()

    with ThreadPoolExecutor() as pool, library.store.writing():
        with library.store.writing():
            waiting = pool.submit(write)
        assert not has_entered.wait(0.3)
        assert other.documents() == []  # a reader does not wait
    waiting.result()


def test_two_writers_never_mix_a_document(library, replica):
    def write(first):
        writer = replica()
        for version in range(first, first + 4):
            text = "".join(f"# Part {n}\n\nAsh edition {version} part {n}.\n\n" for n in range(5))
            writer.add_uploads([("ash.md", text.encode())], quick=True)

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, (100, 200)))
    found = Assistant(library.with_settings(rerank_depth=0)).search("ash")
    assert len(library.documents()) == 1 and len(found) == 5
    assert {passage.text.split()[2] for passage in found} in ({"103"}, {"203"})


def test_the_queue_is_read_once_and_in_order_by_whichever_replica(library, replica):
    for version in range(3):
        library.uploads.add([("lunch.txt", f"Lunch is in room {version}.".encode())])
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda each: each.uploads.work(lambda _: None, threading.Event()), [replica(), replica()]))
    assert [job.state for job in library.uploads.jobs()] == ["added", "replaced", "replaced"]
    assert library.original("lunch.txt") == b"Lunch is in room 2."


def test_a_cited_revision_outlives_its_replacement(library, monkeypatch):
    monkeypatch.setattr(upkeep, "GRACE_SECONDS", -1)
    library.add_uploads([LUNCH], quick=True)
    saved, answer = library.conversations(), Assistant(library).ask("When is lunch?")
    saved.set_answer(saved.add_question(saved.start("Food").conversation_id, "When?"), answer)
    library.add_uploads([("lunch.txt", b"Lunch is at 1 pm.")])
    assert library.original_of(answer.citations[0].passage_id) == LUNCH[1]


@pytest.mark.parametrize("harm", ["deleted", "garbled"])
def test_the_index_is_rebuilt(library, replica, harm):
    library.add_uploads([LUNCH, PARKING])
    files = library.store.files
    for name in (name for name in files.names("index") if "/data/" in name and harm == "garbled"):
        files.write(name, b"rot" * 99)
    if harm == "deleted":
        files.delete_folder("index")
    later = replica()
    assert cited(later, "When is lunch?") == ["lunch.txt"]
    later.fill_vectors()
    assert Assistant(later).ask("When is lunch?").notices == []
    assert {
        finding.state for finding in examine(later.settings) if finding.subject in ("catalog", "originals", "index")
    } == {"ok"}


def test_a_token_is_good_on_every_replica_until_any_rotates_the_secret(library, replica):
    token, other = Tokens(library).issue("read", 60), Tokens(replica())
    assert other.grant(token).scope == "read"
    other.rotate()
    with pytest.raises(AccessError):
        Tokens(library).grant(token)


def test_a_backup_moves_a_library_out_and_back_with_all_that_it_holds(library, replica, tmp_path):
    fill(library, tmp_path / "inbox")
    [removed] = library.add_uploads([PARKING], quick=True)
    library.remove("parking.txt")
    before = library.documents(), library.conversations("ann").exchange(1), library.cases("ann").runs(), library.acts()
    library.backup(tmp_path / "out.zip")
    embedded = Settings(data=tmp_path / "embedded", database_url=None, store_url=None)
    Library.restore(tmp_path / "out.zip", embedded)
    Library(embedded).backup(tmp_path / "back.zip")
    library.add_uploads([("later.txt", b"Added later.")], quick=True)
    with pytest.raises(InputError, match="--replace"):
        Library.restore(tmp_path / "back.zip", library.settings)
    with library.in_use(), pytest.raises(InputError, match="app is running"):
        Library.restore(tmp_path / "back.zip", library.settings, replace=True)
    library.store.database.engine.dispose()
    assert any(Library.restore(tmp_path / "back.zip", library.settings, replace=True).iterdir())
    for each in (Library(embedded), replica()):
        assert (
            each.documents(),
            each.conversations("ann").exchange(1),
            each.cases("ann").runs(),
            each.acts(),
        ) == before
        assert not upkeep.repair_index(each.store) and Accounts(each).people()[0].name == "ann"
        assert Assistant(each).ask("How much is the rent?").answer == before[1].answer.answer
        each.uploads.work(lambda _: None, threading.Event())
        assert each.original("waiting.txt") == b"Lunch is at noon."
        assert int(each.documents()[-1].document_id[1:]) > int(removed.document_id[1:])
    assert PASSWORD.encode() not in (tmp_path / "out.zip").read_bytes()


def test_a_library_from_a_newer_release_is_refused(library, replica):
    with library.store.database.transaction(write=True) as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StorageError, match="newer Footnote"):
        replica()
