"""What lies on top of a page: a form's fields, sticky notes, and a reviewer's strike-outs."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from rag_core.reading.formats.pdf.lines import Rect
from rag_core.reading.looks import box

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_NOTES = (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_STRIKEOUT)
_PASSWORD = 1 << 13


class Field(NamedTuple):
    rect: Rect
    value: str
    name: str = ""


@dataclass
class Annotations:
    fields: list[Field] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    struck: list[Rect] = field(default_factory=list)


def annotations_of(page: pdfium.PdfPage) -> Annotations:
    found = Annotations()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind = None if raw.FPDFAnnot_GetFlags(note) & _UNSEEN else raw.FPDFAnnot_GetSubtype(note)
        if kind == raw.FPDF_ANNOT_WIDGET:
            found.fields += [field for field in [_field(note, page.formenv)] if field.value]
        if kind in _NOTES and (text := _text(raw.FPDFAnnot_GetStringValue, note, b"Contents")):
            found.notes.append(f"Comment: {text}")
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.struck += _stretches(note)
        raw.FPDFPage_CloseAnnot(note)
    return found


def _field(note: Any, form: Any) -> Field:
    kind = raw.FPDFAnnot_GetFormFieldType(form, note) if form else None
    value, name = (_text(raw.FPDFAnnot_GetStringValue, note, key) for key in (b"V", b"TU"))
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        value = box(raw.FPDFAnnot_IsChecked(form, note))
    elif kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        options = range(raw.FPDFAnnot_GetOptionCount(form, note))
        chosen = (n for n in options if raw.FPDFAnnot_IsOptionSelected(form, note, n))
        value = ", ".join(_text(raw.FPDFAnnot_GetOptionLabel, form, note, n) for n in chosen) or value
    elif kind == raw.FPDF_FORMFIELD_TEXTFIELD:
        is_secret = raw.FPDFAnnot_GetFormFieldFlags(form, note) & _PASSWORD
        value = "" if is_secret else _text(raw.FPDFAnnot_GetFormFieldValue, form, note)
    return Field(_rect(note), "" if value == "Off" else value, name or _text(raw.FPDFAnnot_GetStringValue, note, b"T"))


def _rect(note: Any) -> Rect:
    raw.FPDFAnnot_GetRect(note, rect := raw.FS_RECTF())
    return Rect.between((rect.left, rect.bottom), (rect.right, rect.top))


def _stretches(note: Any) -> list[Rect]:
    found = []
    for n in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
        raw.FPDFAnnot_GetAttachmentPoints(note, n, quad := raw.FS_QUADPOINTSF())
        found.append(Rect.between((quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)))
    return found or [_rect(note)]


def _text(getter: Callable[..., int], *given: object) -> str:
    buffer = (raw.FPDF_WCHAR * (getter(*given, None, 0) // 2 + 1))()
    getter(*given, buffer, ctypes.sizeof(buffer))
    return " ".join(bytes(buffer).decode("utf-16-le", "ignore").rstrip("\0").split())
