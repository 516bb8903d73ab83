"""Returns, payroll, road works, a cinema and a library's classes. None means that the sheet cannot answer."""

from datetime import date
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

O = Sheet(  # noqa: E741
    "webshop_returns.csv", 150,
    no=("RMA", lambda n: f"R{7100 + n}"), day=("Return Date", day(2025)),
    item=("Product", pick("Jacket", "Boots", "Jeans", "Scarf")), size=("Size", pick("S", "M", "L", "XL")),
    why=("Return Reason", pick("Too small", "Too big", "Faulty", "Changed mind")), qty=("Qty", whole(1, 3)),
    back=("Refund", whole(15, 300), "${}.00"), how=("Resolution", pick("Refunded", "Exchanged", "Store credit")),
)  # fmt: skip
P = Sheet(
    "payroll_june.csv", 115,
    no=("Staff No", lambda n: f"{n + 1:04}"), who=("Name", person),
    team=("Dept", pick("Warehouse", "Office", "Drivers")), kind=("Contract", pick("Permanent", "Temporary")),
    gross=("Gross Pay", whole(1500, 5200)), tax=("Income Tax", whole(100, 1100)),
    pension=("Pension", pick(0, 90, 140, 210)), net=("Net Pay", whole(1200, 4000)), since=("Joined", day(2015, 3600)),
)  # fmt: skip
J = Sheet(
    "road_works.csv", 90,
    no=("Scheme", lambda n: f"RW-{40 + n}"), ward=("Ward", pick("Abbey", "Castle", "Riverside", "St Mary's")),
    by=("Contractor", pick("Tarway", "Ringbolt", "Colby")), first=("Planned Start", day(2025)),
    done=("Completed On", sometimes(day(2026, 200))), plan=("Estimate", whole(5000, 400_000, 500)),
    cost=("Final Cost", whole(5000, 450_000, 500)), long=("Length (m)", whole(20, 3000, 10)),
    risk=("RAG", pick("Red", "Amber", "Green")),
)  # fmt: skip
F = Sheet(
    "cinema_screenings.csv", 160,
    day=("Date", day(2025)), film=("Film", pick("The Long Road", "Night Train", "Paper Moon", "Up North")),
    screen=("Screen", pick(1, 2, 3)), slot=("Showing", pick("Matinee", "Evening", "Late")),
    adult=("Adult Tickets", whole(0, 120)), child=("Child Tickets", whole(0, 60)),
    take=("Box Office", whole(40, 1900), "£{:,}"),
)  # fmt: skip
K = Sheet(
    "도서관_프로그램_접수.csv", 130,
    no=("접수번호", lambda n: f"2025-{n + 1:03}"), day=("접수일", day(2025)),
    who=("신청인", pick(*map(korean_name, range(100)))), age=("연령", whole(7, 78)),
    course=("강좌명", pick("독서토론", "그림책 만들기", "코딩 교실", "서예")),
    how=("접수경로", pick("온라인", "방문", "전화")), fee=("재료비", pick(0, 5000, 10_000, 20_000)),
    done=("수료여부", pick("수료", "미수료")),
)  # fmt: skip
SHEETS = [O, P, J, F, K]

QUESTIONS = {
    "How many returns were because the item was faulty?": O.count(lambda r: r.why == "Faulty"),
    "total refunds for boots": O.sum("back", lambda r: r.item == "Boots"),
    "how many jackets came back?": O.sum("qty", lambda r: r.item == "Jacket"),
    "how many returns in size M were too small?": O.count(lambda r: (r.size, r.why) == ("M", "Too small")),
    "what's the top reason for returns?": O.top("why"),
    "how many returns were exchanged in October?": O.count(lambda r: (r.how, r.day.month) == ("Exchanged", 10)),
    "average refund, not counting scarves": O.mean("back", lambda r: r.item != "Scarf"),
    "how many returns were over $200?": O.count(lambda r: r.back > 200),
    "what percent of jeans returns ended in store credit?": 100
    * O.count(lambda r: (r.item, r.how) == ("Jeans", "Store credit"))
    / O.count(lambda r: r.item == "Jeans"),
    "how many hats were returned?": None,
    "total gross pay for the warehouse": P.sum("gross", lambda r: r.team == "Warehouse"),
    "how much tax did we deduct altogether?": P.sum("tax"),
    "average net pay of temporary staff": P.mean("net", lambda r: r.kind == "Temporary"),
    "how many drivers are there?": P.count(lambda r: r.team == "Drivers"),
    "how many people don't pay into a pension?": P.count(lambda r: r.pension == 0),
    "who has the highest gross pay?": P.top("who", "gross"),
    "What is Joss Dunn's net pay?": P.rows[45].net,
    "how many permanent staff joined before 2020?": P.count(lambda r: r.kind == "Permanent" and r.since.year < 2020),
    "how many employees have gross pay between 2,000 and 3,000?": P.count(lambda r: 2000 <= r.gross <= 3000),
    ("total pension for the office", "and the drivers?"): P.sum("pension", lambda r: r.team == "Drivers"),
    "what's the total national insurance?": None,
    "how many schemes are in St Mary's?": J.count(lambda r: r.ward == "St Mary's"),
    "how many schemes are not completed yet?": J.count(lambda r: r.done is None),
    "total final cost of Tarway's schemes": J.sum("cost", lambda r: r.by == "Tarway"),
    "how many schemes cost more than their estimate?": J.count(lambda r: r.cost > r.plan),
    "how many schemes are red or amber?": J.count(lambda r: r.risk != "Green"),
    "how many schemes are longer than 1 km?": J.count(lambda r: r.long > 1000),
    "which contractor has the highest average final cost?": J.top("by", "cost", mean),
    "how many schemes were completed by the end of March 2026?": J.count(
        lambda r: r.done and r.done <= date(2026, 3, 31)
    ),
    "how many potholes were fixed in Abbey?": None,
    "box office total for Night Train": F.sum("take", lambda r: r.film == "Night Train"),
    "how many child tickets did we sell at matinees?": F.sum("child", lambda r: r.slot == "Matinee"),
    "how many screenings were on screen 2?": F.count(lambda r: r.screen == 2),
    "Which film took the most at the box office?": F.top("film", "take"),
    "average adult tickets per evening showing": F.mean("adult", lambda r: r.slot == "Evening"),
    "how many times was Up North shown in the summer months June to August?": F.count(
        lambda r: r.film == "Up North" and 6 <= r.day.month <= 8
    ),
    "how many screenings sold no child tickets?": F.count(lambda r: r.child == 0),
    "how many screenings were on a weekend?": F.count(lambda r: r.day.weekday() > 4),
    "box office on Fridays in June": F.sum("take", lambda r: (r.day.weekday(), r.day.month) == (4, 6)),
    "how many screenings from Saturday to Monday?": F.count(lambda r: r.day.weekday() in (5, 6, 0)),
    ("total box office in May", "and only on weekdays?"): F.sum("take", lambda r: r.day.month == 5 > r.day.weekday()),
    "how much popcorn did we sell?": None,
    "코딩 교실 접수는 몇 건이야?": K.count(lambda r: r.course == "코딩 교실"),
    "온라인으로 접수한 비율은?": 100 * K.count(lambda r: r.how == "온라인") / 130,
    "서예 신청자 평균 연령이 어떻게 돼?": K.mean("age", lambda r: r.course == "서예"),
    "수료하지 못한 건은 몇 건이야?": K.count(lambda r: r.done == "미수료"),
    "65세 이상 접수 건수 알려줘": K.count(lambda r: r.age >= 65),
    "재료비 총액은?": K.sum("fee"),
    "재료비가 없는 접수는 몇 건?": K.count(lambda r: r.fee == 0),
    "접수가 가장 많은 강좌는 뭐야?": K.top("course"),
    "4월에 방문이나 전화로 접수한 건수": K.count(lambda r: r.day.month == 4 and r.how != "온라인"),
    "월요일과 화요일 접수는 몇 건이야?": K.count(lambda r: r.day.weekday() < 2),
    "요가 강좌 접수는 몇 건이야?": None,
}
