"""The small pictures on the Lessons page. Each draws a stop's state as SVG, with `$names` for the theme."""

from collections.abc import Callable
from itertools import groupby, pairwise, product

import numpy as np

from core.base.frozen import Array, dense
from core.data.items import Column, Table
from core.evaluation.ranking import ranking
from core.evaluation.scoring import evaluate
from core.models.k_means import k_means, nearest
from core.training.experiment import Experiment
from core.views.boundary.plane import number_columns

Picture = Callable[[Experiment], str]
WIDTH, HEIGHT = 200, 90
_CLASSES = ("$blue", "$orange", "$green")
_MOST_POINTS = 90


def svg(shapes: str) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">{shapes}</svg>\n'


def _text(x: float, y: float, words: str, size: int = 11, fill: str = "$text") -> str:
    style = f'font-family="$font" font-size="{size}" text-anchor="middle" fill="{fill}"'
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{words}</text>'


def _box(x: float, y: float, width: float, height: float, fill: str, opacity: float = 1) -> str:
    outline = f"M{x:.4g} {y:.4g}h{width:.4g}v{height:.4g}H{x:.4g}z"
    return f'<path d="{outline}" fill="{fill}" opacity="{opacity:.2g}"/>'


def _dot(x: float, y: float, radius: float, fill: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}"/>'


def _line(xs: Array | tuple[float, ...], ys: Array | tuple[float, ...], stroke: str, width: float = 2) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
    return f'<polyline points="{points}" fill="none" stroke="{stroke}" stroke-width="{width}"/>'


def _graph(x: Array, y: Array, stroke: str = "$accent") -> str:
    """A curve whose coordinates both run from 0 to 1, with its axes."""
    return _line((30, 30, 170), (8, 82, 82), "$border", 1) + _line(30 + 140 * x, 82 - 72 * y, stroke)


def _points(lesson: Experiment) -> tuple[list[str], Array, Array, Array]:
    """The two columns, their values, and the lower corner and size of a frame around them."""
    names, items = (
        list(number_columns(lesson.dataset)),
        lesson.dataset.unlabelled.items if lesson.k_means else lesson.dataset.items,
    )
    x = np.column_stack([items.table[name].values for name in names])
    spare = np.ptp(x, axis=0) * (0.25 if len(x) < 20 else 0.03)
    return names, x, x.min(axis=0) - spare, np.ptp(x, axis=0) + 2 * spare


def _dots(shares: Array, labels: Array, radius: float) -> str:
    pairs = zip(shares, labels, strict=True)
    return "".join(_dot(WIDTH * x, HEIGHT * (1 - y), radius, _CLASSES[label]) for (x, y), label in pairs)


def plane(lesson: Experiment) -> str:
    """Some training points on the regions that the model gives to each class."""
    names, x, low, size = _points(lesson)
    across, down = np.meshgrid(np.linspace(0, 1, WIDTH), np.linspace(1, 0, HEIGHT))
    cells = low + size * np.column_stack([across.ravel(), down.ravel()])
    grid = Table(tuple(Column(name, values) for name, values in zip(names, cells.T, strict=True)))
    runs = dict.fromkeys(_CLASSES, "")
    for top, labels in enumerate(lesson.classifier.predict(grid).labels.reshape(HEIGHT, WIDTH)):
        left = 0
        for label, run in groupby(labels):
            length = len(list(run))
            runs[_CLASSES[label]] += f"M{left} {top}h{length}v1H{left}z"
            left += length
    regions = "".join(f'<path d="{path}" fill="{fill}" opacity=".2"/>' for fill, path in runs.items() if path)
    rows = lesson.setup().train.rows
    rows = rows[:: len(rows) // _MOST_POINTS + 1]
    return regions + _dots((x[rows] - low) / size, lesson.dataset.labels[rows], 4 if len(rows) < 20 else 2)


def groups(lesson: Experiment) -> str:
    _, x, low, size = _points(lesson)
    centres = k_means(x, np.array(lesson.k_means.centres))[-1]
    labels = nearest(x, centres)
    spokes = (np.array([point, centres[label]]) for point, label in zip(x, labels, strict=True))
    ends = (((spoke - low) / size).T for spoke in spokes)
    lines = "".join(_line(WIDTH * xs, HEIGHT * (1 - ys), "$faint", 1) for xs, ys in ends)
    return lines + _dots((x - low) / size, labels, 4)


def probabilities(lesson: Experiment) -> str:
    (shares,), shapes = lesson.classifier.predict(lesson.probe).probabilities, ""
    for label, (name, share) in enumerate(zip(lesson.dataset.classes, shares, strict=True)):
        y = HEIGHT / 2 + 24 * (label - len(shares) / 2) + 4
        shapes += (
            _text(24, y + 12, name)
            + _box(46, y, 110, 16, "$line")
            + _box(46, y, 110 * share, 16, _CLASSES[label])
        )
        shapes += _text(178, y + 12, f"{share:.0%}")
    return shapes


def confusion(lesson: Experiment) -> str:
    outcomes = evaluate(lesson).metrics.outcomes()
    counts = (outcomes.tn, outcomes.fp, outcomes.fn, outcomes.tp)
    return "".join(
        _box(x, y, 48, 38, "$accent", 0.08 + 0.5 * count / sum(counts))
        + _text(x + 24, y + 24, f"{count:g}", 14)
        for (y, x), count in zip(product((6, 46), (51, 101)), counts, strict=True)
    )


def roc(lesson: Experiment) -> str:
    found = ranking(evaluate(lesson))
    return _line((30, 170), (82, 10), "$faint", 1) + _graph(found.false_positive_rate, found.recall)


def bells(lesson: Experiment) -> str:
    """Each class's bell curve for the first column."""
    values, shares = lesson.dataset.items.table.columns[0].values, np.linspace(0, 1, 60)
    x = values.mean() + 7 * values.std() * (shares - 0.5)
    samples = [values[lesson.dataset.labels == label] for label in range(2)]
    heights = np.array([np.exp(-((x - own.mean()) ** 2) / (2 * own.var())) / own.std() for own in samples])
    return "".join(_graph(shares, own / heights.max(), _CLASSES[label]) for label, own in enumerate(heights))


def class_means(lesson: Experiment) -> str:
    """The mean of each of three digits."""
    train, shapes = lesson.setup().train, ""
    for place, digit in enumerate((2, 3, 7)):
        mean = dense(train.x)[train.y == digit].mean(axis=0).reshape(16, 16)
        for down, across in np.argwhere(mean > 0.1):
            shapes += _box(4 + 64 * place + 4 * across, 13 + 4 * down, 4, 4, "$text", mean[down, across])
    return shapes


def arrows(lesson: Experiment) -> str:
    """The weights and the input as two vectors."""
    w, f = lesson.classifier.model.weights[0], dense(lesson.classifier.features(lesson.probe))[0]
    shapes = _line((60, 60, 150), (8, 82, 82), "$border", 1)
    for name, (x, y, *_), colour in (("w", w, "$accent"), ("f", f, "$orange")):
        x, y = 60 + 16 * x, 82 - 16 * y
        shapes += (
            _line((60, x), (82, y), colour, 2.5) + _dot(x, y, 4, colour) + _text(x + 12, y, name, 13, colour)
        )
    return shapes


def folds(_: Experiment) -> str:
    cells = product(range(5), repeat=2)
    return "".join(
        _box(31 + 28 * j, 6 + 16 * i, 26, 13, "$accent" if i == j else "$border") for i, j in cells
    )


def curve(function: Callable[[Array], Array]) -> Picture:
    """A function whose argument and value both run from 0 to 1."""
    x = np.linspace(0, 1, 60)
    return lambda _: _graph(x, function(x))


def formula(rule: str, below: str = "") -> Picture:
    return lambda _: _text(100, 41 if below else 50, rule, 15, "$accent") + _text(100, 63, below, 12)


def network(*sizes: int) -> Picture:
    layers = [[(45 + 55 * i, 45 + 28 * (j - (n - 1) / 2)) for j in range(n)] for i, n in enumerate(sizes)]
    edges = (zip(*ends, strict=True) for pair in pairwise(layers) for ends in product(*pair))
    shapes = "".join(_line(*edge, "$faint", 1.5) for edge in edges)
    for layer, colour in zip(layers, ("$blue", "$accent", "$orange"), strict=True):
        shapes += "".join(_dot(x, y, 9, colour) for x, y in layer)
    return lambda _: shapes


def tree(question: str, *answers: str) -> Picture:
    shapes = _text(100, 22, question, 14, "$accent")
    for place, answer in enumerate(answers):
        x = 10 + 180 * (place + 0.5) / len(answers)
        shapes += _line((100, x), (28, 62), "$faint", 1.5) + _text(x, 76, answer)
    return lambda _: shapes
