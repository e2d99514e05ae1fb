"""The versions of a game that Undo and Redo bring back."""

from bandit_engine.play.game import Game, Version

_MOST_UNDOS = 30


class History:
    def __init__(self) -> None:
        self.undoable: list[Version] = []
        self.redoable: list[Version] = []
        self._gesture: object = None

    def remember(self, replaced: Version, gesture: object = None) -> bool:
        """One Undo takes back a run of changes with one `gesture`. False if this continues one."""
        if gesture is not None and gesture == self._gesture:
            return False
        self.undoable = [*self.undoable, replaced][-_MOST_UNDOS:]
        self.redoable, self._gesture = [], gesture
        return True

    def step(self, game: Game, *, back: bool) -> Version | None:
        """Returns the version that it sets aside, if there was a step to take."""
        source, other = (self.undoable, self.redoable) if back else (self.redoable, self.undoable)
        if not source:
            return None
        self._gesture = None
        other.append(game.restore(source.pop()))
        return other[-1]
