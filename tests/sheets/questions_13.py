"""A warehouse, recruitment, a conference, company cards and an academy. None means that the sheet cannot answer."""

from datetime import date, timedelta
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

W = Sheet(
    "warehouse_inventory.csv", 115,
    sku=("SKU", lambda n: f"WH-{1001 + n}"),
    kind=("Category", pick("Fasteners", "Adhesives", "Electrical", "Packaging", "Plumbing")),
    by=("Supplier", pick("Norvik", "Brandt & Co", "Kestrel", "Oakline", "Tamar Supply", "Vexo")),
    zone=("Zone", pick("North", "South", "Mezzanine")), qty=("Qty on Hand", whole(1, 600)),
    cost=("Unit Cost (£)", whole(2, 60)), price=("Sell Price (£)", whole(61, 140)),
    risk=("Hazmat?", pick("N", "N", "N", "Y")), day=("Last Stocktake", sometimes(day(2025))),
)  # fmt: skip
R = Sheet(
    "recruitment_pipeline.csv", 108,
    who=("candidate_name", person),
    role=("role_applied", pick("Data Analyst", "Backend Engineer", "Product Manager", "Designer")),
    via=("source", pick("LinkedIn", "Referral", "Agency", "Careers Page")),
    stage=("current_stage", pick("Screening", "Interview", "Offer", "Hired", "Rejected")),
    by=("recruiter", pick("Maya Okoro", "Tom Reyes", "Nina Patel", "Owen Walsh", "Zoe Lund")),
    day=("applied_on", day(2025)), years=("yrs_exp", whole(1, 16)),
    pay=("expected_salary_usd", whole(55_000, 160_000, 500)), score=("assessment_score", sometimes(whole(35, 99))),
)  # fmt: skip
C = Sheet(
    "conference_registrations.csv", 118,
    who=("Attendee", person), land=("Country", pick("Germany", "France", "Spain", "Canada", "Japan", "Brazil")),
    kind=("Ticket Type", pick("Standard", "Standard", "Student", "VIP", "Exhibitor")),
    day=("Reg. Date", day(2025, 200)), come=("Arrival Date", lambda n: date(2025, 9, 15) + timedelta(whole(0, 2)(n))),
    fee=("Reg. Fee", whole(150, 1400, 10), "€{:,}"), extra=("Workshop Fee", pick(0, 60, 120, 180), "€{}"),
    paid=("Paid", pick("Yes", "Yes", "No")), diet=("Dietary Req.", sometimes(pick("Vegan", "Halal", "Gluten-free"))),
)  # fmt: skip
K = Sheet(
    "법인카드_사용내역.csv", 120,
    no=("승인번호", lambda n: 30_417_000 + 7 * n), day=("사용일자", day(2025)),
    who=("사용자", pick(*map(korean_name, range(3, 80, 11)))),
    team=("부서", pick("영업팀", "개발팀", "인사팀", "마케팅팀")),
    kind=("계정과목", pick("접대비", "복리후생비", "여비교통비", "소모품비", "회의비")),
    shop=("가맹점명", pick("스타벅스", "쿠팡", "코레일", "이마트", "한우명가", "오피스디포")),
    won=("승인금액(원)", whole(5000, 850_000, 100), "{:,}"), slip=("영수증 제출", pick("Y", "Y", "Y", "N")),
    boss=("결재자", sometimes(pick("한상철", "오미경", "서동현"))),
)  # fmt: skip
A = Sheet(
    "학원_수강생.csv", 104,
    who=("수강생명", korean_name), year=("학년", pick("중1", "중2", "중3", "고1", "고2")),
    kind=("수강과목", pick("수학", "영어", "국어", "과학")),
    by=("담당강사", pick("문지혜", "배성훈", "신유리", "홍태식", "노은정")),
    day=("등록일", day(2025)), fee=("월 수강료(원)", whole(180_000, 520_000, 10_000), "{:,}"),
    book=("교재비(원)", whole(15_000, 60_000, 1000), "{:,}"), bus=("셔틀 이용", pick("예", "아니오")),
    score=("레벨테스트 점수", sometimes(whole(40, 100))),
)  # fmt: skip
SHEETS = [W, R, C, K, A]

QUESTIONS = {
    "how many SKUs are stored on the mezzanine?": W.count(lambda r: r.zone == "Mezzanine"),
    "hazardous items with fewer than 200 on hand, how many skus": W.count(lambda r: r.risk == "Y" and r.qty < 200),
    "How many SKUs have no stocktake date?": W.count(lambda r: r.day is None),
    "number of skus last counted before 1 April 2025": W.count(lambda r: r.day and r.day < date(2025, 4, 1)),
    "total units of fasteners in stock": W.sum("qty", lambda r: r.kind == "Fasteners"),
    "How many units are we holding from Norvik and Vexo combined?": W.sum("qty", lambda r: r.by in ("Norvik", "Vexo")),
    "qty on hand excluding packaging": W.sum("qty", lambda r: r.kind != "Packaging"),
    "avg unit cost electrical": W.mean("cost", lambda r: r.kind == "Electrical"),
    "what's the highest selling price on anything from Kestrel?": max(W.values("price", lambda r: r.by == "Kestrel")),
    "which vendor do we hold the most units from?": W.top("by", "qty"),
    "top 3 categories by quantity on hand": W.top("kind", "qty", count=3),
    "how many different suppliers do we have for adhesives?": W.distinct("by", lambda r: r.kind == "Adhesives"),
    "what % of SKUs are hazmat": 100 * W.count(lambda r: r.risk == "Y") / W.count(),
    "who supplies WH-1047?": W.rows[46].by,
    "What is the total stock value at cost?": sum(r.qty * r.cost for r in W.rows),
    "what's the plumbing stock worth at sell price": sum(r.qty * r.price for r in W.rows if r.kind == "Plumbing"),
    "units on hand by zone": W.top("zone", "qty", count=3),
    ("how many SKUs come from Oakline?", "and from Brandt & Co?"): W.count(lambda r: r.by == "Brandt & Co"),
    "how many SKUs are below their reorder level?": None,
    "average supplier lead time for fasteners": None,
    "how many candidates are at interview stage right now": R.count(lambda r: r.stage == "Interview"),
    "backend engineer applicants with 8+ years experience, count": R.count(
        lambda r: r.role == "Backend Engineer" and r.years >= 8
    ),
    "How many candidates did not come through an agency?": R.count(lambda r: r.via != "Agency"),
    "how many people applied between March and May 2025 inclusive?": R.count(lambda r: 3 <= r.day.month <= 5),
    "candidates missing an assessment score - how many": R.count(lambda r: r.score is None),
    "total expected salary of everyone we hired": R.sum("pay", lambda r: r.stage == "Hired"),
    "Add up the salary expectations of the candidates at offer stage": R.sum("pay", lambda r: r.stage == "Offer"),
    "median expected salary for data analysts": R.median("pay", lambda r: r.role == "Data Analyst"),
    "What do referred candidates score on the assessment on average?": R.mean("score", lambda r: r.via == "Referral"),
    "lowest salary expectation among designers": min(R.values("pay", lambda r: r.role == "Designer")),
    "which source gives us the best average assessment score?": R.top("via", "score", mean),
    "Which candidate is asking for the most money?": R.top("who", "pay"),
    "how many recruiters are there": R.distinct("by"),
    "what percentage of linkedin applicants were rejected?": 100
    * R.count(lambda r: (r.via, r.stage) == ("LinkedIn", "Rejected"))
    / R.count(lambda r: r.via == "LinkedIn"),
    "gap between the highest and lowest expected salary": max(R.values("pay")) - min(R.values("pay")),
    "what stage is Esme Dunn's application at?": R.rows[40].stage,
    "which recruiters have more than 22 candidates?": [
        name for name in R.top("by", count=5) if R.values("by").count(name) > 22
    ],
    ("how many applied for product manager?", "how many of them have under 10 years of experience?"): R.count(
        lambda r: r.role == "Product Manager" and r.years < 10
    ),
    "how many candidates need visa sponsorship?": None,
    "average expected salary of the QA Tester applicants": None,
    "how many attendees haven't paid yet?": C.count(lambda r: r.paid == "No"),
    "vegan or halal attendees count": C.count(lambda r: r.diet in ("Vegan", "Halal")),
    "How many delegates arrive on 16 September?": C.count(lambda r: r.come == date(2025, 9, 16)),
    "how many students registered for the conference after 31 March 2025": C.count(
        lambda r: r.kind == "Student" and r.day > date(2025, 3, 31)
    ),
    "total registration fees from VIP tickets": C.sum("fee", lambda r: r.kind == "VIP"),
    "How much in registration fees is still unpaid?": C.sum("fee", lambda r: r.paid == "No"),
    "workshop fees total, germany + france": C.sum("extra", lambda r: r.land in ("Germany", "France")),
    "sum of reg fees for people who signed up in February": C.sum("fee", lambda r: r.day.month == 2),
    "What's the average registration fee for Japanese attendees?": C.mean("fee", lambda r: r.land == "Japan"),
    "median reg fee exhibitors": C.median("fee", lambda r: r.kind == "Exhibitor"),
    "biggest registration fee on a standard ticket": max(C.values("fee", lambda r: r.kind == "Standard")),
    "Which country is sending the most attendees?": C.top("land"),
    "which ticket type has the lowest total workshop fees": C.top("kind", "extra", sign=1),
    "how many countries are represented at the conference?": C.distinct("land"),
    "what share of total registration fees comes from exhibitors?": 100
    * C.sum("fee", lambda r: r.kind == "Exhibitor")
    / C.sum("fee"),
    "how many more standard tickets than VIP tickets are there?": C.count(lambda r: r.kind == "Standard")
    - C.count(lambda r: r.kind == "VIP"),
    "what ticket does Kira Frost have": C.rows[70].kind,
    "ratio of total workshop fees to total registration fees": C.sum("extra") / C.sum("fee"),
    ("total reg fees from Canada", "what about Brazil?"): C.sum("fee", lambda r: r.land == "Brazil"),
    "how many attendees booked the conference hotel?": None,
    "법인카드 영수증 안 낸 건 몇 건이야?": K.count(lambda r: r.slip == "N"),
    "50만 원 넘는 접대비 결제 건수": K.count(lambda r: r.kind == "접대비" and r.won > 500_000),
    "주말에 법카 쓴 게 몇 건이에요?": K.count(lambda r: r.day.weekday() > 4),
    "결재자 비어 있는 건수": K.count(lambda r: r.boss is None),
    "영업팀 법인카드 총 사용액": K.sum("won", lambda r: r.team == "영업팀"),
    "스타벅스에서 법카로 총 얼마 썼어?": K.sum("won", lambda r: r.shop == "스타벅스"),
    "상반기 복리후생비 합계 알려주세요": K.sum("won", lambda r: r.kind == "복리후생비" and r.day.month <= 6),
    "접대비 빼고 마케팅팀이 쓴 금액은 다 해서 얼마예요?": K.sum(
        "won", lambda r: r.team == "마케팅팀" and r.kind != "접대비"
    ),
    "정서연 카드 사용 금액 합계": K.sum("won", lambda r: r.who == "정서연"),
    "회의비는 건당 평균 얼마야?": K.mean("won", lambda r: r.kind == "회의비"),
    "쿠팡 최고 결제 금액": max(K.values("won", lambda r: r.shop == "쿠팡")),
    "금액 기준으로 법카 제일 많이 쓴 사람 누구야?": K.top("who", "won"),
    "승인금액 합계 상위 가맹점 3곳": K.top("shop", "won", count=3),
    "전체 카드 사용액에서 여비교통비가 몇 퍼센트예요?": 100
    * K.sum("won", lambda r: r.kind == "여비교통비")
    / K.sum("won"),
    "개발팀이랑 인사팀 카드 사용액 차이가 얼마야?": abs(
        K.sum("won", lambda r: r.team == "개발팀") - K.sum("won", lambda r: r.team == "인사팀")
    ),
    "승인번호 30417175 어느 가맹점이야?": K.rows[25].shop,
    "부서별 법인카드 사용액": K.top("team", "won", count=4),
    ("개발팀 소모품비 총 얼마야?", "인사팀은?"): K.sum("won", lambda r: (r.team, r.kind) == ("인사팀", "소모품비")),
    "영업팀 법인카드 한도 얼마 남았어?": None,
    "법무팀 법인카드 사용액 합계": None,
    "수학 듣는 학생 몇 명이야?": A.count(lambda r: r.kind == "수학"),
    "셔틀 안 타는 중2 수강생 수": A.count(lambda r: (r.bus, r.year) == ("아니오", "중2")),
    "레벨테스트 70점 이상 90점 미만인 학생은 몇 명이에요?": A.count(
        lambda r: r.score is not None and 70 <= r.score < 90
    ),
    "2025년 9월 1일부터 등록한 수강생 몇 명?": A.count(lambda r: r.day >= date(2025, 9, 1)),
    "영어 월 수강료 합계": A.sum("fee", lambda r: r.kind == "영어"),
    "고등학생들 교재비 다 합치면 얼마야?": A.sum("book", lambda r: r.year in ("고1", "고2")),
    "배성훈 선생님 반 학생들 한 달 학원비 총액이 얼마예요?": A.sum("fee", lambda r: r.by == "배성훈"),
    "국어나 과학 수강생 교재비 총액": A.sum("book", lambda r: r.kind in ("국어", "과학")),
    "중3 레벨테스트 평균 몇 점이야?": A.mean("score", lambda r: r.year == "중3"),
    "월 수강료 중앙값": A.median("fee"),
    "과학 수강생 레벨테스트 최저점은요?": min(A.values("score", lambda r: r.kind == "과학")),
    "학생을 제일 많이 맡은 강사는 누구예요?": A.top("by"),
    "평균 수강료가 가장 싼 과목": A.top("kind", "fee", mean, sign=1),
    "학원 강사 총 몇 명이야?": A.distinct("by"),
    "셔틀 이용하는 수강생 비율 몇 %야?": 100 * A.count(lambda r: r.bus == "예") / A.count(),
    "박하은 월 수강료 얼마예요?": A.rows[32].fee,
    "교재비 총액 대비 월 수강료 총액은 몇 배야?": A.sum("fee") / A.sum("book"),
    "수강생이 25명 넘는 과목이 뭐야?": [name for name in A.top("kind", count=4) if A.values("kind").count(name) > 25],
    ("고1 수강생 몇 명이에요?", "그중에 셔틀 타는 학생은요?"): A.count(lambda r: (r.year, r.bus) == ("고1", "예")),
    "수학 수강생 평균 출석률은?": None,
}
