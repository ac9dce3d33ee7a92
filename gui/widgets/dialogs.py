"""Dialogs that ask a question, or ask for a file to open or save."""

import os
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Protocol, runtime_checkable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QPushButton, QWidget

from core.base.errors import InputError
from gui.base import preferences, theme
from gui.widgets.controls import button
from gui.widgets.labels import label
from gui.widgets.layout import column, row


@runtime_checkable
class GuardsFiles(Protocol):
    """A window that protects some files from being replaced by anything saved from inside it."""

    def check_target(self, path: Path) -> None:
        """Raise InputError if saving to `path` would replace a protected file."""


class QuestionDialog(QDialog):
    """A dialog that asks a question without blocking, and calls the function of the chosen answer.

    The first answer is the default, and Escape cancels. Its parent is what it asks about, so that it closes
    with that.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        text: str,
        answers: Mapping[str, Callable[[], object]],
        *form: QLayout,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Perceptory")
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        first, *others = (self._answer(name, then) for name, then in answers.items())
        first.setProperty("role", "primary")
        heading, body = label(title, "strong", wrap=True), label(text, wrap=True)
        body.setFixedWidth(theme.pixels(440))
        buttons = row(*others, None, self._answer("Cancel", lambda: None), first)
        layout = column(heading, body, *form, buttons, spacing=14, margin=20)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        first.setDefault(True)
        first.setFocus()
        self.open()

    def _answer(self, name: str, then: Callable[[], object]) -> QPushButton:
        def answer() -> None:
            self.accept()
            then()

        made = button(name, answer)
        made.setAutoDefault(True)  # so that Enter presses the button that has the focus
        return made


def choose_file(parent: QWidget, title: str, filters: str = "") -> Path | None:
    return _remembered(QFileDialog.getOpenFileName(parent, title, str(_folder()), filters)[0])


def choose_files(parent: QWidget, title: str, filters: str) -> list[Path]:
    chosen = QFileDialog.getOpenFileNames(parent, title, str(_folder()), filters)[0]
    _remembered(chosen[0] if chosen else "")
    return list(map(Path, chosen))


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return _remembered(QFileDialog.getExistingDirectory(parent, title, str(_folder())))


def choose_target(
    parent: QWidget,
    title: str,
    name: str,
    kind: str,
    then: Callable[[Path], object],
    also: Collection[str] = (),
) -> None:
    """Ask where to write, suggesting `name`, and pass the answer to `then`.

    What is typed gets the suffix of `name` unless it has one of `also`, so no other kind of file is replaced.
    """
    suffix = Path(name).suffix
    safe = "".join(" " if letter in '/\\:*?"<>|' else letter for letter in name)
    chosen = _remembered(
        QFileDialog.getSaveFileName(parent, title, str(_folder() / safe), f"{kind} (*{suffix})")[0]
    )
    if not chosen:
        return
    path = chosen if chosen.suffix.lower() in (suffix, *also) else chosen.with_name(chosen.name + suffix)
    try:
        _check_target(parent, path)
    except InputError as refusal:
        again = partial(choose_target, parent, title, name, kind, then, also)
        QuestionDialog(parent, f"“{path.name}” cannot be replaced", str(refusal), {"Choose another…": again})
        return
    if path != chosen and os.path.exists(path):  # the file dialog asked only about the name as typed
        QuestionDialog(
            parent,
            f"Replace “{path.name}”?",
            "A file of that name is there already.",
            {"Replace": lambda: then(path)},
        )
    else:
        then(path)


def _check_target(widget: QWidget | None, path: Path) -> None:
    while widget:
        if isinstance(widget, GuardsFiles):
            widget.check_target(path)
        widget = widget.parentWidget()


def _folder() -> Path:
    last = str(preferences.stored().value("folder", ""))
    return Path(last) if os.path.isdir(last) else Path.home()


def _remembered(chosen: str) -> Path | None:
    if not chosen:
        return None
    preferences.stored().setValue("folder", str(Path(chosen).parent))
    return Path(chosen)
