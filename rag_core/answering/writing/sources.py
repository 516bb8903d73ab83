"""What the model is given to read beyond the best passages, where its window has room."""

from collections.abc import Iterator

from rag_core.answering.state import State, Tools
from rag_core.storage.records import StoredPassage

_SHARE_OF_WINDOW = 0.7
"""The rest is for the instructions, the conversation and the model's own searches."""
_LABEL_TOKENS = 40
_SHORT_DOCUMENT = 12
"""In passages."""


def with_surroundings(best: dict[int, StoredPassage], state: State, tools: Tools) -> dict[int, StoredPassage]:
    assert tools.writer is not None
    count, sources = tools.writer.model.count, dict(best)
    room = tools.writer.budget * _SHARE_OF_WINDOW - sum(count(each.text) + _LABEL_TOKENS for each in best.values())
    known = {passage.id for passage in best.values()}
    for passage in _by_promise(list(best.values()), state, tools):
        if passage.id not in known:
            if (room := room - count(passage.text) - _LABEL_TOKENS) < 0:
                break
            known.add(passage.id)
            sources[len(sources) + 1] = passage
    return sources


def _by_promise(best: list[StoredPassage], state: State, tools: Tools) -> Iterator[StoredPassage]:
    catalog, hits = tools.library.store.catalog, [hit.passage for hit in state["results"].top()]
    yield from hits[: 2 * len(best)]
    for passage in best:
        yield from catalog.passages_of(passage.revision, passage.position - 1, passage.position + 2)
    for revision in dict.fromkeys(passage.revision for passage in best):
        if len(whole := catalog.passages_of(revision, 0, _SHORT_DOCUMENT + 1)) <= _SHORT_DOCUMENT:
            yield from whole
    yield from hits
