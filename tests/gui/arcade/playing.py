"""Plays the arcade as a person would."""


def begin_match(launch, name="Dizzy Dice", **options):
    user = launch(None, **options)
    user.click("Opponents")
    user.click(f"Play against {name}")
    return user


def pull(user, which, times):
    machine = int(which(user.game.env.means_at(0)))
    for _ in range(times):
        user.window.arcade.table.bank.machines[machine].click()
    user.return_to_window()
