"""The coach beside a game that a person has finished."""

from bandit_engine.arcade.coach import coach
from bandit_engine.play.game import Game
from bandit_engine.rounds.players import Player
from bandit_gui.game.controller import Controller
from bandit_gui.teach.coach import CoachPanel


class GameCoach(CoachPanel):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._judged: Player | None = None
        self.linked_round: int | None = None  # Where a remark's link last put the cursor.
        self.round_chosen.connect(self._show_round)

    @property
    def is_looking_back(self) -> bool:
        return self.isVisible() and self._controller.snapshot.round == self.linked_round

    def judge(self, game: Game) -> None:
        """Once for each line of play."""
        if game.person is not self._judged:
            self._judged, self.linked_round = game.person, None
            self.show_remarks(coach(game), game.env.setting.words)

    def _show_round(self, number: int) -> None:
        self.linked_round = number - 1
        self._controller.follow(0)
        self._controller.seek(number - 1)
