"""What every visitor shares: one library, one assistant and one background thread."""

import atexit
import threading
from pathlib import Path

import streamlit as st

import rag_core
from rag_core import Library, Settings

ASSETS = Path(__file__).parents[2] / "assets"


class Services:
    def __init__(self, settings: Settings) -> None:
        self.library = Library(settings)
        self._assistant: rag_core.Assistant | None = None
        self._making = threading.Lock()
        self.background = self.library.start_background(then=lambda: self.assistant.warm_up())
        atexit.register(self.background.stop)

    @property
    def assistant(self) -> "rag_core.Assistant":
        """Made on first use, so that the first page paints without waiting for its imports."""
        with self._making:
            self._assistant = self._assistant or rag_core.Assistant(self.library)
            return self._assistant


def current() -> Services:
    settings = Settings()
    return _services(settings, (settings.model_dump_json(), settings.key))


@st.cache_resource(show_spinner=False, max_entries=1, on_release=lambda services: services.background.stop())
def _services(_settings: Settings, identity: tuple[str, str | None]) -> Services:
    """Made anew when a setting changes. The local models stay loaded."""
    return Services(_settings)
