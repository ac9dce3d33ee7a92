"""A network's units by name: their slots for weights set by hand, and their forward pass written out."""

from collections.abc import Sequence
from itertools import count, islice

from core.base.frozen import Array
from core.base.worksheet import Section, operand, short
from core.models.examples import Examples
from core.models.hand_set import HandSet, Slot, Slots, slots_of
from core.models.network.activations import Activation
from core.models.network.backpropagation import forward
from core.models.working import FEW_FACTORS

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
UNIT_BIAS = "(unit’s bias)"
_HOW_TO_SET = (
    "A column holds the weights into one unit, and a blank keeps its seeded start. "
    "Training goes on from these; at the start of the run they stand as typed."
)


def names(examples: Examples, sizes: Sequence[int]) -> list[Sequence[str]]:
    """Layer by layer, from the features. Hidden units are numbered on from one layer to the next."""
    hidden = (f"h{str(number).translate(_SUBSCRIPTS)}" for number in count(1))
    outputs = examples.positive_second.classes[-sizes[-1] :]
    return [examples.schema.names, *(list(islice(hidden, size)) for size in sizes[1:-1]), outputs]


def _rows(layers: Sequence[Sequence[str]]) -> list[list[Slot]]:
    """The slots of each layer's inputs, after the bias."""
    bias, rows = Slot("weight", UNIT_BIAS, label="bias"), []
    for number, (inputs, owners) in enumerate(zip(layers, map(frozenset, layers[1:]), strict=False)):
        own = (Slot("weight", f"({name})" if number else name, label=name, owners=owners) for name in inputs)
        rows.append([bias, *own])
    return rows


def _following_the_class(examples: Examples, hand_set: HandSet) -> HandSet:
    """Weights that were set for the class which is now the negative one change their sign."""
    if len(examples.classes) != 2 or not hand_set.weights:
        return hand_set
    negative, positive = examples.positive_second.classes
    opposite = {name: 0.0 - w for name, w in hand_set.weights.get(negative, {}).items()}
    return HandSet(weights={positive: opposite} | hand_set.weights)


def slots(examples: Examples, sizes: Sequence[int], hand_set: HandSet) -> Slots:
    layers = names(examples, sizes)
    rows = list(dict.fromkeys(slot for layer in _rows(layers) for slot in layer))
    owners = [name for layer in layers[1:] for name in layer]
    return slots_of(_following_the_class(examples, hand_set), rows, owners, _HOW_TO_SET)


def set_by_hand(
    weights: Sequence[Array], examples: Examples, sizes: Sequence[int], hand_set: HandSet
) -> None:
    if not hand_set.weights:
        return
    layers, typed = names(examples, sizes), _following_the_class(examples, hand_set).weights
    for matrix, rows, owners in zip(weights, _rows(layers), layers[1:], strict=True):
        places = {slot.feature: row for row, slot in enumerate(rows)}
        for column, owner in enumerate(owners):
            for name in typed.get(owner, {}).keys() & places.keys():
                matrix[places[name], column] = typed[owner][name]


def forward_pass(
    weights: Sequence[Array],
    activation: Activation,
    x: Array,
    layers: Sequence[Sequence[str]],
    standardised: bool,
) -> Section:
    inputs, sums = forward(weights, activation, x)
    rows, lines = [], []
    for number, (matrix, own) in enumerate(zip(weights, layers[1:], strict=True)):
        last = number == len(weights) - 1
        for unit, name in enumerate(own):
            a, h = short(sums[number][unit]), "" if last else short(inputs[number + 1][unit])
            rows.append((f"z of {name}" if last else name, a, h))
            if max(matrix.shape) <= FEW_FACTORS:
                pairs = zip(matrix[1:, unit], inputs[number], strict=True)
                products = [f"{operand(w)} × {operand(f)}" for w, f in pairs]
                total, symbol = " + ".join([short(matrix[0, unit]), *products]), activation.symbol
                worked = f"{total} = {a}" if last else f"{symbol}({total}) = {symbol}({a}) = {h}"
                lines.append((f"{rows[-1][0]} = {worked}",))
    notes = ["A unit’s weighted sum is its bias, plus each weight times its input."]
    notes += ["Features are standardised on the training part."] * standardised
    return Section("Forward pass", ("unit", "weighted sum", "output"), rows, lines, notes)
