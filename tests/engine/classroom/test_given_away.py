"""Ranking a challenge by what was given away, and how much of any ranking is chance."""

import json
from functools import cache

import numpy as np
import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.challenge import OPPONENTS, Challenge
from bandit_engine.classroom.homework import homework
from bandit_engine.classroom.results_folder import read_folder
from bandit_engine.classroom.scores import RankBy, chance_ranges, rankings, usual_ranking
from bandit_engine.play.game import Game
from bandit_engine.world.machines import Machines, random_machines
from bandit_engine.world.payouts import Bernoulli
from bandit_engine.world.payouts.bernoulli import Failures
from tests.engine.classroom.test_challenge_results import book_of, hand_in

# After one loss, staying expects 1/3 of a win and switching 1/2.
TWO_ROUNDS = Challenge(Machines([0, 1]), 2, OPPONENTS[:1], 1)


def given_away_by_recursion(choices, rewards, machines, rounds):
    def after(state, machine, won):
        pulls, wins = state[machine]
        return (*state[:machine], (pulls + 1, wins + won), *state[machine + 1 :])

    def worth(state, machine, left):
        chance = (state[machine][1] + 1) / (state[machine][0] + 2)
        win, loss = (value(after(state, machine, won), left - 1) for won in (1, 0))
        return chance * (1 + win) + (1 - chance) * loss

    @cache
    def value(state, left):
        return max(worth(state, machine, left) for machine in range(machines)) if left else 0

    state, total = ((0, 0),) * machines, 0
    for played, (machine, won) in enumerate(zip(choices, rewards, strict=True)):
        total += value(state, rounds - played) - worth(state, machine, rounds - played)
        state = after(state, machine, int(won))
    return total


@pytest.fixture
def folder(tmp_path):
    games = {"Lucky": [1, 1], "Sound": [0, 1], "Stays": [0, 0], "Leaves": [1, 0], "Quits": [1]}
    for order, (name, means) in enumerate(games.items()):
        hand_in(tmp_path / f"{name}.json", name, means, order, TWO_ROUNDS)
    return tmp_path


def test_the_least_given_away_is_first_ties_share_and_resigning_has_no_grade(folder):
    header, *rows = book_of(folder, RankBy.GIVEN_AWAY).rows()
    assert header[-4:] == ("Student number", "Given away", "Ranked by", "Margin of chance")
    assert [(row[0], row[1], row[-3]) for row in rows] == [
        (1, "Lucky", 0),
        (1, "Sound", 0),
        (3, "Leaves", 0.17),  # 2/3 − 1/2.
        (3, "Stays", 0.17),
        (None, "Quits", None),
    ]
    assert {row[-2:] for row in rows} == {("given away", 0.17)}


def test_the_homework_gradebook_has_the_grade(folder):
    header, *rows = homework(read_folder(folder)).rows()
    column = header.index(f"Challenge {TWO_ROUNDS.code}: given away")
    grades = {"Lucky": 0, "Sound": 0, "Stays": 0.17, "Leaves": 0.17, "Quits": None}
    assert {row[0]: row[column] for row in rows} == grades


def test_a_grade_comes_from_the_pulls_and_knowing_the_best_machine_is_no_help(tmp_path):
    challenge, path = Challenge(Machines([0.1, 0.2, 0.3]), 8, OPPONENTS[:1], 2), tmp_path / "a.json"
    person = hand_in(path, "Told", [0.3] * 8, 5, challenge).person
    path.write_text(json.dumps(json.loads(path.read_text()) | {"given_away": 0}))
    [place] = book_of(tmp_path, RankBy.GIVEN_AWAY).places
    right = given_away_by_recursion(person.choices[:8], person.rewards[:8], 3, 8)
    assert place.result.attempt.regret == 0 and right > 0.3
    assert place.given_away == round(right, 2)


def test_beyond_reach_there_is_no_grade(tmp_path):
    challenge = Challenge(Machines([0, 0, 0, 0, 0, 1]), 2, OPPONENTS[:1], 1)
    hand_in(tmp_path / "a.json", "A", [1, 1], 1, challenge)
    assert rankings(challenge) == ["winnings", "regret"] and not challenge.grading
    assert book_of(tmp_path).rows()[1][-3:-1] == (None, "winnings")
    with pytest.raises(InputError, match="solved only up to"):
        book_of(tmp_path, RankBy.GIVEN_AWAY)


def test_no_challenge_has_machines_where_lower_is_better():
    with pytest.raises(InputError, match="no room"):
        Challenge(Machines([0.2, 0.6], Failures()), 10, OPPONENTS[:1], 1)


def test_only_drawn_means_are_ranked_by_given_away_at_first():
    drawn = random_machines(4, Bernoulli(), 7)
    cases = (drawn, 30), (drawn, 31), (Machines([0.2, 0.6]), 30)
    usual = [usual_ranking(Challenge(means, rounds, OPPONENTS[:1], 7)) for means, rounds in cases]
    assert usual == ["given away", "winnings", "winnings"]


def test_chance_is_measured_on_the_deal_that_the_class_meets():
    challenge = Challenge(Machines([0.3, 0.5, 0.7]), 12, OPPONENTS[:1], 3)
    deal = []
    for machine in range(3):
        game = Game(challenge.setup(1))
        for _ in range(12):
            game.pull(game.setup.order.index(machine))
        deal.append(game.person.rewards[:12].tolist())
    dice, regrets = np.random.default_rng(1), []
    for _ in range(1000):
        pulls, wins = np.zeros(3, int), np.zeros(3)
        for _ in range(12):
            machine = dice.beta(1 + wins, 1 + pulls - wins).argmax()
            wins[machine] += deal[machine][pulls[machine]]
            pulls[machine] += 1
        regrets.append(pulls @ [0.4, 0.2, 0])
    ranges = chance_ranges(challenge)
    assert ranges["regret"].one_rule == pytest.approx(np.quantile(regrets, [0.05, 0.95]), abs=0.21)
    assert ranges["regret"].one_machine == (0, 4.8)
    assert ranges["winnings"].one_machine == (max(map(sum, deal)), min(map(sum, deal)))
