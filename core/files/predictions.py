"""A verdict for every item of a file or folder, with its strongest reasons, as a spreadsheet."""

import codecs
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from core.base.bidi import isolated
from core.base.formatting import counted
from core.base.frozen import Matrix
from core.base.progress import report
from core.data.items import Table
from core.files.atomic import replacing
from core.files.spreadsheet import csv_text
from core.models.scores import Verdicts
from core.readers.results import Inputs
from core.training.classifier import Classifier

REASONS = 3


@dataclass(frozen=True, eq=False)
class Predictions:
    classifier: Classifier
    inputs: Inputs
    measured: Matrix
    x: Matrix
    verdicts: Verdicts

    @classmethod
    def of(cls, classifier: Classifier, inputs: Inputs) -> "Predictions":
        report("Measuring features")
        measured = classifier.measure(inputs.items)
        x = classifier.extractor.convert(measured)
        return cls(classifier, inputs, measured, x, classifier.predict_features(x))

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
        terms = self.classifier.terms(self.inputs.items, row, self.measured, self.x)
        explanation = self.classifier.explained(self.verdicts, row, terms)
        margins = explanation.margins(explanation.label, explanation.runner_up)
        # Columns are few, and the terms of one column must be added before any is passed over.
        is_table = isinstance(self.inputs.items, Table)
        strongest = range(len(margins)) if is_table else np.argsort(-margins, kind="stable")[:most].tolist()
        adds: defaultdict[str, float] = defaultdict(float)
        for term in strongest:
            adds[terms.reason(term)] += float(margins[term])
        ranked = sorted((pair for pair in adds.items() if pair[1] > 0), key=lambda pair: -pair[1])
        return [isolated(f"{name} ({add:+.3g})") for name, add in ranked[:most]]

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
