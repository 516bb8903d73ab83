"""What the manual names is there: pages, headings, files, commands, options and settings."""

import re

import pytest

from rag_core import Settings, cli
from tests.docs.pages import PAGES, ROOT, prose_of

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    return {
        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose_of(page))
    }


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (file, anchor)


@each_page
def test_files_and_folders_exist(page):
    for path in re.findall(r"`((?:[a-z_]+/)+(?:[a-z_]+\.py)?)`", prose_of(page)):
        places = ["", "rag_core", "rag_core/models", "tests"]
        is_elsewhere = path in ("originals/", "tables/", "index/", "footnote_app/")
        assert is_elsewhere or any((ROOT / place / path).exists() for place in places), path


@each_page
def test_commands_in_the_text_have_those_options(page):
    for words in map(str.split, re.findall(r"`footnote ([^`]+)`", prose_of(page))):
        command = cli.footnote.commands[words[0]]
        command = command.commands[words[1]] if hasattr(command, "commands") else command
        options = {name for param in command.params for name in [*param.opts, *param.secondary_opts]}
        assert set(re.findall(r"--[a-z-]+", " ".join(words))) <= options, words


def test_every_setting_is_described_and_every_page_is_in_the_readme():
    described, readme = prose_of(ROOT / "docs" / "settings.md"), prose_of(ROOT / "README.md")
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in described] == []
    assert [page.name for page in PAGES if page.name != "README.md" and f"{page.name})" not in readme] == []
