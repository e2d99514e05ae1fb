"""Tables that could be misread: what is asked, and what each answer gives."""

import random

import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.data import AmbiguousData, DataProblem, Reading, read_data
from tests.tours import toured

TALLY = (
    "Variant,Result,Count / Green,Click,30 / Green,No click,470 / Red,Click,45 / Red,No click,455"
)
CLICKS = {"Green": 0.06, "Red": 0.09}
COVARIATE = (
    "Treatment,Age,Outcome / Drug,30,better / Drug,40,better / Drug,50,same"
    " / Placebo,61,same / Placebo,70,same / Placebo,52,better"
)
THIRDS = {"Drug": 2 / 3, "Placebo": 1 / 3}
WORDS = (
    "rownames,group,outcome / 1,Drug,stroke / 2,Drug,no event / 3,Drug,no event"
    " / 4,Placebo,stroke / 5,Placebo,stroke / 6,Placebo,no event"
)
BLANKS = "user,ad,spent / 1,A,10 / 2,A, / 3,A, / 4,B,5 / 5,B, / 6,B,7 / 7,B,6"
UNKNOWN = "arm,alive / a,Y / a,Y / a,U / a,N / b,N / b,Y / b,N / b,N"
LETTERS = (
    ",id,shape,finish,shade,sold,shelf / 0,1,x,s,w,t,p / 1,2,b,y,w,t,a / 2,3,x,y,n,f,p"
    " / 3,4,b,s,n,t,a / 4,5,x,y,n,t,p / 5,6,b,y,n,f,a"
)
WIDE = " / ".join(
    ["item_id,slot,click,segment," + ",".join(f"affinity_{n}" for n in range(8))]
    + [f"{n % 3},{n % 2},{int(n % 6 == 2)},{'uv'[n % 2]}" + f",0.{n % 5}" * 8 for n in range(12)]
)
GRADES = (
    '"","Treatment","Improved","Freq" / "1","A","None",6 / "2","B","None",2 / "3","A","Some",3'
    ' / "4","B","Some",4 / "5","A","Marked",1 / "6","B","Marked",4'
)


def means(table):
    return dict(zip(table.names, table.means, strict=True))


@pytest.mark.parametrize(
    ("text", "answers", "expected"),
    [
        (TALLY, ["--win Click"], CLICKS),
        (
            TALLY.replace("Result,Count", "Answer,Responses"),
            ["--payout-column Answer", "--count-column Responses", "--win Click"],
            CLICKS,
        ),
        (COVARIATE, ["--payout-column Outcome", "--win better"], THIRDS),
        (COVARIATE, ["--payout-column Age"], {"Drug": 40, "Placebo": 61}),
        (WORDS, ['--win "no event"'], THIRDS),
        (WORDS, ["--win stroke", "--better lower"], {"Drug": 1 / 3, "Placebo": 2 / 3}),
        (BLANKS, ["--blanks zero"], {"A": 10 / 3, "B": 4.5}),
        (BLANKS, ["--blanks skip"], {"A": 10, "B": 6}),
        ("ad,spent / A,$4 / A,- / B,$3", ["--blanks zero"], {"A": 2, "B": 3}),
        ("A,B / 4, / , / ,6 / 2,", ["--blanks zero"], {"A": 1.5, "B": 1.5}),
        ("ad,shown,clicks / A,10, / B,10,2", ["--blanks zero"], {"A": 0, "B": 0.2}),
        (
            "Dosis,Ergebnis / 5,gut / 5,flau / 10,gut / 10,gut",
            ["--machine-column Dosis", "--win gut"],
            {"5": 0.5, "10": 1},
        ),
        ("age,pay / 31,2500.5 / 45,3100.5", ["--layout columns"], {"age": 38, "pay": 2800.5}),
        (UNKNOWN, ["--leave-out U"], {"a": 2 / 3, "b": 0.25}),
        (UNKNOWN, ["--win Y"], {"a": 0.5, "b": 0.25}),
        (LETTERS, ["--machine-column shelf", "--payout-column sold"], {"a": 2 / 3, "p": 2 / 3}),
        (WIDE, ["--machine-column item_id", "--payout-column click"], {"0": 0, "1": 0, "2": 0.5}),
        (GRADES, ["--payout-column Improved", "--win Marked"], {"A": 0.1, "B": 0.4}),
        (",Drug,Placebo / better,20,10 / same,10,20", ["--payout-column better", "--win"], THIRDS),
        ("arm,better,same / Drug,20,10 / Placebo,10,20", ["column better", "--win"], THIRDS),
        (
            "variant,0,1,All / Green,470,30,500 / Red,455,45,500 / All,925,75,1000",
            ["--payout-column 1", "--trials-column All"],
            CLICKS,
        ),
        (
            "converted,control,treatment / False,470,455 / True,30,45",
            ["--payout-column True", "--trials-column False"],
            {"control": 0.06, "treatment": 0.09},
        ),
        (
            "arm,events,n / aspirin,10,1000 / placebo,20,800",
            ["--trials-column n", "--better lower"],
            {"aspirin": 0.01, "placebo": 0.025},
        ),
        (
            "arm,wins,draws,losses / a,10,5,5 / b,2,4,4",
            ["--payout-column wins", "--win wins"],
            {"a": 0.5, "b": 0.2},
        ),
        (
            "Datum;Titel;Aufrufe;Klicks / 01.03.2024;Rot;100;4 / 01.03.2024;Blau;150;7"
            " / 02.03.2024;Rot;100;6 / 02.03.2024;Blau;50;9",
            ["--machine-column Titel", "--trials-column Aufrufe"],
            {"Rot": 0.05, "Blau": 0.08},
        ),
        (
            "variant,stars,people / A,1,10 / A,5,30 / B,1,20 / B,5,20",
            ["--payout-column stars", "--count-column people"],
            {"A": 4, "B": 3},
        ),
        (
            "A,B / hit,wide / wide,wide / hit,hit / wide,wide",
            ["--layout columns", "--win hit"],
            {"A": 0.5, "B": 0.25},
        ),
        (
            "A,hit / B,wide / A,wide / B,wide / A,hit / B,hit",
            ["--first-row data", '--machine-column "Column 1"', "--win hit"],
            {"A": 2 / 3, "B": 1 / 3},
        ),
        (
            "campaign_id,gender,clicked / 916,M,0 / 936,F,1 / 916,F,0 / 936,M,0",
            ["--machine-column campaign_id", "--payout-column clicked"],
            {"916": 0, "936": 0.5},
        ),
        (
            "ad,shown,clicks / A,100,4 / B,100,6 / Total,180,9",
            ["--totals skip"],
            {"A": 0.04, "B": 0.06},
        ),
    ],
)
def test_each_question_leads_on_to_the_right_means(read, text, answers, expected):
    reading = Reading()
    for options in answers:
        with pytest.raises(AmbiguousData) as caught:
            read(text, reading)
        reading = next(
            a.reading for a in caught.value.answers if options in a.reading.options(reading)
        )
    table = read(text, reading)
    assert means(table) == pytest.approx(expected)
    assert means(read(text, table.reading)) == means(table)


@pytest.mark.parametrize(
    ("text", "reading", "expected"),
    [
        (TALLY, Reading(wins=("click",)), CLICKS),
        (TALLY, Reading("Variant", "Result", wins=("Click",), count_column="count"), CLICKS),
        (TALLY, Reading("Variant", "Result", "Count", "counts", wins=("Click",)), CLICKS),
        (TALLY, Reading(payout_column="Count"), {"Green": 250, "Red": 250}),
        (COVARIATE, Reading(wins=("better",)), THIRDS),
        (GRADES, Reading(wins=("Some", "Marked")), {"A": 0.4, "B": 0.8}),
        (GRADES, Reading(wins=("Marked",), leave_out=("None",)), {"A": 0.25, "B": 0.5}),
        (LETTERS, Reading("shelf", "sold", first_row="names"), {"a": 2 / 3, "p": 2 / 3}),
        ("arm,code / a,1 / a,2.0 / b,2 / b,-9", Reading(wins=("2",)), {"a": 0.5, "b": 0.5}),
        ("arm,kg / a,1 / a,2 / b,2 / b,-9", Reading(leave_out=("−9",)), {"a": 1.5, "b": 2}),
        ("arm,kg / a,1 / b,2 / test,7", Reading(leave_out=("Test",)), {"a": 1, "b": 2}),
        (",Drug,Placebo / better,20,10 / same,10,20", Reading(wins=("better",)), THIRDS),
        (",better,same / Drug,20,10 / Placebo,10,20", Reading(wins=("better",)), THIRDS),
        ("A,B,n / 1,0,3 / 0,0,1", Reading(count_column="n"), {"A": 0.75, "B": 0}),
        (
            "arm,survived,died / a,30,10 / b,20,20",
            Reading("arm", "died", "survived", better="lower"),
            {"a": 0.25, "b": 0.5},
        ),
        ("ad,shown,clicks / -,-,- / A,10,1 / B,10,2", None, {"A": 0.1, "B": 0.2}),
        (
            "Shell,Total,BP / 1,0,1 / 0,1,1",
            Reading(layout="columns"),
            {"Shell": 0.5, "Total": 0.5, "BP": 1},
        ),
        ("advertisement_id,action / B,1 / B,0 / A,0", None, {"A": 0, "B": 0.5}),
        ("ad,kg / A,1 / A,#SPILL! / A,#NV / B,2 / B,Err:502 / B,#¡VALOR!", None, {"A": 1, "B": 2}),
        (f"ad,kg,notes / A,1,{'x' * 140_000} / B,2,", None, {"A": 1, "B": 2}),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_choices_are_obeyed_with_no_more_questions(read, text, reading, expected):
    assert means(read(text, reading)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "reading", "cause"),
    [
        (TALLY, Reading(wins=("Clik",)), "“Clik”"),
        (TALLY, Reading("Variant", "Result", wins=("Click", "Tap")), "No payout is “Tap”"),
        ("ad,shown,clicks / A,9,1 / B,9,2", Reading(wins=("yes",)), "“yes”"),
        ("A,B / 1,0 / 0,0", Reading(wins=("yes",)), "No payout is “yes”"),
        (UNKNOWN, Reading(leave_out=("U", "X")), "No payout and no machine is “X”"),
        ("ad,shown,clicks / Red,,40 / B,9,2 / C,9,3", None, "Row 2 has nothing under “shown”"),
        ('arm,result / a,good / b,bad / "a,good / b,bad', None, "Row 4 has a quotation mark"),
        ("shop_id,kg / 7,1.5 / 9,2", None, "--machine-column shop_id"),
        ("A,B / 1,0", Reading(encoding="klingon"), "“klingon” is no encoding"),
        (
            "arm,kg,n / a,1,9000000000 / a,2,1 / b,3,1",
            Reading("arm", "kg", count_column="n"),
            "at most 10,000,000",
        ),
    ],
)
def test_what_cannot_be_obeyed_is_refused(read, text, reading, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read(text, reading)
    assert not isinstance(caught.value, AmbiguousData)


def test_a_win_that_two_columns_hold_settles_neither(read):
    with pytest.raises(AmbiguousData, match="--machine-column hed"):
        read("hed,click / 1,0 / 2,1 / 1,1 / 2,1", Reading(wins=("1",)))


def test_a_machine_that_never_wins_is_kept(read):
    table = read("A,B,C / hit,off,off / off,hit,off", Reading(layout="columns", wins=("hit",)))
    assert means(table) == {"A": 0.5, "B": 0.5, "C": 0}


def test_a_huge_tally_of_wins_stays_counts(read):
    text = "ad,clicked,n / A,yes,2000000000 / A,no,6000000000 / B,yes,1 / B,no,9"
    table = read(text)
    assert (table.counts, table.means, table.payouts) == ((8 * 10**9, 10), (0.25, 0.1), None)


@pytest.mark.parametrize("rows", ["Shell,T,BP", "BP,Shell,T", "T,BP,Shell"])
def test_a_machine_called_total_that_is_no_sum_is_kept(read, rows):
    full = {"Shell": "Shell,1000,10", "T": "Total,1000,30", "BP": "BP,1000,20"}
    table = read(" / ".join(["brand,shown,clicks", *map(full.get, rows.split(","))]))
    assert means(table) == {"Shell": 0.01, "Total": 0.03, "BP": 0.02}


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"arm,{name} / a,1 / a,0 / b,0"
            for name in [
                "died",
                "Deaths",
                "mortality",
                "cost",
                "latency_ms",
                "waitTime",
                "n_errors",
                "churned",
                "Kosten",
                "responsetime",
                "defects",
            ]
        ),
        "cost A,cost B / 1.5,2 / 3,5",
        "Response time by server /  / east,west / 20.5,31 / 22,35.5",
        "east,west / (ms),(ms) / 20.5,31 / 22,35.5",
        "server,metric,value / a,latency,20 / a,latency,22 / b,latency,30",
    ],
)
def test_something_bad_is_asked_about(read, text):
    with pytest.raises(AmbiguousData, match="Which is better"):
        read(text)
    lower, higher = (read(text, Reading(better=better)) for better in ("lower", "higher"))
    assert (lower.better, higher.better) == ("lower", "higher")
    assert lower.means == higher.means and "Lower is better." in lower.summary


@pytest.mark.parametrize("name", ["sentiment", "clicked", "survived", "spent", "estimate"])
def test_anything_else_is_better_when_higher(read, name):
    assert read(f"arm,{name} / a,1 / a,0 / b,0").better == "higher"


def test_the_question_says_which_way_a_win_points(read):
    with pytest.raises(AmbiguousData, match="how often “stroke” is “no”"):
        read("arm,stroke / a,yes / a,no / b,no", Reading(wins=("no",)))


def test_a_wide_table_lists_each_column_once(read):
    with pytest.raises(AmbiguousData) as caught:
        read(WIDE)
    lines = str(caught.value).splitlines()
    assert len(lines) <= 14 and "--payout-column" not in "".join(lines[1:])


def test_unused_columns_are_named(read):
    table = read("variant,segment,converted / A,new,1 / A,old,0 / B,new,1 / B,old,1")
    assert (table.used_columns, table.unused_columns) == (("variant", "converted"), ("segment",))
    assert "Not used: “segment”." in table.summary
    assert table.summary.endswith("The file's averages are taken as the truth.")


@pytest.mark.parametrize(
    "call",
    [
        lambda: read_data(None),
        lambda: read_data([]),
        lambda: read_data([None]),
        lambda: read_data("a.csv", "columns"),
        lambda: Reading(better="less"),
        lambda: Reading(wins="yes"),
    ],
)
def test_a_wrong_argument_is_an_input_error(call):
    with pytest.raises(InputError):
        call()


def random_table(rng):
    headings = [
        "arm",
        "id",
        "n",
        "clicks",
        "shown",
        "Result",
        "died",
        "x",
        "y",
        "Total",
        "",
        "rate",
        "day",
        "item_id",
        "control",
        "A",
        "B",
    ]
    kinds = [
        "0 1",
        "a b c",
        "yes no U",
        "1 2 3 40 500",
        "1.5 2.25 _ NA",
        "good bad _",
        "5% 7%",
        "Total p q r",
    ]
    columns = [rng.choice(kinds).split() for _ in range(rng.randint(2, 4))]
    rows = [[rng.choice(kind).strip("_") for kind in columns] for _ in range(rng.randint(1, 6))]
    return " / ".join(map(",".join, [rng.sample(headings, len(columns)), *rows]))


@pytest.mark.parametrize("seed", toured(range(4), 0))
def test_questions_have_several_answers_and_come_to_an_end(read, seed):
    rng = random.Random(seed)
    for _ in range(100):
        text, reading, asked = random_table(rng), Reading(), set()
        while reading not in asked:
            asked.add(reading)
            try:
                table = read(text, reading)
            except DataProblem as problem:
                assert len(problem.answers) > 1 or not isinstance(problem, AmbiguousData), text
                if not problem.answers:
                    break
                reading = rng.choice(problem.answers).reading
            else:
                assert means(read(text, table.reading)) == means(table), text
                break
        else:
            pytest.fail(f"{text} is asked the same again.")
