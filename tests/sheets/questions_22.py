"""Sheets whose headers hold a year, a quarter or a half: harvests, memberships, branch results and school places.

The questions and their answers are model-written. None means that the sheet cannot answer.
"""

from tests.sheets.subjects import Sheet, pick, whole

H = Sheet(
    "orchard_harvest.csv", 60,
    plot=("Plot", lambda n: f"P-{101 + n}"), fruit=("Fruit", pick("Apple", "Pear", "Plum", "Cherry")),
    y22=("2022 Yield", whole(300, 4000)), w22=("2022 Waste", whole(5, 290)),
    y23=("2023 Yield", whole(300, 4000)), w23=("2023 Waste", whole(5, 290)),
)  # fmt: skip
C = Sheet(
    "club_membership.csv", 48,
    club=("Club", lambda n: f"Club {chr(65 + n % 24)}{n // 24 + 1}"),
    county=("County", pick("Kent", "Devon", "Fife", "Powys")),
    m20=("Members 2020", whole(20, 900)), m21=("Members 2021", whole(20, 900)),
    q1=("Q1 Fees", whole(100, 9000)), q2=("Q2 Fees", whole(100, 9000)),
)  # fmt: skip
B = Sheet(
    "지점_실적.csv", 54,
    no=("지점코드", lambda n: f"B{201 + n}"), area=("권역", pick("수도권", "영남", "호남", "충청")),
    first=("상반기 계약", whole(10, 400)), second=("하반기 계약", whole(10, 400)),
    c24=("2024년 방문객", whole(3000, 90_000)), c25=("2025년 방문객", whole(3000, 90_000)),
    staff=("직원수", whole(3, 40)),
)  # fmt: skip
SHEETS = [H, C, B]

QUESTIONS = {
    "What was the total yield in 2023?": H.sum("y23"),
    "total waste for 2022": H.sum("w22"),
    "average yield of pear plots in 2022": H.mean("y22", lambda r: r.fruit == "Pear"),
    "In 2023, how much waste did the plum plots have?": H.sum("w23", lambda r: r.fruit == "Plum"),
    "which fruit had the highest total yield in 2022?": H.top("fruit", "y22"),
    "highest 2023 yield": max(H.values("y23")),
    "how many plots had a yield over 2000 in 2023?": H.count(lambda r: r.y23 > 2000),
    "how many plots have a 2022 waste of at least 50 and at most 150?": H.count(lambda r: 50 <= r.w22 <= 150),
    "what was the yield of P-117 in 2022?": H.rows[16].y22,
    ("total yield in 2022", "and in 2023?"): H.sum("y23"),
    "What was the total yield in 2019?": None,
    "how many members were there in total in 2021?": C.sum("m21"),
    "average 2020 members for Kent": C.mean("m20", lambda r: r.county == "Kent"),
    "total fees in Q2": C.sum("q2"),
    "sum of fees for Devon in Q1": C.sum("q1", lambda r: r.county == "Devon"),
    "which county had the most members in 2020?": C.top("county", "m20"),
    "number of clubs with Q1 fees over 2000 but under 6000": C.count(lambda r: 2000 < r.q1 < 6000),
    "total fees in Q4": None,
    "2025년 방문객 합계는?": B.sum("c25"),
    "2024년에 영남 방문객은 총 몇 명이야?": B.sum("c24", lambda r: r.area == "영남"),
    "호남 지점의 방문객 평균, 2025년 기준으로": B.mean("c25", lambda r: r.area == "호남"),
    "하반기에 맺은 계약은 모두 몇 건이야?": B.sum("second"),
    "상반기에 수도권 계약 합계": B.sum("first", lambda r: r.area == "수도권"),
    "상반기 계약이 50건 이상 200건 미만인 지점은 몇 곳?": B.count(lambda r: 50 <= r.first < 200),
    "직원수가 10명 이상 20명 이하인 지점 수": B.count(lambda r: 10 <= r.staff <= 20),
    "하반기 계약 100건 초과 300건 이하 지점 몇 개야": B.count(lambda r: 100 < r.second <= 300),
    "2021년 방문객 합계는?": None,
}
