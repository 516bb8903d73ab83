import json
import os
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub.constants
import pytest
from tokenizers import Tokenizer

from rag_core import Settings
from rag_core.errors import ModelError
from rag_core.models.backends.compiled.tokenizing import tokenizer_in
from rag_core.models.backends.runtime import CORES, ahead, in_the_background, side_by_side, usable
from rag_core.models.embedder import Embedder
from rag_core.models.model_files import PINS, local_folder, model_folder
from rag_core.models.reader import ReaderText, reader_named

pytestmark = pytest.mark.slow

SMALL = "intfloat/e5-small-v2"


def test_the_end_of_a_long_passage_reaches_its_vector():
    embedder, filler = Embedder(Settings().embedder), "The committee met and adjourned. " * 120
    one, other = embedder.embed_passages(
        [filler + "Penguins eat krill. " * 20, filler + "Taxes are due in April. " * 20]
    )
    query = embedder.embed_query("What do penguins eat?")
    assert one @ query > other @ query + 0.02


def test_a_model_that_needs_prefixes_gets_them():
    usual, stated, none = Embedder(SMALL), Embedder(SMALL, "query: ", "passage: "), Embedder(SMALL, "", "")
    assert usual.embed_query("rent") @ stated.embed_query("rent") == pytest.approx(1)
    assert usual.embed_passages(["rent"])[0] @ stated.embed_passages(["rent"])[0] == pytest.approx(1)
    assert usual.embed_query("rent") @ none.embed_query("rent") < 0.999


@pytest.mark.usefixtures("only_in_ci")
def test_a_download_reports_its_progress(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    seen = []
    assert local_folder(SMALL) is None
    folder = model_folder(SMALL, seen.append)
    assert local_folder(SMALL) == folder
    assert len(seen) > 3
    assert seen[0].done < seen[-1].done == pytest.approx(seen[-1].total, rel=0.02)


@pytest.mark.parametrize("name", [Settings.model_fields["embedder"].default, SMALL], ids=["pinned", "another"])
@pytest.mark.usefixtures("only_in_ci")
def test_a_partial_download_is_refused_offline_and_finished_online(name, tmp_path, monkeypatch):
    whole = model_folder(name)
    repository = shutil.copytree(whole.parents[1], tmp_path / whole.parents[1].name, symlinks=True)
    for listing in repository.glob("footnote-*"):  # as another program would have left it
        listing.unlink()
    (pooling := repository / "snapshots" / whole.name / "1_Pooling" / "config.json").unlink()
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    with monkeypatch.context() as offline, pytest.raises(ModelError, match="only partly"):
        offline.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
        model_folder(name)
    with pytest.raises(ModelError, match=r"no 1_Pooling/config\.json"):
        Embedder(str(pooling.parents[1])).load()
    assert model_folder(name) == local_folder(name) == pooling.parents[1] and pooling.is_file()


def test_every_default_model_is_pinned():
    assert PINS.keys() == {getattr(Settings(), job) for job in ("embedder", "reranker", "checker")}


@pytest.mark.usefixtures("only_in_ci")
def test_a_device_that_cannot_compute_gives_way_to_the_processor():
    assert usable("meta") == "cpu"  # it has shapes and no numbers


def test_a_model_that_is_not_there_is_named(tmp_path):
    with pytest.raises(ModelError, match="no/such/folder is not a folder"):
        Embedder("no/such/folder").load()
    with pytest.raises(ModelError, match="failed"):
        Embedder(str(tmp_path)).load()


TEXTS = [
    "Staff get 25 days of paid leave a year.  Part-timers get a share of that,\nrounded up.",
    "임차인은 매월 25일에 차임 80만 원을 임대인의 계좌로 지급한다.",
    "The gauge must be emptied before the first frost. " * 80,
]


@pytest.mark.parametrize("name", [Settings.model_fields["embedder"].default, SMALL])
@pytest.mark.usefixtures("only_in_ci")
def test_compiled_vectors_can_share_a_table_with_those_of_torch(name):
    quick, exact = (Embedder(name, runtime=runtime).embed_passages(TEXTS) for runtime in ("onnx", "torch"))
    assert 0.995 < (quick * exact).sum(axis=1).min() < 0.999999


@pytest.mark.parametrize("window", [320, 12])
def test_sentencepiece_cuts_text_as_the_tokenizer_that_the_reader_was_trained_with(window):
    folder = model_folder(Settings().reranker)
    ours = tokenizer_in(folder, json.loads((folder / "config.json").read_text()), window)
    theirs = Tokenizer.from_file(str(folder / "tokenizer.json"))
    theirs.enable_truncation(window)
    for text in [*TEXTS, " Größe:  ５０㎡, 押金 🦩 \U000f0000\n(a) $5"]:
        for given in ((text,), ("질문?", text), (text, "질문?"), (text, text)):
            mine, wanted = ours.encode(given if given[1:] else text), theirs.encode(*given)
            assert (mine.ids, mine.offsets, mine.sequence_ids) == (wanted.ids, wanted.offsets, wanted.sequence_ids)


def test_a_vector_does_not_depend_on_its_batch():
    embedder = Embedder(Settings().embedder, runtime="onnx")
    assert (embedder.embed_passages(TEXTS)[0] == embedder.embed_passages(TEXTS[:1])[0]).all()


@pytest.mark.usefixtures("only_in_ci")
def test_a_model_of_another_kind_runs_on_torch(tmp_path):
    folder = shutil.copytree(model_folder(SMALL), tmp_path / "pooled-by-maximum")
    (folder / "1_Pooling" / "config.json").write_text('{"embedding_dimension": 384, "pooling_mode": "max"}')
    asked, exact = (Embedder(str(folder), runtime=runtime).embed_query("rent") for runtime in ("onnx", "torch"))
    assert (asked == exact).all()
    assert Embedder(str(folder)).has_fallen_to_torch and not Embedder(SMALL).has_fallen_to_torch


def test_many_threads_share_one_copy_of_a_model_and_get_the_same_scores():
    def score(_):
        reader = reader_named(Settings().reranker)
        with reader._running() as model:
            verdicts = reader.read("How much leave do I get?", list(map(ReaderText.of_one_sentence, TEXTS[:2])))
            return id(model), *(verdict.answers for verdict in verdicts)

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(score, range(16)))) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a priority for each thread")
def test_background_work_gives_way_and_a_question_does_not():
    def niceness(_):
        return os.getpriority(os.PRIO_PROCESS, threading.get_native_id())

    with in_the_background():
        assert min(side_by_side(niceness, ["one"])) >= 10
    assert side_by_side(niceness, ["one", "two"]) == [niceness("")] * 2


def test_work_ahead_comes_in_order_and_closing_drops_what_is_not_begun():
    begun, may_end = [], threading.Event()

    def work(text):
        begun.append(text)
        if text != "0":
            may_end.wait()
        return text

    texts = [str(n) for n in range(CORES + 5)]
    results = ahead(work, texts)
    try:
        assert next(results) == "0"
        results.close()
    finally:
        may_end.set()
    assert list(ahead(str, texts)) == texts
    assert len(begun) <= CORES + 1
