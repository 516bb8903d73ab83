"""A staff roster, campaigns, a fuel log, online orders and equipment checks, with model-written questions.

None means that the sheet cannot answer.
"""

from datetime import date, timedelta
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

E = Sheet(
    "employee_roster.csv", 112,
    who=("Employee Name", person), dept=("Dept.", pick("Engineering", "Sales", "Finance", "HR", "Operations")),
    at=("Office", pick("Leeds", "Bristol", "Glasgow")), kind=("Contract", pick("Permanent", "Permanent", "Fixed-term")),
    day=("Hire Date", day(2018, 2800)), pay=("Base Salary (£)", whole(24_000, 96_000, 50), "{:,}"),
    bonus=("Bonus (£)", sometimes(whole(250, 9000, 10)), "{:,}"), leave=("Annual Leave (days)", whole(22, 32)),
    remote=("Remote?", pick("Yes", "No", "No")),
)  # fmt: skip
M = Sheet(
    "marketing_campaigns.csv", 96,
    no=("campaign_id", lambda n: f"CMP-{n + 101}"),
    via=("channel", pick("Email", "Paid Search", "Social", "Display", "Affiliate")),
    region=("region", pick("EMEA", "APAC", "LATAM")),
    start=("start_date", lambda n: date(2025, 1, 6) + timedelta(3 * n)),
    end=("end_date", lambda n: date(2025, 1, 6) + timedelta(3 * n + whole(7, 60)(n))),
    budget=("budget_usd", whole(6000, 20_000, 500)), spend=("spend_usd", whole(1500, 15_000)),
    clicks=("clicks", whole(800, 40_000)), won=("conversions", sometimes(whole(5, 700))),
)  # fmt: skip
F = Sheet(
    "fleet_fuel_log.csv", 120,
    day=("Fill Date", day(2025)), van=("Veh. No", pick(*(f"FL-{n}" for n in range(21, 29)))),
    who=("Driver", pick(*map(person, range(3, 120, 17)))), at=("Station", pick("Shell", "BP", "Esso", "Texaco")),
    fuel=("Fuel Type", pick("Diesel", "Diesel", "Unleaded")), litres=("Qty (L)", whole(18, 85)),
    price=("Price/L", lambda n: whole(132, 169)(n) / 100, "£{:.2f}"), km=("Dist. (km)", whole(150, 920)),
    receipt=("Receipt (Y/N)", pick("Y", "Y", "Y", "N")),
)  # fmt: skip
S = Sheet(
    "온라인_쇼핑몰_주문.csv", 118,
    no=("주문번호", lambda n: f"OD{25_001 + n}"), day=("주문일", day(2025)),
    who=("고객명", pick(*map(korean_name, range(0, 120, 11)))),
    kind=("카테고리", pick("의류", "화장품", "식품", "가전", "도서")), qty=("수량", whole(1, 8)),
    price=("단가(원)", whole(5000, 180_000, 100), "{:,}"), ship=("배송비(원)", pick(0, 2500, 3000, 5000), "{:,}"),
    state=("주문상태", pick("배송완료", "배송완료", "배송중", "취소", "반품")),
    stars=("리뷰 평점", sometimes(whole(1, 5))),
)  # fmt: skip
K = Sheet(
    "설비_점검_기록.csv", 104,
    no=("점검No.", lambda n: f"PM-{n + 301}"), day=("점검일자", day(2025)),
    what=("설비명", pick("프레스", "컨베이어", "보일러", "공기압축기", "냉각탑", "용접로봇")),
    who=("점검자", pick(*map(korean_name, range(3, 80, 13)))), result=("판정", pick("양호", "양호", "주의", "불량")),
    mins=("소요시간(분)", whole(15, 240, 5)), parts=("부품비(원)", sometimes(whole(10_000, 900_000, 1000)), "{:,}"),
    labour=("인건비(원)", whole(30_000, 400_000, 1000), "{:,}"), stop=("가동중지 여부", pick("예", "아니오", "아니오")),
)  # fmt: skip
SHEETS = [E, M, F, S, K]

QUESTIONS = {
    "engineering headcount": E.count(lambda r: r.dept == "Engineering"),
    "How many employees in Leeds work remotely?": E.count(lambda r: (r.at, r.remote) == ("Leeds", "Yes")),
    "how many staff have no bonus listed": E.count(lambda r: r.bonus is None),
    "how many people did we hire before 2021?": E.count(lambda r: r.day.year < 2021),
    "number of employees outside Sales with a base salary over 70k": E.count(
        lambda r: r.dept != "Sales" and r.pay > 70_000
    ),
    "What's the total base pay for the Glasgow office?": E.sum("pay", lambda r: r.at == "Glasgow"),
    "sum of bonuses for finance and HR together": E.sum("bonus", lambda r: r.dept in ("Finance", "HR")),
    "how many days of annual leave do fixed-term staff get altogether": E.sum(
        "leave", lambda r: r.kind == "Fixed-term"
    ),
    "salary bill for permanent staff in operations, excluding bonuses": E.sum(
        "pay", lambda r: (r.kind, r.dept) == ("Permanent", "Operations")
    ),
    "median salary bristol": E.median("pay", lambda r: r.at == "Bristol"),
    "On average, how much holiday do remote employees get?": E.mean("leave", lambda r: r.remote == "Yes"),
    "what's the biggest bonus in Sales": max(E.values("bonus", lambda r: r.dept == "Sales")),
    "top 3 earners by base salary": E.top("who", "pay", count=3),
    "Which department has the lowest average salary?": E.top("dept", "pay", mean, sign=1),
    "what percentage of employees are on a fixed-term contract": 100 * E.count(lambda r: r.kind == "Fixed-term") / 112,
    "which office is Gita Dunn based in?": E.rows[42].at,
    "average salary by department": E.top("dept", "pay", mean, count=5),
    ("how many permanent employees are there in Bristol?", "and in Glasgow?"): E.count(
        lambda r: (r.kind, r.at) == ("Permanent", "Glasgow")
    ),
    "average salary of female employees": None,
    "how much overtime pay did Operations staff get?": None,
    "how many email campaigns did we run in APAC": M.count(lambda r: (r.via, r.region) == ("Email", "APAC")),
    "How many campaigns ended in June 2025?": M.count(lambda r: (r.end.year, r.end.month) == (2025, 6)),
    "campaigns with conversions left blank, how many": M.count(lambda r: r.won is None),
    "how many campaigns went over budget?": M.count(lambda r: r.spend > r.budget),
    "paid search total spend": M.sum("spend", lambda r: r.via == "Paid Search"),
    "What was the combined budget of the campaigns that launched in Q2 2025?": M.sum(
        "budget", lambda r: 4 <= r.start.month <= 6
    ),
    "how many clicks did we get from social or display": M.sum("clicks", lambda r: r.via in ("Social", "Display")),
    "total conversions everywhere except EMEA": M.sum("won", lambda r: r.region != "EMEA"),
    "avg budget of an affiliate campaign": M.mean("budget", lambda r: r.via == "Affiliate"),
    "what is the lowest number of clicks any LATAM campaign got?": min(
        M.values("clicks", lambda r: r.region == "LATAM")
    ),
    "Which channel brought in the most conversions overall?": M.top("via", "won"),
    "top 5 campaigns by clicks": M.top("no", "clicks", count=5),
    "what % of total campaign spend went on social": 100 * M.sum("spend", lambda r: r.via == "Social") / M.sum("spend"),
    "total campaign budget minus total spend": M.sum("budget") - M.sum("spend"),
    "budget for CMP-137": M.rows[36].budget,
    "overall cost per click for display campaigns": M.sum("spend", lambda r: r.via == "Display")
    / M.sum("clicks", lambda r: r.via == "Display"),
    "which channels have more than 20 campaigns?": [
        name for name in M.top("via", count=5) if M.values("via").count(name) > 20
    ],
    ("total spend on email campaigns", "what about clicks?"): M.sum("clicks", lambda r: r.via == "Email"),
    "how many impressions did the social campaigns get?": None,
    "total spend on radio campaigns": None,
    "how many fill-ups have no receipt?": F.count(lambda r: r.receipt == "N"),
    "How many times did we refuel at Shell or BP?": F.count(lambda r: r.at in ("Shell", "BP")),
    "number of diesel fills of at least 60 litres": F.count(lambda r: r.fuel == "Diesel" and r.litres >= 60),
    "how many fill-ups from 10 March to 20 May 2025 inclusive": F.count(
        lambda r: date(2025, 3, 10) <= r.day <= date(2025, 5, 20)
    ),
    "total litres FL-24": F.sum("litres", lambda r: r.van == "FL-24"),
    "How far did Dev Ashby drive in total?": F.sum("km", lambda r: r.who == "Dev Ashby"),
    "how many litres of unleaded did we buy in the second half of 2025": F.sum(
        "litres", lambda r: r.fuel == "Unleaded" and r.day.month > 6
    ),
    "average of the price per litre on Esso fills": F.mean("price", lambda r: r.at == "Esso"),
    "median litres per fill-up": F.median("litres"),
    "what's the most we ever paid for a litre of diesel?": max(F.values("price", lambda r: r.fuel == "Diesel")),
    "which vehicle used the most fuel": F.top("van", "litres"),
    "Which two drivers covered the fewest kilometres overall?": F.top("who", "km", count=2, sign=1),
    "how many different drivers have filled up FL-22?": F.distinct("who", lambda r: r.van == "FL-22"),
    "how many vehicles are in the fuel log": F.distinct("van"),
    "how many more litres of diesel than unleaded did we buy?": F.sum("litres", lambda r: r.fuel == "Diesel")
    - F.sum("litres", lambda r: r.fuel == "Unleaded"),
    "how much did we spend on fuel at Texaco": sum(r.litres * r.price for r in F.where(lambda r: r.at == "Texaco")),
    "km per litre across the whole fleet": F.sum("km") / F.sum("litres"),
    "What share of fill-ups were at BP?": 100 * F.count(lambda r: r.at == "BP") / 120,
    ("how many fill-ups were at Esso?", "how many of those had a receipt"): F.count(
        lambda r: (r.at, r.receipt) == ("Esso", "Y")
    ),
    "insurance cost for FL-25": None,
    "취소된 주문 몇 건이야?": S.count(lambda r: r.state == "취소"),
    "리뷰 평점이 비어 있는 주문은 몇 건이에요?": S.count(lambda r: r.stars is None),
    "무료배송 주문 건수": S.count(lambda r: r.ship == 0),
    "의류나 화장품 주문 중에 단가 10만 원 이상인 거 몇 건?": S.count(
        lambda r: r.kind in ("의류", "화장품") and r.price >= 100_000
    ),
    "식품 주문 수량 합계": S.sum("qty", lambda r: r.kind == "식품"),
    "상반기 주문 배송비 다 합치면 얼마야": S.sum("ship", lambda r: r.day.month <= 6),
    "반품된 상품 수량은 총 몇 개예요?": S.sum("qty", lambda r: r.state == "반품"),
    "취소 건 빼고 이서연 고객이 주문한 수량 합계 알려줘": S.sum(
        "qty", lambda r: r.who == "이서연" and r.state != "취소"
    ),
    "가전 평균 별점": S.mean("stars", lambda r: r.kind == "가전"),
    "배송완료된 주문의 평균 단가는 얼마예요?": S.mean("price", lambda r: r.state == "배송완료"),
    "화장품 중에 제일 비싼 단가가 얼마야?": max(S.values("price", lambda r: r.kind == "화장품")),
    "주문 수량이 가장 많은 카테고리는?": S.top("kind", "qty"),
    "배송비 제일 많이 낸 고객 3명": S.top("who", "ship", count=3),
    "도서를 주문한 고객은 중복 빼고 몇 명이에요?": S.distinct("who", lambda r: r.kind == "도서"),
    "전체 주문 건수 중 반품이 몇 퍼센트야?": 100 * S.count(lambda r: r.state == "반품") / 118,
    "OD25058 주문 상태 뭐야": S.rows[57].state,
    "의류 주문 금액 총 얼마야? 배송비는 빼고": sum(r.qty * r.price for r in S.where(lambda r: r.kind == "의류")),
    "주문을 12건 넘게 한 고객이 누구예요?": [
        name for name in S.top("who", count=11) if S.values("who").count(name) > 12
    ],
    ("가전 주문 몇 건이야?", "그중에 배송완료는?"): S.count(lambda r: (r.kind, r.state) == ("가전", "배송완료")),
    "쿠폰 쓴 주문은 몇 건이야?": None,
    "불량 판정 건수": K.count(lambda r: r.result == "불량"),
    "가동을 중지한 프레스 점검은 몇 번이에요?": K.count(lambda r: (r.what, r.stop) == ("프레스", "예")),
    "2시간 넘게 걸린 점검 몇 건이야": K.count(lambda r: r.mins > 120),
    "9월 1일부터 한 점검 중에 양호가 아닌 건 몇 건?": K.count(
        lambda r: r.day >= date(2025, 9, 1) and r.result != "양호"
    ),
    "보일러 부품비 총액": K.sum("parts", lambda r: r.what == "보일러"),
    "3분기 점검 인건비는 모두 얼마예요?": K.sum("labour", lambda r: 7 <= r.day.month <= 9),
    "최민준이 점검에 쓴 시간 다 합쳐서 몇 분이야?": K.sum("mins", lambda r: r.who == "최민준"),
    "주의나 불량 나온 점검의 부품값 합계 알려주세요": K.sum("parts", lambda r: r.result in ("주의", "불량")),
    "냉각탑 점검은 평균 몇 분 걸려?": K.mean("mins", lambda r: r.what == "냉각탑"),
    "점검 인건비 중앙값": K.median("labour"),
    "컨베이어 점검 최단 소요시간": min(K.values("mins", lambda r: r.what == "컨베이어")),
    "부품비가 총 제일 많이 든 설비가 뭐야?": K.top("what", "parts"),
    "평균 점검 시간이 가장 긴 점검자는 누구예요?": K.top("who", "mins", mean),
    "점검한 설비 종류가 몇 가지야?": K.distinct("what"),
    "전체 점검 중 가동중지한 비율은 몇 %예요?": 100 * K.count(lambda r: r.stop == "예") / 104,
    "점검 부품비 합계가 인건비 합계보다 얼마나 많아?": K.sum("parts") - K.sum("labour"),
    "PM-345 누가 점검했어?": K.rows[44].who,
    "설비별 인건비 합계": K.top("what", "labour", count=6),
    ("용접로봇 인건비 합계 얼마야?", "공기압축기는?"): K.sum("labour", lambda r: r.what == "공기압축기"),
    "지게차 점검에 든 부품비는 얼마예요?": None,
}
