"""The perceptron: on a mistake, move the weights towards the example."""

from typing import NamedTuple, Self

import numpy as np

from core.base.formatting import counted, number, signed, vector
from core.base.frozen import Array, Matrix, dense, replace
from core.base.settings import Setting, Settings, Value
from core.models.examples import Examples
from core.models.linear import mira
from core.models.linear.screening import sweep
from core.models.linear.separable import separable
from core.models.linear.weights import FEW_WEIGHTS, HAS_BIAS, PASSES, Linear, initial_weights
from core.models.model import DataTraits, HandSet, Plan, Verdicts, own_settings
from core.models.step import ClassName, Step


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
    """MIRA's C; None for the plain perceptron."""

    def apply(self, w: Array, f: Array, truth: int) -> tuple[int, float] | None:
        """Changes `w` on a mistake, and then returns the wrong guess and the size of the step."""
        if self.binary:
            z = w[0].dot(f)
            guess = 1 if z > 0 or (z == 0 and self.zero_positive) else 0
        else:
            z = w.dot(f)
            guess = int(z.argmax())
        if guess == truth:
            return None
        if self.cap is None:
            correct(w, f, truth, guess)
            return guess, 1.0
        margin = -abs(z) if self.binary else z[truth] - z[guess]
        tau = mira.step_size(float(margin), float(f.dot(f)), 1 if self.binary else 2, self.cap)
        correct(w, tau * f, truth, guess)
        return guess, tau

    @classmethod
    def of(cls, examples: Examples, settings: Settings) -> "Rule":
        cap = settings["cap"] if settings["mira"] else None
        return cls(len(examples.classes) == 2, settings["zero-positive"], cap)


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
    "With two classes, whether an activation of 0 means the second.",
)
_STRIDE = 1000


class Perceptron(Linear, tag="perceptron"):
    name = "perceptron"
    title = "Perceptron"
    help = "Adds an example to its weights whenever it gets that example wrong."
    declared = (PASSES, AVERAGED, HAS_BIAS, mira.MIRA, mira.CAP, ZERO_POSITIVE)

    lag: Array | None
    """Σ (examples seen before an update) × the update. The average is weights − lag / step."""
    mistakes: tuple[int, ...] = ()
    """In each pass begun."""

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        return {"passes": 5} if traits.generated or traits.rows > 100_000 else {}

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "ŷ = sign(w · f(x))" if classes == 2 else "ŷ = argmax_y w_y · f(x)"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        own = own_settings(cls, settings)
        weights = initial_weights(examples, hand_set, bool(own["bias"]))
        lag = np.zeros_like(weights) if own["averaged"] else None
        return cls(weights, len(examples.classes) == 2, lag, settings=own)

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

    def unaveraged(self) -> Self:
        return replace(self, lag=None)

    def predict(self, x: Matrix) -> Verdicts:
        scores = self.scores(x)
        if self.binary and self.settings["zero-positive"]:
            return Verdicts(scores, (scores[:, 1] >= 0).astype(np.intp), None)
        return Verdicts(scores, scores.argmax(axis=1), None)

    def next_mistake(self, examples: Examples) -> int:
        last = self.plan(examples).steps
        for step in range(self.step, end := min(last, self.step + 2 * len(examples)), _STRIDE):
            for start, stretch in examples.stretches(step, min(step + _STRIDE, end)):
                for seen, _, _ in _run(self.weights.copy(), None, examples, start, stretch, self.settings):
                    return seen + 1
        return last

    def narrate(self, examples: Examples, after: Self) -> Step:
        example, names = examples.at(self.step), examples.classes
        x = examples.x[example : example + 1]
        seen = self.unaveraged().predict(x)
        guess, truth = seen.labels[0], examples.y[example]
        z = signed(seen.scores[0, 1 if self.binary else guess])
        pass_, place = divmod(self.step, len(examples))
        opening = (
            f"Pass {pass_ + 1}, example {place + 1:,} is ",
            ClassName(names[truth]),
            f"; z = {z} said ",
        )
        opening_sentence = (*opening, ClassName(names[guess]), ".")
        moves = update(self.weights.copy(), examples, example, self.settings)
        few = len(examples.schema) < FEW_WEIGHTS
        if not moves:
            kept = (f"w = {vector(self.written(self.weights[0 if self.binary else truth]))}",) if few else ()
            return Step((opening_sentence, ("Right, so the weights stay as they are.",)), "w ← w", kept)
        tau = "τ " if self.settings["mira"] else ""
        rule = f"w ← w + {tau}y* f(x)" if self.binary else f"w_{{y*}} += {tau}f(x),   w_ŷ −= {tau}f(x)"
        verb = "add" if moves[0][1] > 0 else "subtract"
        size = f", times τ = {number(abs(moves[0][1]))}" if tau else ""
        sentences = (opening_sentence, (f"A mistake, so {verb} its features{size}.",))
        if not few:
            return Step(sentences, rule, changes=self.changes(after, moves[0][0], examples.schema))
        f = self.written(np.append(dense(x)[0], 1))
        lines = [
            f"{vector(self.written(self.weights[row]))} {'+' if amount > 0 else '−'} "
            f"{vector(abs(amount) * f)} = {vector(self.written(after.weights[row]))}"
            for row, amount in moves
        ]
        return Step(sentences, rule, tuple(lines))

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


def update(weights: Array, examples: Examples, example: int, settings: Settings) -> list[tuple[int, float]]:
    """Changes `weights` by one example, and returns each vector that moved with its multiple of f(x)."""
    truth = int(examples.y[example])
    for _, guess, tau in _run(weights, None, examples, 0, np.array([example]), settings):
        return [(0, tau if truth else -tau)] if len(weights) == 1 else [(truth, tau), (guess, -tau)]
    return []


def _run(
    weights: Array, lag: Array | None, examples: Examples, start: int, stretch: Array, settings: Settings
) -> list[tuple[int, int, float]]:
    """Trains in place. For each mistake: how many examples came before it, the guess and the step's size."""
    rule, mistakes = Rule.of(examples, settings), []

    def visit(place: int, columns: Array | None, f: Array, truth: int) -> tuple[int, float] | None:
        w = weights if columns is None else weights.take(columns, axis=1)
        if mistake := rule.apply(w, f, truth):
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

    sweep(weights, examples, stretch, settings["bias"], rule.cap or 1, visit)
    return mistakes
