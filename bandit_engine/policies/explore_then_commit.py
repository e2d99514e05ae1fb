"""Explore-then-commit (Lattimore and Szepesvári, Bandit Algorithms, chapter 6)."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.beliefs import AVERAGE_TEX, Belief, average_tex
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.figures import live
from bandit_engine.policies.base import Policy
from bandit_engine.policies.decision import Decision, highest
from bandit_engine.policies.explanation import Explanation, Motive, Move, best_estimate_clause
from bandit_engine.policies.parameters import Parameter, ParameterKind, Slider, declare
from bandit_engine.policies.pseudocode import UPDATE_AVERAGE, CodeLine, average_line, loop


@dataclass(frozen=True)
class ExploreThenCommit(Policy):
    """Pulls each machine `m` times, and then only the one that had the best average.

    See Lattimore and Szepesvári, Bandit Algorithms, chapter 6.

    >>> from bandit_engine import simulate
    >>> [result] = simulate([1, 0], [ExploreThenCommit(m=5)], rounds=100, runs=1, seed=1)
    >>> [round(count) for count in result.pulls]
    [95, 5]
    """

    name = "explore_then_commit"
    title = "Explore-then-commit"
    summary = "Pulls each machine m times, then keeps to the best average for good."
    can_take_over = False  # Another player's history has no moment of commitment.
    cannot_wait = "it needs all of its trial's payouts in the round when it commits"

    m: int = declare(
        Parameter(
            "m",
            "The pulls of each machine before it commits",
            default=10,
            least=1,
            most=1_000_000,
            always_in_label=True,
            kind=ParameterKind.WHOLE,
            slider=Slider(1, 500, logarithmic=True),
        )
    )

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = Evidence(setting, runs)
        seen.memory["kept"] = np.zeros(seen.pulls.shape)  # 1 for the machine it committed to.
        return seen

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        return seen.averages

    def decide(self, seen: Evidence, draws: Floats | None) -> Decision:
        scores, commit_round = self.scores(seen, draws), self._commit_round(seen.setting)
        if seen.t < commit_round:
            sweeps_done = (seen.t - 1) // seen.setting.machines
            return Decision(scores, seen.pulls == sweeps_done, first_pull=sweeps_done == 0)
        if seen.t == commit_round:
            return Decision(scores, highest(scores))
        return Decision(scores, seen.memory["kept"] > 0)

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        commits = seen.t == self._commit_round(seen.setting)
        cells = seen.record(choices, rewards)
        if commits:
            seen.memory["kept"].ravel()[cells] = 1

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        averages, commit_round = seen.averages[:, 0], self._commit_round(seen.setting)
        committed = seen.t > commit_round
        return Belief(
            name="Averages, no longer compared" if committed else "Averages, compared only once",
            formula=average_tex(seen.setting),
            estimates=averages,
            scores=averages,
            score_name="average",
            dropped=seen.memory["kept"][:, 0] == 0 if committed else None,
        )

    def explain(self, move: Move) -> Explanation:
        t, commit_round = move.seen.t, self._commit_round(move.seen.setting)
        each = move.voice.pulls(self.m)
        if t < commit_round:
            waiting = len(move.candidates)
            picked = f", picked at random from the {waiting} with the fewest" if waiting > 1 else ""
            return Explanation(
                rf"T_i = «{move.pulls}» < m = «{self.m}»",
                f"{self.title} gives every {move.voice.machine} {each} before it "
                f"compares them, so it explores {move.name}, which has had {move.pulls:,}"
                f"{picked}.",
                Motive.EXPLORES,
            )
        result = live(move.as_paid(move.score)) + move.in_units(move.score)
        if t == commit_round:
            return Explanation(
                rf"T_i = m = «{self.m}», \quad {move.direction.max_tex}_i {AVERAGE_TEX} = {result}",
                f"After {each} each, {best_estimate_clause(move, 'average')}, "
                f"so {self.title} exploits it from now on.",
                Motive.EXPLOITS,
            )
        leader = move.better_than_choice(move.scores)
        despite = "" if leader is None else f", though {move.voice.name(leader)} now looks better"
        return Explanation(
            rf"t = «{t}» > m K = «{commit_round - 1}», \quad {AVERAGE_TEX} = {result}",
            f"{self.title} chose {move.name} in round {commit_round:,} and never "
            f"reconsiders, so it exploits that choice{despite}.",
            Motive.EXPLOITS,
        )

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        commit_round, best = f"{self._commit_round(setting):,}", setting.direction.best
        return loop(
            setting,
            score=[average_line(setting)],
            choose=[
                f"before round {commit_round}, choose a machine with the fewest pulls",
                f"in round {commit_round}, choose the {best} average (ties at random)",
                "after that, choose the same machine again",
            ],
            update=[UPDATE_AVERAGE],
        )

    def _commit_round(self, setting: Setting) -> int:
        return self.m * setting.machines + 1
