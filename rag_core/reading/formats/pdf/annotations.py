"""Reads what lies on top of a page: a form's fields, sticky notes, and a reviewer's strike-outs."""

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
    annotations = Annotations()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = None if raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN else raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_WIDGET:
            form_field = _field(annotation, page.formenv)
            if form_field.value:
                annotations.fields.append(form_field)
        if kind in _NOTES and (text := _text(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")):
            annotations.notes.append(f"Comment: {text}")
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            annotations.struck += _stretches(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
    return annotations


def _field(annotation: Any, form: Any) -> Field:
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else None
    value, name = (_text(raw.FPDFAnnot_GetStringValue, annotation, key) for key in (b"V", b"TU"))
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        value = box(raw.FPDFAnnot_IsChecked(form, annotation))
    elif kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
        chosen = (n for n in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, n))
        value = ", ".join(_text(raw.FPDFAnnot_GetOptionLabel, form, annotation, n) for n in chosen) or value
    elif kind == raw.FPDF_FORMFIELD_TEXTFIELD:
        is_secret = raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD
        value = "" if is_secret else _text(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    return Field(
        _rect(annotation),
        "" if value == "Off" else value,
        name or _text(raw.FPDFAnnot_GetStringValue, annotation, b"T"),
    )


def _rect(annotation: Any) -> Rect:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    return Rect.between((rect.left, rect.bottom), (rect.right, rect.top))


def _stretches(annotation: Any) -> list[Rect]:
    rects = []
    for n in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        quad = raw.FS_QUADPOINTSF()
        raw.FPDFAnnot_GetAttachmentPoints(annotation, n, quad)
        rects.append(Rect.between((quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)))
    return rects or [_rect(annotation)]


def _text(getter: Callable[..., int], *arguments: object) -> str:
    """Calls a PDFium function that gives a string: once for its length, and once to fill the buffer."""
    buffer = (raw.FPDF_WCHAR * (getter(*arguments, None, 0) // 2 + 1))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return " ".join(bytes(buffer).decode("utf-16-le", "ignore").rstrip("\0").split())
