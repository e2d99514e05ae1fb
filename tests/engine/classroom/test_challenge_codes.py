import json
import random
import re
from contextlib import suppress
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.challenge import OPPONENTS, Challenge
from bandit_engine.classroom.codes import ALPHABET, CAPACITY, read_code, write_code
from bandit_engine.play.game import Game
from bandit_engine.play.presets import presets
from bandit_engine.policies import KLUCB, UCB
from bandit_engine.world.machines import Machines, random_machines
from bandit_engine.world.payouts import PAYOUTS, as_payout
from tests.tours import toured

SAMPLES = json.loads(
    (Path(__file__).parents[2] / "data/formats/challenge-v1-codes.json").read_bytes()
)
CODES = [sample["code"] for sample in SAMPLES]


@st.composite
def choices(draw):
    payout, seed = (
        draw(st.sampled_from([*map(as_payout, PAYOUTS)])),
        draw(st.integers(0, 2**18 - 1)),
    )
    low, high, steps = (0, 100, 100) if payout.bounded else (-50, 50, 10)
    mean = st.integers(low, high).map(lambda level: level / steps)
    few = draw(st.lists(mean, min_size=1, max_size=3))
    means = draw(
        st.lists(mean, min_size=2, max_size=10)
        | st.lists(st.sampled_from(few), min_size=11, max_size=50)
        | st.integers(2, 50).map(lambda count: random_machines(count, payout, seed).means)
    )
    able = OPPONENTS if payout.bounded else OPPONENTS[:5]
    opponents = draw(st.lists(st.sampled_from(able), min_size=1, unique=True))
    return Machines(means, payout), draw(st.integers(1, 1000)), tuple(opponents), seed


@given(choices())
def test_a_code_holds_all_that_the_teacher_chose(chosen):
    machines, rounds, opponents, seed = chosen
    code = Challenge(*chosen).code
    assert len(code) <= 24 and re.fullmatch(r"[0-9A-Z-]+", code)
    setup = Challenge.from_code(code).setup()
    assert setup.world == Machines(sorted(machines.means), machines.payout)
    assert (setup.rounds, set(setup.agents), setup.seed) == (rounds, set(opponents), seed)


@pytest.mark.parametrize("means", [[0, 0], [1] * 10, [1] * 50, [0] * 48 + [0.99, 1]])
def test_the_extremes_fit(means):
    code = Challenge(Machines(means), 1000, OPPONENTS, 2**18 - 1).code
    assert list(Challenge.from_code(code).machines.means) == means


def test_every_preset_fits():
    for preset in presets():
        code = Challenge(preset.machines, 100, OPPONENTS, 1).code
        assert list(Challenge.from_code(code).machines.means) == sorted(preset.means)


@pytest.mark.parametrize("sample", SAMPLES, ids=CODES)
def test_version_1_codes_still_mean_the_same(sample):
    setup = Challenge.from_code(sample["code"]).setup(order_seed=5)
    machines = setup.world
    assert (list(machines.means), machines.payout.name) == (sample["means"], sample["payout"])
    assert (setup.rounds, setup.seed) == (sample["rounds"], sample["seed"])
    assert [str(policy) for policy in setup.agents] == sample["opponents"]
    env = Game(setup).env
    best = env.means_at(0).tolist().index(max(machines.means))
    paid = [env.pay(earlier, best, earlier) for earlier in range(6)]
    assert paid == pytest.approx(sample["first_payouts_of_the_best"], abs=1e-6)


@pytest.mark.parametrize("code", toured(CODES))
def test_every_single_typo_is_caught(code):
    plain = code.replace("-", "")
    typos = set()
    for at in range(len(plain) + 1):
        head, tail = plain[:at], plain[at:]
        typos.add(head + tail[1:])
        typos.update(head + letter + rest for letter in ALPHABET for rest in (tail, tail[1:]))
    for i, j in combinations(range(len(plain)), 2):
        typos.add(plain[:i] + plain[j] + plain[i + 1 : j] + plain[i] + plain[j + 1 :])
    typos.remove(plain)
    assert len(typos) > 1400
    for typo in typos:
        with pytest.raises(InputError):
            read_code(typo)


def test_two_or_three_wrong_characters_are_caught():
    rng = random.Random(1)
    for _ in range(3000):
        letters = list(write_code(rng.randrange(CAPACITY)).replace("-", ""))
        for at in rng.sample(range(20), rng.choice([2, 3])):
            letters[at] = rng.choice(ALPHABET.replace(letters[at], ""))
        with pytest.raises(InputError, match="typo"):
            read_code("".join(letters))


@pytest.mark.parametrize(
    "typed",
    [
        "rac5c c7h19 dfvc4 316ms",
        " RAC5CC7H19DFVC4316MS\r\n",
        "RAC5C–C7H19—DFVC4−316MS",
        "RAC5C\u2011C7H19\u00a0DFVC4\u200b316MS",
        "RAC5C-C7Hl9-DFUC4-3I6MS",
        "R\u0410\u04215C-C7\u041d19-DFVC4-316\u039cS",
        "\uff32AC\uff15C-C7H19-DFVC4-316MS",
    ],
)
def test_how_a_code_is_typed_does_not_matter(typed):
    assert Challenge.from_code(typed).code == "RAC5C-C7H19-DFVC4-316MS"


def test_the_letter_o_is_a_zero():
    assert Challenge.from_code("V7XoA-8OZ74-53Q5P-6TZD6").code == "V7X0A-80Z74-53Q5P-6TZD6"


def test_a_code_that_passes_the_check_is_refused_or_is_the_only_one_for_its_game():
    rng, read = random.Random(2), 0
    for code in [write_code(0), *(write_code(rng.randrange(CAPACITY)) for _ in range(500))]:
        with suppress(InputError):
            assert Challenge.from_code(code).code == code
            read += 1
    assert 0 < read < 100


def test_a_newer_code_says_so():
    one_version = 2**18 * 3 * 1001 * 64 * 3 * 51_540_966_982_791
    with pytest.raises(InputError, match="newer"):
        Challenge.from_code(write_code(read_code(CODES[0]) + one_version))


@pytest.mark.parametrize(
    ("machines", "opponents", "cause"),
    [
        (Machines([0.125, 0.5]), OPPONENTS, "hundredths, so not 0.125"),
        (Machines([0, 5.1], "gaussian"), OPPONENTS[:1], "−5 to 5, so not 5.1"),
        (Machines([n / 20 for n in range(11)]), OPPONENTS, "holds 10 means"),
        (Machines([0, 1], names=["a", "b"]), OPPONENTS, "names"),
        (Machines([0, 1]), (UCB(alpha=2),), "α = 2"),
        (Machines([0, 1]), (), "at least one"),
        (Machines([0, 1], "gaussian"), (KLUCB(),), "cannot play"),
    ],
)
def test_what_does_not_fit_is_refused_and_never_rounded(machines, opponents, cause):
    with pytest.raises(InputError, match=cause):
        Challenge(machines, 100, opponents, 1)


def test_students_meet_the_same_payouts_in_orders_of_their_own():
    challenge = Challenge(Machines([0.2, 0.4, 0.6, 0.8], "beta"), 10, OPPONENTS[:1], 7)
    environments = [Game(challenge.setup(order_seed)).env for order_seed in range(40)]
    assert {env.means_at(0).argmax() for env in environments} == {0, 1, 2, 3}
    for mean in (0.2, 0.8):
        paid = {env.pay(3, env.means_at(0).tolist().index(mean), 3) for env in environments}
        assert len(paid) == 1
    assert challenge.setup().order_seed != challenge.setup().order_seed
