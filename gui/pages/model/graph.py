"""A graph of what depends on what, with the table of the selected node."""

from collections.abc import Callable
from textwrap import wrap

from core.base.worksheet import Section, plain
from core.presenters.displays import CLASS_NODE, Graph
from core.training.frame import Frame
from gui.pages.model.diagram import Diagram, DiagramEdge, Node
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.labels import label
from gui.widgets.layout import GAP, Card, row
from gui.widgets.table import TableView


class GraphView(View):
    key = "network"
    shows = Graph

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.diagram = Diagram("The network", (90, 140), (62, 110), below=0.5)
        self.table, self.notes = TableView("The selected node’s table"), label(role="muted", wrap=True)
        saved_as(self.table, "model.node")
        self.card = Card("Table", (self.table, 1))
        self.setLayout(row((Card("", (self.diagram.area, 1), self.notes), 5), (self.card, 3), spacing=GAP))
        self.diagram.selected.connect(self.changed)

    def work(self, frame: Frame, make: Callable[[], Graph]) -> Callable[[], tuple[Graph, int, Section]]:
        selected = self.diagram.current

        def look_up() -> tuple[Graph, int, Section]:
            graph = make()
            current = selected if selected is not None and selected in graph.features else CLASS_NODE
            return graph, current, graph.table(current)

        return look_up

    def present(self, frame: Frame, result: tuple[Graph, int, Section]) -> None:
        (graph, current, table), names = result, frame.classifier.extractor.schema.names
        middle = min(max(len(graph.features) - 1, 0), 5) / 2  # in sight before any scrolling
        nodes = [Node(CLASS_NODE, middle, 0, frame.setup.dataset.label, lit=current == CLASS_NODE)]
        for place, j in enumerate(graph.features):
            first, *rest = wrap(names[j], 12) or [""]
            nodes.append(Node(j, place, 1, first, " ".join(rest), lit=j == current))
        links = [(CLASS_NODE, j) for j in graph.features] + [
            (parent, j) for j, parent in graph.parents.items()
        ]
        self.diagram.set(nodes, [DiagramEdge(parent, child, lit=child == current) for parent, child in links])
        self.notes.setText(f"{graph.note} Select a node for its table.")
        self.card.heading.setText(table.title)
        rows = [list(map(plain, cells)) for cells in table.rows]
        self.table.show_rows(table.header, rows, numeric=range(1, len(table.header)))
