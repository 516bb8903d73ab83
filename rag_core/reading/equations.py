"""Equations on one line, as they would be typed: 3/2, x², √(a+b)."""

import re

from rag_core.reading.containers import Element, attribute, name_of
from rag_core.reading.looks import lowered, raised


def from_office(element: Element) -> str:
    """Office Math, of ECMA-376 part 1, section 22.1."""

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
    """One element, given what its children say."""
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
    """Hancom's equations are stored as typed commands."""
    signs = {"over": "/", "times": "×", "div": "÷", "sqrt": "√", "left": "", "right": "", "rm": "", "it": ""}
    script = re.sub(r"[A-Za-z]+", lambda word: signs.get(word[0].lower(), word[0]), re.sub("[`~]", " ", script))
    script = re.sub(r"\{ *([\w.]+) *\}", r"\1", script).replace("{", "(").replace("}", ")")
    return re.sub(r" ?([/^_]) ?", r"\1", " ".join(script.split()))


def _fraction(above: str, below: str) -> str:
    """The spaces keep 1 1/2 from reading as 11/2."""
    return f" {_grouped(above)}/{_grouped(below)}"


def _scripts(base: str, below: str, above: str) -> str:
    return (
        base
        + (lowered(below) if below.isalnum() else f"_({below})" * bool(below))
        + (raised(above) if above.lstrip("-−").isdigit() else f"^{_grouped(above)}" * bool(above))
    )


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.,]*|\([^()]*\)", text := text.strip()) else f"({text})"
