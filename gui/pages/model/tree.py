"""The decision tree as a diagram, with the current input's path lit."""

from collections.abc import Callable

from PySide6.QtCore import QTimer

from core.base.errors import InputError
from core.base.formatting import counted, number
from core.features.group import FeatureType
from core.models.model import shares
from core.models.trees.tree import Tree
from core.training.frame import Frame
from gui.pages.model.diagram import Diagram, Edge, Node
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.labels import label
from gui.widgets.layout import Card, row

_OPEN_SPLITS = 6
"""The earliest splits, which gain the most, start out open."""


class TreeView(View):
    title, tip = "Tree", "The tests from the root to each leaf, with the path of the Try page’s input."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.diagram = Diagram("The decision tree", (124, 190), (62, 84))
        self.notes = label(role="muted", wrap=True)
        self.setLayout(row(Card("", (self.diagram.area, 1), self.notes)))
        self._toggled: set[int] = set()
        self._setup: object = None
        self._path: list[int] = []
        self.diagram.activated.connect(self._toggle)

    @staticmethod
    def suits(frame: Frame) -> bool:
        return isinstance(frame.model, Tree)

    def _toggle(self, node: int) -> None:
        self._toggled ^= {node}
        self.changed.emit()

    def work(self, frame: Frame) -> Callable[[], list[int]]:
        tree, probe = frame.model, self.controller.probe
        assert isinstance(tree, Tree)

        def path() -> list[int]:
            try:
                return [] if probe is None else tree.path(frame.classifier.features(probe))
            except InputError:  # an input from before the columns changed
                return []

        return path

    def present(self, frame: Frame, result: list[int]) -> None:
        tree = frame.model
        assert isinstance(tree, Tree)
        if frame.setup is not self._setup:
            self._setup, self._toggled = frame.setup, set()
        nodes: dict[int, Node] = {}
        edges: list[Edge] = []
        columns = iter(range(len(tree.left)))

        def lay_out(node: int) -> float:
            child = int(tree.left[node])
            usually_open = child < 2 * _OPEN_SPLITS or node in result
            opened = child >= 0 and usually_open != (node in self._toggled)
            nodes[node] = box = self._node(frame, tree, node, opened)
            across = (lay_out(child) + lay_out(child + 1)) / 2 if opened else next(columns)
            nodes[node] = box._replace(across=across, lit=node in result)
            if opened:
                answers = ("no", "yes") if _is_switch(frame, tree, node) else ("yes", "no")
                edges.extend(Edge(node, child + i, answers[i], child + i in result) for i in (0, 1))
            return across

        lay_out(0)
        self.diagram.set(list(nodes.values()), edges)
        lit = (
            "The lit path is that of the Try page’s input."
            if result
            else "Give the Try page an input to light its path."
        )
        self.notes.setText(
            f"{lit} A node shows how many items reach it, and their classes. Click a test to open or fold it."
        )
        if result != self._path:
            self._path = result
            QTimer.singleShot(0, self, self._reveal)  # once the diagram has its new size

    def _reveal(self) -> None:
        for node in reversed(self._path):
            if node in self.diagram.nodes:
                self.diagram.reveal(node)

    def _node(self, frame: Frame, tree: Tree, node: int, opened: bool) -> Node:
        classes, counts = frame.classifier.classes, tree.counts[node]
        bar = list(zip(shares(counts).tolist(), map(self.controller.legend.colour, classes), strict=True))
        size, depth = int(counts.sum()), int(tree.depth[node])
        if tree.left[node] < 0:
            return Node(node, 0, depth, classes[counts.argmax()], f"{counts.max():,} of {size:,}", bar)
        name = frame.classifier.extractor.schema.names[tree.feature[node]]
        test = "" if _is_switch(frame, tree, node) else f"≤ {number(tree.threshold[node], 4)}? "
        amount = f"({size:,})" if test else counted(size, frame.setup.dataset.noun)
        return Node(
            node, 0, depth, name if test else f"{name}?", f"{test}{amount}{'' if opened else ' ▸'}", bar
        )


def _is_switch(frame: Frame, tree: Tree, node: int) -> bool:
    return bool(frame.classifier.extractor.schema.types[tree.feature[node]] == FeatureType.BINARY)
