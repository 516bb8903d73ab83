"""Subscriptions, repairs, a museum and company cards. An answer of None means that the sheet cannot give one."""

from datetime import date
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

U = Sheet(
    "subscriptions.csv", 115,
    no=("Account ID", lambda n: f"AC-{610 + n}"), who=("Contact", person),
    plan=("Plan", pick("Basic", "Pro", "Enterprise")),
    where=("Country", pick("Canada", "Ireland", "Australia", "New Zealand")), seats=("Seats", whole(1, 80)),
    fee=("Monthly Fee", whole(20, 2400), "${}"), day=("Signup Date", day(2023, 1000)),
    state=("Status", pick("Active", "Active", "Trial", "Churned")),
    by=("Account Manager", sometimes(pick("Joy Tan", "Max Orr"))),
)  # fmt: skip
W = Sheet(
    "maintenance_jobs.csv", 160,
    no=("Job No", lambda n: f"WO-{40 + n}"), day=("Reported", day(2025)),
    site=("Site", pick("Docks", "Head Office", "Plant 2")),
    trade=("Trade", pick("Plumbing", "Electrical", "Roofing", "Heating")),
    rush=("Urgency", pick("Low", "Normal", "Emergency")),
    by=("Contractor", sometimes(pick("Fixwell", "Amp & Co", "Drytop"))), hours=("Labour Hours", whole(1, 30)),
    cost=("Parts Cost", whole(0, 1500)), done=("Completed On", sometimes(day(2026, 20))),
)  # fmt: skip
M = Sheet(
    "museum_visits.csv", 130,
    day=("Date", day(2025)), who=("Group Name", lambda n: f"{person(n % 120)} {'Tours' if n < 120 else 'Club'}"),
    kind=("Group Type", pick("School", "Family", "Corporate", "Seniors")),
    show=("Exhibition", pick("Dinosaurs", "Space", "Egypt")),
    size=("Visitors", whole(2, 60)), paid=("Ticket Revenue", whole(20, 700)),
    guide=("Guide", sometimes(pick("Ola", "Sven", "Tess"))),
    stars=("Feedback (1-5)", sometimes(whole(1, 5))),
)  # fmt: skip
K = Sheet(
    "법인카드_사용내역.csv", 140,
    day=("사용일", day(2025)), who=("사용자", pick(*map(korean_name, range(40, 49)))),
    team=("부서", pick("영업팀", "개발팀", "총무팀")),
    shop=("가맹점", pick("한솔식당", "대한택시", "오피스마트", "그린호텔")),
    kind=("계정과목", pick("식대", "교통비", "소모품비", "숙박비")),
    sum=("사용금액", whole(5000, 480_000, 100), "{:,}"), tax=("부가세", whole(500, 48_000, 10)),
    state=("정산 상태", pick("정산완료", "검토중", "반려")), note=("증빙번호", sometimes(lambda n: f"E{n + 10}")),
)  # fmt: skip
SHEETS = [U, W, M, K]
BUSIEST = max(range(1, 13), key=lambda month: M.sum("size", lambda r: r.day.month == month))

QUESTIONS = {
    "How many subscriptions are on the Pro plan?": U.count(lambda r: r.plan == "Pro"),
    "what's the total monthly revenue from active accounts?": U.sum("fee", lambda r: r.state == "Active"),
    "average number of seats for Enterprise customers": U.mean("seats", lambda r: r.plan == "Enterprise"),
    "how many accounts are in Australia or New Zealand?": U.count(lambda r: r.where in ("Australia", "New Zealand")),
    "How many accounts haven't churned?": U.count(lambda r: r.state != "Churned"),
    "how many customers signed up during 2024": U.count(lambda r: r.day.year == 2024),
    "Which country has the most trial accounts?": U.top("where", test=lambda r: r.state == "Trial"),
    "which plan has the highest average fee?": U.top("plan", "fee", mean),
    "What percent of Irish accounts have churned?": 100
    * U.count(lambda r: (r.where, r.state) == ("Ireland", "Churned"))
    / U.count(lambda r: r.where == "Ireland"),
    "How many accounts have no account manager?": U.count(lambda r: r.by is None),
    "how many accounts pay at least $1,000 a month?": U.count(lambda r: r.fee >= 1000),
    "What plan is AC-622 on?": U.rows[12].plan,
    "top 3 accounts by monthly fee": U.top("no", "fee", count=3),
    ("How many seats are there in Canada in total?", "and in Ireland?"): U.sum("seats", lambda r: r.where == "Ireland"),
    "What's the average storage used by Pro accounts?": None,
    "how many accounts pay by direct debit?": None,
    "How many plumbing jobs were there?": W.count(lambda r: r.trade == "Plumbing"),
    "what did we spend on parts at the Docks?": W.sum("cost", lambda r: r.site == "Docks"),
    "how many emergency repairs were logged at Head Office?": W.count(
        lambda r: (r.rush, r.site) == ("Emergency", "Head Office")
    ),
    "total hours worked on jobs that are not Heating or Roofing": W.sum(
        "hours", lambda r: r.trade in ("Plumbing", "Electrical")
    ),
    "How many jobs are not finished yet (no completion date)?": W.count(lambda r: r.done is None),
    "How many jobs needed 10 to 20 hours of labour?": W.count(lambda r: 10 <= r.hours <= 20),
    "which contractor handled the most jobs?": W.top("by"),
    "Which trade is the most expensive on average for parts?": W.top("trade", "cost", mean),
    "how many work orders were reported on or after 1 September 2025?": W.count(lambda r: r.day >= date(2025, 9, 1)),
    "What's the difference in total labour hours between Fixwell and Drytop?": W.sum(
        "hours", lambda r: r.by == "Fixwell"
    )
    - W.sum("hours", lambda r: r.by == "Drytop"),
    "how many different sites did Amp & Co work at?": W.distinct("site", lambda r: r.by == "Amp & Co"),
    "What's the total call-out fee for Fixwell?": None,
    "How many jobs were under warranty?": None,
    "How many people came to see the Dinosaurs exhibition?": M.sum("size", lambda r: r.show == "Dinosaurs"),
    "how many school groups visited in May?": M.count(lambda r: r.kind == "School" and r.day.month == 5),
    "How much money did we take from corporate groups?": M.sum("paid", lambda r: r.kind == "Corporate"),
    "what is the average group size for families?": M.mean("size", lambda r: r.kind == "Family"),
    "Which guide has the best average feedback?": M.top("guide", "stars", mean),
    "Which month had the most visitors?": str(date(2025, BUSIEST, 1))[:7],
    "how many groups went without a guide?": M.count(lambda r: r.guide is None),
    "What share of ticket revenue is from the Space exhibition?": 100
    * M.sum("paid", lambda r: r.show == "Space")
    / M.sum("paid"),
    ("How many Egypt visits were there?", "how many of those gave feedback of 4 or more?"): M.count(
        lambda r: r.show == "Egypt" and (r.stars or 0) >= 4
    ),
    "How much did the gift shop make from school groups?": None,
    "법인카드 총 사용액이 얼마야?": K.sum("sum"),
    "개발팀이 식대로 쓴 돈은 모두 얼마예요?": K.sum("sum", lambda r: (r.team, r.kind) == ("개발팀", "식대")),
    "반려된 내역은 몇 건이야?": K.count(lambda r: r.state == "반려"),
    "교통비랑 숙박비 합치면 얼마야?": K.sum("sum", lambda r: r.kind in ("교통비", "숙박비")),
    "영업팀 말고 다른 부서의 사용 건수는?": K.count(lambda r: r.team != "영업팀"),
    "10만 원 이상 30만 원 이하로 결제한 건은 몇 건인가요?": K.count(lambda r: 100_000 <= r.sum <= 300_000),
    "6월에 쓴 금액 합계": K.sum("sum", lambda r: r.day.month == 6),
    "카드를 제일 많이 쓴 사람 두 명을 금액 기준으로 알려줘": K.top("who", "sum", count=2),
    "건당 평균 금액이 가장 높은 부서는?": K.top("team", "sum", mean),
    "전체 사용금액 중 소모품비가 몇 프로야?": 100 * K.sum("sum", lambda r: r.kind == "소모품비") / K.sum("sum"),
    "증빙번호가 빠진 내역은 몇 건이야?": K.count(lambda r: r.note is None),
    "총무팀이 이용한 가맹점은 몇 군데야?": K.distinct("shop", lambda r: r.team == "총무팀"),
    ("한솔식당 결제는 몇 건이야?", "그 평균 금액은?"): K.mean("sum", lambda r: r.shop == "한솔식당"),
    "할부로 결제한 건은 몇 건이야?": None,
    "개발팀 카드 한도는 총 얼마야?": None,
}
