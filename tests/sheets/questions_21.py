"""Freight, churn, energy meters, insurance policies and book sales. None means that the sheet cannot answer."""

from datetime import date, timedelta
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole


def shipped(n):
    return date(2025, 1, 2) + timedelta(3 * n)


def company(n):
    first = "Alder Brook Cobalt Delta Ember Fable Granite Harbor Indigo Juniper".split()
    return f"{first[n % 10]} {'Labs Foods Media Legal Dental Motors Travel Print Homes Sports'.split()[n // 10]}"


BOOKS = [
    ("여름의 문장", "소설"), ("달빛 우체국", "소설"), ("마지막 등대", "소설"), ("느린 산책", "에세이"),
    ("오늘의 식탁", "에세이"), ("돈의 지도", "경제경영"), ("팀장의 하루", "경제경영"), ("구름 고래", "아동"),
]  # fmt: skip


def book(n):
    return BOOKS[(n * n // 7 + n // 3) % 8]


F = Sheet(
    "freight_shipments.csv", 115,
    no=("BOL #", lambda n: f"FR-{7000 + n}"), day=("Ship Date", shipped),
    eta=("ETA", lambda n: shipped(n) + timedelta(whole(2, 14)(n))),
    by=("Carrier", pick("Nordline", "BlueArrow", "Kestrel", "TransAlp", "Redway")),
    to=("Dest.", pick("Hamburg", "Lyon", "Milan", "Rotterdam", "Warsaw", "Madrid")),
    kg=("Gross Wt (kg)", whole(200, 22_000, 10), "{:,}"), km=("Dist. (km)", whole(150, 2200)),
    cost=("Freight Cost", whole(300, 5200), "€{:,}"), haz=("Hazmat", pick("N", "N", "N", "Y")),
)  # fmt: skip
C = Sheet(
    "customer_accounts.csv", 100,
    name=("account_name", company), day=("signup_date", day(2023, 731)),
    plan=("plan_tier", pick("Starter", "Pro", "Enterprise")), area=("region", pick("EMEA", "APAC", "LATAM")),
    who=("account_owner", sometimes(pick(*map(person, range(0, 78, 13))))), seats=("seat_count", whole(2, 240)),
    mrr=("mrr_usd", whole(90, 9000)), fee=("setup_fee_usd", whole(100, 2500, 50)),
    gone=("churned", pick("no", "no", "yes")),
)  # fmt: skip
E = Sheet(
    "energy_meter_readings.csv", 120,
    no=("Reading Ref", lambda n: f"RD{400 + n}"), day=("Read Date", day(2025)),
    meter=("Meter ID", pick(*(f"MTR-{n}" for n in range(11, 23)))),
    site=("Site", pick("Head Office", "Bakery", "Cold Store", "Workshop")),
    kwh=("Consumption (kWh)", whole(150, 9500), "{:,}"), peak=("Peak Demand (kW)", sometimes(whole(8, 260))),
    cost=("Energy Chg (£)", whole(40, 2600)), fixed=("Standing Chg (£)", whole(12, 60)),
    guess=("Estimated?", pick("No", "No", "No", "Yes")),
)  # fmt: skip
P = Sheet(
    "지점별_보험계약.csv", 110,
    no=("증권번호", lambda n: f"P25-{1001 + n}"), name=("계약자", korean_name), day=("계약일자", day(2025)),
    at=("지점", pick("강남지점", "분당지점", "대전지점", "부산지점", "광주지점")),
    kind=("상품구분", pick("종신보험", "암보험", "실손보험", "연금보험")),
    who=("담당 설계사", sometimes(pick(*map(korean_name, range(112, 118))))),
    fee=("월보험료(원)", whole(20_000, 480_000, 100), "{:,}"),
    cover=("가입금액(만원)", whole(1000, 30_000, 500), "{:,}"),
    auto=("자동이체 여부", pick("Y", "Y", "N")),
)  # fmt: skip
B = Sheet(
    "도서_판매.csv", 120,
    no=("주문번호", lambda n: f"BK{3001 + n}"), day=("판매일", day(2025)),
    title=("도서명", lambda n: book(n)[0]), kind=("분야", lambda n: book(n)[1]),
    via=("판매채널", pick("온라인", "매장", "학교납품")), qty=("수량(권)", whole(1, 45)),
    price=("판매단가(원)", whole(11_000, 24_000, 500), "{:,}"),
    post=("배송비(원)", sometimes(pick(2500, 3000, 4500)), "{:,}"), member=("회원 여부", pick("예", "예", "아니오")),
)  # fmt: skip
SHEETS = [F, C, E, P, B]

QUESTIONS = {
    "how many shipments went to Lyon or Milan?": F.count(lambda r: r.to in ("Lyon", "Milan")),
    "number of hazmat loads over 10,000 kg": F.count(lambda r: r.haz == "Y" and r.kg > 10_000),
    "How many shipments have an ETA in June 2025?": F.count(lambda r: (r.eta.year, r.eta.month) == (2025, 6)),
    "what did we spend on freight with Kestrel": F.sum("cost", lambda r: r.by == "Kestrel"),
    "total kg shipped in Q2": F.sum("kg", lambda r: 4 <= r.day.month <= 6),
    "freight cost for everything except Hamburg": F.sum("cost", lambda r: r.to != "Hamburg"),
    "avg distance of a Nordline shipment": F.mean("km", lambda r: r.by == "Nordline"),
    "how much did the heaviest load to Warsaw weigh?": max(F.values("kg", lambda r: r.to == "Warsaw")),
    "Which haulier moved the most weight overall?": F.top("by", "kg"),
    "top 3 destinations by total freight cost": F.top("to", "cost", count=3),
    "how many different destinations did Redway ship to?": F.distinct("to", lambda r: r.by == "Redway"),
    "what percent of shipments are hazardous?": 100 * F.count(lambda r: r.haz == "Y") / F.count(),
    "who carried FR-7064?": F.rows[64].by,
    "overall freight cost per km": F.sum("cost") / F.sum("km"),
    "which carriers handled more than 22 shipments?": [
        by for by in F.top("by", count=5) if F.values("by").count(by) > 22
    ],
    "shipped weight broken down by destination": F.top("to", "kg", count=6),
    ("total freight cost to Madrid", "and Rotterdam?"): F.sum("cost", lambda r: r.to == "Rotterdam"),
    ("how many shipments did BlueArrow carry?", "how many of them went further than 1000 km?"): F.count(
        lambda r: r.by == "BlueArrow" and r.km > 1000
    ),
    "how many shipments arrived late?": None,
    "total customs duty on the Milan shipments": None,
    "how many customers have churned?": C.count(lambda r: r.gone == "yes"),
    "accounts with no owner, how many": C.count(lambda r: r.who is None),
    "How many Pro accounts signed up before 1 March 2024?": C.count(
        lambda r: r.plan == "Pro" and r.day < date(2024, 3, 1)
    ),
    "count of accounts outside EMEA with at least 100 seats": C.count(lambda r: r.area != "EMEA" and r.seats >= 100),
    "how much MRR did we lose to churn?": C.sum("mrr", lambda r: r.gone == "yes"),
    "total seats on Enterprise accounts that haven't churned": C.sum(
        "seats", lambda r: (r.plan, r.gone) == ("Enterprise", "no")
    ),
    "setup fees from 2024 signups": C.sum("fee", lambda r: r.day.year == 2024),
    "median mrr starter plan": C.median("mrr", lambda r: r.plan == "Starter"),
    "On average, how many seats did a churned customer have?": C.mean("seats", lambda r: r.gone == "yes"),
    "what's the lowest monthly recurring revenue of any LATAM account": min(
        C.values("mrr", lambda r: r.area == "LATAM")
    ),
    "our 5 biggest customers by MRR, churned or not": C.top("name", "mrr", count=5),
    "which plan has the highest average setup fee?": C.top("plan", "fee", mean),
    "how many different account owners are there": C.distinct("who"),
    "churn rate in APAC, as a % of accounts there": 100
    * C.count(lambda r: (r.area, r.gone) == ("APAC", "yes"))
    / C.count(lambda r: r.area == "APAC"),
    "how many more accounts have stayed than have churned?": C.count(lambda r: r.gone == "no")
    - C.count(lambda r: r.gone == "yes"),
    "what plan is Granite Legal on?": C.rows[36].plan,
    ("how many Starter accounts churned?", "what about Enterprise"): C.count(
        lambda r: (r.plan, r.gone) == ("Enterprise", "yes")
    ),
    ("total mrr in EMEA", "and the average?"): C.mean("mrr", lambda r: r.area == "EMEA"),
    "how many customers churned because of price?": None,
    "average NPS of Pro accounts": None,
    "how many meter readings were estimated?": E.count(lambda r: r.guess == "Yes"),
    "how many readings are missing peak demand": E.count(lambda r: r.peak is None),
    "number of Workshop readings between 2000 and 6000 kWh": E.count(
        lambda r: r.site == "Workshop" and 2000 <= r.kwh <= 6000
    ),
    "How much energy did the Cold Store use in total?": E.sum("kwh", lambda r: r.site == "Cold Store"),
    "standing charges head office": E.sum("fixed", lambda r: r.site == "Head Office"),
    "total kwh for readings taken from 1 October 2025 onwards": E.sum("kwh", lambda r: r.day >= date(2025, 10, 1)),
    "average peak demand at the bakery": E.mean("peak", lambda r: r.site == "Bakery"),
    "median consumption, leaving out estimated readings": E.median("kwh", lambda r: r.guess == "No"),
    "highest peak demand recorded on MTR-15": max(E.values("peak", lambda r: r.meter == "MTR-15")),
    "which site used the least energy?": E.top("site", "kwh", sign=1),
    "top 3 meters by total energy charge": E.top("meter", "cost", count=3),
    "how many distinct meters had an estimated reading?": E.distinct("meter", lambda r: r.guess == "Yes"),
    "What share of total consumption is the Workshop's?": 100
    * E.sum("kwh", lambda r: r.site == "Workshop")
    / E.sum("kwh"),
    "difference in total kWh between the Bakery and Head Office": abs(
        E.sum("kwh", lambda r: r.site == "Bakery") - E.sum("kwh", lambda r: r.site == "Head Office")
    ),
    "energy charge on reading RD457": E.rows[57].cost,
    "overall energy charge per kWh at the Cold Store": E.sum("cost", lambda r: r.site == "Cold Store")
    / E.sum("kwh", lambda r: r.site == "Cold Store"),
    ("total consumption at the Bakery", "just the estimated readings"): E.sum(
        "kwh", lambda r: (r.site, r.guess) == ("Bakery", "Yes")
    ),
    ("which meter used the most kWh in total?", "and the least?"): E.top("meter", "kwh", sign=1),
    "how many kWh did the Canteen use?": None,
    "total CO2 emissions from the Workshop's meters": None,
    "강남지점 암보험 계약 몇 건이야?": P.count(lambda r: (r.at, r.kind) == ("강남지점", "암보험")),
    "담당 설계사가 없는 계약은 몇 건인가요?": P.count(lambda r: r.who is None),
    "자동이체 안 하는 보험 계약 건수": P.count(lambda r: r.auto == "N"),
    "가입금액 2억 원 이상인 계약 몇 개야": P.count(lambda r: r.cover >= 20_000),
    "부산지점 월보험료 합계": P.sum("fee", lambda r: r.at == "부산지점"),
    "상반기에 계약한 종신보험 월보험료 다 합치면 얼마예요?": P.sum(
        "fee", lambda r: r.kind == "종신보험" and r.day.month <= 6
    ),
    "실손보험 빼고 가입금액 총 몇 만원이야?": P.sum("cover", lambda r: r.kind != "실손보험"),
    "연금보험은 한 달 보험료가 평균 얼마예요?": P.mean("fee", lambda r: r.kind == "연금보험"),
    "분당지점 월보험료 중앙값": P.median("fee", lambda r: r.at == "분당지점"),
    "암보험 중에 제일 비싼 월보험료는 얼마야?": max(P.values("fee", lambda r: r.kind == "암보험")),
    "월보험료 합계가 가장 큰 설계사는 누구예요?": P.top("who", "fee"),
    "가입금액 합계 상위 2개 지점": P.top("at", "cover", count=2),
    "전체 보험 계약 건수 중 종신보험이 몇 퍼센트야?": 100 * P.count(lambda r: r.kind == "종신보험") / P.count(),
    "대전지점이랑 광주지점 월보험료 합계 차이가 얼마야?": abs(
        P.sum("fee", lambda r: r.at == "대전지점") - P.sum("fee", lambda r: r.at == "광주지점")
    ),
    "증권번호 P25-1048 계약자 누구야?": P.rows[47].name,
    "보험 계약이 23건 이상인 지점은 어디예요?": [at for at in P.top("at", count=5) if P.values("at").count(at) >= 23],
    ("분당지점 보험 계약 몇 건이야?", "그중 자동이체하는 건?"): P.count(lambda r: (r.at, r.auto) == ("분당지점", "Y")),
    ("종신보험 평균 월보험료 알려줘", "실손은?"): P.mean("fee", lambda r: r.kind == "실손보험"),
    "강남지점에서 해지된 보험 계약은 몇 건이에요?": None,
    "도서 주문 중에 비회원 주문은 몇 건이야?": B.count(lambda r: r.member == "아니오"),
    "소설이나 에세이 주문 건수": B.count(lambda r: r.kind in ("소설", "에세이")),
    "책을 한 번에 30권 넘게 산 주문이 몇 건이에요?": B.count(lambda r: r.qty > 30),
    "달빛 우체국 몇 권 팔렸어?": B.sum("qty", lambda r: r.title == "달빛 우체국"),
    "4분기 도서 판매 부수": B.sum("qty", lambda r: r.day.month >= 10),
    "온라인 도서 주문 배송비 총액이 얼마예요?": B.sum("post", lambda r: r.via == "온라인"),
    "학교납품 빼고 소설은 총 몇 권 나갔어": B.sum("qty", lambda r: r.kind == "소설" and r.via != "학교납품"),
    "경제경영 도서 평균 판매단가": B.mean("price", lambda r: r.kind == "경제경영"),
    "학교납품은 주문 한 건에 평균 몇 권이에요?": B.mean("qty", lambda r: r.via == "학교납품"),
    "느린 산책 최저 판매단가 얼마야?": min(B.values("price", lambda r: r.title == "느린 산책")),
    "판매 권수 기준 베스트셀러 3종 알려줘": B.top("title", "qty", count=3),
    "책이 제일 적게 팔린 채널은 어디야? 권수로": B.top("via", "qty", sign=1),
    "매장에서 팔린 책은 몇 종이에요?": B.distinct("title", lambda r: r.via == "매장"),
    "전체 판매 권수에서 에세이 비중은 몇 %야?": 100 * B.sum("qty", lambda r: r.kind == "에세이") / B.sum("qty"),
    "주문번호 BK3075는 무슨 책이에요?": B.rows[74].title,
    "도서 총 매출액 얼마야? 배송비는 빼고": sum(r.qty * r.price for r in B.rows),
    "돈의 지도 판매금액(수량×단가) 합계": sum(r.qty * r.price for r in B.rows if r.title == "돈의 지도"),
    "분야별 도서 판매 수량 보여줘": B.top("kind", "qty", count=4),
    ("온라인에서 소설 몇 권 팔렸어요?", "매장에서는요?"): B.sum("qty", lambda r: (r.via, r.kind) == ("매장", "소설")),
    ("에세이 총 몇 권 팔렸어?", "하반기만"): B.sum("qty", lambda r: r.kind == "에세이" and r.day.month >= 7),
    "여름의 문장 재고 몇 권 남았어?": None,
}
