"""Logistic regression's settings, the defaults that suit each kind of data, and what Compare tries."""

import dataclasses

from core.base.settings import Setting, Value
from core.data.items import Kind
from core.models.linear.weights import HAS_BIAS, PASSES
from core.models.model import Candidate, DataTraits

_GRADIENT = ("solver", ("gradient",))
SOLVER = Setting(
    "solver", "Solver", "lbfgs", "Gradient takes a small step on each batch; L-BFGS goes to the optimum.",
    choices=("gradient", "lbfgs"),
)  # fmt: skip
PENALTY = Setting(
    "penalty", "Weight penalty", 1.0, "λ in log-likelihood − λ/2 · |w|²; more keeps the weights small.",
    0, 1e9, stops=(0, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000),
)  # fmt: skip
RATE = Setting(
    "rate", "Learning rate", 1.0, "α, the size of each gradient step.", 1e-9, 1000,
    stops=(0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10), when=_GRADIENT,
)  # fmt: skip
BATCH = Setting(
    "batch", "Batch size", 32, "How many examples each gradient step averages over.", 1, 10_000_000,
    stops=(1, 2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096), when=_GRADIENT,
)  # fmt: skip
ADAPTIVE = Setting(
    "adaptive", "Adapt the steps", True,
    "Fits each step to the features’ spread and shrinks it over time; off is the textbook’s plain step.",
    when=_GRADIENT,
)  # fmt: skip

_PENALTIES = {"tf-idf": 0.001, "frequency": 0.0001, "strokes": 0.3, "columns": 0.3}
DECLARED = (SOLVER, dataclasses.replace(PASSES, default=200), PENALTY, RATE, BATCH, ADAPTIVE, HAS_BIAS)

CANDIDATES: dict[Kind, list[Candidate]] = {
    "table": [
        ("columns", {}),
        ("columns", {"penalty": 3.0}),
        ("columns,products", {"penalty": 3.0}),
        ("columns,products", {"penalty": 0.3}),
    ],
    "image": [("strokes", {}), ("pixels", {})],
    "text": [("tf-idf", {"penalty": 0.3}), ("tf-idf", {}), ("tf-idf", {"unit-length": True})],
}


def suited(traits: DataTraits) -> dict[str, Value]:
    by_batches = traits.kind == "image" or traits.generated or traits.textbook
    suggested: dict[str, Value] = {
        "solver": "gradient" if by_batches else "lbfgs",
        "penalty": _PENALTIES.get(traits.features[0], PENALTY.default),
    }
    if traits.features[0] == "tf-idf" and not traits.chosen.get("unit-length"):
        # Plain TF-IDF validates better on mail. Its values are smaller, so it needs larger weights.
        suggested |= {"unit-length": False, "penalty": 0.0001}
    if traits.homework:
        suggested["penalty"] = 0.0
    if traits.chosen.get("solver", suggested["solver"]) == "gradient":
        rows = max(traits.rows, 1)
        batch = 32 if rows <= 5000 else 64 if rows <= 30_000 else 256 if rows <= 200_000 else 1024
        passes = (200 if traits.generated else 1000) * batch / rows
        suggested |= {"batch": batch, "passes": int(min(max(passes, 5), 100))}
        suggested["rate"] = 0.1 if traits.textbook else 1.0 if by_batches else 2.0
    return suggested
