"""The decision tree as a diagram, with the current input's path lit."""

from collections.abc import Callable
from itertools import count

from PySide6.QtCore import QTimer

from core.base.errors import InputError
from core.models.displays import TreeDiagram
from core.training.frame import Frame
from gui.pages.model.diagram import Diagram, Edge, Node
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.labels import label
from gui.widgets.layout import Card, row


class TreeView(View):
    shows = TreeDiagram

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.diagram = Diagram("The decision tree", (124, 190), (62, 84))
        self.notes = label(role="muted", wrap=True)
        self.setLayout(row(Card("", (self.diagram.area, 1), self.notes)))
        self._toggled: set[int] = set()
        self._setup: object = None
        self._path: list[int] = []
        self.diagram.activated.connect(self._toggle)

    def _toggle(self, node: int) -> None:
        self._toggled ^= {node}
        self.changed.emit()

    def work(
        self, frame: Frame, make: Callable[[], TreeDiagram]
    ) -> Callable[[], tuple[TreeDiagram, list[int]]]:
        probe = self.controller.probe

        def with_path() -> tuple[TreeDiagram, list[int]]:
            tree = make()
            try:
                return tree, [] if probe is None else tree.path(frame.classifier.features(probe))
            except InputError:  # an input from before the columns changed
                return tree, []

        return with_path

    def present(self, frame: Frame, result: tuple[TreeDiagram, list[int]]) -> None:
        tree, path = result
        if frame.setup is not self._setup:
            self._setup, self._toggled = frame.setup, set()
        colours = list(map(self.controller.legend.colour, frame.classifier.classes))
        nodes: list[Node] = []
        edges: list[Edge] = []
        columns = count()

        def lay_out(key: int, depth: int) -> float:
            node, place = tree.node(key), len(nodes)
            opened = bool(node.branches) and (node.open_at_first or key in path) != (key in self._toggled)
            detail = node.detail + (" ▸" if node.branches and not opened else "")
            bar = list(zip(node.shares.tolist(), colours, strict=False))
            nodes.append(Node(key, 0, depth, node.title, detail, bar, lit=key in path))
            shown = node.branches if opened else ()
            below = [lay_out(branch.child, depth + 1) for branch in shown]
            edges.extend(Edge(key, child, answer, child in path) for answer, child in shown)
            across = (below[0] + below[-1]) / 2 if below else next(columns)
            nodes[place] = nodes[place]._replace(across=across)
            return across

        lay_out(0, 0)
        self.diagram.set(nodes, edges)
        lit = (
            "The lit path is that of the Try page’s input."
            if path
            else "Give the Try page an input to light its path."
        )
        self.notes.setText(f"{lit} {tree.note} Click a test to open or fold it.")
        if path != self._path:
            self._path = path
            QTimer.singleShot(0, self, self._reveal)  # once the diagram has its new size

    def _reveal(self) -> None:
        for node in reversed(self._path):
            if node in self.diagram.nodes:
                self.diagram.reveal(node)
