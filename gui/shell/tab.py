"""One experiment: the recipe on the left, a page in the middle, the training strip below."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from PySide6.QtCore import Property, QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QScrollArea, QStackedWidget, QWidget

from core.training.experiment import Experiment
from gui.base import theme
from gui.base.keys import spelt
from gui.shell.activity import Activity, Veil
from gui.shell.lessons.guide import Guide
from gui.shell.lessons.note import NoteCard
from gui.shell.offer import Offer
from gui.shell.opened_item import OpenedItem
from gui.shell.stage import Stage
from gui.sidebar import sidebar
from gui.state.choices import Choices
from gui.state.controller import Controller
from gui.strip import Strip
from gui.widgets.banner import Banner
from gui.widgets.controls import Option, Segments, button
from gui.widgets.editable import EditableTable
from gui.widgets.focus import order_as_laid_out
from gui.widgets.layout import GAP, column, row, scrolling
from gui.widgets.page import Page

PAGES = {
    "Try": Option("Try", "Give the model an input, and see its verdict and arithmetic."),
    "Boundary": Option("Boundary", "The regions that the model gives to each class."),
    "Model": Option("Model", "What the model has learnt: its tables, weights or tree."),
    "Evaluate": Option("Evaluate", "Confusion matrix, metrics, mistakes, comparison and the sealed test."),
    "Tune": Option("Tune", "Settings, folds, the learning curve, and what each feature is worth."),
    "Data": Option("Data", "The items, the classes and the features."),
}
"""Saved files name a page by its key here, which stays if its title changes."""
_TRY = {"table": "Row", "image": "Drawing", "text": "Message"}


class Tab(QWidget):
    """It trains when it is first shown. Its widgets are built by then, and each page when first shown."""

    def __init__(self, source: Choices | Experiment, title: str, page: str = "") -> None:
        super().__init__()
        self.setObjectName("tab")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.controller = Controller(source, title, self)
        self.controller.page = next((name for name in (page, self.controller.page) if name in PAGES), "Try")
        self.document = self.controller.document
        self.banner = Banner()
        self.banner.setParent(self)
        self.pages: dict[str, Page] = {}
        self._areas: dict[str, QScrollArea] = {}
        self._kind, self._cramped, self._exercise = (
            self.controller.kind,
            False,
            self.controller.staging.exercise,
        )
        self._recipe_folded = self._built = False
        self.controller.told.connect(self.banner.tell)
        self.guide = Guide(self.controller, lambda: (self.page, self.strip))
        self.guide.reading.connect(self.finish_typing)
        self.first_stop = 0 if self.guide.stops.all and not self.guide.changed else None
        """A lesson opens at this stop. With None, the tab opens as it was saved."""

    busy = Property(bool, lambda self: self.controller.busy or self.guide.setter.busy)

    @property
    def page(self) -> Page:
        return self.pages[self.controller.page]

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
        return [
            partial(self._page_class, self.controller.page),
            self._build_frame,
            self.build,
            self.controller.prepare,
        ]

    def _build_frame(self) -> None:
        if self.layout():
            return
        controller = self.controller
        self.navigation, self._stack = Segments(PAGES, "pill"), QStackedWidget()
        self._sidebar, self.strip, self.note = sidebar(controller), Strip(controller), NoteCard(self.guide)
        self._note_button = button(
            "Note", self.toggle_note, "Shows the note that is saved with this tab.", "flat"
        )
        self._recipe_button = button(
            "Recipe",
            self.toggle_recipe,
            f"Shows or hides the data, features and model ({spelt('F9')}).",
            "flat",
        )
        self._opened = OpenedItem(controller)
        self._top = QWidget()
        buttons = self._recipe_button, self.navigation
        self._line = row(*buttons, (self._opened, 1), Activity(controller), self._note_button)
        self._top.setLayout(self._line)
        self.offer = Offer(controller)
        self._middle = column(
            self._top, self.banner, self.offer, self.note, (self._stack, 1), self.strip, spacing=10
        )
        self._whole = row(self._sidebar, (self._middle, 1), spacing=GAP, margin=GAP)
        self.setLayout(self._whole)
        self.note.setVisible(bool(controller.note or controller.stops.all))
        for covered in (self._stack, self.strip.curves):
            Veil(controller, covered)
        self.navigation.chosen.connect(self.show_page)
        controller.page_requested.connect(self.show_page)
        controller.choices_changed.connect(self._follow_kind)
        controller.choices_changed.connect(self._fit)
        controller.staging.exercise_changed.connect(self._follow_exercise)
        self.stage = Stage(self, self._stack)
        self.stage.changed.connect(self._fit)
        self.guide.entering.connect(self._drop_pages)
        self.guide.entered.connect(self._arrive)
        theme.events().changed.connect(self._fit)
        theme.events().changed.connect(self._give_room)
        self._stack.installEventFilter(self)
        self._fit()

    def _arrive(self, page: str) -> None:
        self._kind, self._exercise = self.controller.kind, self.controller.staging.exercise
        self.note.show()
        self._fit()
        self.show_page(page if page in PAGES else "Try")

    def show_page(self, name: str) -> None:
        self.stage.leave()
        self.navigation.select(name)
        if name not in self.pages:
            self.pages[name] = self._page_class(name)(self.controller)
            self._areas[name] = scrolling(row(self.pages[name]))
            self._stack.addWidget(self._areas[name])
            self._give_room()
        self.controller.page = name
        self._opened.refresh()
        self._fit()
        self._stack.setCurrentWidget(self._areas[name])

    def _page_class(self, name: str) -> type[Page]:
        kind = self._kind_of(name)
        found: type[Page] = getattr(import_module(f"gui.pages.{kind.lower()}"), f"{kind}Page")
        return found

    def _kind_of(self, page: str) -> str:
        """While an answer is hidden, the pages that could train or show a model are never built."""
        staging = self.controller.staging
        if page == "Try":
            return "Exercise" if staging.exercise else _TRY[self.controller.kind]
        return "Concealed" if staging.concealed and page not in ("Boundary", "Data") else page

    def _follow_exercise(self) -> None:
        self._drop_pages(spared="Try" if self.controller.staging.exercise is self._exercise else "")
        self._exercise = self.controller.staging.exercise
        self._fit()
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
        if not self._sidebar.isAncestorOf(widget) and widget is not self.note:
            self.stage.fill(widget)

    def toggle_note(self) -> None:
        self.note.setHidden(not self.note.isHidden())
        if not self.note.isHidden():
            self.note.text.setFocus()

    def toggle_recipe(self) -> None:
        self._recipe_folded = not self._recipe_folded
        self._fit()

    def toggle_strip(self) -> None:
        self.guide.strip_folded = not self.guide.strip_folded
        self._fit()

    def _follow_kind(self) -> None:
        """Rebuilds the pages for another kind of data, since each is built for one kind."""
        if self._kind != self.controller.kind and self.pages:
            self._kind = self.controller.kind
            self._drop_pages()
            self.show_page(self.controller.page)

    def _drop_pages(self, spared: str = "") -> None:
        self.stage.leave()
        dropped = self._areas.keys() - {spared}
        for name in dropped:  # all retire first, since removing one brings another into sight
            self.pages.pop(name).retire()
        for name in dropped:
            self._stack.removeWidget(area := self._areas.pop(name))
            area.setParent(None)
            area.deleteLater()

    def _fit(self) -> None:
        self._sidebar.setFixedWidth(theme.pixels(264))
        # With large text on a small screen, the page needs the recipe's room.
        cramped = theme.scale > 1 and self.window().width() < theme.pixels(1120)
        if cramped != self._cramped:
            self._cramped = self._recipe_folded = cramped
            self._place_offer(on_top=cramped)
        self._sidebar.setHidden(self._recipe_folded or self.stage.filled)
        self._top.setHidden(self.stage.filled)
        self._recipe_button.setVisible(cramped or self._sidebar.isHidden())
        self.strip.fit(self.height())
        choices = self.controller.choices
        no_run = choices.recipe.hand_set and choices.dataset is not None and not len(choices.dataset)
        self.strip.setHidden(bool(self.guide.strip_folded or no_run or self.controller.staging.concealed))
        needs_height = not self.strip.isHidden() or self.controller.page in ("Try", "Boundary")
        self._place_note(beside=self._sidebar.isHidden() and needs_height)

    def _give_room(self) -> None:
        for page in self.pages.values():
            page.room = self._stack.size()
            page.arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._give_room()
        return False

    def _place_offer(self, on_top: bool) -> None:
        (self._middle if on_top else self._line).removeWidget(self.offer)
        self._line.insertWidget(3, self.offer) if on_top else self._middle.insertWidget(2, self.offer)
        self.offer.be_brief(on_top)

    def _place_note(self, beside: bool) -> None:
        """With the recipe away, the note takes its place, and leaves the page its whole height."""
        if beside != self.note.beside:
            (self._middle if beside else self._whole).removeWidget(self.note)
            (self._whole if beside else self._middle).insertWidget(
                0 if beside else self._middle.indexOf(self._stack), self.note
            )
        self.note.stand(beside)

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
            self._fit()
