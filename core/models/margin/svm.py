"""The support vector machine: the widest margin, at a cost of C for each example's shortfall from it."""

import numpy as np

from core.base.frozen import Array
from core.base.settings import Setting, Settings, Value
from core.data.items import Kind
from core.features.conversions import InputForm
from core.models.model import DISCRIMINATIVE, Candidate, DataTraits, Model, Shortlist
from core.models.scores import ScoreKind


def cost(w: Array, z: Array, y: Array, c: float) -> float:
    """What training minimises, where y is ±1: ½ |w|² + C Σ max(0, 1 − y z). The margin is 2 / |w| wide.

    At the optimum w = Σ α y f(x), with 0 ≤ α ≤ C. The examples whose α is above 0 are the support vectors.
    """
    return float(w @ w / 2 + c * np.maximum(0, 1 - y * z).sum())


MOST_FOR_PAIRS = 5000
"""Their kernel matrix then takes 200 MB."""
_SMALL = 1000
_MOST_COMPARED_BY_KERNEL = 8000
"""The kernel's time grows with the square of the rows."""

KERNEL = Setting(
    "kernel", "Kernel", "linear", "Linear draws a straight boundary; RBF bends it round the support vectors.",
    choices=("linear", "rbf"),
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
SOLVER = Setting(
    "solver", "Solver", "pairs",
    "Pairs adjusts two multipliers a step, up to the exact optimum; bulk is for large or sparse data.",
    choices=("pairs", "bulk"),
)  # fmt: skip
_CANDIDATES: dict[Kind, list[Candidate]] = {
    "table": [("columns", {"kernel": "linear"}), ("columns", {"kernel": "rbf"})],
    "image": [("strokes", {"kernel": "rbf"})],
    "text": [("tf-idf", {"kernel": "linear"})],
}


class Svm(Model, tag="svm"):
    """What the kernels share. With more than two classes, each has a machine of its own against the rest."""

    name = "svm"
    title = "Support vector machine"
    help = "Finds the boundary with the widest margin, which rests on a few support vectors."
    score_kind = ScoreKind.ACTIVATION
    declared = (KERNEL, C, GAMMA, SOLVER)
    settable = False
    why_no_samples = DISCRIMINATIVE

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("numbers", comparable=True)

    @classmethod
    def footprint(cls, settings: Settings) -> int:
        return 0 if settings["kernel"] == "rbf" else 400 if settings["solver"] == "bulk" else 20

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        """They were chosen on the validation parts of the bundled and benchmark sets."""
        small = traits.rows <= _SMALL and (traits.kind != "text" or traits.textbook)
        suited: dict[str, Value] = {"solver": "pairs" if small else "bulk"}
        if traits.kind == "image":
            rbf = traits.chosen.get("kernel", "rbf") == "rbf"
            suited |= {"kernel": "rbf", "c": 3.0 if rbf else 1.0}
        return suited | ({"c": 1000.0} if traits.homework else {})

    @classmethod
    def shortlist(cls, kind: Kind, rows: int) -> Shortlist:
        slow = kind == "table" and rows > _MOST_COMPARED_BY_KERNEL
        return Shortlist(_CANDIDATES[kind][: 1 if slow else None], rank=2, quick=[0] * (kind == "image"))

    @classmethod
    def order_matters(cls, settings: Settings) -> bool:
        return False

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        if settings["kernel"] == "rbf":
            return f"ŷ = {'sign' if classes == 2 else 'argmax'}(Σ α_i y_i K(x, x_i) + b)"
        return "ŷ = sign(w · f(x))" if classes == 2 else "ŷ = argmax_y w_y · f(x)"

    @property
    def by_pairs(self) -> bool:
        return self.settings["solver"] == "pairs"
