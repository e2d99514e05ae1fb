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
from bandit_engine.world.changing import ChangingMachines
from bandit_engine.world.payouts import Payout
from bandit_gui.play.coaching import GameCoach
from bandit_gui.plots.chart import Chart, UprightLine
from bandit_gui.plots.chart_card import ChartCard
from bandit_gui.plots.histograms import regret_histogram
from bandit_gui.services.background import Background
from bandit_gui.widgets.controls import Card, column, label, row
from bandit_gui.widgets.ledger import Entry, Ledger
from bandit_gui.widgets.notice import announce


class DuelResultPanel(QWidget):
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
        exact_at = [places for places in (1, 2) if _adds_up(result, units, places, decimals)]
        places = max(min(exact_at, default=1), decimals)
        self._places = 1 + finer
        equals = "is" if _adds_up(result, units, places, decimals) else "≈"
        best = f"each {words.round}'s best" if result.means_move else "the best"
        expected = figure(result.best_expected, places)
        brings = f"{words.pay}s {payout.with_unit(expected)}"
        if words.names_outcomes:
            brings = f"has {expected} {words.win}s"
        for_regret, for_luck = units.either(("less", "plus"), ("plus", "less"))
        self.reckoning.setText(
            f"In {counted(result.rounds, words.round)} {best} {words.machine} {brings} on average. "
            f"Each {'total' if words.sober else 'score'} {equals} that, {for_regret} the regret of "
            f"the player's choices, {for_luck} {words.luck}."
        )
        # Beside good luck's plus sign, a plus on the choices would read as a good thing too.
        choices, sign = units.either(("Choices", -1), ("Regret", 1))
        entries = [
            Entry(
                standing.label,
                (
                    figure(sign * standing.score.regret, places),
                    figure(standing.score.luck, places, signed=True),
                    figure(standing.winnings, decimals),
                ),
                standing.style_index,
                picked=player in result.winners and result.rounds > 0,
            )
            for player, standing in enumerate(result.standings)
            if standing.score
        ]
        headings = Entry("Player", (choices, words.luck.capitalize(), words.winnings))
        self.ledger.show_entries(headings, entries)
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
            name = f"{who} {beat} {place.worse:,}{ties} of the runs of {opponent}"
            lanes.append((name, result.standings[player].style_index, regrets))
        waiting = "" if len(lanes) == len(result.jobs) else "Playing the opponents' runs…"
        status = self._failure or waiting
        worlds = (job.world for job in result.jobs)
        drifts = any(isinstance(world, ChangingMachines) and world.drift for world in worlds)
        paths = ", each run with a drift of its own" if drifts else ""
        nothing = "choice was made" if words.story else "pull was made"
        return regret_histogram(
            f"{'Your' if person.is_you else 'This'} regret among {COMPARISON_RUNS:,} runs of each",
            lanes,
            marks=(UprightLine(f"{who}: {figure(yours, self._places)}", yours),) if lanes else (),
            note=(status if lanes else "")
            or f"Regret after the same {words.round}s{paths}. Less is better.",
            empty_text="" if lanes else status or f"No {nothing}, so there is no regret.",
        )


def _adds_up(result: DuelResult, units: Units, places: int, won_places: int) -> bool:
    """Whether the terms, shown with so many decimals, give every total as it is shown."""
    best = rounded(result.best_expected, places)
    gains = (
        (rounded(row.score.luck, places) - rounded(row.score.regret, places), row.winnings)
        for row in result.standings
        if row.score
    )
    return all(relation(best + units.merit(gain), won, won_places) == "=" for gain, won in gains)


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
