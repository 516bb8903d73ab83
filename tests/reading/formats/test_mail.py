from email.message import EmailMessage

import pytest
from hwpx.hwp5.cfb import build_compound_file

from rag_core.reading import read


def lines(name, data):
    return [(block.heading[-1], block.text) for block in read(name, data).blocks]


def message(body, subtype="plain", **parameters):
    mail = EmailMessage()
    mail["Subject"] = "Date"
    mail.set_content(body, subtype, params=parameters)
    return mail


@pytest.mark.parametrize(
    "mail",
    [
        message("> It is on 18 March.\n\nIt is now on 21 March.\n"),
        message('<blockquote type="cite">It is on 18 March.</blockquote><p>It is now on 21 March.</p>', "html"),
        message("It is now on 21 Ma \nrch.\n\n> It is on  \n> 18 March.\n", format="flowed", delsp="yes"),
    ],
    ids=["text", "html", "flowed"],
)
def test_a_reply_stands_before_and_apart_from_what_it_quotes(mail):
    assert lines("a.eml", mail.as_bytes()) == [
        ("Date", "It is now on 21 March."),
        ("Quoted from an earlier message", "It is on 18 March."),
    ]


def test_a_subject_in_raw_cp949():
    data = "Subject: 다음 주 회의 일정 안내\n\nSee you.".encode("cp949")
    assert lines("a.eml", data) == [("다음 주 회의 일정 안내", "See you.")]


@pytest.mark.parametrize(
    ("method", "where"), [("REQUEST", "Where: Room 4"), ("CANCEL", "~~Where: Room 4~~")], ids=["sent", "cancelled"]
)
def test_an_invitation(method, where):
    event = "SUMMARY:Audit\nDTSTART:20250304T090000Z\nDTEND:20250304T100000Z\nLOCATION:Room 4"
    mail = message("Please come.")
    mail.add_alternative(
        f"BEGIN:VCALENDAR\nMETHOD:{method}\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n", "calendar"
    )
    found = lines("a.eml", mail.as_bytes())
    assert found[-1] == ("Audit", where) and "Tuesday 2025-03-04 09:00 to 10:00" in found[-2][1]


def test_a_mailbox():
    data = b"From a Mon\nSubject: One\n\n>From here on.\n\nFrom b Tue\nSubject: Two\n\nSecond.\n"
    assert lines("a.mbox", data) == [("One", "From here on."), ("Two", "Second.")]


def test_an_outlook_message():
    texts = {"001A": "IPM.Note", "0037": "Keys", "1000": "Keys are due at noon."}
    table = bytes(32) + b"".join(bytes.fromhex(f"{tag}001F")[::-1] + bytes(12) for tag in texts)
    streams = [(f"__substg1.0_{tag}001F", text.encode("utf-16-le")) for tag, text in texts.items()]
    data = build_compound_file([("__properties_version1.0", table), *streams])
    assert lines("a.msg", data) == [("Keys", "Keys are due at noon.")]


def test_the_day_of_sending_is_labelled_as_such():
    mail = message("It is on Friday.")
    mail["Date"] = "Tue, 11 Mar 2025 10:00:00 +0000"
    assert lines("a.eml", mail.as_bytes())[0][1] == "Sent: Tue, 11 Mar 2025 10:00:00 +0000"
