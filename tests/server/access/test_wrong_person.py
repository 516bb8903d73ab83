"""Every way in, as someone who may not read a collection. A new route, tool, page or method fails until it is here."""

import asyncio
import inspect
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from mcp import Client
from streamlit.runtime.context import ContextProxy

from rag_core import Assistant, Library, Settings, TableQuery
from rag_core.errors import FootnoteError
from rag_core.server.access.accounts import COOKIE
from rag_core.server.api import mcp_server, signing_in
from rag_core.server.api.hosting import additions
from tests.pages.conftest import app  # noqa: F401
from tests.server.access.secrets_kept import ABOUT_EARLIER_FILES, QUESTIONS, fill, leaks
from tests.server.api.conftest import api  # noqa: F401


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    secrets = fill(
        Library(Settings(data=(data := tmp_path_factory.mktemp("secrets")))), tmp_path_factory.mktemp("inbox")
    )
    secrets.data = data
    return secrets


@pytest.fixture
def data_folder(kept, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_DATA", str(kept.data))
    return kept.data


def test_the_questions_do_reach_the_secrets_for_one_who_may(assistant):
    assert all(leaks(assistant.ask(question).model_dump()) for question in QUESTIONS[:-1])
    assert leaks(assistant.ask(ABOUT_EARLIER_FILES[0]).answer) and leaks(assistant.library.bin())


def unzipped(data):
    with ZipFile(BytesIO(data)) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".xml"))


def test_every_route(api, kept):  # noqa: F811
    def chat(question):
        return {"model": "footnote", "messages": [{"role": "user", "content": question}]}

    tried = {
        "post /api/chat": [{"json": {"question": question, "stream": n % 2}} for n, question in enumerate(QUESTIONS)]
        + [{"json": {"question": question}} for question in ABOUT_EARLIER_FILES]
        + [{"json": {"question": "Pay?", "collection": "no such"}}],
        "post /api/review": [
            {"json": {"questions": QUESTIONS[:2]}, "status": 200},
            {"json": {"questions": ["Pay?"], "documents": [kept.document]}, "status": 404},
        ],
        "post /api/diff": [
            {"json": {"old": kept.document}, "status": 404},
            {"json": {"old": "memo.txt"}, "status": 403},
            {"json": {"old": "rota.txt"}, "status": 422},
        ],
        "post /api/verify": [
            {"json": {"text": " ".join(QUESTIONS)}, "status": 200},
            {"json": {"text": "Pay is high.", "documents": [kept.document]}, "status": 404},
        ],
        "post /api/search": [{"json": {"query": QUESTIONS[0]}}],
        "get /api/search": [{"params": {"query": QUESTIONS[1]}}],
        "get /api/v1/models": [{}],
        "get /api/v1/models/{name}": [{"name": "zq-hr", "status": 404}],
        "post /api/v1/chat/completions": [{"json": chat(QUESTIONS[0])}, {"json": chat("Pay?") | {"model": "other"}}],
        "get /api/documents": [{}, {"params": {"collection": "zq-hr"}}],
        "post /api/documents": [{"files": {"file": ("a.txt", b"a")}, "data": {"collection": "zq-hr"}, "status": 403}],
        "post /api/documents/fetch": [{"json": {"address": "none", "collection": "zq-hr"}, "status": 403}],
        "get /api/uploads/{job_id}": [{"job_id": kept.job, "status": 404}],
        "get /api/documents/{document_id}": [{"document_id": kept.document, "status": 404}],
        "delete /api/documents/{document_id}": [{"document_id": kept.document, "status": 404}],
        "get /api/metrics": [{"status": 403}],
        "get /api/health": [{}],
        "get /download/{kind}/{name}": [
            {"kind": "document", "name": kept.document, "status": 404},
            {"kind": "document", "name": "zq-pay.pdf", "status": 404},
            *({"kind": "passage", "name": name, "status": 404} for name in [kept.passage, *kept.earlier_passages]),
            *({"kind": "rows", "name": exchange, "status": 404} for exchange in kept.exchanges),
            *({"kind": "answer", "name": exchange, "status": 200} for exchange in kept.exchanges),
            {"kind": "review", "name": f"{kept.anns_review}.en.csv", "status": 404},
            {"kind": "review", "name": f"{kept.review}.en.csv", "status": 200},
            {"kind": "conversation", "name": kept.anns, "status": 404},
            {"kind": "conversation", "name": kept.conversation, "status": 200},
        ],
    } | {f"get {path}": [{}] for path in signing_in.PATHS}
    routes = {f"{method} /api{path}" for path, methods in api.app.openapi()["paths"].items() for method in methods}
    routes |= {f"get {route.path}" for route in additions(None)["routes"][1:]}
    assert routes == tried.keys() - {f"get {path}" for path in signing_in.PATHS}

    client = api.client()
    client.headers["Authorization"] = f"Bearer {api.tokens.issue('write', 600, account='bo')}"
    client.cookies[COOKIE] = kept.cookie
    for route, attempts in tried.items():
        for attempt in attempts:
            options = {name: attempt[name] for name in attempt.keys() & {"json", "params", "files", "data"}}
            reply = client.request(*route.format(**attempt).split(), **options)
            assert reply.status_code == attempt.get("status", reply.status_code) < 500, route
            text = unzipped(reply.content) if attempt.get("kind") == "answer" else reply.text
            assert not leaks(text.replace("named 'zq-hr'", "")), route
    hidden, absent = (
        client.post("/api/chat", json={"question": "Pay?", "collection": name}).json()["detail"].replace(name, "")
        for name in ("zq-hr", "no such")
    )
    assert hidden == absent


def test_a_token_of_no_account_has_every_shared_collection_and_no_private_one(api):  # noqa: F811
    assert {each["collection"] for each in api.client("read").get("/api/documents").json()} == {
        "default",
        "notices",
        "zq-hr",
    }


def test_every_tool(assistant, kept):
    async def talk():
        async with Client(mcp_server.create(assistant, None, "bo")) as client:
            tried = {"ask": {"question": QUESTIONS[0]}, "search": {"query": QUESTIONS[0]}}
            tried |= {"review": {"questions": QUESTIONS[:1]}, "diff": {"old": kept.document}}
            tried |= {"verify": {"text": QUESTIONS[0]}, "documents": {}, "provision": {"reference": "section 1"}}
            tried |= {"read": {"document": kept.document}, "look": {"document": kept.document, "page": 1}}
            tried |= {"changes": {"new": "memo.txt"}, "query": {"sql": "SHOW TABLES"}}
            assert {tool.name for tool in (await client.list_tools()).tools} == tried.keys()
            return [await client.call_tool(name, arguments) for name, arguments in tried.items()]

    replies = asyncio.run(talk())
    assert [n for n, reply in enumerate(replies[:9]) if reply.is_error] == [3, 7, 8] and not leaks(replies)


def test_every_page(app, kept, monkeypatch):  # noqa: F811
    def check():
        assert not app.exception and not app.get("download_button")
        assert not leaks([getattr(element, "proto", "") for element in app._tree])

    def chat():
        app.click("open", detail=kept.conversation)
        assert "no longer read" in app.shown and "Lunch is at noon" in app.shown
        for exchange in kept.exchanges:
            for detail in ("", "1", kept.passage):
                yield app.click("cite", exchange, detail)
        yield app.click("open", detail=kept.anns)
        yield app.ask(QUESTIONS[0])

    def documents():
        for action, on in (("retry", kept.job), ("dismiss", 0), ("open", kept.document[1:]), ("open", 3)):
            yield app.click(action, on)

    def review():
        yield app.segmented_control(key="review_view").set_value("compare").run()
        for name in (kept.anns_review, kept.review):
            app.query_params["r"] = name
            yield app.run()
        yield app.click("cell", kept.document[1:], "0")
        for name in ("memo.txt", "rota.txt"):
            app.query_params.clear()
            app.query_params["new"] = f"d{Library().scope(documents=[name])[0].document}"
            yield app.run()

    def verify():
        app.text_area[0].set_value(QUESTIONS[0])
        yield app.press("Check")

    def inspector():
        for exchange in kept.exchanges:
            app.query_params["e"] = str(exchange)
            yield app.run()
        for wanted in (kept.passage, "director's salary"):
            yield app.text_input(key="wanted").set_value(wanted).run()
        yield app.press("Run both")

    monkeypatch.setattr(ContextProxy, "cookies", {COOKIE: kept.cookie})
    walks, for_administrators = (
        {"chat": chat, "documents": documents, "review": review, "inspector": inspector, "verify": verify},
        {"access", "settings"},
    )
    pages = {path.stem for path in (Path(__file__).parents[3] / "pages").glob("[a-z]*.py")} - {"navigation"}
    assert pages == walks.keys() | for_administrators
    for page, walk in walks.items():
        app.open(f"{page}.py")
        check()
        for _ in walk():
            check()
    assert [job.job_id for job in Library().uploads.jobs()] == [kept.job]
    assert {Path(page["script_path"]).stem for page in app._registered_pages.values()} == walks.keys()


def all_that_it_gives(corpus, library):
    """Asks a corpus for every revision and passage by number, whoever they belong to."""
    everything, revisions = corpus.only(range(100)), range(1, 30)
    given = [everything.documents, everything.passages(range(1000)), everything.graph.acts.all, everything.families]
    for revision in revisions:
        with suppress(FootnoteError):
            given.append(corpus.text_of(revision).passages())
        for other in revisions:
            with suppress(FootnoteError):
                given.append(corpus.changes_between(other, revision))
    assert everything.keyword_scores({"zq": 1.0}, 5) == {} and library.corpus().keyword_scores({"zq": 1.0}, 5)
    return given


def test_every_method(library, kept, tmp_path):
    view, document, passage = library.seen_by(kept.rights), kept.document, kept.passage
    saved, assistant = view.conversations("bo"), Assistant(library).seen_by(kept.rights)
    refused = {
        "add": [tmp_path],
        "backup": [tmp_path / "all.zip"],
        "export_references": [tmp_path],
        "seen_by": [library.rights],
    }
    refused |= {
        name: [tmp_path] for name in ("sync", "watch", "unwatch", "left_out", "follow_again", "collection_of_folder")
    }
    refused |= {
        name: [document]
        for name in ("describe", "read_again", "fetch_again", "edit_aliases", "passages", "original", "remove", "diff")
    }
    refused |= {"set_versions": [[document]], "page_image": [passage, 1], "original_of": [passage]}
    refused |= {"erase_earlier": ["memo.txt"], "empty_bin": [[library.bin()[0].document_id]]}
    for name, arguments in refused.items():
        with pytest.raises(FootnoteError) as error:
            getattr(view, name)(*arguments)
        assert not leaks(error.value), name
    with pytest.raises(FootnoteError, match="may not"):
        view.add_uploads([("a.txt", b"a")], collection="zq-hr")
    shown = {
        name: getattr(view, name)() for name in ("documents", "collections", "acts", "scope", "watched", "versions")
    } | {
        "evidence": [view.evidence(name) for name in [passage, *kept.earlier_passages]],
        "corpus": all_that_it_gives(view.corpus(), library),
        "bin": view.bin(),
        "revision_before": [view.revision_before(revision) for revision in view.scope()],
        "with_settings": view.with_settings(caution=1).documents(),
        "reviews": view.reviews("bo").grid(view.reviews("bo").get(kept.review)),
        "cases": view.cases("bo").all(),
        "conversations": [saved.exchanges(kept.conversation), saved.history(kept.conversation, 99)],
    }
    assert not any(shown["revision_before"]) and view.erase_earlier("rota.txt") == 0 and view.empty_bin() == []
    assert not leaks(shown) and saved.find("900") == []
    assert not leaks(assistant.why_not(assistant.ask("When is lunch?"), passage))
    with pytest.raises(FootnoteError, match="no longer in the library"):
        assistant.compute(passage, TableQuery())
    show_nothing = {"add_address", "add_uploads", "fill_vectors", "in_use", "restore", "start_background"}
    methods = {name for name, _ in inspect.getmembers(Library, inspect.isfunction) if not name.startswith("_")}
    assert methods == refused.keys() | shown.keys() | show_nothing
