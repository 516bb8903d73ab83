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
    """A set of fields. Make it before its widgets, and give each widget `key(field)` and the value `fields[field]`."""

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
                # There is no edit. If the widget shows an outdated value, a new generation gives it a new key.
                generation = before.generation + 1 if shown != value else before.generation
                self._seen[field] = _Seen(value, generation)
            else:
                self.edits[field] = shown
                if value != before.value:
                    self.clashes[field] = value

    def __getitem__(self, field: str) -> Any:
        return self.edits.get(field, self._stored[field])

    def key(self, field: str) -> str:
        generation = self._seen[field].generation
        key = f"{field}-{self._name}"
        return f"{key}-{generation}" if generation else key

    def propose(self, values: Mapping[str, Any]) -> None:
        """Fills the values in from the next run on, as if the person had typed them."""
        self._proposed |= values
        self._seen |= {field: _Seen(self._seen[field].value, self._seen[field].generation + 1) for field in values}

    def settle(self) -> None:
        """Marks the edits as stored or given up. From the next run on, the widgets follow the store again."""
        self._mark_seen(self.edits)

    def pass_clashes(self) -> None:
        """Marks the clashes as shown to the person, so that they are not reported again."""
        self._mark_seen(self.clashes)

    def _mark_seen(self, values: Mapping[str, Any]) -> None:
        self._seen |= {field: self._seen[field]._replace(value=value) for field, value in values.items()}
