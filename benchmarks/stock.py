"""The two pipelines that Footnote is measured against, as someone would assemble them from the libraries' manuals.

default  chunks of 1,000 characters, all-MiniLM-L6-v2 and vector search: what the popular chat apps ship.
tuned    the same chunks, a multilingual embedder, hybrid search, and Footnote's own reranker over the best 20.

python -m benchmarks.stock default|tuned add FOLDER      (into FOOTNOTE_DATA)
python -m benchmarks.stock default|tuned ask --batch FILE
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lancedb
import pypdfium2
from langchain_text_splitters import RecursiveCharacterTextSplitter
from sentence_transformers import CrossEncoder, SentenceTransformer

from rag_core import Settings

CANDIDATES = 20


class Stock:
    def __init__(self, kind: str) -> None:
        self._is_tuned = {"default": False, "tuned": True}[kind]
        name = "paraphrase-multilingual-MiniLM-L12-v2" if self._is_tuned else "all-MiniLM-L6-v2"
        self._embedder: Any = SentenceTransformer(f"sentence-transformers/{name}")
        self._database = lancedb.connect(os.environ["FOOTNOTE_DATA"])

    def add(self, folder: Path) -> None:
        chunks = list(_chunks(folder))
        for chunk, vector in zip(chunks, self._vectors([chunk["text"] for chunk in chunks]), strict=True):
            chunk["vector"] = vector
        table = self._database.create_table("stock", chunks, mode="overwrite")
        if self._is_tuned:
            table.create_fts_index("text")

    def ask(self, questions: list[str]) -> Iterator[dict[str, Any]]:
        table = self._database.open_table("stock")
        reranker = CrossEncoder(Settings.model_fields["reranker"].default) if self._is_tuned else None
        for question in questions:
            start = time.perf_counter()
            rows = self._search(table, reranker, question)
            passages = [{"source": row["source"], "page": row["page"], "text": row["text"]} for row in rows]
            yield {"passages": passages, "seconds": time.perf_counter() - start}

    def _search(self, table: Any, reranker: Any, question: str) -> list[dict[str, Any]]:
        [vector] = self._vectors([question])
        if reranker is None:
            return list(table.search(vector).limit(CANDIDATES).to_list())
        words = question.replace('"', " ")  # A quoted phrase would need an index of positions.
        rows = table.search(query_type="hybrid").text(words).vector(vector).limit(CANDIDATES).to_list()
        scores = reranker.predict([(question, row["text"]) for row in rows])
        return [rows[n] for n in (-scores).argsort()]

    def _vectors(self, texts: list[str]) -> Any:
        return self._embedder.encode(texts, normalize_embeddings=True)


def _chunks(folder: Path) -> Iterator[dict[str, Any]]:
    splitter = RecursiveCharacterTextSplitter(chunk_size=1000, chunk_overlap=100)
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        is_pdf = path.suffix.lower() == ".pdf"
        texts = _pdf_pages(path) if is_pdf else [path.read_bytes().decode(errors="replace")]
        for page, text in enumerate(texts, 1):
            yield from ({"source": path.name, "page": page, "text": piece} for piece in splitter.split_text(text))


def _pdf_pages(path: Path) -> list[str]:
    with pypdfium2.PdfDocument(path) as document:
        return [page.get_textpage().get_text_range() for page in document]


if __name__ == "__main__":
    stock = Stock(sys.argv[1])
    input_path = Path(sys.argv[-1])
    if sys.argv[2] == "add":
        stock.add(input_path)
    else:
        for reply in stock.ask([json.loads(line)["question"] for line in input_path.read_bytes().splitlines()]):
            print(json.dumps(reply))
