"""Below the machines once a game has ended: what decided it, the coach, and where to go next."""

from collections.abc import Sequence
from typing import cast

from PySide6.QtWidgets import QBoxLayout, QWidget

from bandit_engine.arcade.coach import Remark
from bandit_engine.arcade.first_game import Ending
from bandit_engine.arcade.ladder import Rung
from bandit_engine.arcade.sets import MatchSet, SetState
from bandit_gui.arcade import verdict
from bandit_gui.arcade.page import set_role
from bandit_gui.arcade.reckoning import Reckoning
from bandit_gui.play.arcade_games import MatchResult
from bandit_gui.teach.coach import CoachPanel
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, column
from bandit_gui.widgets.reflow import Stacking, Wrapping


class EndingPanel(QWidget):
    """Its owner connects the buttons."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("bare")
        self.reckoning = Reckoning()
        self.reasons = [label(role="body", wrap=True) for _ in range(3)]  # The warm-up's.
        self.play = label(wrap=True)
        self.coach = CoachPanel()
        # Or its advice to try a machine looks foolish beside that machine's true chance.
        self._caveat = label("The coach goes only by what you had seen then.", "muted", wrap=True)
        remarks = cast(QBoxLayout, self.coach.layout())
        remarks.addWidget(self._caveat)
        remarks.addStretch(1)
        parts = label("Choices and luck", "heading"), self.reckoning, *self.reasons, self.play
        told = column(*parts, STRETCH, spacing=6, margins=self.coach.MARGINS)
        both = Stacking(told, self.coach, below=600, shares=(1, 1), spacing=0)
        self.again, self.onward = Button(""), Button("", tip="Key: N")
        self.review = Button("Review", tip="Go to the turning point. Key: V")
        self.thinking = Button("How did it think?", tip="Key: H")
        self.lesson = Button("Take the first lesson")
        buttons = self.again, self.onward, self.review, self.thinking, self.lesson
        for button in buttons:
            button.setObjectName("large")
        self.setLayout(column(both, Wrapping(STRETCH, *buttons, STRETCH), spacing=2))

    def show_warm_up(self, ending: Ending) -> None:
        for line, sentence in zip(self.reasons, ending.sentences, strict=True):
            line.setText(sentence)
        self._show_only(*self.reasons, self.lesson, self.onward)
        self.onward.setText("Play an opponent")
        self._offer("Play again", moves_on=True)

    def show_match(self, result: MatchResult, played: MatchSet | None, then: Rung | None) -> None:
        """`played` is the set that it belongs to, and `then` the next opponent."""
        state, shown = played.state if played else None, list[QWidget]()
        self.play.setText(verdict.play_in_words(result))
        if not result.outcome.resigned:
            self.reckoning.show_result(result)
            shown.append(self.reckoning)
        if result.rounds:
            shown += [self.play, self.review, self.thinking]
        if then and state is not SetState.OPEN:
            self.onward.setText(f"Next: {then.name}")
            shown.append(self.onward)
        self._show_only(*shown)
        again = "Next match" if state is SetState.OPEN else "Rematch"
        self._offer(again, moves_on=then is not None and state is SetState.WON)

    def show_remarks(self, remarks: Sequence[Remark]) -> None:
        self.coach.show_remarks(remarks)
        self._caveat.setVisible(any(each.kind.blames for each in remarks))

    def in_words(self) -> str:
        """What decided the game, for a screen reader."""
        lines = [line.text() for line in (*self.reasons, self.play) if not line.isHidden()]
        bars = [] if self.reckoning.isHidden() else [self.reckoning.accessibleName()]
        return " ".join([*bars, *lines])

    def _show_only(self, *shown: QWidget) -> None:
        buttons = self.onward, self.review, self.thinking, self.lesson
        for part in (self.reckoning, *self.reasons, self.play, *buttons):
            part.setVisible(part in shown)

    def _offer(self, again: str, moves_on: bool) -> None:
        self.again.setText(f"{again} (R)")
        set_role(self.onward, "primary" if moves_on else "")
        set_role(self.again, "" if moves_on else "primary")
