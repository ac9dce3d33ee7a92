"""One experiment in the window: its controller, and the pages that show it."""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module

from PySide6.QtCore import Property, Qt, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QScrollArea, QStackedWidget, QWidget

from core.training.experiment import Experiment
from gui.shell.activity import Activity, Veil
from gui.shell.arrangement import Arrangement
from gui.shell.folds import Folds, job_of
from gui.shell.lessons.guide import Guide
from gui.shell.lessons.note import NoteCard
from gui.shell.opened_item import OpenedItem
from gui.shell.photo_offer import PhotoOffer
from gui.sidebar import Sidebar
from gui.state.choices import Choices
from gui.state.controller import Controller
from gui.widgets.banner import Banner
from gui.widgets.controls import Option, Segments, button
from gui.widgets.editable import EditableTable
from gui.widgets.focus import order_as_laid_out
from gui.widgets.layout import column, row, scrolling
from gui.widgets.page import Page

PAGES = {
    "Try": Option("Try", "Give the model an input, and see its verdict and arithmetic."),
    "Boundary": Option("Boundary", "The regions that the model gives to each class."),
    "Model": Option("Model", "What the model has learnt: its tables, weights or tree."),
    "Evaluate": Option("Evaluate", "Confusion matrix, metrics, mistakes, comparison and the sealed test."),
    "Tune": Option("Tune", "Settings, folds, the learning curve, and what each feature is worth."),
    "Data": Option("Data", "The items, the classes and the features."),
    "Summary": Option("Summary", "How good the model is, what drives it, and what to try next."),
}
"""The title and tooltip of each page, by the key under which saved files name it."""
_TRY = {"table": "Row", "image": "Drawing", "photo": "Photo", "text": "Message"}


class Tab(QWidget):
    """One experiment's tab. It trains when first shown, and builds each page when that is first shown."""

    def __init__(self, source: Choices | Experiment, title: str, page: str = "") -> None:
        super().__init__()
        self.setObjectName("tab")
        self.setMinimumSize(640, 400)  # whatever its parts ask for, so that the window always fits the screen
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.controller = Controller(source, title, self)
        first = "Summary" if self._has_summary else "Try"
        self.controller.page = next((name for name in (page, self.controller.page) if name in PAGES), first)
        self.document = self.controller.document
        self.banner = Banner()
        self.banner.setParent(self)
        self.notices = column(spacing=0)
        """The layout at the top of the tab, to which bars and banners are added."""
        self.pages: dict[str, Page] = {}
        self._areas: dict[str, QScrollArea] = {}
        self._kind, self._exercise = self.controller.kind, self.controller.staging.exercise
        self._built, self.folds = False, Folds(self.controller)
        self.controller.told.connect(self.banner.tell)
        self.guide = Guide(self.controller, self.folds, lambda: (self.page, self.strip))
        self.guide.reading.connect(self.finish_typing)
        self._pieces: list[Callable[[], object]] = []
        self._next_piece = QTimer(self, singleShot=True, interval=5)
        self._next_piece.timeout.connect(self._do_piece)
        self.first_stop = 0 if self.guide.stops.all and not self.guide.changed else None
        """The stop at which a lesson opens, or None to open the tab as it was saved."""

    busy = Property(bool, lambda self: self.opening or self.controller.busy or self.guide.setter.busy)

    @property
    def opening(self) -> bool:
        return bool(self._pieces)

    @property
    def page(self) -> Page:
        return self.pages[self.controller.page]

    @property
    def _has_summary(self) -> bool:
        """Whether the tab offers the Summary page, and opens on it."""
        controller = self.controller
        return job_of(controller) == "own-data" and not (controller.exported or controller.staging.exercise)

    def build(self) -> None:
        self._build_frame()
        if not self._built:
            self._built = True
            if self.first_stop is None:
                self.show_page(self.controller.page)
            else:
                self.guide.begin(self.first_stop)

    def preparations(self) -> list[Callable[[], object]]:
        """Lists what can be done before the tab is first shown, in pieces too short to be felt."""
        # A lesson's stop sets the controls of a page that is in sight, so it cannot be entered ahead.
        return [lambda: self._sidebar, self._build_frame, *([self.build] if self.first_stop is None else [])]

    def prepare_then(self, show: Callable[[], object]) -> None:
        """Do the preparations and then call `show`, each in its own turn of the event loop."""
        self._do_in_turns(*self.preparations(), show)

    def dismantle(self) -> None:
        """Delete the tab, a page in each turn of the event loop. Its dialogs cannot be answered meanwhile."""
        for dialog in self.findChildren(QDialog):
            dialog.hide()
        if self.layout():
            self.stage.leave()
            self.arrangement.forget_page()
        for page in self.pages.values():
            page.retire()
        self._do_in_turns(*(area.deleteLater for area in self._areas.values()), self.deleteLater)

    def _do_in_turns(self, *pieces: Callable[[], object]) -> None:
        self._pieces = list(pieces)
        self._next_piece.start()

    def _do_piece(self) -> None:
        piece = self._pieces.pop(0)
        if self._pieces:
            self._next_piece.start()
        piece()

    @cached_property
    def _sidebar(self) -> Sidebar:
        return Sidebar(self.controller)

    def _build_frame(self) -> None:
        if self.layout():
            return
        controller = self.controller
        self.navigation, self._stack = (
            Segments({"Summary": PAGES["Summary"]} | PAGES, "pill"),
            QStackedWidget(),
        )
        self.note, self._opened = NoteCard(self.guide), OpenedItem(controller)
        self._note_button = button("Note", self.toggle_note, "Shows or hides this tab’s note.", "flat")
        header = (self.navigation, (self._opened, 1), Activity(controller), self._note_button)
        self.arrangement = Arrangement(
            self, controller, self.folds, self._sidebar, self._stack, self.note, header, self.banner
        )
        if controller.kind == "photo":
            self.notices.addWidget(offer := PhotoOffer(controller))
            offer.refresh()
        self.strip, self.stage = self.arrangement.strip, self.arrangement.stage
        self.setLayout(column(self.notices, (self.arrangement, 1), spacing=0))
        self.note.setVisible(bool(controller.note or controller.stops.all))
        for covered in (self._stack, self.strip.curves):
            Veil(controller, covered)
        self.navigation.chosen.connect(self._turn_to)
        controller.page_requested.connect(self.show_page)
        controller.choices_changed.connect(self._follow_kind)
        controller.stops.changed.connect(self._offer_note)
        controller.staging.exercise_changed.connect(self._follow_exercise)
        self.guide.entering.connect(self._drop_pages)
        self.guide.added.connect(self.stage.leave)  # or a card that fills the window would cover the new note
        self.guide.entered.connect(self._arrive)
        self._offer_note()

    def _offer_note(self) -> None:
        """Show the Note button only if the tab has a note and is no lesson, whose note is always in sight."""
        self._note_button.setVisible(bool(self.controller.note and not self.controller.stops.all))

    def _arrive(self, page: str) -> None:
        self._kind, self._exercise = self.controller.kind, self.controller.staging.exercise
        self.note.show()
        self.show_page(page if page in PAGES else "Try")

    def _turn_to(self, name: str) -> None:
        """Show the page that the user chose. A new one is built first, and shown in the next turn."""
        if name in self.pages or self.opening:
            self.show_page(name)
        else:
            self._build_page(name)
            self._do_in_turns(lambda: self.show_page(self.navigation.current()))

    def show_page(self, name: str) -> None:
        self.stage.leave()
        self.navigation.offer([key for key in PAGES if key != "Summary" or self._has_summary or key == name])
        self.navigation.select(name)
        if name not in self.pages:
            self._build_page(name)
        self.controller.page = name
        self._opened.refresh()
        self.arrangement.show_page(self.page)
        self._stack.setCurrentWidget(self._areas[name])

    def _build_page(self, name: str) -> None:
        page = self.pages[name] = self._page_class(name)(self.controller)
        if self.controller.is_homework and hasattr(page, "show_beside"):
            page.show_beside(self._page_class("Model")(self.controller))
        self._areas[name] = scrolling(row(page))
        self._stack.addWidget(self._areas[name])

    def _page_class(self, name: str) -> type[Page]:
        kind = self._kind_of(name)
        found: type[Page] = getattr(import_module(f"gui.pages.{kind.lower()}"), f"{kind}Page")
        return found

    def _kind_of(self, page: str) -> str:
        """The kind of page to build under this name: "Concealed" if it could give a hidden answer away."""
        staging = self.controller.staging
        if page == "Try":
            return "Exercise" if staging.exercise else _TRY[self.controller.kind]
        return "Concealed" if staging.concealed and page not in ("Boundary", "Data") else page

    def _follow_exercise(self) -> None:
        self._drop_pages(spared="Try" if self.controller.staging.exercise is self._exercise else "")
        self._exercise = self.controller.staging.exercise
        self.show_page("Try")

    def finish_typing(self) -> None:
        """Takes what is being typed in any cell or field, as Enter would, before the tab is read."""
        for page in self.pages.values():
            page.finish_typing()
        for table in self.findChildren(EditableTable):
            table.finish_typing()
        for field in self.findChildren(QLineEdit):
            if field.isVisible() and field.isModified():
                field.editingFinished.emit()

    def fill_with(self, widget: QWidget) -> None:
        self.stage.fill(widget)

    def toggle_note(self) -> None:
        self.note.setHidden(not self.note.isHidden())
        if not self.note.isHidden():
            self.note.text.setFocus()

    def _follow_kind(self) -> None:
        """Rebuilds the pages for another kind of data, since each is built for one kind."""
        if self._kind != self.controller.kind and self.pages:
            self._kind = self.controller.kind
            self._drop_pages()
            self.show_page(self.controller.page)

    def _drop_pages(self, spared: str = "") -> None:
        self.stage.leave()
        self.arrangement.forget_page()
        dropped = self._areas.keys() - {spared}
        for name in dropped:  # all retire first, since removing one brings another into sight
            self.pages.pop(name).retire()
        for name in dropped:
            self._stack.removeWidget(area := self._areas.pop(name))
            area.setParent(None)
            area.deleteLater()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        order_as_laid_out(self)
        return super().focusNextPrevChild(forwards)

    def setVisible(self, visible: bool) -> None:
        if visible:
            self.build()
            self.controller.start()
            self.controller.sealing.recall()
        super().setVisible(visible)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.layout():
            self.stage.resize(self.size())
            self.arrangement.fit()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.layout() and not event.spontaneous():
            self.stage.leave()
