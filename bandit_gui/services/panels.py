"""The parts of the screens that a teacher can do without."""

from enum import StrEnum


class PanelId(StrEnum):
    """A panel that can be hidden. Settings files store the values, so they never change."""

    WHY = "Why this machine"
    SCOREBOARD = "Scoreboard"
    REGRET = "Regret chart"
    TIMELINE = "Timeline"
    LAB_SETTINGS = "Settings"
    LAB_NOTICE = "What to notice"
