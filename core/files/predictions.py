"""A verdict for every item of a file or folder, with its strongest reasons, as a spreadsheet."""

import codecs
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile

import numpy as np

from core.base.bidi import isolated
from core.base.formatting import counted
from core.base.frozen import Array, Matrix
from core.base.progress import report
from core.data.items import Items
from core.files.atomic import replacing
from core.files.spreadsheet import csv_text
from core.models.scores import Verdicts
from core.readers.results import Inputs
from core.training.classifier import Classifier

REASONS = 3
_KEPT_SCORES = 2_000_000
_UNSPOOLED = 8_000_000  # bytes of CSV that wait in memory, and not in a temporary file


@dataclass(frozen=True, eq=False)
class Block:
    """Some successive items of an input, with their verdicts. Its rows count from its own first item."""

    classifier: Classifier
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

    @cached_property
    def _features(self) -> tuple[Matrix, Matrix]:
        measured = self.classifier.measure(self.items)
        return measured, self.classifier.extractor.convert(measured)

    def reasons(self, row: int, most: int = REASONS) -> list[str]:
        """What adds most for the verdict against the runner-up."""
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
    """Only a block's features are ever in memory, however long the input is."""

    classifier: Classifier
    inputs: Inputs
    counts: Counter[str]
    """It counts the items that got each verdict."""
    kept: tuple[Verdicts, ...]
    """The verdicts of the first blocks are kept, as far as they are small. The rest are found again."""

    @classmethod
    def of(cls, classifier: Classifier, inputs: Inputs) -> "Predictions":
        report("Measuring features")
        counts, kept = Counter[str](), list[Verdicts]()
        for verdicts in classifier.predict_blocks(inputs.items):
            counts.update(map(classifier.classes.__getitem__, verdicts.labels.tolist()))
            if len(kept) * classifier.block_size * len(classifier.classes) < _KEPT_SCORES:
                kept.append(verdicts)
        return cls(classifier, inputs, counts, tuple(kept))

    def __len__(self) -> int:
        return len(self.inputs)

    @property
    def has_probabilities(self) -> bool:
        return self.kept[0].probabilities is not None

    def blocks(self) -> Iterator[Block]:
        classifier = self.classifier
        for number, start in enumerate(range(0, len(self), classifier.block_size)):
            items = classifier.block(self.inputs.items, start)
            yield Block(
                classifier, items, self.kept[number] if self.kept[number:] else classifier.predict(items)
            )

    def each(self) -> Iterator[tuple[Block, int]]:
        """Yields each item's block, with its row there."""
        return ((block, row) for block in self.blocks() for row in range(len(block)))

    def summary(self) -> str:
        """How many items got each of the commonest verdicts."""
        counts = self.counts
        named = [f"{count:,} “{name}”" for name, count in counts.most_common(10)]
        return (
            f"{counted(len(self), 'item')} labelled ({', '.join(named)}{', …' if len(counts) > 10 else ''})"
        )

    def rows(self, reasons: int = REASONS) -> Iterator[Sequence[object]]:
        """The header first. A model without probabilities gives its scores."""
        figure = "P" if self.has_probabilities else "score"
        added = [
            "verdict",
            *(f"{figure}({name})" for name in self.classifier.classes),
            *(["reasons"] if reasons else []),
        ]
        yield [*self.inputs.columns, *_apart(added, list(self.inputs.columns))]
        cells = zip(*self.inputs.columns.values(), range(len(self)), strict=True)
        for (*own, number), (block, row) in zip(cells, self.each(), strict=True):
            if number % 100 == 0:
                report("Writing verdicts", number / len(self))
            why = ["; ".join(block.reasons(row, reasons))] if reasons else []
            yield [*own, block.labels[row], *block.figures[row].tolist(), *why]

    def write_csv(self, path: str | Path, reasons: int = REASONS) -> None:
        rows, delimiter = self.rows(reasons), "\t" if Path(path).suffix.lower() == ".tsv" else ","
        at_once, plain = 1 + 100_000 // (len(self.inputs.columns) + len(self.classifier.classes)), True
        with replacing(path) as file, SpooledTemporaryFile(_UNSPOOLED) as body:
            while text := csv_text(islice(rows, at_once), delimiter):
                plain &= text.isascii()
                body.write(text.encode("utf-8", "replace"))
            # Excel needs the mark to read UTF-8, while other tools take it for part of the first name.
            file.write(b"" if plain else codecs.BOM_UTF8)
            body.seek(0)
            shutil.copyfileobj(body, file)


def _apart(names: list[str], taken: list[str]) -> list[str]:
    """The input may itself be an earlier prediction, or have a column called “verdict”."""
    while not set(names).isdisjoint(taken):
        names = [f"new {name}" for name in names]
    return names
