"""The “Teach as” menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QInputDialog, QMenu, QPushButton, QWidget

from core.data.items import Items
from gui.state.controller import Controller
from gui.state.teaching import Teacher
from gui.widgets.controls import menu_button
from gui.widgets.labels import literal


def ask_class_name(parent: QWidget) -> str:
    """Ask the user to name a new class. Return "" if they cancel or type nothing."""
    name, accepted = QInputDialog.getText(parent, "New class", "Name of the class:")
    return name.strip() if accepted else ""


def teach_button(controller: Controller, item: Callable[[], Items | None]) -> QPushButton:
    """Make the “Teach as” button, whose menu adds the input that `item` returns to a chosen class."""

    def teach(name: str) -> None:
        if name and (taught := item()) is not None:
            Teacher.of(controller).teach(taught, name)

    def fill(menu: QMenu) -> None:
        if controller.dataset is None or item() is None:
            menu.addAction("Give it something to try first").setEnabled(False)
            return
        for name in controller.dataset.classes:
            menu.addAction(literal(name), partial(teach, name))
        menu.addSeparator()
        menu.addAction("A new class…", lambda: teach(ask_class_name(made)))

    made = menu_button(
        "Teach as", fill, "Adds this input to the training part, or corrects its label if the data holds it."
    )
    made.setObjectName("teach")
    return made
