import json
import socket
from pathlib import Path

import click
import pytest

from rag_core import cli
from rag_core.reading import ocr
from tests.files import PICTURE, pdf


@pytest.fixture
def lease(tmp_path):
    path = tmp_path / "lease.pdf"
    path.write_bytes(pdf(["# Rent", "", "The rent is 900 pounds a month."]))
    return path


def test_add_list_ask_remove(footnote, lease):
    assert footnote("add", lease, "--collection", "home", "--class", "primary")[:2] == (
        0,
        "added d1 lease.pdf\n1 added\n",
    )
    [document] = json.loads(footnote("list", "--json")[1])
    assert document | {"document_id": "d1", "source": "lease.pdf", "collection": "home", "embedded": 1} == document
    assert footnote("list")[1].splitlines()[1].split() == ["d1", "home", "primary", "1", "ready", "lease.pdf"]
    code, out, err = footnote("ask", "What is the rent?", "--collection", "home")
    assert (code, err) == (0, "")
    assert out.endswith("The rent is 900 pounds a month. [1]\n\nSources:\n[1] lease.pdf, p. 1, Rent\n")
    assert json.loads(footnote("ask", "What is the rent?", "--json")[1])["citations"][0]["document_class"] == "primary"
    assert "Closest passages:\n- lease.pdf" in footnote("ask", "Who painted the Mona Lisa?")[1]
    assert footnote("remove", "lease.pdf")[:2] == (0, "removed d1 lease.pdf\n")
    assert footnote("list", "--json")[1] == "[]\n"


def test_one_bad_file_does_not_stop_the_rest(footnote, lease, tmp_path):
    (tmp_path / "a.docx").write_text("junk")
    code, out, err = footnote("add", tmp_path / "a.docx", lease, "--quick")
    assert (code, out.splitlines()[-1]) == (1, "1 failed, 1 added")
    assert err == "a.docx: not added: it is not a DOCX, or it is damaged or cut short\n"


def test_batch(footnote, lease, tmp_path):
    footnote("add", lease)
    rows = [
        {"id": "a", "question": "What is the rent?"},
        {"id": 7, "question": "hi", "history": [{"role": "user", "content": "x"}]},
    ]
    batch = tmp_path / "batch.jsonl"
    batch.write_text("\r\n\r\n".join(map(json.dumps, rows)), "utf-8-sig")
    replies = [json.loads(line) for line in footnote("ask", "--batch", batch)[1].splitlines()]
    assert [(reply["id"], reply["route"]["type"]) for reply in replies] == [("a", "question"), (7, "chitchat")]
    batch.write_text('{"question": "ok"}\n{"id": 2}')
    assert footnote("ask", "--batch", batch) == (1, "", f"footnote: {batch}, line 2: `question`: Field required.\n")


def test_a_batch_row_names_the_documents_to_search(footnote, lease, tmp_path):
    (tmp_path / "garage.txt").write_text("The rent is 60 pounds a month.")
    footnote("add", lease, tmp_path / "garage.txt")
    batch = tmp_path / "batch.jsonl"

    def ask(*scopes, flags=()):
        batch.write_text(
            "\n".join(json.dumps({"question": "What is the rent?", "documents": scope}) for scope in scopes)
        )
        return footnote("ask", "--batch", batch, *flags)

    def searched(out):
        return [{passage["source"] for passage in json.loads(line)["passages"]} for line in out.splitlines()]

    assert searched(ask(["d1"], ["garage.txt"], None)[1]) == [
        {"lease.pdf"},
        {"garage.txt"},
        {"lease.pdf", "garage.txt"},
    ]
    assert searched(ask(None, ["d2"], flags=["--document", "d1"])[1]) == [{"lease.pdf"}, {"garage.txt"}]


def test_read_stores_nothing(footnote, tmp_path, data_folder):
    path = tmp_path / "a.pdf"
    path.write_bytes(pdf(["# Rent", "", "The rent is due monthly."], PICTURE))
    code, out, err = footnote("read", path)
    assert (code, out) == (0, "# Rent\n\nThe rent is due monthly.\n")
    assert err == f"a.pdf: Page 2 was not read: it is a picture or scan. {ocr.remedy()}".strip() + "\n"
    assert not data_folder.exists()


@pytest.mark.parametrize(
    ("args", "code", "message"),
    [
        (["ask"], 2, "either a QUESTION"),
        (["add", "x", "--class", "nope"], 2, "not one of"),
        (["remove", "d9"], 1, "No document has the id or source 'd9'"),
        (["read", "gone.txt"], 1, "gone.txt: not read: no such file"),
        (["ask", "--batch", "gone.jsonl"], 1, "cannot be read"),
        (["ask", "Why?", "--collection", "x"], 1, "no collection named 'x'"),
    ],
)
def test_failures_get_one_line_and_their_code(footnote, args, code, message):
    stopped, out, err = footnote(*args)
    assert (stopped, out) == (code, "")
    assert message in err.splitlines()[-1]


def test_without_its_embedder_add_keeps_the_documents(footnote, lease, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_EMBEDDER", "no/such/folder")
    code, _, err = footnote("add", lease)
    assert code == 1
    assert "searchable by keyword" in err
    assert "900 pounds" in footnote("ask", "What is the rent?")[1]


def test_a_port_in_use_is_named(footnote):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, err = footnote("serve", "--port", taken.getsockname()[1])
    assert code == 1
    assert "Cannot listen on 127.0.0.1" in err


def test_the_docs_give_every_command_and_option():
    page = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text("utf-8")
    for name, command in cli.footnote.commands.items():
        rows = " ".join(line for line in page.splitlines() if line.startswith(f"| `footnote {name}"))
        assert rows, name
        assert [p.opts[0] for p in command.params if isinstance(p, click.Option) and p.opts[0] not in rows] == []


def test_check(footnote, tmp_path):
    claims = {"a": "Rent is 900 pounds a month.", "b": "The rent is 950 pounds."}
    rows = [{"id": key, "claim": claim, "evidence": "The monthly rent is 900 pounds."} for key, claim in claims.items()]
    (tmp_path / "claims.jsonl").write_text("\n".join(map(json.dumps, rows)))
    replies = [json.loads(line) for line in footnote("check", "--batch", tmp_path / "claims.jsonl")[1].splitlines()]
    assert [(reply["id"], reply["supported"]) for reply in replies] == [("a", True), ("b", False)]
    assert replies[1]["reason"] == "The number 950 is not in the evidence."


def test_add_takes_the_credits(footnote, lease):
    footnote("add", lease, "--quick", "--author", "Ada Lim", "--year", "1931")
    [document] = json.loads(footnote("list", "--json")[1])
    assert (document["title"], document["author"], document["year"]) == (None, "Ada Lim", 1931)
