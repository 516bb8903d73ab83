"""A small legal library of our own invention."""

from tests.files import pdf

HARBOUR = pdf(
    [
        "THE ISLAND HARBOUR CODE, 1911",
        "",
        "1. Short title.",
        "4. Pilots.",
        "9. Lights.",
        "30. Dues.",
        "302. Wrecking.",
        "302A. Salvage.",
        "320. Repeal.",
    ],
    [
        "1. Short title.—This Act may be called the Island Harbour Code, 1911.",
        "4. Pilots.—A ship entering the harbour at night shall carry a pilot, and the whole of",
        "Section 9 applies to that pilot as it does to the master of the ship in question here.",
        "9. Lights.—Every ship shall show a green lamp between sunset and sunrise.",
        "30. Dues.—(1) The master shall pay dues within ten days of arrival.",
        "(2) A fishing boat shall pay half of the ordinary dues.",
        "302. Wrecking.—Whoever wrecks a ship on purpose shall be imprisoned for twelve years.",
        "302A. Salvage.—Whoever saves a cargo shall receive a fifth of its value.",
        "320. Repeal.—The Wharves Ordinance is repealed.",
    ],
)
FORESTS = """NATIONAL FOREST PROTECTION ACT, 1987

30. Fires.—No person shall light a fire in a forest in summer.

302. Felling.—Whoever fells an oak without a permit shall be fined four hundred crowns.

320. Grazing.—Goats shall not graze among saplings.
"""
LIBRARY_ACT = (
    "도서관법\n\n제1조(목적) 이 법은 도서관의 운영에 관한 사항을 정한다.\n\n제3조(대출) 책은 14일 동안 "
    "빌릴 수 있다.\n\n제3조의2(연체) 제3조의 기간을 넘긴 사람은 하루에 100원을 내야 한다.\n"
)
CONTRACT = """# Cleaning Services Agreement

1. Services

1.1 The contractor shall clean the offices on each working day.

2. Payment

2.1 The client shall pay 900 euros a month.

2.2 Late payment bears interest of four per cent, subject to clause 3.

3. Termination

3.1 Either party may end this agreement on sixty days' notice.
"""


def judgment(*paragraphs):
    numbered = [
        f"{n}. {text}" for n, text in enumerate(["Leave is granted.", *paragraphs, "The appeal is dismissed."], 1)
    ]
    return "\n\n".join(["IN THE SUPREME COURT", "JUDGMENT", *numbered])


LAWS = {
    "Reed_v_State.txt": judgment(
        "The facts are short.",
        "The appellant ran a trawler on the rocks and was convicted u/s 302 I.H.C. by the trial court.",
    ),
    "Moss_v_State.txt": judgment(
        "He was charged under Ss. 30/302 of the Island Harbour Code (for short, 'the Port Code')."
    ),
    "Oak_v_Warden.txt": judgment(
        "Section 302 of the Forest Protection Act was invoked, with Section 25 of the Arms Act."
    ),
    "harbour.pdf": HARBOUR,
    "forests.txt": FORESTS,
    "도서관법.txt": LIBRARY_ACT,
    "cleaning.md": CONTRACT,
}
