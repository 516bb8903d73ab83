"""A loan book, table reservations, a staff survey, warehouse movements and travel expenses.

The questions and their answers are model-written. None means that the sheet cannot answer.
"""

from datetime import date, timedelta
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

L = Sheet(
    "loan_book.csv", 112,
    no=("Loan Ref", lambda n: f"LN-{4001 + n}"), who=("Borrower", person),
    kind=("Product", pick("Auto", "Personal", "Home Improvement", "Small Business")),
    at=("Branch", pick("Leeds", "Bristol", "Cardiff", "Glasgow", "Norwich")), day=("Drawdown Dt", day(2024, 731)),
    lent=("Orig. Principal (£)", whole(15_000, 60_000, 250), "{:,}"),
    owed=("O/S Balance (£)", whole(500, 15_000), "{:,}"),
    rate=("APR %", lambda n: whole(39, 149)(n) / 10), late=("In Arrears?", pick("N", "N", "N", "Y")),
)  # fmt: skip
R = Sheet(
    "restaurant_reservations.csv", 118,
    who=("Guest Name", person), made=("Booked On", day(2025, 59)),
    day=("Dining Date", lambda n: date(2025, 3, 1) + timedelta(whole(0, 121)(n))),
    area=("Seating Area", pick("Terrace", "Main Room", "Bar", "Conservatory")), size=("Covers", whole(1, 10)),
    via=("Booked Via", pick("Phone", "Website", "OpenTable")),
    diet=("Allergy Notes", pick(None, None, None, "Nuts", "Gluten", "Shellfish")),
    down=("Deposit ($)", pick(0, 20, 40, 50)), bill=("Final Bill ($)", whole(55, 940)),
)  # fmt: skip
E = Sheet(
    "employee_survey_scores.csv", 104,
    no=("respondent_id", lambda n: f"R{301 + n}"),
    dept=("dept", pick("Engineering", "Sales", "Finance", "Support", "Marketing")),
    level=("job_level", pick("Junior", "Mid", "Senior")), years=("tenure_yrs", whole(1, 18)),
    remote=("is_remote", pick("yes", "no")), score=("engagement_score", whole(28, 99)),
    boss=("mgr_rating", sometimes(whole(1, 5))), life=("work_life_balance", whole(1, 10)),
)  # fmt: skip
W = Sheet(
    "창고_입출고.csv", 120,
    no=("전표번호", lambda n: f"WH-{7001 + n}"), day=("처리일자", day(2025)), way=("구분", pick("입고", "출고")),
    at=("창고", pick("이천", "평택", "김해")),
    item=("품목명", pick("복사용지", "토너", "포장박스", "완충재", "목장갑", "테이프")),
    qty=("수량(EA)", whole(5, 480)), price=("단가(원)", whole(500, 42_000, 100), "{:,}"),
    firm=("거래처", sometimes(pick("한빛상사", "대성유통", "미래산업", "동원물산", "세진무역"))),
    seen=("검수여부", pick("Y", "Y", "N")),
)  # fmt: skip
T = Sheet(
    "출장비_정산.csv", 96,
    no=("정산No.", lambda n: f"BT-{101 + n}"), who=("출장자", pick(*map(korean_name, range(0, 99, 11)))),
    dept=("소속", pick("영업팀", "개발팀", "구매팀", "품질팀")),
    to=("출장지", pick("부산", "대전", "광주", "제주", "울산")),
    day=("출발일", day(2025)), days=("출장일수", whole(2, 6)), fare=("교통비(원)", whole(24_000, 310_000, 100), "{:,}"),
    stay=("숙박비(원)", sometimes(whole(70_000, 560_000, 1000)), "{:,}"), done=("정산완료", pick("예", "예", "아니오")),
)  # fmt: skip
SHEETS = [L, R, E, W, T]

QUESTIONS = {
    # Loan book
    "how many loans are in arrears?": L.count(lambda r: r.late == "Y"),
    "number of auto loans with apr above 9%": L.count(lambda r: r.kind == "Auto" and r.rate > 9),
    "How many loans were drawn down in the second half of 2024?": L.count(
        lambda r: r.day.year == 2024 and r.day.month > 6
    ),
    "total outstanding balance cardiff branch": L.sum("owed", lambda r: r.at == "Cardiff"),
    "how much did we originally lend to small businesses in 2025?": L.sum(
        "lent", lambda r: (r.kind, r.day.year) == ("Small Business", 2025)
    ),
    "what's still owed on loans that are in arrears, leaving out Leeds?": L.sum(
        "owed", lambda r: r.late == "Y" and r.at != "Leeds"
    ),
    "avg interest rate on personal loans": L.mean("rate", lambda r: r.kind == "Personal"),
    "What is the median original principal across the loan book?": L.median("lent"),
    "highest APR we charge in Glasgow": max(L.values("rate", lambda r: r.at == "Glasgow")),
    "top 3 borrowers by outstanding balance": L.top("who", "owed", count=3),
    "which branch has lent the least in total principal?": L.top("at", "lent", sign=1),
    "what percent of the outstanding balance is on loans in arrears?": (
        100 * L.sum("owed", lambda r: r.late == "Y") / L.sum("owed")
    ),
    "how much principal has been paid back overall, original minus outstanding?": L.sum("lent") - L.sum("owed"),
    "who's the borrower on LN-4057": L.rows[56].who,
    "which branches have more than 22 loans?": [
        at for at in L.top("at", count=5) if L.count(lambda r, at=at: r.at == at) > 22
    ],
    "outstanding balance by loan product": L.top("kind", "owed", count=4),
    ("total principal lent by the Bristol branch", "and Norwich?"): L.sum("lent", lambda r: r.at == "Norwich"),
    ("how many home improvement loans do we have?", "how many of them are behind on payments?"): L.count(
        lambda r: (r.kind, r.late) == ("Home Improvement", "Y")
    ),
    "average credit score of borrowers in arrears": None,
    "how many loans are secured against property?": None,
    # Restaurant reservations
    "how many reservations are for 6 or more people?": R.count(lambda r: r.size >= 6),
    "bookings with no allergy notes, how many": R.count(lambda r: r.diet is None),
    "How many reservations were made in January?": R.count(lambda r: r.made.month == 1),
    "how many terrace or bar bookings didn't come through the website": R.count(
        lambda r: r.area in ("Terrace", "Bar") and r.via != "Website"
    ),
    "total covers dining in May": R.sum("size", lambda r: r.day.month == 5),
    "how much did we take in deposits on opentable bookings?": R.sum("down", lambda r: r.via == "OpenTable"),
    "Add up the final bills for guests who dined between 1 and 15 April 2025.": R.sum(
        "bill", lambda r: date(2025, 4, 1) <= r.day <= date(2025, 4, 15)
    ),
    "average party size in the conservatory": R.mean("size", lambda r: r.area == "Conservatory"),
    "smallest final bill on the terrace?": min(R.values("bill", lambda r: r.area == "Terrace")),
    "Which guest ran up the biggest bill?": R.top("who", "bill"),
    "which seating area gets booked most often": R.top("area"),
    "how many different dining dates have a reservation?": R.distinct("day"),
    "what % of reservations were booked by phone": 100 * R.count(lambda r: r.via == "Phone") / R.count(),
    "where is Iris Dunn's reservation seated?": R.rows[44].area,
    "final bill per cover across all reservations": R.sum("bill") / R.sum("size"),
    ("how many bookings mention a nut allergy?", "what about shellfish"): R.count(lambda r: r.diet == "Shellfish"),
    ("total of the final bills in the main room", "just for parties of 4 or fewer"): R.sum(
        "bill", lambda r: r.area == "Main Room" and r.size <= 4
    ),
    "how many bookings had no deposit paid?": R.count(lambda r: r.down == 0),
    "how much did terrace guests leave in tips?": None,
    "how many reservations were for after 8pm?": None,
    # Employee survey
    "how many survey respondents work remotely?": E.count(lambda r: r.remote == "yes"),
    "how many people left the manager rating blank": E.count(lambda r: r.boss is None),
    "How many employees outside Sales scored under 50 on engagement?": E.count(
        lambda r: r.dept != "Sales" and r.score < 50
    ),
    "count of senior respondents with 5 to 10 years tenure": E.count(
        lambda r: r.level == "Senior" and 5 <= r.years <= 10
    ),
    "combined years of service of the respondents in Finance": E.sum("years", lambda r: r.dept == "Finance"),
    "sum of tenure for remote engineering staff": E.sum(
        "years", lambda r: (r.remote, r.dept) == ("yes", "Engineering")
    ),
    "avg engagement score support team": E.mean("score", lambda r: r.dept == "Support"),
    "How do juniors rate their managers on average?": E.mean("boss", lambda r: r.level == "Junior"),
    "median work-life balance for people who aren't remote": E.median("life", lambda r: r.remote == "no"),
    "lowest engagement score in marketing": min(E.values("score", lambda r: r.dept == "Marketing")),
    "which department is the most engaged on average?": E.top("dept", "score", mean),
    "bottom two departments by average work life balance": E.top("dept", "life", mean, count=2, sign=1),
    "how many departments took part in the survey?": E.distinct("dept"),
    "What share of Engineering respondents have an engagement score of 70 or more?": (
        100 * E.count(lambda r: r.dept == "Engineering" and r.score >= 70) / E.count(lambda r: r.dept == "Engineering")
    ),
    "gap in average engagement between remote and non-remote staff": abs(
        E.mean("score", lambda r: r.remote == "yes") - E.mean("score", lambda r: r.remote == "no")
    ),
    "R342 engagement score": E.rows[41].score,
    ("average engagement score in Sales?", "and their work-life balance?"): E.mean("life", lambda r: r.dept == "Sales"),
    ("which job level has the highest average manager rating?", "and the lowest?"): E.top(
        "level", "boss", mean, sign=1
    ),
    "average engagement score for women": None,
    "how many survey respondents are in the Legal department?": None,
    # 창고 입출고
    "이천 창고 출고 몇 건이야?": W.count(lambda r: (r.at, r.way) == ("이천", "출고")),
    "검수 안 된 입고 건수": W.count(lambda r: (r.seen, r.way) == ("N", "입고")),
    "거래처가 비어 있는 전표는 몇 건이에요?": W.count(lambda r: r.firm is None),
    "토너 총 입고 수량": W.sum("qty", lambda r: (r.item, r.way) == ("토너", "입고")),
    "3분기에 평택 창고에서 나간 물량 다 합치면 몇 개야?": W.sum(
        "qty", lambda r: (r.at, r.way) == ("평택", "출고") and 7 <= r.day.month <= 9
    ),
    "한빛상사랑 대성유통 입고 수량 합쳐서 알려주세요": W.sum(
        "qty", lambda r: r.firm in ("한빛상사", "대성유통") and r.way == "입고"
    ),
    "김해 빼고 포장박스 출고량 합계": W.sum(
        "qty", lambda r: r.at != "김해" and (r.item, r.way) == ("포장박스", "출고")
    ),
    "복사용지 평균 단가 얼마예요?": W.mean("price", lambda r: r.item == "복사용지"),
    "한 번에 제일 많이 출고된 수량이 몇 개야?": max(W.values("qty", lambda r: r.way == "출고")),
    "출고 수량 많은 품목 상위 3개": W.top("item", "qty", count=3, test=lambda r: r.way == "출고"),
    "입고 건수가 제일 많은 창고 어디예요?": W.top("at", test=lambda r: r.way == "입고"),
    "김해 창고에서 취급한 품목은 몇 종류야?": W.distinct("item", lambda r: r.at == "김해"),
    "입출고 전표 중에 검수 끝난 건 몇 퍼센트야?": 100 * W.count(lambda r: r.seen == "Y") / W.count(),
    "WH-7033 품목 뭐야": W.rows[32].item,
    "입고 금액 총 얼마야? 수량 곱하기 단가로": sum(r.qty * r.price for r in W.where(lambda r: r.way == "입고")),
    "목장갑 출고 금액 합계는 얼마예요?": sum(
        r.qty * r.price for r in W.where(lambda r: (r.item, r.way) == ("목장갑", "출고"))
    ),
    "창고별 출고 수량": W.top("at", "qty", count=3, test=lambda r: r.way == "출고"),
    ("완충재 입고 수량 얼마야?", "출고는?"): W.sum("qty", lambda r: (r.item, r.way) == ("완충재", "출고")),
    ("평택 창고 전표 몇 건이에요?", "그중 수량 300개 이상은요?"): W.count(lambda r: r.at == "평택" and r.qty >= 300),
    "이천 창고 파손 수량은 몇 개야?": None,
    # 출장비 정산
    "아직 정산 안 끝난 출장 몇 건이야?": T.count(lambda r: r.done == "아니오"),
    "부산이나 울산으로 간 4일 이상 출장 건수": T.count(lambda r: r.to in ("부산", "울산") and r.days >= 4),
    "2025년 9월 1일부터 출발한 출장은 몇 건이에요?": T.count(lambda r: r.day >= date(2025, 9, 1)),
    "영업팀 출장 교통비 합계": T.sum("fare", lambda r: r.dept == "영업팀"),
    "상반기 제주 출장 숙박비 총 얼마 나왔어요?": T.sum("stay", lambda r: r.to == "제주" and r.day.month <= 6),
    "김민준은 출장을 총 며칠 갔어?": T.sum("days", lambda r: r.who == "김민준"),
    "대전 출장 차비 평균 얼마야": T.mean("fare", lambda r: r.to == "대전"),
    "개발팀 숙박비 최고 금액": max(T.values("stay", lambda r: r.dept == "개발팀")),
    "출장 제일 자주 간 사람 누구야?": T.top("who"),
    "숙박비 총액이 가장 큰 부서는 어디예요?": T.top("dept", "stay"),
    "광주 출장 다녀온 사람은 중복 빼고 몇 명이에요?": T.distinct("who", lambda r: r.to == "광주"),
    "전체 교통비에서 구매팀 비중": 100 * T.sum("fare", lambda r: r.dept == "구매팀") / T.sum("fare"),
    "부산 출장이랑 대전 출장 교통비 합계 차이가 얼마야?": abs(
        T.sum("fare", lambda r: r.to == "부산") - T.sum("fare", lambda r: r.to == "대전")
    ),
    "BT-148 출장지 어디예요?": T.rows[47].to,
    "전체 출장일수 대비 하루당 교통비는 얼마야?": T.sum("fare") / T.sum("days"),
    "출장 12번 넘게 간 사람 누구누구야?": [
        who for who in T.top("who", count=9) if T.count(lambda r, who=who: r.who == who) > 12
    ],
    ("품질팀 교통비 총 얼마야?", "숙박비는?"): T.sum("stay", lambda r: r.dept == "품질팀"),
    ("울산 출장 몇 건이에요?", "그 출장들 평균 며칠이었어요?"): T.mean("days", lambda r: r.to == "울산"),
    "출장 숙박비 중앙값": T.median("stay"),
    "영업팀 출장 식대 합계 알려줘": None,
}
