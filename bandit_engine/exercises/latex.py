"""Pages as a LaTeX document that needs only the base distribution."""

import re
import unicodedata
from collections.abc import Iterable

from bandit_engine.exercises.pages import (
    Block,
    Byline,
    Heading,
    KeyTable,
    Page,
    PageFormula,
    PageParagraph,
    PageTable,
    Working,
    WritingRoom,
)

_SYMBOLS = {
    **{"α": r"\alpha", "ε": r"\varepsilon", "σ": r"\sigma", "θ": r"\theta", "τ": r"\tau"},
    **{"×": r"\times", "≈": r"\approx", "≤": r"\le", "−": "-", "²": "{}^2", "·": r"\cdot"},
    **{"δ": r"\delta", "Δ": r"\Delta", "μ": r"\mu", "√": r"\surd"},
}
_IN_TEXT = str.maketrans(
    {symbol: f"${tex}$" for symbol, tex in _SYMBOLS.items()}
    | {mark: f"\\{mark}" for mark in "#$%&_{}"}
    # Braces keep these from joining a neighbour, as in -- or \\[.
    | {mark: f"{{{mark}}}" for mark in "-[]*"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"`": r"\textasciigrave{}", '"': r"\textquotedbl{}"}
)
_IN_MATHS = str.maketrans({symbol: f"{tex} " for symbol, tex in _SYMBOLS.items()} | {"²": "^2"})
_PREAMBLE = r"""\documentclass[11pt,%s]{article}
\usepackage[margin=2cm,headsep=5mm]{geometry}
\usepackage{amsmath,amsfonts,array,longtable,iftex}
\ifPDFTeX
%% T1's own fonts are bitmaps on a basic TeX Live. Without Latin Modern,
%% they are kept for the few letters that the outline fonts lack.
\makeatletter
\IfFileExists{lmodern.sty}{\usepackage[T1]{fontenc}\usepackage{lmodern}}{
  \usepackage[T1,OT1]{fontenc}
  \DeclareTextSymbol{\textdollar}{OT1}{36}
  \DeclareTextAccentDefault{\k}{T1}
  \@tfor\letter:=\DH\dh\DJ\dj\NG\ng\TH\th\Hwithstroke\hwithstroke\guillemetleft\guillemetright
    \guillemotleft\guillemotright\guilsinglleft\guilsinglright\quotedblbase\quotesinglbase
    \textquotedbl\do{\expandafter\DeclareTextSymbolDefault\letter{T1}}}
\makeatother
%% pdfLaTeX prints a letter that it lacks as its code. For other scripts,
%% use XeLaTeX or LuaLaTeX, and choose a font below with \setmainfont.
\newcommand\orcode[2]{\ifcsname u8:\detokenize{#1}\endcsname\else
  \DeclareUnicodeCharacter{#2}{{\tiny U+#2}}\fi}
%s
\else
\usepackage{fontspec}
\fi
\pagestyle{myheadings}
\setlength\parindent{0pt}
\setlength\parskip{5pt}
\setlength\LTpre{2pt}
\setlength\LTpost{2pt}
\begin{document}
\raggedright
"""


def latex(pages: Iterable[Page], *, letter_paper: bool = False) -> str:
    body = "\n\n\\clearpage\n".join("\n\n".join(map(_block, page)) for page in pages)
    letters = sorted(letter for letter in set(body) if not letter.isascii())
    codes = "\n".join(rf"\orcode{{{letter}}}{{{ord(letter):04X}}}" for letter in letters)
    preamble = _PREAMBLE % ("letterpaper" if letter_paper else "a4paper", codes)
    return f"{preamble}{body}\n\\end{{document}}\n"


def _block(block: Block) -> str:
    match block:
        case Heading(text, main):
            return rf"\{'section' if main else 'subsection'}*{{{_text(text)}}}"
        case PageParagraph(text, bold):
            return rf"\textbf{{{_text(text)}}}" if bold else _text(text)
        case Byline(text):
            first_side = r"\thispagestyle{empty}\setcounter{page}{1}"
            return rf"{first_side}\markright{{{_text(text)}}}{_text(text)}"
        case PageFormula(tex):
            return rf"\nopagebreak\quad $\displaystyle {tex}$\par\nopagebreak"
        case PageTable(rows):
            header, *body = (" & ".join(map(_text, row)) + r" \\" for row in rows)
            figures = "r" * (len(rows[0]) - 1)
            return _table([row[0] for row in rows], figures, [header + r" \hline", *body])
        case Working(lines):
            rows_of_sums = [rf"{_text(name)} & ${_maths(line)}$ \\" for name, line in lines]
            return _table([name for name, _ in lines], "l", rows_of_sums)
        case WritingRoom():
            # A strut and not a skip, which would vanish at the end of a page.
            return rf"\nopagebreak\rule{{0pt}}{{{block.millimetres}mm}}"
        case KeyTable(rows):
            return _key(rows)


def _key(rows: tuple[tuple[str, ...], ...]) -> str:
    header, *body = (" & ".join(map(_text, row)) + r" \\ \hline" for row in rows)
    count = len(rows[0])
    width = rf"\dimexpr\linewidth/{count}-2\tabcolsep\relax"
    columns = rf"*{{{count}}}{{>{{\raggedright\arraybackslash}}p{{{width}}}}}"
    begin = rf"{{\scriptsize\setlength\tabcolsep{{2pt}}\begin{{longtable}}{{{columns}}}"
    return "\n".join([begin, header + r" \endhead", *body, r"\end{longtable}}"])


def _table(names: list[str], other_columns: str, rows: list[str]) -> str:
    first = r">{\raggedright}p{4.5cm}" if max(map(len, names)) > 24 else "l"
    begin = rf"\begin{{longtable}}[l]{{@{{\quad}}{first}{other_columns}}}"
    return "\n".join([begin, *rows, r"\end{longtable}"])


def _text(text: str) -> str:
    printable = (each for each in text if unicodedata.category(each)[0] != "C")
    return unicodedata.normalize("NFC", "".join(printable)).translate(_IN_TEXT)


def stacked_tex(line: str) -> str:
    """A line of working as TeX, with each `a / b` as a fraction."""

    def fraction(found: re.Match[str]) -> str:
        top, bottom = (re.sub(r"^\[(.*)\]$", r"\1", part) for part in found.groups())
        return rf"\frac{{{top}}}{{{bottom}}}"

    def stacked(text: str) -> str:
        return re.sub(r"((?:\S+ × )*\S+) / (\S+)", fraction, text)

    # From the inside out, each bracket is stacked and then closed up into one word.
    while inner := re.search(r"\(([^()]*)\)", line):
        line = line.replace(inner[0], f"[{stacked(inner[1]).replace(' ', '')}]")
    return _maths(stacked(line).replace("[", "(").replace("]", ")"))


def _maths(line: str) -> str:
    """A working is our own arithmetic, with no user's words in it."""
    while (start := line.rfind("√(")) >= 0:
        depth, end = 1, start + 2
        while depth:
            depth += {"(": 1, ")": -1}.get(line[end], 0)
            end += 1
        line = rf"{line[:start]}\sqrt{{{line[start + 2 : end - 1]}}}{line[end:]}"
    line = re.sub(r"\b(ln|exp|min|max)\b", r"\\\1", line)
    line = re.sub(r"\b(Beta|kl|N)\b", r"\\mathrm{\1}", line)
    return line.replace(" with ", r"\text{ with }").translate(_IN_MATHS)
