"""The Banditron: a multiclass perceptron that is never told the label, only whether its pick was right."""

from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from core.base.formatting import number
from core.base.frozen import Array, Matrix, replace
from core.base.settings import Setting, Settings, Value
from core.models.examples import Examples
from core.models.linear.weights import HAS_BIAS, PASSES, Linear, add, initial_weights
from core.models.model import DataTraits, HandSet, Plan, Verdicts, own_settings
from core.models.step import ClassName, Step

EXPLORE = Setting(
    "explore", "Exploration γ", 0.2, "How often it picks a class at random instead of its best guess.", 0, 1,
    stops=(0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1),
)  # fmt: skip


class Round(NamedTuple):
    guess: int
    pick: int
    chance: float
    """With which the policy makes that pick."""
    rewarded: bool


def play(weights: Array, row: tuple[Any, Array], truth: int, uniform: float, settings: Settings) -> Round:
    """The rule. `uniform` is uniform from 0 to 1; the truth is used for the reward alone."""
    features, f = row
    gamma, classes = settings["explore"], len(weights)
    guess = int((weights[:, features] @ f + weights[:, -1]).argmax())
    pick = min(int(uniform / gamma * classes), classes - 1) if uniform < gamma else guess
    chance = (1 - gamma) * (pick == guess) + gamma / classes
    rewarded = pick == truth
    add(weights[guess], features, f, settings["bias"], -1)
    if rewarded:
        add(weights[pick], features, f, settings["bias"], 1 / chance)
    return Round(guess, pick, chance, rewarded)


class Bandit(Linear, tag="bandit"):
    name = "bandit"
    title = "Bandit (reward only)"
    help = "Picks a class, sometimes at random, and hears only whether the pick was right."
    declared = (PASSES, EXPLORE, HAS_BIAS)

    mistakes: tuple[int, ...] = ()
    """Unrewarded picks in each pass begun."""

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        if traits.rows > 100_000:
            return {"passes": 1}
        return {"passes": 5} if traits.generated or traits.rows > 2000 else {}

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        return "ŷ = argmax_y w_y · f(x)"

    @classmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        own = own_settings(cls, settings)
        weights = initial_weights(examples, hand_set, bool(own["bias"]), one_per_class=True)
        return cls(weights, len(examples.classes) == 2, settings=own)

    def plan(self, examples: Examples) -> Plan:
        return Plan(int(self.number("passes")) * len(examples), "round", per_pass=len(examples), stride=500)

    def _round(self, weights: Array, examples: Examples, step: int, example: int) -> Round:
        pass_, place = divmod(step, len(examples))
        uniform = float(_uniform_draws(examples.seed, pass_, len(examples))[place])
        return play(weights, examples.row(example), int(examples.y[example]), uniform, self.settings)

    def learn(self, examples: Examples, until: int) -> Self:
        weights, mistakes = self.weights.copy(), list(self.mistakes)
        for start, stretch in examples.stretches(self.step, until):
            if start % len(examples) == 0:
                mistakes.append(0)
            for step, example in enumerate(stretch.tolist(), start):
                mistakes[-1] += not self._round(weights, examples, step, example).rewarded
        return replace(self, weights=weights, mistakes=tuple(mistakes), step=until)

    def errs_next(self, examples: Examples) -> bool:
        return not self._round(self.weights.copy(), examples, self.step, examples.at(self.step)).rewarded

    def reward(self) -> float:
        return 1 - sum(self.mistakes) / self.step if self.step else 0.0

    def predicting_weights(self) -> Array:
        return self.weights[1:] - self.weights[:1] if self.binary else self.weights

    def predict(self, x: Matrix) -> Verdicts:
        scores = self.scores(x)
        return Verdicts(scores, scores.argmax(axis=1), None)

    def narrate(self, examples: Examples, after: Self) -> Step:
        guess, pick, chance, rewarded = self._round(
            self.weights.copy(), examples, self.step, examples.at(self.step)
        )
        how = "picks its best guess, " if pick == guess else "explores, and picks "
        heard = (
            f"Reward 1: the pick gains f(x) / {number(chance)}, and the guess loses f(x)."
            if rewarded
            else "Reward 0: the guess loses f(x), and the true class stays unknown."
        )
        return Step(
            ((f"Round {after.step:,} {how}", ClassName(examples.classes[pick]), "."), (heard,)),
            "w_{pick} += r f(x) / P(pick),   w_ŷ −= f(x)",
            changes=self.changes(after, pick if rewarded else guess, examples.schema),
        )


@lru_cache(maxsize=4)
def _uniform_draws(seed: int, pass_: int, size: int) -> Array:
    return np.random.default_rng((seed, 3, pass_)).random(size)
