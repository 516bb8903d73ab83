"""Decides what kind of document it is: an act with its title and provisions, a case, or neither."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Literal, NamedTuple

from rag_core.reading import Block
from rag_core.reading.references.act_names import KINDS, short_title, tidy_name
from rag_core.reading.references.headings import ProvisionStart, best_sequence, is_title, main_part
from rag_core.reading.references.marking import DIVISION, with_paragraphs, without_marks
from rag_core.reading.references.mentions import find_mentions
from rag_core.reading.references.numbers import Unit
from rag_core.reading.references.overlay import with_provisions
from rag_core.text.language import language_of
from rag_core.text.normalising import letters

Kind = Literal["act", "case"]

_CASE = re.compile(
    r"\b(?:appellants?|petitioners?|respondents?|plaintiffs?|defendants?)\b|\bJ ?U ?D ?G ?E? ?M ?E ?N ?T\b"
    r"|\b(?:supreme|high|district) court\b|\bcourt of appeals?\b|\b(?:appeal|petition) nos?\b"
    r"|판 ?결|원 ?고|피 ?고|대법원|[방등]법원|헌법재판소|선고|주 ?문",
    re.I,
)
_PARTIES = re.compile(r"\w[ _](?:[vV]s?\.?|[Vv]ersus|VERSUS)[ _]\w|\d{2,4}(?![년월일조억만천])[가-힣]{1,2}\d{2,}")
_CONTRACT = re.compile(
    r"\b(?:agreement|contract|lease|policy|terms|conditions|licen[cs]e|deed|nda|by-?laws?|charter)\b|계약|약관|규정|규칙|정관|방침|지침",
    re.I,
)
_LAW = re.compile(
    r"\b(?:act|code|constitution|ordinance|rules|regulations?|statute|directive|convention|treaty)\b", re.I
)
_TITLE_OF_A_LAW = re.compile(
    r"(?i)\b(?:act|ordinance|regulations|statute|(?:code|rules)(?=,? \d))(?:,? \d{4})?$|^constitution"
)
_AFTER_CROSS_HEADING = re.compile(
    r"([A-Z][^.“\d]{10,150}(?<!ection)(?<!rticle)) (?=[⁰¹²³⁴-⁹]*\[?\d+[A-Z]*\. [A-Z].{5,250}?\.—)"
)
_LEAST_IN_PROVISIONS = 0.25
"""Where less of the text lies in provisions, the numbers are those of a list."""


class Provision(NamedTuple):
    number: str
    title: str
    last: str


@dataclass(frozen=True)
class Outline:
    kind: Kind | None = None
    title: str = ""
    unit: Unit | None = None
    provisions: list[Provision] = field(default_factory=list)
    """Those of its main part. A later part that numbers its own afresh has them among the document's sections."""


def outline(blocks: list[Block], source: str, stated_title: str = "") -> tuple[Outline, list[Block]]:
    """Returns the document's outline, and its blocks marked with the provision or paragraph that each is part of."""
    name = PurePath(source).stem.replace("_", " ")
    blocks = [piece for block in blocks for piece in _at_run_in_heading(block)]
    openings = best_sequence(blocks)
    marked = sum(opening.is_marked or opening.unit is not None for opening in openings)
    if _is_case(blocks, name) and marked < max(5, len(openings) / 2):
        return Outline("case", name), with_paragraphs(blocks)
    if not openings or not _are_its_substance(openings, blocks):
        return Outline(), blocks
    title = _title(blocks, openings, stated_title or name)
    is_contract = any(
        re.search(rf"(?i)(?:{_CONTRACT.pattern})(?:서| (?:of|for|between|and)\b|[\W\d]*(?:\(.*|v\d.*)?$)", text)
        for text in (title, name)
    )
    is_named_as_act = (
        is_contract
        or _TITLE_OF_A_LAW.search(title)
        or (_LAW.search(f"{title} {name}") and _uses(blocks, r"\bshall\b") >= len(openings) / 3)
    )
    with_text = sum(opening.body > 12 for opening in openings)
    is_binding = openings[0].unit != "section" or _uses(blocks, r"\b(?:shall|must|may)\b") >= len(openings) / 2
    is_set_out_as_act = marked > 0.6 * len(openings) and is_binding and (openings[0].unit or marked > 8)
    if with_text < 2 or not (is_named_as_act or is_set_out_as_act):
        return Outline(), blocks
    unit = openings[0].unit or _unit(blocks, "clause" if is_contract else "section")
    is_its_own = letters(title) in letters("".join(block.text for block in blocks[: openings[0].index + 3]))
    placed = with_provisions(blocks, openings, title if is_its_own else "", unit)
    if _size([block for block in placed if block.provision]) < _LEAST_IN_PROVISIONS * _size(placed):
        return Outline(), blocks
    main = main_part(openings)
    provisions = [Provision(opening.number, without_marks(opening.title), opening.last) for opening in main]
    return Outline("act", title, unit, provisions), placed


def _size(blocks: list[Block]) -> int:
    return sum(len(block.text) for block in blocks if block.kind != "heading")


def _at_run_in_heading(block: Block) -> list[Block]:
    """Splits off a cross-heading that fills its line, and so was read as the start of the paragraph under it."""
    match = _AFTER_CROSS_HEADING.match(block.text) if block.page and block.kind == "paragraph" else None
    if not match:
        return [block]
    return [replace(block, text=match[1], kind="label"), replace(block, text=block.text[match.end() :])]


def _are_its_substance(openings: list[ProvisionStart], blocks: list[Block]) -> bool:
    """Tells whether the provisions are the main part of the document.

    A report with an agreement attached is still a report.
    """
    sizes = [len(block.text) for block in blocks]
    first, last = openings[0].index, openings[-1].index
    return sum(sizes[:first]) < 0.6 * sum(sizes) and sum(sizes[first : last + 3]) > 0.25 * sum(sizes)


def _is_case(blocks: list[Block], name: str) -> bool:
    opening = " ".join(block.text for block in blocks[:40])[:2500]
    caption = " ".join(block.text for block in blocks[:25] if len(block.text) < 120)
    cues, caption_cues = _case_cues(opening), _case_cues(caption)
    # An encyclopedia's article on a case has the parties for a name too, but no caption.
    if (caption_cues or len(cues) > 2) and _PARTIES.search(name):
        return True
    needed = 1 if _PARTIES.search(caption) and len(cues) > 1 else 4
    return len(caption_cues) >= needed


def _case_cues(text: str) -> set[str]:
    return {cue.lower().replace(" ", "").rstrip("s") for cue in _CASE.findall(text)}


def _uses(blocks: list[Block], pattern: str) -> int:
    return sum(len(re.findall(pattern, block.text, re.I)) for block in blocks[:1500])


def _unit(blocks: list[Block], usual: Unit) -> Unit:
    """Returns what the document calls its own provisions.

    "Clause" counts only if it is `usual`, since statutes use that word for a part of a provision.
    """
    if language_of(" ".join(block.text for block in blocks[:40])) == "ko":
        return "조"
    units: list[Unit] = [usual, "section", "article", "rule", "regulation"]
    uses = Counter({unit: _uses(blocks, rf"(?<![\w-])(?:this {unit}\b|{unit} \d+[A-Z]?\b(?! of))") for unit in units})
    return uses.most_common(1)[0][0]


def _title(blocks: list[Block], openings: list[ProvisionStart], name: str) -> str:
    first = openings[0].index
    if called := short_title(" ".join(block.text for block in blocks[first : first + 3])):
        return called
    opening = " ".join(block.text for block in blocks[: min(first, 30)])
    if bracketed := re.search(rf"\(((?:[A-Z][a-z]+ ){{2,6}}(?:{KINDS}))\)", opening):
        return bracketed[1]
    lines = [
        without_marks(block.text) for block in blocks[: min(first, 8)] if len(block.text) < 90 and block.kind != "note"
    ]
    for line in lines:
        is_name = _LAW.search(line) or _CONTRACT.search(line) or re.search(r"(?:법|법률|령)$", line)
        if is_name and is_title(line) and not DIVISION.match(line) and not find_mentions(line):
            return tidy_name(line)
    return lines[0] if lines and blocks[0].kind == "heading" and is_title(lines[0]) and not blocks[0].page else name
