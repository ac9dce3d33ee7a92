"""The Banditron: a multiclass perceptron that is never told the label, only whether its pick was right."""

from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from core.base.frozen import Array, dense, replace
from core.base.progress import report
from core.base.settings import Setting, Settings, Value
from core.models.examples import Examples
from core.models.expression import Expression, Quantity, constant
from core.models.linear.perceptron_step import moved_weights, weight_vector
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
        f: Expression = Quantity(
            "f(x)", self.written(np.append(dense(examples.x[[example]])[0], 1)), "features"
        )
        if (weight := examples.weight(example)) != 1:
            f = example_weight(examples, example) * f
        gamma = Quantity("γ", self.number("explore"), "share of picks made at random")
        chance = gamma / Quantity("K", len(self.weights), "number of classes")
        p = Quantity(
            "p", probability, "chance of the pick", constant(1) - gamma + chance if pick == guess else chance
        )
        updates, moves = [], {}
        for row in dict.fromkeys((pick, guess) if rewarded else (guess,)):
            gains, loses = rewarded and row == pick, row == guess
            rule: Expression
            rule = w = weight_vector(self, examples, row, "w_{guess}" if loses else "w_{pick}")
            rule = rule - f if loses else rule
            rule = rule + f / p if gains else rule
            updates.append(
                Update("weights", (row, self.written_order), w, rule, self.written(after.weights[row]))
            )
            moves[row] = weight * (gains / probability - loses)
        best, picked = (ClassName(examples.classes[each]) for each in (guess, pick))
        how = ", and it picks that." if pick == guess else ", but it explores and picks "
        opening = (f"Round {after.step:,}: its best guess is ", best, how, *(picked, ".") * (pick != guess))
        heard = "It is told only “wrong”. As in every round, the guess loses the features."
        if rewarded:
            heard = "It is told “right”, so the pick gains the features. The guess always loses them."
        return Step(
            sentences=(opening, (heard,)),
            working=(p,) if rewarded else (),
            updates=tuple(updates),
            shown=tuple(updates),
            pictures=lambda: [moved_weights(self, after, examples, row, by) for row, by in moves.items()],
        )


@lru_cache(maxsize=4)
def _uniform_draws(seed: int, pass_: int, size: int) -> Array:
    return np.random.default_rng((seed, 3, pass_)).random(size)
