import csv
import json

import pytest

from rag_core import Assistant, Library, Settings
from rag_core.errors import StorageError
from rag_core.storage.index import Index
from rag_core.storage.reference_rows import GraphRows
from tests.answering.checks import assert_accounted_for
from tests.files import pdf
from tests.reading.references.laws import LAWS
from tests.scripted import citing

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def law(tmp_path_factory):
    library = Library(Settings(data=tmp_path_factory.mktemp("law")))
    library.add_uploads([(name, text if isinstance(text, bytes) else text.encode()) for name, text in LAWS.items()])
    return Assistant(library)


def sources(answer):
    return {citation.source for citation in answer.citations}


@pytest.mark.parametrize(
    ("question", "said", "not_said"),
    [
        ("What does Section 302 of the IHC say?", "twelve years", "oak"),
        ("nfpa 302", "an oak", "twelve years"),
        ("Summarise s. 302-A of the Harbour Code", "a fifth", "twelve years"),
        ("Section 30 of the Forest Protection Act, 1987", "light a fire", "dues"),
        ("Explain section 320 of the Port Code", "Wharves", "Goats"),
        ("What is in s. 30(2) I.H.C.?", "fishing boat", "ten days"),
        ("도서관법 제3조의 내용은?", "14일", "100원"),
        ("도서관법 제3조의2를 알려줘", "100원", "목적"),
        ("What does clause 2.2 of the cleaning agreement say?", "four per cent", "900 euros"),
    ],
)
def test_the_right_act_and_number(law, question, said, not_said):
    answer = law.ask(question)
    assert said in answer.answer and not_said not in answer.answer
    assert said in answer.passages[0].text
    assert len(answer.acts) == 1
    assert_accounted_for(answer)


def test_several_references_and_a_number_with_no_act(law):
    both = law.ask("Compare Section 30 IHC with Section 320 NFPA.")
    assert [citation.provision for citation in both.citations if citation.group == "provision"][-1] == "320"
    assert "ten days" in both.answer and "Goats" in both.answer and "light a fire" not in both.answer
    bare = law.ask("What does section 302 say?")
    assert "twelve years" in bare.answer and "an oak" in bare.answer and "Each is shown" in bare.answer


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (
            "What does Section 302A of the NFPA say?",
            "Section 302A does not exist in National Forest Protection Act, 1987",
        ),
        ("What is clause 14 of the Cleaning Services Agreement?", "Clause 14 does not exist"),
        ("도서관법 제3조의3은?", "제3조의3이(가) 없습니다"),
        ("What does Section 302 of the Northern Harbour Code say?", "No act named “Northern Harbour Code”"),
    ],
)
def test_what_does_not_exist_is_said_not_to(law, question, cause):
    answer = law.ask(question)
    assert answer.refused and cause in answer.answer and not answer.citations and answer.passages
    assert answer.trace.references.fallback and answer.trace.references.no_provision


def test_a_cross_reference_is_followed_one_hop(law):
    answer = law.ask("What does section 4 of the Harbour Code say?")
    assert [citation.provision for citation in answer.citations] == ["4", "9"]
    edges = [(edge.start, edge.relation, edge.end) for edge in answer.trace.references.edges]
    assert ("Section 4, Island Harbour Code, 1911", "cites", "Section 9, Island Harbour Code, 1911") in edges


def test_the_cases_that_cite_a_provision(law):
    answer = law.ask("Which cases cite Section 302 of the Harbour Code?")
    assert "2 of the 3" in answer.sentences[0].text and answer.sentences[0].support == "computed"
    assert [(citation.source, citation.paragraph, citation.group) for citation in answer.citations] == [
        ("Moss_v_State.txt", "2", "case"),
        ("Reed_v_State.txt", "3", "case"),
    ]
    assert answer.trace.references.constraints == ["Reed_v_State.txt", "Moss_v_State.txt", "harbour.pdf"]
    assert_accounted_for(answer)
    assert sources(law.ask("Which judgments refer to section 25 of the Arms Act?")) == {"Oak_v_Warden.txt"}
    none = law.ask("Which cases cite s. 320 IHC?")
    assert none.refused and "0 of the 3" in none.answer


def test_asking_when_a_provision_is_invoked_wants_the_provision(law):
    assert law.ask("When can Section 302 IHC be invoked?").citations[0].provision == "302"


def test_a_follow_up_keeps_the_number_or_the_act(law):
    history = [
        {"role": "user", "content": "What does Section 302 IHC say?"},
        {"role": "assistant", "content": "Wrecking."},
    ]
    assert "an oak" in law.ask("And in the NFPA?", history).answer
    assert sources(law.ask("What about section 30?", history)) == {"harbour.pdf"}
    assert sources(law.ask("Which cases cite it?", history)) == {"Moss_v_State.txt", "Reed_v_State.txt"}


def test_a_named_act_or_case_is_searched_by_itself(law):
    assert "four hundred crowns" in law.ask("What is the fine for felling an oak under the NFPA?").answer
    assert sources(law.ask("What was the charge in Moss?")) == {"Moss_v_State.txt"}


def test_the_counterpart_in_another_act_is_found_by_wording_and_not_by_number(add, assistant):
    newer = (
        "WOODLAND ACT, 2020\n\n7. Felling.—Whoever fells an oak without a permit shall be fined nine hundred "
        "crowns.\n\n302. Bees.—Hives shall be registered."
    )
    add({"forests.txt": LAWS["forests.txt"], "woodland.txt": newer})
    answer = assistant.ask("What is the Woodland Act equivalent of section 302 NFPA?")
    assert [(citation.source, citation.provision) for citation in answer.citations] == [
        ("woodland.txt", "7"),
        ("forests.txt", "302"),
    ]
    assert "closest in wording" in answer.notices[0].message


def test_a_rule_in_a_pdf_comes_with_the_list_that_it_introduces(add, assistant):
    lines = [
        "(1) A warden may seize a net when it is:",
        "(a) longer than ten metres; or",
        "(b) set at night.",
        "(2) Fines go to the council.",
    ]
    add({"nets.pdf": pdf(lines)})
    answer = assistant.ask("When may a warden seize a net?").answer
    assert "set at night" in answer and "council" not in answer


def test_with_nothing_named_there_is_room_for_both_kinds(law):
    answer = law.ask("What happens if I sink a boat deliberately?")
    assert (answer.passages[0].source, answer.passages[0].provision) == ("harbour.pdf", "302")
    assert "case" in {passage.group for passage in answer.passages[:8]}
    assert answer.trace.references.best_similarity > 0 and not answer.trace.references.no_case


@pytest.mark.parametrize("reverse", [False, True])
def test_the_order_of_arrival_does_not_matter_and_removal_takes_the_edges(library, assistant, add, reverse):
    for name in sorted(["Reed_v_State.txt", "Moss_v_State.txt", "harbour.pdf"], reverse=reverse):
        add({name: LAWS[name]}, quick=True)
    assert sources(assistant.ask("Which cases cite s. 302 Port Code?")) == {"Moss_v_State.txt", "Reed_v_State.txt"}
    library.remove("Moss_v_State.txt")
    assert sources(assistant.ask("Which cases cite s. 302 IHC?")) == {"Reed_v_State.txt"}
    assert "Port Code" not in library.acts()[0].aliases
    library.remove("harbour.pdf")
    assert "twelve years" not in assistant.ask("What does s. 302 IHC say?").answer


def test_aliases_can_be_edited(add, assistant, footnote):
    add({"forests.txt": LAWS["forests.txt"]}, quick=True)
    [act] = json.loads(
        footnote("acts", "forests.txt", "--add-alias", "산림법", "--remove-alias", "NFPA", "--json").stdout
    )
    assert "산림법" in act["aliases"] and "NFPA" not in act["aliases"]
    assert "an oak" in assistant.ask("산림법 제302조는?").answer
    assert assistant.ask("What is Section 302 of the NFPA?").refused


def test_a_graph_or_vector_error_degrades_the_answer(law, monkeypatch):
    def fail(*args):
        raise StorageError("out of order")

    with monkeypatch.context() as patch:
        patch.setattr(Index, "search_vectors", fail)
        answer = law.ask("What does Section 302 IHC say?")
    assert "twelve years" in answer.answer and "out of order" in answer.trace.references.vector_error
    monkeypatch.setattr(GraphRows, "mentions_of", fail)
    answer = law.ask("What is the penalty for wrecking under Section 302 IHC?")
    assert "out of order" in answer.trace.references.graph_error and answer.passages[0].provision == "302"
    assert "graph_failed" in [notice.code for notice in answer.notices]


def test_a_library_with_no_provisions_skips_all_of_it(add, assistant):
    add({"a.md": "Section 4 of the garden has the roses."})
    answer = assistant.ask("What is in section 4 of the garden?")
    assert "roses" in answer.answer and answer.trace.references is None


def test_a_models_first_prompt_has_the_provision_and_its_cases_and_the_form_is_its_own(law, scripted, server):
    rule = "Whoever wrecks a ship on purpose shall be imprisoned for twelve years."
    case = "The appellant ran a trawler on the rocks and was convicted u/s 302 I.H.C. by the trial court."
    reply = citing(f"{rule} [[wrecks a ship]]\n\n{case} [[a trawler]]")
    answer = scripted(reply, data=law.library.settings.data, passages_per_search=1).ask("Explain s. 302 IHC")
    assert [sentence.text for sentence in answer.sentences] == [rule, case]
    assert [citation.group for citation in answer.citations] == ["provision", "case"] and len(server.requests) == 1


def test_the_export(law, footnote, tmp_path):
    footnote("graph", "--references", tmp_path, FOOTNOTE_DATA=str(law.library.settings.data))
    nodes, edges = (
        list(csv.DictReader((tmp_path / name).read_text("utf-8").splitlines())) for name in ("nodes.csv", "edges.csv")
    )
    names = {node["id:ID"]: node["name"] for node in nodes}
    assert len(names) == len(nodes)
    links = {(names[edge[":START_ID"]], edge[":TYPE"], names[edge[":END_ID"]]) for edge in edges}
    assert {
        ("Section 4", "CITES", "Section 9"),
        ("Reed_v_State.txt", "CITES", "Section 302"),
        ("제3조", "IN", "도서관법"),
    } <= links


def test_a_provision_that_is_only_the_nearest_says_so(law):
    question = "May a person light a fire in a forest in summer?"
    answers = (Assistant(law.library.with_settings(caution=caution)).ask(question) for caution in range(20))
    sure, unsure = next(answers), next(answer for answer in answers if answer.certainty != "sure")
    assert (sure.certainty, sure.notices) == ("sure", [])
    assert (unsure.certainty, [notice.code for notice in unsure.notices]) == ("unsure", ["loose_match"])


@pytest.mark.parametrize("style", ["## {0}. Topic\n\n### {1}. {2}\n\n{3}", "{0}.{1} {2}. {3}"], ids=["nested", "whole"])
def test_a_lettered_section_is_a_provision(add, assistant, library, style):
    rules = [
        ("A", 1, "Age", "Members must be 18 or older."),
        ("B", 1, "Billing", "Fees are billed in advance."),
        ("B", 2, "Arrears", "An overdue invoice bears 3% a month."),
    ]
    add({"t.md": "---\ntitle: Club Terms\n---\n\n" + "\n\n".join(style.format(*rule) for rule in rules)})
    assert (library.acts()[0].provisions, library.documents()[0].title) == (["A.1", "B.1", "B.2"], "Club Terms")
    answer = assistant.ask("What does section B.2 say?")
    assert "3% a month" in answer.answer and "in advance" not in answer.answer
