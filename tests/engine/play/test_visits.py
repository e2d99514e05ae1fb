import numpy as np
import pytest

from bandit_engine import InputError, VisitorKind, VisitorMachines, new_game
from bandit_engine.arcade.coach import coach
from bandit_engine.knowledge.likeness import KindLikeness
from bandit_engine.play.presets import visitor_stories
from bandit_engine.saved_games import SavedGame, game_bytes, unpack_game
from bandit_engine.world.schema import read_world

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
    assert visit.records_of(np.arange(2)).pulls.tolist() == table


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


def test_a_persons_belief_is_of_this_kind_alone():
    game, met = played([0] * 12)
    snapshot = game.snapshot(reveal=True)
    belief, kind = snapshot.followed.belief, snapshot.visit.kind
    assert set(met) == {0, 1}
    assert belief.estimates[0] == 1 - kind and belief.interval is not None
    assert snapshot.truth.course is None and not snapshot.truth.gaps_unchanged


def test_the_stories_have_the_ceilings_that_they_claim():
    readers, mushrooms = (story.machines for story in visitor_stories())
    for world, blind, seeing in ((readers, 0.5, 1), (mushrooms, 4208 / 8124, 8004 / 8124)):
        assert (world.shares @ world.means_by_kind).max() == pytest.approx(blind)
        assert world.shares @ world.means_by_kind.max(axis=1) == pytest.approx(seeing)
    assert "51.8%" in visitor_stories()[1].lesson and "98.5%" in visitor_stories()[1].lesson


def test_a_story_survives_a_saved_game_and_a_wrong_one_is_named():
    world = visitor_stories()[0].machines
    game = new_game(world, ["linucb"], rounds=20, seed=1, mode="practice")
    for machine in range(7):
        game.pull(machine)
    reopened = unpack_game(game_bytes(SavedGame(game, game.round, 0))).game
    assert reopened.setup.world == world and reopened.env.setting.words.visitor == "reader"
    assert reopened.snapshot().visit.kinds.tolist() == game.snapshot().visit.kinds.tolist()
    assert read_world(world.describe() | {"visitor_story": " Readers"}) == world
    with pytest.raises(InputError, match="readers or mushrooms"):
        read_world(world.describe() | {"visitor_story": "trial"})


def test_the_coach_speaks_of_each_kind_and_of_no_mixed_average():
    game, _ = played([])
    for _ in range(20):
        game.pull(game.snapshot().visit.kind)
    mostly, untried = (remark.text for remark in coach(game))
    assert "machine 1 for “Early”" in mostly and "machine 2 for “Late”" in mostly
    assert "you never tried" in untried


def test_the_coach_finds_no_favourite_in_taking_turns():
    game, _ = played([0, 1] * 100, rounds=200)
    [remark] = coach(game)
    assert remark.text.startswith("You spread your pulls")
    many = [VisitorKind(f"Age {age}", 1, [1, 0], [1, age]) for age in range(30)]
    [remark] = coach(played([0, 1] * 10, kinds=many)[0])
    assert "too many kinds" in remark.text
