import time

import pytest

from rag_core import Assistant, Library
from rag_core.access.accounts import Accounts
from rag_core.access.permissions import Permissions
from rag_core.access.tokens import Tokens
from rag_core.errors import AccessError, InputError
from tests.access.secrets_kept import PASSWORD


@pytest.fixture
def permissions(library, add):
    for name in ("ann", "bo", "cy"):
        Accounts(library).set(name, PASSWORD)
    add({"lunch.txt": "Lunch is at noon."}, quick=True)
    add({"pay.txt": "The director's salary is 900 pounds."}, collection="hr", quick=True)
    return Permissions(library)


def view(name):
    return (library := Library()).seen_by(Permissions(library).rights_of(name))


def test_a_collection_is_open_until_its_first_grant_and_never_opens_again_by_itself(permissions, library, footnote):
    def readers():
        return [name for name in ("ann", "bo", "cy") if "hr" in view(name).collections()]

    assert readers() == ["ann", "bo", "cy"]
    with pytest.raises(InputError, match="group:everyone"):
        permissions.revoke("hr", ["bo"])
    assert footnote("access", "grant", "HR", "--group", "People Team").stdout == "hr: group:people team (read)\n"
    assert readers() == ["ann"]
    assert footnote("user", "groups", "Bo", "--join", "people team").stdout == "people team\n"
    assert readers() == ["ann", "bo"]
    assert footnote("access", "revoke", "hr", "--group", "people team").stdout == "hr: administrators only\n"
    permissions.grant("hr", ["cy"], "write")
    Accounts(library).remove("cy")
    Accounts(library).set("cy", PASSWORD)
    assert readers() == ["ann"]
    assert permissions.listing() == {"default": {"group:everyone": "write"}, "hr": {}}


def test_reading_is_not_writing(permissions, library):
    permissions.grant("hr", ["bo"], "read")
    bo = view("bo")
    for change in (
        lambda: bo.remove("pay.txt"),
        lambda: bo.read_again("pay.txt"),
        lambda: bo.describe("pay.txt", collection="default"),
        lambda: bo.describe("lunch.txt", collection="hr"),
        lambda: bo.uploads.add([("pay.txt", b"Nothing.")], collection="hr"),
    ):
        with pytest.raises(AccessError, match="may not"):
            change()
    bo.add_uploads([("pay.txt", b"Another file of that name.")], quick=True)
    assert b"900" in bo.original("d2") and len(library.documents()) == 3


def test_a_private_collection_is_its_owners_alone_and_goes_with_the_account(permissions, library, data_folder):
    [diary] = view("bo").add_uploads([("diary.txt", b"A quetzal.")], collection="~bo", quick=True)
    assert ["~bo" in view(name).collections() for name in ("ann", "bo", "cy", None)] == [False, True, False, False]
    with pytest.raises(InputError, match="private"):
        permissions.grant("~bo", ["cy"], "read")
    view("bo").describe(diary.document_id, collection="default")
    assert view("cy").original("diary.txt") == b"A quetzal."
    view("bo").describe(diary.document_id, collection="~bo")
    view("bo").uploads.add([("later.txt", b"Another quetzal.")], collection="~bo")
    Accounts(library).remove("bo")
    assert not [path for path in data_folder.rglob("*") if path.is_file() and b"quetzal" in path.read_bytes()]


def test_a_shared_collection_never_becomes_private_by_its_name(permissions, add, library):
    add({"old.txt": "Shared."}, collection="~di", quick=True)
    Accounts(library).set("di", PASSWORD)
    assert view("di").rights.private_collection == "~di~" and "~di" in view("bo").collections()


def test_saved_answers_close_and_open_with_access_even_once_the_document_is_erased(permissions, library):
    saved = view("bo").conversations("bo")
    exchange = saved.add_question(saved.start("Pay").conversation_id, question := "What is the director's salary?")
    saved.set_answer(exchange, Assistant(view("bo")).ask(question))

    def is_open():
        return "900" in view("bo").conversations("bo").exchange(exchange).model_dump_json(
            exclude={"answer": {"seconds", "trace"}}
        )

    permissions.grant("hr", ["cy"], "read")
    assert not is_open()
    library.remove("pay.txt")
    assert not is_open()
    permissions.grant("hr", ["bo"], "read")
    assert is_open()


def test_tokens_are_named_listed_and_withdrawn_one_by_one(permissions, library, footnote):
    tokens = Tokens(library)
    released = tokens.sign("api", {"jti": "0a1b", "scope": "read", "collections": ["hr"]}, 600)
    bot, unused = footnote("token", "--name", "Chat bot", "--user", "bo").stdout.strip(), tokens.issue("read", 600)
    assert (tokens.grant(released).collections, tokens.grant(bot).account) == (("hr",), "bo")
    rows = [line.split("\t") for line in footnote("token", "--list").stdout.splitlines()]
    assert sorted((row[1], row[2], row[4].startswith(f"last used {time.strftime('%Y')}")) for row in rows) == [
        ("(no name)", "read all", False),
        ("(no name)", "read hr", True),
        ("Chat bot", "read all as bo", True),
    ]
    assert footnote("token", "--withdraw", "chat bot").returncode == 0 and tokens.withdraw("0a1b")
    theirs = tokens.issue("read", 600, account="cy")
    Accounts(library).remove("cy")
    for token in (bot, released, theirs):
        with pytest.raises(AccessError, match="withdrawn"):
            tokens.grant(token)
    assert [each.id for each in tokens.listed()] == [tokens.grant(unused).jti]


def test_a_token_never_reaches_further_than_its_account(permissions, library):
    tokens = Tokens(library)
    permissions.grant("hr", ["bo"], "read")
    grant = tokens.grant(tokens.issue("write", 600, ["hr", "~ann"], account="bo"))
    rights = permissions.rights_of_token(grant)
    assert [rights.may_read(name) for name in ("hr", "default", "~ann")] == [True, False, False]
    assert not rights.may_write("hr")
    permissions.revoke("hr", ["bo"])
    assert not permissions.rights_of_token(grant).may_read("hr")
