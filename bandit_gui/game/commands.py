"""The keys of a game, wherever one is shown."""

from functools import partial

from bandit_gui.game.controller import Controller
from bandit_gui.widgets.commands import Command, Group


def game_commands(controller: Controller, *, remote: bool = False) -> list[Command]:
    """With `remote`, a presenter's Page Down and Page Up step too."""
    playback = controller.playback

    def change_speed(steps: int) -> None:
        playback.set_speed_index(playback.speed_index + steps)

    pulls = [
        Command(
            Group.GAME,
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
        Command(Group.ROUNDS, "Play or pause", ("Space",), controller.toggle_play),
        Command(Group.ROUNDS, "Step", ("Right", "PgDown")[: 1 + remote], controller.step),
        Command(Group.ROUNDS, "Step back", ("Left", "PgUp")[: 1 + remote], controller.step_back),
        Command(Group.ROUNDS, "First round", ("Home",), lambda: controller.seek(0)),
        Command(Group.ROUNDS, "Last round", ("End",), controller.seek_end),
        Command(Group.ROUNDS, "Faster", ("+", "="), lambda: change_speed(1)),
        Command(Group.ROUNDS, "Slower", ("-",), lambda: change_speed(-1)),
        Command(
            Group.GAME, "Undo", ("Ctrl+Z",), controller.undo, lambda: bool(controller.undoable)
        ),
        Command(
            Group.GAME,
            "Redo",
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            controller.redo,
            lambda: bool(controller.redoable),
        ),
    ]
