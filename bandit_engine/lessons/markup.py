"""A lesson's text: paragraphs, **bold**, $formulas$ and {figures}. All else is plain text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape, unescape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import quoted
from bandit_engine.lessons.tex import plain_formula

LONGEST_TEXT = 2000

# Markdown's own rules would also take 2*3*4, a_b_c and \#, and would refuse **this:**here.
_OWN_SYNTAX = re.compile(r"\\(?P<sign>[${}*])|(?P<bold>\*\*)|\{(?P<figure>[^{}]*)\}")
# In double quotes TOML reads \beta, \frac, \right and \theta as escapes, and says nothing.
_SWALLOWED_COMMAND = re.compile(r"[\x00-\x08\x0b-\x1f]|\t(?:heta|ext|imes|au|o\b)")
_FIGURE, _FORMULA = re.compile("<var>(.*?)</var>"), re.compile("<math( display)?>(.*?)</math>")


@dataclass(frozen=True)
class Passage:
    paragraphs: tuple[str, ...] = ()  # As HTML, in which all that the author wrote is escaped.

    def __bool__(self) -> bool:
        return bool(self.paragraphs)

    @property
    def figures(self) -> list[str]:
        return [unescape(name) for name in _FIGURE.findall("".join(self.paragraphs))]

    @property
    def formulas(self) -> list[str]:
        return [unescape(tex) for _, tex in _FORMULA.findall("".join(self.paragraphs))]

    @property
    def plain(self) -> str:
        return unescape(re.sub("<.*?>", "", self.html(lambda tex, _: escape(plain_formula(tex)))))

    def html(self, formula: Callable[[str, bool], str]) -> str:
        """`formula` gives the HTML for some TeX, and is told whether that is displayed."""
        return _FORMULA.sub(
            lambda m: formula(unescape(m[2]), bool(m[1])), "\n".join(self.paragraphs)
        )

    def filled(self, figure: Callable[[str], str]) -> "Passage":
        """With each figure's value in place of its name."""
        values = {escape(name): escape(figure(name)) for name in self.figures}
        return Passage(tuple(_FIGURE.sub(lambda m: values[m[1]], p) for p in self.paragraphs))

    def led_by(self, words: str) -> "Passage":
        """With these words, in bold, in front."""
        lead = f"<p><b>{escape(words)} </b>"
        if self and self.paragraphs[0].startswith("<p>"):
            return Passage((lead + self.paragraphs[0].removeprefix("<p>"), *self.paragraphs[1:]))
        return Passage((f"{lead}</p>", *self.paragraphs))


def _read_own_syntax(state: StateInline, silent: bool) -> bool:
    if found := _OWN_SYNTAX.match(state.src, state.pos, state.posMax):
        state.pos = found.end()
        if found.lastgroup and not silent:
            state.push(found.lastgroup, "", 0).content = found[found.lastgroup]
    return bool(found)


# Paragraphs alone. Further blocks, such as "list" and "table", have only to be enabled.
_MARKDOWN = MarkdownIt("zero").use(dollarmath_plugin).disable("math_block")
_MARKDOWN.inline.ruler.push("own_syntax", _read_own_syntax)


def parse_passage(text: str) -> Passage:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"This is longer than {LONGEST_TEXT:,} characters.")
    if _SWALLOWED_COMMAND.search(text):
        raise InputError("A backslash was read as an escape. Put this text in '''single quotes'''.")
    # Unlike the plugin's, a displayed formula may start in mid-line, and ends its paragraph.
    parts = re.split(r"(?<!\\)\$\$", re.sub(r"[^\S\n]", " ", text))
    if len(parts) % 2 == 0:
        raise InputError("A displayed formula has no closing $$.")
    html = "".join(
        f"<p align=center><math display>{_checked_tex(part)}</math></p>"
        if index % 2
        else "".join(_html(_MARKDOWN.parse(part)))
        for index, part in enumerate(parts)
    )
    return Passage(tuple(re.findall(".+?(?:</p>|$)", html)))


def _html(tokens: list[Token]) -> Iterator[str]:
    bold = False
    for token in tokens:
        text = re.sub(r"\s+", " ", token.content)
        if token.children:
            yield from _html(token.children)
        elif token.nesting:
            yield f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"
        elif token.type == "bold":
            bold = not bold
            yield "<b>" if bold else "</b>"
        elif token.type == "math_inline":
            yield f"<math>{_checked_tex(text)}</math>"
        elif token.type == "figure":
            yield f"<var>{escape(text.strip())}</var>"
        elif token.type == "text" and (stray := re.search(r"[${}].*|\\[a-zA-Z].*", text)):
            raise InputError(
                f"{quoted(stray[0])} is not a whole $formula$ or {{figure}}. "
                r"For the signs themselves, write \$, \{ or \}."
            )
        else:
            yield escape(text)
    if bold:
        raise InputError("Some bold text has no closing **.")


def _checked_tex(tex: str) -> str:
    tex = " ".join(tex.split())
    plain_formula(tex)
    return escape(tex)
