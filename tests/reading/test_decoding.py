import random

import pytest

from rag_core.errors import UnreadableFileError
from rag_core.reading import read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("휴가", "cp949"),
        ("똠방각하의 연차는 15일입니다.", "cp949"),
        ("员工每年享有十五天带薪年假。请提前两周向主管提出申请。", "gbk"),
        ("従業員は毎年十五日の有給休暇を取得できます。", "cp932"),
        ("It’s the tenant’s duty — see “Notice” for the café’s hours.", "mac_roman"),
        ("It’s the tenant’s duty — see “Notice” for the café’s hours.", "cp1252"),
        ("Zaměstnanec má nárok na dovolenou v délce čtyř týdnů.", "cp1250"),
        ("The fee is £25 a month, and is paid in advance.", "utf-16-le"),
    ],
)
def test_text_in_the_encodings_that_programs_save(text, encoding):
    assert [block.text for block in read("a.txt", text.encode(encoding)).blocks] == [text]


def test_a_stray_byte_costs_only_itself_and_the_last_line_of_a_long_file_counts():
    assert "25 days" in read("a.txt", b"Staff get\x81 25 days of paid leave a year.").blocks[0].text
    assert read("a.txt", b"Plain line.\n\n" * 20_000 + "서울".encode()).blocks[-1].text == "서울"


def test_what_is_not_text_is_refused():
    with pytest.raises(UnreadableFileError, match="not text"):
        read("a.txt", random.Random(1).randbytes(3000))
