"""The ways in which a prompt or a reply can break the policy. Each `code` is also a notice's code."""

from rag_core.errors import FootnoteError


class GuardrailError(FootnoteError):
    code = "guardrail"


class TokenLimitError(GuardrailError):
    """Not even the question and one passage fit the model's window."""

    code = "token_limit"


class AnswerTooLongError(GuardrailError):
    code = "answer_cut_short"


class TooManyCitationsError(GuardrailError):
    code = "too_many_citations"


class FalseSentenceError(GuardrailError):
    code = "sentences_replaced"


class UnknownCitationError(GuardrailError):
    code = "unknown_citation"


class UnsupportedSentenceError(GuardrailError):
    code = "unsupported_sentences"


class NothingSupportedError(GuardrailError):
    code = "nothing_supported"


class MalformedStepError(GuardrailError):
    """The reply is neither a search nor an answer, or the model would not stop searching."""

    code = "malformed_step"
