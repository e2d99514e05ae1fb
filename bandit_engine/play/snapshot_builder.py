"""Makes a game's snapshot. What a player may not know is left out, so that no view can leak it."""

from dataclasses import replace
from functools import partial
from itertools import count
from typing import Protocol

import numpy as np

from bandit_engine.base.arrays import read_only
from bandit_engine.knowledge.linear_fits import LinearFit
from bandit_engine.own.questions import plays_blind
from bandit_engine.play.bounds import bounds_of
from bandit_engine.play.grades import is_drawn_uniformly, why_ungraded
from bandit_engine.play.guesses import guesses_of
from bandit_engine.play.hindsight import hindsight_truth
from bandit_engine.play.naming import Naming, naming_of
from bandit_engine.play.rigging import rigging_of
from bandit_engine.play.snapshots import (
    EditOutcome,
    HindsightTruth,
    MeansHistory,
    OpenBook,
    Score,
    Snapshot,
    Standing,
    Truth,
    Viewpoint,
    report_every,
)
from bandit_engine.play.visits import Visit, persons_belief, visit_of, with_averages_of
from bandit_engine.policies.explanation import Explanation, Motive, Move
from bandit_engine.policies.own import is_own
from bandit_engine.policies.styles import style_indices_of
from bandit_engine.rounds.agents import Agent
from bandit_engine.rounds.players import Player
from bandit_engine.rounds.riggers import Rigger
from bandit_engine.setups import YOU, Mode, Setup
from bandit_engine.world.changing import can_change
from bandit_engine.world.environment import Environment


class ReadableGame(Protocol):
    """What a snapshot reads of a game."""

    setup: Setup
    env: Environment
    players: tuple[Player, ...]
    round: int
    resigned: bool
    guess: int | None

    @property
    def played(self) -> int: ...
    @property
    def last_round(self) -> int: ...
    @property
    def can_pull(self) -> bool: ...
    @property
    def hidden(self) -> bool: ...
    @property
    def edited(self) -> bool: ...


def build_snapshot(game: ReadableGame, follow: int, reveal: bool) -> Snapshot:
    if not isinstance(house := game.players[0], Rigger):
        return _snapshot(game, follow, reveal)
    # The house watches its agent, and has a score of its own in place of a standing.
    watched = _snapshot(game, 1, reveal)
    book, belief = watched.open_book, watched.followed.belief
    if belief.scores is None:  # Or the legend would have a key for Thompson's draws.
        belief = replace(belief, score_name="")
    return replace(
        watched,
        standings=watched.standings[1:],
        followed=replace(watched.followed, player=0, belief=belief),
        open_book=book and replace(book, bounds=book.bounds[1:], exp3_bounds=book.exp3_bounds[1:]),
        rigging=rigging_of(house, game.round),
    )


def _snapshot(game: ReadableGame, follow: int, reveal: bool) -> Snapshot:
    setup, env, hidden = game.setup, game.env, game.hidden
    followed = _viewpoint(game, 0 if hidden else follow)
    visit = _visit(game, followed)
    is_students = is_own(followed.author) and not (visit and visit.is_ignored)
    if visit and (followed.author is None or is_students):
        author = game.players[followed.player].author_of(game.round)
        belief = persons_belief(author, visit, reported_after(game, game.round))
        belief = with_averages_of(followed.belief, belief) if is_students else belief
        followed = replace(followed, belief=belief)
    ucb, exp3 = zip(*map(bounds_of, game.players), strict=True)
    in_hindsight = env.world.regret_in_hindsight
    worst = None if in_hindsight else float(env.worst_regrets[max(game.round, 1)])
    lost = env.world.lost_assumption
    open_book = OpenBook(setup.title, setup.seed, worst, ucb, lost, env.means_move, exp3)
    names = ("",) * len(env) if hidden else env.names
    will_be_graded = hidden and not why_ungraded(setup.world, setup.rounds)
    return Snapshot(
        mode=setup.mode,
        payout=env.world.payout,
        setting=replace(env.setting, names=names) if hidden else env.setting,
        round=game.round,
        rounds=setup.rounds,
        played=game.played,
        last_round=game.last_round,
        can_pull=game.can_pull,
        resigned=game.resigned,
        edited=game.edited,
        names=names,
        standings=standings(game, game.round),
        followed=followed,
        open_book=None if hidden else open_book,
        truth=_truth(game, followed) if reveal and not hidden else None,
        regret_in_hindsight=in_hindsight,
        is_adaptive=env.world.is_adaptive,
        has_uniform_prior=will_be_graded and is_drawn_uniformly(setup.world, setup.seed),
        visit=visit,
        guesses=guesses_of(
            game.players[followed.player],
            game.round,
            reported_after(game, game.round),
            over=_is_over(game),
        ),
        naming=_naming(game) if env.world.names_the_best else None,
    )


def standings(game: ReadableGame, rounds: int) -> tuple[Standing, ...]:
    """The scoreboard after so many of the played rounds."""
    titles = [player.policy.title for player in game.players if player.policy]
    rows: list[Standing] = []
    reported = reported_after(game, rounds)
    style_indices = style_indices_of(player.policy for player in game.players)
    for style_index, player in zip(style_indices, game.players, strict=True):
        is_you = player.policy is None and game.setup.person == YOU
        label, short_label, stride = game.setup.person, game.setup.person, 1
        if isinstance(player, Agent):
            title, label = player.policy.title, _label(player, [row.label for row in rows])
            short_label = title if titles.count(title) == 1 and not player.edits.earlier else label
            stride = report_every(game.setup.rounds) if game.hidden else 1
            if game.hidden and game.setup.asks_for_guess:  # Its winnings would be a hint.
                stride = game.setup.rounds + 1
        curve = player.winnings[: min(reported, player.length) + 1 : stride]
        # A view would keep the rounds in between within reach.
        curve = read_only(curve.copy() if game.hidden else curve)
        score = None if game.hidden else _score(player, rounds, reported)
        before_edit = _score(player.before_edit, rounds, reported) if player.before_edit else None
        rows.append(
            Standing(
                label,
                short_label,
                player.policy,
                is_you,
                style_index,
                curve,
                stride,
                score,
                before_edit,
                plays_blind(player.policy, game.env.setting),
            )
        )
    return tuple(rows)


def reported_after(game: ReadableGame, rounds: int) -> int:
    """How many payouts are known after so many rounds. Resigning brings in the last ones."""
    resigned_here = game.resigned and rounds == game.last_round
    return rounds if resigned_here else game.env.setting.reported_after(rounds)


def why_means_stay(game: ReadableGame) -> str:
    """Why no true mean can be moved at the cursor. Empty if one can."""
    if game.env.visitors is not None:
        return (
            "Here each kind of visitor has means of its own, so there is no single one to move. "
            "Set them under New game."
        )
    if game.env.world.is_adaptive:
        return "The house sets each payout, so there is no true mean to move."
    if game.env.world.names_the_best:
        return "The best machine is to be named, so the means must stay as they are."
    if game.env.world.data_counts:
        return "These machines pay what was recorded, so their means cannot be moved."
    if not can_change(game.env.world):
        return "These machines have no single true mean to move."
    if game.setup.mode is not Mode.WATCH:
        return "A true mean can be moved only in Watch."
    if own := [policy for policy in game.setup.agents if policy.is_own]:
        return (
            f"{own[0].title} has played its whole game from its file, so it cannot meet a new "
            "mean. Remove it, or set the change under New game."
        )
    if game.round == game.setup.rounds:
        return "No round is left for a new mean. Step back first."
    return ""


def _is_over(game: ReadableGame) -> bool:
    return game.round == (game.last_round if game.resigned else game.setup.rounds)


def _visit(game: ReadableGame, seen: Viewpoint) -> Visit | None:
    cursor, over = game.round, _is_over(game)
    player, reported = game.players[seen.player], reported_after(game, cursor)
    ignored = plays_blind(seen.author, game.env.setting)
    return visit_of(player, cursor, reported, len(seen.choices), over=over, ignored=ignored)


def _naming(game: ReadableGame) -> Naming:
    over = game.round == game.last_round and not game.hidden
    players = game.players[:1] if game.hidden else game.players
    return naming_of(players, game.round, game.guess, over=over)


def _truth(game: ReadableGame, seen: Viewpoint) -> Truth | HindsightTruth:
    env, cursor, course = game.env, game.round, None
    if env.world.regret_in_hindsight:
        return hindsight_truth(game.players[seen.player], reported_after(game, cursor))
    choices, gaps = seen.choices[:cursor], env.gaps_at(cursor)
    regrets = env.regret_by_machine(choices, seen.all_pulls)
    gaps_unchanged = env.visitors is None and bool(
        np.abs(regrets - gaps * seen.all_pulls).max() < 1e-9 * env.setting.units.span
    )
    if env.means_move_within_a_kind:
        pulled = tuple(read_only(player.choices[:cursor]) for player in game.players)
        course = MeansHistory(env.means_through, env.world.change_rounds, pulled)
    costs, movable = partial(env.costs, choices), not why_means_stay(game)
    truth = Truth(env.means_at(cursor), gaps, regrets, gaps_unchanged, costs, course, movable)
    if env.world.names_the_best:  # Its pulls are free.
        return replace(truth, shows_costs=False)
    return truth if env.visitors is None else replace(truth, means_by_kind=env.means_by_kind)


def _label(agent: Agent, taken: list[str]) -> str:
    """The agent's label, with a number if another player already has that label."""
    if agent.edits.inherited:
        return f"{agent.policy.label} from round {agent.edits.inherited + 1:,}"
    name = agent.policy.label
    labels = (f"{name} #{n + 1}" if n else name for n in count(agent.copy_number))
    return next(label for label in labels if label not in taken)


def _score(player: Player, rounds: int, reported: int) -> Score:
    # A person's log from before an edit may end early.
    played, reported = min(rounds, player.length), min(reported, player.length)
    if player.env.world.regret_in_hindsight:
        curve = read_only(player.regret[: reported + 1])
        return Score(curve, curve, lambda: hindsight_truth(player, reported).best_machines)
    regret, realised = player.regret[: played + 1], player.realised_regret[: reported + 1]
    return Score(read_only(regret), read_only(realised))


def _viewpoint(game: ReadableGame, follow: int) -> Viewpoint:
    player = game.players[follow]
    cursor = game.round
    played = game.played if player.policy else player.length
    author = player.author_of(cursor)
    # First, since a log is quickest to read forwards.
    earlier_fit = _earlier_fit(author, reported_after(game, cursor))
    seen = author.evidence_after(cursor)
    # A house that steps back is asked again, so it does not see the draw then either.
    move = None if game.env.world.is_rigged_by_hand else author.move(seen, cursor)
    if reported_after(game, cursor) >= seen.t:
        seen, move = author.evidence_at_end(cursor), None
    pulls, units = seen.pulls[:, 0], game.env.setting.units
    rewards, reported = player.rewards[:played], reported_after(game, played)
    if reported < played:
        rewards = np.append(rewards[:reported], np.full(played - reported, np.nan))
    last_payouts = [
        player.paid_by[machine][n - 1] if n else np.nan for machine, n in enumerate(pulls.tolist())
    ]
    return Viewpoint(
        player=follow,
        pulls=pulls,
        unreported=seen.all_pulls[:, 0] - pulls,
        totals=units.real_totals(seen.totals[:, 0], pulls),
        last_payouts=np.array(last_payouts),
        choices=read_only(player.choices[:played]),
        rewards=read_only(rewards),
        belief=author.belief(seen, move if move and _is_explicable(author, move, cursor) else None),
        last_choice=int(player.choices[cursor - 1]) if cursor else None,
        next_choice=move.choice if move else None,
        explanation=_explanation(author, move, cursor) if move else None,
        author=author.policy,
        edit_outcome=_edit_outcome(game, player) if cursor == game.last_round else None,
        earlier_fit=earlier_fit,
    )


def _earlier_fit(author: Player, reported: int) -> LinearFit | None:
    setting = author.env.setting
    if not (reported and author.policy and author.policy.fits_lines and setting.kind_names):
        return None
    if len(setting.feature_table) > 2:
        return None
    return author.belief(author.evidence_after(reported - 1), None).fit


def _edit_outcome(game: ReadableGame, player: Player) -> EditOutcome | None:
    """How the player's game differs from the log that it replaced, or that it took over."""
    old, rounds = player.before_edit or player.edits.earlier, game.round
    # A person may have played on, or a true mean been moved, since the edit.
    if old is None or old.env is not player.env or not 0 < rounds <= old.length:
        return None
    reported = reported_after(game, rounds)
    regrets = [_score(each, rounds, reported).regret for each in (old, player)]
    return EditOutcome(
        rounds,
        int(np.count_nonzero(old.choices[:rounds] != player.choices[:rounds])),
        (regrets[0], regrets[1]),
        (float(old.winnings[reported]), float(player.winnings[reported])),
    )


def _is_explicable(author: Player, move: Move, index: int) -> bool:
    """Whether the move follows from the known draws or an edit. Not if its draws were lost."""
    return bool(move.decision.candidates[move.choice, 0]) or index in author.edits.forced


def _explanation(author: Player, move: Move, index: int) -> Explanation:
    assert author.policy is not None
    who = author.policy.title
    if index in author.edits.forced:
        sentence = f"An edit forced {move.name}: this is not {who}'s choice."
    elif _is_explicable(author, move, index):
        return author.policy.explain(move)
    else:
        sentence = f"{who} chose {move.name}. This round's random numbers were not kept."
    return Explanation("", sentence, Motive.EXPLORES)
