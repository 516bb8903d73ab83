"""CRM deals, subscriptions, exam results, staff leave and parcels. None means that the sheet cannot answer."""

from datetime import date, timedelta
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

D = Sheet(
    "crm_deals.csv", 112,
    no=("Deal ID", lambda n: f"D-{2001 + n}"), who=("Deal Owner", pick(*map(person, range(0, 78, 13)))),
    stage=("Stage", pick("Discovery", "Proposal", "Negotiation", "Closed Won", "Closed Won", "Closed Lost")),
    source=("Lead Src", sometimes(pick("Referral", "Webinar", "Cold Call", "Trade Show"))),
    region=("Region", pick("EMEA", "APAC", "LATAM")), value=("Deal Amt (USD)", whole(4000, 120_000, 50), "${:,}"),
    off=("Discount (USD)", whole(0, 3000, 25), "${:,}"), made=("Created", day(2025, 180)),
    close=("Close Date", lambda n: day(2025, 180)(n) + timedelta(181)),
)  # fmt: skip
APPS = "Slack Figma Zoom Notion Jira Miro Asana Dropbox".split()
S = Sheet(
    "software_subscriptions.csv", 96,
    no=("sub_id", lambda n: f"SUB-{101 + n}"), app=("app_name", pick(*APPS)),
    team=("dept", pick("Engineering", "Marketing", "Finance", "Legal", "Support")),
    plan=("plan_tier", pick("Starter", "Business", "Enterprise")), seats=("num_seats", whole(2, 90)),
    price=("monthly_price_per_seat", whole(5, 48), "{:.2f}"), fee=("setup_fee", sometimes(whole(50, 900, 10))),
    renews=("renewal_date", day(2026)), auto=("auto_renew", pick("yes", "yes", "no")),
)  # fmt: skip
E = Sheet(
    "exam_results.csv", 104,
    who=("Candidate", person), subject=("Subject", pick("Maths", "Biology", "History", "French")),
    centre=("Exam Centre", pick("Northgate", "Riverside", "Kingsway")), day=("Date Sat", day(2025, 170)),
    one=("Paper 1 (/100)", whole(18, 99)), two=("Paper 2 (/100)", whole(15, 98)),
    work=("Coursework Mark", sometimes(whole(8, 40))), resit=("Resit?", pick("N", "N", "N", "Y")),
)  # fmt: skip
H = Sheet(
    "인사명부_연차현황.csv", 108,
    who=("성명", korean_name), team=("소속", pick("영업팀", "개발팀", "총무팀", "생산팀", "품질팀")),
    rank=("직급", pick("사원", "사원", "대리", "과장", "부장")), joined=("입사일자", day(2016, 3400)),
    pay=("연봉(만원)", whole(3200, 9500, 10), "{:,}"), bonus=("성과급(만원)", sometimes(whole(50, 900, 10))),
    given=("발생연차(일)", whole(15, 20)), used=("사용연차(일)", whole(0, 15)), home=("재택여부", pick("Y", "N", "N")),
)  # fmt: skip
P = Sheet(
    "택배_배송내역.csv", 118,
    no=("운송장번호", lambda n: 68_420_100 + n), day=("접수일", day(2025)),
    firm=("택배사", pick("CJ대한통운", "한진", "롯데", "로젠", "우체국")),
    to=("도착지역", pick("서울", "경기", "부산", "대전", "제주")), kg=("중량(kg)", whole(1, 25)),
    fare=("운임(원)", whole(3000, 15_000, 100), "{:,}"),
    worth=("물품가액(원)", sometimes(whole(10_000, 500_000, 1000)), "{:,}"),
    state=("배송상태", pick("배송완료", "배송완료", "배송완료", "배송중", "반송")),
    cod=("착불여부", pick("예", "아니오", "아니오")),
)  # fmt: skip
SHEETS = [D, S, E, H, P]


def won(row):
    return row.stage == "Closed Won"


QUESTIONS = {
    "how many deals did we win in EMEA?": D.count(lambda r: won(r) and r.region == "EMEA"),
    "deals with no lead source, count": D.count(lambda r: r.source is None),
    "how many deals over 75k are in proposal or negotiation": D.count(
        lambda r: r.value > 75_000 and r.stage in ("Proposal", "Negotiation")
    ),
    "How many deals were created before 15 March 2025?": D.count(lambda r: r.made < date(2025, 3, 15)),
    "total value of closed won deals": D.sum("value", won),
    "how much discount is there in total on Bram Birch's deals?": D.sum("off", lambda r: r.who == "Bram Birch"),
    "sum of deal amounts with a close date in Q4": D.sum("value", lambda r: r.close.month >= 10),
    "What are our APAC deals worth altogether, leaving out the lost ones?": D.sum(
        "value", lambda r: r.region == "APAC" and r.stage != "Closed Lost"
    ),
    "avg deal size for referrals": D.mean("value", lambda r: r.source == "Referral"),
    "median deal amount latam": D.median("value", lambda r: r.region == "LATAM"),
    "what's the amount of the biggest deal we lost?": max(D.values("value", lambda r: r.stage == "Closed Lost")),
    "top 3 reps by won deal value": D.top("who", "value", count=3, test=won),
    "Which lead source has the highest average deal amount?": D.top("source", "value", mean),
    "what percent of all deals are closed lost": 100 * D.count(lambda r: r.stage == "Closed Lost") / D.count(),
    "difference in total deal amount between closed won and closed lost": (
        D.sum("value", won) - D.sum("value", lambda r: r.stage == "Closed Lost")
    ),
    "who owns D-2047?": D.rows[46].who,
    "which deal owners have more than 19 deals?": [
        who for who in sorted(set(D.values("who"))) if D.values("who").count(who) > 19
    ],
    ("how many deals came from webinars?", "and what are they worth in total?"): D.sum(
        "value", lambda r: r.source == "Webinar"
    ),
    "how much commission did Cleo Corr earn on won deals?": None,
    "how many deals did we lose because of price?": None,
    "how many subscriptions won't renew automatically?": S.count(lambda r: r.auto == "no"),
    "number of subs with 50+ seats": S.count(lambda r: r.seats >= 50),
    "How many subscriptions come up for renewal in March 2026?": S.count(lambda r: r.renews.month == 3),
    "how many marketing subscriptions are not on the enterprise plan": S.count(
        lambda r: r.team == "Marketing" and r.plan != "Enterprise"
    ),
    "how many figma licences do we have, all seats added up?": S.sum("seats", lambda r: r.app == "Figma"),
    "total setup fees for Finance and Legal combined": S.sum("fee", lambda r: r.team in ("Finance", "Legal")),
    "total seats renewing after 30 september 2026": S.sum("seats", lambda r: r.renews > date(2026, 9, 30)),
    "average price per seat on the starter tier": S.mean("price", lambda r: r.plan == "Starter"),
    "lowest seat price we pay for zoom": min(S.values("price", lambda r: r.app == "Zoom")),
    "which app do we have the most seats for?": S.top("app", "seats"),
    "Which department has paid the least in setup fees overall?": S.top("team", "fee", sign=1),
    "how many different apps does Support subscribe to?": S.distinct("app", lambda r: r.team == "Support"),
    "Engineering's share of all seats, in %": 100 * S.sum("seats", lambda r: r.team == "Engineering") / S.sum("seats"),
    "when does SUB-133 renew?": str(S.rows[32].renews),
    "what's our total monthly software spend, seats times price per seat?": sum(r.seats * r.price for r in S.rows),
    "How much do all the Slack seats cost us a month?": sum(r.seats * r.price for r in S.rows if r.app == "Slack"),
    "seats by plan tier": sorted(set(S.values("plan"))),
    ("total seats on Notion", "what about Miro"): S.sum("seats", lambda r: r.app == "Miro"),
    "how many Jira seats are sitting unused?": None,
    "average seat price for Salesforce": None,
    "how many candidates were resitting?": E.count(lambda r: r.resit == "Y"),
    "how many students got under 40 on paper 1": E.count(lambda r: r.one < 40),
    "How many Biology candidates are missing a coursework mark?": E.count(
        lambda r: r.subject == "Biology" and r.work is None
    ),
    "how many scored at least 70 on both papers?": E.count(lambda r: r.one >= 70 and r.two >= 70),
    "exams sat at riverside in may, how many": E.count(lambda r: (r.centre, r.day.month) == ("Riverside", 5)),
    "how many did better on paper 2 than on paper 1?": E.count(lambda r: r.two > r.one),
    "add up the coursework marks for History": E.sum("work", lambda r: r.subject == "History"),
    "mean paper 2 score in maths": E.mean("two", lambda r: r.subject == "Maths"),
    "What is the median Paper 1 mark, excluding resits?": E.median("one", lambda r: r.resit == "N"),
    "average coursework mark kingsway": E.mean("work", lambda r: r.centre == "Kingsway"),
    "best paper 1 mark in French": max(E.values("one", lambda r: r.subject == "French")),
    "which exam centre has the best paper 2 average?": E.top("centre", "two", mean),
    "which subject has the lowest average on paper 1": E.top("subject", "one", mean, sign=1),
    "Who got the highest Paper 2 mark in History?": E.top("who", "two", test=lambda r: r.subject == "History"),
    "on how many different dates were exams sat?": E.distinct("day"),
    "what % of maths candidates got 50 or more on paper 1?": (
        100 * E.count(lambda r: r.subject == "Maths" and r.one >= 50) / E.count(lambda r: r.subject == "Maths")
    ),
    "what did Gita Dunn get on paper 2": E.rows[42].two,
    ("how many candidates sat French?", "only the ones at Northgate"): E.count(
        lambda r: (r.subject, r.centre) == ("French", "Northgate")
    ),
    "average paper 1 mark for girls": None,
    "what was the average Paper 3 mark in Biology?": None,
    "개발팀에 재택하는 사람 몇 명이야?": H.count(lambda r: (r.team, r.home) == ("개발팀", "Y")),
    "2022년 이후 입사자 수 (2022년 포함)": H.count(lambda r: r.joined.year >= 2022),
    "연차를 하루도 안 쓴 직원이 몇 명이에요?": H.count(lambda r: r.used == 0),
    "연봉 6천만 원 넘는 대리 몇 명?": H.count(lambda r: r.rank == "대리" and r.pay > 6000),
    "성과급 칸 비어 있는 사람 몇 명이야": H.count(lambda r: r.bonus is None),
    "영업팀 연봉 총액": H.sum("pay", lambda r: r.team == "영업팀"),
    "과장이랑 부장 성과급 다 합치면 얼마예요?": H.sum("bonus", lambda r: r.rank in ("과장", "부장")),
    "생산팀이 쓴 연차 총 며칠이야?": H.sum("used", lambda r: r.team == "생산팀"),
    "총무팀 빼고 발생연차 합계 알려줘": H.sum("given", lambda r: r.team != "총무팀"),
    "과장 평균 연봉이 어떻게 돼요?": H.mean("pay", lambda r: r.rank == "과장"),
    "품질팀 최저 연봉 얼마야": min(H.values("pay", lambda r: r.team == "품질팀")),
    "연봉 상위 3명 누구야?": H.top("who", "pay", count=3),
    "평균적으로 연차를 제일 많이 쓴 부서는 어디예요?": H.top("team", "used", mean),
    "재택근무자 비율 몇 퍼센트야?": 100 * H.count(lambda r: r.home == "Y") / H.count(),
    "전 직원 남은 연차 합계는? 발생에서 사용 뺀 거": H.sum("given") - H.sum("used"),
    "최하은 씨 어느 팀이에요?": H.rows[33].team,
    "연봉 총액을 발생연차 총일수로 나누면 얼마야?": H.sum("pay") / H.sum("given"),
    "직급별 평균 연봉": sorted(set(H.values("rank"))),
    ("개발팀 평균 연봉 얼마야?", "그럼 품질팀은?"): H.mean("pay", lambda r: r.team == "품질팀"),
    "영업팀 직원들 병가는 총 며칠 썼어요?": None,
    "반송된 택배 몇 건이야?": P.count(lambda r: r.state == "반송"),
    "제주 가는 착불 건수": P.count(lambda r: (r.to, r.cod) == ("제주", "예")),
    "10kg 이상 20kg 이하 택배는 몇 건이에요?": P.count(lambda r: 10 <= r.kg <= 20),
    "서울, 경기 말고 다른 지역으로 보낸 택배 몇 건?": P.count(lambda r: r.to not in ("서울", "경기")),
    "한진 택배비 총 얼마 나왔어?": P.sum("fare", lambda r: r.firm == "한진"),
    "상반기 접수분 운임 합계": P.sum("fare", lambda r: r.day.month <= 6),
    "지금 배송중인 물품가액은 다 해서 얼마예요?": P.sum("worth", lambda r: r.state == "배송중"),
    "부산으로 보낸 택배 총 무게": P.sum("kg", lambda r: r.to == "부산"),
    "대한통운 착불 운임 합쳐줘": P.sum("fare", lambda r: (r.firm, r.cod) == ("CJ대한통운", "예")),
    "우체국 택배 평균 배송비는요?": P.mean("fare", lambda r: r.firm == "우체국"),
    "대전행 택배 중 최고 물품가액": max(P.values("worth", lambda r: r.to == "대전")),
    "운임 총액이 제일 큰 택배사 어디야?": P.top("firm", "fare"),
    "택배 총중량 기준 상위 2개 도착지역": P.top("to", "kg", count=2),
    "이용한 택배사가 모두 몇 곳이에요?": P.distinct("firm"),
    "운송장 68420157 배송상태 알려줘": P.rows[57].state,
    "로젠 kg당 운임 얼마야? 총 운임 나누기 총 중량으로": (
        P.sum("fare", lambda r: r.firm == "로젠") / P.sum("kg", lambda r: r.firm == "로젠")
    ),
    "배송 건수가 25건 넘는 택배사는 어디어디야?": [
        firm for firm in sorted(set(P.values("firm"))) if P.values("firm").count(firm) > 25
    ],
    ("롯데택배로 보낸 거 몇 건이야?", "그중에 배송완료된 건?"): P.count(
        lambda r: (r.firm, r.state) == ("롯데", "배송완료")
    ),
    "택배 접수부터 도착까지 평균 며칠 걸려요?": None,
    "파손된 택배는 몇 건이야?": None,
}
