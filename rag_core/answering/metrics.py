"""What answers cost and how they end, for Prometheus and the log. It is only ever fetched, never sent."""

import logging

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from rag_core.models.token_counts import estimate
from rag_core.schemas import Answer

REGISTRY = CollectorRegistry()
_SECONDS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)

STEPS = Histogram(
    "footnote_step_seconds", "Time of each step of the workflow", ["step"], buckets=_SECONDS, registry=REGISTRY
)
ANSWERS = Counter("footnote_answers", "Answers, by route and outcome", ["route", "outcome"], registry=REGISTRY)
SENTENCES = Counter("footnote_sentences", "Sentences shown, by their support", ["support"], registry=REGISTRY)
UNSUPPORTED = Counter("footnote_unsupported_sentences", "A model's sentences that failed the check", registry=REGISTRY)
TOKENS = Counter(
    "footnote_tokens", "Language model tokens, estimated where the server gives no count", ["kind"], registry=REGISTRY
)
QUEUE = Gauge(
    "footnote_ingest_queue", "Files waiting to be read, and passages waiting for a vector", ["stage"], registry=REGISTRY
)

logger = logging.getLogger(__name__)


def record(answer: Answer) -> None:
    outcome = "declined" if answer.refused else "answered"
    ANSWERS.labels(answer.route.type, outcome).inc()
    for step in answer.trace.steps:
        STEPS.labels(step.name).observe(step.seconds)
    for sentence in answer.sentences:
        SENTENCES.labels(sentence.support).inc()
    UNSUPPORTED.inc(sum(check.support == "unsupported" for check in answer.trace.checks))
    TOKENS.labels("prompt").inc(sum(call.prompt_tokens for call in answer.trace.model_calls))
    TOKENS.labels("reply").inc(sum(call.reply_tokens or estimate(call.reply) for call in answer.trace.model_calls))
    facts = {"route": answer.route.type, "outcome": outcome, "seconds": round(answer.seconds, 3)}
    logger.info("answer", extra={"facts": facts | {"notices": [notice.code for notice in answer.notices]}})
