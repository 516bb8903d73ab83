"""The acts and provisions that a question names, and what it wants of them."""

from dataclasses import replace

from rag_core.answering.legal import intent
from rag_core.answering.legal.translated_names import with_translated_names
from rag_core.answering.legal.wording import say
from rag_core.answering.nodes.falling_back import without_graph
from rag_core.answering.planning.plan import Plan
from rag_core.answering.state import State, Tools
from rag_core.answering.summaries.targets import name_terms
from rag_core.errors import StorageError
from rag_core.library.graph import Graph
from rag_core.retrieval.asked_references import parse_references
from rag_core.schemas import Notice
from rag_core.text.terms import terms


def with_references(plan: Plan, state: State, tools: Tools) -> State:
    standalone = plan.standalone
    try:
        graph = Graph(tools.library.store, state["visible"])
    except StorageError as error:
        return without_graph(error, state) | {"plan": plan}
    compares = intent.wants_counterpart(standalone.own_words)
    earlier = "" if standalone.reads_on else standalone.context
    earlier = earlier or "".join([turn.content for turn in state["history"] if turn.role == "user" and compares][-1:])
    asked = parse_references(standalone.own_words, graph.acts, earlier, keeps_acts=compares)
    asked, taken = with_translated_names(asked, standalone.own_words, graph.acts, tools.library.embedder)
    if not asked.named and _names_another_document(asked.rest, state):
        asked = replace(asked, references=[])
    notices = [
        Notice(code="act_assumed", message=say("taken_as", plan.language, name=name, act=act))
        for name, act in taken.items()
    ]
    plan = replace(plan, references=asked, intent=intent.intent_of(asked.rest))
    return {"graph": graph, "plan": plan, "notices": notices}


def _names_another_document(rest: str, state: State) -> bool:
    """A manual has a "section 3" too."""
    asked = set(terms(rest))
    return any(not each.kind and (name := name_terms(each)) and name <= asked for each in state["scope"])
