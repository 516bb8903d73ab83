"""The answers that cite nothing: small talk, and a refusal."""

import re
from dataclasses import replace

from rag_core.answering.fallbacks import usable_writer, without_model
from rag_core.answering.quoting.other_versions import with_other_versions
from rag_core.answering.state import State, Tools
from rag_core.answering.writing import small_tasks
from rag_core.drafting.drafts import Draft, Line, own_words
from rag_core.errors import ChatError
from rag_core.messages import listed, say

_MOST_NAMED = 3
_SMALL_TALK = {
    "answers.thanks": r"\b(thanks?|thx|ty|cheers|appreciate\w*|grateful|helpful)\b|고마|고맙|감사|땡큐|덕분|ㄱㅅ",
    "answers.goodbye": r"\b(bye|goodbye|see (you|ya)|good ?night|farewell|take care|later|to go)\b|안녕히|잘 ?[가자있]"
    r"|다음에|바이|갈게|ㅂㅂ",
    "answers.about_me": r"\b(who|what|which|are|do|can|how do)\b.*\b(you|your|i ask)\b|yourself|footnote|^help|누구"
    r"|이름|소개|정체|할 [수줄]|도와|(^| )(너[는도 ]|넌)",
    "answers.hello": r"\b(hi|hey|hello|hiya|howdy|greetings|morning|afternoon|evening)\b|안녕|반가|반갑|하이|헬로|아침"
    r"|ㅎㅇ",
}
_ASKS_AFTER_ME = r"\bhow (are|have) (you|u)\b"


def reply(state: State, tools: Tools) -> State:
    said = re.sub(_ASKS_AFTER_ME, "", state["question"].lower())
    key = next((key for key, pattern in _SMALL_TALK.items() if re.search(pattern, said)), "answers.small_talk")
    stock, writer = own_words(say(key, state["language"])), usable_writer(state, tools)
    try:
        written = small_tasks.small_talk(writer.model, state["question"], state["language"]) if writer else None
    except ChatError as error:
        return without_model(error, state) | {"draft": replace(stock, certainty=None)}
    return {"draft": replace(own_words(written) if written else stock, certainty=None)}


def decline(state: State, tools: Tools) -> State:
    """Says what was searched, and what to try."""
    language = state["language"]
    if not state["scope"]:
        words = [say("answers.empty_scope" if state["visible"] else "answers.empty_library", language)]
    elif state["plan"].classification.route.type == "unknown":
        words = [_searched(state), say("answers.what_did_you_mean", language)]
    else:
        words = [_searched(state), say("answers.rephrase", language)]
        words += (
            [say("answers.widen", language)]
            if len(state["scope"]) < len(state["visible"] - state["plan"].versions.left_out_of(state["scope"]))
            else []
        )
        words += [say("answers.closest", language)] if state["results"].hits else []
    refusal = own_words(say("answers.refusal", language), *words, refused=True)
    if "verdict" in state and not (other := with_other_versions(refusal, state, tools)).refused:
        return {"draft": other}
    return _with_general_answer(refusal, state, tools)


def _searched(state: State) -> str:
    scope, language = state["scope"], state["language"]
    where = listed([each.source for each in scope], language)
    where = where if len(scope) <= _MOST_NAMED else say("answers.documents", language, count=len(scope))
    return say("answers.searched", language, where=where)


def _with_general_answer(refusal: Draft, state: State, tools: Tools) -> State:
    writer, plan = usable_writer(state, tools), state["plan"]
    if not (writer and tools.library.settings.general_answers and plan.classification.route.type == "question"):
        return {"draft": refusal}
    try:
        general = small_tasks.general_answer(writer.model, plan.standalone.text, plan.language)
    except ChatError as error:
        return without_model(error, state) | {"draft": refusal}
    extra = (
        [Line(say("answers.general", plan.language), layout="heading"), Line(general, "unsupported")] if general else []
    )
    return {"draft": replace(refusal, lines=refusal.lines + extra)}
