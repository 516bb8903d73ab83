"""Finds the context that must come with a quote for it to be understood, and safe to act on."""

import re
from dataclasses import dataclass
from itertools import takewhile

from rag_core.library.corpus import Corpus
from rag_core.search.units import Unit, units_of
from rag_core.storage.records import StoredPassage
from rag_core.text.normalising import weight

_POINTS_BACK = re.compile(
    r"\W*(?:(?:But|And|So|Then|Also|However|Thus|Later|In \d{4}),? )?"
    r"(?:It(?!(?:['’]s| is| was) (?:\w+ )?(?:possible|important|necessary|common|better|recommended|\w+ed that))"
    r"|Its|They|Their|This|These|That|Those|He|She|His|Her|Such|The (?:latter|former|same)|Both|Otherwise|Instead"
    r"|In (?:this|that|these|those|such) cases?|To (?:do|use|achieve|fix|avoid) (?:this|that|so|it)|For (?:example"
    r"|instance)"
    r"|However|But|Therefore|Nevertheless|Provided|E\.g\.)\b"
    r"|(?:이|그|이는|그는|그녀는|그의|이를|이것은|그것은|이들은|그들은|이러한|이런|그런|이때|해당|그러나|하지만"
    r"|따라서|그러면|다만|이에|예를 들[어면]),? ",
    re.I,
)
_CAVEAT = re.compile(
    r"\W*(?:However|But|Except|Unless|Provided|Nevertheless|Notwithstanding|Only|Never|Do not|Don['’]t|Warning"
    r"|Caution|Danger"
    r"|Important|Note|Exceptions?|Be (?:careful|aware)|Keep in mind|Make sure|Nothing in this|None of)\b"
    r"|.{0,60}\b(?:(?:does|do|shall|will) not (?:apply|cover|include|extend)|(?:is|are) (?:excluded|exempt"
    r"|not eligible))\b"
    r"|\W*(?:다만|단,|단 |그러나|하지만|주의|경고|예외|절대)|.*(?:그러하지 아니하다|적용(?:하지|되지) (?:않|아니)"
    r"|제외[한됩합된])",
    re.I,
)
_CONTRAST = re.compile(r"\W*(?:However|But|Nevertheless|그러나|하지만)")
_RULE_WORDS = re.compile(
    r"\b(?:must|may|shall|cannot|can['’]t|not|only|if|unless|should|requires?|need)\b|[면야]\s|없|않|만\s"
)
_WARNING_BOXES = frozenset({"warning", "danger", "caution", "important", "attention"})
_DISOWNS = re.compile(
    r"\b(?:do not|don['’]t|never|avoid) (?:do|use|write|run|doing|using)\b.*(?::|this\b)|\b(?:wrong|bad"
    r"|incorrect)(?: way| example|:)"
    r"|anti-?pattern|common mistake|\b(?:myth|misconception)\b|⛔|❌|하지 ?마(?:세요|십시오)|잘못된 (?:예|방법)"
    r"|나쁜 예|안 ?됩니다:",
    re.I,
)
_ARGUES = re.compile(
    r"\b(?:argue[sd]?|contend(?:s|ed)?|submit(?:s|ted)|urged|claim(?:s|ed)|allege[sd]) that\b|주장[한하했]", re.I
)
_REJECTS = re.compile(
    r"\b(?:reject\w*|(?:cannot|can['’]t|unable to|do not|don['’]t) (?:be )?(?:accept|agree|sustain)\w*|disagree\w*"
    r"|(?:no|without) "
    r"(?:merit|substance|force)|untenable|misconceived|(?:argument|contention|submission) (?:must )?fails?"
    r"|(?:this|that) is (?:wrong|incorrect|false|unsafe|a mistake))\b|이유 ?없|받아들이지|받아들일 수 없|배척",
    re.I,
)
_LONGEST_ITEM = 350
_LONGEST_LIST = 600
_LONGEST_SEQUEL = 1200
_LONGEST_TITLE = 30


@dataclass(frozen=True)
class Excerpt:
    units: list[Unit]
    is_cut_short: bool


def surroundings(corpus: Corpus, passage: StoredPassage) -> list[Unit]:
    """Returns the units of a passage and of its neighbours under the same heading, since a list may run on."""
    nearby = corpus.passages_near(passage, 2, 2)
    same_flow = [neighbour for neighbour in nearby if neighbour.is_note == passage.is_note]
    previous = [neighbour for neighbour in same_flow if neighbour.position < passage.position][-1:]
    later = [neighbour for neighbour in same_flow if neighbour.position > passage.position]
    before = [neighbour for neighbour in previous if neighbour.heading == passage.heading]
    after = takewhile(lambda neighbour: neighbour.heading == passage.heading, later)
    section = [*before, passage, *after]
    return [unit for passage in section for unit in units_of(passage)]


def excerpt(unit: Unit, units: list[Unit]) -> Excerpt:
    """Returns the unit with its subject or lead-in, what it introduces, and any nearby warning, proviso or rebuttal."""
    at = units.index(unit)
    whole = _whole_item(units, at)
    sequel, is_cut_short = _sequel(units, whole[-1])
    chosen = {*whole, *_lead_in(units, at), *sequel}
    chosen |= {*_framing(units, min(chosen), at), *_caveats(units, max(chosen))}
    return Excerpt([units[n] for n in sorted(chosen)], is_cut_short)


def whole_list(unit: Unit, units: list[Unit]) -> list[Unit]:
    """Returns the procedure, or the list with a lead-in, that an item belongs to, unless it is too long.

    A provision's paragraphs do not count as a list.
    """
    at = units.index(unit)
    if unit.kind != "item" or unit.passage.provision:
        return []
    before = list(takewhile(lambda other: other.kind == "item", reversed(units[:at])))
    items = [*reversed(before), *takewhile(lambda other: other.kind == "item", units[at:])]
    lead_in = [other for other in units[: at - len(before)][-1:] if _introduces(other)]
    is_one_thing = lead_in or re.match(r"1[.)]", items[0].passage.text[items[0].part.start :])
    return [*lead_in, *items] if is_one_thing and sum(len(unit.text) for unit in items) <= _LONGEST_LIST else []


def is_disowned(unit: Unit, units: list[Unit]) -> bool:
    """Says whether a unit is an example of what not to do, or an argument that the text goes on to reject."""
    at = units.index(unit)
    return bool(_framing(units, at, at)) or bool(_DISOWNS.search(unit.passage.heading.rpartition(" > ")[2] + ":"))


def leans_on_previous(unit: Unit) -> bool:
    return bool(_POINTS_BACK.match(unit.text)) or unit.text[0].islower()


def _whole_item(units: list[Unit], at: int) -> list[int]:
    """Returns the indexes of a short list item's sentences, since an item is one statement however many it has."""
    unit = units[at]
    if unit.kind != "item" or unit.part.end - unit.part.start > _LONGEST_ITEM:
        return [at]
    return [n for n, other in enumerate(units) if other.shares_block(unit)]


def _lead_in(units: list[Unit], at: int) -> list[int]:
    """Returns the indexes of the units that introduce this one, such as a row's header or an item's parent."""
    unit = units[at]
    before = range(at - 1, -1, -1)
    if unit.kind == "row":
        return [n for n in before if units[n].kind == "header_row"][:1]
    if unit.kind == "code":
        return [at - 1] if at and units[at - 1].is_prose else []
    if unit.kind == "item":
        opening = next(n for n in range(at, -1, -1) if units[n].opens_part)
        parent = next((n for n in before if _is_under(unit, units[n])), None)
        if parent is not None and (units[parent].kind == "item" or _introduces(units[parent])):
            return [opening, parent]
        return [opening]
    if at and units[at - 1].is_prose and leans_on_previous(unit):
        return [at - 1]
    return []


def _sequel(units: list[Unit], at: int) -> tuple[list[int], bool]:
    """Returns the indexes of the list, table or code that a unit introduces, and whether it was cut short."""
    unit, following = units[at], units[at + 1 :]
    if not following or not unit.is_prose:
        return [], False
    first = following[0]
    # A question, or the few words that open a clause, is answered by what follows.
    is_title = (
        unit.opens_part and unit.shares_block(first) and weight(unit.text) <= _LONGEST_TITLE and unit.text.istitle()
    )
    if first.kind == "code" or (first.is_prose and (is_title or unit.text.rstrip("*_").endswith("?"))):
        return [at + 1], False
    if first.kind == "paragraph" or not first.opens_part:
        # Without a colon, only a sentence that goes on to show the code is needed.
        shows_code = len(following) > 1 and following[1].kind == "code" and _introduces(first) and len(first.text) < 80
        if shows_code:
            return [at + 1, at + 2], False
        if _introduces(unit) and len(unit.text) > 200:
            return [at + 1], False
        return [], False
    if first.kind == "label" or (first.kind == "item" and not _is_under(first, unit)):
        return [], False
    if (
        not _introduces(unit)
        and unit.kind != "item"
        and not re.match(r"\(?1[.)]|①", first.passage.text[first.part.start :])
    ):
        return [], False
    taken: list[int] = []
    size = 0
    for n, other in enumerate(following, at + 1):
        belongs = _is_under(other, unit) if first.kind == "item" else other.kind.endswith("row")
        if not belongs:
            break
        size += len(other.text)
        if size > _LONGEST_SEQUEL and other.opens_part:
            return taken, True
        if other.kind != "header_row" or other is first:
            taken.append(n)
    return taken, False


def _framing(units: list[Unit], first: int, at: int) -> list[int]:
    """Returns the indexes of the units that disown the one at `at`: a "don't" before it, or a rebuttal after it.

    The excerpt so far begins at `first`.
    """
    unit = units[at]
    framing = []
    if unit.part.callout in _WARNING_BOXES:
        return []
    if first and _DISOWNS.search(units[first - 1].text) and (_introduces(units[first - 1]) or unit.kind == "code"):
        framing.append(first - 1)
    arguments = [
        n for n in range(max(0, at - 3), at + 1) if units[n].shares_block(unit) and _ARGUES.search(units[n].text)
    ]
    reach = range(at + 1, min(len(units), at + (6 if arguments else 2)))
    rebuttals = [
        n for n in reach if _REJECTS.search(units[n].text) and (arguments or _POINTS_BACK.match(units[n].text))
    ]
    argument_start = arguments[-1] if arguments else at
    if rebuttals and not any(_REJECTS.search(units[n].text) for n in range(argument_start, at + 1)):
        framing += [*arguments[-1:], rebuttals[0]]
    return framing


def _caveats(units: list[Unit], last: int) -> list[int]:
    """Returns the indexes of the warnings and provisos that come just after the unit at `last`."""
    following = units[last + 1 : last + 4]
    if not following:
        return []
    if following[0].kind == "label" and following[0].part.callout in _WARNING_BOXES:
        return [n for n, unit in enumerate(following, last + 1) if unit.part.callout == following[0].part.callout]
    caveats = []
    for n, unit in enumerate(following[:2], last + 1):
        # In a narrative "However" only turns the story; in a rule it limits what was just said.
        is_story = _CONTRAST.match(unit.text) and not _RULE_WORDS.search(unit.text)
        is_next_item = unit.kind == "item" and unit.opens_part and not re.match(r"Provided|다만", unit.text)
        if unit.is_prose and _CAVEAT.match(unit.text) and not is_story and not is_next_item:
            caveats.append(n)
            if _introduces(unit):
                sequel, _ = _sequel(units, n)
                caveats += sequel
        elif not unit.shares_block(units[last]):
            break
    return caveats


def _is_under(unit: Unit, above: Unit) -> bool:
    """Says whether a unit is nested under another.

    A PDF does not say how its lists nest, but a change of marker after a lead-in does.
    """
    if unit.kind == above.kind == "item" and unit.part.depth == above.part.depth and unit.passage.page:
        return _introduces(above) and _marker_style(unit) != _marker_style(above)
    return unit.part.depth > above.part.depth


def _marker_style(item: Unit) -> str:
    """Reduces a list marker to its style, so that "(b)" and "(c)" both give "(a)"."""
    marker = item.passage.text[item.part.start : item.part.end].split()[0].rpartition("[")[2]
    return re.sub(r"\d+[A-Z]*", "1", re.sub("[a-z]+", "a", re.sub("[①-⑳].*", "①", marker)))


def _introduces(unit: Unit) -> bool:
    return bool(re.search(r"[:：—]\W*$|다음과 같[다습].{0,3}$|다음 각 호|as follows\W*$|the following\b", unit.text))
