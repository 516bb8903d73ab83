"""Takes a reasoning model's thinking out of its reply."""

import re

_NAME = "think|thinking|reasoning|thought"
_BLOCK = re.compile(rf"(?<!`)<({_NAME})>.*?(?:</\1>|\Z)", re.S | re.I)
_LONE_CLOSING = re.compile(rf"\A.*(?<!`)</(?:{_NAME})>", re.S | re.I)
_HALF_A_TAG = re.compile(r"</?[a-z]{0,9}\Z", re.I)


def without_thinking(text: str, *, is_partial: bool = False) -> str:
    """Some chat templates open the block themselves, so that only its closing tag is in the reply."""
    text = _LONE_CLOSING.sub("", _BLOCK.sub("", text))
    return (_HALF_A_TAG.sub("", text) if is_partial else text).lstrip()


def began_by_thinking(text: str) -> bool:
    return _LONE_CLOSING.search(_BLOCK.sub("", text)) is not None
