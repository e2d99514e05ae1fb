"""Free pulls, then one guess."""

import io
import json
import zipfile

import numpy as np
import pytest

from bandit_engine import (
    InputError,
    Machines,
    RecordedMachines,
    RedrawnMachines,
    new_game,
    what_if,
)
from bandit_engine.arcade.coach import coach
from bandit_engine.arcade.game_review import why_no_review
from bandit_engine.classroom.challenge import check_fit
from bandit_engine.classroom.tournament import Rules
from bandit_engine.knowledge.best_chances import best_chances
from bandit_engine.saved_games import SavedGame, game_bytes, unpack_game
from bandit_engine.setups import Mode
from bandit_engine.teach.naming_verdict import naming_verdict
from bandit_engine.world.schema import key_set_for, overridden, read_world

GOAL = {"goal": "name_the_best"}


def naming(world, policies=(), mode="practice", rounds=20, seed=1):
    world = Machines(world) if isinstance(world, list) else world
    return new_game(world.with_goal("name_the_best"), policies, mode=mode, rounds=rounds, seed=seed)


def verdict(world, pulls, guess, seed=1):
    """The pulls and the guess go by the world's own order, wherever the machines stand."""
    game = naming(world, seed=seed)
    place = game.setup.order.index
    for machine in pulls:
        game.pull(place(machine))
    game.name_best(place(guess))
    return naming_verdict(game.snapshot(), 0)


@pytest.mark.parametrize(
    ("keys", "entry"),
    [
        ({"means": [0.2, 0.4]}, "Name the best: typed means"),
        ({"means": [0.2, 0.4], "batch": 5}, "Name the best: typed means"),
        ({"redraw": {"count": 3, "distribution": "uniform"}}, "Name the best"),
        ({"data": {"counts": [10, 10], "means": [0.1, 0.3]}}, "Your own data"),
    ],
)
def test_the_goal_is_part_of_a_worlds_description(keys, entry):
    world = read_world({**keys, "goal": " Name the-Best"})
    assert world.names_the_best and world != read_world(keys) == world.with_goal("win_the_most")
    assert read_world(world.describe()) == world and world.of_run(1, 0).names_the_best
    assert key_set_for(world.describe()).title == entry
    assert overridden(world, {"means": "0.1 0.2 0.3"}).names_the_best


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (
            {"means": [0.2, 0.4], "drift": 0.1, **GOAL},
            "goal: No one machine is the best.*change|drift",
        ),
        ({"house": {"kind": "twin", "count": 2}, **GOAL}, "goal: No one machine is the best"),
        ({"means": [0.2, 0.4], "goal": "best"}, "goal: .*not name_the_best or win_the_most"),
    ],
)
def test_a_world_with_no_best_machine_says_so(keys, cause):
    with pytest.raises(InputError, match=cause):
        read_world(keys)


def test_what_goes_by_winnings_says_why_it_does_not_apply():
    game = naming([0.2, 0.8])
    for _ in range(20):
        game.pull(0)
    game.name_best(0)
    assert coach(game) == () and "pulls are free" in why_no_review(game)
    for refused, cause in (
        (lambda: check_fit(game.setup.world), "no room for a guess"),
        (lambda: Rules(game.setup.world, 10, 10, 1), "ranks by regret"),
        (lambda: naming([0.2, 0.8], ["ucb"], "watch").move_mean(0, 0.9), "must stay"),
        (lambda: naming(RecordedMachines([[1, 2], [2, 3]], replay=True)), "No one machine"),
        (lambda: naming([0.2, 0.8], rounds=1001), "1 to 1,000 rounds"),
    ):
        with pytest.raises(InputError, match=cause):
            refused()


@pytest.mark.parametrize("mode", ["practice", "duel"])
def test_nothing_is_given_away_before_the_guess_and_it_is_the_only_one(mode):
    game = naming([0, 0, 1], ["successive_rejects"], mode)
    for _ in range(20):
        game.pull(0)
    seen = game.snapshot(1, reveal=True)
    assert seen.truth is seen.open_book is seen.naming.means is None and not seen.naming.best
    assert [each.named for each in seen.naming.contenders] == [None]
    assert [(row.score, row.winnings) for row in seen.standings[1:]] == [(None, 0)]
    for refused in (lambda: game.seek(3), lambda: game.pull(1), game.resign):
        with pytest.raises(InputError):
            refused()
    game.name_best(1)
    game.seek(3)
    for refused in (
        lambda: game.name_best(2),
        lambda: game.pull(2),
        lambda: what_if.force_pull(game, 0, 1, 2),
    ):
        with pytest.raises(InputError):
            refused()
    assert game.guess == 1 and game.snapshot(reveal=True).truth.shows_costs is False


def test_agents_have_the_whole_budget_after_an_early_guess_and_in_a_saved_game():
    game = naming([0, 0, 1], ["sequential_halving", "even_split"], "duel")
    game.pull(0)
    assert unpack_game(game_bytes(SavedGame(game, 1))).game.hidden
    game.name_best(0)
    reopened = unpack_game(game_bytes(SavedGame(game, 1))).game
    reopened.seek(1)
    best = game.setup.order.index(2)
    for each in (game, reopened):
        found = [(c.pulls, c.named) for c in each.snapshot().naming.contenders]
        assert found == [(1, 0), (20, best), (20, best)]


@pytest.mark.parametrize("name", ["sequential_halving", "thompson", "exp3", "epsilon_greedy"])
def test_a_blind_guess_reopens_with_the_same_names(name):
    game = naming([0, 0, 1], [name], "duel", rounds=60)
    game.name_best(0)
    reopened = unpack_game(game_bytes(SavedGame(game, 0))).game
    assert reopened.snapshot().naming.contenders[1].named == game.setup.order.index(2)


def test_a_stored_guess_at_no_machine_is_refused():
    content = io.BytesIO()
    source = zipfile.ZipFile(io.BytesIO(game_bytes(SavedGame(naming([0, 1]), 0))))
    with source, zipfile.ZipFile(content, "w") as damaged:
        damaged.writestr(
            "game.json", json.dumps(json.loads(source.read("game.json")) | {"guess": 2})
        )
        damaged.writestr("0.choices", b"")
    with pytest.raises(InputError, match="guess"):
        unpack_game(content.getvalue())


def test_dice_settle_an_agents_tie_and_a_person_meets_shuffled_machines():
    named, first = [], []
    for seed in range(90):
        game = naming([1, 1, 1], ["even_split"], "watch", 3, seed)
        game.seek(3)
        named.append(game.snapshot().naming.contenders[0].named)
        first.append(naming([0, 0, 1], seed=seed).setup.order[0])
    for counts in (np.bincount(named), np.bincount(first)):
        assert counts == pytest.approx([30] * 3, abs=4 * 20**0.5)


def test_another_mode_keeps_only_the_agents_that_the_budget_allows():
    watch = naming([0.1, 0.2, 0.3, 0.4], rounds=6).setup.in_mode(Mode.WATCH)
    assert "sequential_halving" not in map(str, watch.agents) and watch.agents
    assert watch.in_mode(Mode.DUEL).rounds == 6


@pytest.mark.parametrize(
    ("means", "pulls", "guess", "headline", "said"),
    [
        ([0, 1], [], 1, "Right, with luck", "blind guess: 1 chance in 2"),
        ([0, 1], [], 0, "Wrong, on thin evidence", "blind guess"),
        # Beta(2, 1) beats Beta(1, 2) with chance 5/6.
        ([0, 1], [0, 1], 1, "Right, as the evidence suggested", "83%"),
        ([0, 1], [0, 1], 0, "Wrong, against the evidence", "17%"),
        ([0.999, 1], [0], 0, "Wrong, by bad luck", "67%"),
        ([0.999, 1], [0], 1, "Right, by luck", "33%"),
        ([0.999, 1], [0, 1], 1, "Right, with luck", "50%"),
        ([0, 1], [0, 1] * 10, 1, "Right, as the evidence suggested", ">99%"),
        ([0, 1, 1], [0, 1, 2], 2, "Right, with luck", "one of the 2 best"),
        ([0.5, 0.5], [0], 1, "Any name was right", "same mean"),
        (Machines([0, 9], "gaussian"), [1], 1, "Right, with luck", "until every machine has"),
        (Machines([-9, 0], "gaussian"), [0], 1, "Right, with luck", "It had no result"),
        (Machines([-9, 0, 9], "gaussian"), [0], 1, "Wrong, on thin evidence", "It had no result"),
        (Machines([-9, 0, 9], "gaussian"), [0, 1], 0, "Wrong, against the evidence", "was not the"),
    ],
)
def test_the_verdict_keeps_luck_apart_from_evidence(means, pulls, guess, headline, said):
    found = verdict(means, pulls, guess)
    assert found.headline == headline and said in f"{found.truth} {found.evidence}"


def test_lower_is_better_reverses_the_verdict():
    world = RecordedMachines([[10, 11, 12], [50, 51, 52]], better="lower", unit="days")
    low, high = (verdict(world, [0, 1] * 4, guess) for guess in (0, 1))
    assert low.headline == "Right, as the evidence suggested" and "the lowest" in low.truth
    assert high.headline == "Wrong, against the evidence" and "<1%" in high.evidence


@pytest.mark.parametrize(("better", "rare"), [("lower", 5000), ("higher", -5000), ("lower", -5000)])
def test_no_chance_is_given_that_one_rare_payout_would_overturn(better, rare):
    usual, rival = [10, 11, 12] * 100, [13, 14, 15] * 100
    if (better, rare) != ("lower", 5000):
        usual, rival = rival, usual
    world = RecordedMachines([[*usual, rare], rival], better=better)
    seems_best = int((better, rare) == ("lower", -5000))
    found = verdict(world, [0, 1] * 4, seems_best)
    assert found.headline == "Wrong, on thin evidence" and "No chance can be" in found.evidence


def test_a_gaussian_chance_is_that_of_a_difference_of_normals():
    setting = Machines([0, 0], "gaussian", sigma=1).setting(4)
    found = best_chances(setting, np.array([0, 0, 1, 1]), np.array([0.5, 1.5, -1.0, 1.0]))
    assert found.chances == pytest.approx([0.841345, 0.158655], abs=1e-3)  # Φ(1).


def test_on_drawn_means_the_stated_chance_is_how_often_a_name_is_right():
    surplus = []
    for seed in range(150):
        game = naming(RedrawnMachines(3), ["even_split"], "watch", 6, seed)
        game.seek(6)
        seen = game.snapshot().naming
        [agent] = seen.contenders
        surplus.append((agent.named in seen.best) - agent.chances().chances[agent.named])
    assert abs(np.mean(surplus)) < 4 * np.std(surplus) / 150**0.5


def test_leftover_rounds_leave_the_averages_that_decided_halvings_last_cut():
    game = naming(Machines([0, 1, 2], "gaussian"), ["sequential_halving"], "watch", rounds=11)
    game.seek(7)  # 3 × ⌊11/6⌋ + 2 × ⌊11/4⌋ rounds.
    at_the_cut = game.snapshot().followed.belief.estimates
    game.seek(11)
    assert game.snapshot().followed.belief.estimates.tolist() == at_the_cut.tolist()
