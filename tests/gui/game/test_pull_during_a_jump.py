from itertools import count
from unittest.mock import patch

from bandit_engine import new_game
from bandit_gui.game.controller import Controller


def test_a_pull_during_a_jump_lands_where_the_jump_was_going(application):
    game = new_game([0.2, 0.5, 0.8], ["ucb"], rounds=300, seed=1, mode="practice")
    for _ in range(200):
        game.pull(0)
    game.seek(0)
    game.add_agent("thompson")  # It has all of those rounds still to play.
    controller = Controller(None, game)
    with patch("time.perf_counter", count().__next__):  # Every frame is over at once.
        controller.seek(150)
    assert game.round < controller.destination == 150
    controller.pull(2)
    controller.pause()
    assert game.round == game.last_round == 151
    assert game.players[0].choices[:151].tolist() == [0] * 150 + [2]
