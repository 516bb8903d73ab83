"""Help calls, a pharmacy, blood donors, a restaurant and overtime. None means that the sheet cannot answer."""

from datetime import date
from statistics import mean

from tests.sheets.subjects import Sheet, day, korean_name, person, pick, sometimes, whole

C = Sheet(
    "call_centre_log.csv", 170,
    no=("Call ID", lambda n: f"C-{n + 1:04}"), day=("Date", day(2025)), who=("Advisor", pick(*map(person, range(8)))),
    queue=("Queue", pick("Billing", "Technical", "Cancellations")), wait=("Wait (sec)", whole(5, 600)),
    talk=("Talk Time (min)", whole(1, 40)), end=("Outcome", pick("Resolved", "Escalated", "Abandoned")),
    stars=("CSAT", sometimes(whole(1, 5))),
)  # fmt: skip
S = Sheet(
    "pharmacy_stock.csv", 100,
    code=("Code", lambda n: f"RX{300 + n}"), form=("Form", pick("Tablet", "Syrup", "Injection", "Cream")),
    by=("Wholesaler", pick("Medico", "PharmaDirect", "Alliance")), have=("Units in Stock", whole(0, 400)),
    least=("Reorder Level", pick(20, 50, 100)), cost=("Unit Cost", whole(1, 90)), until=("Expiry Date", day(2026, 700)),
    cold=("Refrigerated", pick("TRUE", "FALSE", "FALSE")),
)  # fmt: skip
B = Sheet(
    "blood_drive.csv", 120,
    who=("Donor Name", person), group=("Blood Group", pick("A+", "O+", "O-", "AB+")), age=("Age", whole(17, 66)),
    sex=("Gender", pick("Male", "Female")), at=("Venue", pick("Town Hall", "University", "Mobile Unit")),
    day=("Session Date", day(2025)), ml=("Volume (ml)", pick(0, 350, 450, 470)), new=("First Time", pick("Yes", "No")),
)  # fmt: skip
R = Sheet(
    "restaurant_takings.csv", 180,
    day=("Day", day(2025)), at=("Branch", pick("Soho", "Camden", "Brixton")), meal=("Service", pick("Lunch", "Dinner")),
    covers=("Covers", whole(10, 140)), food=("Food Sales", whole(200, 5000), "£{:,}"),
    drink=("Drink Sales", whole(50, 2500), "£{:,}"), tips=("Tips", whole(0, 400), "£{}"),
    sky=("Weather", pick("Sunny", "Rainy", "Cloudy")),
)  # fmt: skip
O = Sheet(  # noqa: E741
    "연장근무_신청.csv", 140,
    day=("근무일", day(2025)), who=("성명", pick(*map(korean_name, range(25)))),
    team=("소속", pick("생산1팀", "생산2팀", "품질팀", "물류팀")), rank=("직급", pick("사원", "대리", "과장")),
    kind=("구분", pick("평일", "휴일", "야간")), hours=("신청시간", whole(1, 8)),
    pay=("수당", whole(15_000, 240_000, 500)), state=("결재", pick("승인", "승인", "반려", "대기")),
)  # fmt: skip
SHEETS = [C, S, B, R, O]

QUESTIONS = {
    "How many calls were abandoned?": C.count(lambda r: r.end == "Abandoned"),
    "average wait in the billing queue": C.mean("wait", lambda r: r.queue == "Billing"),
    "how many callers waited more than 5 minutes?": C.count(lambda r: r.wait > 300),
    "total talk time for Esme Ashby": C.sum("talk", lambda r: r.who == "Esme Ashby"),
    "Which advisor has the best average satisfaction score?": C.top("who", "stars", mean),
    "what percentage of technical calls get escalated?": 100
    * C.count(lambda r: (r.queue, r.end) == ("Technical", "Escalated"))
    / C.count(lambda r: r.queue == "Technical"),
    "how many calls weren't rated?": C.count(lambda r: r.stars is None),
    "how long was the longest call?": max(C.values("talk")),
    "how many calls did we take in February?": C.count(lambda r: r.day.month == 2),
    ("how many cancellation calls were resolved?", "what about billing?"): C.count(
        lambda r: (r.queue, r.end) == ("Billing", "Resolved")
    ),
    "how many calls were in Welsh?": None,
    "how many units of syrup are in stock?": S.sum("have", lambda r: r.form == "Syrup"),
    "How many items are below their reorder level?": S.count(lambda r: r.have < r.least),
    "how many items need refrigerating?": S.count(lambda r: r.cold == "TRUE"),
    "how many lines expire before March 2027?": S.count(lambda r: r.until < date(2027, 3, 1)),
    "average unit cost of injections from Medico": S.mean("cost", lambda r: (r.form, r.by) == ("Injection", "Medico")),
    "Which wholesaler supplies the most products?": S.top("by"),
    "how many units of RX342 do we have?": S.rows[42].have,
    "how many items have fewer than 50 units?": S.count(lambda r: r.have < 50),
    "what is the total value of the stock?": None,
    "how many O- donors came?": B.count(lambda r: r.group == "O-"),
    "how much blood was collected at the University?": B.sum("ml", lambda r: r.at == "University"),
    "how many first time donors were women?": B.count(lambda r: (r.new, r.sex) == ("Yes", "Female")),
    "average age of male donors": B.mean("age", lambda r: r.sex == "Male"),
    "how many donors are between 18 and 25?": B.count(lambda r: 18 <= r.age <= 25),
    "What's the most common blood group?": B.top("group"),
    "what blood group is Iris Corr?": B.rows[32].group,
    "what share of donors came to the mobile unit?": 100 * B.count(lambda r: r.at == "Mobile Unit") / 120,
    "how many donors fainted?": None,
    "total food sales at Soho": R.sum("food", lambda r: r.at == "Soho"),
    "how many covers did we do at dinner in December?": R.sum(
        "covers", lambda r: (r.meal, r.day.month) == ("Dinner", 12)
    ),
    "average drink sales on sunny days": R.mean("drink", lambda r: r.sky == "Sunny"),
    "Which branch makes the most in tips?": R.top("at", "tips"),
    "how many lunch services had over 100 covers?": R.count(lambda r: r.meal == "Lunch" and r.covers > 100),
    "how much higher were food sales than drink sales?": R.sum("food") - R.sum("drink"),
    "tips at Camden and Brixton together": R.sum("tips", lambda r: r.at != "Soho"),
    "what were the staff costs at Soho?": None,
    "품질팀 연장근무 시간은 총 몇 시간이야?": O.sum("hours", lambda r: r.team == "품질팀"),
    "승인된 수당 합계 알려줘": O.sum("pay", lambda r: r.state == "승인"),
    "반려된 신청은 몇 건이에요?": O.count(lambda r: r.state == "반려"),
    "휴일 근무 평균 수당은 얼마야?": O.mean("pay", lambda r: r.kind == "휴일"),
    "생산1팀과 생산2팀의 야간 근무 건수는?": O.count(lambda r: r.team.startswith("생산") and r.kind == "야간"),
    "수당을 가장 많이 받은 사람은 누구야?": O.top("who", "pay"),
    "4시간 이상 신청한 과장은 몇 명이야?": O.distinct("who", lambda r: r.hours >= 4 and r.rank == "과장"),
    "3분기 물류팀 수당 총액": O.sum("pay", lambda r: r.team == "물류팀" and 7 <= r.day.month <= 9),
    "사원을 제외한 신청 건수는?": O.count(lambda r: r.rank != "사원"),
    "승인율이 어떻게 돼?": 100 * O.count(lambda r: r.state == "승인") / 140,
    ("대리 수당 합계는?", "그럼 과장은?"): O.sum("pay", lambda r: r.rank == "과장"),
    "영업팀 수당 합계는?": None,
}
