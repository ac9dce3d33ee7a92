"""Pictures that the user drops, pastes or opens, and the Load menu that the Try pages for pictures share."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMimeData, QObject, Qt
from PySide6.QtGui import QDropEvent, QImage, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from core.base import limits
from core.base.errors import InputError
from core.base.frozen import Array
from core.data.dataset import Dataset
from core.data.items import Photo
from core.data.split import Part
from gui.state.controller import Controller
from gui.widgets.dialogs import choose_file
from gui.widgets.labels import literal

Source = Path | QImage
_NO_PICTURE = "There is no picture on the clipboard. Copy one, or its file, and paste again."
_WEB_ADDRESS = (
    "That is a web address, and Perceptory fetches no pictures from the web. "
    "Copy the picture itself and paste it, or save it and drop its file."
)


def picture_filters() -> str:
    from core.readers.formats.picture import SUFFIXES

    return f"Pictures ({' '.join(f'*{suffix}' for suffix in sorted(SUFFIXES))});;All files (*)"


def _paths(content: QMimeData, folders: bool) -> list[Path]:
    from core.readers.formats.picture import SUFFIXES

    paths = [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
    return [path for path in paths if path.suffix.lower() in SUFFIXES or (folders and path.is_dir())]


def _is_web_address(content: QMimeData) -> bool:
    addresses = [content.text(), *(url.toString() for url in content.urls())]
    return any(address.startswith(("http://", "https://")) for address in addresses)


def accept_pictures(event: QDropEvent, folders: bool = False) -> bool:
    """Accept a drag of pictures, or of a web address so as to say why not. Other files are the window's."""
    content = event.mimeData()
    event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the file
    event.setAccepted(content.hasImage() or bool(_paths(content, folders)) or _is_web_address(content))
    return event.isAccepted()


def sources_in(content: QMimeData | None, folders: bool = False) -> list[Source]:
    """The pictures in a drop or on the clipboard. Raises InputError if there is none."""
    if content and (paths := _paths(content, folders)):
        return [*paths]
    if content and content.hasImage():
        return [QImage(content.imageData())]
    raise InputError(_WEB_ADDRESS if content and _is_web_address(content) else _NO_PICTURE)


def named_bytes(source: Source) -> tuple[str, bytes]:
    """What to call a picture in a message, and its contents as a file."""
    if isinstance(source, QImage):
        buffer = QBuffer()
        source.save(buffer, "PNG", 100)  # type: ignore[call-overload]
        return "The pasted picture", bytes(buffer.data().data())
    try:
        limits.FILE_SIZE.check(source.stat().st_size, source.name)
        return source.name, source.read_bytes()
    except OSError as error:
        raise InputError(f"{source.name} cannot be opened: {error.strerror}.") from None


def photograph_in(source: Source) -> Photo:
    from core.readers.formats.photo import read_photo

    name, data = named_bytes(source)
    try:
        return read_photo(data, name if isinstance(source, Path) else "")
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


class PictureMenu(QObject):
    """Gets a picture for a Try page from a file, the clipboard, a drop or the dataset."""

    def __init__(self, controller: Controller, page: QWidget) -> None:
        super().__init__(page)
        self.controller, self._page, self._random = controller, page, np.random.default_rng()
        self.reading = controller.worker(page)
        QShortcut(QKeySequence.StandardKey.Paste, page).activated.connect(self.paste)

    def load(self, source: Source) -> None:
        """Read a picture on the `reading` worker, and then show it."""
        raise NotImplementedError

    def show_example(self, dataset: Dataset, row: int) -> None:
        raise NotImplementedError

    def fill(self, menu: QMenu) -> None:
        menu.addAction("Open a picture…", self.open)
        menu.addAction("Paste a picture\tCtrl+V", self.paste)
        menu.addSeparator()
        dataset, rows = self.controller.dataset, self.unsealed()
        menu.addAction("A random example", partial(self._example, rows)).setEnabled(bool(len(rows)))
        if dataset is not None and len(rows):
            by_class, labels = menu.addMenu("An example of"), dataset.labels[rows]
            for label in np.unique(labels):
                by_class.addAction(
                    literal(dataset.classes[label]), partial(self._example, rows[labels == label])
                )
            menu.addAction(
                "Choose one on the Data page", partial(self.controller.page_requested.emit, "Data")
            )

    def open(self) -> None:
        if path := choose_file(self._page, "Open a picture", picture_filters()):
            self.load(path)

    def paste(self) -> None:
        self.take(QApplication.clipboard().mimeData())

    def take(self, content: QMimeData | None) -> None:
        try:
            self.load(sources_in(content)[0])
        except InputError as error:
            self.controller.tell(str(error))

    def unsealed(self) -> Array:
        """The rows of the items outside the test part. An exported model has none."""
        split = None if self.controller.exported else self.controller.split
        return np.flatnonzero(split.parts != Part.TEST) if split else np.zeros(0, np.intp)

    def _example(self, rows: Array) -> None:
        if (dataset := self.controller.dataset) is not None:
            self.controller.mark_opened(dataset, row := int(self._random.choice(rows)))
            self.show_example(dataset, row)
