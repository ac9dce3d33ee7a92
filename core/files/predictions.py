"""A verdict for every item of a file or folder, with its strongest reasons, as a spreadsheet."""

import codecs
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, Matrix
from core.base.progress import report
from core.data.items import Table
from core.files.atomic import replacing
from core.files.spreadsheet import csv_text
from core.models.model import Verdicts
from core.readers.results import Inputs
from core.training.classifier import Classifier
from core.training.explanation import Explanation

REASONS = 3


@dataclass(frozen=True, eq=False)
class Predictions:
    classifier: Classifier
    inputs: Inputs
    x: Matrix
    verdicts: Verdicts

    @classmethod
    def of(cls, classifier: Classifier, inputs: Inputs) -> "Predictions":
        report("Measuring features")
        x = classifier.features(inputs.items)
        return cls(classifier, inputs, x, classifier.predict_features(x))

    def __len__(self) -> int:
        return len(self.inputs)

    @cached_property
    def labels(self) -> list[str]:
        return [self.classifier.classes[label] for label in self.verdicts.labels.tolist()]

    def summary(self) -> str:
        """How many items got each of the commonest verdicts."""
        counts = Counter(self.labels)
        named = [f"{count:,} “{name}”" for name, count in counts.most_common(10)]
        return (
            f"{counted(len(self), 'item')} labelled ({', '.join(named)}{', …' if len(counts) > 10 else ''})"
        )

    def reasons(self, row: int, most: int = REASONS) -> list[str]:
        """What adds most for the verdict against the runner-up."""
        x, verdicts = self.x[row : row + 1], self.verdicts
        terms = self.classifier.model.terms(x, self.classifier.extractor.schema)
        explanation = Explanation(
            self.classifier.classes, int(verdicts.labels[row]), verdicts.scores[row], None, terms
        )
        margins = explanation.margins(explanation.label, explanation.runner_up)
        # Columns are few, and the terms of one column must be added before any is passed over.
        is_table = isinstance(self.inputs.items, Table)
        strongest = range(len(margins)) if is_table else np.argsort(-margins, kind="stable")[:most].tolist()
        adds: defaultdict[str, float] = defaultdict(float)
        for term in strongest:
            adds[self._describe(explanation, term, row)] += float(margins[term])
        ranked = sorted((pair for pair in adds.items() if pair[1] > 0), key=lambda pair: -pair[1])
        return [f"{name} ({add:+.3g})" for name, add in ranked[:most]]

    def _describe(self, explanation: Explanation, term: int, row: int) -> str:
        terms = explanation.terms
        name, value, feature = terms.names[term], terms.values[term], int(terms.features[term])
        if terms.factor == "vote":
            return f"{name} at distance {float(value or 0):.3g}"
        if terms.factor == "share":
            return name
        if isinstance(self.inputs.items, Table) and feature >= 0:
            return self._cell(int(self.classifier.extractor.origins[feature]), row)
        own, bar, given = name.partition(" | ")  # in a network, a term's name goes on to its parent
        return f"{own} = {value}{bar}{given}" if isinstance(value, str) else name

    def _cell(self, column: int, row: int) -> str:
        """As it stands in the input, and not as standardised or one-hot."""
        schema, value = self.classifier.extractor.measured, float(self._measured[row, column])
        if np.isnan(value):
            return f"{schema.names[column]} unknown"
        levels = schema.levels.get(column)
        return f"{schema.names[column]} = {f'{value:.7g}' if levels is None else levels[int(value)]}"

    @cached_property
    def _measured(self) -> Array:
        return np.asarray(self.classifier.extractor.measure(self.inputs.items))

    def rows(self, reasons: int = REASONS) -> Iterator[Sequence[object]]:
        """The header first. A model without probabilities gives its scores."""
        chances = self.verdicts.probabilities
        figure, figures = ("score", self.verdicts.scores) if chances is None else ("P", chances)
        added = [
            "verdict",
            *(f"{figure}({name})" for name in self.classifier.classes),
            *(["reasons"] if reasons else []),
        ]
        yield [*self.inputs.columns, *_apart(added, list(self.inputs.columns))]
        for row, cells in enumerate(zip(*self.inputs.columns.values(), self.labels, strict=True)):
            if row % 100 == 0:
                report("Writing verdicts", row / len(self))
            why = ["; ".join(self.reasons(row, reasons))] if reasons else []
            yield [*cells, *figures[row].tolist(), *why]

    def write_csv(self, path: str | Path, reasons: int = REASONS) -> None:
        rows, delimiter = self.rows(reasons), "\t" if Path(path).suffix.lower() == ".tsv" else ","
        pieces = []
        while text := csv_text(islice(rows, 10_000), delimiter):
            pieces.append(text.encode("utf-8", "replace"))
        with replacing(path) as file:
            # Excel needs the mark to read UTF-8, while other tools take it for part of the first name.
            file.write(b"" if all(piece.isascii() for piece in pieces) else codecs.BOM_UTF8)
            file.writelines(pieces)


def _apart(names: list[str], taken: list[str]) -> list[str]:
    """The input may itself be an earlier prediction, or have a column called “verdict”."""
    while not set(names).isdisjoint(taken):
        names = [f"new {name}" for name in names]
    return names
