"""Invoices, a farm, a course list and deliveries. An answer of None means that the sheet cannot give one."""

from datetime import date
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

N = Sheet(
    "supplier_invoices.csv", 150,
    no=("Invoice No", lambda n: f"INV-{3000 + n}"), day=("Invoice Date", day(2025)),
    by=("Vendor", pick("Norden Paper", "Kestrel Freight", "Oakum IT", "Pell & Sons", "Brightwater")),
    team=("Department", pick("Facilities", "Marketing", "Operations")), net=("Net Amount", whole(40, 9000), "{:,}"),
    terms=("Terms (days)", pick(14, 30, 60)), state=("Payment Status", pick("Paid", "Overdue", "Open", "Disputed")),
    po=("PO Number", sometimes(lambda n: f"PO{n + 70}")),
)  # fmt: skip
H = Sheet(
    "harvest_records.csv", 120,
    no=("Lot", lambda n: f"H{500 + n}"), field=("Field", pick("Top Meadow", "Long Acre", "Riverside", "Mill Piece")),
    crop=("Crop", pick("Wheat", "Barley", "Oats", "Potatoes")), day=("Harvested", day(2023, 1000)),
    t=("Yield (tonnes)", whole(3, 90)), wet=("Moisture", whole(11, 24), "{}%"), grade=("Grade", pick("A", "B", "C")),
    buyer=("Buyer", sometimes(pick("Hale Mills", "Tor Brewery", "County Co-op"))),
    price=("Price per Tonne", whole(120, 310)),
)  # fmt: skip
K = Sheet(
    "training_enrolments.csv", 100,
    who=("Participant", person), what=("Course", pick("First Aid", "Excel Basics", "Fire Safety", "Leadership")),
    at=("Location", pick("London", "Leeds", "Online")), day=("Session Date", day(2025)),
    hours=("Hours", pick(2, 4, 7, 14)),
    cost=("Cost", whole(60, 900)), mark=("Test Score", sometimes(whole(35, 100))),
    done=("Completed", pick("Yes", "Yes", "No")),
)  # fmt: skip
T = Sheet(
    "택배_배송현황.csv", 150,
    no=("운송장번호", lambda n: f"KD{88_000 + n}"), day=("접수일", day(2025)),
    to=("배송지역", pick("서울", "경기", "부산", "제주")),
    by=("기사명", sometimes(pick(*map(korean_name, range(20, 26))))),
    kind=("품목", pick("의류", "식품", "가전", "도서")),
    kg=("중량(kg)", whole(1, 30)), fee=("운임", whole(3000, 15_000, 500)), days=("소요일수", whole(1, 7)),
    state=("배송상태", pick("배송완료", "배송중", "반송", "분실")),
)  # fmt: skip
SHEETS = [N, H, K, T]

QUESTIONS = {
    "What do all the supplier invoices add up to?": N.sum("net"),
    "how many bills are overdue right now": N.count(lambda r: r.state == "Overdue"),
    "How much did we spend with Oakum IT?": N.sum("net", lambda r: r.by == "Oakum IT"),
    "mean invoice value for Marketing": N.mean("net", lambda r: r.team == "Marketing"),
    "How many invoices are either Disputed or from Brightwater?": N.count(
        lambda r: r.state == "Disputed" or r.by == "Brightwater"
    ),
    "total of the invoices that aren't paid": N.sum("net", lambda r: r.state != "Paid"),
    "how many invoices are dated between 15 Jan and 28 Feb 2025?": N.count(
        lambda r: date(2025, 1, 15) <= r.day <= date(2025, 2, 28)
    ),
    "Which three suppliers did we spend the most with?": N.top("by", "net", count=3),
    "which department has the fewest invoices?": N.top("team", sign=1),
    "What percentage of our total spend went to Norden Paper?": 100
    * N.sum("net", lambda r: r.by == "Norden Paper")
    / N.sum("net"),
    "How many invoices came without a PO number?": N.count(lambda r: r.po is None),
    "how many invoices are worth 5k or more": N.count(lambda r: r.net >= 5000),
    "Which vendor sent INV-3044?": N.rows[44].by,
    "how many invoices have 60 day terms?": N.count(lambda r: r.terms == 60),
    ("total net amount for Facilities in Q1", "same for Q2?"): N.sum(
        "net", lambda r: r.team == "Facilities" and 4 <= r.day.month <= 6
    ),
    "What's the total early payment discount we got?": None,
    "How many invoices were approved by the finance director?": None,
    "How many tonnes of wheat did we harvest?": H.sum("t", lambda r: r.crop == "Wheat"),
    "what's the average moisture content of the barley?": H.mean("wet", lambda r: r.crop == "Barley"),
    "how many lots were grade A?": H.count(lambda r: r.grade == "A"),
    "Total yield from Riverside and Long Acre combined in 2024": H.sum(
        "t", lambda r: r.field in ("Riverside", "Long Acre") and r.day.year == 2024
    ),
    "Which field produced the most?": H.top("field", "t"),
    "which crop fetches the highest average price?": H.top("crop", "price", mean),
    "How many lots have not been sold to a buyer?": H.count(lambda r: r.buyer is None),
    "How many lots had moisture above 20 percent?": H.count(lambda r: r.wet > 20),
    "how many different crops were grown on Mill Piece?": H.distinct("crop", lambda r: r.field == "Mill Piece"),
    "How many more tonnes of oats than potatoes were harvested?": H.sum("t", lambda r: r.crop == "Oats")
    - H.sum("t", lambda r: r.crop == "Potatoes"),
    "What was the yield of lot H517?": H.rows[17].t,
    "How much fertiliser was used on Top Meadow?": None,
    "what's the total acreage of wheat?": None,
    "How many people signed up for First Aid?": K.count(lambda r: r.what == "First Aid"),
    "total training hours delivered in Leeds": K.sum("hours", lambda r: r.at == "Leeds"),
    "What did the Leadership course cost us altogether?": K.sum("cost", lambda r: r.what == "Leadership"),
    "how many participants didn't complete their course?": K.count(lambda r: r.done == "No"),
    "Which course has the best average test result?": K.top("what", "mark", mean),
    "What fraction of the Fire Safety enrolments were online, as a percentage?": 100
    * K.count(lambda r: (r.what, r.at) == ("Fire Safety", "Online"))
    / K.count(lambda r: r.what == "Fire Safety"),
    "how many learners scored between 50 and 80?": K.count(lambda r: 50 <= (r.mark or 0) <= 80),
    "Which course did Hugo Corr take?": K.rows[31].what,
    "how many sessions took place in the second half of 2025": K.count(lambda r: r.day.month > 6),
    ("How many enrolments were in London?", "what was their average cost?"): K.mean("cost", lambda r: r.at == "London"),
    "Which trainer ran the most sessions?": None,
    "제주로 보낸 택배가 몇 건이야?": T.count(lambda r: r.to == "제주"),
    "배송비 총합 알려줘": T.sum("fee"),
    "가전 제품 평균 무게는 얼마나 돼?": T.mean("kg", lambda r: r.kind == "가전"),
    "반송되거나 분실된 건은 모두 몇 건이에요?": T.count(lambda r: r.state in ("반송", "분실")),
    "서울, 경기를 제외한 지역의 운임 합계는?": T.sum("fee", lambda r: r.to in ("부산", "제주")),
    "배송에 5일 이상 걸린 택배는 몇 개야?": T.count(lambda r: r.days >= 5),
    "2025년 3분기에 접수된 식품 택배 수": T.count(lambda r: r.kind == "식품" and 7 <= r.day.month <= 9),
    "배송을 제일 많이 한 기사는 누구인가요?": T.top("by"),
    "평균 소요일수가 가장 긴 지역은 어디야?": T.top("to", "days", mean),
    "부산 택배 중 배송완료 비율이 몇 %야?": 100
    * T.count(lambda r: (r.to, r.state) == ("부산", "배송완료"))
    / T.count(lambda r: r.to == "부산"),
    "기사가 아직 안 정해진 택배는 몇 건?": T.count(lambda r: r.by is None),
    "의류가 도서보다 몇 건 더 많아?": T.count(lambda r: r.kind == "의류") - T.count(lambda r: r.kind == "도서"),
    "KD88031 운임이 얼마야?": T.rows[31].fee,
    ("경기 지역 운임 합계는?", "그럼 부산은?"): T.sum("fee", lambda r: r.to == "부산"),
    "착불 택배는 몇 건이야?": None,
    "고객 만족도 평균은 몇 점이야?": None,
}
