"""A verdict for every item of a file or folder, with its strongest reasons, as a spreadsheet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice
from pathlib import Path

import numpy as np
from arro3 import core as arrow

from core.base.bidi import isolated
from core.base.errors import InputError
from core.base.formatting import counted, listed, quoted
from core.base.frozen import Array, Matrix
from core.base.progress import report
from core.data.items import Items, Texts
from core.evaluation.ranking import top_rows
from core.features.text.ngrams import Ngrams
from core.files.spreadsheet import write_columns
from core.models.linear.weights import Linear
from core.models.scores import Verdicts
from core.readers.cells import Cells, cells_at, text_array
from core.readers.log import Inputs
from core.training.by_word import strongest_words
from core.training.classifier import Average, FittedClassifier
from core.views.contributions import average_of, chunk_size
from core.views.reasons import Reasons

REASONS = 3
NO_REASON = "none beyond the average item’s"
MOST_KEPT_SCORES = 2_000_000
_TEXTS_AT_ONCE = 200
_REASONS_AT_ONCE = 500_000  # items × columns × classes


@dataclass(frozen=True, eq=False)
class PredictionBlock:
    """A batch of consecutive items of an input, with their predictions. Its rows count from 0."""

    classifier: FittedClassifier
    items: Items
    verdicts: Verdicts

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def labels(self) -> list[str]:
        return [self.classifier.classes[label] for label in self.verdicts.labels.tolist()]

    @property
    def figures(self) -> Array:
        """The probabilities, or the scores of a model that has none."""
        return self.verdicts.scores if self.verdicts.probabilities is None else self.verdicts.probabilities

    @property
    def leads(self) -> Array:
        """Each item's margin for the positive class, by which the items are ranked."""
        return self.verdicts.lead(min(self.classifier.positive, len(self.classifier.classes) - 1))

    @cached_property
    def sureness(self) -> Array:
        """The probability of the likeliest class or, where there are none, the verdict's lead."""
        chances = self.verdicts.probabilities
        return (
            self.verdicts.lead(self.verdicts.labels) if chances is None else np.asarray(chances.max(axis=1))
        )

    @cached_property
    def _features(self) -> tuple[Matrix, Matrix]:
        measured = self.classifier.measure(self.items)
        return measured, self.classifier.extractor.convert(measured)

    @cached_property
    def _average(self) -> Average | None:
        """The training average for reasons, or None if the model's own terms serve, as k-NN's do."""
        classifier = self.classifier
        by_columns = (
            classifier.extractor.cells.any() and classifier.explain(self.items).terms.examples is None
        )
        return average_of(classifier) if by_columns else None

    def reasons(self, most: int = REASONS) -> Iterator[list[str]]:
        """Yield the `most` strongest reasons for each item's prediction, in words."""
        if self._is_linear_in_letter_runs:
            for start in range(0, len(self), _TEXTS_AT_ONCE):
                yield from self._word_reasons(np.arange(start, min(start + _TEXTS_AT_ONCE, len(self))), most)
            return
        if not (average := self._average):
            yield from (self._own_reasons(row, most) for row in range(len(self)))
            return
        size = min(chunk_size(self.classifier), 1 + _REASONS_AT_ONCE // average.contributions.size)
        for start in range(0, len(self), size):
            rows = np.arange(start, min(start + size, len(self)))
            found = Reasons(self.classifier, average, self.items.take(rows), self.verdicts.take(rows))
            for row, worded in enumerate(found.strongest(most), start):
                yield self._own_reasons(row, most) if worded is None else worded or [NO_REASON]

    @property
    def _is_linear_in_letter_runs(self) -> bool:
        extractor = self.classifier.extractor
        return (
            isinstance(self.classifier.model, Linear)
            and extractor.reads_letter_runs
            and all(isinstance(group, Ngrams) for group in extractor.groups)
            and not extractor.conversions
        )

    def _word_reasons(self, rows: Array, most: int) -> Iterator[list[str]]:
        """The same as `_own_reasons` for each of these texts, but found for all of them at once."""
        model, texts, x = self.classifier.model, self.items, self._features[1][rows]
        assert isinstance(model, Linear) and isinstance(texts, Texts)
        labels, others = self.verdicts.labels[rows], self.verdicts.scores[rows]
        others[np.arange(len(rows)), labels] = -np.inf
        ours, theirs = (np.repeat(each, np.diff(x.indptr)) for each in (labels, others.argmax(axis=1)))
        x.data *= model.coefficients[ours, x.indices] - model.coefficients[theirs, x.indices]
        messages = [texts.readable(row) for row in rows.tolist()]
        for words in strongest_words(self.classifier.extractor, messages, x, most):
            yield [isolated(f"{word} ({add:+.3g})") for word, add in words]

    def _own_reasons(self, row: int, most: int) -> list[str]:
        """The model's own terms that add most for the verdict, against the runner-up."""
        terms = self.classifier.terms(self.items, row, *self._features)
        explanation = self.classifier.explained(self.verdicts, row, terms)
        margins = explanation.margins(explanation.label, explanation.runner_up)
        # Columns are few, and the terms of one column must be added before any is passed over.
        is_table = self.classifier.extractor.cells.any()
        strongest = range(len(margins)) if is_table else np.argsort(-margins, kind="stable")[:most].tolist()
        adds: defaultdict[str, float] = defaultdict(float)
        for term in strongest:
            adds[terms.reason(term)] += float(margins[term])
        ranked = sorted((pair for pair in adds.items() if pair[1] > 0), key=lambda pair: -pair[1])
        return [isolated(f"{name} ({add:+.3g})") for name, add in ranked[:most]]


@dataclass(frozen=True, eq=False)
class Predictions:
    """A classifier's predictions for a whole input, computed in blocks so that memory stays bounded."""

    classifier: FittedClassifier
    inputs: Inputs
    counts: Counter[str]
    kept: tuple[Verdicts, ...]
    """The cached predictions of the first blocks. Those of the rest are computed again on demand."""
    places: Array | None = None
    """If these are only some of a file's items, the position of each in the file."""

    @classmethod
    def of(cls, classifier: FittedClassifier, inputs: Inputs) -> "Predictions":
        report("Measuring features")
        counts, kept = Counter[str](), list[Verdicts]()
        for verdicts in classifier.predict_blocks(inputs.items):
            counts.update({classifier.classes[k]: n for k, n in Counter(verdicts.labels.tolist()).items()})
            if len(kept) * classifier.block_size * len(classifier.classes) < MOST_KEPT_SCORES:
                kept.append(verdicts)
        return cls(classifier, inputs, counts, tuple(kept))

    def __len__(self) -> int:
        return len(self.inputs)

    @property
    def has_probabilities(self) -> bool:
        return self.kept[0].probabilities is not None

    def blocks(self) -> Iterator[PredictionBlock]:
        classifier = self.classifier
        for number, start in enumerate(range(0, len(self), classifier.block_size)):
            items = classifier.block(self.inputs.items, start)
            yield PredictionBlock(
                classifier, items, self.kept[number] if self.kept[number:] else classifier.predict(items)
            )

    def each(self) -> Iterator[tuple[PredictionBlock, int]]:
        return ((block, row) for block in self.blocks() for row in range(len(block)))

    def summary(self) -> str:
        """A phrase that counts the items, and those given each of the commonest classes."""
        counts = self.counts
        named = [f"{size:,} “{name}”" for name, size in counts.most_common(10)]
        return (
            f"{counted(len(self), 'item')} labelled ({', '.join(named)}{', …' if len(counts) > 10 else ''})"
        )

    def header(self, reasons: int = REASONS, unsure: float = 0) -> list[str]:
        """The output's column names: the input's, then the verdict, probabilities or scores, and reasons."""
        figure = "P" if self.has_probabilities else "score"
        added = ["verdict", *(f"{figure}({name})" for name in self.classifier.classes)]
        added += ["unsure"] * bool(unsure) + ["reasons"] * bool(reasons)
        return [*self.inputs.columns, *_apart(added, list(self.inputs.columns))]

    def write_csv(
        self, path: str | Path, reasons: int = REASONS, columns: Sequence[str] = (), unsure: float = 0
    ) -> None:
        """Write the header and then a row for each item. `columns` picks some, or renames as NAME=COLUMN."""
        if unsure and not (self.has_probabilities and 0 < unsure <= 1):
            raise InputError(
                "The unsure band is a probability from 0 to 1, and needs a model that gives them."
            )
        header = self.header(reasons, unsure)
        chosen = [_chosen(column, header) for column in columns or ()]
        names, places = zip(*chosen, strict=True) if chosen else (header, range(len(header)))
        own = enumerate(self.inputs.columns.values())
        plain = {place for place, cells in own if isinstance(cells, Cells) and cells.are_plain_numbers}
        blocks = self._columns(places, reasons * (len(header) - 1 in places), unsure)
        write_columns(path, names, blocks, numeric={j for j, place in enumerate(places) if place in plain})

    def _columns(
        self, places: Sequence[int], reasons: int, unsure: float
    ) -> Iterator[list[arrow.Array | Array]]:
        """Yield each block's part of the columns that have these places in the header."""
        own, classes = list(self.inputs.columns.values()), text_array(list(self.classifier.classes))
        for start, block in zip(count(0, self.classifier.block_size), self.blocks(), strict=False):
            report("Writing verdicts", start / len(self))
            added = [classes.take(block.verdicts.labels), *block.figures.T]
            if unsure:
                added.append(text_array(["no", "yes"]).take((block.sureness < unsure).astype(int)))
            if reasons:
                worded, texts = map("; ".join, block.reasons(reasons)), list[str]()
                while some := list(islice(worded, 100)):
                    texts += some
                    report("Writing verdicts", (start + len(texts)) / len(self))
                added.append(text_array(texts))
            rows = np.arange(start, start + len(block))
            yield [cells_at(own[at], rows) if at < len(own) else added[at - len(own)] for at in places]

    def take(self, rows: Array) -> "Predictions":
        columns = {name: Cells() for name in self.inputs.columns}
        for name, cells in self.inputs.columns.items():
            columns[name].add_chunk(cells_at(cells, rows))
        taken = Predictions.of(self.classifier, Inputs(self.inputs.items.take(rows), None, {**columns}))
        return replace(taken, places=rows)

    def top(self, most: int) -> "Predictions":
        """The predictions for the `most` items likeliest to be positive, the likeliest first."""
        leads = np.concatenate([block.leads for block in self.blocks()])
        return self.take(top_rows(self.classifier.classes, leads, most))

    @property
    def numbers(self) -> Sequence[int]:
        """Each item's place in the file, from 1."""
        return range(1, len(self) + 1) if self.places is None else (self.places + 1).tolist()


def _chosen(column: str, header: list[str]) -> tuple[str, int]:
    name, _, source = (column, "", column) if column in header else column.partition("=")
    if source not in header:
        raise InputError(
            f"There is no column {quoted(source or name)} to write. They are {listed(header, 30)}."
        )
    return name, header.index(source)


def _apart(names: list[str], taken: list[str]) -> list[str]:
    """Prefix all `names` with "new" until none clashes with a column of the input, in `taken`."""
    while not set(names).isdisjoint(taken):
        names = [f"new {name}" for name in names]
    return names
