from decimal import ROUND_HALF_UP, Decimal

import pytest

from bandit_engine.base.wording import figure, percentage, relation
from bandit_engine.exercises import methods
from bandit_engine.lessons.figure_styles import amount


def test_five_eighths_is_the_same_in_a_lesson_and_in_an_exercise():
    assert amount(5 / 8) == methods.shown(methods.rounded(5 / 8, 2)) == "0.63"
    assert percentage(5 / 8) == "63%"


@pytest.mark.parametrize("decimals", [0, 1, 2, 3])
def test_every_small_fraction_is_rounded_as_on_paper(decimals):
    for pulls in (2, 3, 7, 8, 16, 40, 200, 400):
        for wins in range(2 * pulls):
            on_paper = (Decimal(wins) / pulls).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
            assert figure(wins / pulls, decimals) == str(on_paper)
            assert methods.rounded(wins / pulls, decimals) == on_paper


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [
        (-0.625, 2, "−0.63"),
        (-0.004, 2, "0.00"),
        (0.62499999, 2, "0.62"),
        (123_456_788.5, 0, "123,456,789"),
        (999_999_999_999_998, 0, "999,999,999,999,998"),
        (float("inf"), 2, "inf"),
    ],
)
def test_only_halves_are_moved(value, decimals, text):
    assert figure(value, decimals) == text


def test_an_equals_sign_goes_by_the_digits_that_are_shown():
    assert (relation(0.63, 0.625, 2), relation(0.62, 0.625, 2)) == ("=", "≈")
