"""Writes text and tables as LaTeX that pdfLaTeX compiles with no package."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from core.base.bidi import inert

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho varsigma "
    "sigma tau upsilon phi chi psi omega"
)
_MATHS = {chr(code): "\\" + name for code, name in enumerate(_GREEK.split(), ord("α"))}
_MATHS |= {capital: "\\" + _MATHS[capital.lower()][1:].title() for capital in "ΓΔΘΛΞΠΣΥΦΨΩ"}
_MATHS |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", (rf"\mathrm{{{latin}}}" for latin in "ABEZHIKMNOPTX"), strict=True))
_MATHS |= {
    "×": r"\times", "·": r"\cdot", "−": "-", "±": r"\pm", "÷": r"\div", "⊙": r"\odot", "√": r"\surd",
    "≈": r"\approx", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "∝": r"\propto", "∈": r"\in", "<": "<", ">": ">",
    "←": r"\leftarrow", "→": r"\rightarrow", "↑": r"\uparrow", "↓": r"\downarrow", "▸": r"\triangleright",
    "↗": r"\nearrow", "↖": r"\nwarrow", "↙": r"\swarrow", "↘": r"\searrow", "⇒": r"\Rightarrow",
    "∑": r"\sum", "∏": r"\prod", "∂": r"\partial", "∇": r"\nabla", "∞": r"\infty", "ℓ": r"\ell",
    "′": "{}'", "″": "{}''", "|": "|", "‖": r"\|", "\\": r"\backslash", "ŷ": r"\hat{y}", "½": r"\frac{1}{2}",
}  # fmt: skip
_TEXT = {symbol: rf"\ensuremath{{{command}}}" for symbol, command in _MATHS.items()}
_TEXT |= {symbol: "\\" + symbol for symbol in "#$%&_{}"}
_TEXT |= {"^": r"\^{}", "~": r"\~{}", "“": "``", "”": "''", "’": "'", "…": r"\ldots{}", "–": "--", "—": "---"}
_TEXT |= {"\n": " ", "\xa0": "~", "\u2009": r"\,", "\u202f": r"\,"}
_LEVELS = {"<super>": "^", "<sub>": "_"}
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}

# Widths are counted in digits, and heights in lines. A page of the `article` class has 69 by 45.
_PAGE_WIDTH, _PAGE_HEIGHT, _COLUMN_SPACE = 66, 40, 2.5
_SMALLEST_WRAP = 16


class TexCell(NamedTuple):
    source: str
    reads: str
    """What the cell shows, as plain text, from which its width is estimated."""


def text(plain: str) -> str:
    """Escape text for LaTeX, writing Greek letters, operators, superscripts and subscripts as commands."""
    pieces = []
    for level, run in groupby(inert(plain), _level):
        if level:
            letters = unicodedata.normalize("NFKC", "".join(run))
            pieces.append(rf"\ensuremath{{{level}{{{''.join(map(_in_text, letters))}}}}}")
        else:
            pieces += map(_in_text, re.findall(f"(?s).[{''.join(_ACCENTS)}]?", "".join(run)))
    return "".join(pieces)


def _level(character: str) -> str:
    return _LEVELS.get(unicodedata.decomposition(character).partition(" ")[0], "")


def _in_text(letter: str) -> str:
    """LaTeX for one character, which may carry a combining accent such as the bar of a mean."""
    if accent := _ACCENTS.get(letter[1:]):
        return rf"\ensuremath{{\{accent}{{{_in_text(letter[0])}}}}}"
    return _TEXT.get(letter, letter)


def table(rows: Sequence[Sequence[TexCell]]) -> str:
    """Lay out rows, of which the first is the header, as LaTeX tables that fit the page.

    Long cells wrap. Columns that still do not fit continue in another table, which repeats the first column.
    """
    columns = list(zip(*rows, strict=True))
    natural = [max(_width(cell.reads) for cell in column) for column in columns]
    words = [max(_width(word) for cell in column for word in cell.reads.split(" ")) for column in columns]
    least = [min(whole, max(word, _SMALLEST_WRAP)) for whole, word in zip(natural, words, strict=True)]
    tables: list[str] = []
    for group in _side_by_side(least):
        spare = max(_PAGE_WIDTH - sum(least[j] + _COLUMN_SPACE for j in group), 0)
        wanted = sum(natural[j] - least[j] for j in group)
        wrapped = {
            j: least[j] + (natural[j] - least[j]) * spare / wanted
            for j in group
            if wanted > spare and natural[j] > least[j]
        }
        tables += _tabulars(rows, group, wrapped)
    return "\n\n\\medskip\n".join(tables)


def _width(reads: str) -> float:
    """Estimate the printed width of text, in widths of a digit. Capitals and signs count as wider."""
    return sum(1 if c.isascii() and not c.isupper() and c not in "=+<>%&#@mw" else 1.6 for c in reads)


def _side_by_side(widths: Sequence[float]) -> list[list[int]]:
    groups = [[0]]
    for column in range(1, len(widths)):
        if groups[-1][1:] and sum(widths[j] + _COLUMN_SPACE for j in (*groups[-1], column)) > _PAGE_WIDTH:
            groups.append([0])
        groups[-1].append(column)
    return groups


def _tabulars(
    rows: Sequence[Sequence[TexCell]], group: list[int], wrapped: dict[int, float]
) -> Iterator[str]:
    """Yield one `tabular` of the columns in `group` for each page, since one cannot break across pages."""

    def line(row: Sequence[TexCell]) -> str:
        cells = (r"\raggedright " * (j in wrapped) + row[j].source for j in group)
        # The empty group keeps a row that starts with [ or * from being read as an option of the last \\.
        return "{}" + " & ".join(cells) + (r" \tabularnewline" if group[-1] in wrapped else r" \\")

    forms = (f"p{{{wrapped[j] / 2:.1f}em}}" if j in wrapped else "r" if j else "l" for j in group)
    opening = [rf"\begin{{tabular}}{{{''.join(forms)}}}", line(rows[0]), r"\hline"]
    pages, height = [list[str]()], 0
    for row in rows[1:]:
        lines = max([1, *(math.ceil(_width(row[j].reads) / width) for j, width in wrapped.items())])
        if pages[-1] and height + lines > _PAGE_HEIGHT:
            pages, height = [*pages, []], 0
        pages[-1].append(line(row))
        height += lines
    for page in pages:
        yield "\n".join([*opening, *page, r"\end{tabular}"])
