"""The names of a network's units, and the grid in which their weights are typed in by hand."""

from collections.abc import Sequence
from itertools import count, islice

from core.base.frozen import Array
from core.base.markup import plain_text
from core.models.examples import Examples
from core.models.hand_set import HandSet, Slot, Slots, slots_of

UNIT_BIAS = "(unit’s bias)"
_HOW_TO_SET = (
    "A column holds the weights into one unit, and a blank keeps its seeded start. "
    "Training goes on from these; at the start of the run they stand as typed."
)


def names(examples: Examples, sizes: Sequence[int]) -> list[Sequence[str]]:
    """The names of each layer's units, starting with the features. Hidden units are h₁, h₂… across layers."""
    hidden = (plain_text(f"h_{{{number}}}") for number in count(1))
    outputs = examples.positive_second.classes[-sizes[-1] :]
    return [examples.schema.names, *(list(islice(hidden, size)) for size in sizes[1:-1]), outputs]


def _rows(layers: Sequence[Sequence[str]]) -> list[list[Slot]]:
    """For each layer, a slot for the bias and then one for each input."""
    bias, rows = Slot("weight", UNIT_BIAS, label="bias"), []
    for number, (inputs, owners) in enumerate(zip(layers, map(frozenset, layers[1:]), strict=False)):
        input_slots = (
            Slot("weight", f"({name})" if number else name, label=name, owners=owners) for name in inputs
        )
        rows.append([bias, *input_slots])
    return rows


def _following_the_class(examples: Examples, hand_set: HandSet) -> HandSet:
    """Negate output weights that were typed for what is now the negative class of two."""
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
    """Overwrite entries of the layers, in place, with the weights that were typed in."""
    if not hand_set.weights:
        return
    layers, typed = names(examples, sizes), _following_the_class(examples, hand_set).weights
    for matrix, rows, owners in zip(weights, _rows(layers), layers[1:], strict=True):
        places = {slot.feature: row for row, slot in enumerate(rows)}
        for column, owner in enumerate(owners):
            for name in typed.get(owner, {}).keys() & places.keys():
                matrix[places[name], column] = typed[owner][name]
