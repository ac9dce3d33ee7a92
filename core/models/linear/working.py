"""A linear model written out: its dot products, and the angle between w and f(x)."""

import math

import numpy as np

from core.base.frozen import Array
from core.base.worksheet import Section, operand, short
from core.models.explanation import Explanation
from core.models.working import FEW_FACTORS


def dot_products(explanation: Explanation, owners: list[int], notes: list[str]) -> Section:
    """`owners` are the classes that have a weight vector."""
    terms = explanation.terms
    values = [float(value or 0) for value in terms.values]
    entries = [("bias", 1.0, terms.base)] if terms.base_name else []
    assert terms.factors is not None
    entries += zip(terms.names, values, terms.factors, strict=True)
    suffixes = (
        [""] if len(owners) < len(explanation.classes) else [f" of {label}" for label in explanation.classes]
    )
    header = ["feature", "f", *(title for own in suffixes for title in (f"w{own}", f"w × f{own}"))]
    rows = [
        [name, short(f), *(short(cell) for y in owners for cell in (w[y], w[y] * f))]
        for name, f, w in entries
    ]
    rows.append(["z = w · f", "", *(cell for y in owners for cell in ("", short(explanation.scores[y])))])
    lines = [
        (f"z{own} = {' + '.join(f'{operand(w[y])} × {operand(f)}' for _, f, w in entries)}",
         f" = {short(explanation.scores[y])}")
        for y, own in zip(owners, suffixes, strict=True)
        if 0 < len(entries) <= FEW_FACTORS
    ]  # fmt: skip
    return Section("Dot product", header, rows, lines, [*notes, *explanation.notes], {len(entries)})


def as_angle(w: Array, f: Array) -> list[Section]:
    lengths = float(np.linalg.norm(w)), float(np.linalg.norm(f))
    if not all(lengths):
        return []
    z = float(w @ f)
    product = " × ".join(operand(round(factor, 4) or factor) for factor in (*lengths, z / math.prod(lengths)))
    lines = [(f"w · f = |w| |f| cos θ = {product} = {short(z)}",), (f"|f|² = {short(float(f @ f))}",)]
    return [Section("As lengths and an angle", lines=lines)]
