"""How a teaching tool takes part in a game. This one, the plain game, leaves all as it is."""

from bandit_engine.play.snapshots import Snapshot
from bandit_engine.rounds.players import Player


class Tool:
    needs = ""  # Said when no player suits the tool.
    shows_truth = False
    steps_within_rounds = False

    def suits(self, player: Player) -> bool:
        return True

    def view(self, snapshot: Snapshot) -> Snapshot:
        """What the screen shows in place of this snapshot."""
        return snapshot

    def restart(self) -> None:
        """The cursor has jumped."""

    # These return whether the tool has dealt with the intent itself.

    def step(self) -> bool:
        return False

    def step_back(self) -> bool:
        return False

    def pick(self, machine: int) -> bool:
        return False
