"""MIRA: the perceptron's update, scaled by the smallest step that fixes the mistake with margin 1."""

from core.base.settings import Setting

MIRA = Setting(
    "mira", "MIRA steps", False, "Scales each update to fix the mistake with margin 1 and no more."
)
CAP = Setting(
    "cap", "Step cap C", 1.0, "The largest step that MIRA may take, which limits the harm of a wrong label.",
    1e-9, 1e9, stops=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100), when=("mira", (True,)),
)  # fmt: skip


def step_size(margin: float, squared_length: float, vectors: int, cap: float) -> float:
    """τ = min(C, (1 − margin) / (vectors · |f|²)), since each vector that moves gains τ·|f|² of margin."""
    return min(cap, (1 - margin) / (vectors * squared_length)) if squared_length else 0.0
