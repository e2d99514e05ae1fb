"""An answer as it is typed: a number, or arithmetic such as `0.7*30` or `√(2 ln 20 / 4)`.

School notation is rewritten as Python's, which simpleeval works out. What could be read two ways
is refused.
"""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Iterator

from simpleeval import InvalidExpression, SimpleEval

from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_number
from bandit_engine.base.wording import quoted

LONGEST = 200
_FUNCTIONS = {
    "sqrt": math.sqrt,
    "ln": math.log,
    "log10": math.log10,
    "log2": math.log2,
    "exp": math.exp,
}
_CONSTANTS = {"e": math.e, "pi": math.pi}
# All numbers are floats, so a huge power overflows at once.
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_SPELLINGS = {
    **dict.fromkeys("×·⋅∙\N{ASTERISK OPERATOR}x", "*"),
    **dict.fromkeys("÷:\N{DIVISION SLASH}\N{FRACTION SLASH}", "/"),
    **dict.fromkeys("[{", "("),
    **dict.fromkeys("]}", ")"),
    **{"^": "**", "√": "sqrt", "π": "pi"},
}
_SIGNS = ("+", "-", "*", "/", "**")
# Thousands that cannot be decimals: 10 000, 1,000,000 and 1,234.5.
_THOUSANDS = (
    r"[1-9]\d{0,2}(?:(?:[ ']\d{3})+(?:[.,]\d+)?|(?:,\d{3})+\.\d+|(?:\.\d{3})+,\d+"
    r"|(?:,\d{3}){2,}|(?:\.\d{3}){2,})(?![\d.,])"
)
_TOKEN = re.compile(
    rf"(?P<thousands>{_THOUSANDS})|(?P<number>[.,]?\d[\d.,]*(?:e[+-]?\d+)?(?:\s*%)?)"
    r"|log_?(?:10|2)(?=\s*[(\[{]|\s+[\d.,])|x(?=sqrt|ln|log|exp)|[a-z]+|\*\*|\S"
)
_SUPERSCRIPT = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")


def parse_arithmetic(text: str, largest: float = math.inf) -> float:
    """The value of a number or a piece of arithmetic. An InputError says what is wrong with it.

    A lone `1,500` is one and a half only if fifteen hundred would be more than `largest`.

    >>> parse_arithmetic("0,5 × 30 + √16")
    19.0
    """
    if len(text) > LONGEST:
        raise InputError(f"An answer has at most {LONGEST} characters.")
    found = list(_TOKEN.finditer(_plain(text)))
    if not found:
        raise InputError("Type a number.")
    is_lone = sum(each[0] not in ("+", "-") for each in found) == 1
    tokens = [_token(each, largest if is_lone else math.inf) for each in found]
    if tokens.count("(") != tokens.count(")"):
        raise InputError("The brackets do not pair up.")
    try:
        python = " ".join(map(str, _spelt_out(tokens)))
        value = float(SimpleEval(_OPERATORS, _FUNCTIONS, {}).eval(python))
    except InputError:
        raise
    except ZeroDivisionError:
        raise InputError(f"{quoted(text)} divides by zero.") from None
    except OverflowError:
        value = math.inf
    except ValueError:
        raise InputError("A root, a power or a logarithm there has no real value.") from None
    except (SyntaxError, TypeError, InvalidExpression):
        raise InputError(f"A number is missing in {quoted(text)}.") from None
    if not math.isfinite(value):
        raise InputError(f"{quoted(text)} is too large.")
    return value


def _plain(text: str) -> str:
    """Undo typography. Powers and fractions go first, or 3² would become 32."""
    text = _SUPERSCRIPT.sub(r"^(\g<0>)", text)
    text = _VULGAR_FRACTION.sub(lambda found: f" {unicodedata.numeric(found[0])} ", text)
    text = unicodedata.normalize("NFKC", re.sub("[₀-₉]+", r"\g<0> ", text)).lower()
    text = "".join(each for each in text if unicodedata.category(each) != "Cf")
    return text.replace("−", "-").replace("–", "-").strip().strip("=≈~")


def _token(found: re.Match[str], largest: float) -> float | str:
    """A number, or else a sign, a bracket or a function as Python spells it."""
    word = found[0]
    if found["thousands"]:
        word = word.replace(re.sub(r"\d", "", word)[0], "").replace(",", ".")
    if found.lastgroup:
        if not math.isfinite(number := parse_number(word, largest)):
            raise InputError(f"{quoted(word)} is too large.")
        return number
    word = _SPELLINGS.get(word, word.replace("log_", "log"))
    if word in ("log", "lg"):
        raise InputError(
            f"{quoted(word)} could be read two ways. Write ln for the natural logarithm, "
            "or log10(…) or log2(…)."
        )
    if word not in (*_SIGNS, "(", ")", *_FUNCTIONS, *_CONSTANTS):
        if not re.search(r"\d", found.string):
            raise InputError(f"{quoted(found.string)} is not a number.")
        raise InputError(
            f"{quoted(word)} is not a number. You can use + − * / ^, brackets, sqrt and ln."
        )
    return _CONSTANTS.get(word, word)


def _spelt_out(tokens: list[float | str]) -> Iterator[float | str]:
    """The tokens with the signs and brackets that people leave out, as in `2 ln 20`."""
    # For each open bracket, the latest sign or function whose reach a product would leave in doubt.
    doubts = [""]
    for before, token in zip(["(", *tokens], tokens, strict=False):
        is_number, after_number = isinstance(token, float), isinstance(before, float)
        if (after_number or before == ")") and (is_number or token in ("(", *_FUNCTIONS)):
            if after_number and is_number and token not in _CONSTANTS.values():
                raise InputError("Two numbers stand side by side. Put a sign between them.")
            if doubts[-1] in ("/", "**", "sqrt"):
                raise _unclear_reach(doubts[-1])
            yield "*"
        if token == "**" and after_number and doubts[-1] in _FUNCTIONS:
            raise _unclear_reach(doubts[-1])
        if before in _FUNCTIONS and token != "(":
            if not is_number:
                raise InputError(f"Put brackets round what {before} applies to.")
            doubts[-1] = "/" if doubts[-1] == "/" else str(before)
            yield from ("(", token, ")")
            continue
        if token == "(":
            doubts.append("")
        elif token == ")":
            doubts.pop()
            if not doubts:
                raise InputError("The brackets do not pair up.")
        elif token in _SIGNS and before not in _SIGNS:
            doubts[-1] = "/" if (doubts[-1], token) == ("/", "**") else str(token)
        yield token


def _unclear_reach(sign: str) -> InputError:
    sign = sign.replace("**", "^")
    return InputError(f"That could be read two ways. Put brackets round what {sign} applies to.")
