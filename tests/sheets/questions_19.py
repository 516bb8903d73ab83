"""Staff absence, retail sales, IT assets, budget spending and job applicants, all model-written.

None means that the sheet cannot answer.
"""

from datetime import date
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

A = Sheet(
    "staff_absence.csv", 112,
    no=("Absence Ref", lambda n: f"AB-{301 + n}"), who=("Employee", pick(*map(person, range(0, 112, 7)))),
    site=("Site", pick("Leeds", "Bristol", "Glasgow", "Cardiff")), day=("First Day Off", day(2025)),
    why=("Reason", pick("Flu", "Back pain", "Stress", "Migraine", "Bereavement")), days=("Days Lost", whole(1, 15)),
    pay=("Sick Pay (£)", whole(80, 1900), "{:,}"), cover=("Cover Cost (£)", sometimes(whole(60, 2400)), "{:,}"),
    rtw=("RTW Interview Done", pick("Yes", "Yes", "No")),
)  # fmt: skip
R = Sheet(
    "retail_sales_lines.csv", 120,
    no=("line_id", lambda n: 70_001 + n), day=("sale_date", day(2025)),
    shop=("store_name", pick("Riverside", "High Street", "Northgate", "Outlet")),
    item=("product", pick("Kettle", "Toaster", "Blender", "Duvet", "Lamp", "Rug", "Mirror")),
    qty=("qty", whole(1, 9)), price=("unit_price", whole(18, 95), "{:.2f}"),
    off=("discount_amt", pick(0, 0, 0, 2, 5, 8, 12), "{:.2f}"),
    code=("promo_code", sometimes(pick("SAVE10", "WELCOME", "VIP"))), back=("is_returned", pick("N", "N", "N", "Y")),
)  # fmt: skip
T = Sheet(
    "it_asset_register.csv", 96,
    no=("Asset Tag", lambda n: f"IT-{1001 + n}"), kind=("Device Type", pick("Laptop", "Desktop", "Tablet", "Phone")),
    make=("Mfr", pick("Dell", "HP", "Lenovo", "Apple", "Samsung")),
    who=("Assigned To", sometimes(pick(*map(person, range(3, 110, 6))))),
    day=("Purchase Date", day(2022, 1095)), end=("Warranty Exp.", day(2025, 1095)),
    cost=("Purchase Cost", whole(620, 2800), "${:,}"), nbv=("Net Book Value", whole(40, 600), "${:,}"),
    safe=("Encrypted?", pick("Yes", "Yes", "No")),
)  # fmt: skip
B = Sheet(
    "예산_집행_내역.csv", 108,
    no=("결의번호", lambda n: f"EX-{2001 + n}"), day=("집행일자", day(2025)),
    team=("부서", pick("총무과", "기획과", "홍보과", "복지과", "시설과")),
    kind=("예산과목", pick("여비", "소모품비", "용역비", "업무추진비", "교육훈련비")),
    plan=("배정액(원)", whole(3_000_000, 6_000_000, 100_000), "{:,}"),
    won=("집행액(원)", whole(100_000, 3_000_000, 1000), "{:,}"),
    to=("거래처", sometimes(pick("한빛상사", "대성기획", "누리정보", "미래산업", "가온물산", "세진유통"))),
    how=("지급방법", pick("법인카드", "계좌이체")), proof=("증빙 제출 여부", pick("Y", "Y", "Y", "N")),
)  # fmt: skip
J = Sheet(
    "채용_지원자.csv", 104,
    who=("성명", korean_name), day=("접수일", day(2025, 181)),
    job=("지원직무", pick("개발", "디자인", "마케팅", "영업", "회계")),
    via=("지원경로", pick("사람인", "잡코리아", "원티드", "사내추천")), years=("경력(년)", whole(0, 12)),
    now=("현재연봉(만원)", whole(2800, 5200, 50), "{:,}"), want=("희망연봉(만원)", whole(4500, 8500, 50), "{:,}"),
    score=("필기점수", sometimes(whole(45, 99))), ok=("서류 통과 여부", pick("예", "아니오")),
)  # fmt: skip
SHEETS = [A, R, T, B, J]

QUESTIONS = {
    "how many absences were down to stress?": A.count(lambda r: r.why == "Stress"),
    "absences still missing a return to work interview, how many": A.count(lambda r: r.rtw == "No"),
    "How many absences in Leeds lasted more than 5 days?": A.count(lambda r: r.site == "Leeds" and r.days > 5),
    "number of absences that started on a monday": A.count(lambda r: r.day.weekday() == 0),
    "total days lost to flu or migraine": A.sum("days", lambda r: r.why in ("Flu", "Migraine")),
    "glasgow sick pay total": A.sum("pay", lambda r: r.site == "Glasgow"),
    "What did we spend on cover for absences starting in Q2?": A.sum("cover", lambda r: 4 <= r.day.month <= 6),
    "on average how many days are people off with a bad back?": A.mean("days", lambda r: r.why == "Back pain"),
    "median sick pay per absence": A.median("pay"),
    "highest cover cost for a single absence in Cardiff": max(A.values("cover", lambda r: r.site == "Cardiff")),
    "who's had the most days off in total?": A.top("who", "days"),
    "top 2 absence reasons by total sick pay": A.top("why", "pay", count=2),
    "how many different employees have been off with stress?": A.distinct("who", lambda r: r.why == "Stress"),
    "what % of all days lost were at Bristol?": 100 * A.sum("days", lambda r: r.site == "Bristol") / A.sum("days"),
    "what was the reason for absence AB-347?": A.rows[46].why,
    "overall sick pay per day lost": A.sum("pay") / A.sum("days"),
    "Which employees have more than 8 absences?": [
        who for who in sorted(set(A.values("who"))) if A.values("who").count(who) > 8
    ],
    ("how many days were lost at Cardiff?", "and Leeds?"): A.sum("days", lambda r: r.site == "Leeds"),
    ("how many flu absences were there?", "how many of them had the RTW interview done?"): A.count(
        lambda r: (r.why, r.rtw) == ("Flu", "Yes")
    ),
    "how many absences were by part-time staff?": None,
    "how many sales lines have no promo code": R.count(lambda r: r.code is None),
    "count of returned lines at Northgate": R.count(lambda r: (r.shop, r.back) == ("Northgate", "Y")),
    "How many sales lines had a unit price between 30 and 60 inclusive?": R.count(lambda r: 30 <= r.price <= 60),
    "kettle units sold": R.sum("qty", lambda r: r.item == "Kettle"),
    "how much discount did we give across all stores except the outlet?": R.sum("off", lambda r: r.shop != "Outlet"),
    "total qty sold from 1 March to 15 June 2025": R.sum(
        "qty", lambda r: date(2025, 3, 1) <= r.day <= date(2025, 6, 15)
    ),
    "avg unit price of rugs": R.mean("price", lambda r: r.item == "Rug"),
    "what's the lowest unit price we sold a blender at?": min(R.values("price", lambda r: r.item == "Blender")),
    "3 best selling products by units": R.top("item", "qty", count=3),
    "Which store gave away the least in discounts overall?": R.top("shop", "off", sign=1),
    "what percentage of sales lines were returned?": 100 * R.count(lambda r: r.back == "Y") / R.count(),
    "difference in units sold between Riverside and High Street": abs(
        R.sum("qty", lambda r: r.shop == "Riverside") - R.sum("qty", lambda r: r.shop == "High Street")
    ),
    "which store was line 70058 sold in": R.rows[57].shop,
    "gross sales at Riverside, qty times unit price": sum(
        r.qty * r.price for r in R.where(lambda r: r.shop == "Riverside")
    ),
    "What's the value of the returned goods before discounts (quantity x price)?": sum(
        r.qty * r.price for r in R.where(lambda r: r.back == "Y")
    ),
    "units sold by store": sorted(set(R.values("shop"))),
    ("how many lamps did we sell in units?", "just at the outlet"): R.sum(
        "qty", lambda r: (r.item, r.shop) == ("Lamp", "Outlet")
    ),
    ("total discount given with the VIP code", "what about WELCOME"): R.sum("off", lambda r: r.code == "WELCOME"),
    "what's our profit margin on toasters?": None,
    "how many microwaves did Northgate sell?": None,
    "how many laptops aren't encrypted?": T.count(lambda r: (r.kind, r.safe) == ("Laptop", "No")),
    "unassigned devices count": T.count(lambda r: r.who is None),
    "How many assets have a warranty that runs out in 2026?": T.count(lambda r: r.end.year == 2026),
    "how many dell or hp devices were bought before 2024": T.count(
        lambda r: r.make in ("Dell", "HP") and r.day.year < 2024
    ),
    "how much did we pay for all our Apple kit?": T.sum("cost", lambda r: r.make == "Apple"),
    "total NBV of desktops": T.sum("nbv", lambda r: r.kind == "Desktop"),
    "What did we spend on IT assets purchased in 2023?": T.sum("cost", lambda r: r.day.year == 2023),
    "average purchase price of a tablet": T.mean("cost", lambda r: r.kind == "Tablet"),
    "median book value of lenovo assets": T.median("nbv", lambda r: r.make == "Lenovo"),
    "what's the most we've paid for a laptop?": max(T.values("cost", lambda r: r.kind == "Laptop")),
    "Which manufacturer have we spent the most with?": T.top("make", "cost"),
    "asset tags of the 3 most expensive devices by purchase cost": T.top("no", "cost", count=3),
    "how many different people have a laptop assigned?": T.distinct("who", lambda r: r.kind == "Laptop"),
    "share of devices that are encrypted, in percent": 100 * T.count(lambda r: r.safe == "Yes") / T.count(),
    "by how much does total purchase cost exceed total net book value?": T.sum("cost") - T.sum("nbv"),
    "who makes IT-1033?": T.rows[32].make,
    ("how many phones are on the asset register?", "what did they cost to buy in total?"): T.sum(
        "cost", lambda r: r.kind == "Phone"
    ),
    ("which device type has the highest average purchase cost?", "and the lowest?"): T.top(
        "kind", "cost", mean, sign=1
    ),
    "how many laptops are still on Windows 10?": None,
    "total repair costs for HP devices": None,
    "증빙 안 낸 집행 건 몇 개야?": B.count(lambda r: r.proof == "N"),
    "법인카드로 200만 원 이상 집행한 건수": B.count(lambda r: r.how == "법인카드" and r.won >= 2_000_000),
    "거래처가 비어 있는 집행 내역은 몇 건이에요?": B.count(lambda r: r.to is None),
    "홍보과 집행액 합계": B.sum("won", lambda r: r.team == "홍보과"),
    "상반기에 용역비로 얼마 썼어?": B.sum("won", lambda r: r.kind == "용역비" and r.day.month <= 6),
    "총무과 빼고 배정된 예산은 모두 얼마예요?": B.sum("plan", lambda r: r.team != "총무과"),
    "한빛상사에 지급한 돈 총 얼마야": B.sum("won", lambda r: r.to == "한빛상사"),
    "여비랑 교육훈련비 합쳐서 얼마 집행했어요?": B.sum("won", lambda r: r.kind in ("여비", "교육훈련비")),
    "업무추진비 건당 평균 집행액": B.mean("won", lambda r: r.kind == "업무추진비"),
    "시설과에서 한 건에 제일 많이 집행한 금액이 얼마야?": max(B.values("won", lambda r: r.team == "시설과")),
    "예산을 제일 많이 쓴 부서가 어디예요?": B.top("team", "won"),
    "집행액 합계 상위 거래처 3곳": B.top("to", "won", count=3),
    "복지과가 거래한 업체는 몇 군데야?": B.distinct("to", lambda r: r.team == "복지과"),
    "전체 집행액 중 소모품비 비중은 몇 퍼센트예요?": 100 * B.sum("won", lambda r: r.kind == "소모품비") / B.sum("won"),
    "기획과는 배정액에서 집행액 빼면 얼마 남아?": B.sum("plan", lambda r: r.team == "기획과")
    - B.sum("won", lambda r: r.team == "기획과"),
    "EX-2045 집행액": B.rows[44].won,
    "예산과목별 집행액 보여줘": sorted(set(B.values("kind"))),
    ("복지과 집행액 총 얼마야?", "그중 계좌이체만"): B.sum("won", lambda r: (r.team, r.how) == ("복지과", "계좌이체")),
    ("3월 예산 집행 건수 알려주세요", "10월은요?"): B.count(lambda r: r.day.month == 10),
    "국비로 집행한 금액은 얼마예요?": None,
    "개발 직무 지원자 몇 명이야?": J.count(lambda r: r.job == "개발"),
    "경력 5년 이상이면서 서류 통과한 지원자 수": J.count(lambda r: r.years >= 5 and r.ok == "예"),
    "필기점수 없는 지원자는 몇 명이에요?": J.count(lambda r: r.score is None),
    "사내추천 말고 다른 경로로 지원한 사람 몇 명?": J.count(lambda r: r.via != "사내추천"),
    "4월 15일부터 접수한 지원자는 몇 명인가요?": J.count(lambda r: r.day >= date(2025, 4, 15)),
    "서류 합격한 디자인 지원자들 희망연봉 다 더하면 몇 만원이야?": J.sum(
        "want", lambda r: (r.job, r.ok) == ("디자인", "예")
    ),
    "회계 지원자 현재연봉 합계(만원)": J.sum("now", lambda r: r.job == "회계"),
    "마케팅 지원자 평균 경력": J.mean("years", lambda r: r.job == "마케팅"),
    "원티드 지원자 필기점수 중앙값이 어떻게 돼요?": J.median("score", lambda r: r.via == "원티드"),
    "영업 지원자 필기 최저점": min(J.values("score", lambda r: r.job == "영업")),
    "지원자가 제일 많이 몰린 직무는?": J.top("job"),
    "개발 지원자 중에 희망연봉 제일 높은 사람 누구야?": J.top("who", "want", test=lambda r: r.job == "개발"),
    "지원경로는 모두 몇 종류예요?": J.distinct("via"),
    "잡코리아 지원자 서류 통과율 몇 %야?": 100
    * J.count(lambda r: (r.via, r.ok) == ("잡코리아", "예"))
    / J.count(lambda r: r.via == "잡코리아"),
    "정하은 씨는 어느 직무에 지원했어요?": J.rows[34].job,
    "지원자 전체 희망연봉 합계는 현재연봉 합계의 몇 배야?": J.sum("want") / J.sum("now"),
    "지원자가 20명 넘는 직무 알려줘": [job for job in sorted(set(J.values("job"))) if J.values("job").count(job) > 20],
    ("사람인으로 지원한 사람 몇 명이야?", "그중에 서류 떨어진 사람은?"): J.count(
        lambda r: (r.via, r.ok) == ("사람인", "아니오")
    ),
    ("개발 지원자 필기 평균 몇 점이에요?", "회계는요?"): J.mean("score", lambda r: r.job == "회계"),
    "지원자 평균 면접 점수": None,
}
