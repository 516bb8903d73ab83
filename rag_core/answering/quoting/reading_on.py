"""Answers "tell me more" with what follows the last quote."""

from rag_core.answering.planning.follow_ups import Standalone
from rag_core.drafting.drafts import Draft, own_words
from rag_core.drafting.excerpts import excerpt
from rag_core.drafting.quoted_lines import as_lines
from rag_core.messages import Language, say
from rag_core.retrieval.units import Unit, units_of
from rag_core.storage.catalog import Catalog
from rag_core.text.normalising import letters

_ENOUGH = 350
_REACH = 12
"""Passages on either side of the last quote."""


def read_on(standalone: Standalone, catalog: Catalog, language: Language) -> Draft:
    """The rest of the passage and what follows; at the document's end, what came just before."""
    last, said = standalone.last_cited[0], letters(standalone.already_said)
    nearby = catalog.passages_of(last.revision, last.position - _REACH, last.position + _REACH)
    units = [unit for passage in nearby for unit in units_of(passage)]
    unsaid = [unit for unit in units if letters(unit.text) not in said and unit.kind not in ("label", "header_row")]
    onward = [unit for unit in unsaid if unit.passage.position >= last.position]
    onward = onward or [unit for unit in unsaid if unit.passage.heading == last.heading]
    taken: set[Unit] = set()
    for unit in onward:
        if sum(len(each.text) for each in taken) >= _ENOUGH or unit.passage.heading != onward[0].passage.heading:
            break
        section = [each for each in units if each.passage.heading == unit.passage.heading]
        taken |= {each for each in excerpt(unit, section).units if each in unsaid or not each.is_prose}
    if not taken:
        return own_words(say("answers.nothing_more", language), refused=True)
    return Draft(as_lines(sorted(taken, key=lambda unit: unit.place)))


def quote_again(standalone: Standalone) -> Draft:
    """The quotes of the last answer, for a request such as "translate that", which has no subject of its own."""
    said = letters(standalone.last_answer)
    units = units_of(standalone.last_cited[0])
    return Draft(as_lines([unit for unit in units if letters(unit.text) in said] or units[:3]))
