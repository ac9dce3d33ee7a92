"""The sidebar's form for the metric, and for how a model's probabilities become a verdict."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from core.base.formatting import counted, number, quoted
from core.base.frozen import replace
from core.data.numbers import parse_number
from core.models import MODELS
from core.training import thresholds
from core.training.metrics import ACCURACY, METRICS
from core.training.recipe import CHOOSE_THRESHOLD, CLASS_WEIGHT, REAL_SHARES
from gui.base import theme
from gui.sidebar.card import RecipeForm
from gui.state.controller import Controller
from gui.widgets.controls import Choice, button
from gui.widgets.labels import Elided, label, name, tooltip
from gui.widgets.layout import column, holder, row
from gui.widgets.more import More

_MOST_LISTED = 4


class DecidingForm(QWidget):
    """A form for the metric, class weights, threshold and costs. Unchanged rows hide under `section`."""

    def __init__(self, controller: Controller, section: More) -> None:
        super().__init__()
        self._controller, self._section, self._weights = controller, section, RecipeForm(controller, section)
        self._metric = Choice("Metric", characters=9)
        self._metric.setObjectName("metric")
        self._true = Choice("True class", "The class that the item really has.", 2)
        self._said = Choice("Mistaken for", "The verdict that it wrongly gets.", 2)
        self._threshold = self._field("Probability threshold", "What P(positive class) must exceed.", "none")
        self._cost = self._field(
            "Cost", "What this mistake costs. Others cost 1, and the cheapest verdict wins.", "1"
        )
        self._threshold_row, self._cost_rows, self._rule = (
            QWidget(),
            QWidget(),
            label(role="muted", wrap=True),
        )
        self._threshold_row.setLayout(row((Elided("Threshold"), 1), self._threshold))
        self._clear = button("Clear", controller.clear_rule, "Takes away the threshold or the costs.", "flat")
        mistake = row((self._true, 1), label("called"), (self._said, 1), spacing=5)
        self._cost_rows.setLayout(
            column(row((Elided("Cost of a mistake"), 1), self._cost), mistake, spacing=4)
        )
        self._metric_row = holder(row((Elided("Judge by"), 1), self._metric))
        rule = row((self._rule, 1), self._clear, spacing=2)
        self.setLayout(
            column(self._metric_row, self._weights, self._threshold_row, self._cost_rows, rule, spacing=7)
        )
        self._metric.chosen.connect(self._judge)
        self._true.chosen.connect(self.refresh)
        self._said.chosen.connect(self.refresh)
        controller.frame_changed.connect(self._show_rule)

    def _field(self, title: str, tip: str, blank: str) -> QLineEdit:
        field = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight, placeholderText=blank)
        field.setFixedWidth(theme.pixels(72))
        name(field, title, tip)
        field.editingFinished.connect(lambda: self._typed(field) if field.isModified() else None)
        return field

    def refresh(self) -> None:
        recipe, dataset = self._controller.settled, self._controller.dataset
        classes = () if dataset is None else dataset.classes
        self._metric.offer([(each.name, each.title) for each in METRICS.values()], recipe.chosen_metric.name)
        self._metric.setToolTip(
            tooltip(f"The curves, Tune and Compare go by {recipe.chosen_metric.formula}.")
        )
        likely = MODELS[recipe.model].spec.score_kind.has_probabilities
        can_choose = (
            likely and len(classes) == 2 and recipe.metric in thresholds.TUNED_METRICS and not recipe.has_rule
        )
        shown = [CLASS_WEIGHT, *[REAL_SHARES] * likely, *[CHOOSE_THRESHOLD] * can_choose]
        self._weights.offer(shown)
        tuck = self._section.tuck
        tuck(self._metric_row, changed=recipe.chosen_metric is not ACCURACY)
        tuck(self._threshold_row, offered=likely and len(classes) == 2, changed=recipe.threshold is not None)
        tuck(self._cost_rows, offered=likely and len(classes) > 1, changed=bool(recipe.costs))
        if len(classes) > 1:
            first = None if self._true.key() in classes else classes[recipe.positive_class(classes)]
            self._true.offer([(each, each) for each in classes], first)
            self._said.offer([(each, each) for each in classes if each != self._true.key()])
        self._threshold.setText("" if recipe.threshold is None else f"{recipe.threshold:.10g}")
        self._cost.setText(next((f"{c[2]:.10g}" for c in recipe.costs if c[:2] == self._mistake), ""))
        self._clear.setVisible(recipe.needs_probabilities)
        self._show_rule()

    def _show_rule(self) -> None:
        """Write out the costs, and any threshold that was derived from costs, class weights or folds."""
        recipe, frame = self._controller.recipe, self._controller.frame
        likely = MODELS[recipe.model].spec.score_kind.has_probabilities
        lines = [
            f"{quoted(true)} called {quoted(said)} costs {number(c, 6)}." for true, said, c in recipe.costs
        ]
        if more := len(lines[_MOST_LISTED:]):
            lines[_MOST_LISTED:] = [f"And {counted(more, 'other cost')}."]
        rule = frame.classifier.rule if frame and frame.setup.recipe.has_rule == recipe.has_rule else None
        derived = rule.threshold if rule and rule.source in ("folds", "weights", "costs") else None
        self._threshold.setPlaceholderText("none" if derived is None else number(derived, 2))
        if frame and rule and derived is not None:
            lines.append(rule.sentence(frame.classifier.classes))
        if not likely:
            lines = ["Costs and thresholds need a model with probabilities."] * self._section.is_open
        self._rule.setText("\n".join(lines))
        self._rule.setVisible(bool(lines))
        parts = (self._metric_row, self._weights, self._threshold_row, self._cost_rows, self._rule)
        self.setVisible(not all(part.isHidden() for part in parts))

    @property
    def _mistake(self) -> tuple[str, str]:
        return str(self._true.key()), str(self._said.key())

    def _judge(self, metric: str) -> None:
        self._controller.set_recipe(replace(self._controller.recipe, metric=metric), "Choose the metric")

    def _typed(self, field: QLineEdit) -> None:
        controller, text = self._controller, field.text().strip()
        value = parse_number(text, "," if text.startswith("0,") else ".")
        field.setModified(False)
        if text and value is None:
            controller.tell(f"{quoted(text)} is not a number.", "error")
        elif field is self._threshold:
            controller.set_recipe(replace(controller.recipe, threshold=value), "Set the threshold")
        else:
            costs = [cost for cost in controller.recipe.costs if cost[:2] != self._mistake]
            costs += [] if value is None else [(*self._mistake, value)]
            controller.set_recipe(replace(controller.recipe, costs=tuple(costs)), "Set a cost")
        self.refresh()
