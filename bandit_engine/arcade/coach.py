"""A few remarks on a person's game, from what they could know at the time. See docs/arcade.md."""

from bandit_engine.arcade.conduct import Conduct
from bandit_engine.arcade.game_review import why_no_review
from bandit_engine.arcade.habits import Habits
from bandit_engine.arcade.remark import Remark, RemarkKind
from bandit_engine.arcade.visitor_conduct import visitor_remarks
from bandit_engine.play.game import Game
from bandit_engine.play.grades import grade_of

__all__ = ["MOST_REMARKS", "Remark", "RemarkKind", "coach"]

MOST_REMARKS = 3
_MOST_GRADED = 2  # These are longer, and a third would not fit beside a result.
_FEWEST_TO_DESCRIBE = 10


def coach(game: Game) -> tuple[Remark, ...]:
    """Remarks on the person's pulls so far. There are none on a duel that has not ended.

    Only a game that perfect play can grade gets blame or praise. Any other is just described.
    """
    person, played, env = game.person, game.last_round, game.env
    if person is None or game.hidden or not played or env.world.names_the_best:
        return ()
    if env.world.is_rigged_by_hand:  # The person made no pull.
        return ()
    if env.world.guesser:  # Nothing is explored or settled on there. The habit is the remark.
        return ()
    payouts = env.setting.units.for_policy(person.rewards[:played])
    did = Conduct(env.setting, person.choices[:played], payouts)
    found: list[Remark | None] = []
    if not why_no_review(game):
        found += [*filter(None, Habits(did, grade_of(person, played)).remarks())][:_MOST_GRADED]
    if env.visitors is not None and env.setting.kind_names and played >= _FEWEST_TO_DESCRIBE:
        found += visitor_remarks(did, env.visitors[:played])
    elif not found and played >= _FEWEST_TO_DESCRIBE:
        found += did.left_untried(), did.long_trial(), did.settled() or did.favourite()
        found.append(did.likeness())
    return tuple(filter(None, found))[:MOST_REMARKS]
