import contextlib
import dataclasses
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bandit_engine import UCB, InputError, Machines, Thompson, new_game, what_if
from bandit_engine.saved_games import SavedGame, describe_game, game_bytes, read_game
from tests.helpers import assert_same
from tests.tours import given_toured

SAMPLES = Path(__file__).parents[1] / "data/formats"
ROUNDS = 30
one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
policies = st.sampled_from(
    ["ucb:alpha=1", "thompson", "epsilon_greedy:decay=3", "gradient", "moss"]
)
edits = st.tuples(st.integers(0, 3), st.integers(0, 9), st.integers(1, ROUNDS))


@st.composite
def games(draw):
    payout = draw(st.sampled_from(["bernoulli", "beta", "gaussian"]))
    machines = Machines([0.2, 0.5, 0.7], payout, ["<b>x</b>", "=1+1", "老虎机"])
    mode = draw(st.sampled_from(["practice", "watch", "duel"]))
    agents, seed = draw(st.lists(policies, min_size=1, max_size=2)), draw(st.integers(0, 2**64 - 1))
    game = new_game(machines, agents, rounds=ROUNDS, seed=seed, mode=mode)
    for machine in draw(st.lists(st.integers(0, 2), min_size=20, max_size=ROUNDS)) * (
        mode != "watch"
    ):
        game.pull(machine)
    for kind, player, round_number in draw(st.lists(edits, max_size=3)):
        game.seek(game.last_round)
        edit = (
            what_if.force_pull,
            what_if.change_payout,
            what_if.change_parameters,
            what_if.take_over,
        )[kind]
        player %= len(game.players)
        if kind != 2 or game.players[player].policy:
            with contextlib.suppress(InputError):
                edit(game, player, round_number, (1, 1, UCB(alpha=0.1), Thompson(a=2))[kind])
    game.seek(game.last_round)
    return game


def worked_out(fields):
    return {name: value() if name == "costs" else value for name, value in fields}


def history(game):
    """All that the screen could show, at every round and through every player's eyes."""
    game.seek(game.last_round)
    shown = []
    for cursor in [game.round] if game.hidden else range(0, game.last_round + 1, 3):
        game.seek(cursor)
        shown += [
            dataclasses.asdict(game.snapshot(p, reveal=True), dict_factory=worked_out)
            for p in range(len(game.players))
        ]
    return shown


def write(path, game, **options):
    path.write_bytes(game_bytes(SavedGame(game, game.round, len(game.players) - 1), **options))
    return path


@given_toured(games(), st.booleans(), quick=8, tour=40)
def test_a_game_comes_back_whole(tmp_path, game, portable):
    saved = read_game(write(tmp_path / "game.bandit", game, portable=portable))
    assert (saved.round, saved.followed) == (game.round, len(game.players) - 1)
    assert saved.game.setup == game.setup
    assert_same(history(saved.game), history(game))


def test_the_history_does_not_depend_on_numpys_streams(tmp_path, monkeypatch):
    game = new_game(Machines([0.4, 0.6], "beta"), ["thompson", "epsilon_greedy", "ucb"], seed=1)
    game.seek(100)
    path, expected = write(tmp_path / "game.bandit", game), history(game)
    monkeypatch.setattr(
        np.random, "default_rng", lambda seed: np.random.Generator(np.random.MT19937(seed))
    )
    # Saved again before any of it has been replayed, it must still be all there.
    again = write(tmp_path / "again.bandit", read_game(path).game)
    assert_same(history(read_game(again).game), expected)


@one_folder
@given(games(), st.data())
def test_a_damaged_copy_is_refused_or_unchanged(tmp_path, game, data):
    whole = game_bytes(SavedGame(game, 0))
    at, flip = data.draw(st.integers(0, len(whole) - 1)), data.draw(st.integers(1, 255))
    path = tmp_path / "damaged.bandit"
    path.write_bytes(whole[:at])
    with pytest.raises(InputError, match=r"damaged\.bandit: "):
        read_game(path)
    path.write_bytes(whole[:at] + bytes([whole[at] ^ flip]) + whole[at + 1 :])
    with contextlib.suppress(InputError):
        assert_same(history(read_game(path).game), history(game))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 4}, "newer Bandit Arcade"),
        ({"format": "other"}, "not a saved game"),
        ({"rounds": 10**9}, "1 to 100,000 rounds"),
        ({"rounds": 5}, "a log does not fit"),
        ({"round": 31}, "round does not fit"),
        ({"players": [7]}, "players does not fit"),
        ({"logs": [{"policy": {"name": "evil.py"}}]}, "lacks"),
        ({"logs": [{"policy": {"name": "ucb"}, "earlier": 0}]}, "a log does not fit"),
        ({"title": "x" * 50_000_000}, "too large"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_wrong_document_is_refused_with_its_cause(tmp_path, change, cause):
    game = new_game([0.4, 0.6], ["ucb"], rounds=ROUNDS, seed=1)
    game.seek(ROUNDS)
    wrong = tmp_path / "wrong.bandit"
    with (
        zipfile.ZipFile(write(tmp_path / "game.bandit", game)) as good,
        zipfile.ZipFile(wrong, "w") as bad,
    ):
        bad.writestr("game.json", json.dumps(json.loads(good.read("game.json")) | change))
        bad.writestr("0.choices", good.read("0.choices"))
    with pytest.raises(InputError, match=cause):
        read_game(wrong)


def test_an_oversized_or_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be opened"):
        read_game(tmp_path / "huge.bandit")
    with (tmp_path / "huge.bandit").open("wb") as file:
        file.truncate(1_000_000_001)
    with pytest.raises(InputError, match="too large"):
        read_game(tmp_path / "huge.bandit")


def test_the_version_1_sample_opens_as_it_was_saved():
    path = SAMPLES / "game-v1.bandit"
    saved, expected = read_game(path), json.loads((SAMPLES / "game-v1.json").read_text("utf-8"))
    assert describe_game(path) == "Practice, edited, 3 machines, round 12 of 40, 20 played"
    saved.game.seek(20)
    for player, (label, choices, rewards, scores) in enumerate(expected):
        snapshot = saved.game.snapshot(player)
        belief = snapshot.followed.belief
        assert snapshot.edited and snapshot.followed_standing.label == label
        assert snapshot.followed.choices.tolist() == choices
        assert snapshot.followed.rewards == pytest.approx(rewards, abs=1e-12)
        assert next(
            v for v in (belief.bars, belief.scores, belief.estimates) if v is not None
        ) == pytest.approx(scores)


def test_numbers_out_of_arrays_are_saved_like_any_other(tmp_path):
    one, ten, means = np.int64(1), np.int64(10), np.array([1, 1], np.float32)
    game = new_game(means, [UCB(alpha=np.float32(2))], rounds=ten, seed=np.uint64(2**63))
    game.seek(ten)
    what_if.change_payout(game, one - 1, one, np.float64(0))
    (tmp_path / "game.bandit").write_bytes(game_bytes(SavedGame(game, ten, one - 1)))
    saved = read_game(tmp_path / "game.bandit")
    saved.game.seek(saved.round)
    assert saved.game.players[0].rewards.tolist() == [0] + [1] * 9
