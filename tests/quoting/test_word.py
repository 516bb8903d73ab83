from io import BytesIO

import docx
import mammoth
import pytest

from rag_core.quoting.word import as_word
from rag_core.text.markdown import as_plain_text
from tests.files import converted

REPLY = """## Warranty

Dear <b>Sam</b> & Co,

- It runs for **two years**. [1]

| Item | Period |
|---|---|
| Station | two years [1] |

Spares are *free*.

Regards,
Ann"""


@pytest.fixture
def answer(scripted):
    verdicts = {"two years": ("stated", "lasts for two years"), "Spares": ["unfounded"]}
    return scripted(REPLY, verdicts=verdicts).ask("How long does the warranty last?")


def test_citations_become_footnotes_and_the_layout_is_kept(answer):
    html = mammoth.convert_to_html(BytesIO(as_word(answer))).value
    assert "<h2>Warranty</h2><p>Dear &lt;b&gt;Sam&lt;/b&gt; &amp; Co,</p>" in html
    assert "<strong>two years</strong>" in html and "Regards,<br />Ann" in html and "(not confirmed)" in html
    assert html.count('href="#footnote-ref') == html.count("“lasts for two years”") == 2
    assert docx.Document(BytesIO(as_word(answer))).tables[0].cell(1, 0).text == "Station"


def test_libreoffice_reads_the_footnotes(answer, libreoffice):
    assert converted("a.docx", as_word(answer), "fodt").count(b'text:note-class="footnote">') == 2


def test_a_clean_copy_has_no_marks(answer):
    text = as_plain_text(answer.sentences)
    assert "- It runs for two years.\n" in text and text.endswith("Spares are free.\n\nRegards,\nAnn")
    assert "[" not in text
