from rag_core import Settings
from tests.scripted import Fail


def field(app, label):
    return next(box for box in app.text_input if box.label == label)


def test_choose_test_save_and_use_a_model(app, add, server):
    add({"a.txt": "Lunch is at noon."})
    assert "No text leaves this machine." in app.run().switch_page("settings.py").run().shown
    app.radio[0].set_value("openai").run()
    field(app, "Model").set_value("scripted").run()
    assert "Text will leave this machine" in app.shown
    field(app, "Address").set_value(server.settings()["llm_url"])
    field(app, "Key").set_value("sk-secret-0123456789").run()
    assert "No text leaves" not in app.shown and "If that is a gateway" in app.shown

    server.replies = [
        Fail(401),
        "OK",
        "Lunch is served at **noon**. [1] It costs 9 pounds. ![x](http://127.0.0.1:9/x.png)",
    ]
    assert "refused the key" in app.press("Test the connection").shown
    assert "The model replied" in app.press("Test the connection").shown
    assert Settings().llm is None
    app.press("Save")
    assert (Settings().llm, Settings().key) == ("openai:scripted", "sk-secret-0123456789")

    shown = app.switch_page("chat.py").run().ask("When is lunch?").shown
    assert "<strong>noon</strong>" in shown
    assert '<span class="fn-unsupported">It costs 9 pounds.' in shown
    assert "<img" not in shown
    assert "No retrieved passage supports it." in app.switch_page("inspector.py").run().shown
    assert field(app.switch_page("settings.py").run(), "Key").value == ""


def test_a_bad_address_and_an_overriding_variable_are_named(app, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_LLM", "ollama:a")
    app.run().switch_page("settings.py").run()
    assert "sets FOOTNOTE_LLM, which wins" in app.shown
    field(app, "Address").set_value("nonsense").run()
    assert "starts with http" in app.shown


def test_an_empty_reply_fails_the_test(app, server, monkeypatch):
    for name, value in server.settings("openai").items():
        monkeypatch.setenv(f"FOOTNOTE_{name.upper()}", str(value))
    server.replies = [" "]
    assert "its reply was empty" in app.open("settings.py").press("Test the connection").shown
