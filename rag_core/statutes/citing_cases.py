"""Lists the documents that cite a provision, each with the words in which it does."""

from rag_core.library.corpus import Corpus
from rag_core.messages import Language, listed, say
from rag_core.quoting.drafts import Draft, Line
from rag_core.schemas import Notice
from rag_core.search.law.lookup import Entry, citing_documents, name_of
from rag_core.search.units import units_of
from rag_core.storage.records import LiveRevision, Quote, StoredPassage
from rag_core.storage.reference_rows import StoredMention

_REACH = 170
"""At most this many characters of a sentence are quoted on either side of the mention."""


def count_line(entry: Entry, scope: list[LiveRevision], language: Language) -> Line:
    count = sum(document.kind == "case" for document, _ in citing_documents(entry, scope))
    total = sum(document.kind == "case" for document in scope)
    return Line(say("legal.cited_by", language, provision=entry.target, count=count, total=total), "computed")


def listing(entry: Entry, corpus: Corpus, language: Language, most: int | None = None) -> Draft:
    scope = corpus.documents
    documents = citing_documents(entry, scope)
    passages = {passage.id: passage for passage in corpus.passages(mention.passage for _, mention in documents)}
    section = Draft([count_line(entry, scope, language)])
    for is_case in (True, False):
        group = [
            (document, mention)
            for document, mention in documents
            if (document.kind == "case") == is_case and mention.passage in passages
        ]
        if group and not is_case:
            section.lines.append(Line(say("legal.other_documents", language, count=len(group)), "computed"))
        for document, mention in group[:most]:
            section.lines.extend(_item(document, _around(passages[mention.passage], mention)))
    unsure = {mention.revision for mention in entry.unsure} - {document.id for document, _ in documents}
    if names := [document.source for document in scope if document.id in unsure]:
        message = say("legal.act_unclear", language, provision=entry.target.label, names=listed(names, language))
        section.notices.append(Notice(code="act_unclear", message=message))
    return section


def _item(document: LiveRevision, quote: Quote) -> list[Line]:
    """Returns a list item with a document's name and quote. Dots show where the quote starts or ends mid-sentence."""
    bounds = {place for unit in units_of(quote.passage) for place in (unit.start, unit.end)}
    name = f"{name_of(document)}:" if quote.start in bounds else f"{name_of(document)}: …"
    lines = [Line(name, layout="item", prefix="- "), Line(quote.text, "quoted", (quote,), "continuation")]
    if quote.end not in bounds:
        lines.append(Line("…", layout="continuation"))
    return lines


def _around(passage: StoredPassage, mention: StoredMention) -> Quote:
    """Quotes the sentences around a mention, cut at a space where they reach too far."""
    units = [unit for unit in units_of(passage) if unit.end > mention.start - 8 and unit.start < mention.end + 3]
    start, end = (units[0].start, units[-1].end) if units else (mention.start, mention.end)
    if start < mention.start - _REACH:
        start = passage.text.find(" ", mention.start - _REACH, mention.start) + 1 or mention.start
    if end > mention.end + _REACH:
        end = max(mention.end, passage.text.rfind(" ", mention.end, mention.end + _REACH))
    return Quote(passage, start, end)
