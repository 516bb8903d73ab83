"""Checks each thing that Footnote depends on, and says how to mend it."""

import shutil
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rag_core.agent.small_tasks import try_connection
from rag_core.errors import FootnoteError
from rag_core.extras import install_command
from rag_core.guardrails.judge_trial import is_left_to_the_local_check
from rag_core.library.backups import damaged_originals, in_brief
from rag_core.library.library import Library
from rag_core.library.upkeep import repair_index
from rag_core.messages import joined, say
from rag_core.models.backends.runtime import has_torch, seems_to_have_gpu
from rag_core.models.embedder import Embedder
from rag_core.models.loading import LocalModel, NoTorchError
from rag_core.models.local_models import Entailer
from rag_core.models.model_files import local_folder
from rag_core.models.reader import reader_named
from rag_core.reading import ocr
from rag_core.settings import Settings

_LEAST_FREE_MB = 500


class Diagnosis(NamedTuple):
    subject: str
    state: Literal["ok", "warning", "failed"]
    message: str


def examine(settings: Settings) -> Iterator[Diagnosis]:
    try:
        yield from _examine_store(Library(settings))
    except FootnoteError as error:
        yield Diagnosis("store", "failed", say("doctor.store_failed", cause=error))
    models: dict[str, LocalModel] = {
        "embedder": Embedder(settings.embedder, runtime=settings.runtime),
        "reranker": reader_named(settings.reranker, settings.runtime),
    }
    if settings.llm and is_left_to_the_local_check(settings):
        models["checker"] = Entailer(settings.checker, settings.runtime)
    yield from (_examine_model(job, model) for job, model in models.items())
    if settings.runtime == "auto" and seems_to_have_gpu() and not has_torch():
        yield Diagnosis("gpu", "warning", say("doctor.gpu_unused", command=install_command("torch")))
    if remedy := ocr.remedy():
        yield Diagnosis("ocr", "warning", say("doctor.ocr_missing", remedy=remedy))
    else:
        yield Diagnosis("ocr", "ok", say("doctor.ocr_ready"))
    if not settings.llm:
        yield Diagnosis("language model", "ok", say("doctor.no_model"))
        return
    works, message = try_connection(settings)
    if works:
        yield Diagnosis("language model", "ok", message)
    else:
        yield Diagnosis("language model", "failed", joined([message, say("doctor.check_model")]))


def _examine_store(library: Library) -> Iterator[Diagnosis]:
    store, documents = library.store, library.documents()
    if problems := store.database.problems():
        yield Diagnosis("catalog", "failed", say("doctor.catalog_damaged", cause=problems[0]))
        return
    yield Diagnosis("catalog", "ok", say("doctor.documents", place=store.database.place, count=len(documents)))
    if lost := damaged_originals(store):
        yield Diagnosis("originals", "failed", say("doctor.originals_lost", damage=in_brief(lost)))
    elif unknown := store.originals.stored() - store.unused_originals.needed().keys():
        yield Diagnosis("originals", "warning", say("doctor.unknown_originals", count=len(unknown)))
    else:
        yield Diagnosis("originals", "ok", say("doctor.originals_whole"))
    if library.is_read_only:
        yield Diagnosis("disk", "warning", say("doctor.read_only", folder=store.folder))
        return
    index_message = say("doctor.index_rebuilt" if repair_index(store) else "doctor.index_whole")
    if waiting := sum(document.passages - document.embedded for document in library.documents()):
        index_message = joined([index_message, say("doctor.vectors_waiting", count=waiting)])
    yield Diagnosis("index", "warning" if waiting else "ok", index_message)
    if (free_mb := shutil.disk_usage(store.folder).free // 2**20) >= _LEAST_FREE_MB:
        yield Diagnosis("disk", "ok", say("doctor.disk_free", free=free_mb))
    else:
        yield Diagnosis("disk", "warning", say("doctor.disk_low", free=free_mb))


def _examine_model(job: str, model: LocalModel) -> Diagnosis:
    if not (folder := local_folder(model.name)):
        return Diagnosis(
            job,
            "warning",
            say("doctor.model_absent", name=model.name, setting=job.upper()),
        )
    try:
        model.load()
    except NoTorchError as error:
        return Diagnosis(job, "failed", str(error))
    except FootnoteError as error:
        return Diagnosis(job, "failed", say("doctor.model_broken", cause=error, folder=folder))
    if model.has_fallen_to_torch:
        return Diagnosis(job, "warning", say("models.on_torch", name=model.name))
    return Diagnosis(job, "ok", say("doctor.model_loads", name=model.name))
