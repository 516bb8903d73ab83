import time
from pathlib import Path

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from rag_core.server import replies, services


class App(AppTest):
    """Most of what the pages show is HTML, which AppTest has no accessor for. Nor does it run timers."""

    @property
    def shown(self):
        assert not self.exception
        return "\n".join(element.proto.body for element in self.get("html") if element.proto.body[:7] != "<style>")

    def press(self, label):
        return next(button for button in self.button if button.label == label).click().run().settled()

    def ask(self, question):
        return self.chat_input[0].set_value(question).run().settled()

    def click(self, action, on=0, detail=""):
        """As the browser reports a click on a button in our own HTML."""
        self.session_state["click"] = {"action": action, "on": on, "detail": detail}
        return self.run().settled()

    def open(self, page):
        return self.run().switch_page(page).run()

    def settled(self):
        waited = False
        for reply in list(replies._replies.values()):
            waited = reply.is_done.wait(200)
        for _ in range(600):
            if all(job.is_finished for job in services.current().library.uploads.jobs()):
                break
            waited = not time.sleep(0.1)
        return self.run() if waited or "fn-steps" in self.shown else self


@pytest.fixture
def app():
    app = AppTest.from_file(Path(__file__).parents[2] / "pages" / "navigation.py", default_timeout=200)
    app.__class__ = App
    # As in .streamlit/config.toml. With "magic" every run calls `ast.parse`, which on Python 3.11 now and then raises
    # a SystemError if another thread is parsing too, as the app's background thread is at the start.
    config.set_option("runner.magicEnabled", False)
    yield app
    services.stop()
    replies._replies.clear()
