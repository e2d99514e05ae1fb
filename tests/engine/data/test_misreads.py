"""Tables whose first plausible reading is wrong, so that it must not be taken unasked."""

import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.data import AmbiguousData, DataProblem, Reading

CLICKS = {"A": 0.06, "B": 0.09}
DEATHS = {"drug": 0.1, "placebo": 0.2}
CODES = "arm,outcome / a,1 / a,1 / a,2 / b,1 / b,2 / b,2"


def means(table):
    return dict(zip(table.names, table.means, strict=True))


def answered(read, text, answers, reading=None):
    reading = reading or Reading()
    for words in answers:
        with pytest.raises(DataProblem) as caught:
            read(text, reading)
        (reading,) = (each.reading for each in caught.value.answers if words in each.label)
    return read(text, reading)


@pytest.mark.parametrize(
    "text",
    [
        "Heart attack,Yes,No / drug,10,90 / placebo,20,80",
        ",Heart attack, / Group,Yes,No / drug,10,90 / placebo,20,80",
        "died,drug,placebo / yes,10,20 / no,90,80",
    ],
)
def test_counts_of_yes_are_of_what_the_corner_or_the_title_names(read, text):
    with pytest.raises(AmbiguousData, match=r"how often “(Heart attack|died)” is “[Yy]es”"):
        read(text)
    table = answered(read, text, ["Lower"])
    assert (means(table), table.better) == (DEATHS, "lower")


@pytest.mark.parametrize("name", ["status", "nausea", "hospitalised", "rank", "overleden", "óbito"])
def test_more_that_may_be_bad_is_asked_about(read, name):
    with pytest.raises(AmbiguousData, match="Which is better"):
        read(f"arm,{name} / a,1 / a,0 / b,0")


def test_one_and_two_may_be_codes_or_amounts(read):
    assert means(answered(read, CODES, ["a win is 1"])) == {"a": 2 / 3, "b": 1 / 3}
    assert means(answered(read, CODES, ["higher"])) == {"a": 4 / 3, "b": 5 / 3}
    assert means(read(CODES.replace("outcome", "reward"))) == {"a": 4 / 3, "b": 5 / 3}


@pytest.mark.parametrize("heading", ["height,weight", "Sepal.Length,Sepal.Width", "x,y", "Men,Age"])
def test_different_measures_are_not_machines_unasked(read, heading):
    text = heading + " / 170.5,70 / 160.5,61 / 183,85"
    assert answered(read, text, ["The headings do"]).means == (514 / 3, 72)


def test_one_measure_of_several_machines_is_read(read):
    assert read("weight oats,weight rye / 170.5,70 / 160.5,61").means == (165.5, 65.5)


def test_unrelated_columns_are_not_machines_for_being_too_long_to_name_any(read):
    text = " / ".join(["income,rent", *(f"{50_000 + 7 * n},{500 + n / 8}" for n in range(3_100))])
    assert answered(read, text, ["The headings do"]).names == ("income", "rent")


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("variant,converted,user_id / A,0,470 / A,1,30 / B,0,455 / B,1,45", "“user_id” says"),
        ("variant,user_id,converted / A,500,30 / B,600,54", "out of “user_id”"),
        (
            "arm,reward,wt,site / A,1,20,u / A,0,400,u / B,1,45,u / B,0,400,u"
            " / A,1,10,v / A,0,70,v / B,0,55,v",
            "“wt” says",
        ),
        (
            "arm,reward,dose,people / A,1,5,20 / A,0,5,400 / B,1,5,45 / B,0,5,401"
            " / A,1,9,10 / A,0,9,70 / B,0,9,54",
            "“people” says",
        ),
        ("line,ok,flagged / A,470,30 / B,455,45", "“flagged” against “ok”"),
        ("group,0,1 / A,470,30 / B,455,45", "“1” against “0”"),
        ("group,False,True / A,470,30 / B,455,45", "“True” against “False”"),
        ("clinic,patients,referrals / A,500,30 / B,500,45", "“referrals” out of “patients”"),
    ],
)
def test_counts_under_any_name_are_offered(read, text, answer):
    assert means(answered(read, text, [answer])) == pytest.approx(CLICKS)


@pytest.mark.parametrize(
    "text",
    [
        "arm,n,died,survived / A,500,470,30 / B,500,455,45",
        "arm,n,yes / A,500,30 / B,500,45",
    ],
)
def test_n_is_the_trials_and_not_a_no(read, text):
    assert means(read(text)) == CLICKS


def test_a_log_with_many_details_is_not_taken_for_a_tally(read):
    rows = (f"{'AB'[n % 2]},{int(n < 3)},{20 + 7 * n % 31},c{n % 5},d{n % 7}" for n in range(20))
    table = read(" / ".join(["arm,reward,age,city,device", *rows]))
    assert means(table) == {"A": 0.2, "B": 0.1}


def test_a_tally_of_shares_is_not_read_as_one_pull_each(read):
    text = "group,converted,proportion / A,0,0.94 / A,1,0.06 / B,0,0.91 / B,1,0.09"
    with pytest.raises(DataProblem, match="“proportion” holds shares"):
        read(text, Reading(payout_column="converted"))


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("arm,survived,died / drug,9,1 / placebo,8,2", ["“died”:", "against"]),
        ("arm,reward,cost / drug,1,0.1 / drug,0,0.1 / placebo,1,0.2 / placebo,1,0.2", ["“cost”"]),
    ],
)
def test_lower_is_not_applied_to_the_good_column_beside_a_bad_one(read, text, answers):
    assert means(answered(read, text, answers, Reading(better="lower"))) == pytest.approx(DEATHS)


def test_a_mistyped_win_is_shown_what_there_is(read):
    with pytest.raises(InputError, match=r"“Clik”.*Click, Ignore"):
        read("ad,result / A,Click / A,Ignore / B,Click", Reading(wins=("Clik",)))


@pytest.mark.parametrize("heading", ["sex,admitted", "trt,y", "T,Y", "is_new,bought"])
def test_machines_may_be_coded_0_and_1(read, heading):
    text = heading + " / 0,1 / 0,0 / 0,0 / 0,0 / 1,1 / 1,1 / 1,0 / 1,1"
    assert means(answered(read, text, [f"“{heading.split(',')[0]}”:"])) == {"0": 0.25, "1": 0.75}


@pytest.mark.parametrize("heading", ["Red,Blue", "old,new", "control,treatment", "A,B"])
def test_two_machines_that_pay_0_or_1_are_read(read, heading):
    assert read(heading + " / 0,1 / 0,0 / 1,1 / 0,1").means == (0.25, 0.75)


def test_lower_is_not_applied_to_survivors_unasked(read):
    text = "arm,outcome / a,died / a,survived / b,survived / b,survived"
    assert means(answered(read, text, ["“died”"], Reading(better="lower"))) == {"a": 0.5, "b": 0}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("variant,rate / A,0.05 / B,0.07", "no trials"),
        ("variant,clicks / A,30 / B,45", "no trials"),
        ("variant,user_id / A,907 / B,114 / A,355 / B,621", "no payouts"),
    ],
)
def test_the_only_numbers_need_not_be_payouts(read, text, cause):
    with pytest.raises(DataProblem, match=cause):
        read(text)
    assert answered(read, text, ["The payouts are in"]).names == ("A", "B")
