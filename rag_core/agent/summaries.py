"""A summary written by the model: each stretch of the document is summarised and checked, then the notes together."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rag_core.agent import instructions
from rag_core.agent.writer import Writer, as_line, traced_check
from rag_core.guardrails.citing import Checked, Checker
from rag_core.guardrails.violations import NothingSupportedError, TokenLimitError
from rag_core.library.answer_log import AnswerLog
from rag_core.messages import Language, say
from rag_core.quoting.drafts import Line
from rag_core.quoting.key_sentences import key_sentences, sections_of
from rag_core.quoting.lines import as_lines
from rag_core.schemas import Notice
from rag_core.storage.records import StoredPassage

MOST_CALLS = 40
_MOST_SENTENCES = 24
_LARGEST_STRETCH = 6000


@dataclass
class Summariser:
    writer: Writer
    request: str
    language: Language
    log: AnswerLog
    notices: list[Notice] = field(default_factory=list)

    def summarise(self, passages: list[StoredPassage]) -> list[Line]:
        """Summarises passages and drops unsupported sentences. A section left out gets its key sentence quoted."""
        stretches = list(self._stretches(passages))
        if len(self.log.model_calls) + len(stretches) > MOST_CALLS:
            raise TokenLimitError(say("checks.too_many_readings", count=MOST_CALLS))
        notes = [note for stretch in stretches for note in self._notes(stretch, stretch)]
        while len(notes) > _MOST_SENTENCES:
            shorter = self._reduced(notes)
            if not 0 < len(shorter) < len(notes):
                break
            notes = shorter
        if not notes:
            raise NothingSupportedError(say("checks.nothing_supported"))
        lines = [as_line(note) for note in notes] + _passed_over(passages, notes)
        lines.sort(key=lambda line: line.quotes[0].passage.position)
        return [line if line.layout == "code" else replace(line, layout="item", prefix="- ") for line in lines]

    def _reduced(self, notes: list[Checked]) -> list[Checked]:
        """Summarises the notes. The model reads the notes, but its reply is checked against the passages they cite."""
        shown = [replace(note.quotes[0].passage, text=note.claim.text) for note in notes]
        originals = (note.quotes[0].passage for note in notes)
        reduced: list[Checked] = []
        for stretch in self._stretches(shown):
            reduced += self._notes(stretch, [next(originals) for _ in stretch])
        return reduced

    def _notes(self, shown: list[StoredPassage], originals: list[StoredPassage]) -> list[Checked]:
        """Has the model summarise `shown`, and returns the sentences that the matching `originals` support."""
        count = min(12, max(3, len({passage.heading for passage in shown})))
        task = instructions.SUMMARY_TASK.format(language=instructions.LANGUAGE_NAMES[self.language], sentences=count)
        written = self.writer.write(self.request, dict(enumerate(shown, 1)), task=task)
        policy = replace(self.writer.policy, strict=True, max_citations=_MOST_SENTENCES)
        sources = {n: originals[n - 1] for n in written.prompt.citation_map}
        is_cut = written.reply.finish == "length"
        review = policy.review(
            written.reply.text, Checker(sources, self.writer.entailer), self.language, was_cut_off=is_cut
        )
        self.log.model_calls.append(written.traced("summary"))
        self.log.checks += map(traced_check, review.checked)
        self.notices += written.notices() + [Notice(code=error.code, message=str(error)) for error in review.mended]
        return [checked for checked in review.kept if checked.quotes]

    def _stretches(self, passages: list[StoredPassage]) -> Iterator[list[StoredPassage]]:
        """Splits passages into stretches that each fit one prompt. A mostly full stretch ends at the next heading."""
        builder = self.writer.builder
        overhead = builder.build(self.request, {}, task=instructions.SUMMARY_TASK).tokens
        room = min(self.writer.budget - overhead - 20, _LARGEST_STRETCH)
        stretch: list[StoredPassage] = []
        used = 0
        for passage in passages:
            size = builder.build(self.request, {99: passage}, task=instructions.SUMMARY_TASK).tokens - overhead
            if stretch and (used + size > room or (used > 0.7 * room and passage.heading != stretch[-1].heading)):
                yield stretch
                stretch, used = [], 0
            stretch.append(passage)
            used += size
        yield stretch


def _passed_over(passages: list[StoredPassage], notes: list[Checked]) -> list[Line]:
    """Quotes the key sentence of each section that no note cites."""
    cited = {quote.passage.id for note in notes for quote in note.quotes}
    sections = sections_of(passages)
    return [
        line
        for section, units in zip(sections, key_sentences(sections, len(sections)), strict=True)
        if not cited & {passage.id for passage in section.passages}
        for line in as_lines(units[:1])
    ]
