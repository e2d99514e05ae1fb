"""The errors that the engine raises on purpose."""

import traceback


class InputError(ValueError):
    """Something that a user gave cannot be used. The message is written for that user.

    >>> from bandit_engine import simulate
    >>> try:
    ...     simulate([0.6, 0.5], [])
    ... except InputError as error:
    ...     print(error)
    Give at least one policy.
    """

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the user's lines and the message, without the engine's lines."""
        own = [
            (frame, line)
            for frame, line in traceback.walk_tb(self.__traceback__)
            if not frame.f_globals.get("__name__", "").startswith(("bandit_engine", "IPython"))
        ]
        calls = traceback.StackSummary.extract(iter(own))
        return [*(f"Line {c.lineno}: {c.line}" for c in calls), f"{type(self).__name__}: {self}"]


class PolicyError(RuntimeError):
    """A policy gave scores from which no machine can be chosen."""


class WorkerError(RuntimeError):
    """A worker process ended in the middle of a simulation, or could not start."""

    def __str__(self) -> str:
        return (
            "A worker process ended before its work was done, perhaps for lack of memory. "
            "Try again, or with fewer workers."
        )


class WorkerStartError(WorkerError):
    """Worker processes could not start. Its argument is the system's error."""

    def __str__(self) -> str:
        cause = getattr(self.args[0], "strerror", None) or self.args[0]
        return f"Worker processes cannot start ({cause}). Close other programs, and try again."
