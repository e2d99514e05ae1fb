"""The keys of a game, wherever one is shown."""

from functools import partial

from bandit_gui.game.controller import Controller
from bandit_gui.widgets.commands import Command


def game_commands(controller: Controller, *, remote: bool = False) -> list[Command]:
    """With `remote`, a presenter's Page Down and Page Up step too."""
    playback = controller.playback

    def change_speed(steps: int) -> None:
        playback.set_speed_index(playback.speed_index + steps)

    pulls = [
        Command(
            "Game",
            f"Pull machine {number}",
            (str(number % 10),),
            partial(controller.pull, number - 1),
            in_menu=False,
            help_title="Pull machine 1 to 10",
        )
        for number in range(1, 11)
    ]
    return [
        *pulls,
        Command("Rounds", "Play or pause", ("Space",), controller.toggle_play),
        Command("Rounds", "Step", ("Right", "PgDown")[: 1 + remote], controller.step),
        Command("Rounds", "Step back", ("Left", "PgUp")[: 1 + remote], controller.step_back),
        Command("Rounds", "First round", ("Home",), lambda: controller.seek(0)),
        Command("Rounds", "Last round", ("End",), controller.seek_end),
        Command("Rounds", "Faster", ("+", "="), lambda: change_speed(1)),
        Command("Rounds", "Slower", ("-",), lambda: change_speed(-1)),
        Command("Game", "Undo", ("Ctrl+Z",), controller.undo, lambda: bool(controller.undoable)),
        Command(
            "Game",
            "Redo",
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            controller.redo,
            lambda: bool(controller.redoable),
        ),
    ]
