"""What every model provides. A new model is one file, and one line in `core/models/__init__.py`."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, Self

import msgspec
import numpy as np

from core.base.frozen import Array, Frozen, Matrix
from core.base.progress import report
from core.base.settings import Setting, Settings, Value
from core.data.items import Kind
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.examples import Examples
from core.models.step import Step

BIAS = "(bias)"


class HandSet(msgspec.Struct, frozen=True, omit_defaults=True):
    """Parameters set by hand. Names that the data lacks are passed over."""

    prior: dict[str, float] = {}
    """By class."""
    tables: dict[str, dict[str, dict[str, float]]] = {}
    """By feature, value and class. They stand in for what Naive Bayes would count."""
    weights: dict[str, dict[str, float]] = {}
    """By class and feature, or BIAS; with two classes, under the second. Training starts from them."""

    def __bool__(self) -> bool:
        return bool(self.prior or self.tables or self.weights)


class DataTraits(NamedTuple):
    """What default settings may depend on."""

    kind: Kind
    features: tuple[str, ...]
    rows: int
    """In the training part."""
    generated: bool
    textbook: bool
    chosen: Settings


@dataclass(frozen=True)
class Plan:
    """The shape of a training run."""

    steps: int
    unit: str
    """What one step is."""
    per_pass: int = 0
    """Steps in one pass over the examples; 0 if the model does not work in passes."""
    stride: int = 0
    """How many steps replay in a few milliseconds; 0 if the model goes back by itself, through `rewound`."""
    open_ended: bool = False
    """`steps` is only a bound, and the run usually finishes well before."""
    scoring_cost: float = 1
    """Relative to a linear model's."""


class Verdicts(Frozen):
    scores: Array
    """Items × classes."""
    labels: Array
    probabilities: Array | None


class Terms(Frozen):
    """One item's arithmetic: base + the terms' scores = the item's scores."""

    base_name: str
    """Empty if the model has no such term."""
    base: Array
    names: tuple[str, ...]
    scores: Array
    """Terms × classes."""
    features: Array
    """Each term's feature, or −1."""
    values: tuple[float | str | None, ...]
    factor: Literal["weight", "probability", "share", "vote"]
    """What `factors` hold, which also tells what the scores are: activations, log joints or class shares."""
    factors: Array
    """Terms × classes; NaN where a term has none."""
    base_factors: Array
    examples: Array | None = None
    """Each term's training example, where terms are neighbours."""
    notes: tuple[str, ...] = ()


class Model(Frozen, tag_field="model", kw_only=True):
    """Immutable: learning returns the next model. A subclass is tagged with its name."""

    name: ClassVar[str]
    title: ClassVar[str]
    help: ClassVar[str]
    declared: ClassVar[tuple[Setting, ...]] = ()

    settings: dict[str, Value] = {}
    step: int = 0
    finished: bool = False
    """No further step would change anything."""

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("measured")

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        """Defaults that suit this data better than the declared ones."""
        return {}

    @classmethod
    @abstractmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        """How it predicts, in the notation of `Step.rule`."""

    @classmethod
    @abstractmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        """The model at step 0."""

    @abstractmethod
    def plan(self, examples: Examples) -> Plan: ...

    @abstractmethod
    def learn(self, examples: Examples, until: int) -> Self:
        """The model at a later step, or where it finishes. Stopping on the way must change no bit."""

    def rewound(self, step: int) -> Self:
        """The model at an earlier step. Only for plans with no stride."""
        return msgspec.structs.replace(self, step=step)

    @abstractmethod
    def predict(self, x: Matrix) -> Verdicts: ...

    @abstractmethod
    def terms(self, x: Matrix, schema: Schema) -> Terms:
        """For a matrix of one row."""

    @abstractmethod
    def narrate(self, examples: Examples, after: Self) -> Step:
        """The step from this model to the next."""

    def upcoming(self, examples: Examples) -> Array:
        """The examples that the next step looks at; none if it looks at all of them."""
        return np.array([examples.at(self.step)])

    def errs_next(self, examples: Examples) -> bool:
        looked_at = self.upcoming(examples)
        return not len(looked_at) or bool(
            (self.predict(examples.x[looked_at]).labels != examples.y[looked_at]).any()
        )

    def next_mistake(self, examples: Examples) -> int:
        """The next step that learns from an example which the model gets wrong, or else the last step."""
        model, last = self, self.plan(examples).steps
        while model.step < last and not model.finished:
            report("Looking for the next mistake", model.step / last)
            if model.errs_next(examples):
                return model.step + 1
            model = model.learn(examples, model.step + 1)
        return model.step

    def reward(self) -> float | None:
        """The average so far, for a model that learns from reward."""
        return None

    def outcome(self, examples: Examples) -> str:
        """At the end of training: whether it converged, or why not."""
        return ""

    def number(self, setting: str) -> float:
        return float(self.settings[setting])


def own_settings(model: type[Model], settings: Settings) -> dict[str, Value]:
    return {setting.name: settings.get(setting.name, setting.default) for setting in model.declared}


def softmax(scores: Array) -> Array:
    """Exactly 0 or 1 only where a score of −∞ makes it so, and uniform if every class is impossible."""
    if scores.min(initial=0) > -np.inf:
        return finite_softmax(scores)
    possible, best = scores > -np.inf, scores.max(axis=1, keepdims=True)
    hopeless = best == -np.inf
    odds = np.exp(np.maximum(scores - np.where(hopeless, 0, best), _LEAST_LOG)) * (possible | hopeless)
    most = np.where(possible.sum(axis=1, keepdims=True) > 1, _ALMOST_ONE, 1)
    return np.asarray(np.minimum(odds / odds.sum(axis=1, keepdims=True), most))


def finite_softmax(scores: Array) -> Array:
    odds = scores.T.copy()  # numpy reduces along a short last axis slowly
    odds -= np.maximum.reduce(odds)
    np.exp(np.maximum(odds, _LEAST_LOG, out=odds), out=odds)
    odds /= np.add.reduce(odds)
    return (np.minimum(odds, _ALMOST_ONE, out=odds) if len(odds) > 1 else odds).T


_LEAST_LOG, _ALMOST_ONE = np.array(-700.0), np.array(np.nextafter(1.0, 0.0))


def posterior(log_joint: Array) -> Verdicts:
    """Bayes' rule. Joints that differ only by rounding are tied, and a tie goes to the first class."""
    probabilities = softmax(log_joint)
    by_class = probabilities.T
    best = by_class >= np.maximum.reduce(by_class) * (1 - 1e-10)
    return Verdicts(log_joint, best.argmax(axis=0), probabilities)


def shares(counts: Array, k: float = 0) -> Array:
    """Laplace's (count + k) / (N + k·|X|) along the last axis; uniform where that is 0/0."""
    smoothed = counts + float(k)
    total = smoothed.sum(axis=-1, keepdims=True)
    if total.all():
        return np.asarray(smoothed / total)
    uniform = np.full(smoothed.shape, 1 / max(smoothed.shape[-1], 1))
    return np.asarray(np.divide(smoothed, total, out=uniform, where=total > 0))


def log(probabilities: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(probabilities))
