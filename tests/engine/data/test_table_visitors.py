"""Visitors from a table. Every expected value is worked out by hand from the rows shown."""

import numpy as np
import pytest

from bandit_engine.data import AmbiguousData, DataProblem, Reading

# Simpson's paradox: A pays 0.4 and 0.8, B pays 0.3 and 0.7, and A mostly met the young.
SIMPSON = "arm,segment,reward / " + " / ".join(
    f"{arm},{kind},{int(pull < wins)}"
    for kind, arm, wins, pulls in (
        ("young", "A", 12, 30),
        ("young", "B", 3, 10),
        ("old", "A", 8, 10),
        ("old", "B", 21, 30),
    )
    for pull in range(pulls)
)
AGES = "arm,age,reward / A,20,1 / B,25,0 / A,30,0 / B,35,0 / A,50,0 / B,55,1 / A,60,0 / B,65,1"
DOSES = "id,weight,sex,dose / 7,60,f,low / 8,60,F,low / 9,60,f,high / 10,82.5,m,high"


def visitors(*names, **choices):
    return Reading(visitor_columns=names, **choices)


def labels(name, **choices):
    return Reading(label_column=name, **choices)


def problem_of(read, text, reading):
    with pytest.raises(DataProblem) as raised:
        read(text, reading)
    return raised.value


def test_simpsons_paradox_comes_out_right(read):
    table = read(SIMPSON, visitors("Segment"))
    assert table.visitors.names == ("old", "young")
    assert table.visitors.shares.tolist() == [0.5, 0.5]
    assert table.visitors.means.tolist() == [[0.8, 0.7], [0.4, 0.3]]
    assert table.means == pytest.approx((0.6, 0.5))
    assert "plain averages are 0.500 and 0.600" in table.summary and "thin" not in table.summary


def test_a_column_that_reverses_the_verdict_is_pointed_out(read):
    table = read(SIMPSON)
    assert table.means == (0.5, 0.6)
    assert "“B” has the best average, yet “A” beats it for every value of “seg" in table.summary
    assert "“A” has the best average, yet “B”" in read(SIMPSON, Reading(better="lower")).summary
    assert "yet" not in read("arm,site,reward / A,x,1 / B,x,0 / A,y,1 / B,y,0").summary


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("arm,size,trials,wins / A,big,4,1 / B,big,2,2 / A,small,1,0 / B,small,1,1", {}),
        (
            "arm,size,reward,n / A,big,1,1 / A,big,0,3 / B,big,1,2 / A,small,0,1 / B,small,1,1",
            {"count_column": "n"},
        ),
        ("size,A,B / big,1,1 / big,0,1 / big,0,NA / big,0,NA / small,0,1", {}),
    ],
)
def test_other_layouts_have_visitors_too(read, text, choices):
    kinds = read(text, visitors("size", **choices)).visitors
    assert kinds.means.tolist() == [[0.25, 1], [0, 1]]
    assert kinds.counts.tolist() == [[4, 2], [1, 1]]
    assert kinds.shares[1] == (0.2 if text.startswith("size") else 0.25)


def test_a_kind_is_a_combination_and_a_blank_is_a_value(read):
    text = "day,seen,Ad 1,Ad 2 / Mon,2,1,0 / mon ,2.0,0,0 / Mon,,1,1 / ?,5,0,1"
    table = read(text, visitors("seen", "day"))
    kinds = table.visitors
    assert kinds.names == ("day Mon, seen 2", "day Mon, seen unknown", "day unknown, seen 5")
    names = "constant", "day = Mon", "day = unknown", "seen", "seen = unknown"
    assert kinds.feature_names == names
    assert kinds.features.tolist() == [[1, 1, 0, 2, 0], [1, 1, 0, 0, 1], [1, 0, 1, 5, 0]]
    assert "thin: 6 of the 6 means rest on fewer than 10 payouts" in table.summary


def test_a_continuous_column_is_refused_and_each_way_out_works(read):
    problem = problem_of(read, AGES, visitors("age"))
    assert "“age 20” never met “B”" in problem.question and "8 numbers in “age”" in problem.question
    *finer, halves, without = (read(AGES, answer.reading) for answer in problem.answers)
    assert [len(table.visitors) for table in finer] == [4, 3] and without.visitors is None
    assert halves.visitors.names == ("age under 50", "age 50 or more")
    assert halves.visitors.means.tolist() == [[0.5, 0], [0, 1]]
    assert '--cut "age=50"' in str(problem)


def test_no_cut_is_offered_where_the_machines_met_different_people(read):
    text = "arm,age,reward / A,30,1 / A,40,1 / A,50,0 / B,61,0 / B,70,0 / B,52,1"
    problem = problem_of(read, text, visitors("age"))
    assert [answer.label for answer in problem.answers] == ["Leave out “age”"]


def test_a_kind_that_missed_a_machine_is_left_out_only_on_request(read):
    text = SIMPSON + " / A,child,1"
    problem = problem_of(read, text, visitors("segment"))
    assert problem.question.startswith("“child” never met “B”")
    table = read(text, problem.answers[0].reading)
    assert table.visitors.features.tolist() == [[1, 1, 0], [1, 0, 1]]
    assert table.counts == (40, 40) and table.left_out == ("1 row of 1 kind that missed a machine",)


def test_rows_with_equal_features_are_one_kind(read):
    table = read(DOSES, labels("Dose"))
    kinds = table.visitors
    assert (table.names, table.unused_columns) == (("high", "low"), ("id",))
    assert kinds.feature_names == ("constant", "weight", "sex = f", "sex = m")
    assert kinds.features.tolist() == [[1, 60, 1, 0], [1, 82.5, 0, 1]]
    assert kinds.shares.tolist() == [0.75, 0.25]
    assert kinds.means.tolist() == [[1 / 3, 2 / 3], [1, 0]]
    assert "right for 50.0%, and the best for each kind for 75.0%" in table.summary
    comma = read(DOSES.replace(",", ";").replace(".", ","), labels("dose"), end="\r\n")
    assert comma.visitors.features.tolist() == kinds.features.tolist()
    assert read(DOSES, labels("dose", visitor_columns=["sex"])).visitors.names == ("sex f", "sex m")


def test_kinds_of_many_columns_are_numbered_as_they_come(read):
    text = "a,b,c,d,e,class / 9,0,1,2,3,x / 1,1,0,3,2,y / 9,0,1,2,3,y / 5,1,1,1,1,x"
    kinds = read(text, labels("class")).visitors
    assert kinds.names == ("Visitor 1", "Visitor 2", "Visitor 3")
    assert kinds.features[:, 1].tolist() == [9, 1, 5]
    assert kinds.means[:, 0].tolist() == [0.5, 0, 1]


def test_columns_that_only_tell_rows_apart_are_no_features(read):
    days = "Mon", "Tue.", "tue"
    rows = (
        f"P{n},{7 * n % 16},{900 + 31 * n},2024-01-{n + 1:02},{days[n % 3]},1,{n % 2}"
        for n in range(16)
    )
    table = read("who,r,record no,date,weekday,bias,class / " + " / ".join(rows), labels("class"))
    assert table.visitors.names == ("Mon", "Tue.")
    alone = read("x,class / " + " / ".join(f"{n},{n // 8}" for n in range(16)), labels("class"))
    assert alone.visitors.features[:, 1].tolist() == list(range(16))


def test_letters_that_could_mean_yes_or_no_stay_apart(read):
    kinds = read("n,ring,class / 1,n,e / 2,f,p / 3,t,e / 4,y,p", labels("class")).visitors
    assert kinds.names == ("ring f", "ring n", "ring t", "ring y")


def test_labels_may_be_counted_missing_or_left_out(read):
    text = "odour,class,n / none,e,30 / none,p,10 / foul,p,20 / foul,NA,5 / foul,odd,5"
    table = read(text, labels("class", count_column="n", leave_out=["ODD"]))
    assert table.visitors.means.tolist() == [[0, 1], [0.75, 0.25]]
    assert table.counts == (60, 60) and "1 row with no label" in table.left_out


def test_numbers_are_amounts_unless_they_are_called_codes(read):
    text = "race,class / 1,0 / 2,1 / 3,0 / 1,0 / 2,1.0 / 3,1"
    table = read(text, labels("class"))
    assert table.names == ("0", "1") and "whole numbers in “race” count as amounts" in table.summary
    coded = read(text, labels("class", code_columns=["race"])).visitors
    assert coded.features[:, 1:].tolist() == np.eye(3).tolist()


def test_a_dose_in_milligrams_is_cut_into_machines(read):
    text = "sex,mg / " + " / ".join(f"{'fm'[mg > 30]},{mg}.5" for mg in range(10, 70, 5))
    problem = problem_of(read, text, labels("mg"))
    assert isinstance(problem, AmbiguousData) and "looks like an amount" in problem.question
    assert read(text, problem.answers[0].reading).means == (1 / 3,) * 3
    table = read(text, labels("mg", cuts=["MG=50,5 20,5"]))
    assert table.names == ("under 20.5", "20.5 to under 50.5", "50.5 or more")
    assert table.means == (2 / 12, 6 / 12, 4 / 12)


def test_a_column_that_gives_the_label_away_is_questioned(read):
    rows = " / ".join(f"{n % 3},{10 + 1.5 * n},{'high' if n > 9 else 'low'}" for n in range(24))
    text = f"site,dose mg,dose class / {rows}"
    problem = problem_of(read, text, labels("dose class"))
    assert problem.question.startswith("“dose mg” gives “dose class” away")
    without, kept = (read(text, answer.reading) for answer in problem.answers)
    assert without.visitors.feature_names == ("constant", "site")
    assert "“dose mg” alone gives the label away" in kept.summary and "away" not in without.summary
    cut_elsewhere = labels("dose mg", cuts=["dose mg=15"])
    assert problem_of(read, text, cut_elsewhere).question.startswith("“dose class” gives")


def test_a_table_of_labels_is_offered_as_one(read):
    text = "petal,sepal,species / 1.4,5.1,a / 4.7,7.0,b / 1.3,4.9,a / 4.5,6.4,b"
    assert problem_of(read, text, None).answers[0].reading == labels("species")


MANY_WORDS = "town,class / " + " / ".join(f"t{n % 250},{'ab'[n % 2]}" for n in range(750))


@pytest.mark.parametrize(
    ("text", "reading", "cause"),
    [
        ("at,class / 1700000000,a / 1600000000,b", labels("class"), "“1700000000” under “at”"),
        ("age,class / 30,a / 90+,b / 41,a", labels("class"), "“90+” under “age”, which is not"),
        (MANY_WORDS, labels("class"), "251 features, and can have at most 200. “town” gives 250"),
        ("id,class / 1,a / 2,b / 3,a", labels("class"), "No column describes the visitor"),
        ("x,class / 1,a / 5,a / 3,a", labels("class"), "“class” names 1"),
        ("x,class / 1,NA / 5,? / 3,NA", labels("class"), "“class” names 0"),
        (DOSES, labels("dose", visitor_columns=["dose"]), "columns of their own"),
        (DOSES, labels("dose", better="lower"), "higher is better"),
        (DOSES, labels("dose", cuts=["weight"]), "like “age=40 65”"),
        (DOSES, labels("dose", cuts=["sex=1"]), "not a number"),
        (DOSES, labels("dos"), "no column “dos”"),
        (AGES, visitors("arm", machine_column="arm", payout_column="reward"), "the visitor too"),
        (AGES, Reading(cuts=["age=40"]), "“age” is neither"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_fault_is_named(read, text, reading, cause):
    assert cause in problem_of(read, text, reading).question


# Ages 20 to 35. A met the even ones, and pays from 28 on. B met the odd ones, and pays before.
MANY_AGES = "arm,age,reward / " + " / ".join(
    f"{'AB'[age % 2]},{age},{int((age >= 28) != age % 2)}" for age in range(20, 36)
)


def test_many_numbers_are_put_in_bands_that_are_stated_and_can_be_moved(read):
    table = read(MANY_AGES, visitors("age"))
    assert table.visitors.means.tolist() == [[0, 1], [0, 1], [1, 0], [1, 0]]
    assert table.visitors.cuts == ("age=24 28 32",) and '--cut "age=24 28 32"' in table.summary
    moved = read(MANY_AGES, visitors("age", cuts=("age=30",)))
    assert moved.visitors.means.tolist() == [[0.2, 0.8], [1, 0]] and "--cut" not in moved.summary


@pytest.mark.parametrize(
    ("cells", "features"),
    [
        (("60 kg", "72.5 KG", "NA"), [[60, 0], [72.5, 0], [0, 1]]),
        (("1 year", "2 years", "30 years"), [[1], [2], [30]]),
        (("4G", "5G", "5G"), [[1, 0], [0, 1]]),
        (("60 kg", "130 lb", "130 lb"), [[1, 0], [0, 1]]),
    ],
)
def test_numbers_with_one_unit_are_amounts(read, cells, features):
    rows = map(",".join, zip(cells, ("5 mg", "10 mg", "5 mg"), strict=True))
    table = read("seen,dose / " + " / ".join(rows), labels("dose"))
    assert table.visitors.features[:, 1:].tolist() == features
    assert table.names == ("5 mg", "10 mg")


def test_amounts_with_a_unit_are_no_ids_though_all_differ(read):
    rows = (f"{50 + 1.5 * row}kg,{'fm'[row % 2]},{row % 3}" for row in range(15))
    table = read("weight,sex,dose / " + " / ".join(rows), labels("dose"))
    assert table.visitors.feature_names == ("constant", "weight", "sex = f", "sex = m")


@pytest.mark.parametrize("so_far", [Reading(), Reading(machine_column="dose")])
def test_a_last_column_of_words_is_offered_as_the_label_when_nothing_pays(read, so_far):
    text = "sex,height,weight,dose / f,160,60,low / m,181,90,high / f,170,75,high / m,166,58,low"
    first = problem_of(read, text, so_far).answers[0]
    assert read(text, first.reading).visitors.label == "dose"
