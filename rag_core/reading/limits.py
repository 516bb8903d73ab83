"""Limits on what one file may ask of the machine. docs/formats.md lists them."""

import faulthandler

from rag_core.errors import UnreadableFileError
from rag_core.messages import say

MOST_PAGES = 20_000
MOST_UNPACKED_MB = 1_000
MOST_MEMBERS = 50_000
MOST_CELLS = 20_000_000
MOST_MEGAPIXELS = 150
DEEPEST_ATTACHMENT = 5
MOST_MEMORY_MB = 6_000

ENCRYPTED = say("files.encrypted")


def check(amount: int, most: int, unit: str) -> None:
    if amount > most:
        raise UnreadableFileError(say(f"files.too_many_{unit}", amount=amount, most=most))


class Deadline:
    """Ends the process with status 1 when time is up, even from inside a parser's native code.

    Only the reading process starts it.
    """

    def __init__(self) -> None:
        self._seconds = 0.0

    def start(self, seconds: float) -> None:
        self._seconds = seconds
        self.renew()

    def renew(self) -> None:
        """Each page that goes through OCR gets the time afresh, so that a long scan is not taken for a hang."""
        if self._seconds:
            faulthandler.dump_traceback_later(self._seconds, exit=True, file=2)

    def stop(self) -> None:
        self._seconds = 0
        faulthandler.cancel_dump_traceback_later()


deadline = Deadline()
