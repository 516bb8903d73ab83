"""Fits the weights that find a kind of clause in a contract, and reports on each kind by a fit that left it out.

    python -m benchmarks.fitting.clauses WORK COLLECTION

Each question of the collection names one document in `documents`.
"""

import json
import statistics
import sys
from pathlib import Path

from benchmarks.fitting import regression
from benchmarks.fitting.examples import OPENING, Collection, Example, Labelled
from rag_core.models import weights
from rag_core.models.local_models import probability
from rag_core.models.weights import linear_score
from rag_core.search.clauses.judging import certainty_of, find_clause
from rag_core.search.clauses.scanning import with_chances
from rag_core.search.query import parse
from rag_core.search.sentences import Candidate

_CLAUSE = "wording other_wording own_words title_words named length centrality contrast title_closeness".split()
_RIGHT = ["score", "share"]
_THERE = ["own_words", "centrality", "contrast", "named"]

Seen = list[tuple[Example, list[Candidate]]]


def _by_kind(collection: Collection) -> dict[str, Seen]:
    """Groups the questions, each with its candidate sentences, by the kind of clause that they ask for."""
    library = collection.assistant.library
    seen: dict[str, Seen] = {}
    for example in collection.examples:
        if clause := find_clause(library.corpus(documents=example.documents), parse(example.question)):
            seen.setdefault(clause.asked.kind.name, []).append((example, clause.evidence.sentences))
    return seen


def _labelled(example: Example, candidate: Candidate) -> Labelled:
    is_right = example.answerable and example.is_answered_by(candidate.unit.text[: OPENING - 40])
    return Labelled({**candidate.signals, "share": candidate.chance}, is_right)


def _leads(seen: Seen, clause: dict[str, float]) -> list[Labelled]:
    """Labels the sentence that the `clause` weights rank first for each question."""
    return [_labelled(example, with_chances(candidates, clause)[0]) for example, candidates in seen]


def _all_labelled(seen: Seen) -> list[list[Labelled]]:
    return [[_labelled(example, candidate) for candidate in candidates] for example, candidates in seen]


def _fitted(kinds: list[Seen]) -> dict[str, dict[str, float]]:
    clause = regression.choice([_all_labelled(seen) for seen in kinds], _CLAUSE)
    leads = [_leads(seen, clause) for seen in kinds]
    # These are the same sentences, labelled by whether the document has such a clause at all.
    there = [
        [lead._replace(is_right=example.answerable) for (example, _), lead in zip(seen, kind_leads, strict=True)]
        for seen, kind_leads in zip(kinds, leads, strict=True)
    ]
    return {
        "clause": clause,
        "clause_right": regression.odds(leads, _RIGHT),
        "clause_there": regression.odds(there, _THERE),
    }


def main(work: Path, folder: Path) -> None:
    kinds = _by_kind(Collection(folder, work))
    outcomes = []
    for name, seen in kinds.items():
        fitted = _fitted([other for other_name, other in kinds.items() if other_name != name])
        for (example, _), lead in zip(seen, _leads(seen, fitted["clause"]), strict=True):
            chance_right = probability(linear_score(lead.signals, fitted["clause_right"]))
            chance_there = probability(linear_score(lead.signals, fitted["clause_there"]))
            outcomes.append((example.answerable, lead.is_right, certainty_of(chance_right, chance_there, lead.signals)))
    with_clause = [(is_right, certainty) for is_there, is_right, certainty in outcomes if is_there]
    shares = {
        "first_sentence_right": [is_right and certainty != "none" for is_right, certainty in with_clause],
        "sure_and_right": [is_right and certainty == "sure" for is_right, certainty in with_clause],
        "right_when_sure": [is_right for _, is_right, certainty in outcomes if certainty == "sure"],
        "declined_missing": [certainty != "sure" for is_there, _, certainty in outcomes if not is_there],
        "absent_when_not_found": [not is_there for is_there, _, certainty in outcomes if certainty == "none"],
        "not_found_when_absent": [certainty == "none" for is_there, _, certainty in outcomes if not is_there],
    }
    print(json.dumps({name: round(statistics.mean(values), 3) for name, values in shares.items() if values}))
    shipped = weights.shipped().model_copy(update=_fitted(list(kinds.values())))
    weights.FILE.write_text(shipped.model_dump_json(indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
