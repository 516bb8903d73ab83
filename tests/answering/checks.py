def assert_accounted_for(answer):
    """Each sentence is our own words or a quote, and each quote lies at its span in a returned passage."""
    passages = {passage.passage_id: passage for passage in answer.passages}
    quotes = {citation.n: citation.quote for citation in answer.citations}
    assert quotes
    for citation in answer.citations:
        assert passages[citation.passage_id].text[slice(*citation.span)] == citation.quote
        assert f"[{citation.n}]" in answer.answer
    for sentence in answer.sentences:
        if sentence.support == "quoted":
            assert any(sentence.text in quotes[n] for n in sentence.citations)
        else:
            is_cited = sentence.support in ("supported", "inferred")
            assert bool(sentence.citations) == is_cited or sentence.support in ("computed", "unsupported")


def codes(answer):
    return [notice.code for notice in answer.notices]


def under_heading(answer):
    """The answer without the heading that it opens with."""
    assert answer.sentences[0].layout == "heading"
    return answer.answer.partition("\n\n")[2]
