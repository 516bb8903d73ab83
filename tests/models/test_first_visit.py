import threading

from rag_core import Assistant, Library, Settings
from rag_core.models import model_files


def test_it_quotes_by_keyword_while_the_models_download(monkeypatch):
    begun, may_end = threading.Event(), threading.Event()

    def stalled(name, on_progress):
        begun.set()
        may_end.wait(60)
        raise OSError

    monkeypatch.setattr(model_files, "_download", stalled)
    library = Library(Settings(embedder="slow/one", reranker="slow/two"))
    background = library.start_background()
    try:
        assert begun.wait(60)
        library.add_uploads([("rules.txt", b"The car park closes at midnight.\n\nLunch is at noon.")], quick=True)
        answer = Assistant(library).ask("When does the car park close?")
    finally:
        may_end.set()
        background.stop()
    assert "The car park closes at midnight." in answer.answer
    assert any("still downloading" in notice.message for notice in answer.notices)
