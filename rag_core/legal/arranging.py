"""Sets a model's checked sentences out as a summary, the applicable provisions and the relevant cases."""

from dataclasses import replace

from rag_core.drafting.drafts import Line
from rag_core.messages import Language, say

_SUMMARY_SENTENCES = 2


def arranged(lines: list[Line], language: Language) -> list[Line]:
    """By what each sentence cites, whatever headings the model wrote. A part with no sentence is left out."""
    if not any(quote.passage.kind for line in lines for quote in line.quotes):
        return lines
    parts: dict[str, list[Line]] = {"summary": [], "provisions": [], "cases": []}
    current = "summary"
    for line in (line for line in lines if line.quotes or line.support != "framing" or not _is_label(line)):
        in_summary = current == "summary" and (
            not parts[current] or (line.layout == "continuation" and len(parts[current]) < _SUMMARY_SENTENCES)
        )
        kinds = {quote.passage.kind for quote in line.quotes}
        part = current if in_summary or not kinds - {None} else "provisions" if "act" in kinds else "cases"
        parts[part].append(
            line if part == current or line.layout != "continuation" else replace(line, layout="paragraph")
        )
        current = part
    return [
        line
        for name, part in parts.items()
        if part
        for line in [Line(say(f"legal.{name}", language), layout="heading"), *part]
    ]


def _is_label(line: Line) -> bool:
    return line.layout == "heading" or (len(line.text) < 40 and line.text.rstrip("* ").endswith(":"))
