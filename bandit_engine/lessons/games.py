"""What a lesson does to a game that the Play screen does not."""

import io
from collections.abc import Collection, Sequence
from dataclasses import replace

from bandit_engine.base import limits
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.posteriors import BetaPosterior
from bandit_engine.lessons.lesson import Detail, GameScene
from bandit_engine.play.archive.reading import read_archive
from bandit_engine.play.game import Game
from bandit_engine.play.snapshots import Snapshot, Truth
from bandit_engine.policies import Thompson
from bandit_engine.rounds.players import Player
from bandit_engine.rounds.riggers import Rigger
from bandit_engine.setups import Mode


def opening_game(scene: GameScene) -> Game:
    """The scene's game as it opens. A packed one replays its logs, and runs no student's code."""
    if scene.packed:
        return read_archive(io.BytesIO(scene.packed), scene.drawn)[0]
    game = Game(scene.setup)
    for machine in scene.pulls:
        game.pull(machine)
    return game


def with_pulls(scene: GameScene, seed: int, pulls: Sequence[int]) -> Game:
    """The game in which the student made these pulls, from its first round on."""
    has_new_seed = seed != scene.setup.seed
    game = Game(replace(scene.setup, seed=seed)) if has_new_seed else opening_game(scene)
    if not game.hidden:
        game.seek(0)
    if game.guess is None:  # A packed game that has had its guess takes no more pulls.
        for machine in pulls[game.round :]:
            game.pull(machine)
    return game


def made_pulls(game: Game) -> tuple[int, ...]:
    """All of the person's pulls, wherever the cursor is."""
    return tuple(game.person.recording().choices.tolist()) if game.person else ()


def replayed_game(game: Game, scene: GameScene, pulls: Sequence[int]) -> Game:
    """The same deal with just these pulls. A packed game keeps those that it came with."""
    if scene.packed:
        return with_pulls(scene, scene.setup.seed, pulls)
    return opening_game(replace(scene, setup=game.setup, pulls=tuple(pulls)))


def filled_up(game: Game, scene: GameScene, pulls: Sequence[int], rounds: int) -> tuple[int, ...]:
    """These pulls, and then those that the app would make in that deal, up to so many."""
    if len(pulls) >= rounds:
        return tuple(pulls)
    if isinstance(game.person, Rigger):  # Each rig depends on the rounds before.
        catch_up(trial := replayed_game(game, scene, pulls), rounds)
        return made_pulls(trial)
    return (*pulls, *(_apps_pull(game, made) for made in range(len(pulls), rounds)))


def catch_up(game: Game, rounds: int) -> int:
    """Make the pulls that a student skipped, and say how many they were."""
    game.seek(game.last_round)
    before = game.round
    while game.can_pull and game.round < rounds:
        game.pull(_apps_pull(game, game.round))
    return game.round - before


def _apps_pull(game: Game, made: int) -> int:
    """Each machine in turn. A house rigs the likeliest pull, or the verdict would be on luck."""
    if isinstance(house := game.person, Rigger):
        return int(house.agent.chances[made].argmax())
    return made % len(game.env)


def restarted_game(game: Game, scene: GameScene) -> Game:
    """The scene's game afresh. A blind one gets the next seed, as its secrets may be known."""
    setup = scene.setup
    is_blind = setup.mode is Mode.DUEL or setup.asks_for_guess or setup.world.is_rigged_by_hand
    if not is_blind or scene.packed:
        return opening_game(scene)
    return Game(replace(scene.setup, seed=(game.setup.seed + 1) % (limits.SEED.most + 1)))


def without(snapshot: Snapshot, details: Collection[Detail]) -> Snapshot:
    """The snapshot less the details that a step hides."""
    if Detail.COSTS in details and isinstance(snapshot.truth, Truth):
        snapshot = replace(snapshot, truth=replace(snapshot.truth, shows_costs=False))
    if Detail.HABIT in details and snapshot.guesses:
        snapshot = replace(snapshot, guesses=replace(snapshot.guesses, ending=None))
    if snapshot.followed.belief.fit:
        belief = _without_fit(snapshot.followed.belief, details)
        snapshot = replace(snapshot, followed=replace(snapshot.followed, belief=belief))
    if Detail.CHANCES in details and snapshot.rigging:
        snapshot = replace(snapshot, rigging=replace(snapshot.rigging, chances=None))
    if Detail.THEORY not in details:
        return snapshot
    belief = replace(snapshot.followed.belief, formula="")
    if belief.interval:
        # A fitted line's band is no confidence interval: the mean may lie far outside it.
        name = "band of doubt" if snapshot.followed.belief.fit else "where the mean may lie"
        belief = replace(belief, name=name, scores=None, score_name="")
    standings = tuple(replace(each, label=each.short_label) for each in snapshot.standings)
    return replace(
        snapshot, standings=standings, followed=replace(snapshot.followed, belief=belief)
    )


def _without_fit(belief: Belief, details: Collection[Detail]) -> Belief:
    if Detail.BANDS in details and belief.fit:
        lines = replace(belief.fit, multiplier=None)
        belief = Belief(
            "Fitted estimate", "", belief.estimates, "estimate", is_for_visitor=True, fit=lines
        )
    return replace(belief, fit=None) if Detail.LINES in details else belief


def with_posterior(snapshot: Snapshot, player: Player) -> Snapshot:
    """The snapshot with Thompson's belief: a posterior of the pulls, from a uniform prior."""
    seen, policy = snapshot.followed, Thompson()
    visit = snapshot.visit
    pulls, totals = (visit.pulls, visit.totals) if visit else (seen.pulls, seen.totals)
    posterior = BetaPosterior(policy.a + totals, policy.b + pulls - totals)
    prior = policy.belief(policy.start(Setting(len(seen.pulls), snapshot.rounds)), None)
    belief = replace(prior, estimates=posterior.mean, posterior=posterior, score_name="")
    belief = replace(belief, is_for_visitor=visit is not None and not visit.is_pooled)
    return replace(snapshot, followed=replace(seen, belief=player.as_shown(belief)))
