"""Flights, job applicants, a warehouse's assets and bookings of rooms. None means that the sheet cannot answer."""

from datetime import date
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

F = Sheet(
    "flight_log.csv", 150,
    no=("Flight No", lambda n: f"FN{200 + n}"), day=("Date", day(2025)),
    to=("Destination", pick("Oslo", "Lisbon", "Rome", "Prague")),
    plane=("Aircraft", pick("A320", "B737", "E190")), pax=("Passengers", whole(40, 180)),
    late=("Delay (min)", pick(0, 0, 5, 20, 45, 130)),
    fuel=("Fuel Used kg", whole(2000, 7000)), by=("Captain", sometimes(pick(*map(person, range(5))))),
)  # fmt: skip
A = Sheet(
    "job_applicants.csv", 110,
    who=("Candidate", person), job=("Position", pick("Data Analyst", "Nurse", "Electrician", "Chef")),
    day=("Applied On", day(2025)),
    via=("Source", pick("Referral", "Job Board", "Agency")), years=("Years Experience", whole(0, 25)),
    pay=("Expected Salary", whole(24_000, 70_000, 500), "£{:,}"),
    stage=("Stage", pick("Screening", "Interview", "Offer", "Rejected")),
    mark=("Interview Score", sometimes(whole(1, 10))),
)  # fmt: skip
I = Sheet(  # noqa: E741
    "it_assets.csv", 130,
    tag=("Asset Tag", lambda n: f"IT{7000 + n}"), kind=("Type", pick("Laptop", "Monitor", "Printer", "Phone")),
    make=("Manufacturer", pick("Dell", "Lenovo", "Brother", "Apple")),
    at=("Office", pick("Berlin", "Madrid", "Dublin")),
    day=("Purchase Date", day(2021, 1700)), cost=("Purchase Price", whole(90, 2600)),
    state=("Condition", pick("Good", "Fair", "Broken")),
    who=("Assigned To", sometimes(pick(*map(person, range(40))))),
)  # fmt: skip
R = Sheet(
    "회의실_예약.csv", 140,
    no=("예약번호", lambda n: f"RV{100 + n}"), day=("이용일", day(2025)), room=("회의실", pick("한라", "백두", "설악")),
    team=("신청부서", pick("기획팀", "재무팀", "디자인팀")), who=("신청자", pick(*map(korean_name, range(60, 72)))),
    size=("참석인원", whole(2, 20)), hours=("이용시간", whole(1, 5)), state=("상태", pick("확정", "취소", "노쇼")),
    cost=("다과비", sometimes(whole(5000, 90_000, 1000))),
)  # fmt: skip
SHEETS = [F, A, I, R]

QUESTIONS = {
    "how many flights went to Lisbon?": F.count(lambda r: r.to == "Lisbon"),
    "How many passengers did we carry in total?": F.sum("pax"),
    "what's the average delay on the Rome flights": F.mean("late", lambda r: r.to == "Rome"),
    "How many flights were delayed by more than half an hour?": F.count(lambda r: r.late > 30),
    "how many A320 or B737 flights flew to Oslo?": F.count(lambda r: r.plane != "E190" and r.to == "Oslo"),
    "total fuel burned in July and August 2025": F.sum("fuel", lambda r: r.day.month in (7, 8)),
    "Which destination had the most passengers overall?": F.top("to", "pax"),
    "which aircraft type has the worst average delay?": F.top("plane", "late", mean),
    "What percentage of flights had no delay?": 100 * F.count(lambda r: r.late == 0) / 150,
    "how many flights have no captain listed?": F.count(lambda r: r.by is None),
    "Where did flight FN231 go?": F.rows[31].to,
    ("How many passengers flew to Prague?", "what about Oslo?"): F.sum("pax", lambda r: r.to == "Oslo"),
    "How much baggage did the Rome flights carry?": None,
    "how many flights were diverted?": None,
    "How many people applied for the Chef role?": A.count(lambda r: r.job == "Chef"),
    "average salary expectation of the nurses": A.mean("pay", lambda r: r.job == "Nurse"),
    "How many candidates have at least 10 years of experience?": A.count(lambda r: r.years >= 10),
    "how many applicants came neither via referral nor an agency?": A.count(lambda r: r.via == "Job Board"),
    "How many applications did we receive in Q4?": A.count(lambda r: r.day.month > 9),
    "Which position attracted the most applicants?": A.top("job"),
    "what share of referrals reached the Offer stage?": 100
    * A.count(lambda r: (r.via, r.stage) == ("Referral", "Offer"))
    / A.count(lambda r: r.via == "Referral"),
    "how many candidates don't have an interview score yet?": A.count(lambda r: r.mark is None),
    "What salary does Finn Birch expect?": A.rows[17].pay,
    "How many more applicants came from the job board than from agencies?": A.count(lambda r: r.via == "Job Board")
    - A.count(lambda r: r.via == "Agency"),
    "How many applicants have a driving licence?": None,
    "How many laptops do we own?": I.count(lambda r: r.kind == "Laptop"),
    "total cost of all the Apple equipment": I.sum("cost", lambda r: r.make == "Apple"),
    "how many devices in Berlin are not in good condition?": I.count(lambda r: r.at == "Berlin" and r.state != "Good"),
    "How many assets were bought before 1 January 2023?": I.count(lambda r: r.day < date(2023, 1, 1)),
    "Which brand has the highest average price?": I.top("make", "cost", mean),
    "how many items are unassigned?": I.count(lambda r: r.who is None),
    "which 2 offices have the most monitors?": I.top("at", count=2, test=lambda r: r.kind == "Monitor"),
    "how many assets cost between 500 and 1,000?": I.count(lambda r: 500 <= r.cost <= 1000),
    "How many different brands are there in Dublin?": I.distinct("make", lambda r: r.at == "Dublin"),
    ("how many printers are there?", "how many of them are broken?"): I.count(
        lambda r: (r.kind, r.state) == ("Printer", "Broken")
    ),
    "What's the total depreciation on laptops?": None,
    "한라 회의실 예약은 몇 건이야?": R.count(lambda r: r.room == "한라"),
    "기획팀이 회의실을 총 몇 시간 썼어?": R.sum("hours", lambda r: r.team == "기획팀"),
    "회의 한 번에 평균 몇 명이 참석해?": R.mean("size"),
    "취소나 노쇼인 예약 건수 알려줘": R.count(lambda r: r.state != "확정"),
    "백두도 설악도 아닌 회의실 예약은 몇 건?": R.count(lambda r: r.room == "한라"),
    "10명 넘게 참석한 예약은 몇 건이에요?": R.count(lambda r: r.size > 10),
    "2025년 5월부터 8월까지 다과비 합계는?": R.sum("cost", lambda r: 5 <= r.day.month <= 8),
    "예약을 가장 많이 한 부서가 어디야?": R.top("team"),
    "평균 참석인원이 제일 적은 회의실은?": R.top("room", "size", mean, sign=1),
    "재무팀 예약 중 취소 비율은 얼마야?": 100
    * R.count(lambda r: (r.team, r.state) == ("재무팀", "취소"))
    / R.count(lambda r: r.team == "재무팀"),
    "다과비가 비어 있는 예약은 몇 건이야?": R.count(lambda r: r.cost is None),
    "RV117 신청자가 누구야?": R.rows[17].who,
    ("디자인팀 이용시간 합계는?", "재무팀은?"): R.sum("hours", lambda r: r.team == "재무팀"),
    "빔프로젝터를 쓴 예약은 몇 건이야?": None,
}
