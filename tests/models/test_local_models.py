import huggingface_hub.constants
import pytest

from rag_core import Settings
from rag_core.errors import ModelError
from rag_core.models.embedder import Embedder
from rag_core.models.files import local_folder, model_folder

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


def test_a_download_reports_its_progress(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    seen = []
    assert local_folder(SMALL) is None
    folder = model_folder(SMALL, seen.append)
    assert local_folder(SMALL) == folder
    assert len(seen) > 3
    assert seen[0].done < seen[-1].done == pytest.approx(seen[-1].total, rel=0.02)


def test_a_model_that_is_not_there_is_named(tmp_path):
    with pytest.raises(ModelError, match="no/such/folder is not a folder"):
        Embedder("no/such/folder").load()
    with pytest.raises(ModelError, match="failed"):
        Embedder(str(tmp_path)).load()
