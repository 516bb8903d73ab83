"""A Word file's styles, with what each inherits."""

from rag_core.reading.containers import Element, attribute, name_of


class WordStyles:
    def __init__(self, styles: Element | None) -> None:
        self._styles = {attribute(element, "styleId"): element for element in ([] if styles is None else styles)}
        self._defaults = [] if styles is None else styles.findall("{*}docDefaults/{*}rPrDefault")
        usual = (style for style in self._styles.values() if attribute(style, "default") in ("1", "true"))
        self._usual = [style for style in usual if attribute(style, "type") == "paragraph"]

    def of_run(self, run: Element, paragraph: Element) -> dict[str, Element]:
        """A run's own setting wins over that of its style, which wins over that of its paragraph's style."""
        holders = [run, *self.chain(run.find("{*}rPr/{*}rStyle")), *self._of(paragraph), *self._defaults]
        return {name_of(setting): setting for holder in reversed(holders) for setting in holder.iterfind("{*}rPr/*")}

    def of_paragraph(self, paragraph: Element, name: str) -> Element | None:
        settings = (holder.find(f"{{*}}pPr/{{*}}{name}") for holder in [paragraph, *self._of(paragraph)])
        return next((setting for setting in settings if setting is not None), None)

    def heading_level(self, paragraph: Element) -> int | None:
        """Returns 0 for the title, 1 to 9 for a heading, and None for text.

        Word's own outline goes by the outline level, which a style of any name may have or inherit.
        """
        names = [attribute(style.find("{*}name"), "val").lower() for style in self._of(paragraph)]
        level = attribute(self.of_paragraph(paragraph, "outlineLvl"), "val")
        if names[:1] == ["title"]:
            return 0
        if level.isdecimal():
            return int(level) + 1 if int(level) < 9 else None  # Level 9 is body text.
        return next((int(name[-1]) for name in names if name[:-1] == "heading " and name[-1].isdecimal()), None)

    def chain(self, reference: Element | None) -> list[Element]:
        """Returns the style that is referred to, followed by the styles that it is based on."""
        chain: list[Element] = []
        while reference is not None and (style := self._styles.get(attribute(reference, "val"))) is not None:
            if style in chain:
                break
            chain.append(style)
            reference = style.find("{*}basedOn")
        return chain

    def _of(self, paragraph: Element) -> list[Element]:
        return self.chain(paragraph.find("{*}pPr/{*}pStyle")) or self._usual
