"""Widgets that show stored values. The store owns each value; a widget holds only an edit that is not stored yet.

Streamlit makes a widget anew when its default changes, and drops what was sent to the old one. So each field has a
fixed key, which changes only when the stored value has changed behind the person's back.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import streamlit as st


class _Seen(NamedTuple):
    value: Any
    generation: int


class Fields:
    """Make it before its widgets, and give each `key(field)`, with `fields[field]` as its value."""

    def __init__(self, name: str, stored: Mapping[str, Any]) -> None:
        self._name, self._stored = name, stored
        self._seen: dict[str, _Seen] = st.session_state.setdefault(f"fields-{name}", {})
        self._proposed: dict[str, Any] = st.session_state.setdefault(f"proposed-{name}", {})
        self.edits: dict[str, Any] = {}
        self.clashes: dict[str, Any] = {}
        """What someone else has stored meanwhile, in fields that were edited here too."""
        for field, value in stored.items():
            before = self._seen.setdefault(field, _Seen(value, 0))
            shown = st.session_state.get(self.key(field), self._proposed.get(field, before.value))
            self._proposed.pop(field, None)
            if shown in (value, before.value):
                self._seen[field] = _Seen(value, before.generation + (shown != value))
            else:
                self.edits[field] = shown
                self.clashes |= {field: value} if value != before.value else {}

    def __getitem__(self, field: str) -> Any:
        return self.edits.get(field, self._stored[field])

    def key(self, field: str) -> str:
        generation = self._seen[field].generation
        return f"{field}-{self._name}" + f"-{generation}" * bool(generation)

    def propose(self, values: Mapping[str, Any]) -> None:
        """As if the person had typed them, from the next run on."""
        self._proposed |= values
        self._seen |= {field: _Seen(self._seen[field].value, self._seen[field].generation + 1) for field in values}

    def settle(self) -> None:
        """The edits have been stored, or given up. From the next run on, the widgets follow the store again."""
        self._note(self.edits)

    def pass_clashes(self) -> None:
        """The person has been told of them."""
        self._note(self.clashes)

    def _note(self, values: Mapping[str, Any]) -> None:
        self._seen |= {field: self._seen[field]._replace(value=value) for field, value in values.items()}
