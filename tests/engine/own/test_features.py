"""A student's class gets the visitor's features, in the shape that it was written for."""

import numpy as np
import pytest

from bandit_engine import Game, InputError, simulate
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.lab.results_table import results_table
from bandit_engine.own.adapting import own_object
from bandit_engine.own.arms import as_arm
from bandit_engine.own.mistakes import CodeMistake, OpenChoice
from bandit_engine.own.questions import has_open_question
from bandit_engine.saved_games import SavedGame, game_bytes, unpack_game
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.house import House
from bandit_engine.world.visitor_kinds import VisitorKind
from bandit_engine.world.visitors import VisitorMachines
from benchmarks.homework import homework
from tests.engine.own.homework import payout, player_of, written
from tests.tours import toured

FILES = {each.name: each.source for each in homework() if each.rule.startswith("linucb")}
FEATURES = (1.0, 0.5), (1.0, -0.7), (1.0, 1.2), (1.0, -0.1)
SETTING = Setting(3, 40, features=FEATURES, kind_names=tuple("ABCD"))
KINDS = [t * t % 7 % 4 for t in range(40)]
FLAT = FILES["flat"]
SELECT, UPDATE = "select_arm(self, x):", "update(self, arm, x, reward):"
REMEMBERING = FLAT.replace(SELECT, f"{SELECT}\n        self.x = x").replace(
    UPDATE, "update(self, arm, reward):\n        x = self.x"
)
# Written for a column. It also runs on a flat array, with an inner product.
EITHER = FLAT.replace("np.outer(x, x)", "x @ x.T").replace("* x\n", "* x.ravel()\n")
EITHER = EITHER.replace("x @ A_inv", "x.T @ A_inv")


def edited(*pairs):
    source = FLAT
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


def follows_linucb(player):
    """Whether each choice has the highest score, by least squares on the pulls so far."""
    rows, paid = [np.eye(2)] * 3, [np.zeros(2)] * 3
    for t, kind in enumerate(KINDS, 1):
        x = np.array(FEATURES[kind])
        fits = map(np.linalg.pinv, rows)
        scores = [x @ fit @ y + np.linalg.norm(x @ fit) for fit, y in zip(fits, paid, strict=True)]
        player.meet(np.array([kind]))
        arm = as_arm(player.select_arm(), 3, player.select_arm)
        if scores[arm] < max(scores) - 1e-9:
            return False
        player.update(arm, payout(arm, t))
        rows[arm], paid[arm] = np.vstack([rows[arm], x]), np.append(paid[arm], payout(arm, t))
    return True


SHAPES = {
    **{
        name: (FILES[name], "")
        for name in ("flat", "spoils x", "Sherman–Morrison", "a class for an arm", "named features")
    },
    **{name: (FILES[name], ":alpha=1") for name in ("a row for each arm", "rows, then one")},
    "end to end": (FILES["end to end"], ":alpha=1"),
    "one model": (FILES["one model"], ""),
    "columns": (FILES["columns"], ":alpha=1,lambda_=1"),
    "remembered": (REMEMBERING, ""),
    "x and y": (edited("reward", "y"), ""),
    "reward first": (edited("arm, x, reward", "reward, x, arm"), ""),
    "d first, with a default": (edited("n_arms, d,", "d=9, n_arms=9,"), ""),
    "unusual names": (edited(SELECT, "select_arm(self, u):\n        x = u + 0 * (u @ u)"), ""),
    "optional": (
        edited(SELECT, "select_arm(self, x=None):", "arm, x, reward", "arm, reward, x=None"),
        "",
    ),
    "shown beforehand": (
        edited(
            *(
                SELECT,
                "set_context(self, x): self.x = x\n    def select_arm(self):\n        x = self.x",
            ),
            *(UPDATE, "update(self, arm, reward):\n        x = self.x"),
        ),
        "",
    ),
    "said to be the size": (
        edited("n_arms, d,", "n_arms, m,", "np.eye(d)", "np.diag(np.ones(m))", "(d)", "(m)"),
        ":feature_count=m",
    ),
    "said to be a column": (EITHER, ":x_shape=column"),
}


@pytest.mark.parametrize("name", toured(SHAPES, *list(SHAPES)[::5]))
def test_linucb_plays_as_it_is_written(tmp_path, name):
    own = written(tmp_path, *SHAPES[name])
    assert len(own.classes) == 1 and not has_open_question(own)
    assert follows_linucb(player_of(own, SETTING))


def test_a_file_that_plays_differently_in_two_shapes_is_asked_about(tmp_path):
    with pytest.raises(OpenChoice, match=r"flat array or a column.*x_shape=column"):
        player_of(written(tmp_path, EITHER), SETTING)
    assert not follows_linucb(player_of(written(tmp_path, EITHER, ":x_shape=flat"), SETTING))


def test_late_news_needs_its_features_and_a_fixed_size_is_pointed_out(tmp_path):
    late = Setting(3, 40, batch=5, features=FEATURES, kind_names=tuple("ABCD"))
    with pytest.raises(CodeMistake, match=r"needs \(self, arm, x, reward\)"):
        player_of(written(tmp_path, REMEMBERING), late)
    fixed = edited("n_arms, d,", "n_arms,", "class ", "d = 6\nclass ")
    with pytest.raises(CodeMistake, match="x has 2 features here"):
        player_of(written(tmp_path, fixed), SETTING).select_arm()


def test_a_policy_of_arms_that_cannot_be_told_the_reward_hears_so(tmp_path):
    source = FILES["a class for an arm"].partition("    def observe")[0]
    with pytest.raises(CodeMistake, match=r"Disjoint has .* no method that takes the reward"):
        player_of(written(tmp_path, source))


NOTING = """
class Noting:
    def __init__(self, n_arms, d=7): self.d, self.told = d, []
    def select_arm(self{}): {}; return 0
    def update(self, arm, x): self.told.append(x)
"""


@pytest.mark.parametrize(
    ("parameter", "line", "d", "told"),
    [
        ("", "pass", 7, [1]),
        (", x=0.5", "self.told.append(x)", 7, [0.5, 1]),
        (", context=None", "self.told.append('none' if context is None else 0)", 7, ["none", 1]),
        (", x", "self.told.append(x.tolist())", 1, [[1.0], 1]),
    ],
)
def test_with_no_visitors_x_is_1_and_older_meanings_stay(tmp_path, parameter, line, d, told):
    player = player_of(written(tmp_path, NOTING.format(parameter, line)))
    player.update(player.select_arm(), 1)
    assert (own_object(player).d, own_object(player).told) == (d, told)


# Each kind is paid by one machine only, so a policy that has met both makes no more mistakes.
def two_tastes(batch=1):
    kinds = VisitorKind("Early", 1, [1, 0], [1, 0]), VisitorKind("Late", 1, [0, 1], [0, 1])
    return VisitorMachines(kinds, batch=batch)


TABLE = """
class Table:
    def __init__(self, n_arms, n_contexts): self.lost = [[0] * n_arms for _ in range(n_contexts)]
    def scores(self, context): return [-n for n in self.lost[context]]
    def select_arm(self, context): return self.lost[context].index(0)
    def update(self, context, arm, reward):
        assert reward == (context == arm)
        self.lost[context][arm] += 1 - reward
"""
SUBCLASS = """
from bandit_engine import Policy
class Mine(Policy):
    many_runs_at_once = {}
    def tries_each_first(self, setting): return False
    def scores(self, seen, draws):
        x = seen.features
        scores = x.copy()
        x *= 0
        return scores
    def learn(self, seen, choices, rewards, draws):
        assert (seen.features.argmax(axis=0) == choices).all()
        seen.record(choices, rewards)
"""


@pytest.mark.parametrize(
    ("source", "most"), [(TABLE, 10), (SUBCLASS.format(True), 0), (SUBCLASS.format(False), 0)]
)
def test_each_late_payout_comes_with_its_own_visitor(tmp_path, source, most):
    own = written(tmp_path, source)
    [result] = simulate(two_tastes(batch=5), [own], rounds=100, runs=3, seed=1)
    assert result.regrets.max() <= most


def test_a_game_shows_the_scores_for_its_visitor(tmp_path):
    game = Game(Setup(Mode.WATCH, two_tastes(), (written(tmp_path, TABLE),), 30, 1))
    game.seek(30)
    kinds = game.env.visitors
    assert (game.players[0].choices != kinds).sum() == 1
    for t in range(20, 29):
        game.seek(t)
        assert game.snapshot().followed.belief.bars.tolist() == [-kinds[t], 0]


def test_a_saved_game_shows_its_record_with_this_visitor_and_never_calls_it_blind(tmp_path):
    game = Game(Setup(Mode.WATCH, two_tastes(), (written(tmp_path, FLAT),), 30, 1))
    game.seek(30)
    game = unpack_game(game_bytes(SavedGame(game, 30))).game
    for t in range(20, 29):
        game.seek(t)
        snapshot, kind = game.snapshot(), game.env.visitors[t]
        assert not snapshot.visit.is_ignored and snapshot.followed.belief.bars[kind] == 1
        assert snapshot.followed.explanation.sentence == f"Its code chose machine {kind + 1}."


def test_a_class_plays_the_mind_reader_and_the_twin_says_why_not(tmp_path):
    own = written(tmp_path, FLAT.replace("int(np.argmax(p))", "0"))
    [result] = simulate(House("mind_reader", 2), [own], rounds=50, runs=2, seed=1)
    assert result.regrets.min() >= 40
    with pytest.raises(InputError, match="twin"):
        simulate(House("twin", 2), [own], rounds=50, runs=2, seed=1)


def test_a_word_for_an_arm_pulls_the_machine_of_that_name_and_comes_back(tmp_path):
    source = edited(
        "int(np.argmax(p))", "'Low'", UPDATE, f"{UPDATE}\n        self.told, arm = arm, 0"
    )
    setting = Setting(3, 40, names=("high", "low", "medium"), features=FEATURES)
    player = player_of(written(tmp_path, source), setting)
    assert player.select_arm() == 1
    player.update(1, 0)
    assert own_object(player).told == "Low"


def test_an_answer_that_is_one_too_high_is_not_taken_to_count_from_one(tmp_path):
    player = player_of(written(tmp_path, edited("np.argmax(p)", "np.argmax(p) + 1")), SETTING)
    assert player.select_arm() == 1


def test_a_class_that_takes_no_features_is_shown_and_said_to_play_blind(tmp_path):
    own = written(
        tmp_path,
        "class First:\n    def __init__(self, n_arms): pass\n    def select_arm(self): return 0\n"
        "    def update(self, arm, reward): pass\n",
    )
    assert Game(Setup(Mode.WATCH, two_tastes(), (own,), 5, 1)).snapshot().visit.is_ignored
    results = simulate(two_tastes(), [own, "linucb"], rounds=5, runs=1, seed=1)
    assert results_table(results).count("takes no features, so it plays blind") == 1
