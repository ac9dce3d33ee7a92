"""The perceptron: on a mistake, move the weights towards the example."""

from typing import NamedTuple, Self

import numpy as np

from core.base.frozen import Array, Matrix, dense, replace
from core.base.settings import Setting, Settings
from core.data.items import KINDS, Kind
from core.models.examples import Examples
from core.models.hand_set import NOTHING_SET, HandSet
from core.models.linear.perceptron_step import Visit, describe_visit
from core.models.linear.screening import visit_mistakes
from core.models.linear.weights import HAS_BIAS, PASSES, SettableLinear
from core.models.model import Plan
from core.models.scores import ScoreKind, Verdicts, sides
from core.models.spec import Shortlist, Spec
from core.models.step import Step


def correct(w: Array, f: Array, truth: int, guess: int) -> None:
    """Update the weights in place after a mistake. `w` has a row per class, or one row for two classes."""
    if len(w) == 1:
        w += f if truth else -f  # w ← w + y*·f(x)
    else:  # add f(x) to the true class, and subtract it from the guess
        right, wrong = w[truth], w[guess]
        right += f
        wrong -= f


def mira_step(margin: float, squared_length: float, vectors: int, cap: float) -> float:
    """MIRA's step size τ = min(C, (1 − margin) / (vectors · |f|²)), the smallest that gives margin 1.

    `vectors` is the number of weight vectors that move, each of which gains τ·|f|² of margin.
    """
    return min(cap, (1 - margin) / (vectors * squared_length)) if squared_length else 0.0


class Rule(NamedTuple):
    """The perceptron's learning rule: guess from z = w · f(x), and correct the weights if that is wrong."""

    binary: bool
    zero_positive: bool
    cap: float | None
    """MIRA's largest step C, or None for the plain perceptron."""
    rate: float = 1
    zero_mistake: bool = False
    """Whether it updates when y z ≤ 0, so that a tie with another class always counts as a wrong guess."""

    def apply(self, w: Array, f: Array, truth: int, weight: float = 1) -> tuple[int, float] | None:
        """Learn from one example, changing `w` in place. Returns None, or after a mistake (guess, step size).

        An example's weight scales its step, or under MIRA its cap.
        """
        if self.binary:
            z = w[0].dot(f)
            at_zero = 1 - truth if self.zero_mistake else int(self.zero_positive)
            guess = int(z > 0) if z else at_zero
        else:
            z = w.dot(f)
            guess = int(z.argmax())
            if self.zero_mistake and guess == truth:
                guess = next((rival for rival in range(truth + 1, len(z)) if z[rival] == z[truth]), truth)
        if guess == truth:
            return None
        if self.cap is None:
            size = self.rate * weight
            correct(w, f if size == 1 else size * f, truth, guess)
            return guess, size
        margin = -abs(z) if self.binary else z[truth] - z[guess]
        tau = mira_step(float(margin), float(f.dot(f)), 1 if self.binary else 2, weight * self.cap)
        correct(w, tau * f, truth, guess)
        return guess, tau

    @classmethod
    def of(cls, examples: Examples, settings: Settings) -> "Rule":
        cap = settings["cap"] if settings["mira"] else None
        rate, zero_mistake = settings.get("rate", 1), settings.get("zero-mistake", False)
        return cls(len(examples.classes) == 2, settings["zero-positive"], cap, rate, zero_mistake)


RATE = Setting(
    "rate", "Learning rate", 1.0, "α in w ← w + α y* f(x). From zero weights, it changes only their scale.",
    1e-9, 1000, stops=(0.01, 0.05, 0.1, 0.2, 0.25, 0.5, 1, 2), when=("mira", (False,)),
)  # fmt: skip
AVERAGED = Setting(
    "averaged",
    "Average the weights",
    False,
    "Predicts with the mean of the weights after every example seen.",
)
ZERO_POSITIVE = Setting(
    "zero-positive",
    "z = 0 predicts +1",
    True,
    "With two classes, whether an activation of 0 means the positive one.",
)
ZERO_MISTAKE = Setting(
    "zero-mistake", "z = 0 is a mistake", False, "Updates whenever y z ≤ 0, so also after a tie."
)
MIRA = Setting(
    "mira", "MIRA steps", False, "Scales each update to fix the mistake with margin 1 and no more."
)
CAP = Setting(
    "cap", "Step cap C", 1.0, "The largest step that MIRA may take, which limits the harm of a wrong label.",
    1e-9, 1e9, stops=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100), when=("mira", (True,)),
)  # fmt: skip

_STRIDE = 1000


def _shortlist(kind: Kind, rows: int) -> Shortlist:
    return Shortlist([(KINDS[kind].vector_features, {"averaged": True})], rank=3)


class Perceptron(SettableLinear, tag="perceptron"):
    """The perceptron, with optional averaging and MIRA steps.

    Rosenblatt (1958), “The perceptron: a probabilistic model for information storage and organization in the
    brain”. Averaging: Freund and Schapire (1999), “Large margin classification using the perceptron
    algorithm”. MIRA: Crammer and Singer (2003), “Ultraconservative online algorithms for multiclass
    problems”.
    """

    spec = Spec(
        name="perceptron",
        title="Perceptron",
        help="Adds an example to its weights whenever it gets that example wrong.",
        score_kind=ScoreKind.ACTIVATION,
        settings=(PASSES, AVERAGED, HAS_BIAS, RATE, MIRA, CAP, ZERO_POSITIVE, ZERO_MISTAKE),
        suggest=lambda traits: {"passes": 5} if traits.generated or traits.rows > 100_000 else {},
        shortlist=_shortlist,
        footprint=lambda settings: 35 if settings["averaged"] else 20,
        order_matters=lambda settings: True,
    )

    lag: Array | None = None
    """For averaging, the sum of each update times the number of steps before it, and otherwise None.

    The averaged weights are `weights − lag / step`.
    """
    mistakes: tuple[int, ...] = ()
    """Number of mistakes in each pass that has begun."""

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet = NOTHING_SET) -> Self:
        model = super().start(examples, settings, hand_set)
        return replace(model, lag=np.zeros_like(model.weights)) if settings["averaged"] else model

    def plan(self, examples: Examples) -> Plan:
        return Plan(
            int(self.number("passes")) * len(examples), "example", per_pass=len(examples), stride=_STRIDE
        )

    def learn(self, examples: Examples, until: int) -> Self:
        weights, lag = self.weights.copy(), None if self.lag is None else self.lag.copy()
        mistakes, step, finished = list(self.mistakes), self.step, self.finished
        for start, stretch in examples.by_pass(step, step if finished else until):
            if start % len(examples) == 0:
                mistakes.append(0)
            mistakes[-1] += len(_run(weights, lag, examples, start, stretch, self.settings))
            step = start + len(stretch)
            # After a clean pass nothing can change, except that an average goes on settling.
            if finished := step % len(examples) == 0 and mistakes[-1] == 0 and lag is None:
                break
        return replace(self, weights=weights, lag=lag, mistakes=tuple(mistakes), step=step, finished=finished)

    def predicting_weights(self) -> Array:
        return self.weights if self.lag is None or not self.step else self.weights - self.lag / self.step

    def parameters(self) -> dict[str, Array]:
        return {"weights": self.weights} | ({} if self.lag is None else {"mean": self.predicting_weights()})

    def predict(self, x: Matrix) -> Verdicts:
        scores = self.scores(x)
        if self.binary and self.settings["zero-positive"]:
            return self.verdicts(scores, sides(scores[:, self.positive] >= 0, self.positive))
        return self.verdicts(scores)

    def next_examples(self, examples: Examples) -> Array:
        return examples.batch(self.step)

    def mistakes_by_pass(self) -> tuple[int, ...]:
        return self.mistakes

    def next_mistake(self, examples: Examples) -> int:
        last = self.plan(examples).steps
        for step in range(self.step, end := min(last, self.step + 2 * len(examples)), _STRIDE):
            for start, stretch in examples.by_pass(step, min(step + _STRIDE, end)):
                for seen, _, _ in _run(self.weights.copy(), None, examples, start, stretch, self.settings):
                    return seen + 1
        return last

    def visit(self, weights: Array, examples: Examples, step: int) -> Visit:
        """Apply one step's example to `weights` in place, and return what happened."""
        example, examples = examples.at(step), examples.positive_second
        f = np.append(dense(examples.x[example : example + 1])[0], self.number("bias"))
        z, truth = weights @ f, int(examples.y[example])
        mistakes = _run(weights, None, examples, 0, np.array([example]), self.settings)
        guess, size = mistakes[0][1:] if mistakes else (truth, None)
        return Visit(example, f, z, truth, guess, size)

    def describe_step(self, examples: Examples, after: Self) -> Step:
        visit = self.visit(self.weights.copy(), examples, self.step)
        return describe_visit(self, after, examples.positive_second, visit)


def _run(
    weights: Array, lag: Array | None, examples: Examples, start: int, stretch: Array, settings: Settings
) -> list[tuple[int, int, float]]:
    """Train in place on the examples in `stretch`. Returns (step, guess, step size) for each mistake."""
    examples, mistakes = examples.positive_second, []
    rule, scales = Rule.of(examples, settings), examples.weights_of(stretch)

    def visit(place: int, columns: Array | None, f: Array, truth: int) -> tuple[int, float] | None:
        w = weights if columns is None else weights.take(columns, axis=1)
        if mistake := rule.apply(w, f, truth, 1.0 if scales is None else scales.item(place)):
            guess, tau = mistake
            mistakes.append((start + place, guess, tau))
            if columns is not None:
                weights[:, columns] = w
            if lag is not None:
                behind = lag if columns is None else lag.take(columns, axis=1)
                correct(behind, (start + place) * tau * f, truth, guess)
                if columns is not None:
                    lag[:, columns] = behind
        return mistake

    longest = (rule.cap or rule.rate) * (1 if scales is None else scales.max(initial=1))
    visit_mistakes(weights, examples, stretch, settings["bias"], longest, visit)
    return mistakes
