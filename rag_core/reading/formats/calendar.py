"""Calendar invitations and files, in iCalendar."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

from icalendar import Calendar

from rag_core.reading.blocks import Block, Reading
from rag_core.reading.decoding import decode
from rag_core.reading.formats import plain
from rag_core.reading.looks import struck


def read(data: bytes) -> Reading:
    calendars = Calendar.from_ical(decode(data), multiple=True)
    events = (
        (event, calendar.get("METHOD") == "CANCEL") for calendar in calendars for event in calendar.walk("VEVENT")
    )
    return Reading([block for event, is_cancelled in events for block in _event(event, is_cancelled)])


def _event(event: Any, is_cancelled: bool) -> Iterator[Block]:
    title = str(event.get("SUMMARY", "Event"))
    guests = event.get("ATTENDEE", [])
    facts = {
        "When": _span(event.start, event.end) if "DTSTART" in event else "",
        "Repeats": event["RRULE"].to_ical().decode() if hasattr(event.get("RRULE"), "to_ical") else "",
        "Where": event.get("LOCATION", ""),
        "Organiser": _person(event["ORGANIZER"]) if "ORGANIZER" in event else "",
        "Invited": ", ".join(map(_person, guests if isinstance(guests, list) else [guests])),
    }
    lines = [f"{name}: {value}" for name, value in facts.items() if value]
    lines += [block.text for block in plain.read(str(event.get("DESCRIPTION", "")).encode()).blocks]
    yield Block(title, "heading", 1)
    if is_cancelled or event.get("STATUS") == "CANCELLED":
        lines = [f"Cancelled: {title}", *map(struck, lines)]
    yield from map(Block, lines)


def _span(start: date, end: date) -> str:
    """Writes out when an event takes place. An event of whole days ends on the day before its stated end."""
    if not isinstance(start, datetime):
        last_day = max(start, end - timedelta(1))
        return " to ".join(dict.fromkeys(f"{day:%A %Y-%m-%d}" for day in (start, last_day)))
    until = f"{end:%H:%M}" if f"{end:%Y%m%d}" == f"{start:%Y%m%d}" else f"{end:%A %Y-%m-%d %H:%M}"
    return f"{start:%A %Y-%m-%d %H:%M} to {until} {start.tzinfo or ''}"


def _person(address: Any) -> str:
    return str(address.params.get("CN") or address.removeprefix("mailto:"))
