"""A vet's visits, research grants, accidents at work and farm produce. None means that the sheet cannot answer."""

from datetime import date
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

V = Sheet(
    "vet_visits.csv", 160,
    no=("Visit ID", lambda n: f"V{3000 + n}"), day=("Visit Date", day(2025)),
    pet=("Species", pick("Dog", "Cat", "Rabbit", "Parrot")),
    why=("Reason", pick("Vaccination", "Surgery", "Dental", "Check-up")),
    vet=("Vet", pick("Dr Okafor", "Dr Lind", "Dr Mehta")), kg=("Weight (kg)", whole(1, 45)),
    fee=("Fee", whole(30, 900, 5), "${}"), insured=("Insured", pick("Yes", "No")),
    again=("Follow-up Date", sometimes(day(2026, 90))),
)  # fmt: skip
G = Sheet(
    "grants_awarded.csv", 120,
    no=("Grant Ref", lambda n: f"GR-{500 + n}"), who=("Principal Investigator", pick(*map(person, range(14)))),
    field=("Faculty", pick("Medicine", "Engineering", "Law", "Arts")),
    by=("Funder", pick("Wellcome", "Horizon", "Leverhulme")), day=("Start Date", day(2022, 1400)),
    months=("Duration (months)", pick(6, 12, 24, 36, 48)), asked=("Requested", whole(20_000, 400_000, 1000)),
    given=("Awarded", whole(10_000, 300_000, 1000)), state=("Status", pick("Active", "Closed", "Suspended")),
)  # fmt: skip
S = Sheet(
    "safety_incidents.csv", 130,
    no=("Incident #", lambda n: 8000 + n), day=("Reported", day(2024, 700)),
    site=("Plant", pick("Leeds", "Derby", "Swindon")), shift=("Shift", pick("Day", "Night", "Weekend")),
    kind=("Category", pick("Slip", "Burn", "Cut", "Near miss")), bad=("Severity", pick("Low", "Medium", "High")),
    lost=("Days Lost", pick(0, 0, 0, 1, 3, 7, 21)), who=("Investigator", sometimes(pick(*map(person, range(20, 25))))),
)  # fmt: skip
H = Sheet(
    "농산물_출하.csv", 150,
    day=("출하일", day(2025)), who=("농가", pick(*map(korean_name, range(30, 40)))),
    crop=("품목", pick("사과", "배", "포도", "감귤")), grade=("등급", pick("특", "상", "보통")),
    at=("출하처", pick("가락시장", "농협", "직거래")), kg=("중량(kg)", whole(50, 900, 10)),
    won=("정산금액", whole(100_000, 4_000_000, 10_000), "{:,}"), paid=("정산여부", pick("완료", "미완료")),
)  # fmt: skip
SHEETS = [V, G, S, H]

QUESTIONS = {
    "how many cats came in for surgery?": V.count(lambda r: (r.pet, r.why) == ("Cat", "Surgery")),
    "How much did Dr Lind bill in total?": V.sum("fee", lambda r: r.vet == "Dr Lind"),
    "what does a dental visit cost on average": V.mean("fee", lambda r: r.why == "Dental"),
    "How many visits were for uninsured animals?": V.count(lambda r: r.insured == "No"),
    "how many dogs weigh 30 kg or more?": V.count(lambda r: r.pet == "Dog" and r.kg >= 30),
    "How heavy was the heaviest rabbit?": max(V.values("kg", lambda r: r.pet == "Rabbit")),
    "Which vet saw the fewest animals?": V.top("vet", sign=1),
    "total fees in the first half of 2025, excluding vaccinations": V.sum(
        "fee", lambda r: r.day.month < 7 and r.why != "Vaccination"
    ),
    "how many visits have a follow-up booked?": V.count(lambda r: r.again is not None),
    "what fraction of parrots are insured?": 100
    * V.count(lambda r: (r.pet, r.insured) == ("Parrot", "Yes"))
    / V.count(lambda r: r.pet == "Parrot"),
    ("total fees for dogs", "only the insured ones"): V.sum("fee", lambda r: (r.pet, r.insured) == ("Dog", "Yes")),
    "How many visits cost no more than $100?": V.count(lambda r: r.fee <= 100),
    "what is the average age of the dogs?": None,
    "how many hamsters did we treat?": None,
    "How much money has Wellcome awarded?": G.sum("given", lambda r: r.by == "Wellcome"),
    "total requested by Engineering and Medicine": G.sum("asked", lambda r: r.field in ("Engineering", "Medicine")),
    "how many grants run longer than two years?": G.count(lambda r: r.months > 24),
    "How many grants got less than they requested?": G.count(lambda r: r.given < r.asked),
    "which faculty was awarded the most?": G.top("field", "given"),
    "median award for Horizon grants": G.median("given", lambda r: r.by == "Horizon"),
    "How many grants that started in 2023 are still active?": G.count(
        lambda r: (r.day.year, r.state) == (2023, "Active")
    ),
    "how many investigators hold a Leverhulme grant?": G.distinct("who", lambda r: r.by == "Leverhulme"),
    "Who funds GR-517?": G.rows[17].by,
    "how many grants were awarded over 250k?": G.count(lambda r: r.given > 250_000),
    "how many grants have started since July 2024?": G.count(lambda r: r.day >= date(2024, 7, 1)),
    "What's the gap between total requested and total awarded?": G.sum("asked") - G.sum("given"),
    "How much of the Law grants has been spent?": None,
    "how many incidents happened on the night shift at Derby?": S.count(
        lambda r: (r.shift, r.site) == ("Night", "Derby")
    ),
    "How many working days did we lose to burns?": S.sum("lost", lambda r: r.kind == "Burn"),
    "how many near misses in 2025?": S.count(lambda r: (r.kind, r.day.year) == ("Near miss", 2025)),
    "how many incidents were medium or high severity?": S.count(lambda r: r.bad != "Low"),
    "how many incidents resulted in at least one day lost?": S.count(lambda r: r.lost >= 1),
    "Which plant has the most high severity incidents?": S.top("site", test=lambda r: r.bad == "High"),
    "how many incidents outside Leeds still have no investigator?": S.count(lambda r: r.site != "Leeds" and not r.who),
    "which category costs the most days on average?": S.top("kind", "lost", mean),
    "How many more slips than cuts were there?": S.count(lambda r: r.kind == "Slip")
    - S.count(lambda r: r.kind == "Cut"),
    "how many incidents on the day shift?": S.count(lambda r: r.shift == "Day"),
    ("How many incidents were there at Swindon?", "and apart from near misses?"): S.count(
        lambda r: r.site == "Swindon" and r.kind != "Near miss"
    ),
    "how many incidents involved a forklift?": None,
    "사과 총 출하량은 얼마야?": H.sum("kg", lambda r: r.crop == "사과"),
    "배는 몇 번 출하했어?": H.count(lambda r: r.crop == "배"),
    "아직 정산 안 된 금액 합계는?": H.sum("won", lambda r: r.paid == "미완료"),
    "특 등급 포도의 평균 정산금액": H.mean("won", lambda r: (r.grade, r.crop) == ("특", "포도")),
    "농협 말고 다른 곳으로 나간 건 몇 건이야?": H.count(lambda r: r.at != "농협"),
    "정산금액이 제일 많은 농가는 누구야?": H.top("who", "won"),
    "500kg 미만 출하는 몇 건인가요?": H.count(lambda r: r.kg < 500),
    "9월부터 11월까지 감귤 정산금액은 총 얼마?": H.sum("won", lambda r: r.crop == "감귤" and 9 <= r.day.month <= 11),
    "직거래 비중은 몇 퍼센트야?": 100 * H.count(lambda r: r.at == "직거래") / 150,
    "정산금액 300만 원 넘는 건수": H.count(lambda r: r.won > 3_000_000),
    "출하한 농가는 모두 몇 곳이야?": H.distinct("who"),
    ("가락시장 출하 중량 합계는?", "그중 사과만"): H.sum("kg", lambda r: (r.at, r.crop) == ("가락시장", "사과")),
    "복숭아 출하량은 얼마야?": None,
    "운송비는 총 얼마 들었어?": None,
}
