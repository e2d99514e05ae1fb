"""Pieces of HTML that need no script and no style sheet, since notebook viewers strip both."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape

from bandit_engine.charts.chart import Chart
from bandit_engine.display.svg import WIDTH, chart_svg


def page_html(*parts: str) -> str:
    return f"<div>{''.join(parts)}</div>"


def heading_html(words: str) -> str:
    return f"<p><strong>{_text(words)}</strong></p>" if words else ""


def paragraph_html(words: str) -> str:
    return f'<p style="max-width:{WIDTH}px">{_text(words)}</p>' if words else ""


def note_html(*sentences: str) -> str:
    words = _text(" ".join(filter(None, sentences)))
    return f'<p style="max-width:{WIDTH}px"><small>{words}</small></p>' if words else ""


def code_html(words: str) -> str:
    return f'<pre style="white-space:pre-wrap">{_text(words)}</pre>' if words else ""


def table_html(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header. The first column has names, and the others figures."""

    def row(cells: Sequence[str], tag: str) -> str:
        sides = ["left;white-space:pre", *["right"] * (len(cells) - 1)]
        written = (
            f'<{tag} style="text-align:{side}">{_text(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(written)}</tr>"

    body = "".join(row(cells, "td") for cells in rows[1:])
    # Colab styles only tables of this class.
    head = f'<table class="dataframe"><thead>{row(rows[0], "th")}</thead>'
    return f"{head}<tbody>{body}</tbody></table>"


def chart_html(chart: Chart) -> str:
    """The picture and its note. A sanitiser removes an <svg>, but keeps an image made of one."""
    if not chart.lines:
        return note_html(chart.empty_text)
    source = f"data:image/svg+xml;base64,{b64encode(chart_svg(chart).encode()).decode()}"
    words = escape(_encodable(f"{chart.title}: {', '.join(chart.labels[:20])}"))
    image = f'<p><img src="{source}" alt="{words}" style="max-width:100%"></p>'
    return image + note_html(chart.note)


def _text(words: str) -> str:
    """Escaped, and with no $…$ or \\(…\\) that a notebook could take for a formula."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", escape(_encodable(words)))


def _encodable(words: str) -> str:
    """A file's name may hold a lone surrogate, with which a notebook cannot be saved."""
    return words.encode(errors="replace").decode()
