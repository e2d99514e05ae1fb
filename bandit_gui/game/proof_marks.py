"""The look of the proof's tags, which the timeline and the ledger share."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from bandit_engine.proof import ProofView, Tag
from bandit_gui.widgets.canvas import fill_polygon, polygon
from bandit_gui.widgets.look import theme


def tag_colour(tag: int) -> str:
    colours = theme()
    players = colours.players
    return (
        colours.disabled,
        colours.text,
        players[1],
        players[4],
        players[2],
        colours.gold,
    )[tag]


def draw_failure(
    painter: QPainter, centre: QPointF, proof: ProofView, tag: Tag, size: float = 5
) -> None:
    """Draw a triangle that points up for an estimate that was too high, and else down."""
    turn = 0 if proof.is_too_high(tag) else 0.5
    fill_polygon(painter, polygon(centre, [size] * 3, turn), tag_colour(tag))
