"""Project budgets, a call log, lab samples, a purchase ledger and gym members.

Model-written and model-labelled. None means that the sheet cannot answer.
"""

from datetime import date, timedelta
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

P = Sheet(
    "project_budgets.csv", 84,
    no=("Proj. Code", lambda n: f"PRJ-{101 + n}"),
    dept=("Dept", pick("IT", "Facilities", "Marketing", "Finance", "Operations")),
    who=("Project Mgr", pick(*map(person, range(0, 104, 13)))), start=("Start Date", day(2025)),
    state=("Status", pick("Active", "Active", "On Hold", "Completed", "Cancelled")),
    budget=("Approved Budget (£)", whole(20_000, 250_000, 500), "{:,}"),
    spent=("Spend to Date (£)", whole(2000, 160_000, 10), "{:,}"), capex=("Capex?", pick("Yes", "No")),
    risk=("Risk Rating", sometimes(pick("Low", "Medium", "High"))),
)  # fmt: skip
C = Sheet(
    "call_centre_log.csv", 120,
    no=("call_id", lambda n: f"C{7001 + n}"), day=("call_date", day(2025, 181)),
    who=("agent_name", pick(*map(person, range(5, 82, 11)))),
    queue=("queue", pick("Billing", "Tech Support", "Sales", "Complaints")), wait=("wait_secs", whole(5, 600)),
    talk=("talk_mins", whole(1, 40)), done=("resolved_yn", pick("Y", "Y", "N")),
    score=("csat_score", sometimes(whole(1, 5))),
)  # fmt: skip
L = Sheet(
    "lab_samples.csv", 105,
    no=("Sample Ref", lambda n: f"S-{2401 + n}"),
    client=("Client", pick("Aldwick Farms", "Brightwell Foods", "Corran Mining", "Delta Homes", "Exmoor Estates")),
    kind=("Matrix", pick("Soil", "Groundwater", "Effluent", "Sediment")),
    got=("Date Rec'd", lambda n: date(2025, 1, 6) + timedelta(3 * n)),
    out=("Date Reported", sometimes(lambda n: date(2025, 1, 8) + timedelta(3 * n + n * 7 % 13))),
    lead=("Lead (ppm)", lambda n: whole(1, 900)(n) / 10), tests=("No. of Tests", whole(1, 9)),
    fee=("Fee per Test ($)", pick(18, 25, 40, 65, 90)), qc=("QC Passed", pick("Yes", "Yes", "Yes", "No")),
)  # fmt: skip
M = Sheet(
    "거래처_매입원장.csv", 115,
    no=("전표No.", lambda n: f"B-{301 + n}"), day=("매입일자", day(2025)),
    firm=("거래처명", pick("한빛상사", "대성산업", "미래유통", "동양물산", "세진테크", "우림패키지")),
    item=("품목", pick("박스", "완충재", "라벨지", "테이프", "비닐")), qty=("수량(EA)", whole(10, 500, 10)),
    price=("단가(원)", whole(300, 9000, 50), "{:,}"), ship=("운반비(원)", whole(5000, 80_000, 1000), "{:,}"),
    paid=("지급여부", pick("Y", "Y", "N")), note=("증빙", sometimes(pick("세금계산서", "카드전표", "현금영수증"))),
)  # fmt: skip
G = Sheet(
    "헬스장_회원명부.csv", 98,
    who=("회원명", korean_name), age=("나이(만)", whole(18, 67)), shop=("지점", pick("강남점", "잠실점", "마포점")),
    plan=("회원권", pick("1개월", "3개월", "6개월", "12개월")), day=("등록일", day(2025)),
    won=("결제금액(원)", whole(80_000, 990_000, 1000), "{:,}"), visits=("출석(회)", whole(1, 150)),
    locker=("락커 사용", pick("예", "아니오")),
    coach=("담당 트레이너", sometimes(pick("한태식", "오유진", "서강우", "문채린"))),
)  # fmt: skip
SHEETS = [P, C, L, M, G]

QUESTIONS = {
    "how many projects are on hold": P.count(lambda r: r.state == "On Hold"),
    "projects with no risk rating yet, how many?": P.count(lambda r: r.risk is None),
    "How many projects have gone over budget?": P.count(lambda r: r.spent > r.budget),
    "number of capex projects with a budget above 150k": P.count(lambda r: r.capex == "Yes" and r.budget > 150_000),
    "total approved budget for IT projects": P.sum("budget", lambda r: r.dept == "IT"),
    "What have we spent so far on projects, leaving out the cancelled ones?": P.sum(
        "spent", lambda r: r.state != "Cancelled"
    ),
    "combined budget of projects that kicked off in Q2 2025": P.sum("budget", lambda r: 4 <= r.start.month <= 6),
    "high risk projects total spend": P.sum("spent", lambda r: r.risk == "High"),
    "avg budget of a marketing project": P.mean("budget", lambda r: r.dept == "Marketing"),
    "What is the median spend on completed projects?": P.median("spent", lambda r: r.state == "Completed"),
    "how big is the largest approved budget in Facilities?": max(P.values("budget", lambda r: r.dept == "Facilities")),
    "which department has the biggest total project budget?": P.top("dept", "budget"),
    "top 3 project managers by total spend": P.top("who", "spent", count=3),
    "what percent of projects are capex": 100 * P.count(lambda r: r.capex == "Yes") / P.count(),
    "total budget minus total spend for active projects": (
        P.sum("budget", lambda r: r.state == "Active") - P.sum("spent", lambda r: r.state == "Active")
    ),
    "who's running PRJ-137?": P.rows[36].who,
    "approved budget by department": P.top("dept", "budget", count=99),
    ("how many projects does Operations have?", "and how many of them are active?"): P.count(
        lambda r: (r.dept, r.state) == ("Operations", "Active")
    ),
    "how many projects finished late?": None,
    "total approved budget for the Legal department's projects": None,
    "how many billing calls weren't resolved?": C.count(lambda r: (r.queue, r.done) == ("Billing", "N")),
    "How many callers waited longer than 5 minutes?": C.count(lambda r: r.wait > 300),
    "call count march 2025": C.count(lambda r: r.day.month == 3),
    "how many calls went to sales or complaints": C.count(lambda r: r.queue in ("Sales", "Complaints")),
    "how many calls got a csat of 2 or lower": C.count(lambda r: r.score is not None and r.score <= 2),
    "total talk time for Finn Ashby in minutes": C.sum("talk", lambda r: r.who == "Finn Ashby"),
    "How many minutes did we spend talking on tech support calls?": C.sum("talk", lambda r: r.queue == "Tech Support"),
    "total seconds callers waited in february": C.sum("wait", lambda r: r.day.month == 2),
    "average satisfaction score on unresolved calls": C.mean("score", lambda r: r.done == "N"),
    "median wait complaints queue": C.median("wait", lambda r: r.queue == "Complaints"),
    "what was the longest wait on a sales call, in seconds?": max(C.values("wait", lambda r: r.queue == "Sales")),
    "Which agent has the best average CSAT?": C.top("who", "score", mean),
    "which queue has the shortest average wait": C.top("queue", "wait", mean, sign=1),
    "how many different agents took calls in January?": C.distinct("who", lambda r: r.day.month == 1),
    "what % of tech support calls got resolved": (
        100
        * C.count(lambda r: (r.queue, r.done) == ("Tech Support", "Y"))
        / C.count(lambda r: r.queue == "Tech Support")
    ),
    "which agent took call C7058": C.rows[57].who,
    "which agents handled more than 15 calls?": [
        who for who in C.top("who", count=99) if C.values("who").count(who) > 15
    ],
    ("average talk time on billing calls", "what about sales?"): C.mean("talk", lambda r: r.queue == "Sales"),
    "how many calls were transferred to a supervisor?": None,
    "average call wait for Spanish-speaking callers": None,
    "how many samples failed QC": L.count(lambda r: r.qc == "No"),
    "How many samples haven't been reported yet?": L.count(lambda r: r.out is None),
    "soil samples with lead over 50 ppm count": L.count(lambda r: r.kind == "Soil" and r.lead > 50),
    "how many samples were received before 1 May 2025?": L.count(lambda r: r.got < date(2025, 5, 1)),
    "total number of tests for Corran Mining": L.sum("tests", lambda r: r.client == "Corran Mining"),
    "How many tests were run in all on groundwater and effluent samples?": L.sum(
        "tests", lambda r: r.kind in ("Groundwater", "Effluent")
    ),
    "total tests on samples reported in august": L.sum("tests", lambda r: r.out and r.out.month == 8),
    "mean lead concentration in sediment": L.mean("lead", lambda r: r.kind == "Sediment"),
    "average fee per test for Delta Homes samples": L.mean("fee", lambda r: r.client == "Delta Homes"),
    "lowest lead reading among samples that passed qc": min(L.values("lead", lambda r: r.qc == "Yes")),
    "Which client sent the lab the most samples?": L.top("client"),
    "which 3 samples have the highest lead?": L.top("no", "lead", count=3),
    "how many different clients have sent in samples": L.distinct("client"),
    "What percentage of the samples are soil?": 100 * L.count(lambda r: r.kind == "Soil") / L.count(),
    "how many more samples passed QC than failed?": L.count(lambda r: r.qc == "Yes") - L.count(lambda r: r.qc == "No"),
    "lead result for S-2466": L.rows[65].lead,
    "total to bill Aldwick Farms, tests times fee per test": sum(
        r.tests * r.fee for r in L.where(lambda r: r.client == "Aldwick Farms")
    ),
    ("how many effluent samples do we have?", "only the ones that passed qc"): L.count(
        lambda r: (r.kind, r.qc) == ("Effluent", "Yes")
    ),
    "average arsenic level in the soil samples": None,
    "Which technician analysed the most samples?": None,
    "한빛상사 매입 몇 건이야?": M.count(lambda r: r.firm == "한빛상사"),
    "아직 지급 안 한 매입 건수": M.count(lambda r: r.paid == "N"),
    "증빙이 비어 있는 전표는 몇 건이에요?": M.count(lambda r: r.note is None),
    "단가 5천 원 이상인 박스 매입은 몇 건?": M.count(lambda r: r.item == "박스" and r.price >= 5000),
    "대성산업 운반비 합계": M.sum("ship", lambda r: r.firm == "대성산업"),
    "라벨지 총 몇 개 샀어?": M.sum("qty", lambda r: r.item == "라벨지"),
    "2025년 상반기에 운송비 총 얼마 나갔어요?": M.sum("ship", lambda r: r.day.month <= 6),
    "미래유통 빼고 테이프 매입 수량 합계": M.sum("qty", lambda r: r.firm != "미래유통" and r.item == "테이프"),
    "완충재 평균 단가": M.mean("price", lambda r: r.item == "완충재"),
    "비닐 최고 단가가 얼마야?": max(M.values("price", lambda r: r.item == "비닐")),
    "운반비 합계가 제일 큰 거래처 어디야?": M.top("firm", "ship"),
    "매입 수량 많은 품목 상위 2개": M.top("item", "qty", count=2),
    "거래처가 모두 몇 군데예요?": M.distinct("firm"),
    "전표 B-342 거래처 어디야": M.rows[41].firm,
    "세진테크 매입액 총 얼마야? 수량 곱하기 단가로": sum(
        r.qty * r.price for r in M.where(lambda r: r.firm == "세진테크")
    ),
    "전체 매입 수량 1개당 운반비는 얼마꼴이야?": M.sum("ship") / M.sum("qty"),
    "매입 건수가 20건 넘는 거래처 알려줘": [
        firm for firm in M.top("firm", count=99) if M.values("firm").count(firm) > 20
    ],
    ("동양물산 매입 수량 합계는?", "우림패키지는요?"): M.sum("qty", lambda r: r.firm == "우림패키지"),
    "대성산업에 반품한 수량은 얼마야?": None,
    "복사용지 매입 단가 평균이 얼마예요?": None,
    "잠실점 회원 몇 명이야?": G.count(lambda r: r.shop == "잠실점"),
    "담당 트레이너 없는 회원 수": G.count(lambda r: r.coach is None),
    "30대 회원 중에 락커 쓰는 사람 몇 명이에요?": G.count(lambda r: 30 <= r.age <= 39 and r.locker == "예"),
    "2025년 9월 1일부터 가입한 회원은 몇 명?": G.count(lambda r: r.day >= date(2025, 9, 1)),
    "강남점 회원 결제금액 합계": G.sum("won", lambda r: r.shop == "강남점"),
    "6개월권이랑 12개월권 회원들이 낸 돈 다 합치면 얼마야?": G.sum("won", lambda r: r.plan in ("6개월", "12개월")),
    "오유진 트레이너 담당 회원들 출석 총 몇 회예요?": G.sum("visits", lambda r: r.coach == "오유진"),
    "마포점 회원 평균 연령": G.mean("age", lambda r: r.shop == "마포점"),
    "회원 출석 횟수 중앙값 알려줘": G.median("visits"),
    "3개월권 회원 최저 결제금액은?": min(G.values("won", lambda r: r.plan == "3개월")),
    "결제금액이 제일 큰 회원 누구야?": G.top("who", "won"),
    "담당 회원 결제금액 합계가 가장 큰 트레이너는 누구예요?": G.top("coach", "won"),
    "락커 쓰는 회원 비율 몇 퍼센트야?": 100 * G.count(lambda r: r.locker == "예") / G.count(),
    "회원 결제금액 전체에서 잠실점 비중": 100 * G.sum("won", lambda r: r.shop == "잠실점") / G.sum("won"),
    "강남점이랑 마포점 회원 결제금액 합계 차이 얼마야?": abs(
        G.sum("won", lambda r: r.shop == "강남점") - G.sum("won", lambda r: r.shop == "마포점")
    ),
    "최도윤 회원 몇 번 출석했어?": G.rows[23].visits,
    "헬스장 전체 결제금액을 총 출석 횟수로 나누면 1회당 얼마야?": G.sum("won") / G.sum("visits"),
    "지점별 회원 수": G.top("shop", count=99),
    ("50세 이상 회원 몇 명이에요?", "그중 강남점은요?"): G.count(lambda r: r.age >= 50 and r.shop == "강남점"),
    "헬스장 여성 회원 몇 명이야?": None,
}
