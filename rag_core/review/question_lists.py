"""The lists of questions that Footnote ships. Each question is one that it knows how to look for."""

from rag_core.messages import Language
from rag_core.search.clauses.kinds import every_kind

LISTS = {
    "contracts": "parties start term renewal convenience law assignment exclusivity "
    "liability indemnity insurance audit",
    "leases": "parties term rent deposit increase renewal convenience repairs subletting pets utilities entry",
    "policies": "applies owner exceptions violations reviewed retention",
}


def questions_for(name: str, language: Language) -> list[str]:
    kinds = {kind.name: kind for kind in every_kind()}
    return [kinds[word].question[language] for word in LISTS[name].split()]
