"""An answer, or a whole conversation, as Markdown that carries its own sources."""

from collections.abc import Iterable

from rag_core.messages import known, say
from rag_core.schemas import Answer, Exchange
from rag_core.text.markdown import as_escaped_markdown, as_typed

_LONGEST_QUOTE = 300


def with_sources(answer: Answer, *, with_quotes: bool = False) -> str:
    language = known(answer.trace.language)
    lines = [f"- {say('answers.note', language, message=as_typed(notice.message))}" for notice in answer.notices]
    for citation in answer.citations:
        line = f"- [{citation.n}] {as_typed(citation.place_in(language))}"
        line += f" <{citation.address}>" if citation.address else ""
        if with_quotes:
            quote = " ".join(citation.quote.split())
            ellipsis = "…" if len(quote) > _LONGEST_QUOTE else ""
            line += f": “{as_typed(quote[:_LONGEST_QUOTE])}{ellipsis}”"
        lines.append(line)
    return "\n\n---\n".join(filter(None, [as_escaped_markdown(answer.sentences, language), "\n".join(lines)]))


def transcript(title: str, exchanges: Iterable[Exchange]) -> str:
    parts = [f"# {as_typed(title)}"]
    for exchange in exchanges:
        parts += [
            f"## {as_typed(' '.join(exchange.question.split()))}",
            with_sources(exchange.answer, with_quotes=True) if exchange.answer else as_typed(exchange.reply),
        ]
    return "\n\n".join(parts) + "\n"
