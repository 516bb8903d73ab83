"""A hotel, a fleet, a school and a gym. An answer of None means that the sheet cannot give one."""

from datetime import date
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

B = Sheet(
    "hotel_bookings.csv", 110,
    ref=("Booking Ref", lambda n: f"BK{4100 + n}"), guest=("Guest", person),
    day=("Check-in", day(2025)), nights=("Nights", whole(1, 9)),
    room=("Room Type", pick("Single", "Double", "Family Suite", "Twin")),
    source=("Source", pick("Website", "Phone", "Travel Agent", "Walk-in")),
    country=("Country", pick("France", "Germany", "Japan", "United Kingdom", "Spain")),
    total=("Total Charge", whole(80, 2400), "€{:,}"), breakfast=("Breakfast", pick("Yes", "No")),
    status=("Status", pick("Confirmed", "Cancelled", "No-show", "Checked out")),
    score=("Review Score", sometimes(whole(1, 10))),
)  # fmt: skip
F = Sheet(
    "fleet_trips.csv", 140,
    trip=("Trip ID", lambda n: f"T-{900 + n}"), day=("Date", day(2024, 700)),
    driver=("Driver", sometimes(pick("Mara Quill", "Otto Venn", "Pia Stroud", "Rui Tam"))),
    van=("Vehicle", pick("Van 1", "Van 2", "Lorry A", "Lorry B")), depot=("Depot", pick("Hull", "Derby", "Bath")),
    km=("Distance (km)", whole(12, 640)), fuel=("Fuel Cost", whole(9, 210)), kg=("Load kg", whole(50, 3000)),
    mins=("Duration (min)", whole(20, 500)), late=("Late", pick("Y", "N", "N")),
)  # fmt: skip
S = Sheet(
    "exam_results.csv", 96,
    name=("Student", person), form=("Class", pick("9A", "9B", "9C")), sex=("Gender", pick("F", "M")),
    maths=("Maths", whole(20, 100)), english=("English", whole(20, 100)),
    there=("Attendance", whole(60, 100), "{}%"), club=("Club", sometimes(pick("Chess", "Drama", "Football"))),
)  # fmt: skip
G = Sheet(
    "헬스장_회원.csv", 120,
    id=("회원번호", lambda n: f"M{300 + n}"), name=("이름", korean_name), sex=("성별", pick("남", "여")),
    age=("나이", whole(18, 69)), branch=("지점", pick("강남", "홍대", "판교", "분당")),
    plan=("이용권", pick("3개월권", "6개월권", "연간권")), day=("가입일", day(2024, 700)),
    paid=("결제금액", whole(150_000, 990_000, 1000), "{:,}"), visits=("방문횟수", whole(0, 180)),
    coach=("담당 트레이너", sometimes(pick("한결", "보람", "나래"))),
)  # fmt: skip
SHEETS = [B, F, S, G]


def share(part, of):
    return 100 * part / of


QUESTIONS = {
    "How many reservations do we have in total?": 110,
    "total revenue from all bookings": B.sum("total"),
    "what's the average length of stay?": B.mean("nights"),
    "How many room nights were booked through the website?": B.sum("nights", lambda r: r.source == "Website"),
    "how many bookings were cancelled or no-shows": B.count(lambda r: r.status in ("Cancelled", "No-show")),
    "Number of Double bookings from Germany with breakfast": B.count(
        lambda r: (r.room, r.country, r.breakfast) == ("Double", "Germany", "Yes")
    ),
    "How much did guests from the UK pay altogether?": B.sum("total", lambda r: r.country == "United Kingdom"),
    "how many guests checked in between 1 June and 31 August 2025?": B.count(lambda r: 6 <= r.day.month <= 8),
    "What was the total charge for stays starting in Q2?": B.sum("total", lambda r: 4 <= r.day.month <= 6),
    "Which 2 countries bring in the most money?": B.top("country", "total", count=2),
    "which room type is the most popular?": B.top("room"),
    "Which booking source has the best average rating?": B.top("source", "score", mean),
    "What share of bookings include breakfast?": share(B.count(lambda r: r.breakfast == "Yes"), 110),
    "how many bookings have no review score": B.count(lambda r: r.score is None),
    "How many bookings are for 5 nights or more?": B.count(lambda r: r.nights >= 5),
    "what room did Cleo Ashby book?": B.rows[2].room,
    "How many nights is booking BK4107?": B.rows[7].nights,
    "How many bookings were neither by phone nor walk-in?": B.count(lambda r: r.source not in ("Phone", "Walk-in")),
    ("What is the total charge for Twin rooms?", "and Single?"): B.sum("total", lambda r: r.room == "Single"),
    "How many bookings asked for a late checkout?": None,
    "What is the total minibar spend of Japanese guests?": None,
    "total mileage of the Hull depot": F.sum("km", lambda r: r.depot == "Hull"),
    "How much did we spend on fuel in 2025?": F.sum("fuel", lambda r: r.day.year == 2025),
    "how many trips were late?": F.count(lambda r: r.late == "Y"),
    "How many journeys took longer than 3 hours?": F.count(lambda r: r.mins > 180),
    "how many trips carried over 2 tonnes": F.count(lambda r: r.kg > 2000),
    "Who drove the most kilometres?": F.top("driver", "km"),
    "which vehicle has the lowest average fuel cost per trip": F.top("van", "fuel", mean, sign=1),
    "How many trips have no driver assigned?": F.count(lambda r: r.driver is None),
    "What percentage of Derby trips were late?": share(
        F.count(lambda r: (r.depot, r.late) == ("Derby", "Y")), F.count(lambda r: r.depot == "Derby")
    ),
    "How many more km did Van 1 cover than Van 2?": F.sum("km", lambda r: r.van == "Van 1")
    - F.sum("km", lambda r: r.van == "Van 2"),
    "number of trips between 100 and 300 km": F.count(lambda r: 100 <= r.km <= 300),
    "how many different drivers worked out of Bath?": F.distinct("driver", lambda r: r.depot == "Bath"),
    "What was the longest trip distance?": max(F.values("km")),
    "trips after 15 March 2025, how many?": F.count(lambda r: r.day > date(2025, 3, 15)),
    ("How many trips did Otto Venn make?", "how many of them were late?"): F.count(
        lambda r: (r.driver, r.late) == ("Otto Venn", "Y")
    ),
    "What's the total toll cost for Lorry A?": None,
    "average speed of the Hull trips": None,
    "average maths mark in 9B": S.mean("maths", lambda r: r.form == "9B"),
    "How many pupils scored at least 70 in English?": S.count(lambda r: r.english >= 70),
    "How many girls are in the Drama club?": S.count(lambda r: (r.sex, r.club) == ("F", "Drama")),
    "how many students aren't in any club": S.count(lambda r: r.club is None),
    "Who got the highest maths score?": max(S.rows, key=lambda r: r.maths).name,
    "Which class has the worst average attendance?": S.top("form", "there", mean, sign=1),
    "How many students have attendance below 75%?": S.count(lambda r: r.there < 75),
    "median English result": S.median("english"),
    "What did Dev Birch get in maths?": S.rows[15].maths,
    "difference in average maths between boys and girls": S.mean("maths", lambda r: r.sex == "M")
    - S.mean("maths", lambda r: r.sex == "F"),
    "What is the average science mark in 9A?": None,
    "How many students have a scholarship?": None,
    "회원은 전부 몇 명이야?": 120,
    "강남점 회원 수 알려줘": G.count(lambda r: r.branch == "강남"),
    "여성 회원의 평균 연령은?": G.mean("age", lambda r: r.sex == "여"),
    "판교나 분당 지점 매출 합계가 얼마예요?": G.sum("paid", lambda r: r.branch in ("판교", "분당")),
    "연간권이 아닌 회원은 몇 명인가요?": G.count(lambda r: r.plan != "연간권"),
    "2025년 상반기에 등록한 사람은 몇 명?": G.count(lambda r: r.day.year == 2025 and r.day.month < 7),
    "50만 원 넘게 결제한 회원 수": G.count(lambda r: r.paid > 500_000),
    "30대 회원은 몇 명이야?": G.count(lambda r: 30 <= r.age < 40),
    "방문을 제일 많이 한 회원 세 명은 누구야?": G.top("name", "visits", count=3),
    "회원이 가장 많은 지점은?": G.top("branch"),
    "평균 결제금액이 제일 낮은 이용권은 뭐야?": G.top("plan", "paid", mean, sign=1),
    "홍대 회원 중 남자 비율은?": share(
        G.count(lambda r: (r.branch, r.sex) == ("홍대", "남")), G.count(lambda r: r.branch == "홍대")
    ),
    "트레이너가 배정되지 않은 회원은 몇 명이죠?": G.count(lambda r: r.coach is None),
    "강남이 홍대보다 회원이 몇 명 더 많아?": G.count(lambda r: r.branch == "강남")
    - G.count(lambda r: r.branch == "홍대"),
    "박민준 회원은 몇 번 방문했어?": G.rows[2].visits,
    ("분당 지점 회원 평균 나이는?", "판교는요?"): G.mean("age", lambda r: r.branch == "판교"),
    "회원들 평균 몸무게가 얼마야?": None,
    "락커를 쓰는 회원은 몇 명이야?": None,
    "독일에서 온 예약은 몇 건이야?": B.count(lambda r: r.country == "Germany"),
    "Hull 차고지의 총 주행거리는?": F.sum("km", lambda r: r.depot == "Hull"),
}
