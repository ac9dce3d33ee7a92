"""The Evaluate page: its Confusion, Curves, Compare and Test views, under the headline figure."""

from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from core.base.formatting import clipped, quoted
from core.data.split import Part
from core.evaluation.metrics import FORMULAS
from core.evaluation.ranking import Calibration, Ranking, calibration, ranking
from core.evaluation.scoring import Evaluation, evaluate_sample
from core.selection.crosschecks import without_strong_columns
from core.selection.review import FOLDS, out_of_fold
from core.training.frame import Frame
from core.training.metrics import ACCURACY, GUESSED, RESAMPLED
from core.views.readiness import FEWEST_SCORED
from gui.base.problems import describe
from gui.pages.evaluate.compare import Comparison
from gui.pages.evaluate.results import ConfusionView
from gui.pages.evaluate.roc import Curves
from gui.pages.evaluate.sealed import SealedTest
from gui.state.controller import Controller
from gui.widgets.controls import Choice, Option, Segments, button, saved_as
from gui.widgets.fade import Fade
from gui.widgets.labels import Elided, label, name
from gui.widgets.layout import Card, Stack, column, row
from gui.widgets.page import Page
from gui.widgets.progress import Progress

_VIEWS = {
    "confusion": Option("Confusion", "Which classes are taken for which, and the items behind each mistake."),
    "curves": Option("Curves", "ROC, precision–recall and calibration, with a threshold to drag."),
    "compare": Option("Compare", "Trains every suitable model on this split, and ranks them on validation."),
    "test": Option("Test", "The sealed test part. It opens only when you ask."),
}
_FOLDS = "folds"
_FLATTERING = "The model learnt from these items, so the figures say little about new ones."


class _Found(NamedTuple):
    evaluation: Evaluation
    curves: tuple[int, Ranking, Calibration | None] | None


def _assess(frame: Frame, part: object, positive: int | None) -> _Found:
    sample = frame.setup.train if part == Part.TRAIN else frame.setup.validation
    found = (
        out_of_fold(frame.setup) if part == _FOLDS else evaluate_sample(frame.setup, frame.classifier, sample)
    )
    if part == Part.VALIDATION and (second := without_strong_columns(frame.setup, found.metrics.accuracy)):
        found = replace(found, notes=(*found.notes, second))
    if part == Part.TRAIN and not frame.setup.recipe.is_textbook_work:
        found = replace(found, notes=(*found.notes, _FLATTERING))
    evaluation = found.worked_out()
    if positive is None:
        return _Found(evaluation, None)
    return _Found(evaluation, (positive, ranking(evaluation, positive), calibration(evaluation)))


class Headline(QWidget):
    """Shows the chosen metric's value, the items it was measured on, its interval and the baseline."""

    def __init__(self) -> None:
        super().__init__()
        self.accuracy, self.interval, self.baseline = (
            label(role="large"),
            Elided(role="muted"),
            label(role="muted"),
        )
        self.scope = Elided(role="muted")
        details = column(self.scope, row(self.interval, self.baseline, None, spacing=4), spacing=0)
        self.setLayout(row(self.accuracy, details, spacing=10))

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        self.setVisible(bool(evaluation))
        if evaluation:
            metric, (value, interval, baseline) = evaluation.chosen_metric, evaluation.chosen
            plain, figure = metric is ACCURACY, metric.write(value)
            classes, title = evaluation.classifier.classes, metric.title
            if metric.name == "f1" and len(classes) == 2:
                title += f" for {quoted(clipped(classes[evaluation.classifier.positive], 14))}"
            self.accuracy.setText(f"{figure} right" if plain else f"{title} {figure}")
            self.scope.setText(f"on {evaluation.scope}")
            self.interval.setText(f"95% interval {metric.span(interval)}")
            self.baseline.setText(f"· baseline {metric.write(baseline)}")
            name(self.accuracy, metric.title, f"{metric.title}: {metric.formula}")
            name(self.interval, "95% interval", FORMULAS["95% interval"] if plain else RESAMPLED)
            name(self.baseline, "Baseline", FORMULAS["Baseline"] if plain else GUESSED)


class EvaluatePage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._worker, self._asked = self.worker(), object()
        self._parts: list[tuple[object, str]] = []
        self.views, self.headline = Segments(_VIEWS), Headline()
        saved_as(self.views, "evaluate.view")
        self.part = Choice("Part", "The items that the figures are of.", 9)
        saved_as(self.part, "evaluate.part")
        self.notice = label(role="empty")
        self._notice_card = Card("", (self.notice, 1))
        self._stack = Stack(self._notice_card)
        self.progress, self.cancel = Progress(), button("Cancel", self._cancel, "Stops scoring.", "flat")
        top = row(self.views, None, self.headline, self.progress, self.cancel, self.part, spacing=12)
        self.setLayout(column(top, (self._stack, 1)))
        self._fade = Fade(self._stack)
        self.headline.hide()
        self.cancel.hide()
        controller.activity_changed.connect(self._show_activity)
        self.views.chosen.connect(self._view_chosen)
        self.follow(self.part.chosen)

    @cached_property
    def results(self) -> ConfusionView:
        return self._stack.add(ConfusionView(self.controller, "Confusion matrix"))

    @cached_property
    def curves(self) -> Curves:
        curves = self._stack.add(Curves(self.controller))
        self.follow(curves.positive.chosen)
        return curves

    @cached_property
    def comparison(self) -> Comparison:
        return self._stack.add(Comparison(self.controller))

    @cached_property
    def test(self) -> SealedTest:
        test = self._stack.add(SealedTest(self.controller))
        self.follow(test.changed)
        return test

    def _view_chosen(self, view: str) -> None:
        if view == "compare" and not (self.comparison.results or self.comparison.running):
            self.comparison.run()
        self.invalidate()

    def refresh(self) -> None:
        view, frame = self.views.current(), self.controller.frame
        if frame:
            self._offer_parts(frame)
        self.part.setVisible(frame is not None and view in ("confusion", "curves"))
        if view in ("compare", "test"):
            self._worker.cancel()
            self._stack.show_view(self.test if view == "test" else self.comparison)
            self.headline.show_evaluation(self.test.evaluation if view == "test" else None)
        elif self.controller.exported:
            self._tell("An exported model holds no items. Under Test, choose a labelled file to score it on.")
        elif not frame:
            self._tell("The figures appear here once a model has been trained.")
        else:
            positive = self.curves.label_among(frame.classifier) if view == "curves" else None
            asked, self._asked = self._asked, (frame.setup, self.part.key(), positive)
            work = partial(_assess, frame, self.part.key(), positive)
            if self.part.key() != _FOLDS or asked != self._asked or not self._worker.busy:
                self._worker.ask(work, self._show, self._fail, patient=asked == self._asked)

    def _fail(self, error: Exception) -> None:
        self._tell(describe(error))

    def _offer_parts(self, frame: Frame) -> None:
        """List the parts that can be scored: validation, or folds if there is none, and training."""
        setup = frame.setup
        parts: list[tuple[object, str]] = [(Part.TRAIN, "Train")]
        if len(setup.validation):
            parts.insert(0, (Part.VALIDATION, "Validation"))
        elif len(setup.train) >= FEWEST_SCORED:
            parts.insert(int(setup.recipe.textbook), (_FOLDS, f"{FOLDS} folds"))
        if parts != self._parts:
            self._parts = parts
            self.part.offer(parts, parts[0][0])

    def _show(self, found: _Found) -> None:
        evaluation = found.evaluation
        if not len(evaluation):
            self._tell("There are no items to score the model on. Add some on the Data page.")
            return
        self.headline.show_evaluation(evaluation)
        self._stack.show_view(self.curves if found.curves else self.results)
        if found.curves:
            self.curves.show_curves(evaluation, *found.curves)
        else:
            self.results.show_evaluation(evaluation)

    def _show_activity(self) -> None:
        """Show a progress bar and fade the old figures while slow scoring is under way."""
        slow = self._worker.progress is not None and not self.controller.player.playing
        self.progress.read(self._worker)
        if slow == self.progress.isHidden():
            self.progress.setVisible(slow)
            self.cancel.setVisible(slow)
            self._fade.hide()
        if slow:
            self._fade.cover()
            self.headline.hide()

    def _cancel(self) -> None:
        self._tell("Scoring was cancelled. Choose a view or a part to start it again.")

    def _tell(self, notice: str) -> None:
        self._worker.cancel()
        self.notice.setText(notice)
        self.headline.show_evaluation(None)
        self._stack.show_view(self._notice_card)
