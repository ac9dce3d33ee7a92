"""The network's settings, and the defaults that suit each kind of data."""

import dataclasses
import re

from core.base.errors import InputError
from core.base.settings import Setting, Value
from core.models.linear.logistic_settings import BATCH, PENALTY, RATE
from core.models.linear.weights import PASSES
from core.models.model import DataTraits

MOST_UNITS = 1024


def _layer_sizes(typed: str) -> str:
    found = re.fullmatch(r"[(\[]?\s*(\d{1,9}(?:[\s,;]+\d{1,9}){0,2})[\s,]*[)\]]?", typed)
    sizes = [int(size) for size in re.findall(r"\d+", found[1])] if found else [0]
    if not 1 <= min(sizes) <= max(sizes) <= MOST_UNITS:
        raise InputError(
            f"hidden must give the sizes of one to three layers, each from 1 to {MOST_UNITS:,}, "
            f"such as 16 or 8,4, not “{typed}”."
        )
    return ",".join(map(str, sizes))


HIDDEN = Setting(
    "hidden", "Hidden units", "32", "The size of each hidden layer, such as 16, or 8,4 for two layers.",
    choices=("2", "4", "8", "16", "32", "64", "8,8", "32,32"), parse=_layer_sizes,
)  # fmt: skip
ACTIVATION = Setting(
    "activation", "Activation", "relu", "What a hidden unit makes of its weighted sum.",
    choices=("relu", "tanh", "sigmoid"),
)  # fmt: skip
SOLVER = Setting(
    "solver", "Solver", "adam", "Gradient is the textbook’s plain step; Adam fits the step to each weight.",
    choices=("gradient", "adam"),
)  # fmt: skip
DECLARED = (
    HIDDEN,
    ACTIVATION,
    SOLVER,
    dataclasses.replace(RATE, default=0.01, when=None),
    dataclasses.replace(BATCH, when=None),
    PASSES,
    PENALTY,
)


def suited(traits: DataTraits) -> dict[str, Value]:
    """They were chosen on the validation parts of the bundled, generated and benchmark sets."""
    rows, by_hand = max(traits.rows, 1), traits.generated or traits.textbook
    plain = traits.chosen.get("solver", "gradient" if by_hand else "adam") == "gradient"
    batch = (
        1 if traits.textbook else 10 if plain else 32 if rows <= 2000 else 128 if rows <= 100_000 else 1024
    )
    steps = 3000 if plain else 300 if traits.kind == "text" else 800
    suggested: dict[str, Value] = {
        "solver": "gradient" if plain else "adam",
        "batch": batch,
        "passes": int(min(max(steps * batch / rows, 3 if rows > 100_000 else 6), 200)),
        "rate": 0.5 if traits.textbook else 0.2 if plain else 0.01,
        "penalty": 0.0 if by_hand or traits.kind == "text" else 1.0,
    }
    if traits.textbook:
        return suggested | {"hidden": "2", "activation": "sigmoid"}
    if traits.generated:
        return suggested | {"hidden": "8,8", "activation": "tanh"}
    return suggested | {"hidden": "32" if traits.kind == "table" else "64"}
