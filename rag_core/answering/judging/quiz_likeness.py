"""How much a question sounds like a quiz, and not like someone with a thing to get done.

The reranker was trained on quizzes. Its low score for one means that nothing answers it, while for a practical
question, asked in other words than the document's, a low score is usual.
"""

from rag_core.models.embedder import Embedder

# Model-written. Only the direction from one list's mean to the other's is used, so no word of them is a cue.
_QUIZ = (
    "Which river flows through the old capital of the kingdom?",
    "Who composed the opera that opened the theatre in 1876?",
    "What is the main food of the arctic fox?",
    "In what year did the treaty end the war?",
    "What is the name of the enzyme that breaks down starch?",
    "Which club did the striker join after the world cup?",
    "What did the philosopher argue about the origin of language?",
    "How many moons does the planet have?",
    "왕이 즉위한 뒤 처음으로 세운 궁궐의 이름은?",
    "이 소설로 문학상을 받은 작가는 누구인가?",
    "화산이 마지막으로 분화한 해는 언제인가?",
    "철새가 겨울을 나는 지역은 어디인가?",
    "그 가수가 데뷔한 앨범의 제목은 무엇인가?",
    "세포에서 에너지를 만드는 기관은?",
    "전쟁에서 패한 장군이 망명한 나라는?",
    "대통령 선거에서 야당 후보가 얻은 득표율은 얼마인가?",
)
_PRACTICAL = (
    "can i still cancel if i already paid",
    "What happens if I miss the deadline?",
    "how do I change the default settings",
    "Who do we need to tell before moving the equipment?",
    "Is there a fee for sending it back?",
    "it keeps showing an error when i start it, what should i do",
    "Are we allowed to share this with another company?",
    "How much notice does either side have to give?",
    "이미 결제했는데 취소할 수 있나요?",
    "기한을 놓치면 어떻게 돼요?",
    "기본 설정 바꾸는 법",
    "신청하려면 무슨 서류가 필요해요?",
    "가족이 대신 받아도 되나요?",
    "자꾸 오류가 나는데 어떻게 해야 하죠",
    "수리비는 누가 내야 하나요?",
    "며칠 전까지 알려야 합니까?",
)


def quiz_likeness(question: str, embedder: Embedder) -> float:
    """From 0, as the practical examples, to 1, as the quiz."""
    quiz, practical = (embedder.embed_sentences(each).mean(0) for each in (_QUIZ, _PRACTICAL))
    [asked], direction = embedder.embed_sentences([question]), quiz - practical
    return max(0, min(1, float((asked - practical) @ direction / (direction @ direction))))
