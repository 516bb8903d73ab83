import time

import pytest

from rag_core import Assistant, Library
from rag_core.errors import AccessError, FootnoteError, InputError
from rag_core.server.access.accounts import Accounts
from rag_core.server.access.permissions import Permissions
from rag_core.server.access.tokens import Tokens
from rag_core.storage.schema import OWNED_TABLES, metadata
from tests.server.access.secrets_kept import PASSWORD


@pytest.fixture
def permissions(library, add):
    for name in ("ann", "bo", "cy"):
        Accounts(library).set(name, PASSWORD)
    add({"lunch.txt": "Lunch is at noon."}, quick=True)
    add({"pay.txt": "The director's salary is 900 pounds."}, collection="hr", quick=True)
    Permissions(library).grant("default", ["group:everyone"], "write")
    return Permissions(library)


def view(name):
    return (library := Library()).seen_by(Permissions(library).rights_of(name))


def test_a_collection_is_closed_until_it_is_granted_and_never_opens_by_itself(permissions, library, footnote):
    def readers():
        return [name for name in ("ann", "bo", "cy") if "hr" in view(name).collections()]

    assert readers() == ["ann"]
    with pytest.raises(InputError, match="administrators"):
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
    assert view("di").rights.private_collection == "~di~" and "~di" in view("ann").collections()


def test_saved_answers_close_and_open_with_access(permissions):
    permissions.grant("hr", ["bo"], "read")
    saved = view("bo").conversations("bo")
    exchange = saved.add_question(saved.start("Pay").conversation_id, question := "What is the director's salary?")
    saved.set_answer(exchange, Assistant(view("bo")).ask(question))

    def is_open():
        return "900 pounds" in view("bo").conversations("bo").exchange(exchange).model_dump_json()

    permissions.revoke("hr", ["bo"])
    assert not is_open()
    permissions.grant("hr", ["bo"], "read")
    assert is_open()


def test_a_new_collection_is_for_its_maker_and_the_administrators(permissions):
    view("bo").add_uploads([("plan.txt", b"The plan is secret.")], collection="plans", quick=True)
    assert ["plans" in view(name).collections() for name in ("ann", "bo", "cy")] == [True, True, False]
    for typed in ("plans", "PLANS"):
        with pytest.raises(AccessError, match="may not"):
            view("cy").add_uploads([("plan.txt", b"Mine now.")], collection=typed, quick=True)


def test_what_was_there_before_sign_in_goes_to_the_first_administrator(library, add):
    [diary] = add({"diary.txt": "A quetzal came by."}, quick=True)
    review = library.reviews().start("Birds", ["Which bird?"], [diary.document_id])
    for name in ("ann", "bo"):
        Accounts(library).set(name, PASSWORD)
    assert view("bo").documents() == []
    with pytest.raises(FootnoteError):
        view("bo").remove(diary.document_id)
    assert view("ann").original("diary.txt") and view("ann").reviews("ann").get(review).title == "Birds"
    view("bo").add_uploads([("mine.txt", b"Mine.")], quick=True)
    assert view("bo").collections() == ["~bo"]


def test_a_removed_persons_work_never_reaches_the_next_of_that_name(permissions, library):
    library.reviews("bo").start("Mine", ["Who?"], ["d1"])
    library.conversations("bo").start("Mine")
    Accounts(library).remove("bo")
    Accounts(library).set("bo", PASSWORD)
    assert library.reviews("bo").all() == [] and library.conversations("bo").find() == []
    assert set(OWNED_TABLES) == {table for table in metadata.tables.values() if "owner" in table.c}


def test_the_last_administrator_and_the_last_account_go_only_by_force(permissions, library, footnote):
    assert "only administrator" in footnote("user", "remove", "ann").stderr
    assert [footnote("user", "remove", name).returncode for name in ("bo", "cy", "ann")] == [0, 0, 1]
    assert Accounts(library).person(None) is None
    assert footnote("user", "remove", "ann", "--force").returncode == 0 and Accounts(library).people() == []


def test_with_accounts_a_token_must_say_what_it_reaches(permissions, footnote):
    refused = footnote("token")
    assert (refused.returncode, refused.stdout) == (2, "") and "--all" in refused.stderr
    for reach in (["--all"], ["--user", "bo"], ["--collection", "hr"]):
        assert footnote("token", *reach).stdout.count(".") == 2


def test_a_token_that_is_not_listed_is_refused(library):
    tokens = Tokens(library)
    with pytest.raises(AccessError, match="not on this library's list"):
        tokens.grant(tokens.sign("api", {"jti": "0a1b", "scope": "read"}, 600))


def test_a_data_folder_that_was_open_to_all_has_its_contents_closed(library, add, data_folder):
    add({"a.txt": "Lunch is at noon."}, quick=True)
    parts = [data_folder / name for name in ("catalog.sqlite3", "originals", "index")]
    for path in (data_folder, *parts):
        path.chmod(0o755)
    Library()
    assert [path.stat().st_mode & 0o077 for path in parts] == [0, 0, 0]


def test_tokens_are_named_listed_and_withdrawn_one_by_one(permissions, library, footnote):
    tokens = Tokens(library)
    for_hr = tokens.issue("read", 600, ["hr"])
    bot, unused = footnote("token", "--name", "Chat bot", "--user", "bo").stdout.strip(), tokens.issue("read", 600)
    assert (tokens.grant(for_hr).collections, tokens.grant(bot).account) == (("hr",), "bo")
    rows = [line.split("\t") for line in footnote("token", "--list").stdout.splitlines()]
    assert sorted((row[1], row[2], row[4].startswith(f"last used {time.strftime('%Y')}")) for row in rows) == [
        ("(no name)", "read all", False),
        ("(no name)", "read hr", True),
        ("Chat bot", "read all as bo", True),
    ]
    assert footnote("token", "--withdraw", "chat bot").returncode == 0 and tokens.withdraw(tokens.grant(for_hr).jti)
    theirs = tokens.issue("read", 600, account="cy")
    Accounts(library).remove("cy")
    for token in (bot, for_hr, theirs):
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
