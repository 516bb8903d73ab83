"""A person's corrections outlive their next clicks."""

import pytest

from rag_core.review.cells import cells_of, correction

RENT = "How much is teh rent?"


@pytest.fixture
def corrected(library, assistant, add):
    """Gives the review's id. Its one cell has been corrected."""
    add({"lease.txt": "The rent is 900 pounds a month."})
    reviews, [lease] = library.reviews(), library.scope()
    name = reviews.start("Leases", [RENT], ["d1"])
    reviews.put(name, lease, RENT, assistant.ask(RENT))
    reviews.decide(reviews.get(name), "d1", RENT, correction("950 from May", library.passages("d1")[0], "ann"))
    return name


def cell_of(library, name):
    [row] = library.reviews().grid(library.reviews().get(name)).rows
    return cells_of(row, "en")[0]


@pytest.mark.parametrize("button", ["Confirm the correction", "Save the correction"])
def test_a_reopened_cell_keeps_its_correction(app, library, corrected, button):
    app.open("review.py").query_params["r"] = corrected
    app.run().click("cell", "1", "0").press(button)
    cell = cell_of(library, corrected)
    assert (cell.answer, cell.status, cell.decision.by) == ("950 from May", "corrected", "")


def test_a_mended_question_keeps_its_corrections_and_says_so(library, corrected):
    reviews = library.reviews()
    reviews.edit(reviews.get(corrected), "Leases", ["How much is the rent?"], ["d1"])
    cell = cell_of(library, corrected)
    assert (cell.answer, cell.status, cell.decision.asked_as) == ("950 from May", "reworded", RENT)
    reviews.edit(reviews.get(corrected), "Leases", ["Who is the landlord?"], ["d1"])
    assert cell_of(library, corrected).decision is None
