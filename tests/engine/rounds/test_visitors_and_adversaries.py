"""The round serves worlds that show a visitor first, or answer the player's own pulls."""

import numpy as np
import pytest

from bandit_engine import Game, House, InputError, new_game, read_own_policy, simulate, what_if
from bandit_engine.blocks import Job
from bandit_engine.replay import record_run
from bandit_engine.rounds import players
from bandit_engine.saved_games import SavedGame, game_bytes, read_game
from bandit_engine.setups import Mode, Setup
from tests.engine.rounds.small_worlds import two_kinds
from tests.tours import toured

LINUCB = "linucb"


@pytest.fixture(autouse=True)
def short_chunks(monkeypatch):
    monkeypatch.setattr(players, "_CHUNK", 40)


# The mean and standard deviation of regret, from enumerating every history of each game.
EXACT = [
    (two_kinds(), LINUCB, 10, 1.2783810458, 0.8766546829),
    (two_kinds(), "thompson", 9, 2.2112196706, 0.7779913755),
    (House(memory=1), "greedy", 10, 3.43408203125, 2.7060678593),
    (House("twin"), "ucb", 12, 5.015625, 0.1240195927),
    (House("twin"), "thompson", 7, 1.0067882250, 1.2811222327),
    (House("twin"), "exp3", 7, 1.1099693023, 1.3784117424),
]


@pytest.mark.parametrize(
    ("world", "policy", "rounds", "mean", "sd"), toured(EXACT, EXACT[0], EXACT[2])
)
def test_games_have_the_exact_regret(world, policy, rounds, mean, sd):
    regrets = []
    for seed in range(150):
        game = new_game(world, [policy], rounds=rounds, seed=seed)
        game.seek(rounds)
        regrets.append(game.players[0].regret[rounds])
    assert np.mean(regrets) == pytest.approx(mean, abs=4 * sd / 150**0.5)


@pytest.mark.parametrize("batch", [1, 6])
def test_a_pull_is_learned_with_its_own_visitor_however_late(batch):
    game = new_game(two_kinds(batch), [LINUCB], rounds=100, seed=2)
    game.seek(100)
    [agent], visitors = game.players, game.env.visitors
    for rounds in (100, 33, 0, 71):
        seen, pulls = agent.evidence_after(rounds), np.ones((2, 2))
        told = rounds if rounds == 100 else rounds // batch * batch
        np.add.at(pulls, (agent.choices[:told], visitors[:told]), 1)
        assert np.array_equal(seen.memory["diagonal"][..., 0].T, pulls)
        assert seen.visitor == visitors[min(rounds, 99)]


def test_late_reports_of_many_runs_keep_their_visitors():
    [late] = simulate(two_kinds(20), [LINUCB], rounds=400, runs=50, seed=3)
    # Learned with the wrong visitor, it would be right six times in ten at most.
    assert late.curves.best.mean[-50:].mean() > 0.9


def test_each_player_meets_an_adversary_of_their_own():
    game = new_game(House(memory=1), ["thompson"], rounds=20, seed=4, mode="duel")
    for _ in range(20):
        game.pull(0)
    person, agent = game.players
    # From round 3 it has seen 0 follow 0, so only the other machine pays.
    assert person.payout_table[2:].tolist() == [[0, 1]] * 18 and not person.rewards[2:].any()
    assert not np.array_equal(agent.payout_table, person.payout_table)
    assert person.regret[20] == person.payout_table[:, 1].sum() - person.winnings[20]


def test_going_back_makes_an_adversary_forget():
    def played(*tries):
        game = new_game(House(memory=1), rounds=30, seed=5, mode="practice")
        for start, pulls in tries:
            game.seek(start)
            for machine in pulls:
                game.pull(machine)
        return game.person.rewards.tolist(), game.person.regret.tolist()

    turns = [1, 0] * 13
    assert played((0, [0] * 25), (4, turns)) == played((0, [0] * 4 + turns))


@pytest.mark.parametrize(
    "world", [two_kinds(), two_kinds(6), House(memory=1), House("twin"), House("twin", batch=6)]
)
def test_an_edited_game_opens_as_it_was_played(world, tmp_path):
    def history(game):
        game.seek(130)
        logs = [(p.choices, p.rewards, p.regret, p.evidence_after(97).pulls) for p in game.players]
        return [[array.tolist() for array in log] for log in logs]

    game = new_game(world, [LINUCB, "thompson"], rounds=130, seed=6)
    thompsons_rewards = history(game)[1][1]
    what_if.take_over(game, player=1, round_number=50, policy="ucb")
    played = history(game)
    assert played[2][1][:49] == thompsons_rewards[:49]
    (tmp_path / "a.bandit").write_bytes(game_bytes(SavedGame(game, round=130)))
    assert history(read_game(tmp_path / "a.bandit").game) == played


@pytest.mark.parametrize(
    "world", [two_kinds(), House(memory=1), House("twin"), House("twin", batch=4)]
)
def test_a_run_of_a_simulation_is_the_same_as_a_game(world):
    job = Job(world, "thompson", 40, 7)
    [result] = simulate(world, [job.policy], rounds=40, runs=50, seed=7)
    for run in (0, 13, 49):
        _, recording = record_run(job, 50, run)
        game = Game(Setup(Mode.WATCH, world, (job.policy,), 40, 7, run=run), [recording])
        game.seek(40)
        assert game.players[0].regret[40] == result.regrets[run]


def test_a_person_cannot_be_copied():
    with pytest.raises(InputError, match="cannot be copied"):
        new_game(House("twin"), seed=1, mode="practice")


@pytest.mark.parametrize("many", [False, True])
def test_a_students_subclass_meets_the_visitors(many, tmp_path):
    (path := tmp_path / "mine.py").write_text(
        "from bandit_engine import Policy\n"
        "class Mine(Policy):\n"
        f"    many_runs_at_once = {many}\n"
        "    def tries_each_first(self, setting): return False\n"
        "    def scores(self, seen, draws): return seen.features\n"
    )
    [result] = simulate(two_kinds(), [read_own_policy(path)], rounds=30, runs=3, seed=1)
    assert result.regret == 0


def test_a_students_class_meets_an_adversary(tmp_path):
    (path := tmp_path / "mine.py").write_text(
        "class Mine:\n"
        "    def __init__(self, n_arms): pass\n"
        "    def select_arm(self): return 0\n"
        "    def update(self, arm, reward): pass\n"
    )
    [result] = simulate(House(memory=1), [read_own_policy(path)], rounds=20, runs=8, seed=1)
    # Each of the first two rounds goes either way, and the other 18 are lost.
    assert set(result.regrets) <= {16, 18, 20}
