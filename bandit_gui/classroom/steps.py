"""A page that explains a task in a few steps, side by side."""

from PySide6.QtWidgets import QWidget

from bandit_gui.classroom.large_type import sparse
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column
from bandit_gui.widgets.reflow import Stacking, Wrapping


def steps_page(title: str, text: str, *steps: Card) -> QWidget:
    cards = Stacking(
        *steps, below=780, spacing=16, margins=(16, 16, 16, 40), shares=[1] * len(steps)
    )
    words = label(title, "title", centred=True), label(text, "body", wrap=True, centred=True)
    return sparse(boxed(column(STRETCH, *words, cards, STRETCH)))


def step(title: str, text: str, *offers: Button) -> Card:
    words = label(title, "heading", wrap=True), label(text, "body", wrap=True)
    return Card(column(*words, STRETCH, Wrapping(*offers, STRETCH), spacing=12, margins=[20] * 4))
