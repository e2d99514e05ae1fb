"""Built-in policies stand in for the students' files."""

import pytest

from bandit_engine.classroom.entries import Entrant, Entries, Failure
from bandit_engine.classroom.standings import STOPPED, standings
from bandit_engine.classroom.tournament import Rules, play_entry
from bandit_engine.policies import EvenSplit, ExploreThenCommit, Thompson
from bandit_engine.world.machines import Machines
from bandit_engine.world.schema import read_world

RULES = Rules(Machines([0.9, 0.5, 0.1]), rounds=200, runs=50, seed=1)
LATE = Failure("p.py", STOPPED, "p.py")


def held(rules=RULES, marks=(), **students):
    """A Failure stands for a policy that did not finish."""
    entries = Entries(tuple(Entrant(name, tuple(own)) for name, own in students.items()), ())
    outcomes = [
        each if isinstance(each, Failure) else play_entry(rules, each, lambda pulls: None)
        for each in entries.policies
    ]
    return standings(rules, entries, outcomes, marks)


def test_identical_entries_tie():
    table = held(ann=[Thompson()], bob=[Thompson()], cy=[EvenSplit()])
    assert [(each.rank, each.span) for each in table.ranked] == [(1, "1–2"), (1, "1–2"), (3, "3")]
    assert table.verdict.startswith("A tie: 2 students") and not table.with_more_runs


def test_a_lead_that_stuck_runs_could_undo_is_too_close_to_call():
    rules = Rules(Machines([0.5, 0.9]), rounds=2000, runs=100, seed=1, time_limit=7)
    table = held(rules, ann=[ExploreThenCommit(m=15)], bob=[ExploreThenCommit(m=20)])
    assert [each.result.regret for each in table.ranked] == pytest.approx([6, 8])
    assert table.verdict == "Too close to call: 2 students could be first"
    assert table.with_more_runs == Rules(rules.world, 2000, runs=500, seed=1, time_limit=35)


def test_the_lead_that_is_said_to_be_needed_is_the_one_that_wins():
    """Where one machine always pays and the other never, m pulls of each cost exactly m."""
    rules = Rules(Machines([0, 1]), rounds=400, runs=100, seed=1)

    def leading_by(lead, rules=rules):
        return held(rules, ann=[ExploreThenCommit(m=1)], bob=[ExploreThenCommit(m=1 + lead)])

    words = "One stuck run can cost 400, so in 100 runs a clear lead is at least 21."
    assert leading_by(1).lead_needed == words
    assert [len(leading_by(lead).leaders) for lead in (20, 22)] == [2, 1]
    assert leading_by(1, rules.with_runs(1)).lead_needed.endswith("in 1 run no lead is clear.")
    assert not held(
        Rules(Machines([1, 1]), 9, 9, 1), ann=[Thompson()], bob=[Thompson()]
    ).lead_needed


@pytest.mark.parametrize(
    "world",
    [
        {"means": [0.9, 0.5, 0.1], "drift": 0.002},
        {"redraw": {"count": 3, "distribution": "uniform"}},
    ],
)
def test_a_clear_winner_is_named_where_runs_have_means_of_their_own(world):
    rules = Rules(read_world(world), rounds=200, runs=100, seed=1)
    assert held(rules, ann=[EvenSplit()], bob=[Thompson()]).verdict == "bob wins"


def test_after_a_stop_the_unfinished_could_be_anywhere():
    table = held(ann=[Thompson()], bob=[EvenSplit()], cy=[EvenSplit(), LATE], di=[LATE])
    assert [(each.name, each.span) for each in table.ranked] == [("ann", "1–3"), ("bob", "2–4")]
    assert (table.verdict, table.leaders) == ("Stopped before the end", [])
    assert [row[1] for row in table.rows()[1:]] == ["ann", "bob", "cy", "di"]


def test_a_mark_that_was_stopped_changes_no_verdict():
    assert held(marks=[LATE], ann=[Thompson()], bob=[EvenSplit()]).verdict == "ann wins"


def test_one_student_does_not_win_against_themselves():
    table = held(ann=[EvenSplit(), Thompson()])
    assert (table.verdict, table.leaders) == ("Only one student could be ranked", [])
    assert table.ranked[0].result.policy == Thompson()
