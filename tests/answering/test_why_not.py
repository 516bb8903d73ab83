import pytest

from rag_core import Assistant, Library, Settings

pytestmark = pytest.mark.slow

QUESTION = "When is lunch served in the canteen?"


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    library = Library(Settings(data=tmp_path_factory.mktemp("office")))
    files = {f"menu{n}.txt": f"The canteen serves soup number {n} at lunch." for n in range(60)}
    files |= dict.fromkeys(["lunch.txt", "copy.txt"], "Lunch is served in the canteen at noon.") | {
        "far.txt": "Glaciers carve deep valleys."
    }
    library.add_uploads([(name, text.encode()) for name, text in files.items()])
    library.add_uploads([("other.txt", b"Lunch on the ship is at two.")], collection="ship")
    return Assistant(library)


def test_each_stage_of_search(office):
    answer = office.ask(QUESTION, collection="default")
    candidates = answer.trace.searches[0].candidates
    wanted = {
        "cited": "canteen at noon",
        "reading": "served on the roof",
        "scope": "on the ship",
        "search": "Glaciers carve",
        "duplicate": next(candidate.passage_id for candidate in candidates if candidate.duplicate_of),
        "fusion": candidates[10].passage_id,
    }
    assert {stage: office.why_not(answer, phrase).stage for stage, phrase in wanted.items()} == {
        stage: stage for stage in wanted
    }


def test_a_passage_that_the_reranker_put_lower(office):
    answer = office.ask(QUESTION)
    lower = [candidate for candidate in answer.trace.searches[0].candidates if candidate.rerank_score is not None][-1]
    loss = office.why_not(answer, lower.passage_id)
    assert (loss.stage, f"{lower.rerank_score:.2f}" in loss.explanation) == ("rerank", True)


def test_routing_and_declining(office):
    assert office.why_not(office.ask("Hello!"), "canteen at noon").stage == "routing"
    cautious = Assistant(office.library.with_settings(caution=20))
    assert office.why_not(cautious.ask(QUESTION), "canteen at noon").stage == "decline"


def test_the_prompt_and_the_models_choice(office, scripted):
    assistant = scripted(
        "Lunch is served in the canteen at noon. [1]",
        data=office.library.settings.data,
        llm_window=1800,
        passages_per_search=20,
    )
    answer = assistant.ask(QUESTION, [{"role": role, "content": "Hello. " * 130} for role in ("user", "assistant")])
    [call] = answer.trace.model_calls
    assert assistant.why_not(answer, call.trimmed[0]).stage == "prompt"
    assert assistant.why_not(answer, call.sources[2]).stage == "choice"


def test_a_document_added_after_the_question(add, assistant):
    add({"a.txt": "Tea is free."})
    answer = assistant.ask(QUESTION)
    add({"b.txt": "Lunch is served at noon."})
    assert assistant.why_not(answer, "served at noon").stage == "added_later"


def test_after_a_replacement_it_goes_by_the_trace(add, assistant):
    add({"a.txt": "Lunch is served in the canteen at noon. Tea is free."})
    answer = assistant.ask(QUESTION)
    add({"a.txt": "Lunch is served in the canteen at one. Tea is free."})
    stages = {"at noon": "cited", "Tea is free": "cited", "at one": "added_later", "on the roof": "unknown"}
    assert {phrase: assistant.why_not(answer, phrase).stage for phrase in stages} == stages


def test_the_order_follows_from_the_trace(office):
    answer = office.ask("What is the price of the soup?")
    places = [answer.place_of(passage.passage_id)[1] for passage in answer.passages]
    rule = {
        "best_sentence": lambda _: (0, 0),
        "chance": lambda c: (1, -c.chance),
        "fusion": lambda c: (2, c.fused_rank),
    }
    assert places == sorted(places, key=lambda each: rule[each.placed_by](each))


def test_erasing_another_document_changes_no_reason_and_no_rank(add, library, assistant):
    rooms = "".join(f"# Room {n}\n\nLunch is not served in room {n}.\n\n" for n in range(30))
    add({"a.txt": "Lunch is at noon.", "gone.txt": "Lunch was moved from eleven.", "rooms.md": rooms})
    saved = library.conversations()
    exchange = saved.add_question(saved.start("Lunch").conversation_id, "When is lunch?")
    answer = assistant.ask("When is lunch?")
    answer = answer.model_copy(update={"citations": [each for each in answer.citations if each.source == "a.txt"]})
    saved.set_answer(exchange, answer)
    ids = [passage.passage_id for passage in library.passages("rooms.md")]
    before = [(answer.place_of(name)[0], assistant.why_not(answer, name).explanation) for name in ids]
    library.remove("gone.txt")
    answer = saved.exchange(exchange).answer
    assert "gone.txt" not in answer.trace.model_dump_json()
    assert [(answer.place_of(name)[0], assistant.why_not(answer, name).explanation) for name in ids] == before
