"""The closed classes of words that say what to compute, and the words and endings that say nothing."""

import re

_REST = (
    "[는은을어아야요다면고지나니까습던서여세시실줘주죠가데기게며도했됐한된할될하해되돼었았였있으라봐래에예입의를이]*"
)
"""The syllables that the endings of verbs are made of."""
_MORE = "more|fewer|less|higher|lower|greater|bigger|larger|smaller|longer|shorter|older|younger|cheaper|heavier"
_CUES = {
    "difference": rf"how (?:many|much) (?:{_MORE})|by how (?:many|much)|difference|gap|minus|차이{_REST}|격차"
    rf"|(?:몇 ?[가-힣]?|얼마나) ?(?:더 ?)?(?:많|적[어은]|높|낮|커|크|비[싸싼]){_REST}|얼마나 더",
    "count": r"how many(?: times)?|how often|(?:total )?(?:number|no\.|#) of|(?:head ?)?counts?|tally"
    r"|몇 ?(?:종류|가지|군데|마리|[개건명번회곳대권잔장병팀종채편])?|[건개갯횟]수|가짓수|인원수|수",
    "share": rf"per ?cent(?:age)?|share|proportion|fraction|portion|%|(?:몇 ?)?(?:퍼센트|프로|%)|비[율중]|[율률]|점유율"
    rf"|rate|차지{_REST}",
    "times": rf"times|x|×|\*|multipl(?:y|ied)(?: by)?|곱[하한해]기?{_REST}",
    "ratio": r"ratio|how many times|몇 ?배",
    "single": r"single|individual|단일|한 ?[건번]",
    "per": rf"per|÷|/|divided by|ratio|몇 ?배|당|대비|나[누눈눠]기?{_REST}",
    "sum": rf"(?:grand )?totals?|altogether|totall?ed|sum|add(?:s|ed)? up|합계|총합|총액|총계|합산"
    rf"|합[하치쳐친한해]{_REST}|더[하한해]{_REST}"
    r"|합|총|누적",
    "average": r"averag(?:e[sd]?|ing)|mean|avg|평균(?:적)?",
    "median": r"median|중[앙간]값",
    "distinct": r"different|distinct|unique|서로 다른|중복[을은]? ?(?:빼고|없이|제[외거]\S*)|고유",
    "top": r"highest|largest|biggest|greatest|max(?:imum)?|most(?: (?:common|frequent|popular|often)\w*)?|top"
    r"|busiest"
    rf"|peak|descending|상위|최[대댓고다]값?|(?:가장|제일)(?: ?(?:많|큰|크|높|잘|자주){_REST})?|(?:많은|큰"
    rf"|높은) ?순{_REST}",
    "bottom": r"lowest|smallest|min(?:imum)?|fewest|least(?: (?:common|frequent|popular|often))?|bottom|quietest"
    rf"|ascending|하위|최[소솟저]값?|(?:가장|제일) ?(?:적|작|낮){_REST}|(?:적은|작은|낮은) ?순{_REST}",
    "best": rf"best|(?:가장|제일) ?좋{_REST}",
    "worst": rf"worst|(?:가장|제일) ?나[쁜빠]{_REST}",
    "more": rf"{_MORE}|above|below|over|under|exceed(?:s|ed|ing)?|after|before"
    rf"|(?:더 ?)?(?:많|크|큰|커|높|적[은어게]|작[은아]|낮|넘|초과){_REST}|더",
    "than": r"than|vs\.?|versus|compared? (?:to|with)|compare|보다|비교",
    "not": r"≠|not|no|non|never|neither|without|except(?: for)?|exclud(?:e|es|ing)|other than|apart from|outside"
    r"|lack(?:s|ing)?"
    r"|(?:do|does|did|is|are|was|were|have|has|had)n['’]?t|(?:wo|ca)n['’]t"
    r"|(?:leav(?:e|ing)|left) out|ignoring|안|못|미|비",
    "nor": r"nor",
    "not_after": rf"아[닌니]{_REST}|제외{_REST}|빼[고면]|뺀|말고|이?외|않{_REST}|못[하한했]{_REST}"
    rf"|안 ?(?:[된한됐했]|적[힌혀]|[쓰써]|들어[간온왔]){_REST}",
    "blank": rf"(?:left )?(?:blank|empty)|missing|비어 ?있{_REST}|빈 ?칸|빈|공란|없{_REST}|누락|빠[진져]|미(?:입력"
    rf"|기재|지정|정)",
    "including": r"including|counting",
    "or": r"and/or|or|또는|혹은|아니면|이?거나|이?나(?=\s)",
    "and": r"and|but|&|plus|,|그리고|및|이?랑|[과와]|하고|이면서|이고",
    "by": r"(?:broken down |grouped |split |breakdown )?by|per|(?:for |in )?(?:each|every)|break ?down(?: of)?|각각?",
    "by_after": r"별로?|마다|당",
    "which": r"which|what(?!['’]?s\b| (?:is|was|are|were|did|do|does|about)\b)|어[느떤]|무슨",
    "which_after": rf"어디|어딘{_REST}|뭐|뭔{_REST}|무엇",
    "who": r"whom?|whose|누구|누가|누군",
    "list": rf"list|name(?= the| all)|show(?: me)?|rank|sort|목록|나열|보여{_REST}",
    "among": r"among(?:st)?|out of|중에?서?|가운데|대비",
    "refer": r"th[oe]se|the ones|them|they|their|there|that(?: one)?|it|s?he|his|her|him|그 ?중|그것|거기|이 ?중|그",
    "how_much": rf"how much|얼마{_REST}|몇 ?[천만억]? ?원",
    "carry_on": r"(?:what|how) about|same(?: thing)?|instead|then|just|only|그럼|그러면|보면",
    "have": r"ha(?:ve|s|d|ving)|with|include[sd]?",
    "have_after": rf"있{_REST}",
    "be": r"is|are|was|were|be|been|being",
    "of": r"of",
    "adverbial": r"in|on|at|for|from|to|into|through|via|across|within|during|about|under|over|as|between"
    r"|because(?: of)?",
    "fill": r"a|an|the|our|my|we|i|us|me|you|it|its|their|they|there|this|that|what['’]?s?|how|do|does|did|can|could"
    r"|would|will|all|everything|everyone|any|either|both|so|up|out|if|where|['’](?:s|ve|re|d)|pounds|dollars|euros"
    r"|won|(?:both )?\w+ included"
    r"|any(?:one|body)|something|i\.e\.|pls|or both|inclusive|at least (?:one|once)|breakdown"
    rf"|[님데게]|한테|순서대로|모두|다른|모든|전부|전체|다|좀|단순|현재|지금|아직"
    r"|우리|이|내|어떻게|개당|한 [번건]|한|기준|각각|실제|해당|관련"
    rf"|(?:알려|말해|구해|뽑아|찾아|계산|정리|궁금|나[오온와왔가간갔]?|들었|들어[오온왔간가갔]|속[하한]|기록|등록|적[힌혀]|받|걸[린렸]|결제|사용|이용"
    rf"|처리|진행|발생|보관|근무|일[하한]|다니|사는|[되된돼됐될하한해했할]|줘|주[세시실]|줄래|[쓴썼든]|[온왔간갔낸냈난준]|올[린렸]){_REST}",
}
CUES = {kind: re.compile(rf"(?:{words})(?:(?<![a-z])|(?![a-z]))", re.I) for kind, words in _CUES.items()}
VERB_ENDING = re.compile(_REST)
ENDING = re.compile(
    r"[점시팀씨님쌤]?(?:들|씩|만|쯤)?(?:에서|에게|한테|으로|부터|까지|[에로의])?[은는이가을를도의만]?"
    r"(?:이?(?:야|요|죠|지|니|냐|다|고|며|면|랑|나|었던|였던|던)|인(?:가요?|지|데)?|이?[에예]요|입니[까다]|임|일까요?|이?[었였][가-힣]*)?"
)
"""This matches the particles and the copula that may follow a Korean noun."""
SUPERLATIVES = [
    (re.compile(rf"(?:{words})(?![a-z])", re.I), direction, measure)
    for words, direction, measure in [
        (rf"most expensive|priciest|dearest|costliest|(?:가장|제일) ?비[싼싸]{_REST}", "top", "expensive"),
        (rf"cheapest|least expensive|(?:가장|제일) ?(?:싼|저렴){_REST}", "bottom", "cheap"),
        (rf"longest|최장|(?:가장|제일) ?(?:긴|오래 ?걸){_REST}", "top", "long"),
        (rf"shortest|최단|quickest|(?:가장|제일) ?짧{_REST}", "bottom", "long"),
        (r"fastest", "bottom", "long"),
        (r"slowest", "top", "long"),
        (r"fastest", "top", "speed"),
        (r"slowest", "bottom", "speed"),
        (r"oldest", "bottom", "date"),
        (r"heaviest", "top", "weight"),
        (r"lightest", "bottom", "weight"),
        (r"oldest", "top", "age"),
        (r"youngest", "bottom", "age"),
        (r"best[- ]sell(?:ing|ers?)|top[- ]sell(?:ing|ers?)", "top", "sold"),
        (rf"latest|newest|most recent(?:ly)?|(?:가장|제일) ?(?:최근|늦){_REST}", "top", "date"),
        (rf"earliest|(?:가장|제일) ?(?:먼저|이른|오래된){_REST}", "bottom", "date"),
    ]
]
"""Each superlative gives both a direction and a measure: "cheapest" is the bottom by price."""
PERIODS = {
    re.compile(rf"(?:{words})(?![a-z])", re.I): period
    for words, period in {
        r"years?|[연년]도|연(?=별)": "year",
        r"quarters?|quarterly|분기": "quarter",
        r"months?|월|달": "month",
        r"weekdays?|days? of the week|요일": "weekday",
    }.items()
}
LESS = re.compile("fewer|less|lower|smaller|shorter|younger|cheaper|below|under|before|[적작낮]", re.I)
