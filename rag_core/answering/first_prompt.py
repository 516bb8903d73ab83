"""Picks what the language model is given before its first word, so that most requests need no call of a tool."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from rag_core.agent import instructions
from rag_core.agent.dialogue import Dialogue, Handout
from rag_core.agent.notes import notes_on
from rag_core.agent.writer import Writer
from rag_core.answering import toolbox
from rag_core.answering.classifying import is_surely_small_talk
from rag_core.answering.state import State
from rag_core.library.corpus import Corpus
from rag_core.messages import listed
from rag_core.quoting.recalling import answers_in, last_cited
from rag_core.search.hybrid import hybrid_search
from rag_core.search.naming import each_named
from rag_core.search.query import parse
from rag_core.search.tool import best_passages
from rag_core.storage.records import LiveRevision, StoredPassage

# These are the most tokens that a first prompt may have, apart from the conversation.
_FOR_A_SMALL_MODEL = 2500
_FOR_A_QUESTION = 5900
_FOR_A_BROAD_REQUEST = 40_000
_FOR_A_SUMMARY = 150_000

_USUAL_REQUEST = 300
"""What a request has beyond this many tokens is not taken from the room for its sources."""

_BROAD = ("summary", "compare", "each", "which", "lacking", "list", "changed", "cases", "rework")
_ABOUT_THE_CONVERSATION = ("rework", "recap")
_SHARE_OF_WINDOW = 0.75
"""The rest is left for the conversation and the results of tools."""
_MOST_FOR_CARDS = 8000
_MOST_NAMED = 12
_MOST_GIVEN_WHOLE = 40
_ANSWERS_RECALLED = 3
_MOST_QUERIES_RECALLED = 4
_TOKENS_FOR_THE_NOTE = 100
_CHARACTERS_A_TOKEN = 6
"""No text has more, so a document that is longer than this allows need not be fetched to see that it does not fit."""


def opened(state: State, writer: Writer, tell: Callable[[str], None]) -> Dialogue:
    """Begins the dialogue. `tell` gets what is being done, where that takes long."""
    corpus, question, model = state.corpus.sealed(), state.request.question, writer.model
    tools = toolbox.tools_for(corpus, can_see=model.abilities.can_see) if model.calls_tools else []
    dialogue = writer.dialogue(state.text, state.history, [tool.offer() for tool in tools], corpus.documents)
    named, must_read = _named(state, corpus), state.request.reading_list(corpus)
    most = _FOR_A_SUMMARY if must_read else _most_tokens(state, writer, named)
    fixed = dialogue.tokens(with_history=False)
    pasted = max(0, dialogue.count(state.text) - _USUAL_REQUEST)
    room = int(min(most + pasted - fixed, (writer.budget - fixed) * _SHARE_OF_WINDOW))
    cards = _cards(state, corpus, dialogue, named, room) if tools else []
    room -= sum(map(dialogue.size_of, cards))
    if must_read:
        passages, note = _all_of(must_read, room, dialogue, writer, corpus, tell)
    else:
        passages, note = _chosen(state, corpus, dialogue, named, room)
    # The best passages get the first numbers. When a prompt is trimmed, the other passages go before the cards do.
    numbers = dialogue.number(passages)
    dialogue.opening = Handout([*numbers[:2], *dialogue.number(cards), *numbers[2:]], note)
    if is_surely_small_talk(question):
        dialogue.opening = Handout(dialogue.number(cards))
    return dialogue


def _most_tokens(state: State, writer: Writer, named: list[LiveRevision]) -> int:
    label = state.request.question.label
    if writer.model.abilities.is_small:
        return _FOR_A_SMALL_MODEL
    is_broad = label in _BROAD or (label == "write" and bool(named))
    return _FOR_A_BROAD_REQUEST if is_broad else _FOR_A_QUESTION


def _named(state: State, corpus: Corpus) -> list[LiveRevision]:
    """Gives the documents that the request names or the asker chose, if there are few."""
    matches = each_named(corpus, list(state.request.question.classification.names))
    meant = [*state.request.documents_meant, *(document for match in matches for document in match.likeliest)]
    chosen = corpus.documents if corpus.is_selection else []
    documents = list({document.id: document for document in meant}.values()) or chosen
    return documents if len(documents) <= _MOST_NAMED else []


def _all_of(
    passages: list[StoredPassage],
    room: int,
    dialogue: Dialogue,
    writer: Writer,
    corpus: Corpus,
    tell: Callable[[str], None],
) -> tuple[list[StoredPassage], str]:
    if len(dialogue.fitting(passages, room)) == len(passages):
        return passages, ""
    names = listed(list(dict.fromkeys(passage.source for passage in passages)), "en")
    introduction = instructions.FROM_NOTES.format(name=names)
    notes = notes_on(passages, room - dialogue.count(introduction), dialogue, writer, corpus.log, tell)
    return [], f"{introduction}\n\n{notes}"


def _chosen(
    state: State, corpus: Corpus, dialogue: Dialogue, named: list[LiveRevision], room: int
) -> tuple[list[StoredPassage], str]:
    """Gives the passages, the most useful first, and a note that says which documents they hold whole."""
    question = state.request.question
    recalled = _recalled(state, corpus, with_queries=bool(dialogue.tools))
    if question.label in _ABOUT_THE_CONVERSATION and recalled:
        return dialogue.fitting(recalled, room), ""
    call = state.request.first_call()
    called = dialogue.fitting(toolbox.run_call(call, corpus).sources if call else [], room * 0.7)
    best = _without_rows(best_passages(state.evidence, corpus), state, dialogue)
    recalled = dialogue.fitting(recalled, room / 2)
    lead = [*recalled, *best] if question.query.context else [*best, *recalled]
    chosen = dialogue.fitting([*called, *lead], room / 3 if named[1:] and not called else room) or best[:1]
    prose = [document for document in named if not document.sheets]
    is_about_a_table = not prose and any(corpus.readable[hit.revision].sheets for hit in state.evidence.sources[:1])
    if is_about_a_table or "passages_per_search" in corpus.settings.model_fields_set:
        return chosen, ""
    spare = room - sum(map(dialogue.size_of, chosen)) - _TOKENS_FOR_THE_NOTE
    more, whole = _filling(prose, chosen, spare, state, corpus, dialogue)
    return [*chosen, *more], f"Given whole: {listed([document.source for document in whole], 'en')}." if whole else ""


def _filling(
    named: list[LiveRevision], given: list[StoredPassage], room: int, state: State, corpus: Corpus, dialogue: Dialogue
) -> tuple[list[StoredPassage], list[LiveRevision]]:
    """Fills the room that is left. Gives the passages, and the documents that they make whole."""
    prose = named or [document for document in corpus.documents if not document.sheets]
    if (everything := _whole(prose, corpus, dialogue, given, room)) is not None:
        return everything, prose
    passages: list[StoredPassage] = []
    whole = []
    for n, document in enumerate(sorted(named, key=lambda document: corpus.text_of(document.id).length())):
        share = room // (len(named) - n)
        if (more := _whole([document], corpus, dialogue, given, share)) is None:
            more = _best_in(document, state, corpus, dialogue, given, share)
        else:
            whole.append(document)
        passages += more
        room -= sum(map(dialogue.size_of, more))
    if named:
        return passages, whole
    room = min(room, _FOR_A_QUESTION)
    likeliest = [corpus.readable[passage.revision] for passage in state.evidence.sources[:1]]
    if (rest := _whole(likeliest, corpus, dialogue, given, room * 2 // 3)) is not None:
        passages, whole = rest, likeliest
    others = _without_rows(list(_by_promise(state, corpus)), state, dialogue)
    return dialogue.fitting([*passages, *(passage for passage in others if passage not in given)], room), whole


def _recalled(state: State, corpus: Corpus, *, with_queries: bool) -> list[StoredPassage]:
    """Gives what the last few answers cited, latest first. A query's result is stored nowhere, so it is run again."""
    sources: list[StoredPassage] = []
    queries: list[str] = []
    for age, answer in enumerate(reversed(answers_in(state.history)[-_ANSWERS_RECALLED:])):
        for sql in (citation.sql for citation in answer.citations if with_queries):
            if sql and sql not in queries and len(queries) < _MOST_QUERIES_RECALLED:
                queries.append(sql)
                call = toolbox.parse_call(toolbox.all_tools(), "query", {"sql": sql})
                sources += toolbox.run_call(call, corpus).sources
        cites_a_passage = any(citation.passage_id.startswith("p") for citation in answer.citations)
        if cites_a_passage or not (age or answer.citations):
            sources += last_cited(corpus, [answer])
    return sources


def _without_rows(passages: list[StoredPassage], state: State, dialogue: Dialogue) -> list[StoredPassage]:
    """A model that can query a sheet gets its card instead of its rows, apart from a passage that surely answers."""
    if not dialogue.tools:
        return passages
    answering = state.evidence.sources[:1] if state.evidence.certainty == "sure" and state.feature is None else []
    return [
        passage
        for passage in passages
        if passage in answering
        or not (state.corpus.readable[passage.revision].sheets and any(part.kind == "row" for part in passage.parts))
    ]


def _whole(
    documents: list[LiveRevision], corpus: Corpus, dialogue: Dialogue, given: list[StoredPassage], room: int
) -> list[StoredPassage] | None:
    """Gives the rest of the documents, or None if that does not fit."""
    texts = [corpus.text_of(document.id) for document in documents]
    most_characters = room * _CHARACTERS_A_TOKEN + sum(len(passage.text) for passage in given)
    if len(texts) > _MOST_GIVEN_WHOLE or sum(text.length() for text in texts) > most_characters:
        return None
    rest = [passage for text in texts for passage in text.passages() if passage not in given]
    return rest if len(dialogue.fitting(rest, room)) == len(rest) else None


def _best_in(
    document: LiveRevision, state: State, corpus: Corpus, dialogue: Dialogue, given: list[StoredPassage], room: int
) -> list[StoredPassage]:
    question = state.request.question
    query = parse(question.classification.subject) if question.classification.subject else question.query
    hits = hybrid_search(corpus.only([document.id]), replace(query, wants_every_version=True)).top()
    return dialogue.fitting((hit.passage for hit in hits if hit.passage not in given), min(room, _FOR_A_QUESTION))


def _by_promise(state: State, corpus: Corpus) -> Iterator[StoredPassage]:
    """Yields the neighbours of the very best passages, where an exception often stands, and then the other hits."""
    for passage in state.evidence.sources[:2]:
        yield from corpus.passages_near(passage, 1, 1)
    yield from (hit.passage for hit in state.evidence.results.hits[:20])


def _cards(
    state: State, corpus: Corpus, dialogue: Dialogue, named: list[LiveRevision], room: int
) -> list[StoredPassage]:
    """Gives the cards of the likeliest documents and, if those are not all, a list of as many others as fit."""
    share = 0.7 if state.evidence.certainty == "none" and state.request.question.label == "passage" else 0.4
    room = int(min(room * share, _MOST_FOR_CARDS))
    found = [corpus.readable[passage.revision] for passage in state.evidence.sources]
    tables = [document for document in corpus.documents if document.sheets]
    likeliest = [
        *named,
        *found[:2],
        *(table for table in found if table.sheets),
        *tables[:10],
        *found,
        *corpus.documents,
    ]
    documents = list({document.id: document for document in likeliest}.values())
    names = toolbox.list_of(documents[:_MOST_GIVEN_WHOLE], len(documents))
    for_cards = room - min(dialogue.size_of(names), room // 3)
    cards: list[StoredPassage] = []
    rest = []
    for document in documents[:_MOST_GIVEN_WHOLE]:
        card = toolbox.card_of(document, corpus)
        if dialogue.size_of(card) <= for_cards:
            cards.append(card)
            for_cards -= dialogue.size_of(card)
        else:
            rest.append(document)
    if len(cards) == len(documents):
        return cards
    room -= sum(map(dialogue.size_of, cards))
    while rest and dialogue.size_of(toolbox.list_of(rest, len(documents))) > room:
        rest.pop()
    return [*cards, toolbox.list_of(rest, len(documents))]
