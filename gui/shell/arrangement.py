"""Where a tab's parts stand: the recipe at the left, the page above the strip, and the step at the right."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

from gui.base import theme
from gui.base.keys import spelt
from gui.shell.folds import STEP_PAGES, Folds, step_beside
from gui.shell.lessons.note import NoteCard, Place
from gui.shell.stage import CardStage
from gui.sidebar import Sidebar
from gui.state.controller import Controller
from gui.strip import Strip
from gui.widgets.controls import button
from gui.widgets.labels import name
from gui.widgets.layout import GAP, UNBOUNDED, Part, column, holder, row
from gui.widgets.page import Page
from gui.widgets.panes import Panes

_ROOMY = 1120
"""The window width, in pixels at normal text size, below which the recipe starts folded."""


class Arrangement(QWidget):
    """Lays out a tab's recipe, page, strip and step, with `header` in the top row and `banner` under it."""

    def __init__(
        self,
        tab: QWidget,
        controller: Controller,
        folds: Folds,
        sidebar: Sidebar,
        pages: QWidget,
        note: NoteCard,
        header: Sequence[Part],
        banner: QWidget,
    ) -> None:
        super().__init__(tab)
        self._controller, self._folds, self._pages, self._note = controller, folds, pages, note
        self._page: Page | None = None
        self.sidebar, self.strip = sidebar, Strip(controller)
        self.strip.step.setMinimumSize(240, 100)
        tip = f"Shows the data, the features and the model ({spelt('F9')})."
        self._recipe_button = button("Recipe ▸", self.toggle_recipe, tip, "more")
        self._step_button = button("", self.toggle_step, role="more")
        self._step_button.setObjectName("fold-step")

        self._side = column((self.strip.step, 1), spacing=GAP)
        self._side_pane, self._strip_pane = holder(self._side), holder(row(self.strip))
        edge = Qt.Edge
        self._above_strip = Panes("strip", pages, self._strip_pane, edge.BottomEdge, self.strip.usual_height)
        self._beside_step = Panes("step", self._above_strip, self._side_pane, edge.RightEdge, _step_width)
        top = row(self._recipe_button, *header, self._step_button)
        self._middle = column(top, banner, note, (self._beside_step, 1), spacing=10)
        self._left = column((self.sidebar, 1), spacing=GAP)
        self._left_pane, width = holder(self._left), _lesson_width if folds.job == "lesson" else _recipe_width
        self._beside_recipe = Panes("recipe", holder(self._middle), self._left_pane, edge.LeftEdge, width)
        self._whole = row((self._beside_recipe, 1), spacing=GAP, margin=GAP)
        self.setLayout(self._whole)
        self.stage = CardStage(tab, self, self.strip, banner)

        self.stage.changed.connect(self.fit)
        self._above_strip.fold_requested.connect(self.toggle_strip)
        self._beside_step.fold_requested.connect(partial(self._choose_step, False))
        self._beside_recipe.fold_requested.connect(self.toggle_recipe)
        self.strip.fold_toggled.connect(self.toggle_strip)
        self.strip.options.changed.connect(self.fit)
        controller.player.stepped.connect(self._reveal_step)
        controller.staging.beside_changed.connect(self._make_room_for_second_model)
        for signal in (folds.changed, controller.choices_changed, theme.events().changed):
            signal.connect(self.fit)
        pages.installEventFilter(self)

    def show_page(self, page: Page) -> None:
        if self._side.indexOf(page.aside) < 0:
            self._side.addWidget(page.aside)
            page.aside_changed.connect(self.fit)
        if self._page:
            self._page.aside.hide()
        self._page = page
        self.fit()

    def forget_page(self) -> None:
        """Let go of the current page. Call this before it is deleted."""
        self._page = None

    @property
    def _narrow(self) -> bool:
        return self.window().width() < _ROOMY * theme.chosen_scale

    @property
    def _recipe_part(self) -> str:
        return "narrow-recipe" if self._narrow else "recipe"

    @property
    def has_run(self) -> bool:
        """Whether there is training to show. A model set by hand on no items has none."""
        choices = self._controller.choices
        untrained = choices.recipe.hand_set and choices.dataset is not None and not len(choices.dataset)
        return not (untrained or self._controller.staging.concealed or (self._page and self._page.hides_run))

    @property
    def offers_step(self) -> bool:
        return self.has_run and self._controller.page in STEP_PAGES and not self._controller.exported

    def toggle_recipe(self) -> None:
        self._folds.choose(self._recipe_part, not self._folds.is_open(self._recipe_part))

    def toggle_strip(self) -> None:
        opening = not self._folds.is_open("strip")
        self._folds.choose("strip", opening)
        if opening and self._folds.job != "own-data":
            self._reveal_step()

    def toggle_step(self) -> None:
        self._choose_step(not self.strip.step.isVisible())

    def _choose_step(self, opened: bool) -> None:
        if opened:
            self._folds.set({"strip": True, "narrow-recipe": False})
        self._folds.choose(step_beside(self._controller.page), opened)
        self.fit()

    def _reveal_step(self) -> None:
        self._folds.reveal("strip")
        self._folds.reveal(step_beside(self._controller.page))

    def _make_room_for_second_model(self) -> None:
        if self._controller.staging.beside:
            self._folds.set({step_beside("Boundary"): False})

    def fit(self) -> None:
        """Show, hide and size the parts. Nothing moves beneath a card that fills the window."""
        folds, page, staged = self._folds, self._page, self.stage.filled
        exercise = self._controller.staging.exercise
        has_recipe = not (exercise and exercise.k_means)  # k-means reads neither features nor a model
        strip_open, recipe_open = folds.is_open("strip"), has_recipe and folds.is_open(self._recipe_part)
        self.strip.transport.show_only_play(not (strip_open or staged))
        if staged or not page:
            self._give_room()
            return
        self._left_pane.setVisible(recipe_open)
        # In a lesson on k-means alone, no model has anything to learn from.
        only_groups = page.hides_run and not self._controller.choices.dataset
        self.sidebar.setHidden(only_groups and folds.job == "lesson")
        self._recipe_button.setHidden(not has_recipe or (recipe_open and not self._narrow))
        self._recipe_button.setText("◂ Recipe" if recipe_open else "Recipe ▸")
        self._fit_strip(strip_open)
        offered = self.offers_step and strip_open
        shown = offered and folds.is_open(step_beside(self._controller.page))
        shown = shown and not (recipe_open and self._narrow)
        title = "Hide the step" if shown else "Show the step"
        self._step_button.setText(f"{title} ▸" if shown else f"◂ {title}")
        name(self._step_button, title, f"The latest step of training, written out ({spelt('Ctrl+F9')}).")
        self._step_button.setVisible(offered)
        self.strip.step.setVisible(shown)
        page.beside_step = shown
        self._give_room()
        page.aside.setVisible(page.wants_aside)
        self._side_pane.setVisible(shown or page.wants_aside)
        needs_height = not self._strip_pane.isHidden() or self._controller.page in ("Try", "Boundary")
        if recipe_open:
            self._place_note("above-recipe" if folds.job == "lesson" else "above-page")
        else:
            self._place_note("beside-page" if needs_height or folds.job == "lesson" else "above-page")
        self.strip.refresh()
        for panes in (self._beside_recipe, self._beside_step, self._above_strip):
            panes.fit()

    def _fit_strip(self, opened: bool) -> None:
        """Open or fold the training strip. In a lesson, a folded strip is hidden altogether."""
        self._strip_pane.setVisible(self.has_run and (opened or self._folds.job != "lesson"))
        self.strip.set_folded(not opened)
        self._strip_pane.setMaximumHeight(UNBOUNDED if opened else self.strip.minimumSizeHint().height())
        self._above_strip.handle(1).setEnabled(opened)

    def _give_room(self) -> None:
        """Tell the page how much room it has, scaled by any magnification so that its layout stays."""
        if page := self._page:
            page.room = self._pages.size() * self.stage.magnification
            if not self.stage.filled:
                page.arrange()

    def _place_note(self, place: Place) -> None:
        """Place the note: above the recipe in a lesson, in a folded recipe's place, or above the page."""
        if place != self._note.standing:
            layouts = {"above-page": self._middle, "beside-page": self._whole, "above-recipe": self._left}
            layouts[self._note.standing].removeWidget(self._note)
            index = self._middle.indexOf(self._beside_step) if place == "above-page" else 0
            layouts[place].insertWidget(index, self._note)
        self._note.stand(place)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._give_room()
        return False


def _recipe_width(whole: int) -> float:
    return theme.pixels(264)


def _lesson_width(whole: int) -> float:
    return theme.pixels(304)


def _step_width(whole: int) -> float:
    return 0.41 * whole
