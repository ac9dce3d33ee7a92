"""Any of the models as a scikit-learn estimator. This is the only module that imports scikit-learn."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from core.selection.search import AUTO

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("perceptory.Classifier needs this: pip install scikit-learn") from error
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from core import api
from core.base.frozen import Array, dense
from core.base.settings import Value
from core.models import MODELS
from core.models.scores import Verdicts
from core.readers.formats.frames import frame_columns
from core.readers.in_memory import class_names

_NESTED = "settings__"


def _has_probabilities(estimator: "Classifier") -> bool:
    """Every default model has them."""
    fitted = getattr(estimator, "experiment_", None)
    model = fitted.classifier.model if fitted else MODELS.get(estimator.model)
    return model is None or model.score_kind.has_probabilities


class Classifier(ClassifierMixin, BaseEstimator):
    """It trains on every item that it is given. Its parameters are those of `perceptory.train`."""

    def __init__(
        self,
        model: str = "",
        features: Sequence[str] = (),
        settings: Mapping[str, Value] | None = None,
        *,
        seed: int = 0,
        positive: object = None,
        metric: str | None = None,
        costs: Mapping[tuple[object, object], float] | None = None,
        threshold: float | None = None,
    ) -> None:
        self.model = model
        self.features = features
        self.settings = settings
        self.seed = seed
        self.positive = positive
        self.metric = metric
        self.costs = costs
        self.threshold = threshold

    def fit(self, X: Any, y: Any) -> Self:
        """X is a DataFrame, a 2-D array, some strings, or some pictures as 2-D arrays."""
        validate_data(self, X, y, skip_check_array=True)
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        data = api.from_items(self._checked(X, reset=True), y)
        recipe = self.get_params()
        if self.model == AUTO:
            chosen = api.train(data, split=(75, 25, 0), **recipe).recipe
            recipe |= {"model": chosen.model, "features": chosen.features, "settings": chosen.settings}
        self.experiment_ = api.train(data, split=(100, 0, 0), **recipe)
        self._order = np.array([data.classes.index(name) for name in class_names(self.classes_)])
        return self

    def _checked(self, X: Any, reset: bool) -> Any:
        """A DataFrame keeps its columns' names and types, and is matched by name as everywhere else."""
        if frame_columns(X) is not None:
            return X if reset else validate_data(self, X, reset=False, skip_check_array=True)
        first = next(iter(X), None) if isinstance(X, Sequence) or getattr(X, "ndim", 0) in (1, 3) else None
        if isinstance(first, str | Mapping) or getattr(first, "ndim", 0) == 2:
            return X
        # As objects, the numbers in a row stay numbers beside its strings.
        mixed = isinstance(first, Sequence) and any(isinstance(cell, str) for cell in first)
        options = {
            "accept_sparse": "csr",
            "dtype": object if mixed else None,
            "ensure_all_finite": "allow-nan",
        }
        return dense(validate_data(self, X, reset=reset, **options))

    def _verdicts(self, X: Any) -> Verdicts:
        check_is_fitted(self, "experiment_")
        items, _ = api.items_for(self.experiment_, self._checked(X, reset=False))
        return self.experiment_.classifier.predict(items)

    def predict(self, X: Any) -> Array:
        labels = self._verdicts(X).labels
        return np.asarray(self.classes_[self._order.argsort()[labels]])

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> Array:
        return np.asarray(self._verdicts(X).probabilities)[:, self._order]

    @available_if(lambda self: not _has_probabilities(self))
    def decision_function(self, X: Any) -> Array:
        """The activations, or with two classes how far the second leads beyond the threshold."""
        verdicts, classifier = self._verdicts(X), self.experiment_.classifier
        if len(self.classes_) != 2:
            return verdicts.scores[:, self._order]
        beyond = verdicts.lead(classifier.positive) - classifier.rule.cutoff
        return beyond if self._order[1] == classifier.positive else -beyond

    def set_params(self, **params: Any) -> Self:
        """One setting can be named as `settings__depth`, so that a grid can go over it."""
        nested = {
            name.removeprefix(_NESTED): params.pop(name) for name in list(params) if name.startswith(_NESTED)
        }
        super().set_params(**params)
        if nested:
            self.settings = {**(self.settings or {}), **nested}
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        own = tags.input_tags
        own.allow_nan = own.string = own.sparse = True
        tags.classifier_tags.poor_score = self.model in MODELS and MODELS[self.model].ignores_items
        return tags
