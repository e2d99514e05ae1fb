"""The parts of the screens that a teacher can do without."""

from enum import StrEnum


class PanelId(StrEnum):
    """The values are what settings files store: they stay when a screen retitles a panel."""

    WHY = "Why this machine"
    SCOREBOARD = "Scoreboard"
    REGRET = "Regret chart"
    TIMELINE = "Timeline"
    LAB_SETTINGS = "Settings"
    LAB_NOTICE = "What to notice"
