"""A kept game shows the rounds that were played, whatever the dice would give now."""

from pathlib import Path

import numpy as np
import pytest

from bandit_engine import Machines, new_game, what_if
from bandit_engine.play.archive import writing
from bandit_engine.play.archive.notes import LARGE_COMMENT, Note, write_note
from bandit_engine.rounds import agents, players
from bandit_engine.saved_games import SavedGame, game_bytes, game_packer, read_game, unpack_game
from bandit_engine.world.recorded import RecordedMachines
from tests.other_dice import change_the_dice
from tests.tours import toured

ROUNDS, MEANS = 90, [0.4, 0.5, 0.6]
SAMPLES = Path(__file__).parents[1] / "data/formats"
CASES = [
    *((policy, "bernoulli") for policy in ("thompson", "epsilon_greedy", "exp3", "gradient")),
    *((policy, "bernoulli") for policy in ("greedy", "ucb", "softmax", "discounted_thompson")),
    ("thompson", "gaussian"),
    ("thompson", "beta"),
]


@pytest.fixture
def long(monkeypatch):
    """So that a few rounds are kept as thousands would be."""
    monkeypatch.setattr(players, "_CHUNK", 40)
    monkeypatch.setattr(writing, "_FEW_DRAWS", 0)


def played(policy, payout="bernoulli"):
    game = new_game(Machines(MEANS, payout), [policy], rounds=ROUNDS + 10, seed=4)
    game.seek(ROUNDS)
    return game


def kept(game):
    return game_packer(SavedGame(game, game.round), portable=False)()


def history(game):
    game.seek(ROUNDS)
    return [(list(log.choices[:ROUNDS]), list(log.rewards[:ROUNDS])) for log in game.players]


def viewpoints(game):
    for cursor in range(ROUNDS):
        game.seek(cursor)
        yield game.snapshot().followed


@pytest.mark.parametrize("version", [None, "99"])
@pytest.mark.parametrize(("policy", "payout"), toured(CASES, *CASES[:3]))
def test_a_long_game_keeps_its_rounds_and_explains_them(long, monkeypatch, policy, payout, version):
    content, before = kept(game := played(policy, payout)), history(game)
    change_the_dice(monkeypatch, version)
    assert history(played(policy, payout)) != before
    game = unpack_game(content).game
    assert history(game) == before
    [agent] = game.agents
    for index in range(ROUNDS):
        move = agent.move(agent.evidence_after(index), index)
        assert move.choice in move.candidates
    assert history(unpack_game(game_bytes(SavedGame(game, 0))).game) == before


def test_the_highest_draw_on_screen_is_that_of_the_machine_pulled(long, monkeypatch):
    content = kept(played("thompson"))
    change_the_dice(monkeypatch, "99")
    for seen in viewpoints(unpack_game(content).game):
        assert np.argmax(seen.belief.scores) == seen.next_choice
        assert f"achine {seen.next_choice + 1}" in seen.explanation.sentence


def test_a_round_that_no_draw_fits_says_so_and_shows_none(long, monkeypatch):
    content = kept(played("thompson"))
    change_the_dice(monkeypatch, "99")
    monkeypatch.setattr(agents, "_MOST_REDRAWS", 0)
    seen = list(viewpoints(unpack_game(content).game))
    lost = [each for each in seen if "were not kept" in each.explanation.sentence]
    assert lost and all(each.belief.scores is None for each in lost)
    assert not any("edit" in each.explanation.sentence for each in seen)


@pytest.mark.parametrize(("policy", "payout"), [*CASES[:2], *CASES[-2:], ("bayes_ucb", "beta")])
def test_a_short_game_keeps_its_very_words(monkeypatch, policy, payout):
    content = kept(game := played(policy, payout))
    before = [seen.explanation for seen in viewpoints(game)]
    change_the_dice(monkeypatch, "99")
    assert [seen.explanation for seen in viewpoints(unpack_game(content).game)] == before


def test_an_edit_and_the_line_that_it_replaced_stay_as_they_were(long, monkeypatch):
    game = played("thompson")
    what_if.force_pull(game, 0, 50, (game.players[0].choices[49] + 1) % 3)
    before, before_edit = history(game), list(game.players[0].before_edit.choices[:ROUNDS])
    content = kept(game)
    change_the_dice(monkeypatch, "99")
    game = unpack_game(content).game
    assert (
        history(game) == before
        and list(game.players[0].before_edit.choices[:ROUNDS]) == before_edit
    )
    game.seek(49)
    assert "An edit forced" in game.snapshot().followed.explanation.sentence


def test_a_large_file_has_room_for_long_notes_and_outlives_a_torn_one(tmp_path):
    world = RecordedMachines(np.random.default_rng(1).random((2, 6000)))
    (path := tmp_path / "a.bandit").write_bytes(kept(new_game(world, ["ucb"], seed=1)))
    for followed, size in enumerate((20_000, 5, 5)):
        assert write_note(path, Note(followed, 0, [], (b"", bytes(size))))
    old = path.read_bytes()
    assert not write_note(path, Note(9, 0, [], (b"", bytes(LARGE_COMMENT))))
    assert write_note(path, Note(3, 0, [], (b"", bytes(9000)))) and read_game(path).round == 3
    new = path.read_bytes()
    torn = range(len(new) - LARGE_COMMENT, len(new), 4001)
    assert {unpack_game(new[:at] + old[at:]).round for at in torn} == {2, 3}


@pytest.mark.parametrize("version", [2, 3])
def test_a_kept_sample_opens_at_its_note(version, monkeypatch):
    if version == 3:
        change_the_dice(monkeypatch, "99")
    saved = read_game(SAMPLES / f"game-v{version}-kept.bandit")
    saved.game.seek(1103)
    assert (saved.round, saved.followed, saved.game.last_round) == (1102, 1, 1103)
    pulls = [np.bincount(log.choices[:1103]).tolist() for log in saved.game.players]
    assert pulls == [[368, 367, 368], [29, 116, 958], [32, 44, 1027]]
