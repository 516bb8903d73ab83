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
    entries = (
        (entry, calendar.get("METHOD") == "CANCEL")
        for calendar in calendars
        for entry in calendar.walk(select=lambda part: part.name in ("VEVENT", "VTODO"))
    )
    return Reading([block for entry, is_cancelled in entries for block in _entry(entry, is_cancelled)])


def _entry(entry: Any, is_cancelled: bool) -> Iterator[Block]:
    title = str(entry.get("SUMMARY", "Event"))
    is_task = entry.name == "VTODO"
    skipped = [_moment(day.dt) for days in _each(entry, "EXDATE") for day in days.dts]
    instead_of = _moment(entry["RECURRENCE-ID"].dt) if "RECURRENCE-ID" in entry else ""
    facts = {
        "When": _span(entry.start, entry.end) if "DTSTART" in entry and not is_task else "",
        "Moved from": instead_of if "DTSTART" in entry and instead_of != _moment(entry.start) else "",
        "Due": _moment(entry["DUE"].dt) if "DUE" in entry else "",
        "Status": str(entry.get("STATUS", "")).lower().replace("-", " ") if is_task else "",
        "Completed": _moment(entry["COMPLETED"].dt) if "COMPLETED" in entry else "",
        "Repeats": entry["RRULE"].to_ical().decode() if hasattr(entry.get("RRULE"), "to_ical") else "",
        "Also on": ", ".join(_moment(day.dt) for days in _each(entry, "RDATE") for day in days.dts),
        "Where": entry.get("LOCATION", ""),
        "Organiser": _person(entry["ORGANIZER"]) if "ORGANIZER" in entry else "",
        "Invited": ", ".join(map(_person, _each(entry, "ATTENDEE"))),
    }
    lines = [f"{name}: {value}" for name, value in facts.items() if value]
    lines += [f"Cancelled: {title} on {day}" for day in skipped]
    lines += [block.text for block in plain.from_text(str(entry.get("DESCRIPTION", ""))).blocks]
    yield Block(f"Task: {title}" if is_task else title, "heading", 1)
    if is_cancelled or entry.get("STATUS") == "CANCELLED":
        lines = [f"Cancelled: {title} on {instead_of}" if instead_of else f"Cancelled: {title}", *map(struck, lines)]
    yield from map(Block, lines)


def _each(entry: Any, name: str) -> list[Any]:
    values = entry.get(name, [])
    return values if isinstance(values, list) else [values]


def _moment(moment: date | tuple[date, object]) -> str:
    moment = moment[0] if isinstance(moment, tuple) else moment  # A period is given by its start.
    day = f"{moment:%A} {moment.day} {moment:%B %Y}"
    return f"{day}, {moment:%H:%M}" if isinstance(moment, datetime) else day


def _span(start: date, end: date) -> str:
    """Writes out when an event takes place. An event of whole days ends on the day before its stated end."""
    if not isinstance(start, datetime):
        last_day = max(start, end - timedelta(1))
        return " to ".join(dict.fromkeys(f"{day:%A %Y-%m-%d}" for day in (start, last_day)))
    until = f"{end:%H:%M}" if f"{end:%Y%m%d}" == f"{start:%Y%m%d}" else f"{end:%A %Y-%m-%d %H:%M}"
    return f"{start:%A %Y-%m-%d %H:%M} to {until} {start.tzinfo or ''}"


def _person(address: Any) -> str:
    return str(address.params.get("CN") or address.removeprefix("mailto:"))
