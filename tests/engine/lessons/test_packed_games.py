"""A packed game's random draws are read once, and its openings stay apart."""

from zipfile import ZipFile

import numpy as np

from bandit_engine import new_game, what_if
from bandit_engine.lessons.capturing import capture_game
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.games import opening_game
from bandit_engine.saved_games import SavedGame, game_bytes, unpack_game


def test_a_packed_game_opens_as_it_was_saved_without_reading_its_draws_again(monkeypatch):
    game = new_game([0.3, 0.7], ["thompson"], rounds=30, seed=1)
    game.seek(30)
    original = game.players[0].recording()
    saved = unpack_game(game_bytes(SavedGame(game, 30)))
    scene = LessonDraft.new("Term").with_step(capture_game(saved, ())).scene(0)
    entries, read = [], ZipFile.read
    monkeypatch.setattr(ZipFile, "read", lambda it, name: entries.append(name) or read(it, name))
    for _ in range(2):
        opened = opening_game(scene)
        opened.seek(30)
        assert np.array_equal(opened.players[0].recording().choices, original.choices)
        assert np.array_equal(opened.players[0].recording().draws, original.draws)
        what_if.force_pull(opened, 0, 1, 1 - int(original.choices[0]))
        opened.seek(30)
    assert entries == ["0.choices"] * 2
