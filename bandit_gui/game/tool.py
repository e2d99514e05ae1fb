"""How a teaching tool takes part in a game. NO_TOOL is the plain game."""

from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies import Policy
from bandit_engine.rounds.players import Player
from bandit_engine.world.world import World


class Tool:
    """The hooks by which a teaching tool changes a game's view and steps. These do nothing."""

    needs = ""  # Said when no player suits the tool.
    shows_truth = False
    steps_within_rounds = False

    def suits(self, policy: Policy | None) -> bool:
        return True

    def obstacle(self, world: World) -> str:
        """Why it cannot be used in that world, if it cannot."""
        return ""

    def view(self, snapshot: Snapshot, player: Player) -> Snapshot:
        """What the screen shows in place of this snapshot of the followed player."""
        return snapshot

    def restart(self) -> None:
        """Called when the cursor has jumped."""

    # These return whether the tool has handled the action itself.

    def step(self) -> bool:
        return False

    def step_back(self) -> bool:
        return False

    def pick(self, machine: int) -> bool:
        return False


NO_TOOL = Tool()
