"""Any of the models as a scikit-learn estimator. This is the only module that imports scikit-learn."""

import traceback
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from core.selection.comparison import AUTO

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("perceptory.Classifier needs this: pip install scikit-learn") from error
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from core import api
from core.base.errors import InputError
from core.base.frozen import Array, replace
from core.base.settings import Value
from core.data.dataset import Dataset
from core.data.weights import check_weights
from core.models import MODELS
from core.models.scores import Verdicts
from core.readers.formats.frames import frame_columns
from core.readers.in_memory import class_names, read_frame
from core.readers.in_memory_pictures import is_image

_NESTED = "settings__"
_RENUMBERING = (
    "sklearn.multiclass",
    "sklearn.ensemble._base",
    "sklearn.ensemble._voting",
    "sklearn.ensemble._stacking",
    "sklearn.ensemble._bagging",
)
"""The scikit-learn modules whose ensembles renumber the labels as 0, 1, 2… for their members."""


def _has_probabilities(estimator: "Classifier") -> bool:
    fitted = getattr(estimator, "experiment_", None)
    model = fitted.classifier.model if fitted else MODELS.get(estimator.model)
    return model is None or model.spec.score_kind.has_probabilities


def _may_be_renumbered(classes: Array) -> bool:
    """Whether an ensemble is fitting the caller on labels that may not be the ones that the user gave."""
    # Renumbered labels look like any others, so only the calls that led here can tell. An ensemble's own
    # `classes_` are the user's, but they are out of sight in a parallel job.
    frames = [f for f, _ in traceback.walk_stack(None) if f.f_globals.get("__name__") in _RENUMBERING]
    ensembles: list[Any] = [frame.f_locals.get("self") for frame in frames]
    given = [ensemble.classes_ for ensemble in ensembles if hasattr(ensemble, "classes_")]
    return bool(frames) and not (given and all(np.array_equal(each, classes) for each in given))


def _labels(y: Any) -> Array:
    """Validate the labels, undoing scikit-learn's cast of pandas' nullable integers and booleans to float."""
    labels = column_or_1d(y, warn=True)
    check_classification_targets(labels)
    kind = getattr(np.ravel(getattr(y, "dtypes", ""))[0], "kind", "")
    if labels.dtype.kind == "f" and kind in ("b", "i", "u"):
        labels = labels.astype(bool if kind == "b" else int)
    return np.asarray(labels)


def _weighted(data: Dataset, sample_weight: Any, count: int) -> Dataset:
    given = np.full(count, sample_weight) if np.isscalar(sample_weight) else sample_weight
    weights = check_array(given, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.shape != (count,):
        raise InputError(f"There are {count:,} items, but sample_weight has the shape {weights.shape}.")
    check_weights(weights, lambda row: f"Item {row + 1:,} has the weight {weights[row]:g}")
    weights = weights[data.known_places]
    return replace(data, weights=weights).take(np.flatnonzero(weights))


class Classifier(ClassifierMixin, BaseEstimator):
    """Any of Perceptory's models as a scikit-learn classifier, which trains on every item given.

    The parameters `model`, `features`, `settings`, `seed`, `positive`, `metric`, `costs` and `threshold` are
    described in `perceptory.train`. After `fit`, `experiment_` can be explained, saved or exported.

    >>> tree = perceptory.Classifier("tree", settings={"depth": 1}).fit([[0], [1], [8], [9]], [0, 0, 1, 1])
    >>> tree.predict([[2], [7]]).tolist()
    [0, 1]
    """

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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on `X` and the labels `y`, counting each item by its `sample_weight`.

        `X` is a 2-D array, a sparse matrix, strings, pictures as 2-D arrays, or a DataFrame, whose columns
        are typed as `perceptory.load` types them.
        """
        validate_data(self, X, y, skip_check_array=True)
        y = _labels(y)
        self.classes_ = np.unique(y)
        if (self.positive is not None or self.costs) and _may_be_renumbered(self.classes_):
            raise InputError(
                "This ensemble renumbers the labels, so there is no telling which class is meant. Leave out "
                "`positive` and `costs`. A `threshold` is then that of the second class in `classes_`."
            )
        data = self._dataset(X, y)
        if sample_weight is not None:
            data = _weighted(data, sample_weight, len(y))
        recipe = self.get_params()
        if self.model == AUTO:
            chosen = api.train(data, split=(75, 25, 0), **recipe).recipe
            recipe |= {"model": chosen.model, "features": chosen.features, "settings": chosen.settings}
        self.experiment_ = api.train(data, split=(100, 0, 0), **recipe)
        self._order = np.array([data.classes.index(name) for name in class_names(self.classes_)])
        return self

    def _dataset(self, X: Any, y: Array) -> Dataset:
        if frame_columns(X) is None:
            return api.from_items(self._checked(X, reset=True), y)
        check_consistent_length(X, y)
        names = class_names(y)
        return read_frame(X, labels=names).dataset.with_classes(names)

    def _checked(self, X: Any, reset: bool) -> Any:
        """Validate `X` as scikit-learn does, but leave DataFrames, strings and pictures unconverted."""
        if frame_columns(X) is not None:
            return validate_data(self, X, reset=reset, skip_check_array=True)
        first = next(iter(X), None) if isinstance(X, Sequence) or getattr(X, "ndim", 0) in (1, 3, 4) else None
        if isinstance(first, str | Mapping) or getattr(first, "ndim", 0) in (2, 3) or is_image(first):
            return X
        # As objects, the numbers in a row stay numbers beside its strings.
        mixed = isinstance(first, Sequence) and any(isinstance(cell, str) for cell in first)
        options = {
            "accept_sparse": "csr",
            "dtype": object if mixed else None,
            "ensure_all_finite": "allow-nan",
        }
        return validate_data(self, X, reset=reset, **options)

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
        """Each class's score or, of two classes, the second one's margin beyond the threshold."""
        verdicts, classifier = self._verdicts(X), self.experiment_.classifier
        if len(self.classes_) != 2:
            return verdicts.scores[:, self._order]
        beyond = verdicts.lead(classifier.positive) - classifier.rule.cutoff
        return beyond if self._order[1] == classifier.positive else -beyond

    def set_params(self, **params: Any) -> Self:
        """Set parameters. One setting can be named as `settings__depth`, so that a grid can search it."""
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
        tags.classifier_tags.poor_score = self.model in MODELS and MODELS[self.model].spec.ignores_items
        return tags
