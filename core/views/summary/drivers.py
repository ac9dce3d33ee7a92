"""What drives a model: an effect curve for each leading column, and the leading words of each class."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from core.base.formatting import listed, number, percent, quoted, round_ticks
from core.base.frozen import Array, replace
from core.base.progress import report
from core.data.columns.base import FEWEST_ROWS, MISSING
from core.data.dataset import Dataset
from core.data.items import Column, Items, Table
from core.presenters.effects import Effect
from core.training.classifier import Average, FittedClassifier
from core.views.contributions import average_of, contributions
from core.views.summary.pictures import SummaryPlot, class_name

MOST_PICTURES, MOST_BARS, MOST_WORDS = 4, 6, 5
SAMPLED_ROWS, SAMPLED_TEXTS = 200, 40
"""The numbers of training rows, and of texts, over which a column's effect is averaged."""
_TEXTS_IN_CLASS, _FEWEST_RANKED = 100, 30
_PREDICTIONS_PER_ROW = 200  # roughly, to rank the columns and draw their effects
_NEGLIGIBLE = 0.02
"""The share of the leading column's effect below which a column is not shown."""


def drivers(
    classifier: FittedClassifier, dataset: Dataset, validation: Array, affordable: int
) -> Iterator[SummaryPlot]:
    """Yield plots of the words and columns that most affect the model, from a sample of training items.

    Columns are ranked on the `validation` rows, if there are enough. A column of nearly unique values, such
    as a ticket number, looks strong on the rows that it has memorised and does little for new ones.
    The sample is smaller if it would take more than `affordable` predictions.
    """
    if not (training := classifier.training) or not len(training.rows) or len(classifier.classes) < 2:
        return
    rows = np.random.default_rng(0).permutation(training.rows)
    if classifier.extractor.words.any():
        yield from _leading_words(classifier, dataset, rows)
    if average := average_of(classifier):
        most = SAMPLED_ROWS if classifier.extractor.cells.all() else SAMPLED_TEXTS
        sampled = rows[: np.clip(affordable // _PREDICTIONS_PER_ROW, SAMPLED_TEXTS, most)]
        items, weights = dataset.items.take(sampled), dataset.weights_of(sampled)
        items = items.with_table(classifier.extractor.with_parts(items.table))
        ranked = np.random.default_rng(0).permutation(validation)[: len(sampled)]
        ranked = ranked if len(ranked) >= _FEWEST_RANKED else sampled
        sizes = _sizes_of_reasons(classifier, average, dataset.items.take(ranked), dataset.weights_of(ranked))
        seen = classifier.extractor.with_parts(dataset.items.table.take(rows[:5000]))
        leading = np.argsort(-sizes, kind="stable")[:MOST_PICTURES]
        pictures = [
            _column_effect(classifier, dataset, items, weights, seen[average.names[place]])
            for place in leading[sizes[leading] > _NEGLIGIBLE * sizes.max() + 1e-9].tolist()
        ]
        # On one scale, a slight effect looks slight.
        span = 0, max((float(each.effect.y.max()) for each in pictures), default=0)
        yield from (each._replace(effect=each.effect._replace(span=span)) for each in pictures)


def leading_columns(classifier: FittedClassifier, dataset: Dataset) -> list[str]:
    """The names of a table's columns, by the size of their reasons in a sample of training rows."""
    if (
        not (training := classifier.training)
        or not len(training.rows)
        or not (average := average_of(classifier))
    ):
        return []
    rows = np.random.default_rng(0).permutation(training.rows)[:SAMPLED_ROWS]
    sizes = _sizes_of_reasons(classifier, average, dataset.items.take(rows), dataset.weights_of(rows))
    return [average.names[place] for place in np.argsort(-sizes, kind="stable").tolist()]


def _sizes_of_reasons(
    classifier: FittedClassifier, average: Average, items: Items, weights: Array | None
) -> Array:
    reasons = contributions(classifier, items, average.typical) - average.contributions
    reasons = np.nan_to_num(reasons, posinf=0, neginf=0)
    return np.asarray(np.average(np.ptp(reasons, axis=2), axis=0, weights=weights))


def _column_effect(
    classifier: FittedClassifier, dataset: Dataset, items: Items, weights: Array | None, seen: Column
) -> SummaryPlot:
    """Friedman's partial dependence: the mean chance when every item is given each value of the column.

    With more than two classes, it is that of the class which the column moves most.
    """
    report("Measuring effects")
    known = seen.values[~np.isnan(seen.values)]
    grid = _numbers(known) if seen.type.is_ordered else _categories(classifier, seen, known)
    tried = np.append(grid, [np.nan] * (len(seen.values) - len(known) >= FEWEST_ROWS or not len(grid)))
    repeated = items.take(np.tile(np.arange(len(items)), len(tried) + 1))
    values = np.append(tried.repeat(len(items)), items.table[seen.name].values)  # and last, as they are
    changed = repeated.table.filled_from(Table((replace(seen, values=values),)))
    verdicts, classes = classifier.predict(repeated.with_table(changed)), classifier.classes
    chances = (
        np.eye(len(classes))[verdicts.labels] if verdicts.probabilities is None else verdicts.probabilities
    )
    means = np.average(chances.reshape(len(tried) + 1, len(items), -1), axis=1, weights=weights)
    label = classifier.positive if len(classes) == 2 else int(np.ptp(means[:-1], axis=0).argmax())
    y, level = means[:-1, label], float(means[-1, label])

    names = [MISSING if np.isnan(value) else _written(seen, value) for value in tried.tolist()]
    what = "share called" if verdicts.probabilities is None else "chance of"
    what += f" {class_name(dataset, label)}"
    low, high = (
        f"{_where(seen, tried[at], names[at])} ({percent(y[at])})" for at in (y.argmin(), y.argmax())
    )
    is_partial = not seen.type.is_ordered and len(grid) < len(np.unique(known))
    opening = "Of the commonest values, the" if is_partial else "The"
    sentence = f"{opening} {what} is highest {high} and lowest {low}."
    if seen.type.is_ordered and len(grid) > MOST_BARS:
        counts = np.histogram(known, min(len(grid) - 1, 20), (grid[0], grid[-1]))[0]
        effect = Effect(grid, y[: len(grid)], counts=counts, write=seen.type.brief, level=level)
    else:
        is_in_order = seen.type.is_ordered or seen.name in classifier.extractor.parts
        order = np.arange(len(y)) if is_in_order else np.argsort(-y, kind="stable")
        effect = Effect(np.arange(len(y)), y[order], [names[at] for at in order], level=level)
    axis_title = what if len(what) <= 24 else what.split()[0]  # the sentence below names the class
    return SummaryPlot(seen.name, sentence, effect, ("", axis_title))


def _written(column: Column, value: float) -> str:
    return column.type.brief(value) if column.type.is_ordered else column.type.categories[int(value)]


def _where(column: Column, value: float, name: str) -> str:
    return (
        "where it is missing"
        if np.isnan(value)
        else f"at {name}"
        if column.type.is_ordered
        else f"for {quoted(name)}"
    )


def _numbers(known: Array) -> Array:
    """The column's values if they are few, and otherwise round ones between its 1st and 99th percentiles."""
    distinct = np.unique(known)
    if len(distinct) <= 12:
        return distinct
    low, high = np.quantile(known, (0.01, 0.99))
    low, high = (low, high) if high - low > 1e-9 * abs(high) else distinct[[0, -1]]
    ticks = np.array(round_ticks(low, high, 40))
    ticks = ticks[(ticks >= distinct[0]) & (ticks <= distinct[-1])]
    return ticks if (distinct % 1).any() else np.unique(ticks.round())


def _categories(classifier: FittedClassifier, column: Column, known: Array) -> Array:
    """The commonest categories that the model knows, or every one of a date's part."""
    counts = np.bincount(known.astype(int), minlength=len(column.type.categories))
    if column.name in classifier.extractor.parts:
        return np.flatnonzero(counts)
    named = set(classifier.extractor.known_categories.get(column.name, ()))
    counts *= np.array([name in named for name in column.type.categories], bool)
    return np.argsort(-counts, kind="stable")[: min(MOST_BARS, np.count_nonzero(counts))]


def _leading_words(classifier: FittedClassifier, dataset: Dataset, rows: Array) -> Iterator[SummaryPlot]:
    """For each of the largest classes: the words that add more to its score in its texts than in others."""
    extractor, labels = classifier.extractor, dataset.labels[rows]
    largest = np.argsort(-np.bincount(labels), kind="stable")[: min(MOST_PICTURES, len(set(labels)))].tolist()
    is_word, known = np.append(extractor.words[extractor.origins], False), set(extractor.measured.names)
    adds = {
        label: [Counter[str]() for _ in largest] for label in largest
    }  # by the texts' class, then the score's
    usage = {label: Counter[str]() for label in largest}
    for label in largest:
        report("Finding the leading words")
        texts = dataset.items.take(rows[labels == label][:_TEXTS_IN_CLASS])
        measured = classifier.measure(texts)
        x = extractor.convert(measured)
        for row in range(len(texts)):
            terms = classifier.terms(texts, row, measured, x)
            if not terms.style.per_feature:
                return
            words = np.flatnonzero(is_word[terms.features] & np.isfinite(terms.scores).all(axis=1))
            usage[label].update(dict.fromkeys((terms.names[word] for word in words), 1 / len(texts)))
            scores = terms.scores[words]
            leads = (scores - (scores.sum(axis=1, keepdims=True) - scores) / (scores.shape[1] - 1)).clip(0)
            for totals, own in zip(adds[label], leads[:, largest].T / len(texts), strict=True):
                totals.update(dict(zip((terms.names[word] for word in words), own.tolist(), strict=True)))
    for place, label in enumerate(largest):
        strengths = adds[label][place].copy()
        for other in adds.keys() - {label}:
            strengths.subtract({word: add / (len(adds) - 1) for word, add in adds[other][place].items()})
        # A withheld word still has a term, from its runs of letters, but must not be named.
        ranked = [(word, add) for word, add in strengths.most_common() if add > 0 and word in known]
        if extractor.meaning:  # even “the” takes on its text's meaning, so keep the class's own words
            others = sum((usage[other] for other in usage.keys() - {label}), Counter[str]())
            ranked = [(w, add) for w, add in ranked if usage[label][w] * (len(usage) - 1) > 4 * others[w]]
        if leading := dict(ranked[:MOST_WORDS]):
            name = class_name(dataset, label)
            effect = Effect(np.arange(len(leading)), np.array([*leading.values()]), [*leading])
            sentence = f"The words that speak most for {name} are {listed(leading)}."
            yield SummaryPlot(f"Words for {name}", sentence, effect, ("", "adds to the score"), number)
