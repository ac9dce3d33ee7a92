"""The model and its settings."""

from core.features.extractor import GROUPS
from core.models import MODELS
from core.presenters import presenter_class, shown_settings
from core.training.recipe import CUTOFF, SHUFFLE, TAUGHT_WEIGHT
from gui.sidebar.card import RecipeCard
from gui.sidebar.deciding import DecidingForm
from gui.state.controller import Controller
from gui.widgets.controls import Choice, button
from gui.widgets.formula import Formula
from gui.widgets.labels import tooltip


class ModelCard(RecipeCard):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "3 · Model")
        self._choice, self._formula = Choice("Model"), Formula()
        self._choice.setObjectName("model")
        self._choice.chosen.connect(self._choose)
        self._tune = button(
            "Tune on validation", lambda: controller.page_requested.emit("Tune"), "Opens the Tune page."
        )
        self._deciding, self._was_in_use = DecidingForm(controller), False
        self._deciding.hide()
        self.fold(
            self._deciding, "Decide", "The metric, class weights, a threshold and the cost of mistakes."
        )
        for widget in (self._choice, self._deciding, self._formula, self.form, self._tune):
            self.body.addWidget(widget)
        self.body.addStretch()
        self.refresh()

    def refresh(self) -> None:
        controller, dataset = self.controller, self.controller.dataset
        model, values = MODELS[controller.recipe.model], controller.settings
        self._choice.offer([(key, each.spec.title) for key, each in MODELS.items()], model.spec.name)
        self._choice.setToolTip(tooltip(model.spec.help))
        self._formula.set(
            presenter_class(model).formula(values, 2 if dataset is None else len(dataset.classes))
        )
        taught = dataset is not None and dataset.taught is not None and bool(dataset.taught.any())
        bearing = {
            SHUFFLE: model.spec.order_matters(values),
            TAUGHT_WEIGHT: taught,
            CUTOFF: bool(values["cutoff"]),
        }
        real_numbers = controller.kind != "text" or any(
            GROUPS[name].mixed_units for name in controller.recipe.features
        )
        if controller.kind == "table" and dataset is not None:
            real_numbers = "number" in dataset.layout.columns.values()
        shown = [
            *shown_settings(model, values, real_numbers),
            *(each for each, bears in bearing.items() if bears),
        ]
        self.form.show_settings(shown, values)
        self._deciding.refresh()
        if self._deciding.in_use > self._was_in_use:
            self.unfold(True)
        self._was_in_use = self._deciding.in_use
        self._tune.setVisible(any(setting.stops for setting in model.spec.settings))

    def _choose(self, model: str) -> None:
        self.controller.set_recipe(
            self.controller.recipe.changed(model=model), f"Use {MODELS[model].spec.title}"
        )
