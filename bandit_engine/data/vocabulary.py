"""What the names of columns and the labels of rows say about them."""

import re
import unicodedata
from functools import lru_cache

_LONGEST_READ = 300
_UNSEEN = re.compile("[\0-\x08\x0e-\x1b\x7f\ufeff\u200b]")


def tidy(text: str) -> str:
    """A name as it is shown: on one line, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())


def key(text: str) -> str:
    """A key that is equal for names that differ only in letter case, spaces or typography."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+|[#%]", key(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)))


def natural(name: str) -> list[str | float]:
    """A sort key that puts Ad 2 before Ad 10, and 0.25 before 0.5."""
    parts = re.split(r"(\d+(?:\.\d+)?)", name)
    return [float(part) if place % 2 else part for place, part in enumerate(parts)]


@lru_cache(maxsize=50_000)
def says(name: str, pattern: str) -> bool:
    """Whether the name's words, with single spaces between them, match the pattern."""
    return re.fullmatch(pattern, " ".join(words(name[:_LONGEST_READ]))) is not None


def _among_others(pattern: str) -> str:
    return f"(.* )?({pattern})( .*)?"


MACHINE = (
    "((chosen|selected|test|ab) )?(arm|machine|bandit|variant|variation|version|group|action|ad"
    "|advert|headline|treatment|option|choice|condition|lever)( (id|name|no|number|index))?"
)
BASELINE = _among_others("control|baseline|original|placebo")
PAYOUT = "reward|payout|payoff"
SUCCESSES = _among_others(
    "success(es)?|clicks?|clicked|conversions?|converted|wins?|won|hits|yes|survived|survivors"
    "|purchases?|orders|sales|sign ?ups|opens|opened|retained|cured|recovered|responses|rewards?"
)
OUTCOME = f"{PAYOUT}|{SUCCESSES}|outcome|result|revenue|score|value|response|profit|status"
FAILURES = "no|" + _among_others(
    "failures?|fails|failed|loss(es)?|lost|miss(es)?|died|deaths|(not|non|no) [a-z]+"
)
TRIALS = "n|total|count|size|" + _among_others(
    "trials|shown|shows|impressions|views|pageviews|visitors|visits|users|sessions|pulls|plays"
    "|sent|patients|players|attempts|samples?|participants|treated|exposures|recipients|tries"
)
TALLY = "n|count|freq|frequency"
WINS = "clicks|wins|successes|conversions"
RATE = _among_others("rate|ctr|cvr|%|percent|percentage|pct|share|proportion|probability")
ID = "(.* )?id"
INDEX = (
    f"{ID}|userid|unnamed 0|row ?names|(#|index|idx|row|round|day|week|month|year|date"
    "|datetime|timestamp|step|period|user|visitor|customer|patient|subject|participant"
    "|observation|obs|pull|nr|weekday|episode|iteration)( (no|number|#|index))?"
)
_MEASURES = (
    "age height weight length width depth area volume mass size girth diameter bmi temp"
    " temperature humidity pressure speed distance dist dose income salary wage price cost"
    " größe gewicht alter taille poids âge altura peso edad"
)
MEASURES = frozenset(map(key, _MEASURES.split()))
# What is recorded of each person, often as 0 or 1.
ATTRIBUTE = (
    r"(is|has|was|did) .*|\w{3,}ed|bought|sold|paid|alive|smok\w*|sex|gender|trt|treat|tx|rx"
    "|exposure|target|label|segment|site|cent(re|er)|block|batch|cohort|country|region|device"
)
LABEL = "(true )?(class|target|diagnosis|species)|(.* )?label|(correct|right|best) .*"
OWN_NAME = "(.* )?(name|no|nr|number|#|key|code)"
NOTES = "notes?|remarks?|comments?"
INDEX_IF_IN_ORDER = "t|n|i|no|time|hour|run|trial|sample|number"
TOTAL = "(grand |sub ?)?(totals?|sums?)|summe|gesamt|totale?|totaal|somme|suma|итого|合计|合計"
SUMMARY = _among_others("total|sum|mean|average|avg") + (
    "|all|overall|combined|median|sd|std|stdev|min|max|count|rate|ctr|mittelwert|moyenne"
)
MEAN = _among_others("means?|average|avg|mittelwert|moyenne")
SPREAD = _among_others(
    "sd|std|stdev|stddev|se|sem|stderr|(standard|st) (dev|deviation|error)|var|variance|ci"
)
QUANTILE = _among_others(r"min|minimum|max|maximum|median|iqr|range|lower|upper|q \d|\d+ %")
NEGATED = "(no|not|non|without|never|kein|keine|sans|sin)( .*)?|.*free"
# A wrong match only asks a question, so these are generous. Stems match inside a word too.
_BAD_STEMS = (
    "death|mortal|fatal|latenc|defect|error|churn|fail|fault|crash|delay|duration|elapsed|complain"
    "|bounce|unsubscri|cancel|refund|fraud|infect|relapse|recurr|readmi|complicat|adverse|toxic"
    "|injur|accident|casualt|disease|symptom|sever|emission|pollut|penalt|regret|expens|attrition"
    "|abandon|reject|mistake|damage|violat|incident|outage|dropout|kosten|fehler|dauer|verlust"
    "|sterb|gestorben|ausfall|ausschuss|erreur|décès|durée|délai|défaut|muert|fallec|durac|errori"
    "|hospitali|nause|vomit|headache|bleed|haemorr|hemorr|fractur|infarct|sepsis|anxi|depress"
    "|suicid|overdos|recidiv|delinq|bankrupt|uninstall|breakdown|collision|absen|cholesterol"
    "|krank|schmerz|rückfall|unfall|unfäll|beschwerd|kündig|abbruch|overled|overlijd|sterfte"
    "|malad|douleur|échec|retard|décéd|enferm|óbito|decess|falha|zgon|błęd|úmrt"
    "|ошиб|смерт|задерж|стоимост|врем"
    "|死|时间|時間|成本|费用|错误|延迟|사망|비용|시간"
)
_BAD_WORDS = (
    "die[ds]?|dead|deceased|killed|loss(es)?|lost|miss(es|ed)?|risks?|pain|harm|sick|ill(ness)?"
    "|worse|bad|wrong|late|lag|ping|rtt|bugs?|spam|debts?|defaults?|defaulted|waste|scrap|broken"
    "|strokes?|attacks?|cancer|tumou?rs?|events?|falls|crimes?|arrests?|returned|drop ?outs?"
    "|side effects?|no ?shows?|prices?|fees?|cp[acm]|r?mse|mae|ms|msec|secs?|(milli)?seconds?|mins"
    "|minutes|hours|days|length of stay|los|co 2|poisonous|tod|tote?|preise?|temps|coûts?|prix"
    "|morts?|tiempo|precio|tempo|morte|custo|tijd|czas|koszt|цена"
    "|ranks?|leak(s|ed)?|breaks|cracks?|fever|stress|blood pressure|[sd]bp|ldl|noise"
    "|exited|quit|cases|toten?|dood|fouten|pannes?|dolor|coste|död|døde?|ölüm|hata"
    r"|\w*(times?|costs?|zeit(en)?)|(time|cost|wait)\w*"
)
BAD = f".*({_BAD_STEMS}).*|{_among_others(_BAD_WORDS)}"
