"""Makes the files that the tests read."""

import subprocess
import zipfile
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import docx
import pypdfium2
import xlsxwriter
from hwpx.hwp5.cfb import build_compound_file
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas

PICTURE = object()


def pdf(*pages, password=None):
    """A page is PICTURE, an image or a list of lines. `# ` starts a heading, and an empty line is a gap."""
    buffer = BytesIO()
    canvas = Canvas(buffer, encrypt=password, invariant=True)
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HYSMyeongJo-Medium"))
    for page in pages:
        if page is PICTURE:
            canvas.drawImage(ImageReader(Image.new("L", (60, 80), 200)), 20, 20, 550, 780)
        elif isinstance(page, Image.Image):
            canvas.drawImage(ImageReader(page), 0, 0, 595, 842, preserveAspectRatio=True, anchor="n")
        for n, line in enumerate(page if isinstance(page, list | tuple) else []):
            font = "Helvetica" if line.isascii() else "HYSMyeongJo-Medium"
            canvas.setFont(font, 16 if line.startswith("# ") else 11)
            canvas.drawString(72, 780 - 15 * n, line.removeprefix("# "))
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def word(build):
    document = docx.Document()
    build(document)
    return saved(document)


def placed(*pages, turn=0):
    """A page is a list of (x, y, text) or (x, y, text, size). `turn` draws it sideways on a rotated page."""
    canvas = Canvas(buffer := BytesIO(), pagesize=(842, 842), invariant=True)
    for page in pages:
        if turn:
            canvas.setPageRotation(turn)
            canvas.translate(842, 0)
            canvas.rotate(90)
        for x, y, text, *size in page:
            canvas.setFont("Helvetica", size[0] if size else 10)
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def scan(*lines, data=None):
    """A picture of a page."""
    return pypdfium2.PdfDocument(data or pdf(lines))[0].render(scale=2.5).to_pil().crop((0, 0, 1480, 500))


def saved(thing, *options):
    thing.save(buffer := BytesIO(), *options)
    return buffer.getvalue()


def workbook(sheets, build=None):
    with xlsxwriter.Workbook(buffer := BytesIO(), {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for y, row in enumerate(rows):
                sheet.write_row(y, 0, row)
            if build:
                build(sheet)
    return buffer.getvalue()


def zipped(members):
    with zipfile.ZipFile(buffer := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def converted(name, data, kind):
    """As LibreOffice saves it."""
    with TemporaryDirectory() as folder:
        (given := Path(folder, name)).write_bytes(data)
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, given]
        subprocess.run(command, check=True, capture_output=True, timeout=120)
        return given.with_suffix(f".{kind}").read_bytes()


def old_office(stream):
    """An OLE file with one stream, which is all that tells its kind."""
    return build_compound_file([(stream, bytes(600))])
