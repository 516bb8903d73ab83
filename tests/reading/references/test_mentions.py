import pytest

from rag_core.reading.references.act_names import likeness
from rag_core.reading.references.cited_acts import cited_in, defined_aliases
from rag_core.reading.references.mentions import find_mentions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("convicted under s. 302 of the Harbour Code, 1911.", "302 Harbour Code, 1911"),
        ("an offence u/s 498-A H.B.C. was made out", "498A H.B.C."),
        ("Ss. 302/149 HBC apply", "302 HBC; 149 HBC"),
        ("Arts. 14 and 21 of the Constitution", "14 Constitution; 21 Constitution"),
        ("Section 302 read with Section 34 of the Code.", "302 Code; 34 Code"),
        ("sections 120-B,406,420 and 109of the H.B.C. and so on", "120B H.B.C.; 406 H.B.C.; 420 H.B.C.; 109 H.B.C."),
        ("Section 12 HBC and 27 of the Arms Act", "12 HBC; 27 Arms Act"),
        ("under Section 7 and 3 years in prison", "7"),
        ("sub-section (2) of section 5A of this Act", "5A this"),
        ("「항만법」 제3조의2 및 제4조제1항", "3의2 항만법; 4 항만법"),
        ("AIR 1953 S.C. 420, Appeal No. 482-SB, Rs. 500 and U.S. 410; 예산 3조 원", ""),
    ],
)
def test_the_ways_people_write_them(text, expected):
    assert "; ".join(f"{mention.number} {mention.act}".strip() for mention in find_mentions(text)) == expected


def test_the_act_comes_from_a_defined_alias_or_from_the_same_number_elsewhere():
    texts = [
        "Charged under Section 9 of the Inland Fisheries Act, 1950 (for short, 'the Act').",
        "Section 4 of the Act and Section 30 HBC were cited.",
        "Section 30 is then the only issue.",
    ]
    found = cited_in(texts, defined_aliases(texts), None)
    fisheries = "Inland Fisheries Act, 1950"
    assert [(each.number, each.acts[0]) for each in found] == [
        ("9", fisheries),
        ("4", fisheries),
        ("30", "HBC"),
        ("30", "HBC"),
    ]


@pytest.mark.parametrize(
    ("name", "fits"),
    [
        ("Sh.P.C.", True),
        ("Shipping Procedure Code", True),
        ("CSP", True),
        ("SPC", False),
        ("Code of Shipping Procedure, 1898", False),
    ],
)
def test_aliases_come_from_the_title(name, fits):
    assert bool(likeness(name, "Code of Shipping Procedure, 1973")) == fits
