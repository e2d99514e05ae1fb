import math
from functools import cache
from itertools import groupby, islice

import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.exercises.kinds import KINDS
from bandit_engine.exercises.latex import stacked_tex
from bandit_engine.exercises.pages import Working
from tests.engine.exercises import by_hand
from tests.engine.exercises.on_paper import SOLVERS, columns
from tests.tours import toured


@cache
def problems(name):
    return [KINDS[name].problem(1, number) for number in range(90)]


def hints(problem, answers):
    pairs = zip(problem.blanks, answers, strict=True)
    return [blank.hint_for(blank.read(f"{answer:.6f}")) for blank, answer in pairs]


@pytest.mark.parametrize("name", toured(KINDS))
def test_the_answers_agree_with_a_separate_calculation_however_it_is_rounded(name):
    for problem in problems(name):
        answers = SOLVERS[name](problem)
        assert [blank.answer for blank in problem.blanks] == pytest.approx(answers, abs=1e-9)
        assert not any(hints(problem, answers))
        assert not any(hints(problem, SOLVERS[name](problem, part=round)))


@pytest.mark.parametrize("name", KINDS)
def test_each_line_of_a_working_is_true_and_the_answers_are_among_them(name):
    for problem in problems(name):
        [working] = (block for block in problem.working if isinstance(block, Working))
        results = []
        for _, line in working.lines:
            *sides, result = line.replace("≈", "=").split(" = ")
            results.append(float(result.replace("−", "-")))
            last_digit = 10.0 ** -len(result.partition(".")[2])
            for side in sides:
                value, _, _ = by_hand.calculate(f"{side} = {result}")
                assert value == pytest.approx(results[-1], abs=0.5001 * last_digit), line
        for blank in problem.blanks:
            shown = (abs(result - blank.answer) <= blank.within / 10 for result in results)
            assert blank.machines or any(shown)


def no_root(value):
    return value


@pytest.mark.parametrize(
    ("name", "slip", "said"),
    [
        *[(name, {"ln": math.log10}, "base 10") for name in ("next-pull", "interval", "bound")],
        *[(name, {"ln": math.log2}, "base 2") for name in ("next-pull", "interval", "bound")],
        *[(name, {"root": no_root}, "out the square root") for name in ("next-pull", "interval")],
        *[(name, {"two": 1}, "leaves out the 2") for name in ("next-pull", "interval")],
        ("interval", {"sides": 1}, "only one side"),
        ("posterior", {"prior": 0}, "Add the prior's a"),
        ("posterior", {"wins_are_losses": 1}, "every pull as a loss"),
        ("regret", {"best": lambda means: 1}, "gaps from 1"),
        ("regret", {"weighted": False}, "gaps alone"),
        ("bound", {"power": 1}, "divides by Δ²"),
        ("bound", {"constant": 0}, "second term"),
    ],
)
def test_a_slip_is_never_taken_for_right_and_gets_its_own_hint(name, slip, said):
    for problem in problems(name):
        answers = [round(answer, 2) for answer in SOLVERS[name](problem, **slip)]
        pairs = zip(problem.blanks, answers, strict=True)
        assert said in next(filter(None, (blank.hint_for(answer) for blank, answer in pairs)))


def test_the_obvious_machine_is_the_answer_one_time_in_three_and_never_thrice_running():
    right = {"fewest pulls": [], "best average": [], "first": [], "last": []}
    for problem in problems("next-pull"):
        pulls, wins = columns(problem)
        averages = [s / n for s, n in zip(wins, pulls, strict=True)]
        picks = pulls.index(min(pulls)), averages.index(max(averages)), 0, 2
        for rule, pick in zip(right, picks, strict=True):
            hint = problem.blanks[-1].hint_for(pick + 1)
            right[rule].append(not hint)
            assert not hint or rule in ("first", "last") or rule in hint
    for times in right.values():
        assert sum(times) == 30
        assert max(len(list(run)) for is_right, run in groupby(times) if is_right) <= 2


def test_what_is_no_answer_is_not_judged():
    machine, mean = problems("next-pull")[0].blanks[-1], problems("posterior")[0].blanks[-1]
    assert machine.read(" Machine 2") == 2
    for typed in ("0", "4", "1.5"):
        with pytest.raises(InputError, match="from 1 to 3"):
            machine.read(typed)
    with pytest.raises(InputError, match="If you mean a percentage"):
        mean.hint_for(round(100 * mean.answer))
    assert problems("next-pull")[0].blanks[0].read("1,234") == 1.234


@pytest.mark.parametrize("name", KINDS)
def test_a_seed_repeats_its_problems_and_a_class_gets_different_ones(name):
    assert KINDS[name].problem(1, 7) == problems(name)[7] != KINDS[name].problem(2, 7)
    questions = [tuple(each.question) for each in islice(KINDS[name].different_problems(1), 60)]
    assert len(set(questions)) == 60


def test_a_working_is_typeset_with_the_right_tops_and_bottoms():
    tex = stacked_tex("9 / 15 + √(4 × ln(52) / (2 × 15)) − 7 / (7 + 3) ≈ 2 × ln(9) / 0.5²")
    assert tex.replace(" ", "") == (
        r"\frac{9}{15}+\sqrt{\frac{4\times\ln(52)}{2\times15}}-\frac{7}{7+3}"
        r"\approx\frac{2\times\ln(9)}{0.5^2}"
    )
