"""A network laid out for drawing: its units, what each responds to, and the weights between them."""

from typing import NamedTuple

import numpy as np

from core.base.frozen import Array, dense
from core.data.items import Items, Table
from core.presenters.displays import Layers
from core.training.frame import Frame
from core.views.boundary.plane import ColumnPlane, number_columns

MOST_INPUTS, MOST_UNITS, MOST_EDGES = 12, 96, 120
"""The most inputs, units and edges drawn in a layer. Those with the most weight are chosen."""
SIDE = 32

NeuronIndex = tuple[int, int]
"""A unit's address: its layer, and its index in that layer."""


class Neuron(NamedTuple):
    position: int
    name: str
    picture: Array | None
    """The unit's output over the plane, with the top row first, if the model reads two columns."""
    output: float | None


class Edge(NamedTuple):
    source: NeuronIndex
    target: NeuronIndex
    weight: float


class Wiring(NamedTuple):
    layers: list[list[Neuron]]
    edges: list[Edge]
    selected: NeuronIndex
    inputs: list[str]
    weights: Array
    """The weights into the selected unit from its `inputs`, of which the first is the bias."""
    note: str


def wiring(frame: Frame, network: Layers, item: Items | None, selected: NeuronIndex | None) -> Wiring:
    sizes = [len(names) for names in network.names]
    if not selected or not 0 < selected[0] < len(sizes) or selected[1] >= sizes[selected[0]]:
        selected = (len(sizes) - 1, 0)
    importance = [*(np.abs(layer[1:]).sum(axis=1) for layer in network.weights), np.ones(sizes[-1])]
    importance[0][frame.classifier.extractor.of_meaning] = -1
    shown = [_largest(own, MOST_UNITS if layer else MOST_INPUTS) for layer, own in enumerate(importance)]
    grid = _grid(frame)
    pictures = None if grid is None else [grid, *network.respond(grid)]
    x = None if item is None else frame.classifier.features(item)
    outputs = None if x is None else [dense(x), *network.respond(x)]
    layers = [
        [
            Neuron(
                unit,
                network.names[layer][unit],
                pictures[layer][:, unit].reshape(SIDE, SIDE) if pictures else None,
                float(outputs[layer][0, unit]) if outputs else None,
            )
            for unit in units.tolist()
        ]
        for layer, units in enumerate(shown)
    ]
    edges = []
    for layer, matrix in enumerate(network.weights):
        sources, targets = shown[layer], shown[layer + 1]
        weights = matrix[1:][np.ix_(sources, targets)]
        for i, j in zip(*np.divmod(_largest(np.abs(weights).ravel(), MOST_EDGES), len(targets)), strict=True):
            edges.append(Edge((layer, int(sources[i])), (layer + 1, int(targets[j])), float(weights[i, j])))
    notes = [network.note]
    notes += ["Each picture shows a unit’s output over the plane."] * (grid is not None)
    if len(edges) < sum(matrix[1:].size for matrix in network.weights):
        notes.append("Only the strongest weights and inputs are drawn.")
    if frame.classifier.extractor.meaning:
        notes.append("The inputs from the meaning are not drawn, since none stands for a word.")
    layer, unit = selected
    inputs = ["bias", *network.names[layer - 1]]
    return Wiring(layers, edges, selected, inputs, network.weights[layer - 1][:, unit], " ".join(notes))


def _largest(values: Array, most: int) -> Array:
    return np.sort(np.argsort(-values, kind="stable")[:most])


def _grid(frame: Frame) -> Array | None:
    """The features at each place of a picture, if the model reads just two columns of numbers."""
    setup = frame.setup
    table, used = setup.measurements.items[0], setup.columns
    axes = [name for name in number_columns(setup.dataset) if name in used]
    if not isinstance(table, Table) or not len(table) or not len(axes) == len(used) == 2:
        return None
    stretches = []
    for name in axes:
        known = table[name].values[~np.isnan(table[name].values)]
        low, high = (known.min(), known.max()) if len(known) else (0, 0)
        spare = (high - low) / 10 or 1
        stretches.append(np.linspace(low - spare, high + spare, SIDE))
    across, up = np.meshgrid(stretches[0], stretches[1][::-1])
    plane = ColumnPlane((axes[0], axes[1]), table.typical())
    return dense(plane.features(frame.classifier, np.column_stack([across.ravel(), up.ravel()])))
