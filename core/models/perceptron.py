"""The perceptron: on a mistake, move the weights towards the example."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from core.frozen import Array, Matrix, dense, replace
from core.models import mira
from core.models.examples import Examples
from core.models.linear import FEW_WEIGHTS, HAS_BIAS, PASSES, Linear, activations, add, initial_weights
from core.models.model import Given, Plan, Situation, Verdicts, own_settings
from core.models.separable import separable
from core.models.story import ClassName, Story
from core.settings import Setting, Settings, Value
from core.wording import counted, number, signed, vector


def update(weights: Array, examples: Examples, example: int, settings: Settings) -> list[tuple[int, float]]:
    """The rule. Changes `weights`, and returns each vector that moved with its multiple of f(x)."""
    features, f = examples.row(example)
    truth, bias = int(examples.y[example]), settings["bias"]
    z = weights[:, features] @ f + weights[:, -1]
    if len(examples.classes) == 2:
        guess = int(z[0] > 0 or (z[0] == 0 and settings["zero-positive"]))
        moves = [(0, 1.0 if truth else -1.0)]  # w ← w + y*·f(x)
    else:
        guess = int(z.argmax())
        moves = [(truth, 1.0), (guess, -1.0)]  # add f(x) to the true class, subtract it from the guess
    if guess == truth:
        return []
    if settings["mira"]:
        margin = sum(sign * z[row] for row, sign in moves)
        tau = mira.step_size(margin, f @ f + bias, len(moves), settings["cap"])
        moves = [(row, sign * tau) for row, sign in moves]
    for row, amount in moves:
        add(weights[row], features, f, bias, amount)
    return moves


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
    def suggest(cls, situation: Situation) -> dict[str, Value]:
        return {"passes": 5} if situation.generated or situation.rows > 100_000 else {}

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "ŷ = sign(w · f(x))" if classes == 2 else "ŷ = argmax_y w_y · f(x)"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, given: Given) -> Self:
        own = own_settings(cls, settings)
        weights = initial_weights(examples, given, bool(own["bias"]))
        lag = np.zeros_like(weights) if own["averaged"] else None
        return cls(weights, len(examples.classes) == 2, lag, settings=own)

    def plan(self, examples: Examples) -> Plan:
        return Plan(
            int(self.number("passes")) * len(examples), "example", per_pass=len(examples), stride=1000
        )

    def learn(self, examples: Examples, until: int) -> Self:
        weights, lag = self.weights.copy(), None if self.lag is None else self.lag.copy()
        mistakes, step, finished = list(self.mistakes), self.step, self.finished
        for start, stretch in examples.stretches(step, step if finished else until):
            if start % len(examples) == 0:
                mistakes.append(0)
            for place, moves in _mistakes(weights, examples, stretch, self.settings):
                mistakes[-1] += 1
                for row, amount in moves if lag is not None else ():
                    add(
                        lag[row], *examples.row(stretch[place]), self.number("bias"), (start + place) * amount
                    )  # type: ignore[index]
            step = start + len(stretch)
            # After a clean pass nothing can change, except that an average goes on settling.
            if finished := step % len(examples) == 0 and mistakes[-1] == 0 and lag is None:
                break
        return replace(self, weights=weights, lag=lag, mistakes=tuple(mistakes), step=step, finished=finished)

    def predicting_weights(self) -> Array:
        return self.weights if self.lag is None or not self.step else self.weights - self.lag / self.step

    def unaveraged(self) -> Self:
        return replace(self, lag=None)

    def judge(self, x: Matrix) -> Verdicts:
        scores = self.scores(x)
        if self.binary and self.settings["zero-positive"]:
            return Verdicts(scores, (scores[:, 1] >= 0).astype(np.intp), None)
        return Verdicts(scores, scores.argmax(axis=1), None)

    def next_mistake(self, examples: Examples) -> int:
        last = self.plan(examples).steps
        for start, stretch in examples.stretches(self.step, min(last, self.step + 2 * len(examples))):
            for place, _ in _mistakes(self.weights.copy(), examples, stretch, self.settings):
                return start + place + 1
        return last

    def narrate(self, examples: Examples, after: Self) -> Story:
        example, names = examples.at(self.step), examples.classes
        x = examples.x[example : example + 1]
        seen = self.unaveraged().judge(x)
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
            return Story((opening_sentence, ("Right, so the weights stay as they are.",)), "w ← w", kept)
        tau = "τ " if self.settings["mira"] else ""
        rule = f"w ← w + {tau}y* f(x)" if self.binary else f"w_{{y*}} += {tau}f(x),   w_ŷ −= {tau}f(x)"
        verb = "add" if moves[0][1] > 0 else "subtract"
        size = f", times τ = {number(abs(moves[0][1]))}" if tau else ""
        sentences = (opening_sentence, (f"A mistake, so {verb} its features{size}.",))
        if not few:
            return Story(sentences, rule, changes=self.changes(after, moves[0][0], examples.schema))
        f = self.written(np.append(dense(x)[0], 1))
        lines = [
            f"{vector(self.written(self.weights[row]))} {'+' if amount > 0 else '−'} "
            f"{vector(abs(amount) * f)} = {vector(self.written(after.weights[row]))}"
            for row, amount in moves
        ]
        return Story(sentences, rule, tuple(lines))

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


_SHORT_RUN = 6
_LONGEST_BLOCK = 512


def _mistakes(
    weights: Array, examples: Examples, stretch: Array, settings: Settings
) -> Iterator[tuple[int, list[tuple[int, float]]]]:
    """Calls `update` on each example, but skips those that a block product shows to be clearly right.

    Anything close is left to `update` itself, so the weights are the plain loop's, bit for bit.
    """
    skips = isinstance(examples.x, np.ndarray)  # slicing a sparse matrix costs more than it saves
    order = stretch.tolist()
    place, last_mistake, usual_run = 0, -1, 0.0
    while place < len(order):
        run = max(usual_run, place - last_mistake)
        if skips and run > _SHORT_RUN:
            block = stretch[place : place + min(int(2 * run), _LONGEST_BLOCK)]
            clear = _clearly_right(weights, examples.x[block], examples.y[block], len(examples.classes) == 2)
            first = int(clear.argmin())
            if clear[first]:
                place += len(block)
                continue
            place += first
        if moves := update(weights, examples, order[place], settings):
            usual_run += 0.2 * (place - last_mistake - usual_run)
            last_mistake = place
            yield place, moves
        place += 1


def _clearly_right(weights: Array, x: Array, y: Array, binary: bool) -> Array:
    z = activations(x, weights)
    rounding = 1e-12 * (np.abs(weights).sum() * (1 + float(np.abs(x).max(initial=0))))
    if binary:
        return np.asarray(np.where(y == 1, z[:, 0], -z[:, 0]) > rounding)
    rows = np.arange(len(y))
    z[rows, y] -= rounding + 1e-300
    return np.asarray(z.argmax(axis=1) == y)
