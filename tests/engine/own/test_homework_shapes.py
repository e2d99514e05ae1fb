"""Homework plays as it is written, asks where there is a choice, or says what to change."""

import pickle

import pytest

from bandit_engine import InputError, new_game, simulate
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.own.adapting import own_object
from bandit_engine.own.mistakes import ChoiceNeeded, CodeMistake, OpenChoice, PolicyMistake
from bandit_engine.own.questions import has_open_question, questions_about
from tests.engine.own.homework import ROUNDS, UCB1, choices_of, player_of, ucb1_choices, written
from tests.tours import toured

SET_UP = "self.n, self.s = [0] * {0}, [0] * {0}"
PICK = "best(self.n, self.s)"
COUNT = "self.n[{0}] += 1; self.s[{0}] += {1}"
INIT = "__init__(self, n_arms): " + SET_UP.format("n_arms")
SELECT = f"select_arm(self): return {PICK}"
UPDATE = "update(self, arm, reward): " + COUNT.format("arm", "reward")
REMEMBER = f"choose(self): self.last = {PICK}; return self.last"
INITIALIZE = "initialize(self, n_arms): " + SET_UP.format("n_arms")
ENVIRONMENT = """
class Bandit:
    def __init__(self, probs): self.probs, self.k = probs, len(probs)
    def pull(self, arm): return int(self.probs[arm] > 0.5)
    def get_reward(self, action): return self.pull(action)
    def step(self, action): return None, self.pull(action), False, {}
    def best_arm(self): return self.probs.index(max(self.probs))
class Casino:
    def __init__(self, k): self.k, self.log = k, []
    def pull(self, arm): self.record(arm, 1); return 1
    def record(self, arm, reward): self.log.append(reward)
    def sample_action(self): return self.k - 1
"""


def source(*methods, name="Mine"):
    return f"class {name}:\n" + "".join(f"    def {method}\n" for method in methods)


def made(parameters, count):
    return f"__init__(self, {parameters}): " + SET_UP.format(count)


def learning(heading, arm, reward, before=""):
    return f"{heading}: {before}{COUNT.format(arm, reward)}"


CHOOSERS = "get_action choose choose_arm select_action act pull play decide predict recommend "
CHOOSERS += "selectArm ChooseAction next_arm give_pull sample __call__"
LEARNERS = "observe learn get_reward receive_reward tell fit updateEstimates give_feedback lernen"
SHAPES = {
    **{name: (INIT, SELECT.replace("select_arm", name), UPDATE) for name in CHOOSERS.split()},
    **{name: (INIT, SELECT, UPDATE.replace("update", name)) for name in LEARNERS.split()},
    "foreign": (
        made("brazos", "brazos"),
        "elegir(self): return max(range(len(self.n)), key=lambda i: i == " + PICK + ")",
        learning("actualizar(self, premio, brazo)", "brazo", "premio"),
    ),
    "swapped": (INIT, SELECT, learning("update(self, reward, arm)", "arm", "reward")),
    "swapped letters": (INIT, SELECT, learning("update(self, r, a)", "a", "r")),
    "swapped, by its index": (INIT, SELECT, learning("update(self, x, action)", "action", "x")),
    "pulls so far": (
        INIT,
        "pick(self, total_pulls): return best(self.n, self.s, total_pulls + 1)",
        UPDATE,
    ),
    "n": (INIT, "pick(self, n): return best(self.n, self.s, round(math.exp(math.log(n))))", UPDATE),
    "a list of one": (INIT, f"predict(self): return [{PICK}]", UPDATE),
    "a picker beside it": (INIT, REMEMBER, "pick(self, scores): return max(scores)", UPDATE),
    "told twice": (
        "__init__(self, k, counts, values): self.n = counts; self.s = values",
        INITIALIZE,
        SELECT,
        UPDATE,
    ),
    "reward alone": (INIT, REMEMBER, learning("update(self, reward)", "self.last", "reward")),
    "x alone": (INIT, REMEMBER, learning("observe(self, x)", "self.last", "x")),
    "keywords": (INIT, SELECT, learning("update(self, *, reward, action)", "action", "reward")),
    "t from 1": (INIT, "choose(self, t): return best(self.n, self.s, t)", UPDATE),
    "t + 1": (INIT, "choose(self, step): return best(self.n, self.s, step + 1)", UPDATE),
    "t from 0": (
        INIT,
        "select_arm(self, t):\n        if t < 3: return t\n"
        "        return best(self.n, self.s, 1 + t)",
        UPDATE,
    ),
    "t - 1": (
        INIT,
        "select_arm(self, t):\n        if t <= 3: return t - 1\n"
        "        return best(self.n, self.s, t)",
        UPDATE,
    ),
    "t in update": (
        INIT,
        SELECT,
        learning("update(self, t, arm, reward)", "arm", "reward", "assert t == sum(self.n) + 1; "),
    ),
    "unused state": (
        INIT,
        f"act(self, state): return {PICK}",
        learning("learn(self, state, action, reward, done)", "action", "reward"),
    ),
    "tuple": (INIT, f"choose(self): arm = {PICK}; return self.n[0], arm", UPDATE),
    "unnamed tuple": (INIT, f"select_arm(self): return 0.5, {PICK}, True", UPDATE),
    "after epsilon": (made("epsilon=0.1, k=10", "k"), SELECT, UPDATE),
    "after horizon": (made("T, K", "K"), SELECT, UPDATE),
    "steps and arms": (made("n, k", "k"), REMEMBER, UPDATE),
    "another count": (made("k, n_options=7", "k") + "; assert n_options == 7", SELECT, UPDATE),
    "list of arms": (made("arms", "len(arms)"), SELECT, UPDATE),
    "true means": (made("true_means", "len(true_means)"), SELECT, UPDATE),
    "bandit.k": (made("bandit", "bandit.k"), SELECT, UPDATE),
    "env.n_arms": (made("env, c=2", "env.n_arms"), SELECT, UPDATE),
    "num_arms()": (made("bandit", "bandit.get_num_arms()"), SELECT, UPDATE),
    "len(arms)": (made("mab", "len(mab.arms)"), SELECT, UPDATE),
    "len(probs)": (made("env", "len(env.probs)"), SELECT, UPDATE),
    "action_space": (made("env", "env.action_space.n"), SELECT, UPDATE),
    "initialize": (
        "__init__(self, counts, values): self.n = counts; self.s = values",
        INITIALIZE,
        SELECT,
        UPDATE,
    ),
    "no constructor": (INITIALIZE.replace("initialize", "reset"), SELECT, UPDATE),
    "reset": (
        "__init__(self, k): self.k = k",
        "reset(self): " + SET_UP.format("self.k"),
        SELECT,
        UPDATE,
    ),
    "rng": (made("n_arms, rng, seed", "n_arms") + "; rng.integers(seed + 1)", SELECT, UPDATE),
    "own loop": (
        made("env", "env.k") + "; self.env = env",
        f"pull(self): return {PICK}",
        "recommend(self): return self.s.index(max(self.s))",
        UPDATE,
        "run(self):\n        arm = self.pull()\n        self.update(arm, self.env.pull(arm))",
    ),
    "private": (
        INIT,
        f"_select_action(self): return {PICK}",
        UPDATE.replace("update", "_update"),
        "play(self, env): arm = self._select_action(); self._update(arm, env.pull(arm))",
    ),
    "helpers": (
        INIT,
        "get_action(self): return self.choose_best()",
        f"choose_best(self): return {PICK}",
        "predict(self): return 0",
        "learn(self, arm, reward): self.update_mean(arm, reward)",
        learning("update_mean(self, arm, reward)", "arm", "reward"),
    ),
}
WHOLE_FILES = {
    "dataclass": """
from dataclasses import dataclass, field
@dataclass
class Mine:
    c: float = 2
    n_arms: int = 10
    n: list = field(default_factory=list)
"""
    + source("__post_init__(self): " + SET_UP.format("self.n_arms"), REMEMBER, UPDATE)[12:],
    "passed on": source(INIT, "choose(self): raise NotImplementedError", UPDATE, name="Base")
    + source("__init__(self, c=2, **more): super().__init__(**more)", REMEMBER, name="Mine(Base)"),
    "a tracker beside it": source(INIT, "busiest(self): return self.n.index(9)", UPDATE, name="Log")
    + source(INIT, REMEMBER, UPDATE),
    "arms and a policy": source(
        "__init__(self): self.n = self.s = 0",
        "sample(self): return self.s",
        "update(self, x): self.n += 1; self.s += x",
        name="Arm",
    )
    + source(
        "__init__(self, k): self.arms = [Arm() for _ in range(k)]",
        "choose(self): return best([a.n for a in self.arms], [a.s for a in self.arms])",
        "update(self, i, x): self.arms[i].update(x)",
    ),
}
FILES = {name: source(*methods) for name, methods in SHAPES.items()} | WHOLE_FILES


@pytest.mark.parametrize("shape", toured(FILES, *list(FILES)[::6]))
def test_each_way_of_writing_ucb1_makes_its_choices(tmp_path, shape):
    own = written(tmp_path, UCB1 + FILES[shape] + ENVIRONMENT)
    assert own.classes == ("Mine",) and not has_open_question(own)
    assert choices_of(own) == ucb1_choices()


@pytest.mark.parametrize(
    ("parameters", "settings", "given"),
    [
        ("k", "", [3]),
        ("a, b", "", [3, ROUNDS]),
        ("n_arms, horizon=None", "", [3, ROUNDS]),
        ("n_bandits, T=1000", "", [3, ROUNDS]),
        ("n_arms, c=2, n_rounds=100", "", [3, 2, ROUNDS]),
        ("n_arms, T=0.5", "", [3, 0.5]),
        ("n_arms, t=0, explore_rounds=20", "", [3, 0, 20]),
        ("n_arms, k=2", "", [3, 2]),
        ("n_arms, epsilon=0.1", ":epsilon=0,25", [3, 0.25]),
        ("epsilon, n_arms, m", ":Epsilon = 5%, m=10", [0.05, 3, 10]),
        ("n_arms, T, t=1", ":T=7;t=1/2", [3, 7, 0.5]),
        (
            "k, mode='a', prior=None, *, on=False",
            ":mode=b,prior=[1, 2],on=true",
            [3, "b", [1, 2], True],
        ),
    ],
)
def test_each_parameter_gets_what_it_means(tmp_path, parameters, settings, given):
    names = ", ".join(each.split("=")[0] for each in parameters.split(", ") if each != "*")
    init = f"__init__(self, {parameters}): self.given = [{names}]"
    found = player_of(written(tmp_path, source(init, SELECT, UPDATE), settings)).given
    assert found == given and list(map(type, found)) == list(map(type, given))


WHITE = source(
    "__init__(self, epsilon, counts, values): self.e, self.n, self.s = epsilon, counts, values",
    INITIALIZE,
    SELECT,
    UPDATE,
)


def test_a_missing_value_is_asked_for_and_an_offer_yields_to_a_given_one(tmp_path):
    own = written(tmp_path, WHITE)
    assert [each.key for each in questions_about(own)] == ["epsilon"] and has_open_question(own)
    with pytest.raises(OpenChoice, match=r"value for epsilon.*mine\.py:epsilon=VALUE"):
        player_of(own)
    offered = own.offering({"epsilon": 0.1, "eps": 0.2})
    given = offered.with_values({"epsilon": 0.3})
    assert [own_object(player_of(each)).e for each in (offered, given)] == [0.1, 0.3]
    assert (offered.label, given.label) == ("mine.py", "mine.py (epsilon=0.3)")
    with_default = written(
        tmp_path, WHITE.replace("epsilon, counts, values)", "counts, values, epsilon=1)")
    )
    assert player_of(with_default.offering({"epsilon": 0.1})).e == 1


@pytest.mark.parametrize(
    ("methods", "key", "answer"),
    [
        (
            (INIT, "choose_greedy(self): return 0", f"choose_ucb(self): return {PICK}", UPDATE),
            "choose",
            "choose_ucb",
        ),
        ((INIT, REMEMBER, "learn(self, arm, reward): pass", UPDATE), "learn", "update"),
        (
            ("__init__(self, u, v): w = v + 0 * u; " + SET_UP.format("w"), REMEMBER, UPDATE),
            "arms",
            "v,u=1",
        ),
    ],
)
def test_two_readings_are_a_question(tmp_path, methods, key, answer):
    own = written(tmp_path, UCB1 + source(*methods))
    assert has_open_question(own)
    with pytest.raises(OpenChoice, match=rf"which .* as in mine\.py:{key}="):
        player_of(own)
    assert (
        choices_of(written(tmp_path, UCB1 + source(*methods), f":{key}={answer}")) == ucb1_choices()
    )


STEP = "step(self):\n        a = best(self.n, self.s)\n        r = self.env.pull(a)\n        "
REFUSED = {
    r"Mine\.step\(\) pulls the arms itself. Move": (INIT, STEP + COUNT.format("a", "r")),
    r"step\(\) pulls": (INIT, STEP + "self.update(a, r)", UPDATE, "recommend(self): return 0"),
    r"step\(\) both learns and chooses": (
        INIT,
        "step(self, reward): self.s[0] += reward; return 0",
    ),
    r"update\(\) pulls the arm itself": (
        INIT,
        SELECT,
        learning("update(self, arm)", "arm", "self.env.pull(arm)"),
    ),
    r"calls env\.pull\(\), but": (made("env", "env.k") + "; env.pull(0)", SELECT, UPDATE),
    r"reads env\.means, but": (made("env", "env.k") + "; max(env.means)", SELECT, UPDATE),
    r"reads env\.best_arm, but": (made("env", "env.k") + "; self.n[env.best_arm]", SELECT, UPDATE),
    r"Mine is one arm.*calls that one's update": (
        "__init__(self, p): self.p, self.n = p, 0",
        "pull(self): return self.p > 0.5",
        "update(self, x): self.n += x",
    ),
    r"takes nothing, but needs the number of arms": ("__init__(self): pass", SELECT, UPDATE),
    r"takes only epsilon, but.*\(self, n_arms, epsilon\)": (made("epsilon", 3), SELECT, UPDATE),
    r"no method that takes the reward": (INIT, SELECT),
    r"no method whose name says that it chooses": (INIT, UPDATE),
    r"choose\(\) is not written yet": (INIT, "choose(self): pass", UPDATE),
    r"select_arm\(\), whose first parameter must be self": (
        INIT,
        SELECT.replace("(self)", "()"),
        UPDATE,
    ),
    r"update\(arm, reward\), whose first": (INIT, SELECT, UPDATE.replace("(self, ", "(")),
    r"nothing can give counts": (INIT, "choose(self, counts): return counts[0]", UPDATE),
    r"Call update_counts\(\) from update\(\)": (
        INIT,
        REMEMBER,
        "update_counts(self, arm): self.n[arm] += 1",
        "update(self, arm, reward): self.s[arm] += reward",
    ),
    r"only it changes self\.t\. Move that into update": (
        INIT + "; self.t = 0",
        "choose(self): return best(self.n, self.s, self.t)",
        UPDATE,
        "step(self, env): self.t += 1; a = self.choose(); self.update(a, env.pull(a))",
    ),
    r"arm, loss\), but needs \(self, arm, reward\)": (
        INIT,
        REMEMBER,
        UPDATE.replace("reward", "loss"),
    ),
    r"choose must return an int from 0 to 2": (INIT, "choose(self): return 1, 2", UPDATE),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_play_is_told_what_to_change(tmp_path, message):
    with pytest.raises(CodeMistake, match=message):
        choices_of(written(tmp_path, UCB1 + ENVIRONMENT + source(*REFUSED[message])))


def test_a_method_that_only_recommends_never_stands_in_for_one_that_lacks_a_value(tmp_path):
    methods = INIT, "choose(self, daring): return daring", "recommend(self): return 0", UPDATE
    with pytest.raises(OpenChoice, match="value for daring"):
        player_of(written(tmp_path, source(*methods)))


def test_a_script_is_told_what_to_write_and_is_not_run(tmp_path):
    with pytest.raises(CodeMistake, match=r"no class, only best\(\).*Move the lines"):
        player_of(written(tmp_path, UCB1 + "for t in range(9): 1 / 0"))


def test_a_reward_that_comes_late_needs_its_arm(tmp_path):
    with pytest.raises(CodeMistake, match="rewards come late"):
        player_of(written(tmp_path, FILES["reward alone"]), Setting(3, 50, batch=5))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (":epsilom=0.1", "no value for “epsilom”. It takes epsilon"),
        (":epsilon=small", "epsilon must be a number"),
        (":epsilon=0.1.2", "epsilon: “0.1.2” is not a number"),
        (":epsilon=", "epsilon needs a value"),
        (":epsilon=1,epsilon=2", "given twice"),
        (":0.1", "as key=value"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, settings, message):
    with pytest.raises((InputError, CodeMistake), match=message):
        player_of(written(tmp_path, WHITE, settings))


def test_of_several_policies_only_one_written_as_in_the_manual_plays_unasked(tmp_path):
    other = source(INIT, REMEMBER, UPDATE, name="Other")
    assert written(tmp_path, source(INIT, SELECT, UPDATE) + other).class_name == "Mine"
    unfinished = source(INIT, REMEMBER, name="Unfinished")
    assert written(tmp_path, other + unfinished).label == "mine.py (Other)"
    with pytest.raises(ChoiceNeeded, match=r"Other or Mine, as in mine\.py:class=Other"):
        simulate([0, 1], [written(tmp_path, other + WHITE)])


def test_an_adapted_class_plays_a_game_and_shows_its_scores(tmp_path):
    scores = "scores(self): return [self.e, 2]"
    own = written(
        tmp_path, UCB1 + WHITE.replace("select_arm", "act") + source(scores)[12:], ":epsilon=0,5"
    )
    game = new_game([0, 1], [own], rounds=21, seed=1)
    assert game.snapshot().followed.belief.bars.tolist() == [0.5, 2]
    game.seek(21)
    assert game.snapshot().standings[0].score.regret == 3


def test_a_mistake_shows_its_line_its_values_and_its_round(tmp_path):
    select = "choose(self, t):\n"
    select += "        return [t < 3 or self.s[a] / self.n[a] for a in range(2)].index(1)"
    with pytest.raises(PolicyMistake) as raised:
        simulate([1, 1], [written(tmp_path, source(INIT, select, UPDATE))], rounds=9, runs=1)
    mistake = pickle.loads(pickle.dumps(raised.value))
    assert mistake.round == 4
    assert str(mistake).splitlines() == [
        "mine.py, line 4: ZeroDivisionError: division by zero (in round 4).",
        "    return [t < 3 or self.s[a] / self.n[a] for a in range(2)].index(1)",
        "where",
        *(f"    {each}" for each in ("t = 3", "self.s[a] = 0", "self.s = [3, 0]", "a = 1")),
        *(f"    {each}" for each in ("self.n[a] = 0", "self.n = [3, 0]")),
    ]
