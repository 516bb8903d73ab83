"""Writes equations on one line, as they would be typed: 3/2, x², √(a+b)."""

import re

from rag_core.reading.containers import Element, attribute, name_of
from rag_core.reading.looks import lowered, raised


def from_office(element: Element) -> str:
    """Converts an element of Office Math (ECMA-376 part 1, section 22.1)."""

    def part(name: str) -> str:
        return "".join(map(from_office, element.iterfind(f"{{*}}{name}")))

    def sign(name: str, usual: str) -> str:
        return attribute(element.find(f"*/{{*}}{name}"), "val", usual)

    match name_of(element):
        case "t":
            return element.text or ""
        case "del" | "phant":
            return ""
        case "f":
            return _fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return _scripts(part("e"), part("sub"), part("sup"))
        case "rad":
            return f"{raised(part('deg'))}√{_grouped(part('e'))}"
        case "nary":
            return f"{_scripts(sign('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "d":
            inside = sign("sepChr", "|").join(map(from_office, element.iterfind("{*}e")))
            return sign("begChr", "(") + inside + sign("endChr", ")")
        case name:
            gap = {"m": "; ", "eqArr": "; ", "mr": ", ", "func": " ", "limLow": "_", "oMathPara": "; "}.get(name, "")
            return gap.join(filter(None, map(from_office, element)))


def from_mathml(tag: str, parts: list[str]) -> str:
    """Converts one MathML element. `parts` holds the text of its children, which are already converted."""
    first, second, third, *_ = [*parts, "", "", ""]
    match tag:
        case "annotation" | "annotation-xml" | "mphantom":
            return ""
        case "mfrac":
            return _fraction(first, second)
        case "msup" | "mover":
            return _scripts(first, "", second)
        case "msub" | "msubsup" | "munder" | "munderover":
            return _scripts(first, second, third)
        case "msqrt":
            return f"√{_grouped(''.join(parts))}"
        case "mroot":
            return f"{raised(second)}√{_grouped(first)}"
        case "mfenced":
            return f"({', '.join(parts)})"
        case _:
            return {"mtable": "; ", "mtr": ", "}.get(tag, "").join(parts)


def from_hangul(script: str) -> str:
    """Converts a Hancom equation, which is stored as typed commands."""
    signs = {"over": "/", "times": "×", "div": "÷", "sqrt": "√", "left": "", "right": "", "rm": "", "it": ""}
    script = re.sub(r"[A-Za-z]+", lambda word: signs.get(word[0].lower(), word[0]), re.sub("[`~]", " ", script))
    script = re.sub(r"\{ *([\w.]+) *\}", r"\1", script).replace("{", "(").replace("}", ")")
    return re.sub(r" ?([/^_]) ?", r"\1", " ".join(script.split()))


def _fraction(above: str, below: str) -> str:
    """Writes a fraction. The leading space keeps 1 1/2 from reading as 11/2."""
    return f" {_grouped(above)}/{_grouped(below)}"


def _scripts(base: str, below: str, above: str) -> str:
    text = base
    if below:
        text += lowered(below) if below.isalnum() else f"_({below})"
    if above:
        text += raised(above) if above.lstrip("-−").isdigit() else f"^{_grouped(above)}"
    return text


def _grouped(text: str) -> str:
    """Puts parentheses around the text, unless it is a single term or already has them."""
    text = text.strip()
    return text if re.fullmatch(r"[\w.,]*|\([^()]*\)", text) else f"({text})"
