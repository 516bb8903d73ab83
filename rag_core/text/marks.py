"""The notation for what a person sees as cancelled: `~~struck out~~`, and a tick box that is `☐`, not `☒`."""

import re

EMPTY_BOX, TICKED_BOX = "☐", "☒"
STRUCK = re.compile(r"(?<!~)~~(?![~\s])((?:[^~\n]|~(?!~))++)(?<!\s)~~(?!~)")
_WITH_BOXES = re.compile(r"(?m)^.*[☐☒☑].*")
_BOX_THEN_LABEL = re.compile(r"☐[ |]*[^☐☒☑|]*")
_LABEL_THEN_BOX = re.compile(r"(?:^|(?<=[☐☒☑])|(?<=[.?:] ))(?:[^☐☒☑.?:]|[.?:](?! [^☐]))*+☐")


def standing(text: str) -> str:
    """Returns the text without what is struck out."""
    return re.sub(r"(?<=\S) {2,}", " ", STRUCK.sub("", text)) if "~~" in text else text


def unticked(text: str) -> list[str]:
    """Returns the options that were not chosen, each with its box."""
    lines = _WITH_BOXES.findall(text) if EMPTY_BOX in text else []
    return [option for line in lines for option in _options(line).findall(line)]


def without_unticked(text: str) -> str:
    return _WITH_BOXES.sub(lambda line: _options(line[0]).sub("", line[0]), text) if EMPTY_BOX in text else text


def _options(line: str) -> re.Pattern[str]:
    """Returns the pattern of an unticked option. In a line that ends in a box, boxes follow labels: "Yes ☐ No ☒"."""
    return _LABEL_THEN_BOX if line.rstrip(" |")[-1] in "☐☒☑" else _BOX_THEN_LABEL
