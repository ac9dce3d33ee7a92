"""The support vector machine: the widest margin, at a cost of C for each example's shortfall from it."""

from functools import cached_property
from typing import Self

import numpy as np

from core.base.formatting import counted, number
from core.base.frozen import Array, Matrix, are_positions, replace
from core.base.markup import superscript
from core.base.progress import report
from core.base.settings import Setting, Settings, Value
from core.data.items import Kind
from core.features.group import Schema
from core.models.examples import Examples
from core.models.linear.lbfgs import LbfgsState
from core.models.linear.weights import Linear
from core.models.margin.dual import Dual, DualProblem
from core.models.margin.dual_step import describe_move
from core.models.margin.hinge import Hinge, HingeStep, SquaredHinge
from core.models.margin.kernels import Kernel, default_gamma
from core.models.model import Model, Plan
from core.models.scores import ScoreKind, Verdicts
from core.models.spec import Candidate, DataTraits, Shortlist, Spec
from core.models.step import Step
from core.models.terms import NeighbourStyle, Terms


def cost(w: Array, z: Array, y: Array, c: float) -> float:
    """The soft-margin objective ½ |w|² + C Σ max(0, 1 − y z), where y is ±1. The margin is 2 / |w| wide.

    At the optimum w = Σ α y f(x), with 0 ≤ α ≤ C. The examples whose α is above 0 are the support vectors.
    """
    return float(w @ w / 2 + c * np.maximum(0, 1 - y * z).sum())


_ITERATIONS = 500
_CELLS = 1_000_000  # items × support vectors, scored at a time

_SMALL = 1000
_MOST_COMPARED_BY_KERNEL = 8000
"""Compare skips the RBF kernel on larger tables, since its time grows with the square of the rows."""

KERNEL = Setting(
    "kernel", "Kernel", "linear",
    "Linear draws a straight boundary, polynomial a curve, and RBF bends it round the support vectors.",
    choices=("linear", "polynomial", "rbf"),
)  # fmt: skip
C = Setting(
    "c", "Cost C", 1.0, "What falling short of the margin costs. A very large C gives the hard margin.",
    1e-9, 1e9, stops=(0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000),
)  # fmt: skip
GAMMA = Setting(
    "gamma", "Kernel’s γ", 0.0,
    "γ in K(a, b) = exp(−γ |a − b|²). At 0 it is one over the sum of the features’ variances.", 0, 1e9,
    stops=(0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30), when=("kernel", ("rbf",)),
)  # fmt: skip
DEGREE = Setting(
    "degree", "Degree d", 2, "The power d in K(a, b) = (a · b + 1)ᵈ.", 1, 10,
    stops=(1, 2, 3, 4, 5, 6), when=("kernel", ("polynomial",)),
)  # fmt: skip
SOLVER = Setting(
    "solver", "Solver", "pairs",
    "Pairs adjusts two multipliers a step, up to the exact optimum; bulk is for large or sparse data.",
    choices=("pairs", "bulk"),
)  # fmt: skip
SQUARED = Setting(
    "squared", "Square the shortfalls", False,
    "The bulk solver then pays C for the square of each shortfall, which suits classes that overlap.",
    when=("kernel", ("linear",)),
)  # fmt: skip
_CANDIDATES: dict[Kind, list[Candidate]] = {
    "table": [("columns", {"kernel": "linear"}), ("columns", {"kernel": "rbf"})],
    "image": [("strokes", {"kernel": "rbf"})],
    "text": [("tf-idf", {"kernel": "linear"})],
}


def _suggest(traits: DataTraits) -> dict[str, Value]:
    """Defaults by kind and size of data, chosen on the validation parts of the bundled and benchmark sets."""
    small = traits.rows <= _SMALL and (traits.kind != "text" or traits.textbook)
    # A user's own data gets one solver and one loss at every size, or one more row could change the result.
    squared = (
        traits.own_data and traits.chosen.get("solver") != "pairs" and traits.chosen.get("squared", True)
    )
    by_pairs = small and not (squared or traits.chosen.get("squared"))
    suited: dict[str, Value] = {"solver": "pairs" if by_pairs else "bulk", "squared": squared}
    if traits.kind == "image":
        rbf = traits.chosen.get("kernel", "rbf") == "rbf"
        suited |= {"kernel": "rbf", "c": 3.0 if rbf else 1.0}
    return suited | ({"c": 1000.0} if traits.textbook else {})


def _shortlist(kind: Kind, rows: int) -> Shortlist:
    slow = kind == "table" and rows > _MOST_COMPARED_BY_KERNEL
    return Shortlist(_CANDIDATES.get(kind, [])[: 1 if slow else None], rank=2, quick=[0] * (kind == "image"))


def _footprint(settings: Settings) -> int:
    return 0 if settings["kernel"] != "linear" else 400 if settings["solver"] == "bulk" else 20


class Svm(Model, tag="svm"):
    """The soft-margin support vector machine. With more than two classes, each is trained against the rest.

    The `kernel` setting chooses the subclass. Cortes and Vapnik (1995), “Support-vector networks”.
    """

    spec = Spec(
        name="svm",
        title="Support vector machine",
        help="Finds the boundary with the widest margin, which rests on a few support vectors.",
        score_kind=ScoreKind.ACTIVATION,
        settings=(KERNEL, C, GAMMA, DEGREE, SOLVER, SQUARED),
        suggest=_suggest,
        shortlist=_shortlist,
        footprint=_footprint,
    )

    @classmethod
    def variant(cls, settings: Settings) -> type[Model]:
        return LinearSvm if settings["kernel"] == "linear" else KernelSvm

    @classmethod
    def start(cls, examples: Examples, settings: Settings) -> Model:  # type: ignore[override]
        return cls.variant(settings).start(examples, settings)

    @property
    def by_pairs(self) -> bool:
        """Whether each step adjusts one pair of multipliers, as against the bulk solver's many."""
        return self.settings["solver"] == "pairs"


class LinearSvm(Svm, Linear, tag="svm"):
    """The machine with the linear kernel, whose support vectors add up to one weight vector per machine."""

    dual: Dual | None = None
    """The multipliers, while the pairs solver is training."""
    search: LbfgsState | None = None
    """The state of L-BFGS, while the bulk solver is training."""

    @classmethod
    def start(cls, examples: Examples, settings: Settings) -> Self:
        common = cls.base_fields(examples, settings)
        common["settings"]["bias"] = True
        binary = len(examples.classes) == 2
        weights = np.zeros((1 if binary else len(examples.classes), len(examples.schema) + 1))
        model = cls(weights, binary, **common)
        return replace(model, dual=model.problem(examples).start()) if model.by_pairs else model

    def problem(self, examples: Examples) -> DualProblem:
        return examples.derived(DualProblem, self.number("c"), 0.0, 0, True)

    def hinge(self, examples: Examples) -> Hinge:
        if self.settings.get(SQUARED.name):
            return SquaredHinge.on(examples, None, 0.5 / self.number("c"), bias=True).suited_to_size(examples)
        return Hinge.on(examples, None, 1 / self.number("c"), bias=True)

    def plan(self, examples: Examples) -> Plan:
        if self.by_pairs:
            return self.problem(examples).plan()
        return Plan(_ITERATIONS if len(examples) else 0, "iteration", per_pass=1, stride=1, open_ended=True)

    def learn(self, examples: Examples, until: int) -> Self:
        if not self.dual:
            return self.hinge(examples).maximised(self, self.search, examples, until)
        dual, moves = self.problem(examples).advance(self.dual, self.step, until)
        weights, finished = np.column_stack([dual.signed @ examples.x, dual.biases]), bool(dual.settled.all())
        return replace(self, weights=weights, dual=dual, step=self.step + len(moves), finished=finished)

    def parameters(self) -> dict[str, Array]:
        if not self.dual:
            return {"weights": self.weights}
        return {
            "weights": self.weights[:, :-1],
            "alphas": np.abs(self.dual.signed),
            "biases": self.weights[:, -1],
        }

    def next_examples(self, examples: Examples) -> Array:
        if not self.dual or self.finished:
            return np.zeros(0, int)
        return self.problem(examples).advance(self.dual, self.step, self.step + 1)[1][0].examples

    def describe_step(self, examples: Examples, after: Self) -> Step:
        if not (self.dual and after.dual):
            return HingeStep(self, examples, None, self.hinge(examples)).iteration(
                self.search, after, after.search
            )
        problem, weights = self.problem(examples), (self.weights[:, :-1], after.weights[:, :-1])
        move = problem.move_between(self.dual, after.dual, self.step)
        return describe_move(examples, problem, self.dual, after.dual, move, weights)

    def without_training_state(self) -> Self:
        return replace(self, dual=None, search=None)


class KernelSvm(Svm, tag="svm"):
    """The machine with a polynomial or RBF kernel: z = Σ α y K(x, xᵢ) + b, over the support vectors."""

    gamma: float
    """The RBF kernel's γ, or 0 under the polynomial kernel."""
    vectors: Matrix
    support: Array
    """Indices of the support vectors among the training examples."""
    labels: Array
    coefficients: Array
    """α y as support vectors × classes. Of two classes, the negative one's column is zero."""
    biases: Array
    dual: Dual | None
    """The solver's state, or None in an exported model."""

    @classmethod
    def start(cls, examples: Examples, settings: Settings) -> Self:
        gamma, nothing = 0.0, np.zeros(0)
        if settings["kernel"] == "rbf":
            gamma = settings["gamma"] or default_gamma(examples.x, examples.row_weights)
        blank = cls(
            gamma, nothing, nothing, nothing, nothing, nothing, None, **cls.base_fields(examples, settings)
        )
        return blank._with_dual(examples, blank.problem(examples).start(), 0)

    @property
    def degree(self) -> int:
        """The polynomial kernel's degree, or 0 under the RBF kernel."""
        return 0 if self.gamma else int(self.number("degree"))

    def problem(self, examples: Examples) -> DualProblem:
        return examples.derived(DualProblem, self.number("c"), self.gamma, self.degree, self.by_pairs)

    def _with_dual(self, examples: Examples, dual: Dual, step: int) -> Self:
        """The model whose support vectors and coefficients are those of this state of the solver."""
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
        return self.problem(examples).plan(scoring_cost=1 + len(examples) / (3 * max(len(self.biases), 8)))

    def learn(self, examples: Examples, until: int) -> Self:
        dual, moves = self.problem(examples).advance(self._dual, self.step, until)
        return self._with_dual(examples, dual, self.step + len(moves))

    def parameters(self) -> dict[str, Array]:
        return {"alphas": np.abs(self._dual.signed), "biases": self._dual.biases}

    def next_examples(self, examples: Examples) -> Array:
        if not self.by_pairs or self.finished:
            return np.zeros(0, int)
        return self.problem(examples).advance(self._dual, self.step, self.step + 1)[1][0].examples

    def describe_step(self, examples: Examples, after: Self) -> Step:
        problem = self.problem(examples)
        move = problem.move_between(self._dual, after._dual, self.step)
        return describe_move(examples, problem, self._dual, after._dual, move, None)

    @cached_property
    def _exact(self) -> Kernel:
        return Kernel(self.vectors, self.gamma, self.degree)

    def predict(self, x: Matrix) -> Verdicts:
        # Many pictures are scored in single precision, which is all that their features have.
        quick = x.shape[0] > 100 and x.dtype == np.float32
        kernel = Kernel(self.vectors, self.gamma, self.degree, quick=True) if quick else self._exact
        scores, size = np.empty((x.shape[0], len(self.biases))), 1 + _CELLS // max(len(self.support), 1)
        for start in range(0, len(scores), size):
            report("Comparing with the support vectors", start / len(scores))
            scores[start : start + size] = kernel(x[start : start + size]) @ self.coefficients + self.biases
        return self.verdicts(scores)

    def terms(self, x: Matrix, schema: Schema) -> Terms:
        (similarity,) = self._exact(x)
        scores = similarity[:, None] * self.coefficients + 0.0
        order = np.argsort(-np.abs(scores).max(axis=1, initial=0), kind="stable")
        rbf = f"exp(−{number(self.gamma, 4)} × squared distance)"
        kernel = f"(dot product + 1){superscript(self.degree)}" if self.degree else rbf
        return Terms(
            style=NeighbourStyle("support vector", "similarity"),
            base_name="bias",
            base=self.biases,
            names=tuple(f"vector {rank + 1:,}" for rank in range(len(order))),
            values=tuple(similarity[order].tolist()),
            scores=scores[order],
            features=np.full(len(order), -1),
            examples=self.support[order],
            example_labels=self.labels[order],
            notes=(f"Each adds α y K, where K = {kernel}.",),
        )

    def without_training_state(self) -> Self:
        return replace(self, dual=None)

    def reveals(self, noun: str) -> list[str]:
        return [
            f"The features and class of {counted(len(self.support), 'training ' + noun)}: "
            "this kernel needs its support vectors. Choose the linear kernel to keep them private."
        ]

    def is_sound(self, features: int, classes: int) -> bool:
        count = self.vectors.shape[0]
        shaped = self.coefficients.shape == (count, classes) and self.biases.shape == (classes,)
        return shaped and are_positions(self.labels, count, classes) and self.support.shape == (count,)
