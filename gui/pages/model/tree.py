"""A tree as a diagram, alone or as one of many, with the current input's path lit."""

from collections.abc import Callable
from itertools import count
from typing import Any, ClassVar

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QSpinBox

from core.base.errors import InputError
from core.data.items import Items
from core.presenters.displays import TreeDiagram, TreeSet
from core.training.frame import Frame
from gui.pages.model.diagram import Diagram, DiagramEdge, Node
from gui.pages.model.view import View
from gui.state.controller import Controller
from gui.widgets.controls import Slider
from gui.widgets.labels import Elided, label, name
from gui.widgets.layout import Card, row
from gui.widgets.wheel import WheelGuard


class TreeView(View):
    key = "tree"
    shows: ClassVar[type] = TreeDiagram

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.diagram = Diagram("The decision tree", (124, 190), (62, 84))
        self.notes = label(role="muted", wrap=True)
        self.card = Card("", (self.diagram.area, 1), self.notes)
        self.setLayout(row(self.card))
        self._toggled: set[int] = set()
        self._setup: object = None
        self._path: list[int] = []
        self.diagram.activated.connect(self._toggle)

    def _toggle(self, node: int) -> None:
        self._toggled ^= {node}
        self.changed.emit()

    def work(self, frame: Frame, make: Callable[[], Any]) -> Callable[[], Any]:
        probe = self.controller.probe
        return lambda: _with_path(make(), frame, probe)

    def present(self, frame: Frame, result: Any) -> None:
        tree, path = result
        if frame.setup is not self._setup:
            self._setup, self._toggled = frame.setup, set()
        colours = list(map(self.controller.legend.colour, frame.classifier.classes))
        nodes: list[Node] = []
        edges: list[DiagramEdge] = []
        columns = count()

        def lay_out(key: int, depth: int) -> float:
            node, place = tree.node(key), len(nodes)
            opened = bool(node.branches) and (node.open_at_first or key in path) != (key in self._toggled)
            detail = node.detail + (" ▸" if node.branches and not opened else "")
            bar = list(zip(node.shares.tolist(), colours, strict=False))
            nodes.append(Node(key, 0, depth, node.title, detail, bar, lit=key in path))
            shown = node.branches if opened else ()
            below = [lay_out(branch.child, depth + 1) for branch in shown]
            edges.extend(DiagramEdge(key, child, answer, child in path) for answer, child in shown)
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


class TreesView(TreeView):
    """Shows one tree of an ensemble: the newest, until the user chooses an earlier one."""

    key = "trees"
    shows = TreeSet

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.caption, self._number, self._slider = Elided(), QSpinBox(), Slider(self)
        self._number.setKeyboardTracking(False)
        WheelGuard(self._number)
        self._number.setObjectName("tree-number")
        for control in (self._number, self._slider):
            name(control, "Tree to open", "Opens any one tree. At the last, it follows the newest.")
            control.valueChanged.connect(self._choose)
        self.card.body.insertLayout(0, row(self._number, (self._slider, 1), (self.caption, 1), spacing=12))
        self._chosen: int | None = None
        self._shown = 0

    def _choose(self, number: int) -> None:
        self._chosen = None if number == self._slider.maximum() else number
        self.changed.emit()

    def work(self, frame: Frame, make: Callable[[], TreeSet]) -> Callable[[], Any]:
        chosen, probe = self._chosen, self.controller.probe

        def opened() -> tuple[TreeSet, int, Any]:
            trees = make()
            number = min(chosen or trees.trees, trees.trees)
            return trees, number, _with_path(trees.diagram(number - 1), frame, probe) if number else None

        return opened

    def present(self, frame: Frame, result: tuple[TreeSet, int, Any]) -> None:
        trees, number, drawn = result
        for control in (self._number, self._slider):
            with QSignalBlocker(control):
                control.setRange(min(trees.trees, 1), trees.trees)
                if control.value() != number:  # or a number half typed would be lost
                    control.setValue(number)
            control.setEnabled(trees.trees > 1)
        if number != self._shown:
            self._shown, self._toggled, self._path = number, set(), []
        self.caption.setText(trees.title(number - 1) if number else "")
        self.diagram.setVisible(bool(number))
        if number:
            super().present(frame, drawn)
        else:
            self.notes.setText("There is no tree yet. Press Step or Play.")


def _with_path(tree: TreeDiagram, frame: Frame, probe: Items | None) -> tuple[TreeDiagram, list[int]]:
    try:
        return tree, [] if probe is None else tree.path(frame.classifier.features(probe))
    except InputError:  # an input from before the columns changed
        return tree, []
