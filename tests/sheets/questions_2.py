"""A charity, a library, rented flats and a café. An answer of None means that the sheet cannot give one."""

from datetime import date
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

D = Sheet(
    "donations_2025.csv", 130,
    no=("Receipt No", lambda n: 7000 + n), day=("Date Received", day(2025), "{:%d/%m/%Y}"),
    donor=("Donor", pick(*map(person, range(30)))), fund=("Campaign", pick("Winter Appeal", "Roof Fund", "Youth Work")),
    how=("Payment Method", pick("Card", "Cheque", "Bank Transfer", "Cash")), sum=("Gift Amount", whole(5, 900), "£{}"),
    aid=("Gift Aid", pick("Yes", "No")), thanked=("Thanked On", sometimes(day(2026, 20))),
)  # fmt: skip
L = Sheet(
    "library_loans.csv", 150,
    no=("loan_id", lambda n: f"L{n:04}"), who=("borrower", pick(*map(person, range(40, 65)))),
    genre=("genre", pick("Crime", "History", "Science Fiction", "Children's", "Cookery")),
    branch=("branch", pick("Eastgate", "Millfield", "Harbourside")), out=("date_out", day(2025)),
    back=("date_returned", sometimes(day(2026, 30))), over=("days_overdue", pick(0, 0, 0, 2, 5, 11, 30)),
    fine=("fine", pick(0, 0, 1.5, 3, 7.25)), form=("format", pick("Hardback", "Paperback", "Audiobook")),
)  # fmt: skip
R = Sheet(
    "rent_roll.csv", 84,
    unit=("Unit", lambda n: f"{'ABC'[n % 3]}{101 + n}"),
    block=("Building", pick("Alder Court", "Beech House", "Cedar Row")),
    beds=("Bedrooms", whole(1, 4)), area=("Sq Ft", whole(420, 1500)),
    rent=("Monthly Rent", whole(900, 3200, 25), "${:,}"),
    tenant=("Tenant", sometimes(person)), start=("Lease Start", day(2022, 900)), end=("Lease End", day(2026, 600)),
    owed=("Arrears", pick(0, 0, 0, 150, 900, 1800)), pets=("Pets", pick("Yes", "No")),
)  # fmt: skip
C = Sheet(
    "카페_판매내역.csv", 160,
    no=("영수증번호", lambda n: f"R{5000 + n}"), day=("판매일", day(2025), "{:%Y.%m.%d}"),
    shop=("매장", pick("성수", "연남", "을지로")),
    menu=("메뉴", pick("아메리카노", "카페라떼", "녹차라떼", "치즈케이크")),
    cups=("수량", whole(1, 6)), sum=("판매금액", whole(4000, 42_000, 500), "{:,}원"),
    how=("결제수단", pick("카드", "현금", "간편결제")), togo=("포장 여부", pick("O", "X")),
    staff=("판매직원", sometimes(pick(*map(korean_name, range(5))))), wait=("대기시간(분)", whole(1, 20)),
)  # fmt: skip
SHEETS = [D, L, R, C]

QUESTIONS = {
    "how much have we raised in total?": D.sum("sum"),
    "What's the average donation size for the Roof Fund?": D.mean("sum", lambda r: r.fund == "Roof Fund"),
    "how many gifts were made by cheque or cash?": D.count(lambda r: r.how in ("Cheque", "Cash")),
    "Total donated in the last quarter of 2025": D.sum("sum", lambda r: r.day.month > 9),
    "who are the three biggest donors by total given?": D.top("donor", "sum", count=3),
    "Which appeal received the largest number of donations?": D.top("fund"),
    "How many donations of £500 or more came in before April?": D.count(lambda r: r.sum >= 500 and r.day.month < 4),
    "what proportion of the money came from the Winter Appeal?": 100
    * D.sum("sum", lambda r: r.fund == "Winter Appeal")
    / D.sum("sum"),
    "How many donations haven't been thanked yet?": D.count(lambda r: r.thanked is None),
    "how many individual supporters gave to Youth Work?": D.distinct("donor", lambda r: r.fund == "Youth Work"),
    "How much was receipt 7012 for?": D.rows[12].sum,
    "Sum of all donations that are not eligible for Gift Aid": D.sum("sum", lambda r: r.aid == "No"),
    "By how much does the Roof Fund total exceed the Youth Work total?": D.sum("sum", lambda r: r.fund == "Roof Fund")
    - D.sum("sum", lambda r: r.fund == "Youth Work"),
    ("How much was given by card in March?", "what about April?"): D.sum(
        "sum", lambda r: r.how == "Card" and r.day.month == 4
    ),
    "How many donations were anonymous?": None,
    "What did the Winter Appeal cost to run?": None,
    "how many loans are there at Millfield": L.count(lambda r: r.branch == "Millfield"),
    "How many books are still not returned?": L.count(lambda r: r.back is None),
    "total fines charged on crime titles": L.sum("fine", lambda r: r.genre == "Crime"),
    "How many loans were more than a week overdue?": L.count(lambda r: r.over > 7),
    "How many loans were overdue?": L.count(lambda r: r.over > 0),
    "Which genre gets borrowed the most?": L.top("genre"),
    "which branch has the highest average days overdue": L.top("branch", "over", mean),
    "What percent of Eastgate's loans are audiobooks?": 100
    * L.count(lambda r: (r.branch, r.form) == ("Eastgate", "Audiobook"))
    / L.count(lambda r: r.branch == "Eastgate"),
    "Count the loans taken out from 5 February through 18 April 2025": L.count(
        lambda r: date(2025, 2, 5) <= r.out <= date(2025, 4, 18)
    ),
    "number of unique readers who borrowed science fiction": L.distinct("who", lambda r: r.genre == "Science Fiction"),
    "loans in any genre other than History and Cookery - how many?": L.count(
        lambda r: r.genre not in ("History", "Cookery")
    ),
    "Who has loan L0031?": L.rows[31].who,
    ("how many paperback loans are there?", "and how many of these were at Harbourside?"): L.count(
        lambda r: (r.form, r.branch) == ("Paperback", "Harbourside")
    ),
    "How many loans were renewed?": None,
    "average page count of History loans": None,
    "What's the total rent per month across all the units?": R.sum("rent"),
    "average rent for a 2-bedroom flat": R.mean("rent", lambda r: r.beds == 2),
    "How many apartments are bigger than 1,000 sq ft?": R.count(lambda r: r.area > 1000),
    "How many units are vacant, with no tenant listed?": R.count(lambda r: r.tenant is None),
    "how many leases expire in 2027?": R.count(lambda r: r.end.year == 2027),
    "How much is owed in Beech House?": R.sum("owed", lambda r: r.block == "Beech House"),
    "Which building has the highest average rent?": R.top("block", "rent", mean),
    "how many units rent for between $1,500 and $2,000?": R.count(lambda r: 1500 <= r.rent <= 2000),
    "which is the largest unit by floor area?": max(R.rows, key=lambda r: r.area).unit,
    "What percentage of units allow pets?": 100 * R.count(lambda r: r.pets == "Yes") / 84,
    "How many units in Alder Court have 3 or more bedrooms?": R.count(
        lambda r: r.block == "Alder Court" and r.beds > 2
    ),
    "what's the rent on B105?": R.rows[4].rent,
    "How many tenants are in arrears?": R.count(lambda r: r.owed > 0 and r.tenant),
    "What's the total deposit held for Cedar Row?": None,
    "How many units have a parking space?": None,
    "올린 매출 다 합치면 얼마예요?": C.sum("sum"),
    "성수 매장에서 아메리카노 몇 잔 팔았어?": C.sum("cups", lambda r: (r.shop, r.menu) == ("성수", "아메리카노")),
    "현금으로 결제한 건수는?": C.count(lambda r: r.how == "현금"),
    "카드도 현금도 아닌 결제는 몇 건이야?": C.count(lambda r: r.how == "간편결제"),
    "3월 1일부터 4월 15일까지 판매금액 합계": C.sum("sum", lambda r: date(2025, 3, 1) <= r.day <= date(2025, 4, 15)),
    "2분기 연남점 매출은 얼마야?": C.sum("sum", lambda r: r.shop == "연남" and 4 <= r.day.month <= 6),
    "가장 많이 팔린 메뉴가 뭐야?": C.top("menu", "cups"),
    "매출 상위 2개 매장 알려줘": C.top("shop", "sum", count=2),
    "손님이 평균적으로 제일 오래 기다리는 매장은 어디야?": C.top("shop", "wait", mean),
    "전체 매출에서 치즈케이크 비중이 얼마나 돼?": 100 * C.sum("sum", lambda r: r.menu == "치즈케이크") / C.sum("sum"),
    "포장 주문은 몇 건인가요?": C.count(lambda r: r.togo == "O"),
    "대기시간이 10분 이상 걸린 주문 수": C.count(lambda r: r.wait >= 10),
    "판매직원이 안 적힌 영수증은 몇 개야?": C.count(lambda r: r.staff is None),
    "성수와 을지로의 매출 차이는?": C.sum("sum", lambda r: r.shop == "성수")
    - C.sum("sum", lambda r: r.shop == "을지로"),
    "영수증 R5020 금액이 얼마였지?": C.rows[20].sum,
    "을지로에서 일한 직원은 총 몇 명이야?": C.distinct("staff", lambda r: r.shop == "을지로"),
    ("카페라떼 판매 건수 알려줘", "그중 카드 결제는?"): C.count(lambda r: (r.menu, r.how) == ("카페라떼", "카드")),
    "아메리카노 원가 합계는 얼마야?": None,
    "쿠폰을 쓴 주문은 몇 건이야?": None,
}
