import random
import re
from collections import Counter, namedtuple
from datetime import date, timedelta
from decimal import Decimal

import pytest

from rag_core import Assistant, Library, Settings
from rag_core.errors import InputError
from rag_core.schemas import TableQuery
from rag_core.sheets.matching_rows import matching_rows, title_of
from rag_core.text.normalising import as_csv
from tests.answering.checks import assert_accounted_for
from tests.files import workbook

pytestmark = pytest.mark.slow

Order = namedtuple("Order", "id day region status customer quantity amount paid")
chance = random.Random(5)
LATE = set(chance.sample(range(137), 23))
ORDERS = [
    Order(
        1000 + n,
        date(2024, 1, 1) + timedelta(chance.randrange(500)),
        chance.choice(["North", "South", "North East"]),
        "Late" if n in LATE else chance.choice(["On time", "Cancelled"]),
        chance.choice(["Acme", "Birch & Co", "Crane", "Dunn"]),
        chance.randrange(1, 9),
        Decimal(chance.randrange(500, 300_000)) / 100,
        chance.choice(["Yes", "No"]),
    )
    for n in range(137)
]
Staff = namedtuple("Staff", "name team city pay joined")
STAFF = [
    Staff(
        f"직원{n}호",
        chance.choice(["영업", "개발", "인사"]),
        chance.choice(["서울", "부산"]),
        chance.randrange(250, 700) * 10_000,
        date(2020, 1, 1) + timedelta(chance.randrange(1500)),
    )
    for n in range(90)
]
HEADER = ["Order ID", "Date", "Region", "Status", "Customer", "Quantity", "Amount", "Paid"]


def count(rows, test):
    return sum(map(test, rows))


def total(rows, field, test=lambda row: True):
    return sum(getattr(row, field) for row in rows if test(row))


def by(rows, group, field=None):
    return {
        name: sum(getattr(row, field) if field else 1 for row in rows if getattr(row, group) == name)
        for name in {getattr(row, group) for row in rows}
    }


def figures(answer):
    """Gives the figures as the text states them."""
    said = [sentence for sentence in answer.sentences if sentence.support == "computed"]
    if said[0].layout == "row":
        cells = (each.text.strip("| ").split(" | ") for each in said if each.layout == "row")
        return {name: Decimal(figure.replace(",", "").strip("₩")) for name, figure in cells}
    counted = re.search(r"([\d,]+)\w입니다|^(?:There are )?([\d,]+) ", said[0].text)
    stated = counted[counted.lastindex] if counted else said[0].text.rpartition(": ")[2]
    return Decimal(stated.strip(".≈₩$").replace(",", ""))


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    library = Library(Settings(data=tmp_path_factory.mktemp("office")))
    sheet = [
        ["Orders, 2024 and 2025"],
        [],
        HEADER,
        *ORDERS[:60],
        [],
        *ORDERS[60:],
        ["Total", "", "", "", "", "", total(ORDERS, "amount")],
    ]
    staff = "이름;부서;지역;급여;입사일\r\n" + "".join(
        f"{s.name};{s.team};{s.city};{s.pay:,}원;{s.joined:%Y. %m. %d.}\r\n" for s in STAFF
    )
    library.add_uploads(
        [
            ("orders.xlsx", workbook({"Orders": sheet})),
            ("직원.csv", staff.encode("cp949")),
            ("leave.md", b"Staff get 25 days of paid leave a year."),
        ]
    )
    return Assistant(library)


TOP_REGION = max(by(ORDERS, "region", "amount").items(), key=lambda pair: pair[1])
QUESTIONS = {
    "How many orders are late?": 23,
    "how many are late": 23,
    "How many orders are there?": 137,
    "How many orders are not cancelled?": count(ORDERS, lambda o: o.status != "Cancelled"),
    "How many late orders came from the North East?": count(
        ORDERS, lambda o: (o.status, o.region) == ("Late", "North East")
    ),
    "Count the orders in North or South": count(ORDERS, lambda o: o.region != "North East"),
    "How many orders are over $1,500?": count(ORDERS, lambda o: o.amount > 1500),
    "Number of orders with quantity between 2 and 4": count(ORDERS, lambda o: 2 <= o.quantity <= 4),
    "How many orders were placed in March 2024?": count(ORDERS, lambda o: f"{o.day:%Y%m}" == "202403"),
    "How many orders are not paid?": count(ORDERS, lambda o: o.paid == "No"),
    "How many different customers are there?": 4,
    "What is the total amount?": total(ORDERS, "amount"),
    "Total quantity for Birch & Co after 2024-06-30": total(
        ORDERS, "quantity", lambda o: o.customer == "Birch & Co" and o.day > date(2024, 6, 30)
    ),
    "What were total sales in 2025?": total(ORDERS, "amount", lambda o: o.day.year == 2025),
    "total amount by region": by(ORDERS, "region", "amount"),
    "How many orders per status?": by(ORDERS, "status"),
    "Count orders by year": Counter(str(o.day.year) for o in ORDERS),
    "What is the average amount of late orders?": round(total(ORDERS, "amount", lambda o: o.status == "Late") / 23, 2),
    "What is the highest amount?": max(o.amount for o in ORDERS),
    "Which region has the highest total amount?": dict([TOP_REGION]),
    "Which orders are late?": 23,
    "total of quantity times amount": sum(o.quantity * o.amount for o in ORDERS),
    "total amount divided by total quantity": round(total(ORDERS, "amount") / total(ORDERS, "quantity"), 2),
    "How many orders were placed between 1 and 20 March 2024?": count(
        ORDERS, lambda o: date(2024, 3, 1) <= o.day <= date(2024, 3, 20)
    ),
    "직원은 모두 몇 명인가요?": 90,
    "개발 부서 직원은 몇 명이야?": count(STAFF, lambda s: s.team == "개발"),
    "서울에 있는 영업 직원 수는?": count(STAFF, lambda s: (s.city, s.team) == ("서울", "영업")),
    "부산이 아닌 직원은 몇 명인가요?": count(STAFF, lambda s: s.city != "부산"),
    "급여가 500만 원 이상인 직원은 몇 명입니까?": count(STAFF, lambda s: s.pay >= 5_000_000),
    "2022년에 입사한 직원은 몇 명인가요?": count(STAFF, lambda s: s.joined.year == 2022),
    "인사 부서의 급여 합계는 얼마인가요?": total(STAFF, "pay", lambda s: s.team == "인사"),
    "부서별 급여 합계 알려줘": by(STAFF, "team", "pay"),
    "지역별 직원 수": by(STAFF, "city"),
    "가장 높은 급여는?": max(s.pay for s in STAFF),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_exact_results(office, question):
    answer = office.ask(question)
    assert [sentence for sentence in answer.sentences if sentence.support == "computed"], answer.answer
    assert figures(answer) == QUESTIONS[question]
    assert_accounted_for(answer)


def test_the_filter_is_shown_and_exactly_those_rows_are_cited(office):
    answer = office.ask("How many orders are late?")
    assert "Filter: Status = Late." in answer.answer and "All 137 rows" in answer.answer
    assert answer.answer.startswith("23 orders are late.") and answer.certainty == "sure"
    assert title_of(answer.computation, office.library.corpus()).endswith("Status = Late")
    [citation] = answer.citations
    _, *rows = citation.quote.split("\n")
    assert [int(row.split("|")[1]) for row in rows] == [1000 + n for n in sorted(LATE)]
    assert [notice.code for notice in answer.notices] == ["rows_left_out"]


def test_one_figure_as_a_multiple_of_another(office):
    [figure] = office.ask("개발 부서 급여 합계는 영업 부서의 몇 배야?").computation.figures
    first, second = (total(STAFF, "pay", lambda s, team=team: s.team == team) for team in ("개발", "영업"))
    assert float(figure.value) == pytest.approx(first / second)


def test_one_column_as_a_percentage_of_another(add, assistant):
    add({"events.csv": "Event,Food Cost,Billed\nFair,100,400\nGala,200,600\nBall,50,400\n"})
    [figure] = assistant.ask("What is the total food cost as a percentage of the total billed?").computation.figures
    assert (figure.value, figure.unit) == (25, "%")


def test_a_word_that_begins_like_after_does_not_move_the_period(add, assistant):
    add({"기부.csv": "접수일,후원금\n2025-02-01,100\n2025-05-01,200\n2025-09-01,4000\n"})
    assert figures(assistant.ask("상반기 후원금 총액은?")) == 300


def test_a_word_is_not_taken_for_the_value_that_denies_it(add, assistant):
    add({"대여.csv": "번호,보험\nR1,자차\nR2,미가입\nR3,자차\nR4,미가입\nR5,미가입\n"})
    assert figures(assistant.ask("자차 가입은 몇 건이야?")) == 2


def test_a_follow_up_changes_the_filter(office):
    history = [
        {"role": "user", "content": "How many late orders are in the South?"},
        {"role": "assistant", "content": "Some."},
    ]
    assert figures(office.ask("And in the North?", history)) == count(
        ORDERS, lambda o: (o.status, o.region) == ("Late", "North")
    )


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("How many late orders were damaged?", "damaged"),
        ("How many damaged orders does Crane have?", "damaged"),
        ("How many orders were faxed in by Crane?", "faxed"),
        ("cost per hire for each region", "hire"),
    ],
)
def test_a_word_that_has_no_place_is_never_dropped_in_silence(office, question, word):
    answer = office.ask(question)
    assert answer.certainty != "sure" and (word in answer.answer or not answer.computation)


def test_with_no_likely_reading_the_query_is_handed_over_unfinished(office):
    answer = office.ask("How many late orders does the Lisbon warehouse have?", documents=["orders.xlsx"])
    assert answer.refused and "Lisbon" in answer.answer and ", ".join(HEADER) in answer.answer
    assert answer.computation.figures == [] and answer.computation.query.filter.values == ["Late"]


def test_the_other_reading_is_a_question_that_gets_a_sure_figure(add, assistant):
    add({"trips.csv": "Origin,Destination,Fare\nAyr,Ely,5\nEly,Ayr,7\nAyr,Rye,9\nRye,Ely,1\nEly,Rye,4\n"}, quick=True)
    asked = assistant.ask("What is the total fare for Ely?")
    assert asked.certainty == "unsure" and asked.answer.startswith("I read this as: Total of Fare")
    other = assistant.ask(asked.choices[0])
    assert other.certainty == "sure" and {figures(asked), figures(other)} == {6, 11}


def test_a_total_of_nothing_named_is_unsure_and_offers_the_amount(office):
    answer = office.ask("total by region")
    assert answer.certainty == "unsure" and "Total of Amount" in " ".join([answer.answer, *answer.choices])


def test_a_query_of_ones_own_and_its_rows(office):
    first = office.ask("How many orders are late?").computation
    answer = office.compute(first.table, first.query.model_copy(update={"operation": "sum", "column": "Quantity"}))
    assert figures(answer) == total(ORDERS, "quantity", lambda o: o.status == "Late")
    assert [row[0] for row in matching_rows(first, office.library.corpus())] == [
        "Order ID",
        *(str(1000 + n) for n in sorted(LATE)),
    ]
    assert as_csv([["=cmd()", "-5"]]).decode("utf-8-sig") == "'=cmd(),-5\r\n"
    with pytest.raises(InputError, match="no column “Profit”"):
        office.compute(first.table, TableQuery(operation="sum", column="Profit"))


def test_a_model_without_tools_leaves_the_figure_to_us(office, scripted, server):
    answer = scripted("About 20.", data=office.library.settings.data, llm_tools=False).ask("How many orders are late?")
    assert answer.answer.startswith("23 orders are late.") and server.requests == []


def test_other_questions_are_left_to_search(office):
    assert office.ask("How many days of paid leave do staff get?").answer.startswith("Staff get 25 days")
    cell = office.ask("Who is the customer of order 1042?")
    assert f"Customer: {ORDERS[42].customer}" in cell.answer and "| 1042 |" in cell.citations[0].quote


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("13/01/2024;1.234,50\n02/03/2024;2,25\n05.03.2024;1.000", ": 1,002.25."),
        ("Jan 13, 2024;$1,234.50\n2 March 2024;(2.25)\n2024-03-05 10:00;1,000", ": $997.75."),
        ("01/02/2024;5\n02/03/2024;6", "“01/02/2024” can be read with the day or the month first"),
        ("2024-03-01;1.234\n2024-03-02;2.500", "can be read with a decimal point or a decimal comma"),
    ],
)
def test_spellings_of_numbers_and_dates_give_the_result_or_the_cause(add, assistant, rows, said):
    add({"costs.csv": f"Day;Cost\n{rows}\n"}, quick=True)
    assert said in assistant.ask("What is the total cost in March?").answer


def test_a_question_about_a_rule_is_left_to_the_handbook_beside_the_sheet(add, assistant):
    rules = "# Leave\n\nStaff get 25 days of annual leave.\n\n# Meetings\n\nYou meet your manager once a month."
    log = "Name,Activity,Days\nAl,Meeting,1\nBo,Meeting,2\nCy,Annual leave,4\n"
    add({"handbook.md": rules, "log.csv": log})
    for question, said in {
        "how often do i meet with my manager": "once a month",
        "How many days of annual leave can I take?": "25 days",
        "Can I get the total days for meetings?": "Total of Days: 3.",
    }.items():
        assert said in assistant.ask(question).answer
