"""A restore goes back to older documents, and not to older passwords."""

import pytest

from rag_core import Library
from rag_core.errors import AccessError
from rag_core.server.access.accounts import Accounts
from rag_core.server.access.tokens import Tokens

OLD, NEW = "the old password", "the new password"


@pytest.fixture
def backup(library, add, tmp_path):
    """Since it was made, bo has been removed, ann has changed her password and a token has been withdrawn."""
    add({"a.txt": "Lunch is at noon."}, quick=True)
    for name in ("ann", "bo"):
        Accounts(library).set(name, OLD)
    token = Tokens(library).issue("read", 600, name="bot")
    library.backup(file := tmp_path / "all.zip")
    Accounts(library).remove("bo")
    Accounts(library).set("ann", NEW)
    Tokens(library).withdraw("bot")
    library.store.database.engine.dispose()
    return file, token


def test_nobody_who_was_shut_out_gets_back_in(backup, footnote):
    file, token = backup
    done = footnote("restore", file, "--replace")
    assert done.returncode == 0 and "stay as they were" in done.stderr and ": bo." in done.stderr
    accounts = Accounts(Library())
    assert accounts.people() == [("ann", True)] and accounts.sign_in("ann", NEW)
    for attempt in (lambda: accounts.sign_in("ann", OLD), lambda: Tokens(Library()).grant(token)):
        with pytest.raises(AccessError):
            attempt()


def test_the_backups_accounts_come_back_when_asked_for_or_on_a_new_machine_and_are_named(backup, footnote, tmp_path):
    file, _ = backup
    elsewhere = footnote("restore", file, FOOTNOTE_DATA=str(tmp_path / "new"))
    asked_for = footnote("restore", file, "--replace", "--old-access")
    assert all("These accounts can sign in" in done.stderr and "bo" in done.stderr for done in (elsewhere, asked_for))
    assert Accounts(Library()).sign_in("bo", OLD)
