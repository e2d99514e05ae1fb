"""The four phases of a round, shown one at a time: score, choose, pay, update."""

from dataclasses import replace

import numpy as np

from bandit_engine.base.wording import figure, quoted
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.knowledge.voice import Voice
from bandit_engine.own.questions import plays_blind
from bandit_engine.play.game import Game
from bandit_engine.play.guesses import guesses_of
from bandit_engine.play.snapshots import Snapshot, Truth, Viewpoint
from bandit_engine.play.visits import Visit, visit_of
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.rounds.players import Player


def in_phase(game: Game, snapshot: Snapshot, phase: Phase) -> tuple[Snapshot, str]:
    """The snapshot as it looks in that phase, and what happens in it.

    The update is that of the round just played. The other phases belong to the next round.
    """
    seen, player = snapshot.followed, game.players[snapshot.followed.player]
    undecided = replace(seen, next_choice=None, explanation=None)
    if phase is Phase.UPDATE and snapshot.round:
        followed, sentence = _updated(undecided, player, snapshot.round)
        snapshot = _with_last_visitor(snapshot, player)
    elif seen.next_choice is None or seen.explanation is None:
        followed, sentence = seen, "This player has no move to make here."
    elif phase is Phase.CHOOSE:
        followed, sentence = seen, seen.explanation.sentence
    elif phase is Phase.PAY:
        followed, sentence = _paid(seen, player, snapshot.round)
        visit, t = snapshot.visit and _served(snapshot.visit, seen, followed), snapshot.round + 1
        guesses = guesses_of(player, t, snapshot.setting.reported_after(t), over=False)
        snapshot = replace(snapshot, visit=visit, guesses=guesses)
    else:
        followed, sentence = _scored(undecided, player, snapshot.round)
    return replace(snapshot, followed=followed), sentence


def _with_last_visitor(snapshot: Snapshot, player: Player) -> Snapshot:
    """The snapshot with the visitor of the round just played, whom the update is about."""
    if snapshot.visit is None:
        return snapshot
    cursor, seen, truth, env = snapshot.round, snapshot.followed, snapshot.truth, player.env
    if isinstance(truth, Truth):
        truth = replace(truth, means=env.means_at(cursor - 1), gaps=env.gaps_at(cursor - 1))
    reported, over = int(seen.pulls.sum()), snapshot.visit.kind is None
    played, ignored = len(seen.choices), snapshot.visit.is_ignored
    visit = visit_of(player, cursor, reported, played, over=over, ignored=ignored, lingers=True)
    return replace(snapshot, visit=visit, truth=truth)


def _served(visit: Visit, before: Viewpoint, paid: Viewpoint) -> Visit:
    """The visit once its pull is made, and before the record has taken it in."""
    if (waits := paid.unreported - before.unreported).any():
        return replace(visit, unreported=visit.unreported + waits)
    is_pulled = np.arange(len(waits)) == paid.last_choice
    return replace(visit, last_paid=np.where(is_pulled, visit.about, visit.last_paid))


def _scored(seen: Viewpoint, player: Player, cursor: int) -> tuple[Viewpoint, str]:
    author, setting = player.author_of(cursor), player.env.setting
    evidence, shown = author.evidence_after(cursor), seen.belief
    compared = shown.bar_name or shown.score_name or shown.estimate_name
    name = f"each {setting.words.machine}'s {compared}"
    sentence = f"Round t = {cursor + 1:,} begins with {name}."
    if setting.batch > 1:
        reported = Voice(setting).pulls(evidence.t - 1, "reported")
        sentence = f"Round {cursor + 1:,} begins with {name}. After {reported}, t = {evidence.t:,}."
    if setting.kind_names:
        sentence += f" The visitor is {quoted(setting.kind_names[evidence.visitor[0]])}"
        sentence += ", which this rule ignores." if plays_blind(author.policy, setting) else "."
    belief = author.belief(evidence, None)
    before = _belief_at_earlier_t(author, evidence, belief)
    if before is None or before.scores is None or belief.scores is None:
        return seen, sentence
    rises = setting.units.merit(belief.scores - before.scores).tolist()
    way, arrow = setting.units.either(("up", "▲"), ("down", "▼"))
    notes = tuple(
        f"{arrow} {figure(rise, 3 if rise >= 0.001 else 5)}" if rise >= 5e-6 else ""
        for rise in rises
    )
    if any(notes):
        sentence += f" Since t has grown, they creep {way} ({arrow}), even where nobody pulled."
    return replace(seen, notes=notes), sentence


def _paid(seen: Viewpoint, player: Player, index: int) -> tuple[Viewpoint, str]:
    machine, payout = int(player.choices[index]), float(player.rewards[index])
    setting, voice = player.env.setting, Voice(player.env.setting)
    name, words = voice.name(machine, opens=True), setting.words
    if (due := _report_round(player, index)) > index + 1:
        sentence = f"{name} is {words.pulled}, but the result is not reported until round {due:,}."
        waiting = seen.unreported + (np.arange(setting.machines) == machine)
        return replace(seen, last_choice=machine, unreported=waiting), sentence
    paid = seen.last_payouts.copy()
    paid[machine] = payout
    if words.names_outcomes:
        sentence = f"{name} is {words.pulled}: {words.won if payout else words.lost}."
    elif setting.binary or (payout.is_integer() and not setting.units.rescale):
        sentence = f"{name} {words.pay}s {figure(payout, 0)}."
    else:
        sentence = f"{name} {words.pay}s {voice.amount(setting.units.for_policy(payout))}."
    if earlier := index % setting.batch:
        sentence += f" It is reported with the {voice.pulls(earlier)} before it."
    sentence += " The belief has not taken that in yet."
    return replace(seen, last_payouts=paid, last_choice=machine), sentence


def _updated(seen: Viewpoint, player: Player, cursor: int) -> tuple[Viewpoint, str]:
    author, setting = player.author_of(cursor - 1), player.env.setting
    evidence, voice = author.evidence_after(cursor), Voice(setting)
    if (visitor := player.pull_at(cursor - 1).visitor) is not None:
        evidence.meet(visitor)
        seen = replace(seen, belief=author.belief(evidence, None))
    if (due := _report_round(player, cursor - 1)) > cursor:
        if not seen.unreported.any():
            return seen, "The resignation brings in the results that were waiting."
        return seen, f"Nothing is reported until round {due:,}, so the belief stays as it was."
    reported = player.choices[(cursor - 1) // setting.batch * setting.batch : cursor]
    belief, machine = author.belief(evidence, None), int(reported[-1])
    belief = _belief_at_earlier_t(author, evidence, belief) or belief
    sentence = f"{voice.name(machine, opens=True)} now has {voice.pulls(int(seen.pulls[machine]))}"
    sentence += "" if visitor is None else " in all"
    if np.isfinite(estimate := belief.estimates[machine]):
        amount = voice.amount(setting.units.for_policy(estimate), 3)
        whose = " for this visitor" if visitor is not None and belief.is_for_visitor else ""
        sentence += f", and its {belief.estimate_name}{whose} is {amount}"
    if len(reported) > 1:
        sentence = f"The results of {voice.pulls(len(reported))} come in at once. {sentence}"
    notes = tuple("updated" if each in reported else "" for each in range(setting.machines))
    return replace(seen, belief=belief, notes=notes), f"{sentence}."


def _report_round(player: Player, index: int) -> int:
    """The round at whose end that pull is reported."""
    batch = player.env.setting.batch
    return min((index // batch + 1) * batch, player.env.rounds)


def _belief_at_earlier_t(player: Player, evidence: Evidence, belief: Belief) -> Belief | None:
    """The belief from the same pulls at the t before the latest report.

    None unless the belief depends on the pulls and t alone. It sets `evidence.t` back.
    """
    batch = evidence.setting.batch
    earlier_t = (evidence.t - 2) // batch * batch + 1
    others = evidence.unreported, belief.bars, belief.dropped, belief.remembered
    if earlier_t < 2 or any(other is not None for other in others):
        return None
    evidence.t = earlier_t
    return player.belief(evidence, None)
