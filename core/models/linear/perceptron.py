"""The perceptron: on a mistake, move the weights towards the example."""

from typing import Any, NamedTuple, Self

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, Matrix, dense, replace
from core.base.settings import Setting, Settings, Value
from core.data.items import Kind
from core.models.displays import Display, Written
from core.models.examples import Examples
from core.models.hand_set import HandSet
from core.models.linear import mira
from core.models.linear.landscape import Loss
from core.models.linear.screening import sweep
from core.models.linear.separable import separable
from core.models.linear.trace import Visit, described_visit, trace
from core.models.linear.weights import HAS_BIAS, PASSES, Linear
from core.models.model import Context, DataTraits, Plan, Shortlist
from core.models.problems import Line, Problem, quantity_lines
from core.models.scores import ScoreKind, Verdicts, sides
from core.models.step import Step


def correct(w: Array, f: Array, truth: int, guess: int) -> None:
    """The update after a mistake. `w` has a row per class, or one for two classes, where y* is ±1."""
    if len(w) == 1:
        w += f if truth else -f  # w ← w + y*·f(x)
    else:  # add f(x) to the true class, and subtract it from the guess
        right, wrong = w[truth], w[guess]
        right += f
        wrong -= f


class Rule(NamedTuple):
    """Guess from z = w · f(x), and correct the weights if the guess is wrong."""

    binary: bool
    zero_positive: bool
    cap: float | None
    """This is MIRA's C, and None for the plain perceptron."""
    rate: float = 1

    def apply(self, w: Array, f: Array, truth: int, weight: float = 1) -> tuple[int, float] | None:
        """Changes `w` on a mistake, and then returns the wrong guess and the size of the step.

        An example's weight scales its step, or under MIRA its cap.
        """
        if self.binary:
            z = w[0].dot(f)
            guess = 1 if z > 0 or (z == 0 and self.zero_positive) else 0
        else:
            z = w.dot(f)
            guess = int(z.argmax())
        if guess == truth:
            return None
        if self.cap is None:
            size = self.rate * weight
            correct(w, f if size == 1 else size * f, truth, guess)
            return guess, size
        margin = -abs(z) if self.binary else z[truth] - z[guess]
        tau = mira.step_size(float(margin), float(f.dot(f)), 1 if self.binary else 2, weight * self.cap)
        correct(w, tau * f, truth, guess)
        return guess, tau

    @classmethod
    def of(cls, examples: Examples, settings: Settings) -> "Rule":
        cap = settings["cap"] if settings["mira"] else None
        return cls(len(examples.classes) == 2, settings["zero-positive"], cap, settings.get("rate", 1))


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
_STRIDE = 1000


class Perceptron(Linear, tag="perceptron"):
    name = "perceptron"
    title = "Perceptron"
    help = "Adds an example to its weights whenever it gets that example wrong."
    score_kind = ScoreKind.ACTIVATION
    declared = (PASSES, AVERAGED, HAS_BIAS, RATE, mira.MIRA, mira.CAP, ZERO_POSITIVE)

    lag: Array | None
    """Σ (examples seen before an update) × the update. The average is weights − lag / step."""
    mistakes: tuple[int, ...] = ()
    """They are counted in each pass begun."""

    @classmethod
    def footprint(cls, settings: Settings) -> int:
        return 35 if settings["averaged"] else 20

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        return {"passes": 5} if traits.generated or traits.rows > 100_000 else {}

    @classmethod
    def shortlist(cls, kind: Kind, rows: int) -> Shortlist:
        features = {"table": "columns", "image": "strokes", "text": "tf-idf"}[kind]
        return Shortlist([(features, {"averaged": True})], rank=3)

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "ŷ = sign(w · f(x))" if classes == 2 else "ŷ = argmax_y w_y · f(x)"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        weights = cls.initial_weights(examples, settings, hand_set)
        lag = np.zeros_like(weights) if settings["averaged"] else None
        return cls(weights, len(examples.classes) == 2, lag, **cls.common(examples, settings))

    def plan(self, examples: Examples) -> Plan:
        return Plan(
            int(self.number("passes")) * len(examples), "example", per_pass=len(examples), stride=_STRIDE
        )

    def learn(self, examples: Examples, until: int) -> Self:
        weights, lag = self.weights.copy(), None if self.lag is None else self.lag.copy()
        mistakes, step, finished = list(self.mistakes), self.step, self.finished
        for start, stretch in examples.stretches(step, step if finished else until):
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

    def upcoming(self, examples: Examples) -> Array:
        return np.array([examples.at(self.step)])

    def errs_next(self, examples: Examples) -> bool:
        return self._visit(self.weights.copy(), examples, self.step).size is not None

    def mistakes_by_pass(self) -> tuple[int, ...]:
        return self.mistakes

    def next_mistake(self, examples: Examples) -> int:
        last = self.plan(examples).steps
        for step in range(self.step, end := min(last, self.step + 2 * len(examples)), _STRIDE):
            for start, stretch in examples.stretches(step, min(step + _STRIDE, end)):
                for seen, _, _ in _run(self.weights.copy(), None, examples, start, stretch, self.settings):
                    return seen + 1
        return last

    def _visit(self, weights: Array, examples: Examples, step: int) -> Visit:
        """Changes `weights` by the example of one step, and tells what happened."""
        example, examples = examples.at(step), examples.positive_second
        f = np.append(dense(examples.x[example : example + 1])[0], self.number("bias"))
        z, truth = weights @ f, int(examples.y[example])
        mistakes = _run(weights, None, examples, 0, np.array([example]), self.settings)
        guess, size = mistakes[0][1:] if mistakes else (truth, None)
        return Visit(example, f, z, truth, guess, size)

    def describe_step(self, examples: Examples, after: Self) -> Step:
        visit = self._visit(self.weights.copy(), examples, self.step)
        return described_visit(self, after, examples.positive_second, visit)

    def step_problems(self, examples: Examples) -> dict[str, Problem]:
        def activations(step: Step) -> list[Line]:
            if self.binary:
                return quantity_lines(step.working[:1])
            z = self._visit(self.weights.copy(), examples, self.step).z
            return [
                Line.of(f"z of {name}", own, "w · f(x)")
                for name, own in zip(examples.classes, z, strict=True)
            ]

        return {} if self.settings["averaged"] else self.weights_problem(examples, activations)

    def other_conventions(self, examples: Examples) -> dict[str, dict[str, Value]]:
        tie = not self.settings["zero-positive"]
        return {
            f"where z = 0 predicts {'+1' if tie else '−1'}": {"zero-positive": tie},
            "with a learning rate of 1": {"rate": 1.0},
            "where the update is α (y* − ŷ) f(x), which doubles it": {
                "rate": 2 * float(self.settings.get("rate", 1))
            },
        }

    def displays(self, context: Context) -> list[Display[Any]]:
        def traced() -> Written:
            return Written("A row per example", trace(self, context, self._visit), grows=True)

        own = Display("Trace", "Training up to the playhead, a row per example.", Written, traced)
        return [*super().displays(context), *([own] if len(context.examples) else [])]

    def loss(self) -> Loss:
        return Loss(
            "the mean of max(0, −y z), which is 0 where no example is wrong", lambda m: np.maximum(-m, 0)
        )

    def companion(self) -> Self | None:
        return None if self.lag is None else replace(self, lag=None)

    def outcome(self, examples: Examples) -> str:
        if not self.mistakes:
            return ""
        if 0 in self.mistakes:
            return f"Converged: pass {self.mistakes.index(0) + 1} made no mistake."
        last = f"the last pass made {counted(self.mistakes[-1], 'mistake')}"
        possible = separable(examples, bool(self.settings["bias"]))
        if possible is False:
            return f"Cannot converge: no straight boundary separates the training classes, and {last}."
        return f"Not converged: {last}." + (" More passes would get there." if possible else "")


def _run(
    weights: Array, lag: Array | None, examples: Examples, start: int, stretch: Array, settings: Settings
) -> list[tuple[int, int, float]]:
    """Trains in place. For each mistake: how many examples came before it, the guess and the step's size."""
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
    sweep(weights, examples, stretch, settings["bias"], longest, visit)
    return mistakes
