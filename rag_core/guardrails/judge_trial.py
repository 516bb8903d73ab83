"""The short trial that a model must pass before it judges. Its result is kept, so each model takes it once."""

import json
import threading
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rag_core.errors import ChatError
from rag_core.guardrails.claims import claims_of
from rag_core.guardrails.grounds import Grounds
from rag_core.guardrails.judge import hear
from rag_core.guardrails.proofs import proved
from rag_core.messages import say
from rag_core.models.chat_model import ChatModel
from rag_core.settings import Settings
from rag_core.storage.records import StoredPassage
from rag_core.whole_files import write_whole

FILE = Path(__file__).with_name("judge_trial.toml")
_SAVED = "judges.json"
_MOST_FALSE_ALARMS = 1
_LOCK = threading.Lock()


class TrialResult(NamedTuple):
    planted: int
    found: int
    false_alarms: int

    @property
    def is_passed(self) -> bool:
        return self.found == self.planted and self.false_alarms <= _MOST_FALSE_ALARMS

    def in_words(self) -> str:
        return say("checks.trial_passed" if self.is_passed else "checks.trial_failed", **self._asdict())


def saved_result(settings: Settings) -> TrialResult | None:
    with suppress(LookupError, TypeError):
        return TrialResult(*_saved(settings)[_name_of(settings)])
    return None


def is_left_to_the_local_check(settings: Settings) -> bool:
    """A model that is yet to take the trial may pass it, so the local check's model is not fetched for it."""
    result = saved_result(settings) if settings.check_by == "auto" else None
    return settings.check_by == "local" or (result is not None and not result.is_passed)


def take_trial(model: ChatModel, settings: Settings) -> TrialResult:
    """Puts the trial to the model, and saves the result. Raises `ChatError` if the model could not be reached."""
    trial = tomllib.loads(FILE.read_text("utf-8"))
    sources = {
        n: StoredPassage.loose(n, source["file"], source["text"]) for n, source in enumerate(trial["sources"], 1)
    }
    grounds = Grounds(sources, trial["request"], trial["request"])
    truths = {claims_of(sentence, [])[0]: is_true for sentence, is_true in trial["sentences"].items()}
    try:
        verdicts = hear(model, list(truths), [], grounds).verdicts
    except ChatError as error:
        if error.fault not in ("rejected", "overflow"):
            raise
        verdicts = {}
    found = false_alarms = 0
    for claim, is_true in truths.items():
        verdict = verdicts.get(claim)
        if is_true:
            checked = proved(claim, verdict, grounds, list(truths)) if verdict else None
            false_alarms += checked is None or checked.support == "unsupported"
        else:  # Only the model's own verdict counts, not what our proofs would catch for it.
            found += verdict is not None and verdict.verdict in ("contradicted", "unfounded")
    result = TrialResult(list(truths.values()).count(False), found, false_alarms)
    with _LOCK, suppress(OSError):  # In a folder that is read-only, it is taken again after a restart.
        write_whole(settings.data / _SAVED, json.dumps(_saved(settings) | {_name_of(settings): result}).encode())
    return result


def _name_of(settings: Settings) -> str:
    return f"{settings.llm} {settings.address}"


def _saved(settings: Settings) -> dict[str, list[int]]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((settings.data / _SAVED).read_bytes()))
    return {}
