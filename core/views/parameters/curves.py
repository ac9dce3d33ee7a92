"""One column's curve in the user's units, as a plot and as a table."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from core.base.errors import InputError
from core.base.formatting import number, round_ticks, signed
from core.base.frozen import Array, dense
from core.base.worksheet import fixed
from core.data.columns.base import FLAG, Feature
from core.data.items import Items
from core.features.group import FeatureType
from core.models.additive.bins import bin_names, reach, values_of
from core.presenters.displays import ColumnCurve, ColumnCurves
from core.presenters.effects import Effect
from core.training.frame import Frame

_MOST_BARS = 15
_MOST_WHOLE = 120
"""The widest range of integers that is drawn value by value."""
_TAIL = 0.005
"""The share of the training values that may lie beyond each end of the plot."""


class DrawnCurve(NamedTuple):
    effect: Effect
    axis: str
    rows: list[tuple[str, ...]]
    """A table of sample values, each with its contribution and any margin of error."""
    key: str
    """Sentences on what the marks mean."""


def drawn_curve(
    frame: Frame, curves: ColumnCurves, place: int, label: int, probe: Items | None
) -> DrawnCurve:
    """Draw the curve of `curves.features[place]` for `curves.labels[label]`, with the probe's value on it."""
    extractor, j, curve = frame.classifier.extractor, curves.features[place], curves.curve(place, label)
    name = extractor.schema.names[j]
    feature = extractor.column_features.get(int(extractor.origins[j]))
    values, own = values_of(frame.setup.examples.x, j), np.nan
    values = values[~np.isnan(values)]
    with suppress(InputError):  # an input from before the columns changed
        own = np.nan if probe is None else dense(frame.classifier.features(probe))[0, j]
    levels = extractor.schema.levels.get(j)
    if extractor.schema.types[j] == FeatureType.BINARY:
        levels = ("no", "yes") if feature and feature.part == FLAG else ("0", "1")
    if levels:
        effect, points, listed = _bars(curve, levels, values, own, in_order=bool(feature and feature.part))
        names = [levels[int(level)] for level in listed]
    else:
        write = _writer(frame, feature)
        effect = _line(curve, values, own)._replace(write=write)
        points, name = effect.x, feature.column if feature else name
        if curve.is_stepped:
            listed = np.append(curve.edges, np.inf)
            names = bin_names(listed, 6, "{} to {}")  # a lesson's stop finds its row by this name
        else:
            listed = np.array(
                [x for x in round_ticks(points[0], points[-1], 20) if points[0] <= x <= points[-1]]
            )
            names = list(map(write, listed))
    figure = signed if curve.margins else fixed  # more decimals would be lost in the margin
    key, columns = [], [names, map(figure, curve.adds(listed))]
    if curve.margins:
        margins = curve.margins(np.append(points, listed))
        reach = margins[: len(points)]
        effect = effect._replace(band=(effect.y - reach, effect.y + reach))
        columns.append(f"{each:.2f}" for each in margins[len(points) :])
        key.append(f"The {'whiskers are' if levels else 'band is'} a 95% interval.")
    if place == curves.refitted and curves.earlier and frame.previous:
        effect = effect._replace(before=curves.earlier(frame.previous, label, points))
        key.append("The grey line is from before this step.")
    key += ["The grey bars count the training rows."] * bool(len(values))
    key += ["The dot is the Try page’s input."] * bool(effect.item)
    key += [f"The {len(points)} commonest are drawn."] * (len(points) < len(levels or ()))
    rows = list(zip(*columns, strict=True))
    # Where training had many missing values, a level or a flag of their own says what they add.
    siblings = (
        each for each in extractor.column_features.values() if feature and each.column == feature.column
    )
    if not any(each.part == FLAG or each.marks_missing for each in siblings):
        rows.append(("missing", figure(curve.adds(np.array([np.nan]))[0]), "")[: len(columns)])
    return DrawnCurve(effect, name, rows, " ".join(key))


def _writer(frame: Frame, feature: Feature | None) -> Callable[[float], str]:
    """Returns a function that writes a feature's value in its column's own form, such as a date."""
    if not feature or (
        (column := frame.classifier.layout.type_of(feature.column)).is_plain and not feature.scale
    ):
        return lambda value: number(value, 10)
    start, _, step = feature.scale or (0, 0, 1)
    return lambda value: column.brief(start + value * step)


def _bars(
    curve: ColumnCurve, levels: tuple[str, ...], values: Array, own: float, in_order: bool
) -> tuple[Effect, Array, Array]:
    """The bars of the commonest categories. Also returns those categories, and all of them, as positions."""
    counts, codes = np.bincount(values.astype(int), minlength=len(levels)), np.arange(len(levels))
    adds = curve.adds(codes.astype(float))
    listed = codes if in_order or len(levels) < 3 else np.argsort(-adds, kind="stable")
    commonest = codes if in_order else np.lexsort((-counts, codes != own))[:_MOST_BARS]
    shown = listed[np.isin(listed, commonest)]
    item = next(((float(at), float(adds[shown[at]])) for at in np.flatnonzero(shown == own)), None)
    effect = Effect(
        np.arange(len(shown)), adds[shown], [levels[c] for c in shown], counts=counts[shown], item=item
    )
    return effect, shown.astype(float), listed.astype(float)


def _line(curve: ColumnCurve, values: Array, own: float) -> Effect:
    """Plot a number column's curve, with `own`, the current item's value, marked on it.

    It spans the bulk of the training `values` or, in an exported model that has none, the curve's bins.
    """
    edges = curve.edges
    if len(values):
        ends = [np.quantile(values, _TAIL, method="lower"), np.quantile(values, 1 - _TAIL, method="higher")]
        ends = ends if ends[0] < ends[1] else [values.min(), values.max()]
    else:
        margin = np.ptp(edges) / 6 if len(edges) > 1 else 1
        ends = [edges[0] - margin, edges[-1] + margin] if len(edges) else [0, 1]
    low, high = np.nanmin([*ends, own]), np.nanmax([*ends, own])
    high = max(high, low + max(abs(low) * 1e-9, 1e-30))
    if (
        len(values)
        and 1 <= high - low <= _MOST_WHOLE
        and not (np.nan_to_num(np.append(values, own)) % 1).any()
    ):
        x = np.arange(low, high + 1)
        bars = len(x)
    else:
        inner = edges[(edges >= low) & (edges < high)]
        x, bars = np.unique([*np.linspace(low, high, 81), *inner, *np.nextafter(reach(inner), np.inf)]), 40
    item = None if np.isnan(own) else (float(own), float(curve.adds(np.array([own]))[0]))
    return Effect(x, curve.adds(x), counts=np.histogram(values, bars, (low, high))[0], item=item)
