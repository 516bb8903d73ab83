import json

import pytest

from rag_core.models import worked_out


@pytest.fixture
def doubled(tmp_path, monkeypatch):
    monkeypatch.setattr(worked_out, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    source, made = tmp_path / "source", []
    source.write_text("2")

    def make():
        made.append(source.read_text())
        return str(2 * int(made[-1])).encode()

    def doubled():
        return worked_out.load_or_build(
            "double", [source], make, lambda got: json.loads(got if isinstance(got, bytes) else got.read_bytes())
        ), len(made)

    return doubled


def test_it_is_made_again_only_after_a_change_or_damage(doubled, tmp_path):
    assert [doubled(), doubled()] == [(4, 1), (4, 1)]
    (tmp_path / "source").write_text("30")
    assert doubled() == (60, 2)
    [only] = (tmp_path / "cache").iterdir()
    only.write_text("{")
    assert [doubled(), doubled()] == [(60, 3), (60, 3)]


def test_it_works_where_nothing_can_be_kept(doubled, tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's place")
    assert [doubled(), doubled()] == [(4, 1), (4, 2)]
