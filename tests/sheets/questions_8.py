"""Timesheets, a wine cellar, insurance claims, adverts and van repairs. None means that the sheet cannot answer."""

from datetime import date
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

T = Sheet(
    "timesheet.csv", 180,
    day=("Work Date", day(2025)), who=("Consultant", pick(*map(person, range(6)))),
    client=("Client", pick("Northwind", "Acme", "Globex", "Initech")),
    task=("Activity", pick("Design", "Testing", "Travel", "Meeting")), hours=("Hrs", whole(1, 10)),
    rate=("Hourly Rate", pick(80, 95, 120)), billable=("Billable?", pick("Y", "Y", "N")),
    ok=("Approval", pick("Approved", "Not approved")),
)  # fmt: skip
W = Sheet(
    "cellar.csv", 100,
    bin=("Bin", lambda n: f"B{n + 10}"), colour=("Style", pick("Red", "White", "Rosé", "Sparkling")),
    land=("Country", pick("France", "Italy", "Chile", "South Africa")), year=("Vintage", whole(2005, 2022)),
    bottles=("Bottles", whole(0, 36)), price=("Price per Bottle", whole(8, 150), "€{}"),
    abv=("ABV %", pick(11, 12.5, 13.5, 14.5)), mark=("Critic Score", sometimes(whole(80, 99))),
)  # fmt: skip
C = Sheet(
    "motor_claims.csv", 140,
    no=("Claim", lambda n: 410_000 + 7 * n), day=("Date of Loss", day(2024, 730)),
    why=("Cause", pick("Collision", "Theft", "Fire", "Flood", "Glass")),
    cover=("Cover", pick("Comprehensive", "Third Party")), age=("Driver Age", whole(18, 80)),
    asked=("Claimed", whole(200, 30_000, 50)), paid=("Paid Out", whole(0, 20_000, 50)),
    excess=("Excess", pick(0, 250, 500)), state=("Decision", pick("Settled", "Declined", "Under review")),
)  # fmt: skip
A = Sheet(
    "ad_performance.csv", 120,
    day=("Week Starting", day(2025)), on=("Platform", pick("Google", "Facebook", "LinkedIn", "TikTok")),
    ad=("Campaign", pick("Spring Sale", "Brand Launch", "Black Friday")),
    views=("Impressions", whole(5000, 90_000, 10), "{:,}"), clicks=("Clicks", whole(20, 2500)),
    leads=("Conversions", whole(0, 60)), cost=("Spend (USD)", whole(50, 3000)),
)  # fmt: skip
K = Sheet(
    "차량_정비이력.csv", 130,
    day=("정비일자", day(2024, 730)), car=("차종", pick("스타렉스", "포터", "아반떼")),
    part=("정비항목", pick("엔진오일", "타이어", "브레이크", "배터리")),
    shop=("정비소", pick("강남점", "수원점", "인천점")), km=("주행거리", whole(10_000, 200_000, 100)),
    parts=("부품비", whole(20_000, 600_000, 1000)), work=("공임", whole(10_000, 150_000, 1000)),
    free=("보증수리", pick("O", "X", "X")), who=("담당자", sometimes(pick(*map(korean_name, range(5))))),
)  # fmt: skip
SHEETS = [T, W, C, A, K]

QUESTIONS = {
    "how many hours did we log for Acme?": T.sum("hours", lambda r: r.client == "Acme"),
    "total billable hours": T.sum("hours", lambda r: r.billable == "Y"),
    "how many non-billable hours went on travel?": T.sum("hours", lambda r: (r.billable, r.task) == ("N", "Travel")),
    "How many hours did Cleo Ashby work in May?": T.sum("hours", lambda r: (r.who, r.day.month) == ("Cleo Ashby", 5)),
    "who put in the most hours?": T.top("who", "hours"),
    "how many entries haven't been approved?": T.count(lambda r: r.ok == "Not approved"),
    "how many entries are approved?": T.count(lambda r: r.ok == "Approved"),
    "how much time was spent in meetings?": T.sum("hours", lambda r: r.task == "Meeting"),
    "average hourly rate for Globex": T.mean("rate", lambda r: r.client == "Globex"),
    "What percentage of hours were billable?": 100 * T.sum("hours", lambda r: r.billable == "Y") / T.sum("hours"),
    "how many entries are longer than 8 hours?": T.count(lambda r: r.hours > 8),
    "how many clients did Ada Ashby work for?": T.distinct("client", lambda r: r.who == "Ada Ashby"),
    "How much should we invoice Initech?": None,
    "how many overtime hours were there?": None,
    "how many bottles of red do I have?": W.sum("bottles", lambda r: r.colour == "Red"),
    "How many bottles are from France or Italy?": W.sum("bottles", lambda r: r.land in ("France", "Italy")),
    "how many French wines are there?": W.count(lambda r: r.land == "France"),
    "what's the most expensive bottle's price?": max(W.values("price")),
    "average price of the sparkling": W.mean("price", lambda r: r.colour == "Sparkling"),
    "how many bins have a vintage before 2010?": W.count(lambda r: r.year < 2010),
    "how many bins are empty?": W.count(lambda r: r.bottles == 0),
    "how many bins scored 95 or above?": W.count(lambda r: (r.mark or 0) >= 95),
    "Which country has the best average critic score?": W.top("land", "mark", mean),
    "how many bottles cost under €20?": W.sum("bottles", lambda r: r.price < 20),
    "what is the whole cellar worth?": None,
    "how many bottles from Spain?": None,
    "how much have we paid out for theft?": C.sum("paid", lambda r: r.why == "Theft"),
    "total claimed on third party cover in 2025": C.sum(
        "asked", lambda r: (r.cover, r.day.year) == ("Third Party", 2025)
    ),
    "How many claims came from drivers under 25?": C.count(lambda r: r.age < 25),
    "how many claims are under review?": C.count(lambda r: r.state == "Under review"),
    "what proportion of flood claims were declined?": 100
    * C.count(lambda r: (r.why, r.state) == ("Flood", "Declined"))
    / C.count(lambda r: r.why == "Flood"),
    "how many claims had no excess?": C.count(lambda r: r.excess == 0),
    "what was the biggest payout?": max(C.values("paid")),
    "how many claims between March and June 2024 weren't for glass?": C.count(
        lambda r: date(2024, 3, 1) <= r.day < date(2024, 7, 1) and r.why != "Glass"
    ),
    "most common cause of a claim": C.top("why"),
    "how many claims involve drivers in their 60s?": C.count(lambda r: 60 <= r.age < 70),
    "what's the average claim?": C.mean("asked"),
    ("how many fire claims were settled?", "and declined?"): C.count(
        lambda r: (r.why, r.state) == ("Fire", "Declined")
    ),
    "how many claims were fraudulent?": None,
    "how much did we spend on TikTok?": A.sum("cost", lambda r: r.on == "TikTok"),
    "how many clicks did Black Friday get on Google?": A.sum(
        "clicks", lambda r: (r.ad, r.on) == ("Black Friday", "Google")
    ),
    "Which platform drove the most conversions?": A.top("on", "leads"),
    "total impressions in the last quarter of 2025": A.sum("views", lambda r: r.day.month > 9),
    "how much more did we spend on Google than on Facebook?": A.sum("cost", lambda r: r.on == "Google")
    - A.sum("cost", lambda r: r.on == "Facebook"),
    "what's our cost per click?": A.sum("cost") / A.sum("clicks"),
    "what's the conversion rate on LinkedIn?": None,
    "how many weeks had zero conversions?": A.distinct("day", lambda r: r.leads == 0),
    "Which campaign was the cheapest overall?": A.top("ad", "cost", sign=1),
    "포터 부품비 총액이 얼마야?": K.sum("parts", lambda r: r.car == "포터"),
    "타이어 교체는 몇 번 했어?": K.count(lambda r: r.part == "타이어"),
    "보증수리가 아닌 정비는 몇 건이야?": K.count(lambda r: r.free == "X"),
    "2025년 상반기 공임 합계": K.sum("work", lambda r: r.day.year == 2025 and r.day.month < 7),
    "공임이 평균적으로 가장 비싼 정비소는?": K.top("shop", "work", mean),
    "주행거리 10만 km 이상인 정비는 몇 건?": K.count(lambda r: r.km >= 100_000),
    "담당자가 지정 안 된 건은 몇 개야?": K.count(lambda r: r.who is None),
    "수원에서 배터리 정비한 건수": K.count(lambda r: (r.shop, r.part) == ("수원점", "배터리")),
    "부품비랑 공임 합쳐서 얼마야?": K.sum("parts") + K.sum("work"),
    "아반떼 정비 비용은 총 얼마야?": K.sum("parts", lambda r: r.car == "아반떼")
    + K.sum("work", lambda r: r.car == "아반떼"),
    ("강남점 정비는 몇 건이야?", "인천은?"): K.count(lambda r: r.shop == "인천점"),
    "소나타 정비는 몇 건이야?": None,
}
