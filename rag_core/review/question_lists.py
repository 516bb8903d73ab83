"""The lists of questions that Footnote ships. Each question asks for a kind of clause that search knows."""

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
    return [kinds[kind_name].question[language] for kind_name in LISTS[name].split()]
