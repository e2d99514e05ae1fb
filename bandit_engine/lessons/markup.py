"""A lesson's text: Markdown, with $formulas$ and {figures}.

It is CommonMark with GitHub's tables. HTML is plain text, and nothing is ever fetched.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from html import escape, unescape
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import quoted
from bandit_engine.lessons.tex import plain_formula

LONGEST_TEXT = 2000
TEX = (
    r"\$\$(?P<shown>(?:\\.|[^\\])*?)\$\$|\\\[(?P<shown2>.+?)\\\]"
    r"|(?P<shown3>\\begin\{(?P<kind>(?:align|equation|gather)\*?)\}.*?\\end\{(?P=kind)\})"
    r"|\\\((?P<inline>.+?)\\\)|\$(?P<inline2>(?:\\.|(?!\n *\n)[^$\\])+)\$"
)
_CODE = r"(?P<fence>`{3,}).*?(?P=fence)|(?P<ticks>`{1,2})(?:(?!\n *\n).)+?(?P=ticks)"
_TEX_OUTSIDE_CODE = re.compile(rf"\\[\\$`]|{_CODE}|{TEX}", re.DOTALL)
# It stands in for a formula. Like a $, its ends count as punctuation beside a * or a _.
_MARKER = re.compile("\u2e22\x01([0-9]+)\x02\u2e23")
# TeX outside a formula is kept in one piece, to be quoted as a flaw.
_OWN_SYNTAX = re.compile(r"\{(?P<figure>[^{}\x01]*)\}|(?P<text>\\[a-zA-Z]+)")
_STRAY = re.compile(r"[${}][^\u2e22]*|\\[a-zA-Z][^\u2e22]*")
# In double quotes TOML reads \beta, \frac, \right and \theta as escapes, and says nothing.
_SWALLOWED_COMMAND = re.compile(r"[\x00-\x08\x0b-\x1f]|\t(?:heta|ext|imes|au|ilde|frac|op\b|o\b)")
_FIGURE, _FORMULA = re.compile("<var>(.*?)</var>"), re.compile("<math( display)?>(.*?)</math>")
_STYLES = {"strong": "b", "em": "i"}
_NO_PICTURE = (
    "The picture {} is left out, as a lecture is one file. "
    "Copy the picture, and paste it into the step."
)


@dataclass(frozen=True)
class Passage:
    """A parsed piece of a lesson's text, with its figures and formulas marked up."""

    # As HTML, in which all that the author wrote is escaped. A table is one paragraph. One in a
    # list has a `depth`, and an item's first has the item's <mark>. Others may have the level of
    # a `quote` or a `heading`.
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
        html = html.replace("<br>", "\n")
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


class _Markdown(MarkdownIt):
    """Leaves an address as it was typed, since it is only ever shown."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


# Texts in TOML are often indented, a link's definition would vanish, and an escaped sign must
# stay apart from a stray one.
_MARKDOWN = _Markdown("js-default").disable(["code", "reference", "strikethrough", "text_join"])
_MARKDOWN.inline.ruler.before("escape", "own_syntax", _read_own_syntax)


def evenly_spaced(text: str) -> str:
    return re.sub(r"[^\S\n]", " ", text.expandtabs(4))


def check_text(text: str) -> None:
    if len(re.sub(r"\\[\W_]|&#\d{1,7};", "x", text)) > LONGEST_TEXT:  # An escape is one sign.
        raise InputError(f"This is longer than {LONGEST_TEXT:,} characters.")
    if _SWALLOWED_COMMAND.search(text):
        raise InputError("A backslash was read as an escape. Put this text in '''single quotes'''.")


@lru_cache(maxsize=2048)  # A lesson is read again whenever it is listed, opened or edited.
def parse_passage(text: str) -> Passage:
    check_text(text)
    reader = _Reader(text)
    paragraphs = tuple(reader.paragraphs())
    return Passage(paragraphs, tuple(reader.flaws))


class _Reader:
    """Turns one text into paragraphs, and notes its flaws on the way."""

    def __init__(self, text: str) -> None:
        self.flaws: list[str] = []
        self._formulas: list[re.Match[str]] = []
        self._text = dedent(_TEX_OUTSIDE_CODE.sub(self._put_aside, evenly_spaced(text))).strip("\n")

    def paragraphs(self) -> Iterator[str]:
        numbers: list[int] = []  # The latest in each open list.
        mark = table = ""
        reached = 0  # In a list that has just ended. The count goes on past bullets between items.
        quotes = heading = 0
        for token in _MARKDOWN.parse(self._text):
            levels = {"depth": len(numbers), "quote": quotes, "heading": heading}
            place = "".join(f" {name}={level}" for name, level in levels.items() if level)
            if mark and (token.tag in ("ul", "ol", "table") or token.type == "list_item_close"):
                yield f"<p{place}>{mark}</p>"
                mark = ""
            if token.tag in ("ul", "ol"):
                numbers, reached = (
                    ([*numbers, reached], 0) if token.nesting > 0 else (numbers[:-1], numbers[-1])
                )
                continue
            reached = 0
            if token.type == "list_item_open":
                # Numbers stay as typed, but 1. 1. 1. counts up.
                numbers[-1] = (
                    numbers[-1] + 1 if token.info == "1" else int(token.info or numbers[-1])
                )
                bullet = "•" if len(numbers) % 2 else "–"
                mark = f"<mark>{f'{numbers[-1]}{token.markup}' if token.info else bullet}</mark>"
            elif token.tag == "blockquote":
                quotes += token.nesting
            elif token.type.startswith("heading"):
                heading = int(token.tag[1]) if token.nesting > 0 else 0
            elif table or token.tag == "table":
                self._check_row(token)
                table += " ".join(self._parts(token)).replace("<math display>", "<math>")
                table += _table_tag(token)
                if token.type == "table_close":
                    yield table
                    table = ""
            else:
                for part in self._parts(token):
                    is_centred = part.startswith("<math display>") and not mark
                    yield f"<p{place}{' align=center' * is_centred}>{mark}{part}</p>"
                    mark = ""

    def _put_aside(self, found: re.Match[str]) -> str:
        """Swap a formula for a marker, so its | and - are not read as a table or a list."""
        if found.lastgroup in (None, "fence", "ticks"):
            return found[0]
        self._formulas.append(found)
        return f"\u2e22\x01{len(self._formulas) - 1}\x02\u2e23"

    def _as_typed(self, text: str) -> str:
        return _MARKER.sub(lambda number: self._formulas[int(number[1])][0], text)

    def _check_row(self, token: Token) -> None:
        if token.type == "table_open" and token.map:
            rows = self._text.split("\n")[slice(*token.map)]
            cells = [len(re.split(r"(?<!\\)\|", row.strip("> ").strip("|"))) for row in rows]
            if max(cells) > cells[1]:
                self.flaws.append(r"A row has more cells than its table. For a bar, write \|.")

    def _parts(self, token: Token) -> list[str]:
        """A block's HTML. A displayed formula is a part of its own."""
        if token.type == "hr":
            return ["* * *"]
        if token.type == "fence":
            lines = escape(self._as_typed(token.content)).rstrip("\n").replace("\n", "<br>")
            return [f"<code>{lines}</code>"]
        parts, styles = [""], list[str]()
        for piece in self._inline(token.children or []):
            if piece.startswith("<math display>"):
                parts[-1] += "".join(f"</{style}>" for style in reversed(styles))
                parts += [piece, "".join(f"<{style}>" for style in styles)]
                continue
            if tag := re.fullmatch("<(/?)([bi])>", piece):
                styles = styles[:-1] if tag[1] else [*styles, tag[2]]
            parts[-1] += piece
        return [part.strip() for part in parts if re.sub("</?(b|i|br)>", "", part).strip()]

    def _inline(self, tokens: list[Token]) -> Iterator[str]:
        address = ""
        for place, token in enumerate(tokens):
            if token.tag in _STYLES:
                yield f"<{'/' * (token.nesting < 0)}{_STYLES[token.tag]}>"
            elif token.type in ("softbreak", "hardbreak"):
                yield "<br>" if token.type == "hardbreak" else " "
            elif token.type == "figure":
                yield f"<var>{escape(' '.join(token.content.split()))}</var>"
            elif token.type == "code_inline":
                yield f"<code>{escape(self._as_typed(token.content))}</code>"
            elif token.type == "link_open":
                address = self._as_typed(str(token.attrs["href"]))
            elif token.type == "link_close":
                if address.removeprefix("mailto:") not in ("", tokens[place - 1].content):
                    yield escape(f" ({address})")
            elif token.type == "image":
                self.flaws.append(
                    _NO_PICTURE.format(quoted(self._as_typed(str(token.attrs["src"]))))
                )
                yield from self._inline(token.children or [])
            elif token.type == "text":
                yield from self._words(token.content)
            else:  # An escaped sign.
                yield escape(token.content)

    def _words(self, text: str) -> Iterator[str]:
        if stray := _STRAY.search(text):
            self.flaws.append(
                f"{quoted(stray[0])} is not a whole $formula$ or {{figure}}, so it shows as typed. "
                r"For the signs themselves, write \$, \{ or \}."
            )
        for place, part in enumerate(_MARKER.split(re.sub(r"\s+", " ", text))):
            yield self._formula(self._formulas[int(part)]) if place % 2 else escape(part)

    def _formula(self, found: re.Match[str]) -> str:
        kind = str(found.lastgroup)
        tex = " ".join(found[kind].split())
        try:
            plain_formula(tex)
        except InputError as error:
            self.flaws.append(f"{error} It shows as typed.")
            return f"<code>{escape(' '.join(found[0].split()))}</code>"
        return f"<math{' display' * kind.startswith('shown')}>{escape(tex)}</math>"


def _table_tag(token: Token) -> str:
    if token.tag not in ("table", "tr", "th", "td"):
        return ""
    side = str(token.attrs.get("style", "left")).removeprefix("text-align:")
    opening = f"<{token.tag} align={side}>" if token.tag in ("th", "td") else f"<{token.tag}>"
    return opening if token.nesting > 0 else f"</{token.tag}>"
