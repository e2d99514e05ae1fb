import pytest

from bandit_engine import UCB, EpsilonGreedy, InputError, Machines, Thompson
from bandit_engine.base.parsing import parse_number, parse_numbers, parse_whole_number
from bandit_engine.policies import as_policy


@pytest.mark.parametrize("text", ["0.07", "0,07", ",07", "7%", "7 %", "7,0\u00a0%", " +7E-2\r\n"])
def test_one_mean_in_many_spellings(text):
    assert parse_number(text) == 0.07


@pytest.mark.parametrize("text", ["nan", "inf", "0.3.1", "half", "1_0", "9" * 100, "1e99999"])
def test_what_is_not_a_number(text):
    with pytest.raises(InputError, match="not a number"):
        parse_number(text)


def test_a_comma_before_three_digits_is_read_only_if_one_reading_fits():
    assert parse_number("1,000", largest=1) == 1
    assert parse_number("0,250") == 0.25
    with pytest.raises(InputError, match=r"Write 1\.500 or 1500"):
        parse_number("1,500")


@pytest.mark.parametrize(
    "text",
    [
        "0.3 0.5 1",
        "0,3 0,5 1",
        "0.3,0.5,1",
        "0.3, 0.5, 1,",
        "0,3, 0,5, 1",
        "0,3;0,5;1",
        "30%,50%,100%",
        "30 % 50 % 100 %",
        "[0.3, 0.5, 1.0]",
        "0,3\r\n\r\n0,5\t1,000\r\n",
        "\ufeff0.3 0.5 1",
    ],
)
def test_one_list_in_many_spellings(text):
    assert parse_numbers(text, largest=1) == [0.3, 0.5, 1]


@pytest.mark.parametrize("text", ["0,1", "0,3,0,5", "1,0,1", "0.2,0,5", "10,20,30%", "1,000.5 2"])
def test_a_list_with_two_readings_is_refused(text):
    with pytest.raises(InputError, match="two ways"):
        parse_numbers(text)


@pytest.mark.parametrize("text", ["10000", "10,000", "10.000", "10\u202f000", "10_000", "1e4"])
def test_one_whole_number_in_many_spellings(text):
    assert parse_whole_number(text) == 10_000


@pytest.mark.parametrize("text", ["", "1.5", "10,00,0", "ten", "50%"])
def test_what_is_not_a_whole_number(text):
    with pytest.raises(InputError, match="whole number"):
        parse_whole_number(text)


@pytest.mark.parametrize(
    ("text", "policy"),
    [
        (" UCB : Alpha = 0,5 ", UCB(alpha=0.5)),
        ("ucb:α=4,", UCB(alpha=4)),
        ("thompson:a=0,5,b=2", Thompson(a=0.5, b=2)),
        ("Epsilon-Greedy:epsilon=5%, step=.1", EpsilonGreedy(epsilon=0.05, step=0.1)),
        ("epsilon_greedy:decay=20", EpsilonGreedy(decay=20)),
    ],
)
def test_policies_as_typed(text, policy):
    assert as_policy(text) == policy == as_policy(str(policy))


def test_the_python_api_checks_its_values_too():
    with pytest.raises(InputError, match="above 0"):
        UCB(alpha=float("nan"))
    with pytest.raises(InputError, match="NaN"):
        Machines([0.5, float("nan")])
    with pytest.raises(InputError, match="1 name for 2 machines"):
        Machines([0.5, 0.6], names=["only"])
