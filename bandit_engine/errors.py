"""The errors that the engine raises on purpose."""


class InputError(ValueError):
    """Something that a user gave cannot be used. The message is written for that user."""


class PolicyError(RuntimeError):
    """A policy gave scores from which no machine can be chosen."""
