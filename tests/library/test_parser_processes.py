import os
import sys

import pytest

from rag_core import Library, Settings
from tests.files import saved, scan

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")]


@pytest.mark.parametrize(
    ("misdeed", "cause"), [("exec sleep 20", "limit of 3 seconds"), ("kill -SEGV $PPID", "crashed")]
)
def test_a_parser_that_hangs_or_crashes_fails_only_its_own_file(tmp_path, monkeypatch, misdeed, cause):
    """A stand-in for Tesseract stalls the reading process that called it, or crashes it."""
    program = tmp_path / "tesseract"
    program.write_text(f"#!/bin/sh\n{misdeed}\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    files = [("a.txt", b"First."), ("scan.png", saved(scan("Hello"), "PNG")), ("c.txt", b"Last.")]
    results = Library(Settings(max_file_seconds=3)).add_uploads(files, quick=True)
    assert [result.status for result in results] == ["added", "failed", "added"]
    assert cause in results[1].cause
