import math

import pytest
from hypothesis import strategies as st

from bandit_engine.base.arithmetic import parse_arithmetic
from bandit_engine.base.errors import InputError
from tests.tours import given_toured

BONUS = 1.2238734153404083  # √(2 ln 20 / 4)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *[(text, 21) for text in ("0.7*30", "0,7 × 30", "0.7x30", "70% · 30", "=.7(30)", "21.")],
        *[(text, BONUS) for text in ("sqrt(2*ln(20)/4)", "√(2 ln 20 / 4)", "SQRT[2xLN(20):4]")],
        *[
            (text, 0.75)
            for text in ("3/4", "3 ÷ 4", "75 %", "¾", "\uff13/\uff14", "\ufeff0,75\r\n")
        ],
        *[(text, 9) for text in ("3^2", "3**2", "3²", "√81", "81^0,5", "009", "(1+2)(4−1)")],
        *[(text, 3) for text in ("log10(1000)", "log₁₀ 1000", "log₂8", "log_2(8)", "ln(e^3)")],
        *[(text, 1e6) for text in ("1,000,000", "1.000.000", "1 000 000", "1e6", "1'000'000")],
        *[(text, 1234.5) for text in ("1,234.5", "1.234,5", "1 234,5")],
        ("35%", 0.35),
        ("−2^2", -4),
        ("10⁻²", 0.01),
        ("2^-1", 0.5),
        ("√16/4", 1),
        ("1/√4", 0.5),
        ("2√9", 6),
        ("0.5/0.25", 2),
        ("2π", math.tau),
    ],
)
def test_arithmetic_is_read_as_people_write_it(typed, value):
    assert parse_arithmetic(typed) == pytest.approx(value, rel=1e-12)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *[(text, "Write ln for") for text in ("log(20)", "log 20", "log20", "log100", "lg(8)")],
        *[(text, "two ways") for text in ("1/2(4)", "√2 ln 20", "ln 2^3", "2^3(4)", "1/-2ln(3)")],
        *[(text, "two ways") for text in ("1,500", "ln(10,000)", "1/2^2(3)")],
        *[(text, "too large") for text in ("9**9**9", "9^9^9", "1e999", "exp(1e4)", "1e300*1e300")],
        *[(text, "no real value") for text in ("ln(0)", "sqrt(-1)", "(-8)^0.5")],
        *[(text, "side by side") for text in ("1 1/2", "1½", "10%3", "2 3")],
        *[(text, "brackets") for text in ("(1+2", "1)+(2", "√-4")],
        *[(text, "missing") for text in ("1+", "()", "sqrt", "*2", "sqrt()", "7//2", "ln(*2)")],
        *[(text, "not a number") for text in ("many", "1.2.3", "1<2", "nan", "__import__('os')")],
        ("1/0", "divides by zero"),
        (" ", "Type a number"),
        ("1+" * 200 + "1", "at most 200"),
    ],
)
def test_a_refusal_names_its_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_arithmetic(typed)


def test_a_lone_comma_is_a_decimal_one_where_thousands_would_be_too_many():
    assert parse_arithmetic("1,234", largest=100) == 1.234
    with pytest.raises(InputError, match="two ways"):
        parse_arithmetic("ln(1,000)", largest=100)


PIECES = [*"0123456789.,+-*/^()%√²½ e=x", "ln", "sqrt", "log2", "**"]


@given_toured(
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=8),
    quick=40,
    tour=300,
)
def test_any_text_gives_a_finite_number_or_a_message(typed):
    try:
        assert math.isfinite(parse_arithmetic(typed))
    except InputError as error:
        assert str(error).endswith(".")
