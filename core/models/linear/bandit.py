"""The Banditron: a multiclass perceptron that is never told the label, only whether its pick was right."""

from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from core.base.frozen import Array, dense, replace
from core.base.progress import report
from core.base.settings import Setting, Settings, Value
from core.models.examples import Examples
from core.models.expression import Expression, Quantity, constant
from core.models.linear.weights import HAS_BIAS, PASSES, SettableLinear, add
from core.models.model import Plan
from core.models.scores import ScoreKind
from core.models.spec import DataTraits, Spec
from core.models.step import ClassName, Step, Update, example_weight

EXPLORE = Setting(
    "explore", "Exploration γ", 0.2, "How often it picks a class at random instead of its best guess.", 0, 1,
    stops=(0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1),
)  # fmt: skip


class Play(NamedTuple):
    """The outcome of one round: the best guess, the class that was picked, and whether it was right."""

    guess: int
    pick: int
    probability: float
    """The probability with which the policy makes that pick."""
    rewarded: bool


def play(
    weights: Array, row: tuple[Any, Array], truth: int, uniform: float, settings: Settings, weight: float = 1
) -> Play:
    """Play one round and update `weights` in place. `uniform` is a random draw between 0 and 1.

    The true class is used only to decide the reward.
    """
    features, f = row
    gamma, classes = settings["explore"], len(weights)
    guess = int((weights[:, features] @ f + weights[:, -1]).argmax())
    pick = min(int(uniform / gamma * classes), classes - 1) if uniform < gamma else guess
    probability = (1 - gamma) * (pick == guess) + gamma / classes
    rewarded = pick == truth
    add(weights[guess], features, f, settings["bias"], -weight)
    if rewarded:
        add(weights[pick], features, f, settings["bias"], weight / probability)
    return Play(guess, pick, probability, rewarded)


def _suggest(traits: DataTraits) -> dict[str, Value]:
    if traits.rows > 100_000:
        return {"passes": 1}
    return {"passes": 5} if traits.generated or traits.rows > 2000 else {}


class Bandit(SettableLinear, tag="bandit"):
    """The Banditron.

    Kakade, Shalev-Shwartz and Tewari (2008), “Efficient bandit algorithms for online multiclass prediction”.
    """

    spec = Spec(
        name="bandit",
        title="Bandit (reward only)",
        help="Picks a class, sometimes at random, and hears only whether the pick was right.",
        score_kind=ScoreKind.ACTIVATION,
        settings=(PASSES, EXPLORE, HAS_BIAS),
        suggest=_suggest,
        footprint=lambda settings: 20,
        order_matters=lambda settings: True,
    )

    vector_per_class = True

    mistakes: tuple[int, ...] = ()
    """Number of unrewarded picks in each pass that has begun."""

    def plan(self, examples: Examples) -> Plan:
        return Plan(int(self.number("passes")) * len(examples), "round", per_pass=len(examples), stride=500)

    def _round(self, weights: Array, examples: Examples, step: int, example: int) -> Play:
        pass_, place = divmod(step, len(examples))
        uniform = float(_uniform_draws(examples.seed, pass_, len(examples))[place])
        truth = int(examples.y[example])
        return play(weights, examples.row(example), truth, uniform, self.settings, examples.weight(example))

    def learn(self, examples: Examples, until: int) -> Self:
        weights, mistakes = self.weights.copy(), list(self.mistakes)
        for start, stretch in examples.by_pass(self.step, until):
            if start % len(examples) == 0:
                mistakes.append(0)
            for step, example in enumerate(stretch.tolist(), start):
                mistakes[-1] += not self._round(weights, examples, step, example).rewarded
        return replace(self, weights=weights, mistakes=tuple(mistakes), step=until)

    def next_examples(self, examples: Examples) -> Array:
        return examples.batch(self.step)

    def next_mistake(self, examples: Examples) -> int:
        weights, last = self.weights.copy(), self.plan(examples).steps
        for step in range(self.step, last):
            report("Looking for the next mistake", step / last)
            if not self._round(weights, examples, step, examples.at(step)).rewarded:
                return step + 1
        return last

    def mistakes_by_pass(self) -> tuple[int, ...]:
        return self.mistakes

    def predicting_weights(self) -> Array:
        if not self.binary:
            return self.weights
        return np.asarray(self.weights[[self.positive]] - self.weights[[1 - self.positive]])

    def describe_step(self, examples: Examples, after: Self) -> Step:
        example = examples.at(self.step)
        guess, pick, probability, rewarded = self._round(self.weights.copy(), examples, self.step, example)
        f: Expression = Quantity("f(x)", self.written(np.append(dense(examples.x[[example]])[0], 1)))
        if examples.weight(example) != 1:
            f = example_weight(examples, example) * f
        gamma = Quantity("γ", self.number("explore"), meaning="how often it explores")
        random_pick = gamma / Quantity("K", len(self.weights), meaning="the number of classes")
        p = Quantity(
            "P(pick)", probability, constant(1) - gamma + random_pick if pick == guess else random_pick
        )
        names, updates = self.written_names(examples.schema), []
        for row in dict.fromkeys((pick, guess) if rewarded else (guess,)):
            rule: Expression
            rule = w = Quantity("w_ŷ" if row == guess else "w_{pick}", self.written(self.weights[row]))
            rule = rule - f if row == guess else rule
            rule = rule + f / p if rewarded and row == pick else rule
            place, result = (row, self.written_order), self.written(after.weights[row])
            updates.append(Update("weights", place, w, rule, result, names.__getitem__))
        how = "picks its best guess, " if pick == guess else "explores, and picks "
        heard = "Reward 1." if rewarded else "Reward 0, so the true class stays unknown."
        return Step(
            sentences=((f"Round {after.step:,} {how}", ClassName(examples.classes[pick]), "."), (heard,)),
            working=(p,) if rewarded else (),
            updates=tuple(updates),
        )


@lru_cache(maxsize=4)
def _uniform_draws(seed: int, pass_: int, size: int) -> Array:
    return np.random.default_rng((seed, 3, pass_)).random(size)
