import ast
import pickle
import re
from pathlib import Path
from string import Formatter

from rag_core import Notice
from rag_core.errors import UnreadableFileError
from rag_core.messages import as_stored, entries, files, from_stored, has, joined, known, say, translated

ROOT = Path(__file__).parents[2]
ENTRIES = {f"{file}.{name}": forms for file in files() for name, forms in entries(file).items()}
NODES = [
    (f"{path.relative_to(ROOT)}:{getattr(node, 'lineno', 0)}", node)
    for folder in ("rag_core", "pages")
    for path in (ROOT / folder).rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
]
CALLS = [(place, node) for place, node in NODES if isinstance(node, ast.Call)]
KEY = re.compile(rf"(?:{'|'.join(files())})\.(?!(?:py|json|id|cluster|library)$)\w*")


def placeholders(template):
    return {name for _, name, *_ in Formatter().parse(template) if name}


def name_of(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def is_wording(node):
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    texts = [part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)]
    return any(re.search(r"[A-Za-z]{2} [a-z]{2}|[가-힣]", text) for text in texts)


def test_every_key_has_both_languages_with_the_same_placeholders():
    assert [key for key, forms in ENTRIES.items() if forms.keys() - {"one"} != {"en", "ko"}] == []
    assert [key for key, forms in ENTRIES.items() if placeholders(forms["en"]) != placeholders(forms["ko"])] == []
    assert [
        key for key, forms in ENTRIES.items() if not placeholders(forms.get("one", "")) <= placeholders(forms["en"])
    ] == []


def test_the_korean_is_korean():
    in_latin = {"help.check_batch", "library.file_trouble"}
    assert {key for key, forms in ENTRIES.items() if not re.search("[가-힣]", forms["ko"])} == in_latin


def test_every_key_in_the_source_exists_and_is_given_its_values():
    for place, call in CALLS:
        if name_of(call) in ("say", "t") and isinstance(key := call.args[0], ast.Constant):
            given = {keyword.arg for keyword in call.keywords}
            assert has(key.value) and (None in given or given == placeholders(ENTRIES[key.value]["en"])), place
    named = [(place, node.value) for place, node in NODES if isinstance(node, ast.Constant)]
    keys = [(place, key) for place, key in named if isinstance(key, str) and KEY.fullmatch(key)]
    assert [place for place, key in keys if not any(entry.startswith(key) for entry in ENTRIES)] == []


def test_no_key_is_left_unused():
    """One that is put together, as in f"legal.{why}", counts if its last part stands somewhere too."""
    texts = {node.value for _, node in NODES if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    stems = {text for text in texts if KEY.fullmatch(text) and text.endswith("_")}
    stems |= {f"inspector_page.{kind}_" for kind in ("term", "signal", "figure", "stage", "outcome", "edge", "placing")}
    used = (key in texts or key.partition(".")[2] in texts or key.startswith(tuple(stems)) for key in ENTRIES)
    assert [key for key, is_used in zip(ENTRIES, used, strict=True) if not is_used] == []


def test_no_error_notice_or_page_has_wording_of_its_own():
    for_programmers = ("AttributeError", "TypeError", "ValueError")
    own = [
        place
        for place, call in CALLS
        if (
            name_of(call).endswith(("Error", "Exception", "Notice", "remark", "notice"))
            and name_of(call) not in for_programmers
        )
        or (
            place.startswith("pages")
            and name_of(call) not in ("tag", "button", "Html", "component", "joined", "show_text")
        )
        if any(map(is_wording, [*call.args, *(keyword.value for keyword in call.keywords if keyword.arg != "css")]))
    ]
    assert own == []


def test_messages_within_messages_are_translated_and_names_are_not():
    error = UnreadableFileError(say("files.empty"))
    message = joined(["hr", say("library.not_added", source="the file is empty", cause=error)], ": ")
    assert message == "hr: the file is empty was not added: the file is empty."
    assert translated(message, "ko") == "hr: the file is empty 파일을 추가하지 못했습니다: 빈 파일입니다."
    assert translated("the file is empty", "ko") == "the file is empty"


def test_a_message_keeps_its_key_between_processes_and_in_storage_but_callers_get_text():
    notice = Notice(code="a", message=say("library.not_added", source="a.pdf", cause=say("files.empty")))
    for copy in (pickle.loads(pickle.dumps(notice)), Notice.model_validate_json(notice.stored_json())):
        assert copy == notice and copy.in_language("ko").message.endswith("빈 파일입니다.")
    assert notice.model_dump(mode="json") == {"code": "a", "message": "a.pdf was not added: the file is empty."}


def test_a_stored_message_whose_key_has_gone_keeps_its_text():
    assert from_stored(as_stored(say("files.empty")) | {"key": "files.gone"}) == "the file is empty"


def test_a_count_of_one_and_the_tags_of_languages():
    assert [say("every_page.page_count", count=n) for n in (1, 1200)] == ["1 page", "1,200 pages"]
    assert [known(tag) for tag in ("ko", "ko-KR,en", "ko_KR.UTF-8", "kok", "fr", None)] == ["ko"] * 3 + ["en"] * 3
