"""A lesson's text: paragraphs, lists, tables, **bold**, $formulas$ and {figures}.

Paragraphs and lists are CommonMark's, and tables GitHub's. All other Markdown is plain text.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from html import escape, unescape
from itertools import accumulate
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import quoted
from bandit_engine.lessons.tex import plain_formula

LONGEST_TEXT = 2000
_DEEPEST_LIST = 4

# Markdown's own rules would also take 2*3*4, a_b_c and \#, and would refuse **this:**here.
_OWN_SYNTAX = re.compile(r"\\(?P<sign>[${}*])|(?P<bold>\*\*)|\{(?P<figure>[^{}\x01]*)\}")
_TEX = re.compile(
    r"\\\$|\$\$(?P<shown>(?:\\.|[^\\])*?)\$\$|\\\[(?P<shown2>.+?)\\\]"
    r"|(?P<shown3>\\begin\{(?P<kind>(?:align|equation|gather)\*?)\}.*?\\end\{(?P=kind)\})"
    r"|\\\((?P<inline>.+?)\\\)|\$(?P<inline2>(?:\\.|(?!\n *\n)[^$\\])+)\$",
    re.DOTALL,
)
# In double quotes TOML reads \beta, \frac, \right and \theta as escapes, and says nothing.
_SWALLOWED_COMMAND = re.compile(r"[\x00-\x08\x0b-\x1f]|\t(?:heta|ext|imes|au|ilde|frac|op\b|o\b)")
_FIGURE, _FORMULA = re.compile("<var>(.*?)</var>"), re.compile("<math( display)?>(.*?)</math>")


@dataclass(frozen=True)
class Passage:
    """A parsed piece of a lesson's text, with its figures and formulas marked up."""

    # As HTML, in which all that the author wrote is escaped. A table is one paragraph. One in a
    # list has a `depth`, and an item's first has the item's <mark>.
    paragraphs: tuple[str, ...] = ()
    flaws: tuple[str, ...] = ()  # What does not show as it was meant, for the author to mend.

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
        html = self.html(lambda tex, _: escape(plain_formula(tex))).replace("</mark>", " ")
        return unescape(re.sub("<.*?>", "", re.sub("<table>.*?</table>", _read_aloud, html)))

    def html(self, formula: Callable[[str, bool], str]) -> str:
        """The HTML. `formula` turns TeX into HTML, and is told whether it is displayed."""
        return _FORMULA.sub(
            lambda m: formula(unescape(m[2]), bool(m[1])), "\n".join(self.paragraphs)
        )

    def filled(self, figure: Callable[[str], str]) -> "Passage":
        """A copy with each figure's value in place of its name."""
        values = {escape(name): escape(figure(name)) for name in self.figures}
        return Passage(tuple(_FIGURE.sub(lambda m: values[m[1]], p) for p in self.paragraphs))

    def filled_from(self, texts: Mapping[str, str]) -> "Passage":
        """A copy filled from `texts`, or an empty passage if any figure is missing there."""
        return self.filled(texts.__getitem__) if texts.keys() >= set(self.figures) else Passage()

    def with_bold_prefix(self, words: str) -> "Passage":
        """A copy that starts with `words` in bold."""
        lead = f"<p><b>{escape(words)} </b>"
        if self and self.paragraphs[0].startswith("<p>"):
            return Passage((lead + self.paragraphs[0].removeprefix("<p>"), *self.paragraphs[1:]))
        return Passage((f"{lead}</p>", *self.paragraphs))


def _read_aloud(table: re.Match[str]) -> str:
    """A table as plain text, with each cell after its column's heading."""
    headings, *rows = [
        re.findall("<t[hd].*?>(.*?)</t[hd]>", row) for row in re.findall("<tr>(.*?)</tr>", table[0])
    ]
    pairs = ([": ".join(filter(None, p)) for p in zip(headings, row, strict=True)] for row in rows)
    return "\n".join(f"{'; '.join(row)}." for row in pairs) or "; ".join(headings)


def _read_own_syntax(state: StateInline, silent: bool) -> bool:
    if found := _OWN_SYNTAX.match(state.src, state.pos, state.posMax):
        state.pos = found.end()
        if found.lastgroup and not silent:
            state.push(found.lastgroup, "", 0).content = found[found.lastgroup]
    return bool(found)


_MARKDOWN, _PROSE = MarkdownIt("zero").enable(["list", "table", "hr"]), MarkdownIt("zero")
for _parser in (_MARKDOWN, _PROSE):
    _parser.inline.ruler.push("own_syntax", _read_own_syntax)


def parse_passage(text: str) -> Passage:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"This is longer than {LONGEST_TEXT:,} characters.")
    if _SWALLOWED_COMMAND.search(text):
        raise InputError("A backslash was read as an escape. Put this text in '''single quotes'''.")
    formulas: list[str] = []

    def put_aside(found: re.Match[str]) -> str:
        """Swap a formula for a marker, so its | and - are not read as a table or a list."""
        if not found.lastgroup:
            return found[0]
        tex = " ".join(found[found.lastgroup].split())
        plain_formula(tex)
        tag = "math display" if found.lastgroup.startswith("shown") else "math"
        formulas.append(f"<{tag}>{escape(tex)}</math>")
        return f"\x01{len(formulas) - 1}\x02"

    text = _TEX.sub(put_aside, re.sub(r"[^\S\n]", " ", text.expandtabs(4)))
    if re.search(r"(?<!\\)\$\$", text):
        raise InputError("A displayed formula has no closing $$.")
    tokens = _MARKDOWN.parse(text := dedent(text).strip("\n"))
    if _is_prose(tokens, text):
        tokens = _PROSE.parse(text)
    return Passage(tuple(_paragraphs(tokens, formulas, text.split("\n"))))


def _is_prose(tokens: list[Token], text: str) -> bool:
    """Whether reading `text` as these lists and tables would lose a word, a sign or its bold."""
    depths = accumulate(token.nesting for token in tokens if token.tag in ("ul", "ol"))
    bold_marks = (sum(part.type == "bold" for part in each.children or []) for each in tokens)
    kept = " ".join(f"{token.info} {token.content}" for token in tokens)
    return (
        max(depths, default=0) > _DEEPEST_LIST
        or any(marks % 2 for marks in bold_marks)
        or re.findall(r"\w+", kept) != re.findall(r"\w+", text)  # A row has too many cells.
        or _is_lone_sign(tokens, text.split("\n"))
    )


def _is_lone_sign(tokens: list[Token], lines: list[str]) -> bool:
    """Whether the only item is a number such as "- 0.4", or a line of a wrapped sentence."""
    match [token.map for token in tokens if token.type == "list_item_open"]:
        case [[line, _]]:
            above = lines[line - 1].rstrip("* ") if line else "."
            return above[-1:] not in ("", ":") or bool(re.match(r" *\S+ +\d", lines[line]))
    return False


def _paragraphs(tokens: list[Token], formulas: list[str], lines: list[str]) -> Iterator[str]:
    numbers: list[int] = []  # The latest in each open list.
    mark = table = ""
    reached = 0  # In a list that has just ended. The count goes on past bullets between its items.
    for token in tokens:
        depth = f" depth={len(numbers)}" if numbers else ""
        words = "".join(_inline(token.children or []))
        words = re.sub("\x01(.*?)\x02", lambda number: formulas[int(number[1])], words)
        if mark and token.type not in ("paragraph_open", "inline"):
            yield f"<p{depth}>{mark}</p>"
            mark = ""
        if token.tag in ("ul", "ol"):
            numbers, reached = (
                ([*numbers, reached], 0) if token.nesting > 0 else (numbers[:-1], numbers[-1])
            )
            continue
        reached = 0
        if token.type == "list_item_open":
            # Numbers stay as typed, but 1. 1. 1. counts up.
            numbers[-1] = numbers[-1] + 1 if token.info == "1" else int(token.info or numbers[-1])
            bullet = "•" if len(numbers) % 2 else "–"
            mark = f"<mark>{f'{numbers[-1]}{token.markup}' if token.info else bullet}</mark>"
        elif token.type == "hr" and token.map:  # Such as * * *, which shows as typed.
            yield f"<p{depth}>{escape(lines[token.map[0]].strip())}</p>"
        elif table or token.tag == "table":
            table += words.replace("<math display>", "<math>") + _table_tag(token)
            if token.type == "table_close":
                yield table
                table = ""
        elif words:
            for part in filter(str.strip, re.split("(<math display>.*?</math>)", words)):
                if part.count("<b>") != part.count("</b>"):
                    raise InputError("Some bold text has no closing **.")
                centred = " align=center" if part.startswith("<math display>") and not mark else ""
                yield f"<p{depth}{centred}>{mark}{part.strip()}</p>"
                mark = ""


def _table_tag(token: Token) -> str:
    if token.tag not in ("table", "tr", "th", "td"):
        return ""
    side = str(token.attrs.get("style", "left")).removeprefix("text-align:")
    opening = f"<{token.tag} align={side}>" if token.tag in ("th", "td") else f"<{token.tag}>"
    return opening if token.nesting > 0 else f"</{token.tag}>"


def _inline(tokens: list[Token]) -> Iterator[str]:
    bold = False
    for token in tokens:
        text = re.sub(r"\s+", " ", token.content)
        if token.type == "bold":
            bold = not bold
            yield "<b>" if bold else "</b>"
        elif token.type == "figure":
            yield f"<var>{escape(text.strip())}</var>"
        elif token.type == "text" and (
            stray := re.search(r"[${}][^\x01]*|\\[a-zA-Z][^\x01]*", text)
        ):
            raise InputError(
                f"{quoted(stray[0])} is not a whole $formula$ or {{figure}}. "
                r"For the signs themselves, write \$, \{ or \}."
            )
        else:
            yield escape(text)
    if bold:
        raise InputError("Some bold text has no closing **.")
