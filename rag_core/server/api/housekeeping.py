"""Open WebUI also asks its model for a chat's title, tags and follow-ups. Those are not questions for the documents."""

import json
import re
import textwrap

_TASK = re.compile(r"\s*### Task:")
_QUERY = re.compile(r"<user_query>\s*(.*?)\s*</user_query>", re.S)
_ASKED = re.compile(r"^USER: *(.+)", re.M)
_NOTHING = {"tags": [], "follow_ups": [], "queries": [], "text": ""}


def question_in(message: str) -> str:
    """With files of its own attached, it wraps the question in a task."""
    found = _QUERY.findall(message) if _TASK.match(message) else None
    return found[-1] if found else message


def reply_to(message: str) -> str | None:
    """It reads from the JSON only the field that it asked for. The title is the chat's first question."""
    if not _TASK.match(message):
        return None
    task, _, history = message.partition("<chat_history>")
    asked = _ASKED.search(history)
    title = textwrap.wrap(asked[1], 60)[:1] if asked else []
    named = {name: value for name, value in _NOTHING.items() if f'"{name}"' in task}
    return json.dumps(named or {"title": "".join(title) or "Footnote"}, ensure_ascii=False)
