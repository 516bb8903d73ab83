"""Writes the automatic numbers of lists as word processors show them."""

_ROMAN = dict(
    zip("m cm d cd c xc l xl x ix v iv i".split(), (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), strict=True)
)
_SERIES = {
    "circled": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
}


def shown(number: int, style: str) -> str:
    """Writes a number in a style: "a", "A", "i", "I", "01" or the name of a series. Any other style gives digits."""
    if not 0 < number < 4000:
        return str(number)
    if style in ("a", "A"):
        return chr(ord(style) + (number - 1) % 26) * ((number - 1) // 26 + 1)
    if style in ("i", "I"):
        text = ""
        for numeral, value in _ROMAN.items():
            count, number = divmod(number, value)
            text += numeral * count
        return text.upper() if style == "I" else text
    series = _SERIES.get(style, "")
    if number <= len(series):
        return series[number - 1]
    return str(number).zfill(2) if style == "01" else str(number)


class Counters:
    """The current number at each level of one list. Counting at a level starts the deeper ones afresh."""

    def __init__(self) -> None:
        self.values: dict[int, int] = {}

    def advance(self, level: int, start: int = 1) -> None:
        value = self.values.get(level, start - 1) + 1
        self.values = {above: count for above, count in self.values.items() if above < level} | {level: value}
