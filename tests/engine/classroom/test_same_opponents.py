import pytest

from bandit_engine.classroom.challenge import OPPONENTS, Challenge
from bandit_engine.play.game import Game
from bandit_engine.saved_games import SavedGame, game_bytes, read_game
from bandit_engine.world.machines import Machines
from bandit_engine.world.payouts import as_payout


@pytest.mark.parametrize("payout", ["bernoulli", "beta", "gaussian"])
def test_opponents_play_the_same_machines_in_every_order(payout, tmp_path):
    opponents = OPPONENTS[:-1] if payout == "gaussian" else OPPONENTS  # KL-UCB cannot play those.
    challenge = Challenge(Machines([0.2, 0.5, 0.5, 0.6, 0.7], as_payout(payout)), 57, opponents, 9)
    orders, plays = set(), []
    for order_seed in range(4):
        game = Game(challenge.setup(order_seed))
        for _ in range(57):
            game.pull(0)
        if order_seed % 2:  # As it is kept, with the opponents left to play again.
            (tmp_path / "kept").write_bytes(game_bytes(SavedGame(game, 57), portable=False))
            game = read_game(tmp_path / "kept").game
            game.seek(57)
        orders.add(game.setup.order)
        plays.append([(game.env.order[a.choices].tolist(), a.winnings[57]) for a in game.agents])
    assert len(orders) == 4 and all(each == plays[0] for each in plays)
