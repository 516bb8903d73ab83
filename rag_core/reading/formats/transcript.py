"""WebVTT and SRT transcripts and subtitles. Cues are joined into sentences, each with its speaker and time."""

import html
import re
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from rag_core.reading.blocks import Block, Reading
from rag_core.reading.decoding import decode
from rag_core.text.normalising import clean, one_line, weight
from rag_core.text.sentences import sentence_spans

_TIME = r"(?:(\d+):)?(\d{1,2}):(\d{1,2})(?:[.,]\d+)?"
_CUE = re.compile(rf"^{_TIME} *--> *{_TIME}.*\n((?:.+\n)*)", re.M)
_VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>]+)>")
_MARKUP = re.compile(r"</?(?:[a-z]+\b[^<>]*|[\d:.]+)>|\{\\[^{}]*\}")
_SPEAKER = re.compile(r"((?:[^\W\da-z_][\w.'’()-]*,? ?){1,4}\d*): +")
_NEW_VOICE = re.compile(r"(?:[-–]|>>) *(?=\D)")
_LONGEST_PAUSE = 4
_LONGEST_UNPUNCTUATED = 300


class _Line(NamedTuple):
    start: int
    end: int
    speaker: str
    text: str
    starts_a_turn: bool


def read(data: bytes) -> Reading:
    turns: list[list[_Line]] = []
    for line in _lines(clean(decode(data)) + "\n"):
        last = turns[-1][-1] if turns else None
        if last and not line.starts_a_turn and line.start - last.end <= _LONGEST_PAUSE:
            turns[-1].append(line)
        else:
            turns.append([line])
    return Reading([block for turn in turns for block in _sentences(turn)])


def _lines(text: str) -> Iterator[_Line]:
    speaker, last = "", ""
    for cue in _CUE.finditer(text):
        start, end = (_seconds(*cue.groups()[n : n + 3]) for n in (0, 3))
        for n, written in enumerate(line for line in re.split(r"\n|(?=<v[ .])", cue[7]) if line.strip()):
            words = one_line(html.unescape(_MARKUP.sub("", written)))
            if not words or (n == 0 and words == last and " " in words):
                continue  # Rolling captions show each line again, above the next.
            last = words
            dash = _NEW_VOICE.match(words)
            words = words[dash.end() :] if dash else words
            name = _VOICE.search(written)
            if not name and (n == 0 or dash) and (name := _SPEAKER.match(words)):
                words = words[name.end() :]
            before = speaker
            if name or dash:
                speaker = html.unescape(name[1]).strip() if name else ""
            yield _Line(start, end, speaker, words, bool(dash) or speaker != before)


def _seconds(hours: str | None, minutes: str, seconds: str) -> int:
    return 3600 * int(hours or 0) + 60 * int(minutes) + int(seconds)


def _sentences(turn: list[_Line]) -> Iterator[Block]:
    """Yields each sentence of a turn. Automatic captions have no full stops, so those are cut between lines."""
    text = " ".join(line.text for line in turn)
    starts = list(accumulate((len(line.text) + 1 for line in turn[:-1]), initial=0))
    speaker = f"{turn[0].speaker}: " if turn[0].speaker else ""
    for start, end in sentence_spans(text):
        cuts = [start]
        if weight(text[start:end]) > 2 * _LONGEST_UNPUNCTUATED:
            for place in starts[bisect(starts, start) : bisect(starts, end - 1)]:
                if weight(text[cuts[-1] : place]) > _LONGEST_UNPUNCTUATED:
                    cuts.append(place)
        for first, stop in zip(cuts, [*cuts[1:], end], strict=True):
            yield Block(speaker + text[first:stop], time=_clock(turn[bisect(starts, first) - 1].start))


def _clock(seconds: int) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours}:{minutes:02}:{seconds % 60:02}" if hours else f"{minutes}:{seconds % 60:02}"
