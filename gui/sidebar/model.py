"""The sidebar's card for the model and its settings."""

from PySide6.QtCore import QTimer

from core.base.frozen import replace
from core.features.extractor import GROUPS
from core.models import MODELS
from core.presenters import presenter_class, shown_settings
from core.training.recipe import CUTOFF, SHUFFLE, TAUGHT_WEIGHT, TODAY_WEIGHT, Recipe
from gui.sidebar.card import RecipeCard, RecipeForm, chosen_on_folds
from gui.sidebar.deciding import DecidingForm
from gui.state.controller import Controller
from gui.widgets.controls import Choice, button
from gui.widgets.formula import Formula
from gui.widgets.labels import label, tooltip
from gui.widgets.more import More

RARER_MODELS = {"baseline", "bayes-net", "bandit", "adaboost", "additive"}
"""The models that are listed only under More, unless one is chosen or is the default."""
MAIN_SETTINGS = {
    "naive-bayes": ("k",),
    "bayes-net": ("k",),
    "perceptron": ("passes",),
    "logistic": ("rate", "penalty"),
    "additive": ("smoothing",),
    "svm": ("kernel", "degree", "c"),
    "network": ("hidden", "rate"),
    "knn": ("neighbours",),
    "tree": ("depth", "criterion"),
    "bandit": ("explore",),
}
"""The settings that are always in sight for each model. One that is not listed shows its first two."""
_HOMEWORK_SETTINGS = ("rate", "bias", "at-zero")
"""Also in sight in a typed problem, since courses differ on them and they decide the answer."""
_MORE_MODELS = "more"


class ModelCard(RecipeCard):
    def __init__(self, controller: Controller, more: More) -> None:
        super().__init__(controller, "3 · Model", more)
        self._choice, self._formula = Choice("Model"), Formula()
        self._choice.setObjectName("model")
        self._choice.chosen.connect(self._choose)
        self._tune = button(
            "Tune on validation", lambda: controller.page_requested.emit("Tune"), "Opens the Tune page."
        )
        tip = "The metric, class weights, a threshold and the cost of mistakes."
        self._section = self.add_section("deciding", "Metric and costs", tip)
        self._deciding, self._form = DecidingForm(controller, self._section), RecipeForm(controller, more)
        self._summary = label(role="muted", wrap=True)
        self._by_folds = label(
            "The penalty was chosen on folds of the training part.", role="muted", wrap=True
        )
        self._to_folds = button("Choose on folds", self._leave_to_folds, "Finds the best penalty again.")
        above = (self._choice, self._summary, self._deciding, self._formula)
        for widget in (*above, self._form, self._by_folds, self._to_folds, self._tune):
            self.body.addWidget(widget)
        self.body.addStretch()
        self.refresh()

    def refresh(self) -> None:
        controller, dataset = self.controller, self.controller.dataset
        model, values = MODELS[controller.recipe.model], controller.settings
        default, _ = controller.recipe.default_choice(controller.kind)
        hidden = set() if self.more.is_open else RARER_MODELS - {model.spec.name, default}
        options = [(key, each.spec.title) for key, each in MODELS.items() if key not in hidden]
        self._choice.offer(options + [(_MORE_MODELS, "More models…")] * bool(hidden), model.spec.name)
        self._summary.setText(model.spec.help)
        self._summary.setHidden(self.more.is_open)
        self._choice.setToolTip(tooltip(model.spec.help))
        self._formula.set(
            presenter_class(model).formula(values, 2 if dataset is None else len(dataset.classes))
        )
        taught = dataset is not None and dataset.taught is not None and bool(dataset.taught.any())
        relevant = {
            SHUFFLE: model.spec.order_matters(values),
            TAUGHT_WEIGHT: taught,
            TODAY_WEIGHT: TODAY_WEIGHT.name in values,
            CUTOFF: bool(values["cutoff"]),
        }
        real_numbers = controller.kind != "text" or any(
            GROUPS[name].mixed_units for name in controller.recipe.features
        )
        if controller.kind == "table" and dataset is not None:
            real_numbers = "number" in dataset.layout.columns.values()
        shown = [
            *shown_settings(model, values, real_numbers),
            *(each for each, applies in relevant.items() if applies),
        ]
        main = MAIN_SETTINGS.get(model.spec.name, [each.name for each in model.spec.settings[:2]])
        self._form.offer(shown, [*main, *_HOMEWORK_SETTINGS * controller.is_homework])
        self._by_folds.setVisible("penalty" in chosen_on_folds(controller))
        self._to_folds.setVisible(self._left_to_folds() != controller.recipe and not controller.exported)
        self._deciding.refresh()
        self.more.tuck(self._section)
        self.more.tuck(self._tune, offered=any(setting.stops for setting in model.spec.settings))

    def _left_to_folds(self) -> Recipe:
        """The recipe without the given values of those settings that folds can choose."""
        recipe = self.controller.recipe
        by_folds = replace(recipe, settings={}).left_to_folds
        return replace(recipe, settings={k: v for k, v in recipe.settings.items() if k not in by_folds})

    def _leave_to_folds(self) -> None:
        self.controller.set_recipe(self._left_to_folds(), "Choose the penalty on folds")

    def _choose(self, model: str) -> None:
        if model == _MORE_MODELS:
            self.more.setChecked(True)
            QTimer.singleShot(0, self._choice, self._choice.showPopup)
            return
        self.controller.set_recipe(
            self.controller.recipe.changed(model=model), f"Use {MODELS[model].spec.title}"
        )
