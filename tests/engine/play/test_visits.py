import numpy as np
import pytest

from bandit_engine import VisitorKind, VisitorMachines, new_game
from bandit_engine.knowledge.likeness import KindLikeness

# Each kind is always paid by its own machine, and never by the other.
SURE = [VisitorKind("Early", 1, [1, 0]), VisitorKind("Late", 1, [0, 1])]


def played(pulls, mode="practice", rounds=20, batch=1, kinds=SURE, agents=("ucb",)):
    """A game after these pulls, and the kind that was shown before each."""
    world = VisitorMachines(kinds, batch=batch)
    game, met = new_game(world, agents, rounds=rounds, seed=3, mode=mode), []
    for machine in pulls:
        met.append(game.snapshot().visit.kind)
        game.pull(machine)
    return game, met


def test_a_world_without_visitors_has_no_visit():
    assert new_game([0.3, 0.7], ["ucb"], seed=1).snapshot().visit is None


def test_the_visitor_who_was_shown_is_the_one_who_is_paid():
    game, met = played([0] * 12)
    snapshot = game.snapshot()
    assert snapshot.visit.kinds.tolist() == met
    assert snapshot.followed.rewards.tolist() == [1 - kind for kind in met]
    assert snapshot.visit.last_paid.tolist() == [met[-1], -1]


@pytest.mark.parametrize("cursor", [0, 4, 7, 11])
def test_the_record_counts_this_kinds_reported_pulls_up_to_the_cursor(cursor):
    pulls = [0, 1, 1] * 4
    game, met = played(pulls, batch=5)
    game.seek(cursor)
    visit, kind, told = game.snapshot().visit, met[cursor], cursor // 5 * 5
    past = list(zip(met, pulls, strict=True))
    assert visit.kind == kind
    assert visit.pulls.tolist() == [past[:told].count((kind, m)) for m in (0, 1)]
    assert visit.unreported.tolist() == [past[told:cursor].count((kind, m)) for m in (0, 1)]
    assert visit.totals.tolist() == [visit.pulls[m] * (m == kind) for m in (0, 1)]
    table = [[past[:told].count((k, m)) for m in (0, 1)] for k in (0, 1)]
    assert visit.by_kind().pulls.tolist() == table


def test_a_duel_keeps_the_visitors_to_come_out_of_reach():
    game, met = played([0] * 5, mode="duel")
    kinds = game.snapshot().visit.kinds
    assert kinds.tolist() == kinds.base.tolist() == met


def test_nobody_waits_after_the_last_round_or_a_resignation():
    game, met = played([0] * 20)
    assert (game.snapshot().visit.kind, game.snapshot().visit.about) == (None, met[-1])
    duel, _ = played([0] * 5, mode="duel")
    duel.resign()
    assert duel.snapshot().visit.kind is None


def test_among_many_kinds_the_nearest_tenth_are_alike_whatever_the_units():
    ages = np.arange(50.0)
    for scale in (1, 1000):
        likeness = KindLikeness(np.array([np.ones(50), ages * scale]))
        assert np.flatnonzero(likeness.kinds_like(20)).tolist() == [18, 19, 20, 21, 22]
        assert np.flatnonzero(likeness.kinds_like(0)).tolist() == [0, 1, 2, 3, 4]


def test_kinds_with_nothing_in_common_are_never_pooled():
    assert np.flatnonzero(KindLikeness(np.eye(40)).kinds_like(7)).tolist() == [7]
