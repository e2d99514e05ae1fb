"""Whether a lesson's formula can be drawn rightly, and how it reads as plain text.

The typesetter draws an unknown command as text and a missing letter as a box, and says nothing.
"""

import re
from functools import lru_cache
from unicodedata import normalize
from xml.etree.ElementTree import Element

from latex2mathml import commands
from latex2mathml.converter import MOVABLE_LIMIT_TEXTS
from latex2mathml.symbols_parser import SYMBOLS

from bandit_engine.base.errors import InputError
from bandit_engine.base.mathml import RELATIONS, mathml, respelled
from bandit_engine.base.wording import quoted
from bandit_engine.files.documents import blaming

LONGEST_FORMULA = 600
_DEEPEST = 10

# The converter knows these too, but they would be drawn wrong.
_UNDRAWN = re.compile(r".*(color|lap|cancel|kern|skip).*|\\(x[a-zA-Z]{2,}|href|verb|sout|tag|skew)")
COMMANDS = frozenset(
    name
    for table in (
        *(SYMBOLS, MOVABLE_LIMIT_TEXTS, commands.CONVERSION_MAP, commands.FUNCTIONS),
        *(commands.LOCAL_FONTS, commands.GLOBAL_FONTS),
        r"\begin \end \operatorname \nolimits \over \choose \atop \not".split(),  # noqa: SIM905
    )
    for name in table
    if re.fullmatch(r"\\[a-zA-Z]+", name) and not _UNDRAWN.fullmatch(name)
)
_ENVIRONMENT = re.compile(r"\{(align\*|cases|array|[pbBvV]?matrix|smallmatrix)\}")
# What the typeface has.
DRAWABLE = re.compile(
    r"[ -~\xa0-\u017f\u01a0\u01a1\u01af\u01b0\u0218-\u021b\u02c6-\u02dd\u0384-\u038a\u038c"
    r"\u038e-\u03a1\u03a3-\u03ce\u03d0-\u03d2\u03d5\u03d6\u03f0\u03f1\u03f5\u0400-\u045f\u0490\u0491"
    r"\u1e00-\u1ef9\u2000-\u200a\u2010-\u2022\u2026\u2030-\u2037\u2074-\u208e\u20ac\u2100-\u214f"
    r"\u2153-\u215e\u2190-\u21ea\u2200-\u23ff\u25a0-\u26ff\u2713\u27c2\u27d0-\u27ff\u2900-\u2aff"
    r"\U0001d400-\U0001d7ff]"
)
_ACCENTS = {"ˆ": "hat", "\u0302": "hat", "\u02dc": "tilde", "\u0303": "tilde", "¯": "bar"}
_ACCENTS |= {"―": "bar", "˙": "dot", "\u20d7": "vector", "⏟": "", "⏞": ""}
_SPACED = RELATIONS + "=<>+−±×·⋅≤≥≠≈→←⇒⇔∈∉⊂⊆∩\u222a∑∏∫"


@lru_cache(maxsize=1024)
def plain_formula(tex: str) -> str:
    """The formula as plain text, for screen readers. An InputError says what is wrong in it."""
    if len(tex) > LONGEST_FORMULA:
        raise InputError(f"A formula has at most {LONGEST_FORMULA} characters. Split this one.")
    with blaming(f"In the formula {quoted(tex)}"):
        _check_source(respelled(tex))
        try:
            tree = mathml(tex)
        except Exception:  # The converter has no one kind of error.
            raise InputError(r"A part is missing or doubled, such as a ^, _ or \right.") from None
        if not (plain := " ".join(_read(tree, 0).split())):
            raise InputError("There is nothing in it.")
    return re.sub(r" (?=[)\],;])|(?<=[(\[]) ", "", plain).replace("∑", "Σ")


def has_glyphs(tex: str) -> bool:
    """Whether the typeface has all the formula's letters. If not, it is shown as plain text."""
    return not any(DRAWABLE.sub("", words.text or "") for words in mathml(tex).iter("mtext"))


def _check_source(tex: str) -> None:
    """Refuse the faults in TeX that the converter would pass over in silence."""
    opened = []
    for token in re.findall(r"\\(?:begin|end)\s*\{.*?\}|\\[a-zA-Z]+|\\.|[{}&#$]", tex):
        name, braced = token.partition("{")[0].strip(), token[token.find("{") :]
        if name in (r"\begin", r"\end") and not _ENVIRONMENT.fullmatch(braced):
            raise InputError(f"Formulas have no {quoted(token)}.")
        if name[1:].isalpha() and name not in COMMANDS:
            raise InputError(f"There is no command {quoted(name)}.")
        if token == "{" or name == r"\begin":
            opened.append(rf"\end{braced}" if name else "}")
        elif token == "}" or name == r"\end":
            if not opened or opened.pop() != token.replace(" ", ""):
                raise InputError(f"A {token} closes nothing.")
        elif token in "#$" or (token == "&" and opened[-1:] in ([], ["}"])):
            raise InputError(rf"For the sign {token}, write \{token}.")
        if len(opened) > _DEEPEST:
            raise InputError("It is nested too deeply.")
    if opened:
        raise InputError(f"A {opened[-1]} is missing.")


def _read(node: Element, depth: int) -> str:
    if depth > _DEEPEST:
        raise InputError("It is nested too deeply.")
    if {"columnlines", "rowlines"} & set(node.attrib):
        raise InputError("An array cannot have rules. Use a table in the text.")
    if node.get("linebreak"):
        raise InputError(r"Put several lines between \begin{aligned} and \end{aligned}.")
    parts = [_read(child, depth + (node.tag in ("mrow", "msqrt", "mtd"))) for child in node]
    tight = [_grouped(part.strip()) for part in parts]
    match node.tag, *tight:
        case ["mi" | "mn" | "mo" | "mtext"]:
            return _sign(node)
        case ["mspace"] | ["mphantom", _]:
            return " "
        case ["math" | "mrow" | "mtd", *_] | ["menclose", _]:
            return "".join(parts)
        case ["mtr" | "mtable", _, *_]:
            return (" " if node.tag == "mtr" else "; ").join(part.strip() for part in parts)
        case _ if not all(tight[node.tag.startswith("msu") :]):
            pass
        case "mfrac", top, bottom:
            return f"{top} choose {bottom}" if node.get("linethickness") else f"{top}/{bottom} "
        case "msqrt", inside:
            return f"√{inside}"
        case "mroot", inside, degree:
            return f"{inside}^(1/{degree})"
        case "mover" | "munder", base, _ if (accent := node[1].text) in _ACCENTS:
            return (
                f"{base}-{_ACCENTS[accent]}" if node.tag == "mover" and _ACCENTS[accent] else base
            )
        case ["msub" | "munder" | "msup" | "mover", _, _] | ["msubsup" | "munderover", _, _, _]:
            marks, base = "^" if node.tag in ("msup", "mover") else "_^", parts[0].rstrip()
            scripts = "".join(map(str.__add__, marks, tight[1:]))
            return base + re.sub(r"\^(?=[\u2032-\u2034])", "", scripts) + parts[0][len(base) :]
    raise InputError("A command lacks something in braces after it, or cannot be drawn.")


def _sign(node: Element) -> str:
    text = node.text or ""
    if "\\" in text or (node.tag != "mo" and re.search("[{}]", text)):
        raise InputError(f"{quoted(text)} is out of place, or something before it is missing.")
    if node.tag != "mtext" and text not in _ACCENTS and (missing := DRAWABLE.sub("", text)):
        raise InputError(f"Formulas have no {quoted(missing[0])}. Write it outside the formula.")
    if text and node.tag in ("mi", "mo") and (text in _SPACED or len(text) > 1):
        return f" {text} "
    # Screen readers skip the styled letters.
    plain = re.sub(r"[\u2100-\u214f\U0001d400-\U0001d7ff]", lambda m: normalize("NFKC", m[0]), text)
    return ", " if text == "," else plain


def _grouped(plain: str) -> str:
    return plain if len(plain) <= 1 or plain.isalnum() else f"({plain})"
