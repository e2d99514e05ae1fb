"""The Bandit Arcade window."""
