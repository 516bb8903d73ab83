"""`python -m benchmarks.outlines FILE...` compares the headings that Footnote finds with those that a file states.

A PDF states them in its bookmarks, and is read with its bookmarks and tags removed. Any other file states them in its
styles, and is read as the PDF that LibreOffice prints of it, with the same removed.
"""

import re
import subprocess
import tempfile
from collections import Counter
from io import BytesIO
from pathlib import Path

import click
import pypdfium2 as pdfium
from markdown_it import MarkdownIt

from rag_core.library.parsing import parse
from rag_core.reading import read_flat
from rag_core.text.normalising import letters


def stated_and_hidden(file: Path) -> tuple[list[str], bytes]:
    if file.suffix == ".pdf":
        data = file.read_bytes()
        stated = [bookmark.get_title() for bookmark in pdfium.PdfDocument(data).get_toc()]
    else:
        data = printed(file)
        blocks = read_flat(file.name, file.read_bytes()).blocks
        stated = [block.text for block in blocks if block.kind == "heading" and not block.by_type]
    bare = pdfium.PdfDocument.new()
    bare.import_pages(pdfium.PdfDocument(data))
    bare.save(hidden := BytesIO())
    return stated, hidden.getvalue()


def printed(file: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        if file.suffix == ".md":
            text = re.sub(r"(?s)\A---\n.*?\n---\n| *\{:? *#[^}]*\}", "", file.read_text("utf-8"))
            html = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image").render(text)
            file = Path(folder, "page.html")
            file.write_text(f'<html><meta charset="utf-8"><body>{html}', "utf-8")
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder, str(file)]
        subprocess.run(command, check=True, capture_output=True)
        return Path(folder, f"{file.stem}.pdf").read_bytes()


def found_in(name: str, data: bytes) -> list[str]:
    headings: list[str] = []
    before: list[str] = []
    for chunk in parse(name, data).chunks:
        path = chunk.heading.split(" > ") if chunk.heading else []
        headings += [title for level, title in enumerate(path, 1) if path[:level] != before[:level]]
        before = path
    return headings


def keys(headings: list[str]) -> Counter[str]:
    """Headings agree if their letters do, whatever number stands before them."""
    return Counter(letters(re.sub(r"(?i)^\W*(?:section |clause |article )?[\d.]*", "", text)) for text in headings)


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(files: tuple[Path, ...]) -> None:
    scores: dict[str, list[float]] = {}
    for file in files:
        stated, hidden = stated_and_hidden(file)
        found = found_in(f"{file.stem}.pdf", hidden)
        agreed = (keys(stated) & keys(found)).total()
        f1 = 2 * agreed / max(1, len(stated) + len(found))
        for group in ("all", "PDF" if file.suffix == ".pdf" else "printed"):
            scores.setdefault(group, []).append(f1)
        click.echo(f"{f1:.2f}  {agreed} of {len(stated)} stated, {len(found)} found  {file.name}")
    for group, each in scores.items():
        click.echo(f"{group}: mean F1 {sum(each) / len(each):.3f} on {len(each)} documents")


if __name__ == "__main__":
    main()
