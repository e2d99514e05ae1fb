"""The Bandit Arcade window."""

from bandit_engine.base.version import __version__ as __version__
