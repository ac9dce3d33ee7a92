"""The panel that shows how the items were split, and which columns were left out."""

from functools import partial

from core.data.dataset import Dataset
from core.data.split import Split
from core.views.split import SplitPicture, split_picture, split_sentences
from gui.state.controller import Controller
from gui.widgets.controls import saved_as
from gui.widgets.labels import label
from gui.widgets.layout import column, row, scrolling
from gui.widgets.page import Page
from gui.widgets.split import ColumnNotes, SplitChart
from gui.widgets.splitter_choice import SplitterChoice


def _described(dataset: Dataset, split: Split) -> tuple[SplitPicture, list[str]]:
    return split_picture(dataset, split), split_sentences(dataset, split)


class SplitPanel(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._worker, self._shown = self.worker(), object()
        self.words, self.chart, self.notes = label(wrap=True), SplitChart(), ColumnNotes(controller)
        self.choice = SplitterChoice()
        saved_as(self.choice, "")  # the recipe holds it
        self.choice.setMinimumContentsLength(22)
        self.choice.chosen.connect(self._choose)
        self._notes = scrolling(column(self.notes, None))
        top = row((self.words, 1), label("Keep apart", "muted"), self.choice)
        self.setLayout(column(top, (self.chart, 2), (self._notes, 1)))
        self.follow(controller.choices_changed)

    def refresh(self) -> None:
        dataset, split = self.controller.dataset, self.controller.split
        self.notes.refresh()
        self._notes.setVisible(bool(self.notes.notes))
        if dataset is None or not split:
            self._show((None, []))
        elif (dataset, split) != self._shown:
            self.choice.show_recipe(dataset, self.controller.recipe)
            self._worker.ask(partial(_described, dataset, split), self._show)
        self._shown = dataset, split

    def _show(self, described: tuple[SplitPicture | None, list[str]]) -> None:
        self.chart.show_picture(described[0])
        self.words.setText(" ".join(described[1]))

    def _choose(self) -> None:
        self.controller.set_recipe(self.choice.applied_to(self.controller.recipe), "Change the split")
