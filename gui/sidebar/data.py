"""The sidebar's card for the dataset and its split."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from core.base.formatting import counted, quoted
from core.base.frozen import replace
from core.features.extractor import GROUPS
from core.training.experiment import BUILT_IN, BUILT_IN_KINDS
from core.training.recipe import Recipe
from gui.base import theme
from gui.sidebar.card import RecipeCard, RecipeForm
from gui.state.controller import Controller
from gui.widgets.controls import Choice
from gui.widgets.labels import label, name, tooltip
from gui.widgets.layout import row
from gui.widgets.more import More
from gui.widgets.splitter_choice import SplitterChoice


class SplitBar(QWidget):
    """A bar divided in proportion to the sizes of the training, validation and test parts."""

    def __init__(self) -> None:
        super().__init__()
        self.sizes = (0, 0, 0)
        self.setFixedHeight(8)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("well"))
            painter.drawRoundedRect(self.rect(), 3, 3)
            left = 0.0
            for size, token in zip(self.sizes, ("faint", "accent", "border"), strict=True):
                if size:
                    width = (self.width() + 2) * size / sum(self.sizes)
                    painter.setBrush(theme.colour(token))
                    painter.drawRoundedRect(QRectF(left, 0, max(width - 2, 1), self.height()), 3, 3)
                    left += width


class DataCard(RecipeCard):
    def __init__(self, controller: Controller, more: More) -> None:
        super().__init__(controller, "1 · Data", more)
        self._choice = Choice("Dataset", "The labelled items to learn from. File ▸ Open adds your own.")
        self._choice.setObjectName("dataset")
        self._choice.chosen.connect(self._choose)
        self._size = label(role="muted", wrap=True)
        self._bar = SplitBar()
        self._parts = label(role="muted", wrap=True)
        self._shares = self._field("split", "Percentages for train, validation and test, such as 60/20/20.")
        self._seed = self._field("seed", "Decides the split, the order of examples and any generated points.")
        self._seed.setMaximumWidth(theme.pixels(48))
        self._positive = Choice("Positive class", "Which of the two classes is +1, and scores z.", 4)
        self._positive.setObjectName("positive")
        self._positive.chosen.connect(self._choose_positive)
        self._splitter = SplitterChoice()
        self._splitter.chosen.connect(self._choose_splitter)
        self._leak = label(role="warning", wrap=True)
        tip = "The split, the seed, the positive class and a generated set’s size."
        self._section = self.add_section("split", "Size and split", tip)
        self._form = RecipeForm(controller, self._section)
        self._rows = {key: QWidget() for key in ("shares", "splitter", "positive")}
        self._rows["shares"].setLayout(
            row(label("Split"), self._shares, label("Seed"), self._seed, spacing=6)
        )
        self._rows["splitter"].setLayout(row(label("Keep apart"), (self._splitter, 1), spacing=6))
        self._rows["positive"].setLayout(row(label("Positive class"), (self._positive, 1), spacing=6))
        summary = (self._choice, self._size, self._bar, self._parts, self._leak)
        for widget in (*summary, *self._rows.values(), self._form):
            self.body.addWidget(widget)
        controller.record_changed.connect(self.refresh)
        self.refresh()

    def _field(self, key: str, tip: str) -> QLineEdit:
        field = QLineEdit(alignment=Qt.AlignmentFlag.AlignCenter)
        field.setObjectName(key)
        name(field, key.capitalize(), tip)
        field.editingFinished.connect(self._resplit)
        return field

    def refresh(self) -> None:
        controller, recipe = self.controller, self.controller.recipe
        dataset, split = controller.dataset, controller.split
        choices = controller.choices
        own = []
        if choices.own and choices.dataset is not None:
            own = [("", choices.dataset.name + (", edited" if recipe.data else ""))]
        self._choice.offer([*own, *BUILT_IN.items()], "" if own else recipe.data)
        self._shares.setText("/".join(f"{share:g}" for share in recipe.split))
        self._seed.setText(str(recipe.seed))
        # Another size or noise would generate new points in place of the edited ones.
        self._form.offer(() if own else recipe.data_settings())
        self._tuck_rows()
        if dataset is None or not split:
            self._size.setText("Loading…")
            return
        self._splitter.show_recipe(dataset, recipe)
        self._leak.setText(recipe.leak_warning(dataset))
        self._leak.setVisible(bool(self._leak.text()))
        if len(dataset.classes) == 2:
            positive = dataset.classes[controller.settled.positive_class(dataset.classes)]
            self._positive.offer([(each, each) for each in dataset.classes], positive)
        train, validation, test = self._bar.sizes = split.sizes()
        self._bar.update()
        self._size.setToolTip(tooltip(dataset.credit))
        classes = counted(len(dataset.classes), "class")
        if controller.exported:
            self._size.setText(f"An exported model · {classes}")
            self._parts.setText(
                f"Trained on {counted(sum(controller.exported.training_counts), dataset.noun)}"
            )
            return
        self._size.setText(f"{counted(len(dataset), dataset.noun)} · {classes}")
        tested = f"\n{test:,} test, {controller.sealing.exposure.brief}" if test else ""
        self._parts.setToolTip(tooltip(controller.sealing.exposure.note))
        waiting = f"\n{len(dataset.unlabelled):,} unlabelled" if dataset.unlabelled else ""
        by = f"\nSplit by {quoted(split.column)}" if split.column else ""
        self._parts.setText(f"{train:,} train · {validation:,} validation{tested}{waiting}{by}")

    def _tuck_rows(self) -> None:
        recipe, dataset, usual = self.controller.recipe, self.controller.dataset, Recipe()
        tuck, rows = self._section.tuck, self._rows
        self.more.tuck(self._section)
        usual_split = (100, 0, 0) if recipe.textbook else usual.split  # homework trains on every row
        tuck(rows["shares"], changed=(recipe.split, recipe.seed) != (usual_split, usual.seed))
        tuck(rows["splitter"], changed=recipe.split_by != usual.split_by)
        two_classes = dataset is not None and len(dataset.classes) == 2
        tuck(rows["positive"], offered=two_classes, changed=bool(recipe.positive))

    def _choose(self, data: str) -> None:
        recipe = self.controller.recipe
        fresh = Recipe(data=data, seed=recipe.seed, plain=recipe.plain or not recipe.data_settings())
        if BUILT_IN_KINDS[data] == self.controller.kind and not recipe.textbook:
            # The same model on other data is the usual comparison.
            kind = BUILT_IN_KINDS[data]  # no bundled text has columns beside it
            features = tuple(name for name in recipe.features if GROUPS[name].kind == kind)
            usual = fresh.default_choice(kind)
            if (recipe.model, features) == (usual[0], recipe.default_choice(kind)[1]):
                features = usual[1]  # `spam` and `mail` are each measured in their own way
            kept = recipe.changed(data=data, features=features)
            fresh = replace(
                fresh,
                model=kept.model,
                features=kept.features,
                settings=kept.settings,
                split=kept.split,
                metric=kept.metric,
            )
        if data == recipe.data:  # it is offered beside its edited self
            self.controller.load(fresh.completed(self.controller.kind))
        else:
            self.controller.set_recipe(fresh)

    def _choose_positive(self, chosen: str) -> None:
        if (dataset := self.controller.dataset) is not None:
            recipe = self.controller.recipe.with_positive(chosen, dataset.classes)
            self.controller.set_recipe(recipe, "Choose the positive class")

    def _choose_splitter(self) -> None:
        self.controller.set_recipe(self._splitter.applied_to(self.controller.recipe), "Change the split")

    def _resplit(self) -> None:
        if not (self._shares.isModified() or self._seed.isModified()):
            return
        try:
            shares = tuple(float(share) for share in self._shares.text().replace("%", "").split("/"))
            seed = int(self._seed.text())
        except ValueError:
            self.controller.tell("Type the split as in 60/20/20, and the seed as a whole number.", "error")
        else:
            self.controller.set_recipe(
                replace(self.controller.recipe, split=shares, seed=seed), "Change the split"
            )
        self.refresh()
