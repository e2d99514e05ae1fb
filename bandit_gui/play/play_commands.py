"""The keys of a game, wherever one is shown."""

from functools import partial

from bandit_gui.commands import Command
from bandit_gui.play.controller import Controller


def game_commands(controller: Controller) -> list[Command]:
    playback, undo = controller.playback, controller.undo_stack

    def change_speed(steps: int) -> None:
        playback.set_speed_index(playback.speed_index + steps)

    pulls = [
        Command(
            "Pull",
            f"Pull machine {number}",
            (str(number % 10),),
            partial(controller.pull, number - 1),
            in_menu=False,
        )
        for number in range(1, 11)
    ]
    return [
        *pulls,
        Command("Rounds", "Play or pause", ("Space",), controller.toggle_play),
        Command("Rounds", "Step", ("Right",), controller.step),
        Command("Rounds", "Step back", ("Left",), controller.step_back),
        Command("Rounds", "First round", ("Home",), lambda: controller.seek(0)),
        Command("Rounds", "Last round", ("End",), controller.seek_end),
        Command("Rounds", "Faster", ("+", "="), lambda: change_speed(1)),
        Command("Rounds", "Slower", ("-",), lambda: change_speed(-1)),
        Command("Game", "Undo a replaced future", ("Ctrl+Z",), undo.undo, undo.canUndo),
        Command("Game", "Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), undo.redo, undo.canRedo),
    ]
