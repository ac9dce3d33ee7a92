"""The test part, which opens only on a click, and closes again whenever the model changes."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu

from core.base.formatting import counted
from core.data.dataset import Dataset
from core.data.seal import Look
from core.data.split import Part, Split
from core.evaluation.looks import look_at
from core.evaluation.scoring import Evaluation, evaluate, evaluate_other, with_test_part
from core.files.lookup import labelled_for, labelled_like
from core.splitting.parts import split
from core.training.experiment import Experiment
from core.training.recipe import Recipe
from gui.pages.evaluate.results import ConfusionView
from gui.state.controller import Controller
from gui.widgets.banner import Banner
from gui.widgets.controls import button, menu_button
from gui.widgets.dialogs import choose_file, choose_folder
from gui.widgets.labels import label, restyle
from gui.widgets.layout import Card, Stack, column, row
from gui.widgets.page import Page
from gui.widgets.progress import Progress

_ADVICE = (
    "Choose the model and its settings on validation, and open the test part last. "
    "Each look is counted, since choosing by it would make it a second validation part."
)
_UNCOUNTED = "An exported model has no test part, so looks at other data are not counted."


def _scored(experiment: Experiment, path: Path | None) -> tuple[Evaluation, Look | None]:
    if path:
        return evaluate_other(experiment, labelled_for(experiment, path)).worked_out(), None
    return evaluate(experiment, Part.TEST).worked_out(), look_at(experiment)


def _with_file(dataset: Dataset, recipe: Recipe, path: Path) -> tuple[Dataset, Split]:
    joined = with_test_part(dataset, labelled_like(dataset, path), recipe)
    return joined, split(joined, recipe.split_plan(joined))


class SealedTest(Page):
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.evaluation: Evaluation | None = None
        """The evaluation on the test part, or None while that is sealed."""
        self._awaited = False
        """Whether the user asked for a look, and the playhead has yet to arrive."""
        self._worker, self.banner = self.worker(), Banner()
        self.title, self.advice = label(role="large"), label(role="muted", wrap=True)
        self.looks, self.looks_when_open = label(wrap=True), label(wrap=True)
        self.open = button(
            "Open the test part", self._open, "Scores the model on it, and counts a look.", "primary"
        )
        self.other = menu_button(
            "Use other data", self._offer_sources, "A labelled file or folder, to test on."
        )
        self.progress = Progress()
        self.cancel = button("Cancel", self._worker.cancel, role="flat")
        for text in (self.title, self.advice, self.looks):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        actions = row(None, self.open, self.other, self.progress, self.cancel, None)
        words = row(None, (column(self.title, self.advice, self.looks, spacing=10), 2), None)
        self.results = ConfusionView(controller, "Test confusion matrix")
        self._stack = Stack(Card("", None, words, actions, None, spacing=18), self.results)
        self.setLayout(column(self.banner, (self._stack, 1), self.looks_when_open, spacing=6))
        controller.frame_changed.connect(self._follow_model)
        controller.choices_changed.connect(self._seal)
        controller.activity_changed.connect(self._show_activity)
        self.follow(controller.record_changed, self.changed)

    def refresh(self) -> None:
        controller, seen = self.controller, self.controller.sealing.exposure
        dataset, size = controller.dataset, controller.split.sizes()[2] if controller.split else 0
        if controller.exported:
            self.title.setText("An exported model holds no test part")
            self.advice.setText("Choose a labelled file or folder to score it on.")
        elif dataset is not None and size:
            self.title.setText(f"{counted(size, dataset.noun)}, {seen.brief}")
            self.advice.setText(_ADVICE)
        else:
            self.title.setText("There is no test part")
            self.advice.setText(
                "Give it a share under More settings ▸ Size and split, or use a separate file."
            )
        for text in (self.looks, self.looks_when_open):
            text.setText(_UNCOUNTED if controller.exported and self.evaluation else seen.note)
            restyle(text, "role", "warning" if seen.doubtful else "muted")
        self.looks_when_open.setVisible(bool(self.evaluation))
        self.open.setVisible(bool(size))
        self._stack.setCurrentIndex(bool(self.evaluation))
        if self.evaluation:
            self.results.show_evaluation(self.evaluation)
        self._show_activity()

    def _show_activity(self) -> None:
        busy, controller = self._worker.busy, self.controller
        self.progress.read(self._worker)
        self.progress.setVisible(busy)
        self.cancel.setVisible(busy)
        self.open.setEnabled(not busy and controller.frame is not None and not controller.player.stale)
        self.other.setEnabled(not busy and bool(controller.exported or controller.dataset))

    def _open(self, path: Path | None = None) -> None:
        """Score the model on the test part, or on the file at `path`, once any playing run has ended."""
        player = self.controller.player
        if player.playing:
            player.seek(2**62)
        self._awaited = player.frame is not None and player.frame.step != player.step
        if not self._awaited and (experiment := self.controller.experiment()):
            self.banner.tell("")
            self._worker.ask(partial(_scored, experiment, path), self._opened, self.banner.complain)

    def _opened(self, scored: tuple[Evaluation, Look | None]) -> None:
        (evaluation, look), frame = scored, self.controller.frame
        if frame and frame.model is evaluation.classifier.model:  # otherwise the playhead has moved on
            self.evaluation = evaluation
            if look:
                self.controller.sealing.count(look, opens=True)
            self.changed.emit()

    def _follow_model(self) -> None:
        frame = self.controller.frame
        if self._awaited and not self.controller.player.playing:
            self._open()
        elif self.evaluation and not (frame and frame.model is self.evaluation.classifier.model):
            self._seal()

    def _seal(self) -> None:
        self._worker.cancel()
        self.banner.tell("")
        self.evaluation, self._awaited = None, False
        self.changed.emit()

    def _offer_sources(self, menu: QMenu) -> None:
        caption = "Choose labelled data to test on"
        menu.addAction("A file…", lambda: self._use(choose_file(self, caption)))
        menu.addAction("A folder…", lambda: self._use(choose_folder(self, caption)))

    def _use(self, path: Path | None) -> None:
        if path and self.controller.exported:
            self._open(path)
        elif path and (dataset := self.controller.dataset):
            work = partial(_with_file, dataset, self.controller.recipe, path)
            self._worker.ask(work, partial(self._adopt, len(dataset.warnings)), self.banner.complain)

    def _adopt(self, earlier_warnings: int, made: tuple[Dataset, Split]) -> None:
        self.controller.edit(*made, "Use a separate test part")
        notes = made[0].warnings[earlier_warnings:]
        done = "That is now the test part, and the rest is split between train and validation."
        self.banner.tell(" ".join((done, *notes)), "warning" if notes else "info")
