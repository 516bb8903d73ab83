"""The Footnote app. Start it with `footnote serve`, or `streamlit run app.py`."""

import gc
import sys
from pathlib import Path

import streamlit as st

from rag_core.server.api.hosting import additions

# The imports of the first answer make many objects that live to the end, so garbage is looked for less often.
gc.set_threshold(200_000)

# The pages import their widgets from this folder, wherever it is installed.
sys.path.insert(0, str(Path(__file__).parent))

# With the entry script inside `pages/`, Streamlit offers no way to open a page around it.
app = st.App(Path(__file__).parent / "pages" / "navigation.py", **additions(lambda: st.get_option("server.address")))
