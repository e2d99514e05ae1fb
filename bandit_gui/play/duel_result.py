"""The end of a duel: who won, who played better if that can be told, and how the score compares."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import counted, figure
from bandit_engine.charts.chart import Chart, UprightLine
from bandit_engine.play.duel import COMPARISON_RUNS, DuelResult, comparison_scores, placing
from bandit_engine.world.payouts import Payout
from bandit_gui.game.hindsight import hindsight_rows
from bandit_gui.play.coaching import GameCoach
from bandit_gui.play.duel_words import headline, score_sheet, who_played_better
from bandit_gui.plots.chart_card import ChartCard
from bandit_gui.plots.histograms import regret_histogram
from bandit_gui.services.background import Background
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import Card, boxed, column, row
from bandit_gui.widgets.ledger import Entry, Ledger
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.notice import announce

_LANE_HEIGHT = 40  # Its name, and bars whose shape can be seen.
_AROUND_LANES = 110  # The card's title, note and axis.
_SPACING = 10


class DuelResultPanel(QWidget):
    """A duel's verdict and scores, the coach, and the person's place among the agents' runs."""

    resized = Signal()

    def __init__(self, background: Background, coach: GameCoach) -> None:
        super().__init__()
        self._background, self.coach = background, coach
        self.headline = label(role="title", wrap=True)
        self.skill = label(role="body", wrap=True)
        self.reckoning = label(role="muted", wrap=True)
        self.ledger = Ledger(pickable=False)
        self.comparison = ChartCard()
        self.offers = row()  # For what else can be done with this result.
        words = column(self.headline, self.skill, self.reckoning, spacing=2, margins=(8, 0, 8, 0))
        verdict = Card(column(words, self.ledger, self.offers, spacing=4, margins=(8, 10, 8, 8)))
        self._verdict = boxed(column(verdict, coach, spacing=_SPACING))
        parts = column(self._verdict, self.comparison, spacing=_SPACING, shares=[0, 1])
        parts.addStretch(0)
        self.setLayout(parts)
        self.scores: dict[int, Floats] = {}  # Of each opponent's runs.
        self._failure = ""

    def show_result(self, result: DuelResult, payout: Payout) -> None:
        sheet = score_sheet(result, payout)
        self._result, self._places = result, sheet.regret_decimals
        self.headline.setText(headline(result))
        self.skill.setText(who_played_better(result))
        self.skill.setVisible(bool(self.skill.text()))
        self.reckoning.setText(sheet.text)
        self.coach.setVisible(not result.guesses)  # The habit is its remark.
        entries = [
            Entry(
                row.row_label,
                figures,
                row.style_index,
                player in result.winners and result.rounds > 0,
            )
            for player, (row, figures) in enumerate(zip(result.standings, sheet.rows, strict=True))
        ]
        self.ledger.show_entries(Entry("Player", sheet.headings), entries)
        announce(self, f"{self.headline.text()}\n{self.skill.text()}")
        self.stop()
        self.scores, self._failure = {}, ""
        for player, job in enumerate(result.jobs, start=1):
            work = partial(comparison_scores, job, result.rounds)
            self._background.submit(self, work, partial(self._receive, player), self._fail)
        self._show_comparison()

    def whole_height(self) -> int:
        """What the verdict and the histogram need together, if no lane is to be squashed."""
        lanes = _LANE_HEIGHT * (len(self.ledger.rows) - 1)
        return self._verdict.heightForWidth(self.width()) + scaled(_SPACING + _AROUND_LANES + lanes)

    def show_parts(self, *, verdict: bool, comparison: bool) -> None:
        self._verdict.setVisible(verdict)
        self.comparison.setVisible(comparison)
        self.setVisible(verdict or comparison)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def stop(self) -> None:
        self._background.cancel(self)

    def _receive(self, player: int, scores: Floats) -> None:
        self.scores[player] = scores
        self._show_comparison()

    def _fail(self, message: str) -> None:
        self._failure = message
        self._show_comparison()

    def _show_comparison(self) -> None:
        result, chart = self._result, self._chart()
        in_hindsight = result.best_expected is None and not result.guesses
        self.comparison.show_chart(chart, hindsight_rows(chart) if in_hindsight else None)

    def _chart(self) -> Chart:
        result, words = self._result, self._result.setting.words
        person = result.standings[0]
        assert person.score is not None
        by_wins = result.guesses is not None
        who, yours = person.label, person.winnings if by_wins else person.score.regret
        score, better, sign = ("wins", "More", -1) if by_wins else ("regret", "Lower", 1)
        lanes = []
        for player, scores in sorted(self.scores.items()):
            place = placing(sign * yours, sign * scores, result.setting.units.span)
            ties = f", equal in {place.equal:,}" if place.equal else ""
            opponent = result.standings[player].short_label
            name = f"{better} than in {counted(place.worse, 'run')} of {opponent}{ties}"
            lanes.append((name, result.standings[player].style_index, scores))
        waiting = "" if len(lanes) == len(result.jobs) else "Playing the opponents' runs…"
        status = self._failure or waiting
        paths = ""
        if any(job.world.drift for job in result.jobs):
            paths = " Each run has a drift of its own."
        elif result.setting.kind_names:
            paths = f" Each run has {words.visitor}s of its own."
        elif any(job.world.replay for job in result.jobs):
            paths = " Each run is of the same data."
        nothing = "choice was made" if words.story else "pull was made"
        lacking = "score" if by_wins else "regret"
        whose = "Your" if person.is_you else "These" if by_wins else "This"
        return regret_histogram(
            f"{whose} {score} among {COMPARISON_RUNS:,} runs of each",
            lanes,
            marks=(UprightLine(f"{who}: {figure(yours, self._places)}", yours),) if lanes else (),
            quantity=score.capitalize(),
            axis="Wins" if by_wins else "Final regret",
            note=(status or _chance_in_score(result) + paths) if lanes else "",
            empty_text="" if lanes else status or f"No {nothing}, so there is no {lacking}.",
        )


def _chance_in_score(result: DuelResult) -> str:
    """It lies under the verdict on skill, which it may seem to contradict."""
    machines = result.setting.machines
    if result.guesses:
        return "Each run meets a house of its own. One game's score is partly chance."
    if not result.blind_guesses:
        return "No measure of skill: one game's regret is partly chance."
    guess = "No measure of skill: a blind pick"
    if result.blind_guesses == machines:
        return f"{guess} always does as well."
    times = "time" if result.blind_guesses == 1 else "times"
    return f"{guess} does as well {result.blind_guesses} {times} in {machines}."
