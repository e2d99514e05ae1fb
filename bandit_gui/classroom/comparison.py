"""The class's regret, beside that of UCB and Thompson sampling on the same machines."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSize

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import counted, figure, quoted
from bandit_engine.blocks import Job
from bandit_engine.classroom.challenge import OPPONENTS, Challenge
from bandit_engine.classroom.gradebook import Place
from bandit_engine.play.duel import COMPARISON_RUNS, comparison_regrets
from bandit_gui.plots.chart import UprightLine
from bandit_gui.plots.chart_card import ChartCard
from bandit_gui.plots.histograms import regret_histogram
from bandit_gui.services.background import Background
from bandit_gui.widgets.look import scaled

_YARDSTICKS = dict(enumerate(OPPONENTS[:2], start=1))  # By style index. The class has 0.
_LEAST_HEIGHT = 300  # Three lanes, each with its name above its bars.
_NOTE = (
    f"Less is better, but one game's regret is partly luck. The class shared one deal of payouts; "
    f"each agent played {COMPARISON_RUNS:,} deals on the same machines. Each lane is scaled to its "
    "own tallest bar."
)


class ClassComparison(ChartCard):
    """Histograms of the class's regret and of two agents' regret over many runs."""

    def __init__(self, background: Background) -> None:
        super().__init__(axis_titles=True)
        self._background = background
        self._challenge: Challenge | None = None
        self._places: tuple[Place, ...] = ()
        self._marked: Place | None = None
        self._agents: dict[int, Floats] = {}
        self._failure = ""

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().expandedTo(QSize(0, scaled(_LEAST_HEIGHT)))

    def show_class(self, challenge: Challenge | None, places: tuple[Place, ...]) -> None:
        self._places, self._marked = places, None
        if challenge != self._challenge or self._failure:
            self._background.cancel(self)
            self._challenge, self._agents, self._failure = challenge, {}, ""
            if challenge:
                self._play_agents(challenge)
        self._draw()

    def mark(self, place: Place | None) -> None:
        self._marked = place if place and place.rank else None
        self._draw()

    def _play_agents(self, challenge: Challenge) -> None:
        for style_index, policy in _YARDSTICKS.items():
            job = Job(challenge.machines, policy, challenge.rounds, challenge.seed)
            work = partial(comparison_regrets, job)
            self._background.submit(self, work, partial(self._receive, style_index), self._fail)

    def _receive(self, style_index: int, regrets: Floats) -> None:
        self._agents[style_index] = regrets
        self._draw()

    def _fail(self, message: str) -> None:
        self._failure = f"{message} Reload to try again."
        self._draw()

    def _draw(self) -> None:
        ranked = [place.result for place in self._places if place.rank and place.result]
        regrets = np.array([result.attempt.regret for result in ranked])
        lanes = [(counted(len(ranked), "ranked game"), 0, regrets)] if ranked else []
        lanes += [
            (_YARDSTICKS[style_index].label, style_index, runs)
            for style_index, runs in sorted(self._agents.items())
        ]
        waiting = self._challenge and len(self._agents) < len(_YARDSTICKS)
        status = self._failure or ("Playing the agents' runs…" if waiting else "")
        marks = []
        if self._marked and (result := self._marked.result):
            name, regret = self._marked.author.name, result.attempt.regret
            marks.append(UprightLine(f"{quoted(name)}: {figure(regret, 1)}", regret))
        chart = regret_histogram(
            "The class's regret beside UCB's and Thompson's",
            [
                (f"{name}: mean {figure(runs.mean(), 1)}", style_index, runs)
                for name, style_index, runs in lanes
            ],
            marks=tuple(marks),
            note=(status or _NOTE) if lanes else "",
            empty_text="" if lanes else status or "There are no results to draw.",
        )
        self.show_chart(chart)
