"""An answer's sentences as Markdown: as they are, or escaped for a viewer that would follow what they contain."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from rag_core.messages import Language, say
from rag_core.schemas import Sentence, blocks_of

_BOLD = re.compile(r"\*\*(\S[^*]*)\*\*")
_STYLED = re.compile(r"(`[^`]+`|\*\*\S[^*]*\*\*|(?<![\w*])\*[^\s*](?:[^*]*[^\s*])?\*(?![\w*]))")
_MARKUP = re.compile(r"[\\*_<>\[\]~$#&`]")
_CODE_SPAN = re.compile(r"(?<!`)(`[^`\n\r]+`)(?!`)")
_LINK_OR_TAG = re.compile(r"<|\]\(")


class StyledText(NamedTuple):
    text: str
    style: Literal["plain", "bold", "italic", "code"] = "plain"


def runs_of(sentence: Sentence) -> list[StyledText]:
    """A model's sentence has the styles of its Markdown. A quote stays as typed, with the words that answer in bold."""
    if sentence.support != "quoted" and sentence.emphasis is None:
        return styled(sentence.text)
    pieces = sentence.around_emphasis()
    if any(piece.count("~~") % 2 for piece in pieces):  # The bold would cut through struck-out text.
        pieces = [sentence.text]
    return [
        run for n, piece in enumerate(pieces) for run in ([StyledText(piece, "bold")] if n % 2 else with_code(piece))
    ]


def styled(text: str) -> list[StyledText]:
    runs = []
    for n, piece in enumerate(_STYLED.split(text)):
        if n % 2 == 0:
            runs.append(StyledText(piece))
        elif piece.startswith("**"):
            runs.append(StyledText(piece[2:-2], "bold"))
        else:
            runs.append(StyledText(piece[1:-1], "code" if piece.startswith("`") else "italic"))
    return [run for run in runs if run.text]


def with_code(text: str) -> list[StyledText]:
    pieces = re.split(r"`([^`]+)`", text)
    return [StyledText(piece, "code" if n % 2 else "plain") for n, piece in enumerate(pieces) if piece]


def as_markdown(sentences: Sequence[Sentence], language: Language) -> str:
    def with_marks(sentence: Sentence, cited: list[int]) -> str:
        mark = "".join(f"[{n}]" for n in cited)
        if sentence.support == "unsupported":
            key = "answers.contradicted" if sentence.finding == "contradicted" else "answers.unsupported"
            mark = f"{say(key, language)} {mark}".strip()
        return _written(sentence, mark)

    return _laid_out(sentences, with_marks, line_break="  \n")


def as_plain_text(sentences: Sequence[Sentence]) -> str:
    """Gives the text alone, to paste into a message: no citation markers, no marks of ours, and no styles."""

    def plain(sentence: Sentence, cited: list[int]) -> str:
        if sentence.layout == "code":
            return sentence.text
        words = "".join(run.text for run in runs_of(sentence))
        is_row = sentence.layout.endswith("row")
        return _written(sentence.model_copy(update={"text": words}), "") if is_row else sentence.prefix + words

    return _laid_out(sentences, plain, line_break="\n")


def _laid_out(sentences: Sequence[Sentence], write: Callable[[Sentence, list[int]], str], line_break: str) -> str:
    gaps = {"continuation": " ", "line": line_break, "row": "\n"}
    text = previous_layout = ""
    for (first, first_cited), *rest in blocks_of(sentences):
        if previous_layout:
            text += "\n" if first.layout == previous_layout == "item" else "\n\n"
        text += write(first, first_cited)
        text += "".join(gaps[sentence.layout] + write(sentence, cited) for sentence, cited in rest)
        previous_layout = first.layout
    return text


def _written(sentence: Sentence, markers: str) -> str:
    if sentence.layout == "code":
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", sentence.text))])
        return f"{fence}{sentence.prefix}\n{sentence.text}\n{fence}\n{markers}".rstrip()
    if sentence.layout.endswith("row"):
        row = f"{sentence.text.removesuffix('|')}{markers} |" if markers else sentence.text
        columns = len(re.findall(r"(?<!\\)\|", sentence.text)) - 1
        rule = "\n|" + " --- |" * columns
        return row + rule if sentence.layout == "header_row" else row
    text = f"**{sentence.text}**" if sentence.layout == "heading" else sentence.prefix + sentence.text
    return f"{text} {markers}".rstrip()


def as_typed(text: str) -> str:
    """Escapes the text, since a viewer would fetch an image or run a tag that a document merely contains.

    A code span stays one only if it would be harmless outside one too. A table's cell or a bare web address can cut a
    span in two, and viewers differ in when they do.
    """
    pieces = _CODE_SPAN.split(text)
    return "".join(
        piece if n % 2 and not _LINK_OR_TAG.search(piece) else _MARKUP.sub(r"\\\g<0>", piece)
        for n, piece in enumerate(pieces)
    )


def as_escaped_markdown(sentences: Iterable[Sentence], language: Language) -> str:
    return as_markdown([_escaped(sentence) for sentence in sentences], language)


def _escaped(sentence: Sentence) -> Sentence:
    if sentence.layout == "code":  # only the name of its language stands outside the fence
        return sentence.model_copy(update={"prefix": re.sub(r"[^\w+#.-]", "", sentence.prefix)})
    is_models_own = sentence.support != "quoted" and sentence.emphasis is None
    text = "**".join(map(as_typed, _BOLD.split(sentence.text) if is_models_own else sentence.around_emphasis()))
    if sentence.layout.endswith("row"):  # a bar within a cell was escaped already
        text = text.replace("\\\\|", "\\|")
    prefix = sentence.prefix if re.fullmatch(r"\s*\* ", sentence.prefix) else as_typed(sentence.prefix)
    return sentence.model_copy(update={"text": text, "prefix": prefix})
