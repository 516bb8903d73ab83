"""Makes the PDF and Word files that the tests read."""

from io import BytesIO

import docx
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas

PICTURE = object()


def pdf(*pages, password=None):
    """A page is PICTURE or a list of lines. A line that starts with `# ` is a heading, and an empty one a gap."""
    buffer = BytesIO()
    canvas = Canvas(buffer, encrypt=password, invariant=True)
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HYSMyeongJo-Medium"))
    for page in pages:
        if page is PICTURE:
            canvas.drawImage(ImageReader(Image.new("L", (60, 80), 200)), 20, 20, 550, 780)
        for n, line in enumerate([] if page is PICTURE else page):
            font = "Helvetica" if line.isascii() else "HYSMyeongJo-Medium"
            canvas.setFont(font, 16 if line.startswith("# ") else 11)
            canvas.drawString(72, 780 - 15 * n, line.removeprefix("# "))
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def word(build):
    document = docx.Document()
    build(document)
    buffer = BytesIO()
    document.save(buffer)
    return buffer.getvalue()
