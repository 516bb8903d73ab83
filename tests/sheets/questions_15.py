"""Supplier invoices, timesheets, rentals, outpatient visits and produce shipments. All are model-written.

None means that the sheet cannot answer.
"""

from datetime import date, timedelta
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

V = Sheet(
    "supplier_invoices.csv", 115,
    no=("Inv No.", lambda n: f"INV-{7300 + n}"),
    who=("Supplier", pick("Norvale Steel", "Kestrel Packaging", "Brightwell Ltd", "Oakum Freight", "Tarn Chemicals")),
    day=("Inv Date", lambda n: date(2025, 1, 3) + timedelta(3 * n)),
    due=("Due Date", lambda n: date(2025, 1, 3) + timedelta(3 * n + pick(14, 30, 60)(n))),
    centre=("Cost Centre", pick("Production", "Warehouse", "Maintenance", "Admin")),
    net=("Net Amt (£)", whole(600, 9500, 5), "{:,}"), ship=("Carriage (£)", whole(8, 180)),
    po=("PO Ref", sometimes(lambda n: f"PO-{410 + n}")), paid=("Paid?", pick("Yes", "Yes", "No")),
)  # fmt: skip
T = Sheet(
    "freelancer_timesheets.csv", 120,
    no=("entry_id", lambda n: f"TS-{n + 101}"), day=("work_date", day(2025, 181)),
    who=("freelancer", pick(*map(person, range(0, 91, 13)))),
    client=("client_name", pick("Lumio", "Redfern", "Pixelbay", "Halcyon")),
    task=("task_type", pick("design", "development", "copywriting", "testing")),
    hours=("hrs_logged", lambda n: whole(2, 20)(n) / 2), rate=("hourly_rate_usd", whole(35, 120, 5)),
    spent=("expenses_usd", sometimes(whole(4, 160))), bill=("is_billable", pick("yes", "yes", "yes", "no")),
)  # fmt: skip
R = Sheet(
    "rental_properties.csv", 96,
    no=("Prop Ref", lambda n: f"RP{n + 201}"), area=("Area", pick("Riverside", "Northgate", "Millbrook", "The Docks")),
    kind=("Type", pick("Flat", "Terrace", "Bungalow", "Maisonette")), beds=("Beds", whole(1, 4)),
    size=("Floor Area (sqm)", whole(38, 150)), rent=("Rent pcm", whole(650, 2600, 5), "£{:,}"),
    deposit=("Deposit", whole(700, 3000, 10), "£{:,}"), pets=("Pets OK", pick("Y", "N", "N")),
    agent=("Letting Agent", sometimes(pick(*map(person, range(5, 60, 11))))),
)  # fmt: skip
H = Sheet(
    "병원_외래진료.csv", 112,
    day=("진료일자", day(2025)), who=("환자명", korean_name), age=("나이(만)", whole(19, 88)),
    dept=("진료과", pick("내과", "정형외과", "피부과", "이비인후과", "안과")), first=("초진여부", pick("Y", "N", "N")),
    wait=("대기시간(분)", whole(3, 95)), own=("본인부담금(원)", whole(4500, 68_000, 100), "{:,}"),
    public=("공단부담금(원)", whole(12_000, 160_000, 100), "{:,}"),
    exam=("검사항목", sometimes(pick("혈액검사", "X-ray", "초음파", "CT"))),
)  # fmt: skip
A = Sheet(
    "농산물_출하내역.csv", 108,
    no=("출하번호", lambda n: f"S-{n + 501}"), day=("출하일", day(2025)),
    who=("농가명", pick("햇살농원", "푸른들농장", "솔뫼농원", "한울농장", "새벽농원", "가온농장")),
    item=("품목", pick("사과", "감자", "양파", "토마토", "고구마")),
    to=("출하처", pick("가락시장", "하나로마트", "학교급식", "로컬푸드")), qty=("수량(박스)", whole(10, 400)),
    price=("단가(원/박스)", whole(9000, 62_000, 500), "{:,}"),
    ship=("운송비(원)", sometimes(whole(20_000, 240_000, 1000)), "{:,}"), green=("친환경인증", pick("예", "아니오")),
)  # fmt: skip
SHEETS = [V, T, R, H, A]

QUESTIONS = {
    # Supplier invoices
    "how many supplier invoices are still unpaid?": V.count(lambda r: r.paid == "No"),
    "number of invoices with no PO": V.count(lambda r: r.po is None),
    "How many invoices fall due in October 2025?": V.count(lambda r: (r.due.year, r.due.month) == (2025, 10)),
    "count invoices over £5k net that aren't for Admin": V.count(lambda r: r.net > 5000 and r.centre != "Admin"),
    "how much do we still owe norvale steel, net": V.sum("net", lambda r: (r.who, r.paid) == ("Norvale Steel", "No")),
    "total carriage on Warehouse invoices": V.sum("ship", lambda r: r.centre == "Warehouse"),
    "What's the net total of invoices dated in Q2?": V.sum("net", lambda r: 4 <= r.day.month <= 6),
    "net spend with Kestrel and Brightwell combined": V.sum(
        "net", lambda r: r.who in ("Kestrel Packaging", "Brightwell Ltd")
    ),
    "avg net invoice tarn chemicals": V.mean("net", lambda r: r.who == "Tarn Chemicals"),
    "what's the highest net amount on an unpaid invoice?": max(V.values("net", lambda r: r.paid == "No")),
    "top 3 vendors by net spend": V.top("who", "net", count=3),
    "Which cost centre paid out the least carriage on settled invoices?": V.top(
        "centre", "ship", test=lambda r: r.paid == "Yes", sign=1
    ),
    "how many different suppliers invoiced us in March?": V.distinct("who", lambda r: r.day.month == 3),
    "what percent of the invoices have been paid": 100 * V.count(lambda r: r.paid == "Yes") / V.count(),
    "How much bigger is the net total of paid invoices than of unpaid ones?": (
        V.sum("net", lambda r: r.paid == "Yes") - V.sum("net", lambda r: r.paid == "No")
    ),
    "who sent INV-7342": V.rows[42].who,
    "which suppliers have more than 23 invoices?": [
        name for name in sorted(set(V.values("who"))) if V.values("who").count(name) > 23
    ],
    ("how many invoices are from Oakum Freight?", "and how many of those are paid?"): V.count(
        lambda r: (r.who, r.paid) == ("Oakum Freight", "Yes")
    ),
    "how many invoices were paid late?": None,
    "total early payment discount from Brightwell Ltd": None,
    # Freelancer timesheets
    "how many timesheet entries are non-billable": T.count(lambda r: r.bill == "no"),
    "timesheet entries of 8 hours or more, how many?": T.count(lambda r: r.hours >= 8),
    "How many time entries for Lumio were design or testing?": T.count(
        lambda r: r.client == "Lumio" and r.task in ("design", "testing")
    ),
    "how many timesheet entries fall on a weekend": T.count(lambda r: r.day.weekday() > 4),
    "billable hours redfern": T.sum("hours", lambda r: (r.client, r.bill) == ("Redfern", "yes")),
    "How many hours did Cleo Corr work before 1 April 2025?": T.sum(
        "hours", lambda r: r.who == "Cleo Corr" and r.day < date(2025, 4, 1)
    ),
    "total freelancer expenses for every client except Halcyon": T.sum("spent", lambda r: r.client != "Halcyon"),
    "what's the average hourly rate on copywriting entries?": T.mean("rate", lambda r: r.task == "copywriting"),
    "median hours per entry for Pixelbay": T.median("hours", lambda r: r.client == "Pixelbay"),
    "lowest hourly rate Finn Frost has charged": min(T.values("rate", lambda r: r.who == "Finn Frost")),
    "who logged the most hours?": T.top("who", "hours"),
    "which two clients ran up the most expenses": T.top("client", "spent", count=2),
    "how many different freelancers did testing for Halcyon?": T.distinct(
        "who", lambda r: (r.task, r.client) == ("testing", "Halcyon")
    ),
    "What share of all logged hours was billable?": 100 * T.sum("hours", lambda r: r.bill == "yes") / T.sum("hours"),
    "which client was TS-158 for?": T.rows[57].client,
    "labour cost of all the Lumio work, hours x rate": sum(
        r.hours * r.rate for r in T.where(lambda r: r.client == "Lumio")
    ),
    "overall freelancer expenses per hour logged": T.sum("spent") / T.sum("hours"),
    "hours by task type": sorted(set(T.values("task"))),
    ("total hours logged in February", "what about May?"): T.sum("hours", lambda r: r.day.month == 5),
    "how many freelancer hours were worked remotely?": None,
    # Rental properties
    "how many flats allow pets?": R.count(lambda r: (r.kind, r.pets) == ("Flat", "Y")),
    "How many properties don't have a letting agent?": R.count(lambda r: r.agent is None),
    "number of rentals between £1,000 and £1,500 a month inclusive": R.count(lambda r: 1000 <= r.rent <= 1500),
    "how many 3+ bed properties outside Northgate": R.count(lambda r: r.beds >= 3 and r.area != "Northgate"),
    "monthly rent roll for Riverside": R.sum("rent", lambda r: r.area == "Riverside"),
    "What do the deposits on the bungalows add up to?": R.sum("deposit", lambda r: r.kind == "Bungalow"),
    "total floor space in millbrook": R.sum("size", lambda r: r.area == "Millbrook"),
    "average rent for a two bedroom property": R.mean("rent", lambda r: r.beds == 2),
    "median deposit, The Docks": R.median("deposit", lambda r: r.area == "The Docks"),
    "what's the cheapest rent on a pet friendly place?": min(R.values("rent", lambda r: r.pets == "Y")),
    "Which area has the highest average rent?": R.top("area", "rent", mean),
    "which letting agent handles the most rent in total": R.top("agent", "rent"),
    "how many different letting agents do we use?": R.distinct("agent"),
    "% of properties that are maisonettes": 100 * R.count(lambda r: r.kind == "Maisonette") / R.count(),
    "difference between the highest and the lowest rent": max(R.values("rent")) - min(R.values("rent")),
    "deposit on RP236?": R.rows[35].deposit,
    "rent per sqm across all the Northgate properties taken together": (
        R.sum("rent", lambda r: r.area == "Northgate") / R.sum("size", lambda r: r.area == "Northgate")
    ),
    ("what's the average rent in Millbrook?", "just the flats"): R.mean(
        "rent", lambda r: (r.area, r.kind) == ("Millbrook", "Flat")
    ),
    "how many Riverside properties are furnished?": None,
    "average rent in Kingsmead": None,
    # 병원 외래 진료
    "내과 초진 환자 몇 명이야?": H.count(lambda r: (r.dept, r.first) == ("내과", "Y")),
    "65세 이상 외래 환자는 몇 명인가요?": H.count(lambda r: r.age >= 65),
    "검사항목 비어 있는 진료 건수": H.count(lambda r: r.exam is None),
    "한 시간 넘게 기다린 환자 몇 명이에요?": H.count(lambda r: r.wait > 60),
    "정형외과 본인부담금 합계": H.sum("own", lambda r: r.dept == "정형외과"),
    "상반기 공단부담금 다 합치면 얼마야?": H.sum("public", lambda r: r.day.month <= 6),
    "CT나 초음파 찍은 환자들이 직접 낸 돈은 총 얼마예요?": H.sum("own", lambda r: r.exam in ("CT", "초음파")),
    "피부과 빼고 공단부담금 총액": H.sum("public", lambda r: r.dept != "피부과"),
    "안과는 평균 몇 분 기다려요?": H.mean("wait", lambda r: r.dept == "안과"),
    "재진 환자 나이 중앙값": H.median("age", lambda r: r.first == "N"),
    "이비인후과 최장 대기시간": max(H.values("wait", lambda r: r.dept == "이비인후과")),
    "평균 대기시간이 제일 짧은 과가 어디야?": H.top("dept", "wait", mean, sign=1),
    "공단부담금 많은 환자 3명 알려줘": H.top("who", "public", count=3),
    "외래 검사항목은 몇 종류예요?": H.distinct("exam"),
    "전체 외래 중 초진 비율 몇 퍼센트야?": 100 * H.count(lambda r: r.first == "Y") / H.count(),
    "최도윤 환자 무슨 과에서 진료받았어?": H.rows[23].dept,
    "진료과별 본인부담금 합계 보여줘": sorted(set(H.values("dept"))),
    ("정형외과 진료 몇 건이야?", "그중에 50세 미만은?"): H.count(lambda r: r.dept == "정형외과" and r.age < 50),
    "내과 여자 환자는 몇 명이에요?": None,
    "산부인과 평균 대기시간": None,
    # 농산물 출하
    "가락시장으로 출하한 건 몇 건이야?": A.count(lambda r: r.to == "가락시장"),
    "친환경 인증 못 받은 토마토 출하 건수": A.count(lambda r: (r.green, r.item) == ("아니오", "토마토")),
    "9월 15일부터 연말까지 출하가 몇 건 있었어요?": A.count(lambda r: r.day >= date(2025, 9, 15)),
    "박스 단가 3만 원 이하인 출하 몇 건?": A.count(lambda r: r.price <= 30_000),
    "사과 총 몇 박스 나갔어?": A.sum("qty", lambda r: r.item == "사과"),
    "햇살농원 운송비 합계": A.sum("ship", lambda r: r.who == "햇살농원"),
    "학교급식에 보낸 친환경 농산물은 모두 몇 박스예요?": A.sum("qty", lambda r: (r.to, r.green) == ("학교급식", "예")),
    "3분기 감자랑 고구마 출하량 합쳐서 얼마야": A.sum(
        "qty", lambda r: r.item in ("감자", "고구마") and 7 <= r.day.month <= 9
    ),
    "양파 평균 단가": A.mean("price", lambda r: r.item == "양파"),
    "하나로마트 출하는 한 번에 평균 몇 박스예요?": A.mean("qty", lambda r: r.to == "하나로마트"),
    "고구마 박스당 최고가 얼마였어?": max(A.values("price", lambda r: r.item == "고구마")),
    "출하 물량이 제일 많은 농가는 어디예요?": A.top("who", "qty"),
    "운송비 합계 상위 2개 품목": A.top("item", "ship", count=2),
    "전체 출하 수량에서 로컬푸드 비중이 몇 %야?": 100 * A.sum("qty", lambda r: r.to == "로컬푸드") / A.sum("qty"),
    "친환경 인증 출하랑 미인증 출하는 총 박스 수가 얼마나 차이 나?": abs(
        A.sum("qty", lambda r: r.green == "예") - A.sum("qty", lambda r: r.green == "아니오")
    ),
    "S-547 품목 뭐야?": A.rows[46].item,
    "토마토 출하 금액은 총 얼마예요?": sum(r.qty * r.price for r in A.where(lambda r: r.item == "토마토")),
    "출하 건수가 20건 이상인 농가 어디어디야?": [
        name for name in sorted(set(A.values("who"))) if A.values("who").count(name) >= 20
    ],
    ("솔뫼농원 출하 수량 합계는?", "한울농장은?"): A.sum("qty", lambda r: r.who == "한울농장"),
    "사과 평균 당도 얼마야?": None,
}
