"""Household spending, purchase orders, production runs, property listings and customer enquiries.

Model-written and model-labelled. None means that the sheet cannot answer.
"""

from datetime import date, timedelta
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

H = Sheet(
    "household_spending.csv", 118,
    day=("Date", day(2025)), kind=("Category", pick("Groceries", "Eating Out", "Transport", "Pets", "Clothing")),
    who=("Paid By", pick("Maya", "Tom", "Priya")), how=("Pmt Method", pick("Debit Card", "Credit Card", "Cash")),
    spent=("Amount (£)", whole(4, 240), "{:.2f}"), back=("Cashback (£)", sometimes(whole(1, 4)), "{:.2f}"),
    need=("Essential?", pick("Yes", "Yes", "No")),
)  # fmt: skip
P = Sheet(
    "purchase_orders.csv", 104,
    no=("PO #", lambda n: f"PO-{7300 + n}"), day=("Order Date", lambda n: date(2025, 1, 6) + timedelta(3 * n)),
    got=("Date Rec'd", sometimes(lambda n: date(2025, 1, 9) + timedelta(3 * n + whole(0, 25)(n)))),
    firm=("Supplier", pick("Norvik", "Halden Office", "Brightwell", "Kestrel Supply", "Oakmont")),
    item=("Item Desc.", pick("Toner", "Monitor", "Desk Chair", "Headset")), qty=("Qty", whole(1, 60)),
    price=("Unit Price", whole(25, 380), "${:,.2f}"), freight=("Freight", whole(10, 190), "${:,.2f}"),
    rush=("Rush (Y/N)", pick("N", "N", "Y")),
)  # fmt: skip
R = Sheet(
    "production_runs.csv", 112,
    no=("run_id", lambda n: f"R{401 + n}"), day=("run_date", day(2025)),
    item=("product", pick("Bottle Cap", "Jar Lid", "Tray", "Funnel")), shift=("shift", pick("Day", "Evening", "Night")),
    who=("operator", pick(*map(person, range(3, 80, 13)))), made=("units_produced", whole(800, 9000, 10)),
    scrap=("scrap_units", whole(3, 260)), down=("downtime_min", sometimes(whole(2, 140))),
    kwh=("energy_kwh", whole(90, 1100)),
)  # fmt: skip
E = Sheet(
    "부동산_매물.csv", 96,
    no=("매물번호", lambda n: f"M{2101 + n}"), day=("등록일", day(2025)),
    area=("소재지", pick("마포구", "송파구", "노원구", "성동구", "은평구")),
    kind=("유형", pick("아파트", "아파트", "오피스텔", "빌라")), size=("전용면적(㎡)", whole(24, 135)),
    price=("매매가(만원)", whole(18_000, 160_000, 500), "{:,}"),
    fee=("월 관리비(원)", sometimes(whole(50_000, 420_000, 5000)), "{:,}"), park=("주차 가능", pick("Y", "Y", "N")),
    who=("담당 중개사", pick(*map(korean_name, range(2, 60, 13)))),
)  # fmt: skip
Q = Sheet(
    "고객문의_접수대장.csv", 115,
    no=("접수번호", lambda n: f"CS-{5001 + n}"), day=("접수일", day(2025)),
    via=("접수채널", pick("전화", "이메일", "채팅", "게시판")),
    kind=("문의유형", pick("배송", "반품", "결제", "제품불량")),
    who=("상담원", pick(*map(korean_name, range(5, 100, 17)))),
    state=("처리상태", pick("완료", "완료", "처리중", "보류")),
    mins=("상담시간(분)", whole(2, 55)), score=("만족도(5점)", sometimes(whole(1, 5))),
    again=("재문의 여부", pick("아니오", "아니오", "예")),
)  # fmt: skip
SHEETS = [H, P, R, E, Q]

QUESTIONS = {
    "how much did we spend on groceries?": H.sum("spent", lambda r: r.kind == "Groceries"),
    "eating out total june to august": H.sum("spent", lambda r: r.kind == "Eating Out" and 6 <= r.day.month <= 8),
    "What did Tom put on the credit card altogether?": H.sum(
        "spent", lambda r: (r.who, r.how) == ("Tom", "Credit Card")
    ),
    "total household spend on non-essentials": H.sum("spent", lambda r: r.need == "No"),
    "cashback earned on everything except pets": H.sum("back", lambda r: r.kind != "Pets"),
    "how many times did Maya pay cash": H.count(lambda r: (r.who, r.how) == ("Maya", "Cash")),
    "number of household expenses over £150": H.count(lambda r: r.spent > 150),
    "How many expenses have the cashback left blank?": H.count(lambda r: r.back is None),
    "how many transport or clothing payments did Priya make?": H.count(
        lambda r: r.who == "Priya" and r.kind in ("Transport", "Clothing")
    ),
    "avg grocery bill": H.mean("spent", lambda r: r.kind == "Groceries"),
    "median debit card payment": H.median("spent", lambda r: r.how == "Debit Card"),
    "what's the most we spent on clothes in one go?": max(H.values("spent", lambda r: r.kind == "Clothing")),
    "who in the house spent the most on eating out?": H.top("who", "spent", test=lambda r: r.kind == "Eating Out"),
    "top 3 household categories by amount spent": H.top("kind", "spent", count=3),
    "what percent of our household spending went on pets?": 100
    * H.sum("spent", lambda r: r.kind == "Pets")
    / H.sum("spent"),
    "difference between Maya's total spend and Tom's": abs(
        H.sum("spent", lambda r: r.who == "Maya") - H.sum("spent", lambda r: r.who == "Tom")
    ),
    "break down household spending by payment method": H.top("how", "spent", count=3),
    ("how much did Priya spend on transport?", "and Tom?"): H.sum(
        "spent", lambda r: (r.who, r.kind) == ("Tom", "Transport")
    ),
    "how much of the grocery money was spent at Tesco?": None,
    "what's our monthly budget for eating out?": None,
    "how many POs went to Norvik": P.count(lambda r: r.firm == "Norvik"),
    "How many purchase orders have no received date yet?": P.count(lambda r: r.got is None),
    "count of rush orders not from Oakmont": P.count(lambda r: r.rush == "Y" and r.firm != "Oakmont"),
    "how many POs were received in September?": P.count(lambda r: r.got and r.got.month == 9),
    "POs placed before 15 April 2025, how many?": P.count(lambda r: r.day < date(2025, 4, 15)),
    "total quantity of headsets ordered": P.sum("qty", lambda r: r.item == "Headset"),
    "shipping charges on all the Brightwell orders added up": P.sum("freight", lambda r: r.firm == "Brightwell"),
    "total freight on rush POs ordered in Q2": P.sum("freight", lambda r: r.rush == "Y" and 4 <= r.day.month <= 6),
    "What is the average unit price for a monitor?": P.mean("price", lambda r: r.item == "Monitor"),
    "lowest unit price we got on toner": min(P.values("price", lambda r: r.item == "Toner")),
    "which vendor charged us the most freight overall?": P.top("firm", "freight"),
    "which item did we order the fewest units of from Halden Office?": P.top(
        "item", "qty", test=lambda r: r.firm == "Halden Office", sign=1
    ),
    "how many different suppliers do we buy from": P.distinct("firm"),
    "what % of purchase orders were rush?": 100 * P.count(lambda r: r.rush == "Y") / P.count(),
    "supplier on PO-7342": P.rows[42].firm,
    "total value of all POs, qty times unit price": sum(r.qty * r.price for r in P.rows),
    "What are the desk chair orders worth (quantity x unit price)?": sum(
        r.qty * r.price for r in P.where(lambda r: r.item == "Desk Chair")
    ),
    "which suppliers have more than 20 POs?": [
        firm for firm in P.top("firm", count=5) if P.values("firm").count(firm) > 20
    ],
    ("how many orders did we place with Kestrel Supply?", "how many of them were rush?"): P.count(
        lambda r: (r.firm, r.rush) == ("Kestrel Supply", "Y")
    ),
    "who approved PO-7318?": None,
    "how many production runs were on nights?": R.count(lambda r: r.shift == "Night"),
    "how many runs had over an hour of downtime": R.count(lambda r: (r.down or 0) > 60),
    "Number of tray runs that made between 2,000 and 6,000 units": R.count(
        lambda r: r.item == "Tray" and 2000 <= r.made <= 6000
    ),
    "how many runs did Dev Ashby do outside the day shift?": R.count(
        lambda r: r.who == "Dev Ashby" and r.shift != "Day"
    ),
    "how many jar lids did we produce?": R.sum("made", lambda r: r.item == "Jar Lid"),
    "total scrap evening shift": R.sum("scrap", lambda r: r.shift == "Evening"),
    "How much electricity did the runs use in the first half of 2025?": R.sum("kwh", lambda r: r.day.month <= 6),
    "minutes of downtime on funnel and tray runs combined": R.sum("down", lambda r: r.item in ("Funnel", "Tray")),
    "average output per run for bottle caps": R.mean("made", lambda r: r.item == "Bottle Cap"),
    "median scrap on the night shift": R.median("scrap", lambda r: r.shift == "Night"),
    "longest downtime on a single run, in minutes": max(R.values("down")),
    "Which operator has the lowest average scrap per run?": R.top("who", "scrap", mean, sign=1),
    "top 2 operators by units produced": R.top("who", "made", count=2),
    "how many different operators ran funnels at night?": R.distinct(
        "who", lambda r: (r.item, r.shift) == ("Funnel", "Night")
    ),
    "what's the gap in total units produced between day and night shift?": abs(
        R.sum("made", lambda r: r.shift == "Day") - R.sum("made", lambda r: r.shift == "Night")
    ),
    "who ran R457?": R.rows[56].who,
    "overall kwh per unit produced": R.sum("kwh") / R.sum("made"),
    ("total scrap for bottle caps?", "just the day shift"): R.sum(
        "scrap", lambda r: (r.item, r.shift) == ("Bottle Cap", "Day")
    ),
    "how much downtime was caused by tool changes?": None,
    "total labour cost of the tray runs": None,
    "마포구 아파트 매물 몇 개야?": E.count(lambda r: (r.area, r.kind) == ("마포구", "아파트")),
    "매매가 5억 이하 매물은 몇 건이에요?": E.count(lambda r: r.price <= 50_000),
    "주차 안 되는 빌라 개수": E.count(lambda r: (r.park, r.kind) == ("N", "빌라")),
    "관리비 안 적힌 매물 몇 개 있어?": E.count(lambda r: r.fee is None),
    "송파구나 성동구에 전용 85㎡ 넘는 매물 몇 개예요?": E.count(
        lambda r: r.area in ("송파구", "성동구") and r.size > 85
    ),
    "노원구 매물 매매가 합계(만원)": E.sum("price", lambda r: r.area == "노원구"),
    "오피스텔 전용면적 다 더하면 얼마야?": E.sum("size", lambda r: r.kind == "오피스텔"),
    "하반기에 등록된 빌라 매매가 총액은 몇 만원이에요?": E.sum("price", lambda r: r.kind == "빌라" and r.day.month > 6),
    "은평구 평균 관리비": E.mean("fee", lambda r: r.area == "은평구"),
    "아파트 매매가 중앙값은 몇 만원이야?": E.median("price", lambda r: r.kind == "아파트"),
    "성동구에서 제일 넓은 매물은 몇 제곱미터야?": max(E.values("size", lambda r: r.area == "성동구")),
    "평균 집값이 제일 비싼 구는 어디예요?": E.top("area", "price", mean),
    "매물 제일 많이 맡은 중개사 누구야": E.top("who"),
    "매물이 나와 있는 구는 모두 몇 곳이에요?": E.distinct("area"),
    "주차 가능한 매물 비율 몇 퍼센트야?": 100 * E.count(lambda r: r.park == "Y") / E.count(),
    "M2133 전용면적": E.rows[32].size,
    "전체 매물 ㎡당 매매가는 몇 만원이야? 총 매매가 나누기 총 면적으로": E.sum("price") / E.sum("size"),
    "소재지별 매물 수 보여줘": E.top("area", count=5),
    ("송파구 아파트 평균 면적은?", "노원구는요?"): E.mean("size", lambda r: (r.area, r.kind) == ("노원구", "아파트")),
    "마포구 남향 매물 몇 개야?": None,
    "전화로 들어온 문의 몇 건이야?": Q.count(lambda r: r.via == "전화"),
    "아직 완료 안 된 문의는 몇 건이에요?": Q.count(lambda r: r.state != "완료"),
    "3월부터 5월까지 접수된 배송 문의 건수": Q.count(lambda r: r.kind == "배송" and 3 <= r.day.month <= 5),
    "만족도 2점 이하 받은 상담 몇 건?": Q.count(lambda r: r.score is not None and r.score <= 2),
    "결제 문의 중에 재문의인 건 몇 개야": Q.count(lambda r: (r.kind, r.again) == ("결제", "예")),
    "채팅 상담시간 총 몇 분이에요?": Q.sum("mins", lambda r: r.via == "채팅"),
    "강민준 상담시간 합계": Q.sum("mins", lambda r: r.who == "강민준"),
    "반품 빼고 4분기 상담시간 다 합치면 몇 분이야?": Q.sum("mins", lambda r: r.kind != "반품" and r.day.month > 9),
    "제품불량 문의 평균 만족도": Q.mean("score", lambda r: r.kind == "제품불량"),
    "이메일 문의는 상담이 평균 몇 분 걸려요?": Q.mean("mins", lambda r: r.via == "이메일"),
    "보류 건 중 최장 상담시간": max(Q.values("mins", lambda r: r.state == "보류")),
    "평균 만족도 제일 높은 상담사가 누구예요?": Q.top("who", "score", mean),
    "총 상담시간 많은 상담원 3명": Q.top("who", "mins", count=3),
    "문의가 제일 적게 들어온 채널은?": Q.top("via", sign=1),
    "전체 문의 중 반품 문의가 몇 프로야?": 100 * Q.count(lambda r: r.kind == "반품") / Q.count(),
    "완료된 문의가 보류된 문의보다 몇 건 더 많아요?": Q.count(lambda r: r.state == "완료")
    - Q.count(lambda r: r.state == "보류"),
    "CS-5077 누가 상담했어?": Q.rows[76].who,
    "문의를 20건 이상 맡은 상담원은 누구야?": [
        who for who in Q.top("who", count=6) if Q.values("who").count(who) >= 20
    ],
    ("게시판 문의 몇 건이에요?", "그중 처리중인 건요?"): Q.count(lambda r: (r.via, r.state) == ("게시판", "처리중")),
    "전화 문의 평균 대기시간은 얼마예요?": None,
}
