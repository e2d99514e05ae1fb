import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from bandit_engine.arcade.first_game import first_game
from bandit_engine.arcade.ladder import RUNGS, match
from bandit_engine.arcade.record import LadderRecord
from bandit_engine.arcade.sets import SetState, outcome
from bandit_engine.base.errors import InputError
from bandit_engine.play.game_record import game_from
from bandit_engine.what_if import force_pull
from tests.engine.arcade.matches import played

SAMPLES = Path(__file__).parents[2] / "data/formats"
DICE = RUNGS[0]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ladder.json"


@pytest.fixture
def record(path):
    return LadderRecord(path)


def test_two_windows_share_a_set_and_the_next_one_starts_level(path, record):
    other = LadderRecord(path)
    for seed, window in enumerate((record, other, record, other)):
        last = played(match(DICE, seed), np.argmin, record=window)
    record = LadderRecord(path)
    assert [len(each.matches) for each in record.sets(DICE)] == [3, 1]
    assert record.sets(DICE)[0].state is SetState.LOST and not record.is_beaten(DICE)
    assert record.open_set(DICE).matches == (outcome(last),)
    assert record.sets(RUNGS[1]) == []


def test_a_replayed_seed_a_file_and_an_edit_count_for_nothing(path, record):
    first = played(match(DICE, 1), np.argmin, record=record)
    kept = path.read_bytes()
    again = played(match(DICE, 1), record=record)
    assert record.set_ending_with(DICE, outcome(again)) is None
    assert not record.note(played(match(DICE, 2)))  # Ended elsewhere, as a friend's file has.
    assert not record.note(played(match(DICE, 3), rounds=9))
    force_pull(first, 0, 3, (first.person.choices[2] + 1) % 3)
    assert not record.note(first)
    played(first_game(1), record=record)
    assert path.read_bytes() == kept


def test_a_match_that_was_left_comes_before_any_other(path, record):
    left = played(match(DICE, 1), np.argmin, rounds=9, record=record)
    record = LadderRecord(path)
    played(match(DICE, 2), record=record)
    assert record.sets(DICE) == []
    game = game_from(record.unfinished(DICE))
    assert game.person.rewards[:9].tolist() == left.person.rewards[:9].tolist()
    while game.can_pull:
        game.pull(0)
    assert record.note(game) and not record.note(game)
    assert record.tally(DICE).finished == 1 and record.unfinished(DICE) is None


@pytest.mark.parametrize("peek", ["resign", "pull"])
def test_an_earlier_copy_cannot_be_used_to_look_ahead(record, peek):
    worst = played(match(DICE, 1), np.argmin, rounds=9, record=record).person.choices[0]
    copy = played(match(DICE, 1), np.argmin, rounds=6)
    assert not record.note(copy) and record.missed_pulls(copy) == (worst,) * 3
    copy.resign() if peek == "resign" else copy.pull((worst + 1) % 3)
    assert record.note(copy)
    assert record.sets(DICE)[0].state is SetState.LOST and record.unfinished(DICE) is None


def test_resigning_loses_the_set_and_is_no_win(record):
    game = played(match(DICE, 1), rounds=14, record=record)
    game.resign()
    assert record.note(game) and record.sets(DICE)[0].state is SetState.LOST
    assert (record.tally(DICE).resigned, record.tally(DICE).wins) == (1, 0)


def test_version_1_stays_whole_beside_new_sets_and_beats_nobody(path):
    shutil.copy(SAMPLES / "ladder-v1.json", path)
    before = json.loads(path.read_text())
    record = LadderRecord(path)
    assert not record.is_empty and not record.is_beaten(DICE)
    played(match(DICE, 1), record=record)  # A seed that version 1 had too.
    after = json.loads(path.read_text())
    assert after["version"] == 2 and after["matches"] == before["matches"]
    earlier = LadderRecord(path).under_earlier_rules(DICE)
    assert vars(earlier.tally) == {"wins": 1, "losses": 1, "ties": 0, "resigned": 1, "lead": 3}
    assert (earlier.met_the_goal, earlier.better_machines, earlier.luckier) == (True, 2, 0)
    assert record.tally(DICE).played == 1
    record.reset()
    assert LadderRecord(path).is_empty


@pytest.mark.parametrize(
    ("costs", "run"), [([0, 0.1, 0.6, 0, 0], 2), ([4, 0.5, 0, 0.54, 9], 3), ([0, 0, None, 0], 2)]
)
def test_version_1_keeps_its_runs_against_the_robot(path, costs, run):
    ends = [{"lead": 1, "by_choices": -(cost or 0), "resigned": cost is None} for cost in costs]
    matches = {"bayes_optimal": dict(enumerate(ends))}
    path.write_text(
        json.dumps({"format": "bandit-arcade-ladder", "version": 1, "matches": matches})
    )
    earlier = LadderRecord(path).under_earlier_rules(RUNGS[-1])
    assert (earlier.best_streak, earlier.met_the_goal) == (run, run == 3)


def test_the_version_2_sample():
    record = LadderRecord(SAMPLES / "ladder-v2.json")
    won, begun = record.sets(DICE)
    assert (won.state, won.given_away, begun.state) == (SetState.WON, (0.9, 6.5), SetState.OPEN)
    assert (
        record.unfinished(DICE).pulls == (0, 1, 1)
        and record.under_earlier_rules(DICE).tally.wins == 1
    )


@pytest.mark.parametrize("left", [(-1, [0]), (1, [3]), (1, [0] * 15)])
def test_an_unfinished_match_that_cannot_be_played_blocks_nothing(path, left):
    body = json.loads((SAMPLES / "ladder-v2.json").read_text())
    body["unfinished"]["random"] = dict(zip(("seed", "pulls"), left, strict=True))
    path.write_text(json.dumps(body))
    record = LadderRecord(path)
    assert record.unfinished(DICE) is None
    played(match(DICE, 99), record=record)
    assert len(record.open_set(DICE).matches) == 2


def test_a_damaged_record_is_set_aside_and_an_unsaved_match_holds(path, tmp_path):
    path.write_text("{oops")
    assert LadderRecord(path).note(played(match(DICE, 1), rounds=1))
    assert (tmp_path / "ladder.unreadable.json").read_text() == "{oops"
    record, game = LadderRecord(path / "below a file"), played(match(DICE, 1), rounds=1)
    for _ in range(15):
        with pytest.raises(InputError, match="cannot be saved"):
            record.note(game)
        if game.can_pull:
            game.pull(0)
    assert record.tally(DICE).finished == 1
