"""Checks each thing that Footnote depends on, and says how to mend it."""

import shutil
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rag_core.answering.writing.connection import try_connection
from rag_core.errors import FootnoteError
from rag_core.library.backups import damaged_originals, in_brief
from rag_core.library.library import Library
from rag_core.library.upkeep import repair_index
from rag_core.models.answer_finder import AnswerFinder
from rag_core.models.embedder import Embedder
from rag_core.models.entailer import Entailer
from rag_core.models.files import local_folder
from rag_core.models.loading import ON_TORCH, LocalModel
from rag_core.models.reranker import Reranker
from rag_core.reading import ocr
from rag_core.settings import Settings

_LEAST_FREE_MB = 500


class Finding(NamedTuple):
    subject: str
    state: Literal["ok", "warning", "failed"]
    message: str


def examine(settings: Settings) -> Iterator[Finding]:
    try:
        yield from _store(Library(settings))
    except FootnoteError as error:
        yield Finding(
            "store", "failed", f"{error} Check where the settings put it, or use `footnote restore FILE --replace`."
        )
    models: dict[str, LocalModel] = {
        "embedder": Embedder(settings.embedder, runtime=settings.runtime),
        "reranker": Reranker(settings.reranker, settings.runtime),
        "answer_finder": AnswerFinder(settings.answer_finder, settings.runtime),
    }
    models |= {"checker": Entailer(settings.checker)} if settings.llm else {}
    yield from (_model(job, model) for job, model in models.items())
    yield (
        Finding("ocr", "warning", f"Scans cannot be read in full. {remedy}")
        if (remedy := ocr.remedy())
        else Finding("ocr", "ok", "Tesseract has English and Korean.")
    )
    if not settings.llm:
        yield Finding("language model", "ok", "None is set, so answers are quoted.")
        return
    works, message = try_connection(settings)
    yield Finding(
        "language model",
        "ok" if works else "failed",
        message + " Check FOOTNOTE_LLM, its address and its key." * (not works),
    )


def _store(library: Library) -> Iterator[Finding]:
    store, documents = library.store, library.documents()
    if problems := store.database.problems():
        yield Finding("catalog", "failed", f"It is damaged ({problems[0]}). Use `footnote restore FILE --replace`.")
        return
    yield Finding("catalog", "ok", f"Documents in {store.database.place}: {len(documents):,}.")
    if lost := damaged_originals(store):
        yield Finding("originals", "failed", f"{in_brief(lost)}. Add the files again, or restore a backup.")
    elif unknown := store.originals.stored() - store.loose.needed().keys():
        remedy = "They are never deleted. The catalog may be older than they are: restore a backup, or add them again."
        yield Finding(
            "originals", "warning", f"Stored files that the catalog does not know: {len(unknown):,}. {remedy}"
        )
    else:
        yield Finding("originals", "ok", "Each has its checksum.")
    if library.is_read_only:
        yield Finding("disk", "warning", f"{store.folder} is read-only, so nothing can be added, saved or repaired.")
        return
    was_damaged = repair_index(store)
    waiting = sum(document.passages - document.embedded for document in library.documents())
    vectors = f" Passages with no vector yet: {waiting:,}. The app, or any `footnote add`, computes them." * bool(
        waiting
    )
    yield Finding(
        "index",
        "warning" if waiting else "ok",
        ("It was damaged, and has been rebuilt." if was_damaged else "It is whole.") + vectors,
    )
    free = shutil.disk_usage(store.folder).free // 2**20
    yield Finding(
        "disk",
        "ok" if free >= _LEAST_FREE_MB else "warning",
        f"{free:,} MB are free." + " Make more room." * (free < _LEAST_FREE_MB),
    )


def _model(job: str, model: LocalModel) -> Finding:
    if not (folder := local_folder(model.name)):
        return Finding(
            job,
            "warning",
            f"{model.name} is not on this machine, or not known to be whole. The first question downloads it; "
            f"offline, set FOOTNOTE_{job.upper()} to its folder.",
        )
    try:
        model.load()
    except FootnoteError as error:
        return Finding(job, "failed", f"{error} Replace the files in {folder}.")
    if model.has_fallen_to_torch:
        return Finding(job, "warning", f"{model.name} {ON_TORCH}")
    return Finding(job, "ok", f"{model.name} loads.")
