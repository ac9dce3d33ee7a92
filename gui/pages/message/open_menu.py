"""Where a message can come from: the samples, the dataset, a file or the clipboard."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QMenu, QWidget

from core.base.frozen import Array
from core.data.items import Message
from core.data.split import Part
from core.readers.one_message import (
    EDITOR_LENGTH,
    is_email,
    message_from_file,
    message_from_text,
    sample_emails,
)
from gui.state.controller import Controller
from gui.widgets.dialogs import choose_file
from gui.widgets.labels import literal

_MOST_CLASSES = 30


class OpenMenu:
    def __init__(self, controller: Controller, owner: QWidget, load: Callable[[Message], None]) -> None:
        self._controller, self._owner, self._load = controller, owner, load
        self._worker = controller.worker(owner)

    def fill(self, menu: QMenu) -> None:
        dataset = self._controller.dataset
        mail = dataset is None or dataset.layout.mail
        if mail:
            menu.addAction("Model-written emails").setEnabled(False)
            groups: dict[str, QMenu] = {}
            for group, title, message in sample_emails():
                if group not in groups:
                    groups[group] = menu.addMenu(group)
                groups[group].addAction(title, partial(self._load, message))
            menu.addSeparator()
        rows = self.examples()
        if dataset is not None and len(rows):
            menu.addAction("From the dataset, at random").setEnabled(False)
            for label in np.unique(dataset.labels[rows])[:_MOST_CLASSES].tolist():
                menu.addAction(
                    literal(dataset.classes[label]),
                    partial(self._example, rows[dataset.labels[rows] == label]),
                )
        elif not mail:
            menu.addAction("The dataset has no texts yet").setEnabled(False)

    def examples(self) -> Array:
        """The validation rows, or the training rows if there are none. Never the test rows."""
        split = self._controller.split
        if not split:
            return np.zeros(0, int)
        return split.rows(Part.VALIDATION if split.sizes()[1] else Part.TRAIN)

    def _example(self, rows: Array) -> None:
        if (dataset := self._controller.dataset) is not None:
            self._controller.open_item(dataset, random.choice(rows.tolist()))

    def ask_for_file(self) -> None:
        kinds = "Messages (*.eml *.txt);;All files (*)"
        if path := choose_file(self._owner, "Open a message", kinds):
            self._open(path)

    def takes(self, data: QMimeData) -> bool:
        """Load pasted or dropped data if it is a file, a whole email or too long. Return whether it was."""
        if files := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]:
            self._open(Path(files[0]))
        elif is_email(text := data.text()) or len(text) > EDITOR_LENGTH.most:
            self._worker.ask(partial(message_from_text, text), self._load)
        else:
            return False
        return True

    def _open(self, path: Path) -> None:
        self._worker.ask(partial(message_from_file, path), self._load)
