"""The sidebar's card for which features are measured, and how."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from core.base.formatting import counted
from core.base.frozen import replace
from core.data.items import Texts
from core.encoders.catalogue import ENCODERS
from core.features.extractor import GROUPS, STANDARDIZE, groups_for
from core.features.table import Columns, idle_settings
from core.features.text.meaning import Meaning
from core.models import MODELS
from gui.sidebar.card import RecipeCard, RecipeForm
from gui.state.controller import Controller
from gui.widgets.controls import Choice, button
from gui.widgets.encoders import with_encoder
from gui.widgets.labels import label, literal, name, tooltip
from gui.widgets.layout import column, empty
from gui.widgets.more import More


class FeaturesCard(RecipeCard):
    def __init__(self, controller: Controller, more: More) -> None:
        super().__init__(controller, "2 · Features", more)
        self._form = RecipeForm(controller, more)
        self._choice = Choice("Features")
        self._choice.setObjectName("features")
        self._choice.chosen.connect(self._choose)
        self._extras: dict[str, QCheckBox] = {}
        self._boxes, self._count = column(), label(role="muted", wrap=True)
        self._all_columns = button("Use all columns", self._use_all_columns, "Trains on every column again.")
        self.body.addWidget(self._choice)
        self.body.addLayout(self._boxes)
        for widget in (self._form, self._count, self._all_columns):
            self.body.addWidget(widget)
        controller.frame_changed.connect(self._describe)
        self.refresh()

    def refresh(self) -> None:
        recipe, settings = self.controller.recipe, self.controller.settings
        kind, dataset = self.controller.kind, self.controller.choices.dataset
        usable = () if dataset is None else groups_for(dataset.items)
        groups = [g for g in GROUPS.values() if g.kind == kind or g in usable or g.name in recipe.features]
        if dataset is None or (isinstance(dataset.items, Texts) and not all(dataset.items.messages)):
            groups = [g for g in groups if g is not Meaning or g.name in recipe.features]
        groups.sort(key=lambda group: group.kind != kind)
        extras = [group.name for group in groups if group.extra or group.kind != kind]
        main = tuple(key for key in recipe.features if key not in extras) or recipe.features
        options: list[tuple[object, str]] = [
            ((group.name,), f"Only {group.name}" if group.name in extras else group.title)
            for group in groups
            if group is not Meaning  # it always stands beside words
        ]
        for several in dict.fromkeys((recipe.default_choice(kind)[1], main)):
            if len(several) > 1:
                options.append((several, " + ".join(GROUPS[key].title for key in several)))
        self._choice.offer(options, main)
        self._choice.setToolTip(tooltip("\n".join(GROUPS[key].help for key in main)))
        if extras != list(self._extras):
            empty(self._boxes)
            self._extras = {key: self._box(key) for key in extras}
        for key, box in self._extras.items():
            box.setChecked(key in recipe.features)
            box.setEnabled(key not in main)
            self.more.tuck(box, changed=box.isChecked())
        mixed = any(GROUPS[key].mixed_units for key in recipe.features)
        idle = (
            set(Columns.settings)
            if dataset is None or recipe.is_textbook_work
            else idle_settings(dataset.items.table)
        )
        shown = [each for each in recipe.feature_settings() if each not in idle]
        if mixed and MODELS[recipe.model].input_form(settings).comparable:
            shown.append(STANDARDIZE)
        self._form.offer(shown)
        self._all_columns.setVisible(bool(recipe.columns))
        self._describe()

    def _box(self, key: str) -> QCheckBox:
        box = QCheckBox(literal(GROUPS[key].title))
        box.setObjectName(key)
        name(box, GROUPS[key].title, GROUPS[key].help)
        box.clicked.connect(self._choose)
        self._boxes.addWidget(box)
        return box

    def _describe(self) -> None:
        text = "…" if self.controller.player.stale else "No features yet"
        if frame := self.controller.player.frame:
            extractor, setup = frame.classifier.extractor, frame.setup
            text = counted(len(extractor.schema), "feature")
            if setup.settings.get("bias"):
                text += " and a bias"
            if setup.recipe.columns:
                text += f", from {' and '.join(setup.recipe.columns)} only"
            text = extractor.narrowing or text
        self._count.setText(text)

    def _choose(self) -> None:
        main = self._choice.key()
        assert isinstance(main, tuple)
        extras = [key for key, box in self._extras.items() if box.isChecked() and box.isEnabled()]
        features = tuple(dict.fromkeys([*main, *extras]))
        if needed := next(filter(self._needs_encoder, features), None):
            self.refresh()  # back to the features in force, in case the user declines
            with_encoder(self, needed, partial(self._use, features))
        else:
            self._use(features)

    def _needs_encoder(self, group: str) -> bool:
        """Whether choosing this group would mean running an encoder on items that have no vector yet."""
        dataset = self.controller.choices.dataset
        if group not in ENCODERS or group in self.controller.recipe.features:
            return False
        vectors = getattr(dataset.items, "vectors", None) if dataset else None
        return not vectors or bool(vectors.missing(ENCODERS[group].digest))

    def _use(self, features: tuple[str, ...]) -> None:
        self.controller.set_recipe(self.controller.recipe.changed(features=features), "Change the features")

    def _use_all_columns(self) -> None:
        self.controller.set_recipe(replace(self.controller.recipe, columns=()), "Use all columns")
