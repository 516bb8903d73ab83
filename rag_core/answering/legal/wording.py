"""Footnote's own words about provisions and cases."""

from rag_core.answering.wording import Phrases

say = Phrases(
    {
        "no_such_provision": (
            "{provision} does not exist in {act}, which runs from {first} to {last}.",
            "{act}에는 {provision}이(가) 없습니다. 수록된 조문은 {first}부터 {last}까지입니다.",
        ),
        "not_found": (
            "{provision} does not exist in this copy of {act}, as far as its headings could be read.",
            "이 {act} 사본에서 읽어 낸 조문 가운데 {provision}은(는) 없습니다.",
        ),
        "elsewhere": ("That number is in: {acts}.", "같은 번호가 있는 법령: {acts}."),
        "no_such_part": (
            "I found no part {part} in {provision}. It reads:",
            "{provision}에서 {part} 부분을 찾지 못했습니다. 조문은 다음과 같습니다.",
        ),
        "act_absent": (
            "No act named “{act}” is in the library, so I cannot quote its {provision}.",
            "“{act}”(이)라는 법령이 문서에 없어 {provision}을(를) 인용할 수 없습니다.",
        ),
        "act_out_of_scope": (
            "{act} is not among the documents searched, so I cannot quote its {provision}.",
            "{act}이(가) 검색 대상에 없어 {provision}을(를) 인용할 수 없습니다.",
        ),
        "act_unknown": (
            "No document searched has a provision {provision}.",
            "검색한 문서 중 {provision}이(가) 있는 문서가 없습니다.",
        ),
        "in_several": (
            "The question names no act, and several have this number. Each is shown.",
            "질문에 법령 이름이 없고 같은 번호가 여러 법령에 있어 각각 보여 드립니다.",
        ),
        "cut_short": ("{provision} is longer than what is quoted.", "{provision}의 일부만 인용했습니다."),
        "refers_to": ("{provision} refers to:", "{provision}에서 참조하는 조문입니다."),
        "cited_by": (
            "Cases that cite {provision}: {count} of the {total} searched.",
            "검색한 판결 {total}건 중 {count}건이 {provision}을(를) 인용합니다.",
        ),
        "other_documents": ("Other documents that cite it: {count}.", "그 밖에 문서 {count}개가 인용합니다."),
        "act_unclear": (
            "These mention {provision} without saying of which act, and are not counted: {names}.",
            "다음 문서는 어느 법령의 {provision}인지 밝히지 않아 세지 않았습니다: {names}.",
        ),
        "too_many": ("Only the first {count} references were looked up.", "처음 {count}개 조문만 찾아보았습니다."),
        "fallback": (
            "Nothing is or cites {references}, so all documents were searched.",
            "{references}에 해당하거나 이를 인용한 문서가 없어 모든 문서에서 검색했습니다.",
        ),
        "graph_failed": (
            "Provisions could not be looked up by number, so check which act is quoted. Cause: {cause}.",
            "조문을 번호로 찾지 못했습니다. 어느 법령이 인용되었는지 확인하세요. 원인: {cause}.",
        ),
        "taken_as": ("“{name}” was taken to mean {act}.", "“{name}”을(를) {act}(으)로 보았습니다."),
        "counterpart": (
            "{other} is shown because it is the closest in wording to {provision}. Check that it is the equivalent.",
            "{provision}과(와) 문언이 가장 비슷한 조문으로 {other}을(를) 보여 드립니다. 실제로 대응하는지 확인하세요.",
        ),
        "no_counterpart": (
            "Nothing in {act} is worded like {provision}.",
            "{act}에는 {provision}과(와) 문언이 비슷한 조문이 없습니다.",
        ),
        "summary": ("Summary", "요약"),
        "provisions": ("Applicable provisions", "관련 조문"),
        "cases": ("Relevant cases", "관련 판례"),
    }
)
