import pytest

from rag_core import Settings
from rag_core.models.backends.runtime import READER_CHANGES
from rag_core.models.reader import ReaderText, reader_named
from rag_core.search.reader_input import as_asked
from rag_core.text.sentences import sentence_spans

pytestmark = pytest.mark.slow

DEFAULT = Settings.model_fields["reranker"].default
TRAVEL = "Trips need approval first. A hotel may cost up to 180 euros a night. Meals are paid up to 45 euros a day."
LEASE = "임차인은 주택을 전대할 수 없다. 보증금은 5,000만 원으로 한다. 관리비는 임차인이 부담한다."
WHALES = "Whales breathe air. Their calves drink milk."


def read(question, *texts, name=DEFAULT, runtime="auto"):
    passages = [ReaderText(text, tuple(sentence_spans(text))) for text in texts]
    return list(reader_named(name, runtime).read(question, passages))


@pytest.mark.parametrize(
    ("question", "text", "sentence", "words"),
    [
        ("how much can i spend on a hotel", TRAVEL, 1, "180 euros"),
        ("보증금 얼마예요?", LEASE, 1, "5,000만 원"),
        ("호텔은 1박에 얼마까지 되나요?", TRAVEL, 1, "180 euros"),
        (as_asked("And meals?", "What is the hotel limit?"), TRAVEL, 2, "45 euros"),
    ],
)
def test_it_finds_the_passage_the_sentence_and_the_words(question, text, sentence, words):
    right, wrong = read(question, text, WHALES)
    assert right.answers > 0 > wrong.answers and right.bears > 0 > wrong.bears
    assert right.sentences.index(max(right.sentences)) == sentence
    assert words in text[slice(*right.words)]


def test_a_passage_on_the_subject_need_not_answer():
    [verdict] = read("Who approves a trip's hotel upgrade, and how long does that take?", TRAVEL)
    assert verdict.bears > 0 > verdict.answers


def test_what_is_shipped_is_small():
    assert READER_CHANGES.stat().st_size < 25_000_000


@pytest.mark.parametrize("name", [DEFAULT, "cross-encoder/ms-marco-MiniLM-L6-v2"])
@pytest.mark.usefixtures("only_in_ci")
def test_the_compiled_model_reads_as_torch_does(name):
    quick, exact = (read("What may a hotel cost?", TRAVEL, WHALES, name=name, runtime=on) for on in ("onnx", "torch"))
    assert [verdict.answers for verdict in quick] == pytest.approx([verdict.answers for verdict in exact], abs=0.5)
    assert quick[0].words == exact[0].words and quick != exact
    assert max(quick[0].sentences) == quick[0].sentences[1]
