"""The manual's pages, and the code blocks in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")


def blocks_of(page):
    return FENCE.findall(page.read_text("utf-8"))


def prose_of(page):
    return FENCE.sub("", page.read_text("utf-8"))
