"""A written-out calculation, as plain data that can be rendered as Markdown or LaTeX."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

from core.base import tex
from core.base.bidi import isolated
from core.base.formatting import number

Piece = str | Fraction
Line = Sequence[Piece]
"""A line of text, as a sequence of strings and exact fractions."""
Cell = Piece | Line


@dataclass(frozen=True)
class Section:
    title: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    lines: Sequence[Line] = ()
    """Equations, below the table."""
    notes: Sequence[str] = ()
    stressed: Collection[int] = ()
    """Indices of the rows to emphasise, such as a total or a mistake."""


Worksheet = Sequence[Section]


def as_typed(value: float) -> Fraction:
    """Convert a float to the simple fraction that it stands for: 1/10 for 0.1, and 1/3 for 0.333…"""
    simple = Fraction(value).limit_denominator(10**6)
    return simple if float(simple) == value else Fraction(repr(float(value)))


def fixed(value: float) -> str:
    """Format a number to four decimals, or to four significant digits if it would round to zero."""
    if not math.isfinite(value) or 0 < abs(value) < 0.00005 or abs(value) >= 1e9:
        return number(value, 4)
    return f"{value + 0.0:.4f}".replace("-", "−")


def chance(value: float) -> str:
    return "> 0.9999" if 0.99995 <= value < 1 else fixed(value)


def short(value: float) -> str:
    """Format a number without trailing zeros, or thousands separators that would confuse a vector."""
    return number(float(value) if abs(value) > 1e-12 else 0.0, 6).replace(",", "")


def operand(value: float) -> str:
    return f"({short(value)})" if value < -1e-12 else short(value)


def joined(parts: Sequence[Cell], separator: str) -> list[Piece]:
    return [piece for part in parts for piece in (separator, *_parts(part))][1:]


def _parts(cell: Cell) -> Line:
    return (cell,) if isinstance(cell, str | Fraction) else cell


def plain(cell: Cell) -> str:
    return "".join(map(str, _parts(cell)))


def markdown(sheet: Worksheet) -> str:
    def text(cell: Cell) -> str:
        return re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", isolated(" ".join(plain(cell).split())))

    def table(section: Section) -> str:
        rule = [":--", *["--:"] * (len(section.header) - 1)]
        rows = [map(text, section.header), rule, *(map(text, row) for row in section.rows)]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    return _document(sheet, lambda title: f"### {text(title)}", table, text)


def latex(sheet: Worksheet) -> str:
    """Render a worksheet as a LaTeX fragment that needs no package."""

    def text(cell: Cell) -> str:
        return "".join(map(_latex_part, _parts(cell)))

    def measured(cell: Cell) -> tex.TexCell:
        # A fraction is as wide as the longer of its two numbers.
        reads = (
            part if isinstance(part, str) else max(str(part).split("/"), key=len) for part in _parts(cell)
        )
        return tex.TexCell(text(cell), "".join(reads))

    def table(section: Section) -> str:
        return tex.table([list(map(measured, row)) for row in (section.header, *section.rows)])

    body = _document(sheet, lambda title: rf"\subsection*{{{text(title)}}}", table, text)
    return f"\\begin{{flushleft}}\n{body}\\end{{flushleft}}\n"


def _document(
    sheet: Worksheet,
    heading: Callable[[str], str],
    table: Callable[[Section], str],
    text: Callable[[Cell], str],
) -> str:
    blocks = []
    for section in sheet:
        blocks += [heading(section.title), *([table(section)] if section.header else [])]
        blocks += [*map(text, section.lines), *map(text, section.notes)]
    return "\n\n".join(blocks) + "\n"


def _latex_part(part: Piece) -> str:
    if isinstance(part, Fraction):
        return str(part) if part.denominator == 1 else rf"$\frac{{{part.numerator}}}{{{part.denominator}}}$"
    return tex.text(part)
