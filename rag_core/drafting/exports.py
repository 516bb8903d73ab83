"""An answer, or a whole conversation, as Markdown that carries its own sources."""

import re
from collections.abc import Iterable

from rag_core.drafting.drafts import as_markdown
from rag_core.messages import Language, known, say
from rag_core.schemas import Answer, Exchange, Sentence

_MARKUP = re.compile(r"[\\*_<>\[\]~$#&]")
_CODE = re.compile(r"(?<![`\\])(`[^`\n]+`)(?!`)")
_LONGEST_QUOTE = 300


def as_typed(text: str) -> str:
    """A viewer would otherwise fetch an image link, or run a tag, that a document merely contains."""
    pieces = _CODE.split(text)
    return "".join(
        piece if n % 2 else _MARKUP.sub(r"\\\g<0>", piece).replace("`", "\\`") for n, piece in enumerate(pieces)
    )


def with_sources(answer: Answer, *, with_quotes: bool = False) -> str:
    language = known(answer.trace.language)
    lines = [f"- {say('answers.note', language, message=as_typed(notice.message))}" for notice in answer.notices]
    for citation in answer.citations:
        quote = " ".join(citation.quote.split())
        shown = f": “{as_typed(quote[:_LONGEST_QUOTE])}{'…' * (len(quote) > _LONGEST_QUOTE)}”" if with_quotes else ""
        lines.append(f"- [{citation.n}] {as_typed(citation.place_in(language))}{shown}")
    return "\n\n---\n".join(filter(None, [as_escaped_markdown(answer.sentences, language), "\n".join(lines)]))


def as_escaped_markdown(sentences: Iterable[Sentence], language: Language) -> str:
    return as_markdown([each if each.layout == "code" else _as_markup(each) for each in sentences], language)


def _as_markup(sentence: Sentence) -> Sentence:
    text = "**".join(as_typed(piece).replace("\\\\|", "\\|") for piece in sentence.around_emphasis())
    return sentence.model_copy(update={"text": text})


def transcript(title: str, exchanges: Iterable[Exchange]) -> str:
    parts = [f"# {as_typed(title)}"]
    for each in exchanges:
        parts += [
            f"## {as_typed(' '.join(each.question.split()))}",
            with_sources(each.answer, with_quotes=True) if each.answer else as_typed(each.reply),
        ]
    return "\n\n".join(parts) + "\n"
