"""Headings and controls in proportion to a page's text, which grows with the window."""

from PySide6.QtWidgets import QWidget

from bandit_gui.widgets.look import legible, scaled

# Each size of type, as a multiple of the text's.
_PROPORTIONS = {
    'QLabel[role="title"]': 1.5,
    'QLabel[role="heading"]': 1.15,
    'QFrame#well QLabel[role="heading"]': 1.0,
    'QLabel[role="muted"]': 0.85,
    'QLabel[role="error"]': 0.85,
    "QPushButton, QLineEdit": 0.9,
}


def match_type(part: QWidget, text_size: int) -> None:
    """Size the headings, notes and controls in `part` to go with text of `text_size`."""
    rules = [
        f"{selector} {{ font-size: {scaled(legible(round(share * text_size)))}px }}"
        for selector, share in _PROPORTIONS.items()
    ]
    padding = f"{scaled(text_size / 3)}px {scaled(0.8 * text_size)}px"
    sheet = " ".join([*rules, f"QPushButton {{ padding: {padding} }}"])
    if sheet != part.styleSheet():
        part.setStyleSheet(sheet)
