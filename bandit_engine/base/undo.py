"""What Undo and Redo bring back, in a game, an experiment or a lesson."""

from collections.abc import Callable
from typing import Generic, TypeVar

State = TypeVar("State")


class UndoStack(Generic[State]):
    """The states that Undo and Redo go back to, with at most `most_steps` to undo."""

    def __init__(self, most_steps: int | None = None) -> None:
        self.undoable: list[State] = []
        self.redoable: list[State] = []
        self._most_steps = most_steps
        self._gesture: object = None

    def remember(self, replaced: State, gesture: object = None) -> bool:
        """Store the state that a change replaces. False if it only continues the last gesture.

        One Undo takes back a run of changes with the same `gesture`.
        """
        if gesture is not None and gesture == self._gesture:
            return False
        self.undoable.append(replaced)
        if self._most_steps:
            del self.undoable[: -self._most_steps]
        self.redoable, self._gesture = [], gesture
        return True

    def step(self, restore: Callable[[State], State], *, back: bool) -> State | None:
        """Undo or redo, and return the state that `restore` replaced, or None if there is none."""
        source, other = (self.undoable, self.redoable) if back else (self.redoable, self.undoable)
        if not source:
            return None
        self._gesture = None
        other.append(restore(source.pop()))
        return other[-1]
