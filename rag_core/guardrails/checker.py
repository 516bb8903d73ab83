"""Has each sentence checked by whoever should: the language model if it has earned that, or else the local check."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import takewhile
from typing import Literal

from rag_core.errors import ChatError
from rag_core.guardrails import judge_trial
from rag_core.guardrails.claims import DIVIDER, Claim
from rag_core.guardrails.grounds import Checked, Grounds
from rag_core.guardrails.judge import Hearing, JudgeVerdict, hear
from rag_core.guardrails.local_check import LocalCheck
from rag_core.guardrails.proofs import proved
from rag_core.library.answer_log import AnswerLog
from rag_core.messages import say
from rag_core.models.chat_model import ChatModel
from rag_core.models.local_models import Entailer, LocalModels
from rag_core.models.model_files import model_folder
from rag_core.schemas import OnProgress
from rag_core.settings import Settings
from rag_core.storage.records import StoredPassage

_CLAIMS_A_CALL = 20
_MOST_CLAIMS_A_CALL = 28
"""The last call may take a few more, so that none is made for a greeting alone."""
_CALLS_AT_ONCE = 4


class Checker:
    """It is shared between answers, and knows whether the model may judge."""

    def __init__(self, settings: Settings, models: LocalModels, model: ChatModel | None) -> None:
        self.local = LocalCheck(Entailer(settings.checker, settings.runtime), models.embedder, models.weights)
        self._settings = settings
        self._model = None if settings.check_by == "local" else model
        self._result: judge_trial.TrialResult | None = None
        self._lock = threading.Lock()

    @property
    def is_surely_local(self) -> bool:
        """Says, without asking the model, whether the local check is the one that will run."""
        return self._model is None or judge_trial.is_left_to_the_local_check(self._settings)

    def judge(self) -> ChatModel | None:
        """Gives the model if it may judge. It first takes the trial if it has not yet. Raises `ChatError`."""
        if self._model is None or self._settings.check_by == "model":
            return self._model
        with self._lock:
            saved = judge_trial.saved_result(self._settings)
            self._result = saved or self._result or judge_trial.take_trial(self._model, self._settings)
        return self._model if self._result.is_passed else None

    def fetch_model(self, on_progress: OnProgress | None) -> None:
        """Downloads the local check's model, if that is the check that will run."""
        if self.is_surely_local:
            model_folder(self.local.entailer.name, on_progress)

    def check_against(self, statement: str, evidence: Sequence[str]) -> Checked:
        """Checks one sentence that cites some texts which are in no library."""
        sources = {n: StoredPassage.loose(n, "", text) for n, text in enumerate(evidence, 1) if text.strip()}
        [checked] = TextCheck(self, Grounds(sources), AnswerLog()).finish([Claim(statement, tuple(sources))])
        return checked


class TextCheck:
    """The check of one text. It can begin while the text is still being written, and checks no sentence twice."""

    def __init__(self, checker: Checker, grounds: Grounds, log: AnswerLog) -> None:
        self.grounds = grounds
        self._checker = checker
        self._log = log
        self._results: dict[Claim, Checked] = {}
        self._verdicts: dict[Claim, JudgeVerdict] = {}
        self._hearings: dict[Future[Hearing | None], list[Claim]] = {}
        self._pool = ThreadPoolExecutor(_CALLS_AT_ONCE, "footnote-judge")
        self._is_local = checker.is_surely_local

    @property
    def checked_by(self) -> Literal["model", "local"]:
        return "local" if self._is_local else "model"

    def so_far(self, claims: Sequence[Claim]) -> list[Checked]:
        """Takes the sentences that are complete, and gives the results for those at the start that have one."""
        self._begin(claims, is_whole=False)
        for hearing in [hearing for hearing in self._hearings if hearing.done()]:
            self._take(hearing, claims)
        self._check_locally(claims)
        return [self._results[claim] for claim in takewhile(self._results.__contains__, claims)]

    def finish(self, claims: Sequence[Claim]) -> list[Checked]:
        """Waits for every result. Raises `ModelError` if the local check is needed and cannot run."""
        self._begin(claims, is_whole=True)
        for hearing in list(self._hearings):
            self._take(hearing, claims)
        self._check_locally(claims)
        return self._without_false_premises(claims)

    def _without_false_premises(self, claims: Sequence[Claim]) -> list[Checked]:
        """A figure may be worked out from another sentence's. If that has proved false, the proof is made again."""
        results = [self._results[claim] for claim in claims]
        sound = [checked.claim for checked in results if checked.finding != "contradicted"]
        for n, checked in enumerate(results if len(sound) < len(claims) else []):
            if checked.support == "inferred":
                results[n] = proved(checked.claim, self._verdicts[checked.claim], self.grounds, sound) or checked
        return results

    def _waiting(self, claims: Sequence[Claim]) -> list[Claim]:
        being_heard = {claim for batch in self._hearings.values() for claim in batch}
        return [claim for claim in dict.fromkeys(claims) if claim not in self._results and claim not in being_heard]

    def _begin(self, claims: Sequence[Claim], *, is_whole: bool) -> None:
        for divider in (claim for claim in claims if claim.text == DIVIDER.text):
            self._results[divider] = Checked(divider, "framing", say("checks.only_framing"))
        waiting = [] if self._is_local else self._waiting(claims)
        while len(waiting) > _MOST_CLAIMS_A_CALL or (waiting and is_whole):
            count = _CLAIMS_A_CALL if len(waiting) > _MOST_CLAIMS_A_CALL else len(waiting)
            batch, waiting = waiting[:count], waiting[count:]
            self._hearings[self._pool.submit(self._hear, batch, claims[: claims.index(batch[0])])] = batch

    def _hear(self, batch: list[Claim], earlier: Sequence[Claim]) -> Hearing | None:
        self._log.check_wanted()
        judge = self._checker.judge()
        return hear(judge, batch, earlier, self.grounds, lambda _: self._log.check_wanted()) if judge else None

    def _take(self, future: Future[Hearing | None], claims: Sequence[Claim]) -> None:
        batch = self._hearings.pop(future)
        try:
            hearing = future.result()
        except ChatError as error:
            self._do_without_judge(str(error))
            return
        if hearing is None:
            self._is_local = True
            return
        self._log.model_calls.append(hearing.call)
        self._log.note_shown(self.grounds.sources[n] for n in hearing.call.sources)
        self._verdicts |= hearing.verdicts
        for claim, verdict in hearing.verdicts.items():
            checked = proved(claim, verdict, self.grounds, claims)
            self._results[claim] = checked or self._checker.local.second_opinion(claim, self.grounds)
        if len(hearing.verdicts) < len(batch):
            self._do_without_judge(say("checks.verdicts_malformed"))

    def _do_without_judge(self, cause: str) -> None:
        if not self._is_local:
            self._log.notice("judge_failed", say("checks.judge_failed", cause=cause))
        self._is_local = True

    def _check_locally(self, claims: Sequence[Claim]) -> None:
        for claim in self._waiting(claims) if self._is_local else []:
            self._log.check_wanted()
            self._results[claim] = self._checker.local.check(claim, self.grounds)
