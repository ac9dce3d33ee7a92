"""Naive Bayes or the Bayesian network as a graph, with the table of the selected node."""

from collections.abc import Callable
from textwrap import wrap

import numpy as np

from core.base.formatting import counted, number, probability
from core.models.bayes.bayes_net import BayesNet
from core.training.frame import Frame
from core.views.parameters.bells import gaussian
from core.views.parameters.profile import profile
from core.views.parameters.tables import PRIOR, Tables
from gui.pages.model.diagram import Diagram, Edge, Node
from gui.pages.model.tables import is_generative, tables_of
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.labels import label
from gui.widgets.layout import GAP, Card, row
from gui.widgets.table import Table

_MOST_UNLINKED = 40


def _shown(frame: Frame) -> list[int]:
    """A network's features with each subtree together, so that arcs stay short and nodes stay put."""
    model, count = frame.model, len(frame.classifier.extractor.schema)
    if isinstance(model, BayesNet):
        order = [0][:count]
        for parent, child in model.links:
            order.insert(order.index(parent) + 1, child)
        return order
    if count <= _MOST_UNLINKED:
        return list(range(count))
    return list(np.argsort(-np.ptp(profile(frame).values, axis=0), kind="stable")[:_MOST_UNLINKED].tolist())


class NetworkView(View):
    title, tip = "Network", "What depends on what: an arrow means that a table is conditioned on its source."
    suits = staticmethod(is_generative)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.diagram = Diagram("The network", (90, 140), (62, 110), below=0.5)
        self.table, self.notes = Table("The selected node’s table"), label(role="muted", wrap=True)
        self.card = Card("Table", (self.table, 1))
        self.setLayout(row((Card("", (self.diagram.area, 1), self.notes), 5), (self.card, 3), spacing=GAP))
        self.diagram.selected.connect(self.changed)

    def work(self, frame: Frame) -> Callable[[], tuple[list[int], Tables]]:
        return lambda: (_shown(frame), tables_of(frame))

    def present(self, frame: Frame, result: tuple[list[int], Tables]) -> None:
        (shown, tables), model, names = result, frame.model, frame.classifier.extractor.schema.names
        current = self.diagram.current if self.diagram.current in shown else PRIOR
        middle = min(max(len(shown) - 1, 0), 5) / 2  # in sight before any scrolling
        nodes = [Node(PRIOR, middle, 0, frame.setup.dataset.label, lit=current == PRIOR)]
        for place, j in enumerate(shown):
            first, *rest = wrap(names[j], 12) or [""]
            nodes.append(Node(j, place, 1, first, " ".join(rest), lit=j == current))
        parents = model.parents if isinstance(model, BayesNet) else {}
        links = [*((PRIOR, j) for j in shown), *((parent, child) for child, parent in parents.items())]
        self.diagram.set(nodes, [Edge(parent, child, lit=child == current) for parent, child in links])
        note = "Given the class, the features are independent."
        if parents:
            note = f"A feature depends on the class and at most one other: {counted(len(parents), 'link')}."
        if len(shown) < len(names):
            note += f" These are the {len(shown)} of {len(names):,} that differ most between the classes."
        self.notes.setText(f"{note} Select a node for its table.")
        self._tabulate(frame, tables, PRIOR if current is None else current)

    def _tabulate(self, frame: Frame, tables: Tables, feature: int) -> None:
        events = [(i, event) for i, event in enumerate(tables.events) if event.feature == feature]
        rows = [
            [" | ".join(filter(None, (event.value or event.name, event.condition))),
             *(probability(p, 3) for p in tables.probabilities[i])]
            for i, event in events
        ]  # fmt: skip
        if (bells := gaussian(frame.model)) and feature in bells.features:
            position = bells.features.tolist().index(feature)
            figures = {"mean": bells.means[:, position], "variance": bells.variances[:, position]}
            rows = [[name, *(number(value, 4) for value in values)] for name, values in figures.items()]
        names = frame.classifier.extractor.schema.names
        self.card.heading.setText("P(class)" if feature == PRIOR else f"P({names[feature]} | class)")
        self.table.show_rows(("value", *tables.classes), rows, numeric=range(1, len(tables.classes) + 1))
