"""The optional parts of the install, and the command that adds one to the environment that Footnote runs in."""

import sys
from importlib.metadata import distribution
from typing import Literal

from rag_core.messages import say

Extra = Literal["cluster", "torch"]


def install_command(extra: Extra) -> str:
    """Names the extra's packages themselves, so that it works in any folder. uv's environments have no pip."""
    footnote = distribution("footnote-rag")
    requirements = (line.partition(";") for line in footnote.requires or [])
    packages = " ".join(f'"{package.strip()}"' for package, _, condition in requirements if extra in condition)
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if (footnote.read_text("INSTALLER") or "").strip() == "uv":
        return f"uv pip install --python {python} {packages}"
    return f"{python} -m pip install {packages}"


def needs_extra(extra: Extra, what: str) -> str:
    return say("settings.needs_extra", what=what, extra=extra, command=install_command(extra))
