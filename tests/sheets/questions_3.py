"""A vet, a factory, staff expenses and a school. An answer of None means that the sheet cannot give one."""

from datetime import date
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

V = Sheet(
    "vet_appointments.csv", 140,
    no=("Visit ID", lambda n: f"V{2200 + n}"), day=("Appointment Date", day(2025)),
    kind=("Species", pick("Dog", "Cat", "Rabbit", "Parrot")), owner=("Owner", pick(*map(person, range(45)))),
    vet=("Vet", pick("Dr Okafor", "Dr Lindqvist", "Dr Amari")),
    why=("Reason", pick("Vaccination", "Dental", "Surgery", "Check-up")), kg=("Weight (kg)", whole(1, 45)),
    fee=("Fee", whole(25, 700), "£{}.00"), insured=("Insured", pick("Yes", "No")),
    next=("Follow-up Date", sometimes(day(2026, 90))),
)  # fmt: skip
P = Sheet(
    "production_log.csv", 180,
    no=("Batch", lambda n: f"B-{100 + n}"), day=("Run Date", day(2025)),
    line=("Line", pick("Line 1", "Line 2", "Line 3")),
    shift=("Shift", pick("Day", "Evening", "Night")), what=("Product", pick("Hinge", "Bracket", "Door Handle")),
    by=("Operator", sometimes(pick(*map(person, range(70, 77))))), made=("Units Produced", whole(200, 1500)),
    bad=("Rejects", whole(0, 60)), down=("Downtime Minutes", whole(0, 150)),
    qa=("QA Result", pick("Pass", "Pass", "Fail")),
)  # fmt: skip
E = Sheet(
    "expense_claims.csv", 125,
    no=("Claim No", lambda n: f"EC{800 + n}"), who=("Claimant", pick(*map(person, range(90, 104)))),
    team=("Cost Centre", pick("Sales", "Research", "Legal", "IT")), day=("Submitted", day(2024, 600)),
    kind=("Expense Type", pick("Travel", "Meals", "Lodging", "Software")), net=("Amount", whole(8, 1900)),
    state=("Status", pick("Approved", "Rejected", "Pending", "Paid")),
    by=("Approver", sometimes(pick("Noel Park", "Una Reyes"))),
)  # fmt: skip
A = Sheet(
    "학원_수강생_명단.csv", 110,
    no=("학번", lambda n: 25_000 + n), name=("성명", korean_name), year=("학년", pick("중1", "중2", "중3", "고1")),
    what=("과목", pick("수학", "영어", "국어", "과학")), by=("강사", pick("오세린", "남기훈", "백도현")),
    day=("등록일", day(2025)), fee=("수강료", whole(180_000, 450_000, 10_000)),
    paid=("납부 상태", pick("완납", "미납", "분납")),
    there=("출석률", whole(55, 100), "{}%"), score=("시험 점수", sometimes(whole(30, 100))),
)  # fmt: skip
SHEETS = [V, P, E, A]

QUESTIONS = {
    "how many appointments were there for cats?": V.count(lambda r: r.kind == "Cat"),
    "What's our total income from surgery?": V.sum("fee", lambda r: r.why == "Surgery"),
    "How heavy is the average dog we see?": V.mean("kg", lambda r: r.kind == "Dog"),
    "how many visits were for a rabbit or a parrot": V.count(lambda r: r.kind in ("Rabbit", "Parrot")),
    "How many dental appointments did Dr Amari do for dogs?": V.count(
        lambda r: (r.why, r.vet, r.kind) == ("Dental", "Dr Amari", "Dog")
    ),
    "total fees for everything except vaccinations": V.sum("fee", lambda r: r.why != "Vaccination"),
    "How many appointments fell in the first three months of 2025?": V.count(lambda r: r.day.month < 4),
    "Which vet billed the most in total?": V.top("vet", "fee"),
    "what percentage of the animals were insured?": 100 * V.count(lambda r: r.insured == "Yes") / 140,
    "How many visits have no follow-up booked?": V.count(lambda r: r.next is None),
    "how many different owners brought in a cat?": V.distinct("owner", lambda r: r.kind == "Cat"),
    "What was the charge for visit V2210?": V.rows[10].fee,
    "How many appointments cost more than £400?": V.count(lambda r: r.fee > 400),
    "On average, how much more does surgery cost than a check-up?": V.mean("fee", lambda r: r.why == "Surgery")
    - V.mean("fee", lambda r: r.why == "Check-up"),
    ("What's the average fee for Dr Okafor?", "and Dr Lindqvist?"): V.mean("fee", lambda r: r.vet == "Dr Lindqvist"),
    "What's the average age of the dogs?": None,
    "how many of the cats were neutered?": None,
    "How many hinges did we make in total?": P.sum("made", lambda r: r.what == "Hinge"),
    "total output on the night shift": P.sum("made", lambda r: r.shift == "Night"),
    "How many batches failed QA?": P.count(lambda r: r.qa == "Fail"),
    "average number of defective units per batch on Line 2": P.mean("bad", lambda r: r.line == "Line 2"),
    "how many runs had more than an hour of downtime": P.count(lambda r: r.down > 60),
    "Which shift has the most downtime overall?": P.top("shift", "down"),
    "top 2 operators by units produced": P.top("by", "made", count=2),
    "how many batches ran on neither Line 1 nor Line 3?": P.count(lambda r: r.line == "Line 2"),
    "How many batches don't have an operator recorded?": P.count(lambda r: r.by is None),
    "What share of all rejects came from the Bracket batches?": 100
    * P.sum("bad", lambda r: r.what == "Bracket")
    / P.sum("bad"),
    "units produced between 1 Oct and 15 Nov 2025 inclusive": P.sum(
        "made", lambda r: date(2025, 10, 1) <= r.day <= date(2025, 11, 15)
    ),
    "who operated batch B-105?": P.rows[5].by or "empty",
    "how many batches had zero rejects": P.count(lambda r: r.bad == 0),
    "What was the electricity use of Line 1?": None,
    "Total labour hours on the day shift?": None,
    "How much has been claimed for travel?": E.sum("net", lambda r: r.kind == "Travel"),
    "how many claims are still waiting for a decision (status Pending)?": E.count(lambda r: r.state == "Pending"),
    "average claim size in the Legal cost centre": E.mean("net", lambda r: r.team == "Legal"),
    "Which department spent the most on software?": E.top("team", "net", test=lambda r: r.kind == "Software"),
    "Who submitted the most claims?": E.top("who"),
    "total value of claims filed in 2024 that were rejected": E.sum(
        "net", lambda r: r.day.year == 2024 and r.state == "Rejected"
    ),
    "How many claims are under 100?": E.count(lambda r: r.net < 100),
    "What's the single largest claim?": max(E.values("net")),
    "how many people from IT have put in a claim?": E.distinct("who", lambda r: r.team == "IT"),
    "Out of the Meals claims, what percentage got approved?": 100
    * E.count(lambda r: (r.kind, r.state) == ("Meals", "Approved"))
    / E.count(lambda r: r.kind == "Meals"),
    "which expense type has the smallest average amount?": E.top("kind", "net", mean, sign=1),
    ("how many claims came from Research?", "what's their total?"): E.sum("net", lambda r: r.team == "Research"),
    "How much VAT is in the Lodging claims?": None,
    "How many claims are missing a receipt?": None,
    "수학 듣는 학생이 몇 명이야?": A.count(lambda r: r.what == "수학"),
    "학원비 총액이 얼마죠?": A.sum("fee"),
    "중2 영어 수강생 평균 성적은?": A.mean("score", lambda r: (r.year, r.what) == ("중2", "영어")),
    "국어 또는 과학을 수강하는 학생 수": A.count(lambda r: r.what in ("국어", "과학")),
    "아직 완납하지 않은 학생은 몇 명인가요?": A.count(lambda r: r.paid != "완납"),
    "출석률이 80% 미만인 학생은 몇 명이야": A.count(lambda r: r.there < 80),
    "시험 점수가 70점에서 90점 사이인 학생 수는?": A.count(lambda r: 70 <= (r.score or 0) <= 90),
    "7월 이후에 등록한 학생은 몇 명이에요?": A.count(lambda r: r.day.month >= 7),
    "학생을 가장 많이 맡은 선생님은 누구야?": A.top("by"),
    "평균 출석률이 가장 좋은 학년은?": A.top("year", "there", mean),
    "미납 학생은 전체의 몇 퍼센트야?": 100 * A.count(lambda r: r.paid == "미납") / 110,
    "시험 점수가 없는 학생은 몇 명이야?": A.count(lambda r: r.score is None),
    "수학 평균 점수는 영어보다 얼마나 높아?": A.mean("score", lambda r: r.what == "수학")
    - A.mean("score", lambda r: r.what == "영어"),
    "이민준 학생 수강료가 얼마야?": A.rows[1].fee,
    ("오세린 강사 수강료 합계는?", "남기훈 강사는?"): A.sum("fee", lambda r: r.by == "남기훈"),
    "셔틀버스 타는 학생은 몇 명이야?": None,
    "교재비 합계는 얼마야?": None,
}
