"""What a search found, and how sure we are that it answers."""

from dataclasses import dataclass, field

from rag_core.schemas import Certainty
from rag_core.search.hybrid import Results
from rag_core.search.law.inquiry import Inquiry
from rag_core.search.law.lookup import Lookup
from rag_core.search.sentences import Candidate
from rag_core.search.versions_named import VersionsNamed
from rag_core.storage.records import LiveRevision, Quote, StoredPassage


@dataclass(frozen=True)
class Evidence:
    results: Results
    certainty: Certainty = "none"
    chance: float = 0
    """The chance that the best sentence answers."""
    signals: dict[str, float] = field(default_factory=dict)
    answering_words: Quote | None = None
    is_near: bool = False
    """The best sentence is near enough for a language model to try, since the model may search for what is missing."""

    searched: list[LiveRevision] = field(default_factory=list)
    """The documents in scope, without the versions that the query did not mean."""
    versions: VersionsNamed = field(default_factory=VersionsNamed)
    rephrased: str | None = None
    """The query with its spelling corrected, or in a statute's terms."""
    is_about_a_clause: bool = False
    second_hop: Results | None = None
    inquiry: Inquiry | None = None
    """What the query asks of acts and cases. It is None where the scope has neither."""
    lookup: Lookup | None = None
    """What the reference graph holds on the provisions that the query names by number."""

    @property
    def sentences(self) -> list[Candidate]:
        """The ranked sentences, best first."""
        return self.results.sentences

    @property
    def sources(self) -> list[StoredPassage]:
        return [hit.passage for hit in self.results.top()]

    @property
    def subject(self) -> str:
        return self.results.query.text

    @property
    def is_by_number(self) -> bool:
        """Says whether the reference graph settles the question, by showing that the provision exists or does not."""
        return self.lookup is not None and self.lookup.settles_it(search_found_any=self.certainty != "none")
