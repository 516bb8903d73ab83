import shutil
from pathlib import Path

import pytest
from streamlit.runtime.context import ContextProxy

from rag_core import Library
from rag_core.server.access.accounts import COOKIE, Accounts
from rag_core.server.access.permissions import Permissions
from rag_core.server.access.tokens import Tokens
from tests.releases import make
from tests.server.access.secrets_kept import PASSWORD


@pytest.fixture
def page(app, add, library, monkeypatch):
    add({"pay.txt": "Pay is 100."}, collection="hr", quick=True)
    for name in ("ann", "bo"):
        Accounts(library).set(name, PASSWORD)
    Tokens(library).issue("read", 600, name="<b>Bot</b>")
    monkeypatch.setattr(ContextProxy, "cookies", {COOKIE: Accounts(library).sign_in("ann", PASSWORD)})
    return app.open("access.py")


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def test_access_is_given_and_taken_back(page, library):
    def set_access(level):
        labelled(page.selectbox, "Collection").select("hr")
        labelled(page.multiselect, "People and groups").set_value(["bo"])
        page.radio[0].set_value(level)
        page.press("Set access")
        return Permissions(library).listing()["hr"]

    assert set_access("none") == {"ann": "write"} and "no access of their own" in page.shown
    assert set_access("write") == {"ann": "write", "bo": "write"}
    assert set_access("none") == {"ann": "write"}


def test_groups_are_changed_and_a_token_is_withdrawn(page, library):
    Permissions(library).change_groups("ann", join=["staff"])
    labelled(page.run().selectbox, "Account").select("bo").run()
    labelled(page.multiselect, "Groups").select("staff")
    page.press("Save groups")
    assert Permissions(library).groups()["bo"] == ["staff"] and "&lt;b&gt;Bot" in page.shown
    labelled(page.selectbox, "Token").select(Tokens(library).listed()[0].id)
    assert "Bot" not in page.press("Withdraw").shown and Tokens(library).listed() == []


def test_collections_that_an_upgrade_left_open_are_pointed_out(app, data_folder, monkeypatch):
    shutil.unpack_archive(Path(__file__).parents[1] / "releases" / "0010-folder.zip", data_folder)
    monkeypatch.setattr(ContextProxy, "cookies", {COOKIE: Accounts(Library()).sign_in("ann", make.PASSWORD)})
    assert "before the upgrade: canteen, default" in app.open("access.py").shown
