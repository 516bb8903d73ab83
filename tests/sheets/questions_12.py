"""Car hire, a food bank, bug reports, tuition fees and shop sales. None means that the sheet cannot answer."""

from datetime import date
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

C = Sheet(
    "car_hire.csv", 160,
    no=("Agreement No", lambda n: 55_000 + n), day=("Pick-up Date", day(2025)),
    at=("Depot", pick("Airport", "City Centre", "Station")),
    kind=("Car Class", pick("Economy", "SUV", "Luxury", "Van")), days=("Days Hired", whole(1, 21)),
    miles=("Miles Driven", whole(10, 1800)), total=("Charge", whole(40, 2200), "€{:,}"),
    hurt=("Damage Reported", pick("No", "No", "No", "Yes")),
)  # fmt: skip
F = Sheet(
    "food_bank_parcels.csv", 140,
    day=("Issued", day(2025)), area=("Neighbourhood", pick("Eastfield", "Old Town", "Hillside")),
    by=("Referred By", pick("GP", "School", "Council", "Self")), adults=("Adults", whole(1, 4)),
    kids=("Children", whole(0, 5)), kg=("Parcel Weight kg", whole(5, 32)),
    diet=("Dietary Need", sometimes(pick("Halal", "Vegetarian", "Gluten free"))),
)  # fmt: skip
B = Sheet(
    "bug_tracker.csv", 170,
    no=("Key", lambda n: f"APP-{n + 1}"), day=("Created", day(2025)),
    part=("Component", pick("Login", "Checkout", "Search", "Reports")), rank=("Priority", pick("P1", "P2", "P3")),
    state=("Status", pick("Open", "In Progress", "Fixed", "Won't Fix")),
    who=("Assignee", sometimes(pick(*map(person, range(7))))), points=("Story Points", pick(1, 2, 3, 5, 8)),
)  # fmt: skip
T = Sheet(
    "school_fees.csv", 110,
    who=("Pupil", person), year=("Year Group", pick("Year 7", "Year 8", "Year 9")),
    house=("House", pick("Oak", "Elm", "Ash")), due=("Fees Due", pick(3200, 3600, 4100)),
    paid=("Amount Paid", pick(0, 1600, 3200)), off=("Bursary %", pick(0, 0, 10, 25, 50)),
    board=("Boarder", pick("Y", "N")),
)  # fmt: skip
K = Sheet(
    "편의점_매출.csv", 180,
    day=("판매일", day(2025)), shop=("점포", pick("역삼점", "홍대점", "판교점")),
    kind=("분류", pick("음료", "도시락", "과자", "담배")), qty=("판매수량", whole(1, 60)),
    won=("매출액", whole(2000, 300_000, 100), "{:,}"), how=("결제수단", pick("카드", "현금", "간편결제")),
    who=("근무자", pick(*map(korean_name, range(6)))),
)  # fmt: skip
SHEETS = [C, F, B, T, K]

QUESTIONS = {
    "how many hires started at the airport?": C.count(lambda r: r.at == "Airport"),
    "total revenue from SUVs": C.sum("total", lambda r: r.kind == "SUV"),
    "what's the average hire length for vans?": C.mean("days", lambda r: r.kind == "Van"),
    "how many cars came back with damage?": C.count(lambda r: r.hurt == "Yes"),
    "how many agreements were for a week or longer?": C.count(lambda r: r.days >= 7),
    "Which depot brought in the most money?": C.top("at", "total"),
    "total miles driven in luxury cars in Q3": C.sum("miles", lambda r: r.kind == "Luxury" and 7 <= r.day.month <= 9),
    "what was the charge on agreement 55042?": C.rows[42].total,
    ("how many economy hires were there?", "how many of those were at the station?"): C.count(
        lambda r: (r.kind, r.at) == ("Economy", "Station")
    ),
    "how much fuel was used?": None,
    "how many parcels went to Old Town?": F.count(lambda r: r.area == "Old Town"),
    "how many children did we feed in total?": F.sum("kids"),
    "how many parcels were for households with no children?": F.count(lambda r: r.kids == 0),
    "total weight issued in November and December": F.sum("kg", lambda r: r.day.month > 10),
    "what share of parcels were referred by a school?": 100 * F.count(lambda r: r.by == "School") / 140,
    "how many parcels were halal or vegetarian?": F.count(lambda r: r.diet in ("Halal", "Vegetarian")),
    "average parcel weight in Hillside": F.mean("kg", lambda r: r.area == "Hillside"),
    "how many volunteers do we have?": None,
    "how many P1 bugs are open?": B.count(lambda r: (r.rank, r.state) == ("P1", "Open")),
    "how many bugs are unassigned?": B.count(lambda r: r.who is None),
    "total story points fixed in Checkout": B.sum("points", lambda r: (r.state, r.part) == ("Fixed", "Checkout")),
    "Which component has the most bugs?": B.top("part"),
    "how many bugs were created since 15 September 2025?": B.count(lambda r: r.day >= date(2025, 9, 15)),
    "how many bugs does Dev Ashby have in progress?": B.count(
        lambda r: (r.who, r.state) == ("Dev Ashby", "In Progress")
    ),
    "how many bugs are marked won't fix?": B.count(lambda r: r.state == "Won't Fix"),
    "who is APP-12 assigned to?": B.rows[11].who,
    "how many bugs affect Android?": None,
    "total fees due for Year 8": T.sum("due", lambda r: r.year == "Year 8"),
    "how many pupils have paid nothing?": T.count(lambda r: r.paid == 0),
    "how many boarders are in Oak?": T.count(lambda r: (r.board, r.house) == ("Y", "Oak")),
    "how many pupils get a bursary?": T.count(lambda r: r.off > 0),
    "how many pupils have a bursary of at least 25%?": T.count(lambda r: r.off >= 25),
    "which house has the highest average amount paid?": T.top("house", "paid", mean),
    "How much has Hugo Corr paid?": T.rows[31].paid,
    "how many pupils have a sibling at the school?": None,
    "홍대점 총 매출은 얼마야?": K.sum("won", lambda r: r.shop == "홍대점"),
    "도시락은 몇 개 팔렸어?": K.sum("qty", lambda r: r.kind == "도시락"),
    "현금 결제 매출 비중은?": 100 * K.sum("won", lambda r: r.how == "현금") / K.sum("won"),
    "담배 빼고 판교점 매출 합계": K.sum("won", lambda r: r.kind != "담배" and r.shop == "판교점"),
    "매출이 가장 높은 점포는 어디야?": K.top("shop", "won"),
    "7월 음료 판매수량은?": K.sum("qty", lambda r: (r.day.month, r.kind) == (7, "음료")),
    "매출액이 20만 원 이상인 건은 몇 건이야?": K.count(lambda r: r.won >= 200_000),
    "주말 평균 매출은 얼마야?": K.mean("won", lambda r: r.day.weekday() > 4),
    ("역삼점 과자 매출은?", "음료는?"): K.sum("won", lambda r: (r.shop, r.kind) == ("역삼점", "음료")),
    "폐기 수량은 얼마야?": None,
}
