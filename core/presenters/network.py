"""How the neural network is shown: as a diagram of its units, and a forward pass written out."""

from collections.abc import Sequence
from typing import Any

from core.base.formatting import counted
from core.base.frozen import Array, Matrix
from core.base.settings import Settings, Value
from core.base.worksheet import Section, operand, short
from core.models.explanation import Explanation
from core.models.expression import LONGEST_VECTOR
from core.models.network import units
from core.models.network.backpropagation import ACTIVATIONS, forward, weight_count
from core.models.network.network import LOSS, Network
from core.presenters.displays import Display, Layers
from core.presenters.linear import dot_products
from core.presenters.prediction import FEW_FACTORS, decision
from core.presenters.presenter import DISCRIMINATIVE, Presenter
from core.presenters.problems import Problem, next_weights


class NetworkPresenter(Presenter[Network]):
    why_no_samples = DISCRIMINATIVE

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        hidden = f"h = {ACTIVATIONS[settings['activation']].symbol}(W f(x))"
        return f"{hidden},  P = σ(w · h)" if classes == 2 else f"{hidden},  P = softmax(w_y · h)"

    @property
    def _unit_names(self) -> list[Sequence[str]]:
        return units.names(self.examples, self.model.sizes)

    def summary(self) -> str:
        hidden = " and ".join(map(str, self.model.sizes[1:-1]))
        return f"{counted(weight_count(self.model.sizes), 'weight')}, with {hidden} hidden units."

    def displays(self) -> list[Display[Any]]:
        model = self.model

        def respond(x: Matrix) -> list[Array]:
            inputs, sums = forward(model.layers, model.activation, x)
            probabilities = model.verdicts(model.by_class(sums[-1])).probabilities
            assert probabilities is not None
            return [*inputs[1:], probabilities[:, [model.positive]] if model.binary else probabilities]

        def diagram() -> Layers:
            note = f"A hidden unit is {model.activation.symbol} of its weighted sum."
            return Layers(self._unit_names, model.layers, respond, note)

        return [Display("Network", "Every unit, with the weights between them.", Layers, diagram)]

    def outcome(self) -> str:
        if self.model.finished:
            return "Stopped: the weights were growing without bound. Try a smaller learning rate."
        return ""

    def working(self, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        return [self._forward_pass(x), decision(explanation), dot_products(explanation, [], "effect")]

    def _forward_pass(self, x: Matrix) -> Section:
        """A table of each unit's weighted sum and output for one item, with the arithmetic if it is short."""
        (_, values, layers), activation = self.model.restricted_to(x), self.model.activation
        inputs, sums = forward(layers, activation, values)
        rows, lines = [], []
        for depth, (matrix, names) in enumerate(zip(layers, self._unit_names[1:], strict=True)):
            last = depth == len(layers) - 1
            for unit, name in enumerate(names):
                a, h = short(sums[depth][unit]), "" if last else short(inputs[depth + 1][unit])
                rows.append((f"z of {name}" if last else name, a, h))
                if max(matrix.shape) <= FEW_FACTORS:
                    pairs = zip(matrix[1:, unit], inputs[depth], strict=True)
                    products = [f"{operand(w)} × {operand(f)}" for w, f in pairs]
                    total, symbol = " + ".join([short(matrix[0, unit]), *products]), activation.symbol
                    worked = f"{total} = {a}" if last else f"{symbol}({total}) = {symbol}({a}) = {h}"
                    lines.append((f"{rows[-1][0]} = {worked}",))
        notes = ["A unit’s weighted sum is its bias, plus each weight times its input."]
        if self.model.settings.get("loss") == "squared" and not self.model.binary:
            notes.append("Training fits each σ(z) alone. The softmax makes the probabilities add up to 1.")
        notes += ["Features are standardised on the training part."] * self.standardised
        return Section("Forward pass", ("unit", "weighted sum", "output"), rows, lines, notes)

    def given(self) -> list[Section]:
        if max(self.model.sizes) >= LONGEST_VECTOR:
            return []
        names = self._unit_names
        return [
            Section(
                f"Weights into layer {depth + 1}",
                ("", "bias", *names[depth]),
                [(name, *map(short, w)) for name, w in zip(names[depth + 1], layer.T, strict=True)],
            )
            for depth, layer in enumerate(self.model.layers)
        ]

    def other_conventions(self) -> dict[str, dict[str, Value]]:
        return {f"under the {name} loss": {"loss": name} for name in LOSS.choices}

    def step_problems(self) -> dict[str, Problem]:
        after = self.model.learn(self.examples, self.model.step + 1)
        return next_weights(self.model.describe_step(self.examples, after))
