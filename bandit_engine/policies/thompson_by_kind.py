"""Thompson sampling that learns about each kind of visitor apart from the others."""

import copy
from dataclasses import dataclass, replace

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import MOST_KIND_RECORDS
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.policies.bayesian import model_for
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import Explanation, Move
from bandit_engine.policies.pseudocode import CodeLine, choose_best, loop
from bandit_engine.policies.thompson import Sampler, Thompson


@dataclass(frozen=True)
class ThompsonByKind(Sampler):
    """Thompson sampling with separate counts for each kind of visitor. It ignores features.

    >>> print(ThompsonByKind())
    thompson_by_kind
    """

    name = "thompson_by_kind"
    title = "Thompson by kind"
    topic = "For visitors"
    sees_visitor = True
    summary = "Thompson with a separate record for each kind of visitor."
    can_get_stuck = False

    def check(self, setting: Setting) -> None:
        super().check(setting)
        if (kinds := len(setting.features)) > (most := MOST_KIND_RECORDS // setting.machines):
            raise InputError(
                f"On {setting.machines:,} machines {self.title} takes at most {most:,} kinds of "
                f"visitor, not {kinds:,}."
            )

    def memory_size(self, setting: Setting) -> int:
        return 2 * setting.machines * len(setting.features)

    def start(self, setting: Setting, runs: int = 1) -> Evidence:
        seen = super().start(setting, runs)
        # A posterior that has no memory of its own is made from the pulls and their totals.
        one_kind = seen.memory or {"pulls": seen.totals, "totals": seen.totals}
        kinds = len(setting.features)
        seen.memory = {name: array[None].repeat(kinds, axis=0) for name, array in one_kind.items()}
        return seen

    def draw(self, seen: Evidence, dice: Dice) -> Floats:
        return super().draw(_of_this_kind(seen), dice)

    def decide(self, seen: Evidence, draws: Floats | None) -> Decision:
        needs_pulls = self.tries_each_first(seen.setting)
        return super().decide(_of_this_kind(seen) if needs_pulls else seen, draws)

    def learn(self, seen: Evidence, choices: Ints, rewards: Floats, draws: Floats | None) -> None:
        cells = seen.record(choices, rewards)
        places = seen.visitor * seen.pulls.size + cells
        if "pulls" in seen.memory:
            seen.memory["pulls"].ravel()[places] += 1
            seen.memory["totals"].ravel()[places] += rewards
        else:
            model_for(seen.setting).learn(seen, places, rewards, draws)

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        return replace(super().belief(_of_this_kind(seen), decision), is_for_visitor=True)

    def explain(self, move: Move) -> Explanation:
        own = _of_this_kind(move.seen)
        if "pulls" not in own.memory:  # Each pull adds 1 to a Beta posterior's two counts.
            own.pulls = (own.memory["a"] + own.memory["b"] - sum(self.prior)).astype(np.intp)
        why = super().explain(replace(move, seen=own))
        if len(own.setting.features) == 1:
            return why
        return replace(why, sentence=f"For this kind of visitor: {why.sentence}")

    def within_a_kind(self) -> Thompson:
        return Thompson()

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        curve = model_for(setting).code(setting.units, *self.prior)
        return loop(
            setting,
            score=[
                "see the visitor, and use only the record of that kind",
                f"draw each machine's θ from {curve}",
            ],
            choose=choose_best(setting, "θ", first_pulls=self.tries_each_first(setting)),
            update=[self.update_line(setting)],
        )


def _of_this_kind(seen: Evidence) -> Evidence:
    """What a posterior is made from, had every visitor been of this round's kind."""
    own = copy.copy(seen)
    own.memory = {name: seen.of_visitor(name) for name in seen.memory}
    if "pulls" in own.memory:
        own.pulls = own.memory["pulls"].astype(np.intp)
        tried = np.where(own.pulls, own.pulls, np.nan)
        own.averages, own.inverse_root_pulls = own.memory["totals"] / tried, 1 / np.sqrt(tried)
        own.any_untried = not own.pulls.all()
    return own
