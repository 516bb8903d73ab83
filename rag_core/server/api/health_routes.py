"""Health and metrics."""

from fastapi import APIRouter, HTTPException, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from rag_core.answering import metrics
from rag_core.messages import say
from rag_core.server import services
from rag_core.server.api.token_guard import Shared

open_router = APIRouter(tags=["operations"])
router = APIRouter(tags=["operations"])


@open_router.get("/health")
def health() -> dict[str, str]:
    """Needs no token, so it says no more than that the catalog can be read."""
    services.current().accounts.people()
    return {"status": "ok"}


@router.get("/metrics", response_class=Response)
def prometheus_metrics(shared: Shared) -> Response:
    if not shared.rights.is_admin:
        raise HTTPException(403, say("api.metrics_need_everything"))
    metrics.QUEUE.labels("reading").set(sum(not job.is_finished for job in shared.library.uploads.jobs()))
    metrics.QUEUE.labels("embedding").set(
        sum(document.passages - document.embedded for document in shared.library.documents())
    )
    return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_LATEST)
