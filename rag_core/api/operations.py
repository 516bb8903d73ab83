"""Health and metrics."""

from fastapi import APIRouter, HTTPException, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from rag_core.answering import metrics
from rag_core.api.guarding import Granted, Shared

open_router = APIRouter(tags=["operations"])
router = APIRouter(tags=["operations"])


@open_router.get("/health")
def health(shared: Shared) -> dict[str, str]:
    """Needs no token, so it says no more than that the catalog can be read."""
    shared.accounts.people()
    return {"status": "ok"}


@router.get("/metrics", response_class=Response)
def prometheus_metrics(grant: Granted, shared: Shared) -> Response:
    if grant.collections is not None:
        raise HTTPException(403, "Metrics cover every collection, and this token does not.")
    metrics.QUEUE.labels("reading").set(sum(not job.is_finished for job in shared.library.uploads.jobs()))
    metrics.QUEUE.labels("embedding").set(sum(each.passages - each.embedded for each in shared.library.documents()))
    return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_LATEST)
