"""A Korean user meets no English of ours, wherever it was made."""

from tests.files import PICTURE, pdf


def test_the_command_follows_the_locale_but_its_results_do_not(footnote, tmp_path):
    (tmp_path / "a.txt").write_text("")
    (tmp_path / "b.txt").write_text("Lunch is at noon.")
    done = footnote("add", "--quick", tmp_path / "a.txt", tmp_path / "b.txt", LC_ALL="ko_KR.UTF-8")
    assert (done.stdout, done.stderr) == (
        "added d1 b.txt\n1 failed, 1 added\n",
        "a.txt: 추가하지 못함: 빈 파일입니다\n",
    )
    assert footnote("remove", "x", LC_ALL="ko_KR.UTF-8").stderr == "footnote: ID나 이름이 'x'인 문서가 없습니다.\n"


def test_a_korean_answer_has_its_notices_in_korean(add, assistant, monkeypatch):
    monkeypatch.setenv("PATH", "")
    add({"a.pdf": pdf(PICTURE, ["The rent is 900 pounds a month."])}, quick=True)
    notices = {notice.code: notice.message for notice in assistant.ask("페루의 수도는 어디인가요?").notices}
    assert notices["pages_unread"].startswith("a.pdf: 1쪽을 읽지 못했습니다(그림이나 스캔). Tesseract를 설치한 뒤")
    assert notices["vectors_incomplete"].startswith("의미 검색은 아직 구절 1개 중 0개만")
