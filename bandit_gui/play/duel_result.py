"""The end of a duel: who won, why, and how the person's regret compares."""

import math
from functools import partial

from PySide6.QtWidgets import QWidget

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import (
    counted,
    decimals_to_tell_apart,
    figure,
    listed,
    relation,
    rounded,
)
from bandit_engine.knowledge.units import Units
from bandit_engine.knowledge.words import Words
from bandit_engine.play.duel import COMPARISON_RUNS, DuelResult, comparison_regrets, placing
from bandit_engine.world.payouts import Payout
from bandit_gui.game.hindsight import best_machine_sentence, regret_definition, total_decimals
from bandit_gui.play.coaching import GameCoach
from bandit_gui.plots.chart import Chart, UprightLine
from bandit_gui.plots.chart_card import ChartCard
from bandit_gui.plots.histograms import regret_histogram
from bandit_gui.services.background import Background
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import Card, column, row
from bandit_gui.widgets.ledger import Entry, Ledger
from bandit_gui.widgets.notice import announce

Cells = tuple[str, ...]
Reckoning = tuple[str, Cells, list[Cells]]  # A sentence, the headings, and each player's figures.


class DuelResultPanel(QWidget):
    """A duel's verdict and scores, the coach, and the person's regret among the agents' runs."""

    def __init__(self, background: Background, coach: GameCoach) -> None:
        super().__init__()
        self._background, self.coach = background, coach
        self.headline = label(role="title", wrap=True)
        self.reckoning = label(role="muted", wrap=True)
        self.ledger = Ledger(pickable=False)
        self.comparison = ChartCard()
        self.offers = row()  # For what else can be done with this result.
        words = column(self.headline, self.reckoning, spacing=2, margins=(8, 0, 8, 0))
        verdict = Card(column(words, self.ledger, self.offers, spacing=4, margins=(8, 10, 8, 8)))
        self.setLayout(column(verdict, coach, self.comparison, spacing=10, shares=[0, 0, 1]))
        self.regrets: dict[int, Floats] = {}
        self._failure = ""

    def show_result(self, result: DuelResult, payout: Payout, words: Words) -> None:
        units = payout.units
        self._result, self._words, self._units = result, words, units
        self.headline.setText(_headline(result, words, units))
        finer = max(0, -math.floor(math.log10(units.span)))  # For amounts far below 1.
        totals = [round(standing.winnings, 6 + finer) for standing in result.standings]
        decimals = 0 if payout.binary else decimals_to_tell_apart(totals, least=1 + finer)
        if result.best_expected is None:
            self._places = max(total_decimals(payout), decimals)
            text, headings, cells = _against_hindsight(result, payout, self._places)
        else:
            self._places = 1 + finer
            text, headings, cells = _choices_and_luck(
                result, payout, result.best_expected, decimals
            )
        self.reckoning.setText(text)
        entries = [
            Entry(
                row.label, figures, row.style_index, player in result.winners and result.rounds > 0
            )
            for player, (row, figures) in enumerate(zip(result.standings, cells, strict=True))
        ]
        self.ledger.show_entries(Entry("Player", headings), entries)
        announce(self, self.headline.text())
        self.stop()
        self.regrets, self._failure = {}, ""
        for player, job in enumerate(result.jobs, start=1):
            work = partial(comparison_regrets, job, result.rounds)
            self._background.submit(self, work, partial(self._receive, player), self._fail)
        self._show_comparison()

    def stop(self) -> None:
        self._background.cancel(self)

    def _receive(self, player: int, regrets: Floats) -> None:
        self.regrets[player] = regrets
        self._show_comparison()

    def _fail(self, message: str) -> None:
        self._failure = message
        self._show_comparison()

    def _show_comparison(self) -> None:
        self.comparison.show_chart(self._chart())

    def _chart(self) -> Chart:
        result, words = self._result, self._words
        person = result.standings[0]
        assert person.score is not None
        who, yours = person.label, person.score.regret
        lanes = []
        for player, regrets in sorted(self.regrets.items()):
            place = placing(yours, regrets, self._units.span)
            ties = f" and tied {place.equal:,}" if place.equal else ""
            opponent = result.standings[player].short_label
            beat = "did better than" if words.sober else "beat"
            if result.jobs[0].world.is_adaptive:  # There, less regret need not mean more won.
                beat = "had less regret than"
            name = f"{who} {beat} {place.worse:,}{ties} of the runs of {opponent}"
            lanes.append((name, result.standings[player].style_index, regrets))
        waiting = "" if len(lanes) == len(result.jobs) else "Playing the opponents' runs…"
        status = self._failure or waiting
        paths = ""
        if any(job.world.drift for job in result.jobs):
            paths = ", each run with a drift of its own"
        elif any(job.world.replay for job in result.jobs):
            paths = " of the same data"
        nothing = "choice was made" if words.story else "pull was made"
        return regret_histogram(
            f"{'Your' if person.is_you else 'This'} regret among {COMPARISON_RUNS:,} runs of each",
            lanes,
            marks=(UprightLine(f"{who}: {figure(yours, self._places)}", yours),) if lanes else (),
            note=(status if lanes else "")
            or f"Regret after the same {words.round}s{paths}. Less is better.",
            empty_text="" if lanes else status or f"No {nothing}, so there is no regret.",
        )


def _choices_and_luck(
    result: DuelResult, payout: Payout, best_expected: float, decimals: int
) -> Reckoning:
    words, units = result.setting.words, payout.units
    terms = [
        (row.score.regret, row.score.luck or 0, row.winnings)
        for row in result.standings
        if row.score
    ]

    def adds_up(places: int) -> bool:
        """Whether the terms, shown with so many decimals, give every total as it is shown."""
        best = rounded(best_expected, places)
        gains = ((rounded(luck, places) - rounded(cost, places), won) for cost, luck, won in terms)
        return all(relation(best + units.merit(gain), won, decimals) == "=" for gain, won in gains)

    places = max(min(filter(adds_up, (1, 2)), default=1), decimals)
    best = f"each {words.round}'s best" if result.means_move else "the best"
    expected = figure(best_expected, places)
    brings = f"{words.pay}s {payout.with_unit(expected)}"
    if words.names_outcomes:
        brings = f"has {expected} {words.win}s"
    for_regret, for_luck = units.either(("less", "plus"), ("plus", "less"))
    text = (
        f"In {counted(result.rounds, words.round)} {best} {words.machine} {brings} on average. "
        f"Each {'total' if words.sober else 'score'} {'is' if adds_up(places) else '≈'} that, "
        f"{for_regret} the regret of the player's choices, {for_luck} {words.luck}."
    )
    # Beside good luck's plus sign, a plus on the choices would read as a good thing too.
    choices, sign = units.either(("Choices", -1), ("Regret", 1))
    cells: list[Cells] = [
        (figure(sign * regret, places), figure(luck, places, signed=True), figure(won, decimals))
        for regret, luck, won in terms
    ]
    return text, (choices, words.luck.capitalize(), words.winnings), cells


def _against_hindsight(result: DuelResult, payout: Payout, places: int) -> Reckoning:
    setting, words = result.setting, result.setting.words
    headings: Cells = words.winnings, "Regret"
    cells: list[Cells] = []
    bests = []  # Each player's best machines and their total.
    for standing in result.standings:
        score, won = standing.score, standing.winnings
        assert score and score.best_machines
        total = won + payout.units.merit(score.regret)
        bests.append((score.best_machines(), figure(total, places)))
        cells.append((figure(won, places), figure(score.regret, places)))
    text = f"Regret is {regret_definition(setting)}."
    if len(set(bests)) > 1:  # An adversary or an edit has given them different payouts.
        cells = [(total, *figures) for (_, total), figures in zip(bests, cells, strict=True)]
        return f"The players met different payouts. {text}", ("Best single", *headings), cells
    if result.rounds:
        text = f"{best_machine_sentence(setting, payout, *bests[0], result.rounds)} {text}"
    return text, headings, cells


def _headline(result: DuelResult, words: Words, units: Units) -> str:
    names = [result.standings[player].short_label for player in result.winners]
    if result.resigned:
        left = "stopped" if words.sober else "resigned"
        return f"{result.standings[0].label} {left} after {counted(result.rounds, words.round)}"
    if len(names) > 3:  # The table marks them, and their names would take the chart's room.
        return f"A tie among {len(names)} players"
    if words.sober:
        best = units.either("most", "fewest" if words.names_outcomes else "lowest")
        return f"The {best} {words.total}: {listed(names)}"
    if len(names) > 1:
        return f"A tie: {listed(names)}"
    return "You win!" if result.standings[result.winners[0]].is_you else f"{names[0]} wins"
