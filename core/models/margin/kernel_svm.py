"""The machine with the RBF kernel: z = Σ α y K(x, xᵢ) + b, over the support vectors."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from core.base.formatting import counted, number
from core.base.frozen import Array, Matrix, are_positions, dense, replace
from core.base.progress import report
from core.base.settings import Settings
from core.base.worksheet import Section, short
from core.features.group import Schema
from core.models.displays import Display, Geometry
from core.models.examples import Examples
from core.models.explanation import Explanation
from core.models.hand_set import HandSet
from core.models.margin import steps
from core.models.margin.dual import Dual, Problem
from core.models.margin.kernels import Kernel, usual_gamma
from core.models.margin.svm import Svm
from core.models.model import KEEPS_EXAMPLES, Context, Plan
from core.models.scores import Verdicts
from core.models.step import Step
from core.models.terms import Neighbours, Terms
from core.models.working import decision

_CELLS = 1_000_000  # items × support vectors, scored at a time


class KernelSvm(Svm, tag="svm"):
    why_no_code = KEEPS_EXAMPLES

    gamma: float
    vectors: Matrix
    support: Array
    """These are the vectors' positions among the training examples."""
    labels: Array
    coefficients: Array
    """Vectors × classes: α y in each class's machine. Of two classes, the negative one has none."""
    biases: Array
    dual: Dual | None
    """Only further training needs it."""

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        gamma, nothing = settings["gamma"] or usual_gamma(examples.x, examples.row_weights), np.zeros(0)
        blank = cls(
            gamma, nothing, nothing, nothing, nothing, nothing, None, **cls.common(examples, settings)
        )
        return blank._resting_on(examples, blank._problem(examples).start(), 0)

    def _problem(self, examples: Examples) -> Problem:
        return examples.derived(Problem, self.number("c"), self.gamma, self.by_pairs)

    def _resting_on(self, examples: Examples, dual: Dual, step: int) -> Self:
        support, classes = dual.support(), len(examples.classes)
        owners = [self.positive] if classes == 2 else slice(None)
        coefficients, biases = np.zeros((len(support), classes)), np.zeros(classes)
        coefficients[:, owners], biases[owners] = dual.signed[:, support].T, dual.biases
        return replace(
            self,
            vectors=examples.x[support],
            support=support,
            labels=examples.y[support],
            coefficients=coefficients,
            biases=biases,
            dual=dual,
            step=step,
            finished=bool(dual.settled.all()),
        )

    @property
    def _dual(self) -> Dual:
        assert self.dual
        return self.dual

    def plan(self, examples: Examples) -> Plan:
        return self._problem(examples).plan(scoring_cost=1 + len(examples) / (3 * max(len(self.biases), 8)))

    def learn(self, examples: Examples, until: int) -> Self:
        dual, moves = self._problem(examples).advanced(self._dual, self.step, until)
        return self._resting_on(examples, dual, self.step + len(moves))

    def parameters(self) -> dict[str, Array]:
        return {"alphas": np.abs(self._dual.signed), "biases": self._dual.biases}

    def upcoming(self, examples: Examples) -> Array:
        if not self.by_pairs or self.finished:
            return np.zeros(0, int)
        return self._problem(examples).advanced(self._dual, self.step, self.step + 1)[1][0].examples

    def describe_step(self, examples: Examples, after: Self) -> Step:
        problem = self._problem(examples)
        move = problem.move_between(self._dual, after._dual, self.step)
        return steps.described_move(examples, problem, self._dual, after._dual, move, None)

    def outcome(self, examples: Examples) -> str:
        return steps.outcome(self._problem(examples), self._dual, self.step)

    @cached_property
    def _exact(self) -> Kernel:
        return Kernel(self.vectors, self.gamma)

    def predict(self, x: Matrix) -> Verdicts:
        """Many pictures are scored in single precision, which is all that their features have."""
        quick = x.shape[0] > 100 and x.dtype == np.float32
        kernel = Kernel(self.vectors, self.gamma, quick=True) if quick else self._exact
        scores, size = np.empty((x.shape[0], len(self.biases))), 1 + _CELLS // max(len(self.support), 1)
        for start in range(0, len(scores), size):
            report("Comparing with the support vectors", start / len(scores))
            scores[start : start + size] = kernel(x[start : start + size]) @ self.coefficients + self.biases
        return self.verdicts(scores)

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        (likeness,) = self._exact(x)
        scores = likeness[:, None] * self.coefficients + 0.0
        order = np.argsort(-np.abs(scores).max(axis=1, initial=0), kind="stable")
        return Terms(
            style=Neighbours("support vector", "similarity"),
            base_name="bias",
            base=self.biases,
            names=tuple(f"vector {rank + 1:,}" for rank in range(len(order))),
            values=tuple(likeness[order].tolist()),
            scores=scores[order],
            features=np.full(len(order), -1),
            examples=self.support[order],
            example_labels=self.labels[order],
            notes=(f"Each adds α y K, where K = exp(−{number(self.gamma, 4)} × squared distance).",),
        )

    def working(self, context: Context, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        terms, classes = explanation.terms, explanation.classes
        assert terms.examples is not None
        own = self.positive if len(classes) == 2 else explanation.label
        order, item = self.support.searchsorted(terms.examples), dense(x)[0].astype(float)
        rows = [("bias", "", "", "", "", short(self.biases[own]))]
        for rank, k in enumerate(order.tolist()):
            if coefficient := self.coefficients[k, own]:
                apart = dense(self.vectors[k : k + 1])[0] - item
                figures = (
                    apart @ apart,
                    float(terms.values[rank] or 0),
                    coefficient,
                    terms.scores[rank, own],
                )
                name = context.name_of(self.support[k], terms.names[rank])
                rows.append((name, classes[self.labels[k]], *map(short, figures)))  # type: ignore[arg-type]
        rows.append(("z", "", "", "", "", short(explanation.scores[own])))
        header = ("support vector", "class", "|x − xᵢ|²", "K", "α y", "α y K")
        title = "Support vectors" if len(classes) == 2 else f"The machine of {classes[own]} against the rest"
        notes = [*explanation.notes, *["Distances are between standardised features."] * context.standardised]
        return [Section(title, header, rows, (), notes, {len(rows) - 1}), decision(explanation)]

    def summary(self, schema: Schema, classes: int) -> str:
        return f"{counted(len(self.support), 'support vector')}, with γ = {number(self.gamma, 4)}."

    def displays(self, context: Context) -> list[Display[Any]]:
        examples = context.examples
        return steps.support_display(examples, lambda: self._problem(examples), self.dual)

    def geometry(self, examples: Examples) -> Geometry:
        return Geometry(support=lambda: self.support if len(examples) else np.zeros(0, int))

    def for_export(self) -> Self:
        return replace(self, dual=None)

    def reveals(self, noun: str) -> list[str]:
        return [
            f"The features and class of {counted(len(self.support), 'training ' + noun)}: "
            "the RBF kernel needs its support vectors. Choose the linear kernel to keep them private."
        ]

    def is_sound(self, features: int, classes: int) -> bool:
        count = self.vectors.shape[0]
        shaped = self.coefficients.shape == (count, classes) and self.biases.shape == (classes,)
        return shaped and are_positions(self.labels, count, classes) and self.support.shape == (count,)
