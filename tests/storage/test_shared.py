"""What only a shared library can meet: replicas of the app, a network that fails, and settings that do not agree."""

import os
import sys
import threading
import time
from pathlib import Path

import httpx
import pytest

from rag_core import Assistant, Library, Settings
from rag_core.errors import SettingsError, StorageError
from rag_core.library.upkeep import repair_index
from rag_core.storage.index import Index
from tests.certificates import self_signed
from tests.library.test_accidents import dies
from tests.servers import serving
from tests.storage import backends

LUNCH, PARKING = ("lunch.txt", b"Lunch is at noon."), ("parking.txt", b"Visitors park on level three.")


def test_a_second_app_cites_what_the_first_was_given_until_the_first_removes_it(shared, footnote, tmp_path):
    def app(name):
        env = os.environ | {"FOOTNOTE_DATA": str(tmp_path / name)}
        return serving([sys.executable, "-m", "rag_core"], tmp_path / f"{name}.log", env)

    def sources(address):
        answer = client.post(f"{address}/api/chat", json={"question": "When is lunch?"}).raise_for_status().json()
        return [citation["source"] for citation in answer["citations"]]

    headers = {"Authorization": f"Bearer {footnote('token', '--scope', 'write').stdout.strip()}"}
    with (
        app("first") as first,
        app("second") as second,
        httpx.Client(headers=headers, trust_env=False, timeout=120) as client,
    ):
        client.post(f"{first}/api/documents", files={"file": LUNCH}).raise_for_status()
        for _ in range(300):
            if documents := client.get(f"{second}/api/documents").json():
                break
            time.sleep(0.2)
        assert sources(second) == ["lunch.txt"]
        for part in (shared.database, shared.store):
            part.cut()
            assert client.post(f"{second}/api/chat", json={"question": "When is lunch?"}).status_code == 503
            part.mend()
            assert sources(second) == ["lunch.txt"]
        client.delete(f"{first}/api/documents/{documents[0]['document_id']}").raise_for_status()
        assert sources(second) == []
    assert not [path for name in ("first", "second") for path in (tmp_path / name).rglob("*") if path.is_file()]


@pytest.mark.parametrize("part", ["database", "store"])
def test_an_outage_is_named_and_loses_nothing(shared, library, assistant, process, part):
    library.add_uploads([LUNCH])
    library.uploads.add([PARKING])
    vectors = sorted(library.store.files.names("index"))
    getattr(shared, part).cut()
    for use in (
        lambda: assistant.ask("When is lunch?"),
        lambda: library.add_uploads([("lunch.txt", b"Lunch is at one.")]),
        lambda: library.uploads.work(lambda _: None, threading.Event()),
        lambda: library.original("lunch.txt"),
        lambda: repair_index(library.store),
    ):
        with pytest.raises(
            StorageError, match=f"The {'catalog' if part == 'database' else 'store'} at .* cannot be reached"
        ):
            use()
    done = process("list")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "cannot be reached" in done.stderr
    assert backends.PASSWORD not in done.stderr and backends.SECRET not in done.stderr
    getattr(shared, part).mend()
    assert sorted(library.store.files.names("index")) == vectors
    assert assistant.ask("When is lunch?").answer == "Lunch is at noon. [1]"
    library.uploads.work(lambda _: None, threading.Event())
    assert library.original("parking.txt") == PARKING[1]


def test_a_writer_that_has_lost_its_lock_changes_nothing(shared, library, monkeypatch):
    """Another sweeps its pending revision meanwhile. Making that live would put nothing in the old one's place."""
    library.add_uploads([LUNCH], quick=True)

    def interrupted(*_, **__):
        monkeypatch.setattr(Index, "tidy", tidy)
        shared.database.cut()
        shared.database.mend()
        Library(Settings()).add_uploads([PARKING], quick=True)

    tidy = Index.tidy
    monkeypatch.setattr(Index, "tidy", interrupted)
    with pytest.raises(StorageError, match="cannot be reached"):
        library.add_uploads([("lunch.txt", b"Lunch is at one.")], quick=True)
    assert Assistant(library).ask("When is lunch?").answer == "Lunch is at noon. [1]"
    assert library.add_uploads([("lunch.txt", b"Lunch is at one.")], quick=True)[0].status == "replaced"


@pytest.mark.parametrize("alone", ["database_url", "store_url"])
def test_either_setting_works_alone_and_is_then_needed(shared, alone):
    other = {"database_url": "store_url", "store_url": "database_url"}[alone]
    library = Library(Settings(**{other: None}))
    library.add_uploads([LUNCH], quick=True)
    assert Assistant(library).ask("When is lunch?").answer == "Lunch is at noon. [1]"
    with pytest.raises(StorageError, match=r"not of one library|no catalog"):
        Library(Settings(database_url=None, store_url=None))
    with pytest.raises(StorageError, match="not of one library"):
        Library(Settings())
    assert library.original("lunch.txt") == LUNCH[1]


def test_a_released_backup_restores_into_the_shared_form(shared, footnote):
    done = footnote("restore", Path(__file__).parents[1] / "releases" / "0006-backup.zip")
    assert done.stdout == "restored 4 documents\n", done.stderr
    assert "900 pounds" in Assistant(Library()).ask("How much is the rent?").answer


def test_wrong_keys_and_places_are_named(shared):
    address = os.environ["FOOTNOTE_DATABASE_URL"]
    for wrong, cause in [
        ({"database_url": address.replace(backends.PASSWORD, "hunter2")}, "password authentication failed"),
        ({"database_url": f"{address}x"}, "does not exist"),
        ({"database_url": f"{address}?sslmode=require"}, "SSL"),
        ({"store_secret": "hunter2"}, "access was denied"),
        ({"store_url": "s3://another-bucket"}, "no such bucket"),
    ]:
        with pytest.raises(StorageError, match=cause) as raised:
            Library(Settings(**wrong))
        assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    "wrong",
    [
        {"database_url": "mysql://ann:hunter2@127.0.0.1/x"},
        {"database_url": "postgresql://ann:hunter2@127.0.0.1:port/x"},
        {"database_url": "postgresql://ann:hunter2@127.0.0.1/x?sslmode=maybe"},
        {"database_url": "postgresql://ann:hunter2@127.0.0.1/x?colour=red"},
        {"store_url": "s3://ann:hunter2@bucket/../x"},
        {"store_url": "s3://bucket", "store_secret": "hunter2"},
    ],
)
def test_a_setting_that_cannot_be_right_is_named_without_its_secret(wrong):
    with pytest.raises(SettingsError, match=r"FOOTNOTE_(DATABASE|STORE)_") as raised:
        Library(Settings(**wrong))
    assert "hunter2" not in str(raised.value)


def test_keys_for_one_folder_of_a_bucket_are_enough(shared):
    settings = Settings(store_url=f"s3://{backends.BUCKET}/{backends.FOLDER}", store_key_id=backends.FOLDER)
    (library := Library(settings)).add_uploads([LUNCH])
    assert "noon" in Assistant(library).ask("When is lunch?").answer
    assert library.remove("lunch.txt") and not library.store.originals.stored()
    with pytest.raises(StorageError, match="access was denied"):
        Library(Settings(store_key_id=backends.FOLDER))


def test_require_verifies_the_server_with_a_root_certificate(ports, tmp_path):
    right, wrong = self_signed(tmp_path, "db.example"), self_signed(tmp_path, "other.example")
    with backends.postgres(right) as port:
        address = f"postgresql://footnote:{backends.PASSWORD}@127.0.0.1:{port}/postgres?sslmode=require"
        for more in ("", f"&sslrootcert={right[0]}"):
            assert Library(Settings(database_url=address + more)).documents() == []
        with pytest.raises(StorageError, match="CERTIFICATE_VERIFY_FAILED"):
            Library(Settings(database_url=f"{address}&sslrootcert={wrong[0]}"))


@pytest.mark.parametrize(
    ("step", "left"),
    [("library.restoring.copy_catalog", "later.txt"), ("storage.unused_originals.UnusedOriginals.clear", "lunch.txt")],
)
def test_a_restore_that_is_cut_off_leaves_one_library_and_nothing_of_the_other(shared, tmp_path, step, left):
    (library := Library()).add_uploads([LUNCH], quick=True)
    library.backup(file := tmp_path / "all.zip")
    library.remove("lunch.txt")
    library.add_uploads([("later.txt", b"Tea is at four.")], quick=True)
    assert dies(f"Library.restore({str(file)!r}, replace=True)", f"rag_core.{step}", 1 + step.endswith("clear"))
    library = Library()
    assert [document.source for document in library.documents()] == [left] and library.original(left)
    assert len(library.store.originals.stored()) == 1
