"""A second search, for a question whose answer lies with someone or something that the first results only name."""

from dataclasses import replace

from rag_core.library.corpus import Corpus
from rag_core.search.candidates import Report, look_up, unscored_hit
from rag_core.search.hits import Hit
from rag_core.search.hybrid import Results, in_turns
from rag_core.search.query import coverage
from rag_core.search.sentences import Candidate
from rag_core.search.units import Unit, quotable
from rag_core.text.particulars import names
from rag_core.text.terms import terms

_FEWEST_TERMS = 5
_COVERED = 0.85
_SOURCES = 3
_MOST_NAMES = 12
_TAKEN = 3
_KEPT_FIRST = 2
_TITLE_WORTH = 0.5
_LEAST_SCORE = 0.3
_COMPLETES = 0.2
_MOST_PAGES_ON_ONE_SUBJECT = 20


def may_take_two_steps(corpus: Corpus, results: Results) -> bool:
    """Says whether to search again: the question is long, has a name in it, and the best passage lacks some of it."""
    query = results.query
    is_long = sum(weight == 1 for weight in query.terms.values()) >= _FEWEST_TERMS
    if not (is_long and query.language == "en" and names(query.own_words) and results.hits):
        return False
    return results.hits[0].coverage < _COVERED and _has_one_subject_a_file(corpus, results)


def _has_one_subject_a_file(corpus: Corpus, results: Results) -> bool:
    """Following a name helps only if a document is about that name, which is not so among reports or judgments."""
    pages = corpus.readable[results.hits[0].passage.revision].pages or 0
    has_long_reports = any((document.pages or 0) > _MOST_PAGES_ON_ONE_SUBJECT for document in corpus.documents)
    return not (pages > 2 and has_long_reports) and corpus.kinds != {"act", "case"}


def search_from_names(corpus: Corpus, first: Results) -> Results | None:
    """Looks for passages that are about a name in the best ones, and that contain what those left unanswered."""
    report = Report()
    rarity = first.query.rarity([hit.terms for hit in first.hits])
    first_hits = {hit.passage.id: hit for hit in first.hits}
    scored: dict[int, tuple[float, Hit, str]] = {}
    with report.stage("keyword"):
        for rank, source in enumerate(first.hits[:_SOURCES]):
            unanswered = {term: worth for term, worth in rarity.items() if term not in source.terms}
            source_names = [name for name in names(source.passage.text) if terms(name)][:_MOST_NAMES]
            name_terms = {term for name in source_names for term in terms(name)} - set(terms(source.passage.heading))
            others = corpus.only(revision for revision in corpus.revisions if revision != source.passage.revision)
            matches = look_up(others, name_terms | unanswered.keys(), 30)
            candidates = [first_hits.get(passage.id) or unscored_hit(passage) for passage, _ in matches]
            for hit in candidates:
                link, name = max(((_link(name, hit, first), name) for name in source_names), default=(0, ""))
                score = (link + coverage(unanswered, hit.terms)) / (1 + 0.25 * rank) if link else 0
                score_to_beat = scored[hit.passage.id][0] if hit.passage.id in scored else _LEAST_SCORE
                if score > score_to_beat and hit not in first.hits[:_KEPT_FIRST]:
                    scored[hit.passage.id] = score, hit, name
    best = sorted(scored.values(), key=lambda scored_hit: -scored_hit[0])[:_TAKEN]
    if not best:
        return None
    query = replace(first.query, text=", ".join(dict.fromkeys(name for _, _, name in best)))
    return Results(query, [hit for _, hit, _ in best], [], report.seconds)


def merged(first: Results, later: Results) -> Results:
    """Merges two searches. The best hits of the first keep their places, and after them the two take turns."""
    leading = first.hits[:_KEPT_FIRST]
    alternating = in_turns(later.hits, 1, first.hits[_KEPT_FIRST:], 1)
    return replace(first, hits=in_turns(leading, _KEPT_FIRST, alternating, 1))


def completing(lead: Candidate, results: Results, second_step: Results) -> Unit | None:
    """Finds the sentence, about a name in the best one, that contains most of what the best one leaves unanswered."""
    rarity = results.query.rarity([hit.terms for hit in results.hits])
    unanswered = {term: worth for term, worth in rarity.items() if term not in lead.hit.terms}
    terms_by_name = [set(terms(name)) for name in names(lead.unit.text)]
    hits = [
        hit for hit in [*results.hits[1:3], *second_step.hits] if hit.passage.document != lead.unit.passage.document
    ]
    linked = [
        hit for hit in hits if any(len(name & _subject(hit)) > len(name | _subject(hit)) / 3 for name in terms_by_name)
    ]
    scored = [(coverage(unanswered, terms(unit.text)), unit) for hit in linked for unit in quotable(hit.passage)]
    share, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if share >= _COMPLETES else None


def _subject(hit: Hit) -> set[str]:
    return set(terms(hit.passage.heading.rpartition(" > ")[2] or hit.passage.source.rpartition(".")[0]))


def _link(name: str, hit: Hit, first: Results) -> float:
    """Scores a passage high if it is about the name, low if it only mentions it, and 0 if it lacks it."""
    name_terms = set(terms(name))
    title_terms = set(terms(hit.passage.heading or hit.passage.source.rpartition(".")[0]))
    if not name_terms <= hit.terms:
        return 0
    new_name_bonus = 0 if name_terms <= first.query.terms.keys() else 0.1
    return new_name_bonus + _TITLE_WORTH * len(name_terms & title_terms) / len(name_terms | title_terms)
