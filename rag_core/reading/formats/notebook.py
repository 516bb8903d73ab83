"""Jupyter notebooks: the Markdown, the code, and what the code printed."""

import json
from typing import Any

from rag_core.reading.blocks import Block, Reading
from rag_core.reading.decoding import decode
from rag_core.reading.formats import markdown
from rag_core.reading.html_blocks import blocks_of


def read(data: bytes) -> Reading:
    notebook = json.loads(decode(data))
    language = str(notebook.get("metadata", {}).get("language_info", {}).get("name", ""))
    if "cells" in notebook:
        cells = notebook["cells"]
    else:  # Notebooks in format 3 keep their cells in worksheets.
        cells = [cell for sheet in notebook["worksheets"] for cell in sheet["cells"]]
    blocks: list[Block] = []
    for cell in cells:
        source = "".join(cell.get("source", cell.get("input", "")))
        if cell["cell_type"] == "code":
            blocks.append(Block(source, "code", language=language if language.isalnum() else ""))
            blocks += [block for output in cell.get("outputs", []) for block in _output(output)]
        else:
            blocks += markdown.read(source.encode()).blocks
    return Reading(blocks)


def _output(output: dict[str, Any]) -> list[Block]:
    forms = output.get("data", {})
    if "<table" in (html := "".join(forms.get("text/html", ""))):
        return blocks_of(html)
    error = f"{output['ename']}: {output.get('evalue', '')}" if "ename" in output else ""
    printed = output.get("text", forms.get("text/plain", error))
    return [Block("".join(printed), "code", language="output")]
