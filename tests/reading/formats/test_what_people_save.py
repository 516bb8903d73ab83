"""Transcripts, saved pages, reStructuredText, and mail and calendars as their programs write them."""

from email.message import EmailMessage

import pytest

from rag_core.reading import read

TEAMS = """WEBVTT

NOTE made by a recorder

a1/7-0
00:01:05.200 --> 00:01:08.000
<v Ana Ruiz>Good morning. The tent will cost</v>

a1/7-1
00:01:08.000 --> 00:01:11.000
<v Ana Ruiz>900 euros &amp; we pay in May.</v>

01:02:03.000 --> 01:02:05.000 align:start
<v.loud Ben>Agreed.
"""
SUBTITLES = (
    "1\r\n00:00:01,000 --> 00:00:03,000\r\n{\\an8}<i>The ferry leaves</i>\r\n\r\n2\r\n00:00:03,100 --> 00:00:05,000\r\n"
)
SUBTITLES += "at nine.\r\n- Not today.\r\n"
ROLLING = "WEBVTT\n\n00:00.000 --> 00:02.000\nboil the<00:00:01.000><c> rice</c>\n\n"
ROLLING += "00:02.000 --> 00:04.000\nboil the rice\nfor ten minutes\n"


def texts(name, data):
    return [block.text for block in read(name, data if isinstance(data, bytes) else data.encode()).blocks]


@pytest.mark.parametrize("name", ["meeting.vtt", "meeting.txt"])
def test_a_transcript_is_its_speakers_whole_sentences(name):
    assert [(block.time, block.text) for block in read(name, TEAMS.encode()).blocks] == [
        ("1:05", "Ana Ruiz: Good morning."),
        ("1:05", "Ana Ruiz: The tent will cost 900 euros & we pay in May."),
        ("1:02:03", "Ben: Agreed."),
    ]


def test_subtitles_and_rolling_captions():
    assert texts("a.srt", SUBTITLES) == ["The ferry leaves at nine.", "Not today."]
    assert texts("a.vtt", ROLLING) == ["boil the rice for ten minutes"]


def test_a_transcript_is_cited_by_time(add, assistant):
    add({"meeting.vtt": TEAMS})
    citation = assistant.ask("How much will the tent cost?").citations[0]
    assert citation.time == "1:05" and citation.place == "meeting.vtt, 1:05"


@pytest.mark.parametrize("name", ["page.mhtml", "page.doc"])
def test_a_saved_page_is_read_with_its_style_sheet_and_without_a_mails_headers(name):
    saved = EmailMessage()
    saved["Date"], saved["Subject"] = "Mon, 3 Jun 2024 10:00:00 +0000", "Exported"
    saved.set_content("<h1>주차</h1><p>하루 3,000원이다.</p><p class=old>2,000원이다.</p>", "html", charset="euc-kr")
    saved.add_related(".old { display: none }", "css")
    [block] = read(name, saved.as_bytes()).blocks
    assert (block.heading, block.text) == (("주차",), "하루 3,000원이다.")


def test_restructured_text_keeps_its_headings_directives_and_what_does_not_parse():
    text = "*****\nGuide\n*****\n\n:Owner: Platform\n\nSetup\n~~~~~\n\nSee :ref:`the keys <keys>`.\n\n"
    text += "Keys\n^^^^\n\n.. seealso:: Rotate them.\n\n.. code-block:: sh\n   :linenos:\n\n   rotate --all\n\n"
    text += ".. include:: nowhere.rst\n\n=== ===\nA   B\nragged row\n=== ===\n"
    blocks = read("a.rst", text.encode()).blocks
    assert [(block.heading, block.text) for block in blocks[:4]] == [
        (("Guide",), "Owner: Platform"),
        (("Guide", "Setup"), "See the keys."),
        (("Guide", "Setup", "Keys"), "Rotate them."),
        (("Guide", "Setup", "Keys"), "rotate --all"),
    ]
    assert "ragged row" in blocks[-1].text


@pytest.mark.parametrize("tag", ["<font size=2>", "<div>", "<b><center>"])
def test_an_old_page_with_unclosed_tags(tag):
    lines = texts("a.html", "".join(f"{tag}Line {n}.<p>" for n in range(700)))
    assert lines == [f"Line {n}." for n in range(700)]


@pytest.mark.parametrize(("sender", "sent"), [("From", "Sent"), ("보낸 사람", "보낸 날짜")])
def test_desktop_outlook_marks_the_earlier_message_by_its_headers_alone(sender, sent):
    mail = EmailMessage()
    mail["Subject"] = "RE: Fee"
    mail.set_content(
        f"<p>It is $40 now.</p><div><p><b>{sender}:</b> Ann<br><b>{sent}:</b> Monday</div><p>It is $75.", "html"
    )
    callouts = {block.text: block.callout for block in read("a.eml", mail.as_bytes()).blocks}
    assert (callouts["It is $40 now."], callouts["It is $75."]) == ("", "earlier")


@pytest.mark.parametrize(
    ("declared", "actual", "text"),
    [("iso-8859-1", "cp1252", "€5 for ½"), ("ks_c_5601-1987", "cp949", "똠"), ("iso-8859-1", "utf-8", "café")],
)
def test_a_mails_declared_charset(declared, actual, text):
    assert texts("a.eml", f"Subject: x\nContent-Type: text/plain; charset={declared}\n\n{text}".encode(actual)) == [
        text
    ]


def test_one_bad_byte_costs_a_utf8_file_only_that_byte():
    assert texts("a.txt", "연차는 15일".encode() + b"\xff" + "입니다.".encode()) == ["연차는 15일\ufffd입니다."]


def test_a_calendars_cancelled_dates_and_tasks():
    calendar = """BEGIN:VCALENDAR
BEGIN:VEVENT
SUMMARY:Yoga
DTSTART:20250303T180000
RRULE:FREQ=WEEKLY
EXDATE:20250310T180000
END:VEVENT
BEGIN:VEVENT
SUMMARY:Yoga
RECURRENCE-ID:20250317T180000
STATUS:CANCELLED
END:VEVENT
BEGIN:VTODO
SUMMARY:Renew the lease
DUE;VALUE=DATE:20250401
END:VTODO
END:VCALENDAR"""
    assert texts("a.ics", calendar)[2:] == [
        "Cancelled: Yoga on Monday 10 March 2025, 18:00",
        "Cancelled: Yoga on Monday 17 March 2025, 18:00",
        "Due: Tuesday 1 April 2025",
    ]
