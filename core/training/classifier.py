"""A model together with its preprocessing: items in, verdicts and explanations out."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from core.base.errors import InputError
from core.base.frozen import Array, Frozen, Matrix, dense, replace
from core.base.progress import report
from core.data.dataset import Layout
from core.data.items import Images, Items, Message, Photos, Table, Texts
from core.features.extractor import Extractor
from core.models import AnyModel
from core.models.decision import DecisionRule
from core.models.explanation import Explanation, impossibilities
from core.models.scores import Verdicts
from core.models.terms import Terms
from core.training.by_patch import gathered_by_region, without_map
from core.training.by_word import gathered_by_word, term_spans
from core.training.claims import in_own_values, with_absent_words_summed
from core.training.correction import corrected, with_correction_term
from core.training.metrics import Marked

BLOCK_CELLS = 4_000_000


class TrainingItems(Frozen):
    """The items that a model learnt from, as rows of the whole dataset. This is never saved."""

    items: Items
    rows: Array
    labels: Array
    weights: Array | None
    columns: tuple[str, ...]


class Average(Frozen):
    """Means over the training items, against which reasons are measured. No item can be read from them."""

    names: tuple[str, ...]
    """The columns, and the parts of dates, that can be reasons."""
    scores: Array
    contributions: Array
    """The mean contribution of each of `names` to each class's score."""
    typical: Table | None
    """A row of medians and modes, or None for an additive model, which needs none."""


class FittedClassifier(Frozen):
    layout: Layout
    classes: tuple[str, ...]
    extractor: Extractor
    model: AnyModel
    rule: DecisionRule = DecisionRule()
    correction: Array | None = None
    """Log offsets for each class, which undo the class weights in the probabilities."""
    training: TrainingItems | None = None
    average: Average | None = None
    """The training means for explanations. Set only in an exported model, which has no `training`."""
    typical: Table | None = None
    """The reference row for explanations. Set only in a model that was exported in format 2."""

    @property
    def positive(self) -> int:
        """The index of the positive class of two, to which the threshold and the curves refer."""
        return self.model.positive

    def marked(
        self, truth: Array, verdicts: Verdicts, weights: Array | None = None, units: Array | None = None
    ) -> Marked:
        return Marked(truth, verdicts, self.positive, self.rule.given_costs, weights, units)

    def predict_features(self, x: Matrix) -> Verdicts:
        """Predict from a matrix of preprocessed features, applying the decision rule."""
        return self.rule.applied(self.scored(x))

    def scored(self, x: Matrix) -> Verdicts:
        """Score preprocessed features, with any class-weight correction but without the decision rule."""
        report("")  # a worker can be cancelled here, or give way to the window
        verdicts = self.model.predict(x)
        return verdicts if self.correction is None else corrected(verdicts, self.correction, self.positive)

    def measure(self, items: Items) -> Matrix:
        if items.kind != self.layout.kind:
            raise InputError(f"This model reads {self.layout.kind} data, but the input is {items.kind} data.")
        return self.extractor.measure(items)

    def features(self, items: Items) -> Matrix:
        return self.extractor.convert(self.measure(items))

    @cached_property
    def block_size(self) -> int:
        """The number of items to predict at a time, so that memory stays within tens of megabytes."""
        width = max(self.extractor.dense_width, 4 * len(self.classes))
        return int(np.clip(BLOCK_CELLS // width, 16, 20_000))

    def block(self, items: Items, start: int) -> Items:
        stop = min(start + self.block_size, len(items))
        return items if stop - start == len(items) else items.take(np.arange(start, stop))

    def predict_blocks(self, items: Items) -> Iterator[Verdicts]:
        for start in range(0, max(len(items), 1), self.block_size):
            if start:
                report("Predicting", start / len(items))
            yield self.predict_features(self.features(self.block(items, start)))

    def predict(self, items: Items) -> Verdicts:
        return Verdicts.joined(list(self.predict_blocks(items)))

    @cached_property
    def _kept(self) -> list[tuple[Items, Array, Matrix]]:
        return []

    def keep_features(self, items: Items, rows: Array, x: Matrix) -> None:
        """Keep these rows' preprocessed features for `predict_rows`, if they fit in one block."""
        if 0 < len(rows) <= self.block_size:
            self._kept.append((items, rows, x))

    def predict_rows(self, items: Items, rows: Array) -> Verdicts:
        for kept_items, kept_rows, x in self._kept:
            if kept_items is items and np.array_equal(kept_rows, rows):
                return self.predict_features(x)
        return self.predict(items.take(rows))

    def explain(self, items: Items, row: int = 0, by_word: bool = True) -> Explanation:
        """Explain the prediction for the item at `row`. `by_word` sums the terms by word, or by region."""
        item = items if len(items) == 1 else items.take(np.array([row]))
        measured = self.measure(item)
        x = self.extractor.convert(measured)
        explanation = self._in_full(x, self.terms(item, 0, measured, x, by_word))
        features = explanation.terms.features
        if isinstance(item, Images):
            return replace(explanation, pixel_shares=self.extractor.pixel_shares(item, features))
        if isinstance(item, Texts) and (message := item.messages[0]):
            return replace(
                explanation,
                spans=term_spans(explanation.terms, self.extractor, message),
                unseen=self.extractor.unseen(message),
            )
        return explanation

    def explain_features(self, x: Matrix) -> Explanation:
        """Explain the prediction for one row of preprocessed features, such as a point on a plane."""
        terms = self.model.terms(x, self.extractor.schema)
        if self.extractor.meaning:
            terms = gathered_by_word(terms, self.extractor, Message(""))
        if self.layout.kind == "photo":
            terms = without_map(terms, self.extractor)
        return self._in_full(x, terms)

    def with_photos_named(self, explanation: Explanation) -> Explanation:
        """Give their file names to the terms that are training photographs, such as nearest neighbours."""
        terms, training = explanation.terms, self.training
        if self.layout.kind != "photo" or training is None or terms.examples is None:
            return explanation
        files = tuple(map(training.items.summary, training.rows[terms.examples].tolist()))
        return replace(explanation, terms=replace(terms, names=files + terms.names[len(files) :]))

    def _in_full(self, x: Matrix, terms: Terms) -> Explanation:
        if self.correction is not None:
            terms = with_correction_term(terms, self.model.spec.score_kind, self.correction)
        return self.explained(self.predict_features(x), 0, terms)

    def terms(self, items: Items, row: int, measured: Matrix, x: Matrix, by_word: bool = True) -> Terms:
        """The additive terms of one item's scores. `measured` and `x` are raw and preprocessed features."""
        own = dense(measured[row : row + 1])[0] if self.extractor.cells.any() else None
        schema = self.extractor.schema if own is None else self.extractor.schema_beside(own)
        terms = self.model.terms(x[row : row + 1], schema)
        if isinstance(items, Texts) and isinstance(x, np.ndarray):
            terms = with_absent_words_summed(terms, self.extractor)
        if own is not None:
            terms = in_own_values(terms, self.extractor, items.table, row, own)
        if by_word and isinstance(items, Texts) and self.extractor.is_explained_by_word:
            terms = gathered_by_word(terms, self.extractor, items.readable(row))
        if by_word and isinstance(items, Photos):
            terms = gathered_by_region(terms, self.extractor, self.model, items.photos[row])
        return terms

    def explained(self, verdicts: Verdicts, row: int, terms: Terms) -> Explanation:
        notes = [*impossibilities(self.classes, verdicts.scores[row], terms), *terms.notes]
        notes += filter(None, [self.rule.sentence(self.classes)])
        return Explanation(
            classes=self.classes,
            label=int(verdicts.labels[row]),
            scores=verdicts.scores[row],
            probabilities=None if verdicts.probabilities is None else verdicts.probabilities[row],
            kind=verdicts.kind,
            terms=terms,
            positive=self.positive,
            rule=self.rule,
            notes=tuple(notes),
        )
