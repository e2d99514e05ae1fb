"""What the belief chart shows of a snapshot: its scale, figures and words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import decimals_to_tell_apart, figure, relation, rounded
from bandit_engine.charts.scales import Scale, covering, round_up
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.posteriors import outline
from bandit_engine.play.snapshots import HindsightTruth, Snapshot, Truth
from bandit_engine.policies.decision import TIE
from bandit_engine.teach.prediction import percent
from bandit_gui.game.beliefs.lines import FittedLines
from bandit_gui.game.hindsight import shown_total, total_phrase

LARGEST_BAR = 1e8  # A student may mark a machine with any huge score, or with infinity.
# No mean is below a policy's 0, so more of an interval than this would only waste room.
_LOWEST_BOUNDED = -0.25
_LOWEST_BAND = -0.5  # A band is read by its width, so more of it shows.
_PULLS_BEFORE_ZOOM = 30  # A few early losses do not show that the rates are small.
_LEAST_TOP, _WIDEST_ZOOM = 0.001, 0.2


@dataclass(frozen=True)
class BeliefPicture:
    """One snapshot's beliefs, worked out once for all the rows of machines."""

    snapshot: Snapshot
    scale: Scale
    outlines: tuple[Floats, Floats] | None
    labels: Floats | None
    decimals: int
    longest_label: str
    leaders: tuple[float, ...]  # The runner-up's score, if any, and then the best.
    lines: FittedLines | None

    @classmethod
    def of(cls, snapshot: Snapshot) -> "BeliefPicture":
        belief = snapshot.followed.belief
        outlines = outline(belief.posterior) if belief.posterior else None
        labels = belief.scores if belief.bars is None else belief.bars
        leaders = _leading_scores(belief)
        decimals = decimals_to_tell_apart(leaders, least=3, most=6)
        lines = FittedLines.of(snapshot)
        scale, decimals = _scale_for(snapshot, outlines, lines), 2 if labels is None else decimals
        plain = snapshot.payout.bounded and not snapshot.payout.units.rescale
        ends = (0, 1) if plain else (scale.low, scale.high)
        if belief.bars is None and scale.high - scale.low <= _WIDEST_ZOOM:
            decimals = max(decimals, 4)
        longest = "0" * max(len(figure(end, decimals)) - 1 for end in ends) + "."
        return cls(snapshot, scale, outlines, labels, decimals, longest, leaders, lines)

    def wordings(self, value: float) -> Iterator[str]:
        """Texts for a score, longest first. A worse score never reads the same as the best."""
        trails = bool(self.leaders) and TIE < abs(self.leaders[-1] - value) < LARGEST_BAR
        for places in range(self.decimals, -1, -1):
            text = figure(value, places)
            if trails and text == figure(self.leaders[-1], places):
                break
            yield text
        if trails and value < self.leaders[-1]:
            yield from ("just below", "lower", "<")
        elif trails:
            yield from ("just above", "higher", ">")


def _leading_scores(belief: Belief) -> tuple[float, ...]:
    """The best score that does not tie with the leader, if there is one, and the leader."""
    scores = belief.scores if belief.bars is None else belief.bars
    known = [] if scores is None else [s for s in scores.tolist() if abs(s) < LARGEST_BAR]
    if not known:
        return ()
    *others, leader = sorted(known, reverse=belief.lowest_leads)
    return (*[score for score in others if abs(score - leader) > TIE][-1:], leader)


def _scale_for(
    snapshot: Snapshot, outlines: tuple[Floats, Floats] | None, lines: FittedLines | None
) -> Scale:
    belief = snapshot.followed.belief
    if belief.bars is not None:
        finite = belief.bars[np.abs(belief.bars) < LARGEST_BAR]
        return covering(float(finite.min(initial=0)), float(finite.max(initial=1)))
    parts = [belief.estimates, belief.scores, belief.all_time, *(belief.interval or ())]
    if outlines and not lines:
        parts += [outlines[0][0], outlines[0][-1]]
    if snapshot.truth:
        parts.append(snapshot.truth.means)
    if lines:
        parts += [lines.heights(with_curves=outlines is not None), lines.payouts]
    values = np.concatenate([part for part in parts if part is not None])
    values = values[np.isfinite(values)]
    units = snapshot.payout.units
    if not snapshot.payout.bounded:
        return covering(values.min(), values.max()) if len(values) else Scale(-2, 2)
    if ends := _range_for_small_means(snapshot, lines):
        return covering(units.unscaled(ends[0]), units.unscaled(ends[1]))
    worst = _LOWEST_BOUNDED
    if lines:
        worst = min(units.for_policy(lines.band.centres).min(), _LOWEST_BAND)
    if belief.scores is not None:
        scores = units.for_policy(belief.scores)
        worst = scores[np.isfinite(scores)].min(initial=worst)
    values = units.for_policy(values)
    low, high = units.real_range(max(values.min(initial=0), worst), values.max(initial=1))
    if units.rescale:
        return covering(low, high)
    return Scale(math.floor(low * 4) / 4, math.ceil(high * 4) / 4)


def _range_for_small_means(
    snapshot: Snapshot, lines: FittedLines | None
) -> tuple[float, float] | None:
    """A zoomed range of scaled payouts, if the full one would squash the markers together.

    It goes by what is on show, so that the axis gives no hidden mean away.
    """
    seen, units = snapshot.followed, snapshot.payout.units
    visit = snapshot.visit
    record = visit.pulls if visit and not visit.is_ignored else seen.pulls
    belief, pulls = seen.belief, int(record.sum())
    markers = [belief.estimates, belief.scores, belief.all_time]
    markers.append(snapshot.truth.means if snapshot.truth else None)
    if belief.posterior:  # A draw jumps about, and the axis would jump with it.
        markers[1] = belief.posterior.mean + 3 * belief.posterior.sd
    if lines:
        markers.append(lines.heights(with_curves=belief.posterior is not None))
    if pulls < _PULLS_BEFORE_ZOOM and not snapshot.truth:
        return None
    values = units.scaled(np.concatenate([each for each in markers if each is not None]))
    values = values[np.isfinite(values)]
    top = round_up(max(values.max(initial=0) * 1.1, _LEAST_TOP), (1, 2, 5))
    bottom = -round_up(-1.1 * values.min(initial=0), (1, 2, 5))
    # A hopeful bound on a small rate of failures lies below 0.
    fits = top <= _WIDEST_ZOOM and bottom >= units.either(0, -_WIDEST_ZOOM)
    return (bottom, top) if fits and values.any() else None


def rig_chance(snapshot: Snapshot, machine: int) -> str:
    """The machine's chance of being pulled next, if the person is the house and may see it."""
    chances = snapshot.rigging.chances if snapshot.rigging else None
    return "" if chances is None else percent(float(chances[machine]))


def column_caption(snapshot: Snapshot, machine: int) -> tuple[list[str], str]:
    """The texts for under a machine's column, longest first, and the name of their colour."""
    seen, truth = snapshot.followed, snapshot.truth
    if truth is None and (chance := rig_chance(snapshot, machine)):
        return [f"{chance} to be pulled next", f"{chance} next", chance], "gold"
    if seen.notes:
        note = seen.notes[machine]
        tight = note.replace(" + ", "+").replace(" − ", "−")
        return [note, tight, "" if note[:1].isalnum() else note[:1]], "gold"
    if truth is None and seen.belief.remembered is not None and seen.pulls[machine]:
        count = float(seen.belief.remembered[machine])
        kept = figure(count, 0 if count.is_integer() else 1)
        share = f"{kept} of {seen.pulls[machine]:,}"
        return [f"remembers {share}", share, kept], "muted"
    if truth is None:
        return (["next pull", "next", "↑"] if machine == seen.next_choice else []), "text"
    if isinstance(truth, HindsightTruth):
        return _total_so_far(snapshot, truth, machine)
    if snapshot.visit:
        return _for_this_visitor(snapshot, truth, machine)
    if not truth.gaps[machine]:
        best = "best now" if truth.course else f"best {snapshot.setting.words.machine}"
        earlier = figure(truth.regrets[machine], 1)  # From rounds in which it was not the best.
        fullest = [f"{best}, {earlier} regret"] if earlier != "0.0" else []
        return [*fullest, best, "best"], "gold"
    if not truth.shows_costs:
        return [], "muted"
    gap, regret = float(truth.gaps[machine]), float(truth.regrets[machine])
    if not truth.gaps_unchanged:
        shown = figure(regret, 2 if 0 < regret < 0.1 else 1)
        return [f"{shown} regret", shown, figure(regret, 0)], "muted"
    places, pulls = max(_decimals(gap), 2), int(seen.all_pulls[machine])
    if places > 4 and gap >= 0.01:  # The averages of data have no last digit.
        places = 2 if gap >= 1 else 4
    product = f"{figure(gap, places)} × {pulls:,}"
    most = 1 if regret >= 100 else 2 if regret >= 1 else 3
    decimals = min(max(_decimals(regret), 1), most)
    sign = relation(rounded(gap, places) * pulls, regret, decimals)
    whole = f"{product} {sign} {figure(regret, decimals)}"
    return [f"{whole} regret", whole, product, figure(regret, 1), figure(regret, 0)], "muted"


def _for_this_visitor(snapshot: Snapshot, truth: Truth, machine: int) -> tuple[list[str], str]:
    """The gap is this visitor's, and the regret is with all of them, so neither is a product."""
    gap, regret = float(truth.gaps[machine]), float(truth.regrets[machine])
    in_all = f", {figure(regret, 2 if 0 < regret < 0.1 else 1)} regret in all"
    if not gap:
        best = f"best for this {snapshot.setting.words.visitor}"
        fullest = [best + in_all, f"best now{in_all}"] if regret and truth.shows_costs else []
        return [*fullest, best, "best"], "gold"
    shown = true_mean(gap)
    texts = [f"gap {shown} now{in_all}", f"gap {shown} now", f"gap {shown}", shown]
    return texts if truth.shows_costs else [], "muted"


def _total_so_far(snapshot: Snapshot, truth: HindsightTruth, machine: int) -> tuple[list[str], str]:
    if not truth.rounds:
        return ["no total yet", ""], "muted"
    words, total = snapshot.setting.words, shown_total(snapshot.payout, truth, machine)
    paid = total_phrase(words, snapshot.payout, total)
    if machine in truth.best_machines:
        return [f"best so far: {paid}", f"best: {total}", "best"], "gold"
    return [f"all {words.round}s: {paid}", f"in all: {total}", total, ""], "muted"


def true_mean(mean: float) -> str:
    """Format a true mean, with a third decimal if that is exact, so 0.999 does not read as 1."""
    if 0 < abs(mean) < 0.1:
        return figure(mean, min(max(_decimals(mean), 2), 4))
    return figure(mean, 3 if _decimals(mean) == 3 else 2)


def _decimals(value: float) -> int:
    """The decimals that show `value` exactly, up to 6, so that gap × pulls works out as shown."""
    return next((places for places in range(6) if abs(round(value, places) - value) < 1e-9), 6)
