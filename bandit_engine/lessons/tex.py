"""The TeX that a lesson may use, and how it reads as plain text.

The typesetter draws an unknown command as text and says nothing, so every formula is parsed
here first.
"""

import re

from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import quoted

LONGEST_FORMULA = 250
_DEEPEST = 8


def _pairs(table: str) -> dict[str, str]:
    words = table.split()
    return {f"\\{name}": plain for name, plain in zip(words[::2], words[1::2], strict=True)}


_LETTERS = _pairs(
    "alpha α beta β gamma γ delta δ epsilon ε varepsilon ε eta η theta θ kappa κ lambda λ "
    "mu μ pi π sigma σ tau τ phi φ Delta Δ Phi Φ Omega Ω Theta Θ infty ∞ dots … ldots … "
    "% % { { } } lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉"
)
_OPERATORS = _pairs(
    "le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ approx ≈ sim ~ pm ± times × cdot · to → in ∈ mid | "
    "Rightarrow ⇒ cup ∪ cap ∩ sum Σ prod Π ln ln log log exp exp max max min min"  # noqa: RUF001
)
_SYMBOLS = (
    _LETTERS
    | {name: f" {plain} " for name, plain in _OPERATORS.items()}
    | dict.fromkeys((r"\,", r"\;", r"\quad", r"\qquad"), " ")
    | {"-": " − ", "+": " + ", "=": " = ", "<": " < ", ">": " > ", ",": ", "}
)
_BRACKETS = ("(", ")", "[", "]", "|", r"\{", r"\}", r"\lfloor", r"\rfloor", r"\lceil", r"\rceil")
_STRUCTURES = (r"\frac", r"\sqrt", r"\hat", r"\text", r"\mathbb", r"\left", r"\right")
COMMANDS = (*(name for name in _SYMBOLS if name.startswith("\\")), *_STRUCTURES)

_TOKEN = re.compile(r"\\text\{(?! *\})[\w .,:;()'’-]+\}|\\[a-zA-Z]+|\\.|\S")


def plain_formula(tex: str) -> str:
    """For screen readers. An InputError says what is wrong with the TeX."""
    if len(tex) > LONGEST_FORMULA:
        raise InputError(f"A formula has at most {LONGEST_FORMULA} characters. Split this one.")
    try:
        plain = " ".join(_TexReader(tex).until("", 0).split())
        if not plain:
            raise InputError("There is nothing in it.")
    except InputError as error:
        raise InputError(f"In the formula {quoted(tex)}: {error}") from None
    return plain


class _TexReader:
    def __init__(self, tex: str) -> None:
        self._tokens: list[str] = _TOKEN.findall(tex)[::-1]

    def until(self, closing: str, depth: int) -> str:
        parts: list[str] = []
        scripts: set[str] = set()
        while (token := self._take()) != closing:
            if not token:
                raise InputError(f"A {closing} is missing.")
            if token not in "^_":
                parts.append(self._atom(token, depth))
                scripts.clear()
            elif token in scripts or not parts or not parts[-1].strip():
                raise InputError(f"Each {token} needs a symbol of its own before it.")
            else:
                scripts.add(token)
                base = parts[-1].rstrip()
                script = _grouped(self._argument(token, depth))
                parts[-1] = base + token + script + parts[-1][len(base) :]
        return "".join(parts)

    def _take(self) -> str:
        return self._tokens.pop() if self._tokens else ""

    def _argument(self, command: str, depth: int) -> str:
        token = self._take()
        simple = token == "{" or token == "*" or token.isalnum() or token in _LETTERS
        if not simple or not (plain := self._atom(token, depth).strip()):
            raise InputError(f"{command} needs something in braces after it.")
        return plain

    def _braced(self, command: str, depth: int) -> str:
        if self._tokens[-1:] != ["{"]:
            raise InputError(f"{command} needs something in braces after it.")
        return _grouped(self._argument(command, depth))

    def _bracket(self, command: str) -> str:
        if (token := self._take()) not in _BRACKETS:
            raise InputError(f"{command} needs a bracket after it.")
        return _SYMBOLS.get(token, token)

    def _atom(self, token: str, depth: int) -> str:
        if depth > _DEEPEST:
            raise InputError("It is nested too deeply.")
        match token:
            case "{":
                return self.until("}", depth + 1)
            case r"\frac":
                return f"{self._braced(token, depth)}/{self._braced(token, depth)}"
            case r"\sqrt":
                return f"√{self._braced(token, depth)}"
            case r"\hat" | r"\mathbb":
                if len(letter := self._argument(token, depth)) != 1 or not letter.isalpha():
                    raise InputError(f"{token} takes one letter.")
                return f"{letter}-hat" if token == r"\hat" else letter
            case r"\left":
                opening, inside = self._bracket(token), self.until(r"\right", depth + 1)
                return opening + inside + self._bracket(r"\right")
            case r"\text":
                raise InputError(r"\text takes plain words in braces.")
            case "}" | r"\right":
                raise InputError(f"A {token} closes nothing.")
        if token.startswith(r"\text{"):
            return token[len(r"\text{") : -1]
        if token in _SYMBOLS or (token.isascii() and token.isalnum()) or token in "()[]|/*.:;!":
            return _SYMBOLS.get(token, token)
        kind = "command" if token.startswith("\\") else "symbol"
        raise InputError(f"Lessons have no {kind} {quoted(token)}.")


def _grouped(plain: str) -> str:
    return plain if len(plain) == 1 or plain.isalnum() else f"({plain})"
