"""The games that a student plays in one lesson, each shared by the steps of its scene."""

from collections import defaultdict

from bandit_engine.lessons.lesson import GameScene, Lesson
from bandit_engine.lessons.progress import Progress
from bandit_engine.play.game import Game


class StudentGames:
    """A student's games in one lesson, by scene."""

    def __init__(self) -> None:
        self._by_scene: dict[str, Game] = {}
        self._made_by_app: defaultdict[str, set[int]] = defaultdict(set)

    @classmethod
    def stored_in(cls, progress: Progress, lesson: Lesson) -> "StudentGames":
        games = cls()
        games._by_scene = progress.games(lesson)
        return games

    def __len__(self) -> int:
        return len(self._by_scene)

    def game_in(self, scene: GameScene) -> Game | None:
        return self._by_scene.get(scene.name)

    def made_by_app(self, scene: GameScene) -> set[int]:
        """The indices of the rounds that the app has played for the student, in this sitting."""
        return self._made_by_app[scene.name]

    def carry(self, scene: GameScene, game: Game) -> None:
        """Make this the game that the scene's other steps go on with."""
        self._by_scene[scene.name] = game
