"""Getting and removing pretrained encoders: the dialog that asks, the list, and the offer on a page."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QLayout, QWidget

from core.encoders import store
from core.encoders.catalogue import ENCODERS, Encoder
from core.encoders.installing import install
from gui.base import theme
from gui.state import encoders
from gui.state.workers import Worker
from gui.widgets.banner import Banner
from gui.widgets.controls import button
from gui.widgets.dialogs import choose_folder
from gui.widgets.labels import label
from gui.widgets.layout import Card, Part, column, empty, row
from gui.widgets.progress import ProgressBar

_WIDTH = 480  # pixels


def with_encoder(parent: QWidget, name: str, then: Callable[[], object]) -> None:
    """Call `then` at once if the encoder can be used. Otherwise ask to get it, and call `then` if it came."""
    if store.is_usable(ENCODERS[name]):
        then()
    else:
        EncoderDialog(parent, ENCODERS[name]).accepted.connect(lambda: then())


def _facts(encoder: Encoder) -> QFormLayout:
    form = QFormLayout()
    facts = {"Size": encoder.megabytes, "Source": encoder.source, "Licence": encoder.licence}
    for title, text in facts.items():
        value = label(text)
        value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        form.addRow(label(title, "muted"), value)
    return form


class _Dialog(QDialog):
    """A dialog of fixed width, with a heading, a sentence, and a banner for errors above its buttons."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Perceptory")
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.banner = Banner()

    def _open_with(self, text: str, body: list[Part], buttons: QLayout) -> None:
        heading, sentence = label(self.accessibleName(), "strong"), label(text, wrap=True)
        for widget in (sentence, self.banner):
            widget.setFixedWidth(theme.pixels(_WIDTH))
        layout = column(heading, sentence, *body, self.banner, buttons, spacing=14, margin=20)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.open()


class EncoderDialog(_Dialog):
    """Asks before an encoder is downloaded, and shows the progress. It is accepted once the encoder is in."""

    def __init__(self, parent: QWidget, encoder: Encoder) -> None:
        super().__init__(parent, f"Get the “{encoder.name}” encoder?")
        self._encoder, self._worker = encoder, Worker(self, changed=self._show_progress)
        self.bar = ProgressBar("Progress of the download")
        self.download = button("Download", partial(self._get, None), role="primary")
        self.copy = button("From a folder…", self._choose_folder, "Copies its files, with no network.")
        self.cancel = button("Cancel", self.reject)
        for each in (self.copy, self.cancel, self.download):
            each.setAutoDefault(True)  # so that Enter presses the button that has the focus
        self.finished.connect(lambda: self._worker.close())
        self._advice = store.library_advice(encoder)
        self.banner.tell(self._advice, "warning")
        self._show_progress()
        self._open_with(
            f"{encoder.purpose} It is downloaded once, and then works offline. None of your data is sent.",
            [_facts(encoder), self.bar],
            row(self.copy, None, self.cancel, self.download),
        )
        (self.cancel if self._advice else self.download).setFocus()

    def _choose_folder(self) -> None:
        if folder := choose_folder(self, "Choose the folder that holds the encoder’s files"):
            self._get(folder)

    def _get(self, source: Path | None) -> None:
        self.banner.tell("")
        self.cancel.setFocus()
        self._worker.ask(partial(install, self._encoder, source), self._installed, self.banner.complain)

    def _installed(self, _: None) -> None:
        encoders.events().changed.emit()
        self.accept()

    def _show_progress(self) -> None:
        self.bar.setVisible(self._worker.busy)
        self.bar.show_fraction(self._worker.progress[1] if self._worker.progress else None)
        for each in (self.download, self.copy):
            each.setEnabled(not (self._worker.busy or self._advice))


class EncoderList(_Dialog):
    """Lists the encoders, each with a button that gets or removes it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Encoders")
        self._cards, self.worker = column(), Worker(self, self.banner.complain)
        self._show({name: store.is_installed(encoder) for name, encoder in ENCODERS.items()})
        encoders.events().changed.connect(self._check)
        self._check()
        self._open_with(
            "An encoder is a pretrained network that turns a text or a photograph into features. "
            f"They are optional, and are kept in {store.root()}.",
            [self._cards],
            row(None, close := button("Close", self.reject)),
        )
        close.setFocus()

    def _check(self) -> None:
        self.worker.ask(lambda: {name: store.is_intact(each) for name, each in ENCODERS.items()}, self._show)

    def _show(self, intact: dict[str, bool]) -> None:
        empty(self._cards)
        for name, encoder in ENCODERS.items():
            state = store.state_of(encoder, intact[name])
            actions = [] if intact[name] else [button("Get…", partial(EncoderDialog, self, encoder))]
            if state != store.ABSENT:
                tip = "Deletes its files. Saved experiments still open."
                actions.append(button("Remove", partial(self._remove, encoder), tip))
            heading = row(label(name, "strong"), label(state, "muted"), None, *actions)
            card = Card("", heading, label(encoder.purpose, wrap=True), _facts(encoder))
            card.setAccessibleName(name)
            self._cards.addWidget(card)

    def _remove(self, encoder: Encoder) -> None:
        self.worker.ask(partial(store.remove, encoder), lambda _: encoders.events().changed.emit())


class EncoderOffer(Banner):
    """A sentence with a button, titled `action`, that gets the encoder `name` if need be and calls `then`.

    It starts hidden. The page that places it decides when it is worth making, and calls `offer`.
    """

    def __init__(self, name: str, action: str, then: Callable[[], object]) -> None:
        super().__init__()
        self.button = button(action, partial(with_encoder, self, name, then), ENCODERS[name].purpose)
        cast(QHBoxLayout, self.layout()).insertWidget(1, self.button)
        self._dismissed = False
        self.dismiss.clicked.connect(self._stop_offering)

    def offer(self, text: str) -> None:
        """Show the offer with this sentence, unless that is empty or the user has dismissed the offer."""
        self.tell("" if self._dismissed else text)

    def _stop_offering(self) -> None:
        self._dismissed = True
