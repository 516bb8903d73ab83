"""Purchase orders, a race, leave requests, house sales and power use. None means that the sheet cannot answer."""

from datetime import date
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

P = Sheet(
    "purchase_orders.csv", 150,
    no=("PO Number", lambda n: f"PO{9000 + n}"), day=("Raised", day(2025)),
    by=("Vendor", pick("Brightside Ltd", "Kestrel & Co", "Omni Parts")),
    item=("Material", pick("Steel", "Copper", "Timber", "Paint")), asked=("Ordered", whole(10, 500, 10)),
    got=("Received", whole(0, 500, 10)), total=("Net Value", whole(100, 20_000), "£{:,}"),
    who=("Buyer", pick(*map(person, range(4)))), terms=("Payment Terms", pick("Net 30", "Net 60", "Prepaid")),
)  # fmt: skip
M = Sheet(
    "half_marathon_results.csv", 110,
    bib=("Bib", lambda n: 100 + n), who=("Runner", person), sex=("Sex", pick("M", "F")), age=("Age", whole(18, 72)),
    club=("Club", sometimes(pick("Harriers", "Striders", "Road Runners"))), time=("Finish Time (min)", whole(68, 170)),
    state=("Result", pick("Finished", "Finished", "Finished", "DNF")),
)  # fmt: skip
L = Sheet(
    "leave_requests.csv", 160,
    who=("Employee", pick(*map(person, range(30, 55)))), team=("Team", pick("Support", "Sales", "IT", "Legal")),
    kind=("Leave Type", pick("Annual", "Sick", "Parental", "Unpaid")), first=("From", day(2025)),
    days=("Days", whole(1, 15)), state=("Status", pick("Approved", "Pending", "Rejected")),
    by=("Approver", sometimes(pick("Gita Hart", "Hugo Innes"))),
)  # fmt: skip
H = Sheet(
    "house_sales.csv", 130,
    day=("Sold On", day(2023, 1000)), town=("Town", pick("Bath", "Reading", "Wells", "Frome")),
    kind=("Property Type", pick("Flat", "Terraced", "Detached", "Semi-detached")), beds=("Beds", whole(1, 5)),
    built=("Built", whole(1930, 2020)), ask=("Asking Price", whole(150_000, 900_000, 5000)),
    price=("Sale Price", whole(150_000, 900_000, 1000)), garden=("Garden", pick("Yes", "No")),
    wait=("Days on Market", whole(3, 200)),
)  # fmt: skip
E = Sheet(
    "관리비_부과내역.csv", 144,
    month=("부과월", lambda n: f"2025-{n % 12 + 1:02}"), block=("동", pick("101동", "102동", "103동")),
    who=("세대주", pick(*map(korean_name, range(20)))), power=("전기사용량(kWh)", whole(120, 650)),
    water=("수도료", whole(8000, 60_000, 100)), heat=("난방비", whole(0, 200_000, 1000)),
    total=("청구금액", whole(120_000, 450_000, 100), "{:,}원"), paid=("납부상태", pick("납부", "납부", "미납")),
    how=("납부방법", pick("자동이체", "카드", "지로")),
)  # fmt: skip
SHEETS = [P, M, L, H, E]

QUESTIONS = {
    "How many POs did we raise with Omni Parts?": P.count(lambda r: r.by == "Omni Parts"),
    "what did we spend on copper?": P.sum("total", lambda r: r.item == "Copper"),
    "how much steel was ordered?": P.sum("asked", lambda r: r.item == "Steel"),
    "how many orders are prepaid?": P.count(lambda r: r.terms == "Prepaid"),
    "how many orders are on Net 60 terms?": P.count(lambda r: r.terms == "Net 60"),
    "how many orders have received less than ordered?": P.count(lambda r: r.got < r.asked),
    "total value of Kestrel orders in Q2": P.sum("total", lambda r: r.by == "Kestrel & Co" and 4 <= r.day.month <= 6),
    "Which supplier do we spend the most with?": P.top("by", "total"),
    "average order value": P.mean("total"),
    "how many orders over £10k did Bram Ashby place?": P.count(lambda r: r.total > 10_000 and r.who == "Bram Ashby"),
    "how many orders arrived late?": None,
    "how many women ran?": M.count(lambda r: r.sex == "F"),
    "how many runners didn't finish?": M.count(lambda r: r.state == "DNF"),
    "average finish time for men over 50": M.mean("time", lambda r: r.sex == "M" and r.age > 50),
    "what was the fastest time?": min(M.values("time")),
    "how many runners came in under 90 minutes?": M.count(lambda r: r.time < 90),
    "how many runners took more than two hours?": M.count(lambda r: r.time > 120),
    "how many runners are not in a club?": M.count(lambda r: r.club is None),
    "Which club had the most runners?": M.top("club"),
    "how old is the oldest runner?": max(M.values("age")),
    "What was bib 150's time?": M.rows[50].time,
    "what was the average pace?": None,
    "how many sick days were taken in IT?": L.sum("days", lambda r: (r.kind, r.team) == ("Sick", "IT")),
    "how many requests are still waiting for approval?": L.count(lambda r: r.state == "Pending"),
    "how many people took parental leave?": L.distinct("who", lambda r: r.kind == "Parental"),
    "total days of approved annual leave in Sales": L.sum(
        "days", lambda r: (r.state, r.kind, r.team) == ("Approved", "Annual", "Sales")
    ),
    "how many requests were for more than a week?": L.count(lambda r: r.days > 7),
    "how many requests did Gita Hart reject?": L.count(lambda r: (r.by, r.state) == ("Gita Hart", "Rejected")),
    "Who took the most days off?": L.top("who", "days"),
    "what's the rejection rate?": 100 * L.count(lambda r: r.state == "Rejected") / 160,
    "how many requests start in August?": L.count(lambda r: r.first.month == 8),
    "how many days of leave does Legal have left?": None,
    "how many houses sold in Bath?": H.count(lambda r: r.town == "Bath"),
    "average sale price of 3 bed detached houses": H.mean("price", lambda r: (r.beds, r.kind) == (3, "Detached")),
    "how many sold above the asking price?": H.count(lambda r: r.price > r.ask),
    "how many homes were built before 1960?": H.count(lambda r: r.built < 1960),
    "how many flats have a garden?": H.count(lambda r: (r.kind, r.garden) == ("Flat", "Yes")),
    "How long does it take on average to sell in Reading?": H.mean("wait", lambda r: r.town == "Reading"),
    "how many sales in 2024 were over half a million?": H.count(lambda r: r.day.year == 2024 and r.price > 500_000),
    "which town has the lowest average sale price?": H.top("town", "price", mean, sign=1),
    "median asking price for terraced homes without a garden": H.median(
        "ask", lambda r: (r.kind, r.garden) == ("Terraced", "No")
    ),
    "how many properties sold after 1 June 2025 with 4+ bedrooms?": H.count(
        lambda r: r.day > date(2025, 6, 1) and r.beds >= 4
    ),
    "what's the average price per square foot?": None,
    "102동 난방비 합계 알려줘": E.sum("heat", lambda r: r.block == "102동"),
    "미납 금액은 총 얼마야?": E.sum("total", lambda r: r.paid == "미납"),
    "관리비 안 낸 건이 몇 건이야?": E.count(lambda r: r.paid == "미납"),
    "8월 평균 전기 사용량은?": E.mean("power", lambda r: r.month == "2025-08"),
    "전기를 400kWh 넘게 쓴 건수는?": E.count(lambda r: r.power > 400),
    "자동이체 비율이 얼마나 돼?": 100 * E.count(lambda r: r.how == "자동이체") / 144,
    "난방비가 0원인 건은 몇 건?": E.count(lambda r: r.heat == 0),
    "수도료가 제일 많이 나온 동은 어디야?": E.top("block", "water"),
    "미납한 세대는 몇 세대야?": E.distinct("who", lambda r: r.paid == "미납"),
    ("101동 청구금액 합계는?", "카드로 낸 것만"): E.sum("total", lambda r: (r.block, r.how) == ("101동", "카드")),
    "전기요금 합계는 얼마야?": None,
    "104동 수도료 합계는?": None,
}
