"""Answers that were saved without a certainty get one, and their traces get today's names for the steps."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_STEPS = {
    "make_standalone": "classify",
    "parse_references": "classify",
    "look_up_graph": "search",
    "rephrase": "search",
    "follow_names": "search",
    "read_through": "summarise",
    "go_through": "survey",
    "quote_provisions": "quote",
    "list_cases": "quote",
}


def upgrade() -> None:
    connection = op.get_bind()
    for number in connection.scalars(sa.text("SELECT id FROM exchanges WHERE answer IS NOT NULL")).all():
        stored = connection.scalar(sa.text("SELECT answer FROM exchanges WHERE id = :id"), {"id": number})
        answer = json.loads(stored)
        if "certainty" in answer:
            continue
        answer["certainty"] = _certainty(answer)
        # These signals belonged to a way of judging that has gone, and nothing can explain them any more.
        answer["trace"] |= {"steps": _steps(answer["trace"]["steps"]), "evidence": {}}
        change = sa.text("UPDATE exchanges SET answer = :answer WHERE id = :id")
        connection.execute(change, {"answer": json.dumps(answer, ensure_ascii=False), "id": number})


def _certainty(answer: dict[str, Any]) -> str | None:
    if answer["refused"]:
        return "none"
    if answer["route"]["type"] == "chitchat":
        return None
    return "unsure" if any(notice["code"] == "loose_match" for notice in answer["notices"]) else "sure"


def _steps(stored: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Neighbouring steps that are one today have their times added."""
    steps: list[dict[str, Any]] = []
    for step in stored:
        name = _STEPS.get(step["name"], step["name"])
        if steps and steps[-1]["name"] == name:
            steps[-1]["seconds"] += step["seconds"]
        else:
            steps.append({"name": name, "seconds": step["seconds"]})
    return steps
