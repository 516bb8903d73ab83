"""Open WebUI also asks its model for a chat's title, tags and follow-ups. Those are not questions for the documents."""

import json
import re
import textwrap

_TASK = re.compile(r"\s*### Task:")
_QUERY = re.compile(r"<user_query>\s*(.*?)\s*</user_query>", re.S)
_USER_LINE = re.compile(r"^USER: *(.+)", re.M)
_EMPTY_FIELDS = {"tags": [], "follow_ups": [], "queries": [], "text": ""}


def question_in(message: str) -> str:
    """Returns the user's question. Open WebUI wraps it in a task when files of its own are attached."""
    queries = _QUERY.findall(message) if _TASK.match(message) else None
    return queries[-1] if queries else message


def reply_to(message: str) -> str | None:
    """Returns the JSON reply to a housekeeping task, or None if the message is not one.

    Open WebUI reads only the field that it asked for. The title is the chat's first question.
    """
    if not _TASK.match(message):
        return None
    task, _, history = message.partition("<chat_history>")
    if empty_fields := {name: value for name, value in _EMPTY_FIELDS.items() if f'"{name}"' in task}:
        return json.dumps(empty_fields, ensure_ascii=False)
    first_question = _USER_LINE.search(history)
    lines = textwrap.wrap(first_question[1], 60) if first_question else []
    return json.dumps({"title": lines[0] if lines else "Footnote"}, ensure_ascii=False)
