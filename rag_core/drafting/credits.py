"""Says whose words a quote is, by its document's class."""

from rag_core.drafting.drafts import Line
from rag_core.messages import Language, say
from rag_core.storage.records import StoredPassage


def credit(passage: StoredPassage, language: Language, *, always: bool = False) -> list[Line]:
    """Nothing for an `about` document with no author, unless sources must be told apart."""
    kind, author = passage.document_class, passage.author
    work = ", ".join(str(part) for part in (passage.title or passage.source, passage.year) if part)
    if kind == "about" and not author:
        return [Line(say("answers.according_to", language, name=work))] if always else []
    if kind in ("trace", "library"):  # its author is part of its provenance
        work = say("answers.work_by", language, work=work, author=author) if author else work
    return [
        Line(say(f"answers.credit_{kind}", language, work=work, author=author or say("answers.the_subject", language)))
    ]
