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
        "Lunch is at **noon**. [1] It costs 9 pounds. ![x](http://127.0.0.1:9/x.png)",
    ]
    assert "refused the key" in app.press("Test the connection").shown
    assert "The model replied" in app.press("Test the connection").shown and "found 0 of 8" in app.shown
    assert Settings().llm is None
    app.press("Save")
    assert (Settings().llm, Settings().key) == ("openai:scripted", "sk-secret-0123456789")

    shown = app.switch_page("chat.py").run().ask("When is lunch?").shown
    assert "<strong>noon</strong>" in shown
    assert '<span class="fn-unsupported">It costs 9 pounds.' in shown
    assert "<img" not in shown
    assert "The number 9 is not in the evidence." in app.switch_page("inspector.py").run().shown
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


def test_a_key_lists_the_providers_models_and_one_is_saved_with_its_window(app, server):
    server.listing = [{"id": "small"}, {"id": "large"}]
    app.open("settings.py").radio[0].set_value("anthropic").run()
    field(app, "Address").set_value(server.settings()["llm_url"]).run()
    field(app, "Key").set_value("secret-0123456789").run()
    assert app.selectbox("chosen_model").options == ["large", "small"]
    app.selectbox("chosen_model").set_value("large").run().number_input[0].set_value(50_000).run().press("Save")
    assert (Settings().llm, Settings().llm_window, Settings().key) == ("anthropic:large", 50_000, "secret-0123456789")
    assert field(app.radio[0].set_value("gemini").run(), "Key").value == "" and len(server.lookups) == 1


def test_the_empty_chat_offers_a_key_in_the_environment_without_using_it(app, server, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "secret-0123456789")
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", server.settings("ollama")["llm_url"])
    assert "AZURE_OPENAI_API_KEY is set" in app.run().shown
    assert app.press("Add a language model").title[0].value == "Settings"
    app.switch_page("settings.py").radio[0].set_value("azure").run()
    assert (server.lookups, Settings().llm) == ([], None)
    assert app.press("List its models").selectbox("chosen_model").options == ["scripted"]
