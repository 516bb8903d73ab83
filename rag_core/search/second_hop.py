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
    """The question is long and has a name in it, and no passage holds all of it."""
    query = results.query
    is_long = sum(weight == 1 for weight in query.terms.values()) >= _FEWEST_TERMS
    if not (is_long and query.language == "en" and names(query.own_words) and results.hits):
        return False
    return results.hits[0].coverage < _COVERED and _has_one_subject_a_file(corpus, results)


def _has_one_subject_a_file(corpus: Corpus, results: Results) -> bool:
    """Following a name leads to the document about it, which among reports or judgments there is not."""
    pages = corpus.readable[results.hits[0].passage.revision].pages or 0
    has_long_reports = any((document.pages or 0) > _MOST_PAGES_ON_ONE_SUBJECT for document in corpus.documents)
    return not (pages > 2 and has_long_reports) and corpus.kinds != {"act", "case"}


def search_from_names(corpus: Corpus, first: Results) -> Results | None:
    """Looks for passages that are about a name in the best ones, and that hold what those left unanswered."""
    report, rarity = Report(), first.query.rarity([hit.terms for hit in first.hits])
    known = {hit.passage.id: hit for hit in first.hits}
    scored: dict[int, tuple[float, Hit, str]] = {}
    with report.stage("keyword"):
        for rank, source in enumerate(first.hits[:_SOURCES]):
            rest = {term: worth for term, worth in rarity.items() if term not in source.terms}
            found = [name for name in names(source.passage.text) if terms(name)][:_MOST_NAMES]
            wanted = {term for name in found for term in terms(name)} - set(terms(source.passage.heading))
            others = corpus.only(revision for revision in corpus.revisions if revision != source.passage.revision)
            candidates = [known.get(p.id) or unscored_hit(p) for p, _ in look_up(others, wanted | rest.keys(), 30)]
            for hit in candidates:
                link, name = max(((_link(name, hit, first), name) for name in found), default=(0, ""))
                score = (link + coverage(rest, hit.terms)) / (1 + 0.25 * rank) if link else 0
                if score > scored.get(hit.passage.id, (_LEAST_SCORE,))[0] and hit not in first.hits[:_KEPT_FIRST]:
                    scored[hit.passage.id] = score, hit, name
    best = sorted(scored.values(), key=lambda each: -each[0])[:_TAKEN]
    if not best:
        return None
    query = replace(first.query, text=", ".join(dict.fromkeys(name for _, _, name in best)))
    return Results(query, [hit for _, hit, _ in best], [], report.seconds)


def merged(first: Results, later: Results) -> Results:
    """The best of the first search keep their places; after them the two take turns."""
    kept = first.hits[:_KEPT_FIRST]
    return replace(first, hits=in_turns(kept, _KEPT_FIRST, in_turns(later.hits, 1, first.hits[_KEPT_FIRST:], 1), 1))


def completing(lead: Candidate, results: Results, second_step: Results) -> Unit | None:
    """The sentence, about a name in the best one, that holds most of what the best one leaves open."""
    rarity = results.query.rarity([hit.terms for hit in results.hits])
    rest = {term: worth for term, worth in rarity.items() if term not in lead.hit.terms}
    named = [set(terms(name)) for name in names(lead.unit.text)]
    hits = [
        hit for hit in [*results.hits[1:3], *second_step.hits] if hit.passage.document != lead.unit.passage.document
    ]
    linked = [hit for hit in hits if any(len(name & _subject(hit)) > len(name | _subject(hit)) / 3 for name in named)]
    scored = [(coverage(rest, terms(unit.text)), unit) for hit in linked for unit in quotable(hit.passage)]
    share, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if share >= _COMPLETES else None


def _subject(hit: Hit) -> set[str]:
    return set(terms(hit.passage.heading.rpartition(" > ")[2] or hit.passage.source.rpartition(".")[0]))


def _link(name: str, hit: Hit, first: Results) -> float:
    """High where the passage is about the name, low where it only mentions it."""
    of_name, title = set(terms(name)), set(terms(hit.passage.heading or hit.passage.source.rpartition(".")[0]))
    if not of_name <= hit.terms:
        return 0
    is_new = not of_name <= first.query.terms.keys()
    return 0.1 * is_new + _TITLE_WORTH * len(of_name & title) / len(of_name | title)
