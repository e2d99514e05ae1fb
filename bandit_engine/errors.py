"""The errors that the engine raises on purpose."""


class InputError(ValueError):
    """Something that a user gave cannot be used. The message is written for that user."""


class PolicyError(RuntimeError):
    """A policy gave scores from which no machine can be chosen."""


class WorkerError(RuntimeError):
    """A worker process ended in the middle of a simulation."""

    def __str__(self) -> str:
        return (
            "A worker process ended before its work was done, perhaps for lack of memory. "
            "Try again, or with fewer workers."
        )
