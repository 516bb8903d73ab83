from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest


class App(AppTest):
    """Most of what the pages show is HTML, which AppTest has no accessor for."""

    @property
    def shown(self):
        assert not self.exception
        return "\n".join(element.proto.body for element in self.main.get("html"))

    def press(self, label):
        return next(button for button in self.button if button.label == label).click().run()

    def ask(self, question):
        return self.chat_input[0].set_value(question).run()


@pytest.fixture
def app():
    app = AppTest.from_file(Path(__file__).parents[2] / "pages" / "navigation.py", default_timeout=200)
    app.__class__ = App
    yield app
    st.cache_resource.clear()  # stops the background thread
