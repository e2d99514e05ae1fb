"""A round seen from the inside: score, choose, pay, update."""

from dataclasses import replace

import numpy as np

from bandit_engine.base.wording import counted, figure
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.play.game import Game
from bandit_engine.play.snapshots import Snapshot, Viewpoint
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
    elif seen.next_choice is None or seen.explanation is None:
        followed, sentence = seen, "This player has no move to make here."
    elif phase is Phase.CHOOSE:
        followed, sentence = seen, seen.explanation.sentence
    elif phase is Phase.PAY:
        followed, sentence = _paid(seen, seen.next_choice, float(player.rewards[snapshot.round]))
    else:
        followed, sentence = _scored(undecided, player, snapshot.round)
    return replace(snapshot, followed=followed), sentence


def _scored(seen: Viewpoint, player: Player, cursor: int) -> tuple[Viewpoint, str]:
    belief = seen.belief
    name = belief.bar_name or belief.score_name or belief.estimate_name
    sentence = f"Round t = {cursor + 1:,} begins with each machine's {name}."
    author = player.author_of(cursor)
    before = _before_the_clock_moved(author, author.evidence_after(cursor), belief)
    if before is None or before.scores is None or belief.scores is None:
        return seen, sentence
    rises = (belief.scores - before.scores).tolist()
    notes = tuple(
        f"▲ {figure(rise, 3 if rise >= 0.001 else 5)}" if rise >= 5e-6 else "" for rise in rises
    )
    if any(notes):
        sentence += " Since t has grown, they creep up (▲), even where nobody pulled."
    return replace(seen, notes=notes), sentence


def _paid(seen: Viewpoint, machine: int, payout: float) -> tuple[Viewpoint, str]:
    paid = seen.last_payouts.copy()
    paid[machine] = payout
    amount = figure(payout, 0 if payout.is_integer() else 2)
    sentence = f"Machine {machine + 1} pays {amount}. The belief has not taken that in yet."
    return replace(seen, last_payouts=paid, last_choice=machine), sentence


def _updated(seen: Viewpoint, player: Player, cursor: int) -> tuple[Viewpoint, str]:
    author, machine = player.author_of(cursor - 1), int(player.choices[cursor - 1])
    evidence = author.evidence_after(cursor)
    belief = author.belief(evidence, None)
    belief = _before_the_clock_moved(author, evidence, belief) or belief
    sentence = f"Machine {machine + 1} now has {counted(int(seen.pulls[machine]), 'pull')}"
    if np.isfinite(estimate := belief.estimates[machine]):
        sentence += f", and its {belief.estimate_name} is {figure(estimate, 3)}"
    notes = tuple("updated" if each == machine else "" for each in range(len(seen.pulls)))
    return replace(seen, belief=belief, notes=notes), f"{sentence}."


def _before_the_clock_moved(player: Player, evidence: Evidence, belief: Belief) -> Belief | None:
    """The same pulls at the t before, for a belief that is a function of the pulls and t."""
    if evidence.t <= 2 or belief.bars is not None or belief.dropped is not None:
        return None
    evidence.t -= 1
    return player.belief(evidence, None)
