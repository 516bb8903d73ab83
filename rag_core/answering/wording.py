"""Footnote's own words, in the language of the question."""

from rapidfuzz import fuzz

from rag_core.text.language import Language
from rag_core.text.normalising import letters

_WORDS: dict[str, tuple[str, str]] = {
    "refusal": ("I'm sorry, but I can't answer that question.", "죄송하지만 그 질문에는 답변드릴 수 없습니다."),
    "unsure": ("I'm not sure. This is the nearest I found:", "확실하지 않습니다. 가장 가까운 내용은 다음과 같습니다."),
    "searched": (
        "I searched {where} and found nothing that answers it.",
        "{where}에서 찾아보았지만 답이 되는 내용이 없습니다.",
    ),
    "documents": ("{count:,} documents", "문서 {count:,}개"),
    "widen": ("Or search all your documents.", "전체 문서에서 검색해 볼 수도 있습니다."),
    "rephrase": (
        "Try the words that the document would use, name the document, or add one that covers this.",
        "문서에 쓰였을 만한 표현으로 바꾸거나, 문서 이름을 알려 주시거나, 이 내용을 다루는 문서를 추가해 보세요.",
    ),
    "closest": ("The closest passages are listed with this answer.", "가장 가까운 구절을 함께 보여 드립니다."),
    "empty_library": (
        "There are no documents to search yet. Add some, then ask again.",
        "아직 검색할 문서가 없습니다. 문서를 추가한 뒤 다시 질문해 주세요.",
    ),
    "empty_scope": ("No document matches the chosen scope.", "선택한 범위에 해당하는 문서가 없습니다."),
    "what_did_you_mean": (
        "Try a whole question. What would you like to know?",
        "문장으로 질문해 보세요. 무엇이 궁금하신가요?",
    ),
    "nothing_more": ("The document says no more about that.", "문서에 그에 관한 내용은 더 없습니다."),
    "which_document": (
        "Which document should I summarise? You have: {names}.",
        "어느 문서를 요약할까요? 다음 문서가 있습니다: {names}.",
    ),
    "and_more": ("{names} and {count} more", "{names} 외 {count}개"),
    "summary_of": ("Key sentences of {name}:", "{name}의 핵심 문장입니다."),
    "summary_whole": (
        "This is drawn from the whole of {name} (passages read: {passages}).",
        "{name} 전체를 읽고 간추렸습니다(읽은 구절 {passages}개).",
    ),
    "summary_part": (
        "This is drawn from the part of {name} on that subject (passages: {passages} of {total}).",
        "{name}의 구절 {total}개 중 해당 주제에 관한 {passages}개만 읽었습니다.",
    ),
    "sections_skipped": (
        "{count} of its {total} sections are not quoted: {names}.",
        "전체 {total}개 절 중 {count}개는 인용하지 않았습니다: {names}.",
    ),
    "documents_skipped": ("These were not summarised: {names}.", "다음 문서는 요약하지 않았습니다: {names}."),
    "list_cut_short": (
        "The list is longer than what is quoted here. The passage has the rest.",
        "목록이 여기에 인용한 것보다 깁니다. 나머지는 구절에서 확인하세요.",
    ),
    "question_cut_short": (
        "Only the first {count:,} characters of the question were used.",
        "질문의 처음 {count:,}자만 사용했습니다.",
    ),
    "spelling": ("Searched for “{query}”.", "“{query}”(으)로 검색했습니다."),
    "loose_match": (
        "This is the nearest provision that I found, but it is not in your words and may not be the one that applies. "
        "Compare the other passages.",
        "찾은 조문 중 가장 가깝지만 질문과 표현이 달라 해당하는 조문이 아닐 수 있습니다. 다른 구절과 비교해 보세요.",
    ),
    "disowned": (
        "The document gives the following as a view or an example that it rejects, not as its own:",
        "다음은 문서가 권하거나 인정하는 내용이 아니라, 잘못되었다고 밝힌 주장 또는 예입니다.",
    ),
    "according_to": ("According to {name}:", "{name}에 따르면:"),
    "credit_primary": ("In the words of {author} ({work}):", "{author}의 말입니다({work})."),
    "credit_trace": ("From a draft or note ({work}):", "초고 또는 메모에 적힌 내용입니다({work})."),
    "credit_library": (
        "From a work that the subject owned or read, not their own words ({work}):",
        "본인의 말이 아니라, 소장했거나 읽은 자료의 내용입니다({work}).",
    ),
    "credit_about": ("According to {author} ({work}):", "{author}에 따르면({work}):"),
    "work_by": ("{work}, by {author}", "{work}, {author} 지음"),
    "the_subject": ("the subject", "본인"),
    "conflict": (
        "The documents give different figures. Each is shown.",
        "문서마다 수치가 다릅니다. 각각을 보여 드립니다.",
    ),
    "only_near": ("{name} (not sure)", "{name} (확실하지 않음)"),
    "found_in": ("Found in {count} of {total} documents.", "문서 {total}개 중 {count}개에서 찾았습니다."),
    "not_found_in": ("Not found in: {names}.", "찾지 못한 문서: {names}."),
    "documents_left": ("These documents are not listed: {names}.", "다음 문서는 포함하지 않았습니다: {names}."),
    "mentions": (
        "Mentions: {count}. Sentences quoted: {quoted} of {total}.",
        "언급 {count}회. 해당 문장 {total}개 중 {quoted}개를 인용합니다.",
    ),
    "needs_model": (
        "Writing, translating and simplifying need a language model, which you can choose in Settings. These are the "
        "relevant quotes.",
        "작성, 번역, 쉬운 설명에는 언어 모델이 필요합니다. 설정에서 선택할 수 있습니다. 대신 관련 구절을 인용합니다.",
    ),
    "model_failed": (
        "The language model could not be used: {cause}. This answer was made without it.",
        "언어 모델을 사용할 수 없어 모델 없이 답변했습니다. 원인: {cause}.",
    ),
    "written_without_model": ("This answer was made without it.", "그래서 언어 모델 없이 답변했습니다."),
    "general": ("Not from your documents, and not checked:", "다음은 문서에 없는 일반 지식이며, 검증되지 않았습니다."),
    "unsupported": ("(not supported by the documents)", "(문서에 근거 없음)"),
    "hello": ("Hello! Ask me anything about your documents.", "안녕하세요! 문서에 관해 무엇이든 물어보세요."),
    "thanks": (
        "You're welcome! Ask me whenever you need something else.",
        "천만에요! 더 궁금한 점이 있으면 언제든 물어보세요.",
    ),
    "goodbye": (
        "Goodbye! Your documents will be here when you come back.",
        "안녕히 가세요! 필요하실 때 다시 찾아 주세요.",
    ),
    "about_me": (
        "I'm Footnote. I answer questions about your documents and summarise them, and I cite the passage behind "
        "every statement. When they don't say, I tell you so.",
        "저는 Footnote입니다. 문서에 관한 질문에 답하고 요약해 드리며, 모든 내용에 근거 구절을 표시합니다. "
        "문서에 없는 내용은 없다고 말씀드립니다.",
    ),
    "small_talk": (
        "It's good to hear from you! I'm at my best with questions about your documents.",
        "말 걸어 주셔서 반가워요! 저는 문서에 관한 질문에 가장 잘 답할 수 있어요.",
    ),
}

REFUSAL = _WORDS["refusal"][0]


class Phrases:
    """Each in English and in Korean."""

    def __init__(self, words: dict[str, tuple[str, str]]) -> None:
        self._words = words

    def __call__(self, key: str, language: Language, **values: object) -> str:
        return self._words[key][language == "ko"].format(**values)


say = Phrases(_WORDS)


def listed(names: list[str], language: Language, most: int = 8) -> str:
    shown = ", ".join(names[:most])
    return say("and_more", language, names=shown, count=len(names) - most) if len(names) > most else shown


def is_refusal(text: str) -> bool:
    return any(fuzz.ratio(letters(text)[: len(words)], words) >= 90 for words in map(letters, _WORDS["refusal"]))
