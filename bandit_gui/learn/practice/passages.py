"""A problem's pages as passages, which are laid out and typeset like a lesson's text."""

from bandit_engine.exercises.latex import stacked_tex
from bandit_engine.exercises.pages import (
    Block,
    Page,
    PageFormula,
    PageParagraph,
    PageTable,
    Working,
)
from bandit_engine.lessons.markup import Passage, parse_passage


def passage_of(page: Page) -> Passage:
    return parse_passage("\n\n".join(map(_markdown, page)))


def _markdown(block: Block) -> str:
    match block:
        case PageParagraph(text, bold):
            text = text.replace("*", r"\*").replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
            return f"**{text}**" if bold else text
        case PageFormula(tex):
            return _full_size(tex.replace(r"\quad", r"\qquad"))
        case PageTable(rows):
            # On its side: a screen has more width than height to spare.
            (noun, *names), *body = zip(*rows, strict=True)
            header = "", *(f"{noun} {name}" for name in names)
            ruled = header, (":--", *["--:"] * len(names)), *body
            return "\n".join(f"| {' | '.join(cells)} |" for cells in ruled)
        case Working(lines):
            return "\n\n".join(f"{name}: {_full_size(stacked_tex(line))}" for name, line in lines)
    raise ValueError(f"A problem has no {type(block).__name__}.")


def _full_size(tex: str) -> str:
    return rf"$\displaystyle {tex}$"
