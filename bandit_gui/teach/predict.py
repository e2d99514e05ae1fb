"""Predict: the class guesses the next pull, and then sees the answer with its reason."""

from dataclasses import replace
from functools import partial
from itertools import takewhile

from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_engine.base.wording import counted
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.rounds.players import Player
from bandit_engine.teach.prediction import GuessResult, PredictionQuestion
from bandit_gui.game.controller import Controller
from bandit_gui.game.growing_label import GrowingLabel
from bandit_gui.game.slide_plan import Need
from bandit_gui.teach.panel import TeachingTool, ToolPanel
from bandit_gui.teach.redraw_bars import RedrawBars
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import RIGHT
from bandit_gui.widgets.formula import Formula
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.layouts import STRETCH, boxed, row
from bandit_gui.widgets.look import look

_MANY_REDRAWS = 10_000  # Enough to put a share within about one point of its chance.
_SINGLE_REDRAWS = 50  # Up to here, each count of redraws carries on from the one before.


class Predict(TeachingTool):
    """The tool that hides an agent's next pull, takes a click as a guess, and keeps score."""

    needs = "Add an agent to predict its pulls."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.takes_guesses = True  # Or else it only offers Thompson's redraws.
        self.shows_chances = True  # Thompson's, and the bars that compare redraws with them.
        self.question: PredictionQuestion | None = None
        self.verdict: GuessResult | None = None
        self._asked_of: tuple[Player, int] | None = None
        # A round counts once. Stepping back to one whose answer is known changes nothing.
        self._right: dict[tuple[Player, int], bool | None] = {}

    @property
    def tally(self) -> tuple[int, int]:
        """Right guesses, and all guesses."""
        guesses = [right for right in self._right.values() if right is not None]
        return sum(guesses), len(guesses)

    @property
    def streak(self) -> int:
        """The latest right guesses in a row. Unlike their total, it does not grow by luck."""
        return len(list(takewhile(bool, reversed(self._right.values()))))

    def view(self, snapshot: Snapshot, player: Player) -> Snapshot:
        cursor = snapshot.round
        if (player, cursor) != self._asked_of:
            self._asked_of, self.verdict, self.question = (player, cursor), None, None
            author = player.author_of(cursor)
            move = author.move(author.evidence_after(cursor), cursor)
            if move and snapshot.followed.next_choice is not None:
                self.question = PredictionQuestion(author, move)
        if self.question is None:
            return snapshot
        # Working out Thompson's chances takes longer than a frame, so they wait for a pause.
        with_chances = self.shows_chances and not self._controller.busy
        asked = self.question.asked(snapshot, with_chances=with_chances)
        if self.verdict is None:
            return replace(asked, can_pull=True)
        return replace(snapshot, followed=replace(snapshot.followed, notes=asked.followed.notes))

    def pick(self, machine: int) -> bool:
        self._controller.pause()
        if not self.takes_guesses:
            self._controller.tell("Here the draws choose. Press Redraw.")
        elif self.question and self.verdict is None:
            verdict = self.question.judge(machine)
            self._answer(verdict, verdict.right)
        elif self.question:
            self._controller.next_round()
        return True

    def step(self) -> bool:
        if self.takes_guesses and self.question and self.verdict is None:
            self._answer(self.question.answer(), None)
            return True
        return False

    @property
    def redraws(self) -> int:
        return int(self.question.redraw_wins.sum()) if self.question else 0

    def redraw(self, times: int) -> None:
        """Draw again. That puts away a shown answer, whose draws these no longer are."""
        if self.question:
            self.verdict = None
            self.question.redraw(times)
            self._controller.publish()

    def show(self, *, answered: bool, redraws: int) -> None:
        """Put this round's question as it is after so many redraws, with or without its answer."""
        if redraws != self.redraws or (self.verdict and not answered):
            self._asked_of = None
            self._controller.publish()
            if self.question and self.question.can_redraw:
                for times in [1] * redraws if redraws <= _SINGLE_REDRAWS else [redraws]:
                    self.question.redraw(times)
        if not (answered and self.step()):
            self._controller.publish()

    def _answer(self, verdict: GuessResult, right: bool | None) -> None:
        assert self._asked_of is not None
        self.verdict = verdict
        self._right.setdefault(self._asked_of, right)
        self._controller.publish()


class PredictPanel(ToolPanel[Predict]):
    """The card of Predict: the question, its answer and the tally."""

    tool_kind = Predict
    name = "Predict"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.tally = FittedLabel(13, ink="muted")
        self.verdict = GrowingLabel(20, lines=2, bold=True, ink="gold")
        self.formula = Formula(200, 48, 18)
        self.sentence = GrowingLabel(20, lines=4)
        self.verdict.largest = 38
        self.bars = RedrawBars()
        self.next = Button("", controller.step, "primary")
        once = Button(
            "Redraw", partial(self._redraw, 1), tip="Draw again without playing the round"
        )
        self._redraws = boxed(
            row(once, Button(f"× {_MANY_REDRAWS:,}", partial(self._redraw, _MANY_REDRAWS)), STRETCH)
        )
        self.set_body(
            self.tally,
            self.verdict,
            self.formula,
            self._redraws,
            self.bars,
            self.sentence,
            row(STRETCH, self.next),
        )
        controller.paused.connect(self._refresh)

    def fit_slide(self) -> list[QWidget]:
        self.heading.addWidget(self.tally)
        self.tally.setAlignment(RIGHT)
        self.sentence.steady = True
        self.formula.fit_slide()
        return [*super().fit_slide(), self._redraws, self.next]

    def slide_need(self) -> Need:
        policy = self.controller.snapshot.followed_standing.policy
        return Need(250) if policy and policy.samples_posterior else Need(225, in_column=310)

    def show_tool(self, tool: Predict, snapshot: Snapshot) -> None:
        question, why = tool.question, snapshot.followed.explanation
        right, guesses = tool.tally
        title = "Predict" if tool.takes_guesses else "The draws for"
        self.title.setText(f"{title} round {snapshot.round + 1:,}" if question else "Predict")
        self.tally.setVisible(tool.takes_guesses)
        no_guess = "" if self.on_slide else "No guess yet"
        self.tally.setText(f"{right} of {guesses} right so far" if guesses else no_guess)
        who = snapshot.followed_standing.short_label
        if question is None:
            verdict, sentence = "No round is left to predict.", "Go back to an earlier one."
        elif not tool.takes_guesses:
            verdict, sentence = "The highest draw wins.", _about_draws(tool, snapshot)
        elif tool.verdict and why:
            verdict, sentence = tool.verdict.sentence, why.sentence
        else:
            words = snapshot.setting.words
            verdict = f"Which {words.machine} will {who} {words.to_pull}?"
            sentence = _how_to_guess(tool, snapshot, by_click=not self.on_slide)
        self.verdict.setText(verdict)
        # In the projector view the question takes the room that its answer will need.
        policy = QSizePolicy.Policy
        fills = look().least_type and not tool.verdict and not self.on_slide
        self.verdict.setSizePolicy(policy.Expanding, policy.Expanding if fills else policy.Fixed)
        self.sentence.largest = 26 if fills else 20
        self.sentence.setText(sentence)
        self.formula.set_tex(why.formula if why else "")
        self.formula.setVisible(why is not None)
        redrawn = tool.shows_chances and tool.redraws > 0 and tool.verdict is None
        self._redraws.setVisible(question is not None and question.can_redraw)
        self.sentence.set_lines(2 if redrawn else 4)
        self.bars.setVisible(redrawn)
        if redrawn and question and question.chances is not None:
            self.bars.show_wins(question.redraw_wins, question.chances, snapshot.setting)
        self.next.setVisible(tool.takes_guesses)
        self.next.setText("Next round" if tool.verdict else "Show the answer")
        self.next.setEnabled(
            bool(question) and not (tool.verdict and snapshot.round == snapshot.last_round)
        )
        self.say(f"{verdict} {sentence}")

    def _redraw(self, times: int) -> None:
        if self.tool:
            self.tool.redraw(times)

    def _refresh(self) -> None:
        if self.tool:
            self.controller.publish()


def _how_to_guess(tool: Predict, snapshot: Snapshot, *, by_click: bool) -> str:
    seen, machine = snapshot.followed, snapshot.setting.words.machine
    how = f"Click your guess, or press its number. Any tied {machine} is right." if by_click else ""
    if not (tool.question and tool.question.can_redraw):
        plus = snapshot.setting.direction.plus
        adding = f"Under each {machine} is its {seen.belief.estimate_name} {plus} its bonus. "
        return adding + how if any(seen.notes) else how
    if tool.redraws:
        return _about_draws(tool, snapshot)
    if not tool.shows_chances:
        return how
    return f"{how} Under each {machine} is its chance of being chosen.".lstrip()


def _about_draws(tool: Predict, snapshot: Snapshot) -> str:
    redraws, machine = tool.redraws, snapshot.setting.words.machine
    if not tool.shows_chances:
        if redraws:
            return f"{counted(redraws, 'redraw')} so far. The diamonds mark the latest."
        return f"Under each {machine} is its posterior."
    if redraws:
        return f"Bars: the shares of {counted(redraws, 'redraw')}. Marks: the chances."
    return f"Under each {machine} is its chance of being the best."
