"""A large library's indexes, on a few thousand rows and with the thresholds lowered to match."""

from types import SimpleNamespace

import lancedb
import numpy as np
import pytest

from rag_core.models.vectors import unit
from rag_core.storage import index_tidying
from rag_core.storage.files import Folder
from rag_core.storage.index import Index

pytestmark = pytest.mark.slow

ROWS, ROWS_A_REVISION = 3000, 10
VECTORS = unit(np.random.default_rng(0).standard_normal((ROWS, 32), np.float32))
EVERY = list(range(ROWS // ROWS_A_REVISION))


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.setattr(index_tidying, "EXACT_UP_TO", 500)
    monkeypatch.setattr(index_tidying, "_MOST_SMALL_FILES_IF_LARGE", 4)
    monkeypatch.setattr(index_tidying, "_MOST_SEGMENTS", 3)
    index = Index(Folder(tmp_path))
    index.create_keywords([])
    return index


def store(index, start, stop):
    passages = [SimpleNamespace(id=n, revision=n // ROWS_A_REVISION, digest=n) for n in range(start, stop)]
    index.add_keywords(
        [(passage.id, passage.revision, ["ash"] * (1 + passage.id % 7) + [f"w{passage.id}"]) for passage in passages]
    )
    index.add_vectors("model", passages, VECTORS[start:stop])
    index.tidy()
    index.tidy("model")


def tables(folder):
    database = lancedb.connect(folder / "index")
    return [database.open_table(name) for name in sorted(database.list_tables().tables)]


def test_the_vectors_get_an_index_and_a_new_one_when_they_have_doubled(index, tmp_path):
    names = []
    for start, stop in ((0, 400), (400, 1000), (1000, 1500), (1500, 3000)):
        store(index, start, stop)
        names.append([index.name for index in tables(tmp_path)[1].list_indices() if index.columns == ["vector"]])
    assert names == [[], ["nearest_1000"], ["nearest_1000"], ["nearest_3000"]]


@pytest.mark.parametrize("scope", [EVERY, EVERY[5:], EVERY[::4], EVERY[:40], [7]], ids=lambda scope: str(len(scope)))
def test_a_scope_of_any_width_gets_its_own_best(index, scope):
    store(index, 0, ROWS)
    own = [n for n in range(ROWS) if n // ROWS_A_REVISION in scope]
    exact = sorted(own, key=lambda n: -VECTORS[n] @ VECTORS[0])[:20]
    found = index.search_vectors("model", VECTORS[0], scope, 20)
    assert len(found) == len(exact) and len(found.keys() & exact) >= 0.95 * len(exact)
    assert next(iter(found.items())) == (exact[0], pytest.approx(VECTORS[exact[0]] @ VECTORS[0], abs=1e-5))
    by_keyword = index.search_keywords({"ash": 1}, scope, 20)
    assert set(by_keyword) <= set(own)
    assert [n % 7 for n in by_keyword] == sorted((n % 7 for n in own), reverse=True)[:20]


def test_neither_files_nor_segments_of_an_index_pile_up(index, tmp_path):
    store(index, 0, 1500)
    files, segments = [], []
    for start in range(1500, 2100, ROWS_A_REVISION):
        store(index, start, start + ROWS_A_REVISION)
        vectors = tables(tmp_path)[1]
        files.append(vectors.stats()["fragment_stats"]["num_fragments"])
        segments.append(vectors.index_stats("nearest_1500").num_indices)
    assert max(files) <= 7 and max(segments) == 3
    assert next(iter(index.search_vectors("model", VECTORS[2000], EVERY, 5))) == 2000


def test_small_adds_are_merged_and_a_deleted_row_leaves_every_index(index, tmp_path):
    store(index, 0, 1000)
    for start in range(1000, 1200, ROWS_A_REVISION):
        store(index, start, start + ROWS_A_REVISION)
    assert all(table.stats()["fragment_stats"]["num_fragments"] <= 9 for table in tables(tmp_path))
    assert list(index.search_keywords({"w1199": 1}, EVERY, 5)) == [1199]
    index.delete([77])
    index.erase_deleted()
    assert 777 not in index.search_vectors("model", VECTORS[777], EVERY, 5)
    assert not any(b"w777" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert not index.drop_if_damaged("model", {0: ROWS_A_REVISION})
