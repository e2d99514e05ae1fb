"""What one player believes of each machine, ready to be drawn."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from bandit_engine.base.arrays import Bools, Floats
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.linear_fits import LinearFit
from bandit_engine.knowledge.posteriors import Posterior, RescaledPosterior
from bandit_engine.knowledge.units import Units

# The smallest α for which the UCB theorem is proved.
REFERENCE_ALPHA = 3.0
AVERAGE_TEX = r"\hat{\mu}_i"
SCALED_TEX = r"\text{scaled:} \;\; "


@dataclass(frozen=True)
class Belief:
    """A player's estimates, intervals or posteriors, and scores, for drawing.

    Arrays have one entry a machine, NaN where the player has no such figure.
    """

    name: str
    formula: str  # TeX
    estimates: Floats
    estimate_name: str = "average"
    interval: tuple[Floats, Floats] | None = None
    posterior: Posterior | None = None
    scores: Floats | None = None  # What the policy compares this round, on the payouts' scale.
    score_name: str = ""
    bars: Floats | None = None  # Figures on a scale of their own, drawn in place of all the above.
    bar_name: str = ""
    dropped: Bools | None = None  # Machines that the player will never pull again.
    # A policy that forgets has `remembered` and `all_time`, and no other has.
    # Its pulls that still count, which may be fractional. A tried machine with 0 is forgotten:
    # unless there is a posterior, its estimate, interval and score are NaN.
    remembered: Floats | None = None
    all_time: Floats | None = None  # The average of every reported payout, forgotten or not.
    first_remembered: int | None = None  # The round at which a sliding window starts.
    lowest_leads: bool = False  # Whether the lowest score or bar is the one to beat.
    interval_is_aside: bool = False  # Whether it is drawn only for the reader, and decides nothing.
    is_for_visitor: bool = False  # Whether its figures are for this round's kind of visitor.
    fit: LinearFit | None = None  # A linear policy's, which gives its figures for any visitor.

    def assuming(self, untrue: str) -> "Belief":
        """The belief relabelled for a world in which no interval has its stated confidence.

        `untrue` is the false assumption, in words that follow “as if”.
        """
        if self.interval_is_aside:
            return replace(self, name="average of all its payouts", formula="", interval=None)
        if self.remembered is not None or not (self.interval or self.posterior):
            return self
        name = re.sub("(?i)confidence interval", "interval", self.name)
        return replace(self, name=f"{name[0].upper()}{name[1:]}, as if {untrue}")

    def in_units(self, units: Units) -> "Belief":
        """The belief in real units. A policy's own is of payouts scaled to [0, 1]."""
        if units.plain:
            return self
        real, bars_are_payouts = units.real, self.bar_name == self.estimate_name
        compares_payouts = self.bars is None or bars_are_payouts
        return replace(
            self,
            formula=self.formula and SCALED_TEX * units.rescale + self.formula,
            estimates=real(self.estimates),
            interval=self.interval and units.real_range(*self.interval),
            posterior=self.posterior and RescaledPosterior(self.posterior, units),
            scores=None if self.scores is None else real(self.scores),
            bars=real(self.estimates) if bars_are_payouts else self.bars,
            lowest_leads=units.lower_is_better if compares_payouts else self.lowest_leads,
            all_time=None if self.all_time is None else real(self.all_time),
            fit=self.fit and replace(self.fit, units=units),
        )


def interval_belief(seen: Evidence) -> Belief:
    """The average and an ordinary 95% interval, for a player with no interval of its own.

    It is called rough, since a player who stops after a bad start is covered less often.
    """
    model, averages = seen.setting.payout_model, seen.averages[:, 0]
    return Belief(
        model.rough_name,
        interval_tex(model.rough_radius_tex),
        averages,
        interval=model.rough_interval(averages, seen.inverse_root_pulls[:, 0]),
        interval_is_aside=True,
    )


def radius_belief(seen: Evidence, alpha: float) -> Belief:
    """The average and UCB's confidence interval, in a game of one run."""
    averages, radii = seen.averages[:, 0], seen.radii(alpha)[:, 0]
    model = seen.setting.payout_model
    return Belief(
        name=f"{model.radius_name} confidence interval, α = {exact(alpha)}",
        formula=interval_tex(model.radius_tex()),
        estimates=averages,
        interval=(averages - radii, averages + radii),
    )


def bonus_belief(
    seen: Evidence, name: str, formula: str, bonuses: Floats, score_name: str
) -> Belief:
    """The belief of a policy that pulls the highest average + bonus, in a game of one run."""
    averages, upper = seen.averages[:, 0], (seen.averages + bonuses)[:, 0]
    interval = (averages - bonuses[:, 0], upper)
    return Belief(name, formula, averages, interval=interval, scores=upper, score_name=score_name)


def interval_tex(radius: str, centre: str = AVERAGE_TEX) -> str:
    """An interval as TeX. It has no ±, which is reserved for one standard error."""
    return rf"|{centre} - \mu| ≤ {radius}"


def hopeful_end_tex(interval: str, plus: str) -> str:
    """The score that an optimist takes from an `interval_tex`. Any other formula stays."""
    return re.sub(r"\|(.+) - \\mu\| ≤", rf"\1 {plus}", interval)


def average_tex(setting: Setting) -> str:
    return rf"{AVERAGE_TEX} = \frac{{\text{{{setting.words.total}}}_i}}{{T_i}}"


def hoeffding_radius(samples: float | Floats, delta: float) -> Floats:
    """The c for which 2 exp(−2sc²) = δ."""
    return np.sqrt(math.log(2 / delta) / (2 * np.asarray(samples, np.float64)))
