"""Plays the arcade as a person would."""

from bandit_engine.knowledge.positions import Position


def begin_match(launch, name="Dizzy Dice", **options):
    user = launch(None, **options)
    user.click("Opponents")
    user.click(f"Play against {name}")
    return user


def coins_left(user):
    return user.game.setup.rounds - user.game.last_round


def pull(user, which, times=None):
    """The machine that `which` takes from the true means, at most until the coins run out."""
    machine = int(which(user.game.env.means_at(0)))
    for _ in range(coins_left(user) if times is None else min(times, coins_left(user))):
        user.window.arcade.table.bank.machines[machine].click()
    user.return_to_window()


def play_perfectly(user):
    game = user.game
    for now in range(game.last_round, game.setup.rounds):
        pulls = game.person.choices[:now], game.person.rewards[:now].astype(int)
        position = Position.after(*pulls, len(game.env), game.setup.rounds)
        user.window.arcade.table.bank.machines[position.best_machines[0]].click()
    user.return_to_window()
