import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.exercises.sheet import read_students
from bandit_engine.exercises.table import read_table
from bandit_engine.knowledge.payout_models import (
    BinaryPayouts,
    GaussianPayouts,
)

GAUSSIAN = GaussianPayouts(sigma=1)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1200 7\n5 2", ("1", "2")),
        ("1,200 7\n5 2", ("1", "2")),
        ("\ufeffArm\tPULLS\tWins\t\r\nA\t1,200\t7\t\r\n\t\t\t\r\nB\t5\t2\t\r\n", ("A", "B")),
        ("name,wins,pulls\nA,7,1200\nB,2,5\nTotal,9,1205", ("A", "B")),
        ('"Red, big",1200,7\nBlue,5,2', ("Red, big", "Blue")),
        ("A, 1200, 7\nB, 5, 2", ("A", "B")),
        ("A;1.200;7,0\nB;5;2", ("A", "B")),
        ("Machine 1 1200 7\nMachine 2 5 2", ("Machine 1", "Machine 2")),
        ("Pulls Wins\n8 1200 7\n9 5 2", ("8", "9")),
        ("S 1200 7\nF 5 2", ("S", "F")),
        ("pulls 1200 5\nwins 7 2", ("1", "2")),
        ("\tA\tB\nWins\t7\t2\nPulls\t1200\t5", ("A", "B")),
        ("A B\nPulls 1200 5\nWins 7 2", ("A", "B")),
        ("| Arm | Wins | Losses |\n|---|---|---|\n| A | 7 | 1193 |\n| B | 2 | 3 |", ("A", "B")),
        ("Ad\tshown\tclicks\trate\nA\t1200\t7\t0.6%\nB\t5\t2\t40%", ("A", "B")),
    ],
)
def test_tables_as_people_have_them(text, names):
    table = read_table(text, BinaryPayouts())
    assert (table.names, table.pulls, table.wins, table.t) == (names, (1200, 5), (7, 2), 1206)
    assert read_table(table.text, BinaryPayouts()) == table


def test_totals_may_be_negative_and_have_a_decimal_comma():
    table = read_table("3 −1,5\n2 0.25", GAUSSIAN)
    assert table.wins == (-1.5, 0.25) and read_table(table.text, GAUSSIAN) == table


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "2 to 50 machines, not 0"),
        ("5 2\n" * 51, "2 to 50 machines, not 51"),
        ("5 2\n3 4", "“3 4”: The wins must be from 0 to the pulls"),
        ("5 2\n3 0.5", "“0.5” is not a whole number"),
        ("5 2\n-3 0", "0 to 1,000,000 pulls"),
        ("5 2\n3", "as many cells"),
        ("5 2 1 1\n3 1 1 1", "then the pulls, then the wins"),
        ("10 5 3\n10 2 1", "Two machines are called “10”"),
        ("x\ty\n5\t2\n3\t1", "which column is which"),
        ("Pulls\nWins", "2 to 50 machines"),
        ("Arm Pulls Wins\n5 2\n3 1", "as many cells"),
        ("9" * 30_000, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_table_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_table(text, BinaryPayouts())


def test_students_are_a_count_or_names():
    assert read_students(" 3 \n") == ("", "", "")
    assert read_students("Ada\t 17\r\n\r\nLovelace, Ada\n") == ("Ada 17", "Lovelace, Ada")
    assert read_students("4711\n4712") == ("4711", "4712")
    for text in ("", "0", "1001", "x\n" * 1001, "x" * 201):
        with pytest.raises(InputError):
            read_students(text)
