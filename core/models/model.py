"""What every model provides. A model answers for itself: no other code asks which one it holds."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import msgspec
import numpy as np

from core.base.errors import InputError
from core.base.frozen import Array, Frozen, Matrix
from core.base.progress import report
from core.base.settings import Setting, Settings, Value
from core.base.worksheet import Section
from core.data.items import Kind
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.displays import Curve, Display, Geometry
from core.models.examples import Examples
from core.models.explanation import Explanation
from core.models.hand_set import HandSet, Slots
from core.models.portable import Portable
from core.models.problems import Line, Problem, summed_scores
from core.models.scores import ScoreKind, Verdicts
from core.models.step import Step
from core.models.terms import Terms
from core.models.working import decision, sum_of_terms

KEEPS_EXAMPLES = "predicts by comparing an item with training examples that it keeps"
DISCRIMINATIVE = "is discriminative: it learns which class an item has, not what a class’s items look like"


class DataTraits(NamedTuple):
    """What default settings may depend on."""

    kind: Kind
    features: tuple[str, ...]
    rows: int
    """This is the size of the training part."""
    generated: bool
    textbook: bool
    homework: bool
    chosen: Settings


@dataclass(frozen=True)
class Plan:
    """The shape of a training run."""

    steps: int
    unit: str
    """It says what one step is."""
    per_pass: int = 0
    """The steps in one pass over the examples, or 0 if the model does not work in passes."""
    stride: int = 0
    """How many steps replay in a few milliseconds, or 0 if the model goes back by itself, with `rewound`."""
    open_ended: bool = False
    """`steps` is only a bound, and the run usually finishes well before."""
    scoring_cost: float = 1
    """It is relative to a linear model's."""


Candidate = tuple[str, dict[str, Value]]
"""Feature groups, separated by commas, and settings."""


class Shortlist(NamedTuple):
    """The recipes at which Compare tries a model. Of two that validate alike, the earlier wins."""

    candidates: Sequence[Candidate] = ()
    """With none, the model is tried at its defaults."""
    rank: int = 99
    """Models that usually do better on this kind of data have a lower rank, and are tried first."""
    quick: Sequence[int] = ()
    """The quick search tries the candidates at these places."""


@dataclass(frozen=True)
class Context:
    """What a model needs to know of its experiment in order to show itself."""

    examples: Examples
    """An exported model has none, but still has their classes and schema."""
    standardised: bool
    untrained: Callable[[], "Model"]
    """It gives the model at step 0."""

    def name_of(self, example: int, otherwise: str) -> str:
        """An example goes by its row on the Data page, unless the model was exported without its data."""
        return f"row {self.examples.row_number(example):,}" if len(self.examples) else otherwise


class Model(Frozen, tag_field="model", kw_only=True):
    """Immutable: learning returns the next model. A subclass is tagged with its name.

    The abstract methods are all that a model needs. Every default is true of any model, or shows nothing.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    help: ClassVar[str]
    score_kind: ClassVar[ScoreKind]
    declared: ClassVar[tuple[Setting, ...]] = ()
    retunable: ClassVar[tuple[str, ...]] = ()
    """These settings can be changed without training again, by `retuned`."""
    notations: ClassVar[dict[str, str]] = {}
    """If its working can be written in several ways, these are their titles, each with a tip."""
    settable: ClassVar[bool] = False
    """Its parameters can be typed in, as `slots` lays them out."""
    ignores_items: ClassVar[bool] = False
    number_note: ClassVar[str] = ""
    """It tells a student how the model reads a column of numbers, if that could surprise."""
    why_no_samples: ClassVar[str] = "cannot draw items"
    """It completes “This model …”, unless the model overrides `sample`."""
    why_no_code: ClassVar[str] = "does not give its scores as plain numbers"
    """It completes “This model …”, unless the model overrides `portable`."""

    settings: dict[str, Value] = {}
    positive: int = 1
    """With two classes, this one is +1."""
    step: int = 0
    finished: bool = False
    """No further step would change anything."""

    # Before training.

    @classmethod
    def variant(cls, settings: Settings) -> type["Model"]:
        """A model that takes another form under some settings gives that form's class, which has its tag."""
        return cls

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        return InputForm("measured")

    @classmethod
    def footprint(cls, settings: Settings) -> int:
        """About how many bytes training holds at its peak for each pair of a class and a feature."""
        return 0

    @classmethod
    def suggest(cls, traits: DataTraits) -> dict[str, Value]:
        """Defaults that suit this data better than the declared ones."""
        return {}

    @classmethod
    def shortlist(cls, kind: Kind, rows: int) -> Shortlist:
        return Shortlist()

    @classmethod
    def offered(cls, settings: Settings, real_numbers: bool) -> tuple[Setting, ...]:
        """The declared settings that are worth showing, given whether any feature may be a real number."""
        return cls.declared

    @classmethod
    def order_matters(cls, settings: Settings) -> bool:
        """Whether shuffling the examples changes the trained model."""
        return False

    @classmethod
    @abstractmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        """How it predicts, in the notation of `core.models.expression`."""

    @classmethod
    def slots(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Slots:
        """What can be set by hand, filled in with what has been."""
        return Slots()

    @classmethod
    def usable(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> tuple[HandSet, str]:
        """The values set by hand that still fit the data, and a warning if some do not."""
        return hand_set, ""

    # Training.

    @classmethod
    @abstractmethod
    def start(cls, examples: Examples, settings: Settings, hand_set: HandSet) -> Self:
        """The model at step 0. It is given `common(examples, settings)` as keywords."""

    @classmethod
    def common(cls, examples: Examples, settings: Settings) -> dict[str, Any]:
        """The fields that every model starts with."""
        own = {setting.name: settings.get(setting.name, setting.default) for setting in cls.declared}
        return {"settings": own, "positive": examples.positive}

    @abstractmethod
    def plan(self, examples: Examples) -> Plan: ...

    @abstractmethod
    def learn(self, examples: Examples, until: int) -> Self:
        """The model at a later step, or where it finishes. Stopping on the way must change no bit."""

    def rewound(self, step: int) -> Self:
        """The model at an earlier step. It is called only for plans with no stride."""
        return msgspec.structs.replace(self, step=step)

    @abstractmethod
    def parameters(self) -> dict[str, Array]:
        """Everything learnt that bears on a prediction, under the names that a step's updates use."""

    @abstractmethod
    def describe_step(self, examples: Examples, after: Self) -> Step:
        """The step from this model to the next."""

    def upcoming(self, examples: Examples) -> Array:
        """The examples that the next step looks at, or none if it looks at all of them."""
        return np.zeros(0, int)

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

    def mistakes_by_pass(self) -> tuple[int, ...] | None:
        """A model that learns from its mistakes counts them in each pass that it has begun."""
        return None

    def curves(self) -> dict[Curve, float]:
        """The present values of its own curves, besides accuracy and log-likelihood."""
        return {}

    def outcome(self, examples: Examples) -> str:
        """At the end of training: whether it converged, or why not."""
        return ""

    def retuned(self, name: str, value: Value) -> Self:
        """What training would have given under another value of a `retunable` setting."""
        return msgspec.structs.replace(self, settings={**self.settings, name: value})

    def retuned_accuracies(
        self, name: str, values: Sequence[Value], samples: Sequence[tuple[Matrix, Array]]
    ) -> dict[Value, list[float]]:
        """The accuracy on each sample, for those values that can be scored faster together than in turn."""
        return {}

    # Predicting.

    @abstractmethod
    def predict(self, x: Matrix) -> Verdicts:
        """It computes the scores, and hands them to `verdicts`."""

    def verdicts(self, scores: Array, labels: Array | None = None) -> Verdicts:
        return Verdicts.of(self.score_kind, scores, self.positive, labels)

    @abstractmethod
    def terms(self, x: Matrix, schema: Schema) -> Terms:
        """The arithmetic for a matrix of one row."""

    def working(self, context: Context, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        """That row's prediction, written out in full."""
        return [sum_of_terms(explanation), decision(explanation)]

    # As an exercise.

    def given(self, context: Context) -> list[Section]:
        """The parameters that a student is handed, where they do not simply follow from the data."""
        return []

    def lines_to_scores(self, context: Context, x: Matrix, explanation: Explanation) -> list[Line]:
        return summed_scores(explanation)

    def step_problems(self, examples: Examples) -> dict[str, Problem]:
        """What can be asked about the next step, by title."""
        return {}

    def other_conventions(self, examples: Examples) -> dict[str, dict[str, Value]]:
        """The settings that other courses take for granted. Each name completes “It is right …”."""
        return {}

    # Showing itself.

    @abstractmethod
    def summary(self, schema: Schema, classes: int) -> str:
        """A sentence on its size."""

    def displays(self, context: Context) -> list[Display[Any]]:
        """Its views on the Model page. Listing them must be quick."""
        return []

    def geometry(self, examples: Examples) -> Geometry:
        return Geometry()

    def companion(self) -> Self | None:
        """A second model whose borders are drawn faintly, such as the weights behind an average."""
        return None

    def sample(
        self, features: int, label: int | None, count: int, random: np.random.Generator
    ) -> tuple[Array, Array] | None:
        """A generative model draws labels, unless one is given, and items. An unused feature is NaN."""
        return None

    # In a file.

    def for_export(self) -> Self:
        """Without whatever only further training needs, which can give single items away."""
        return self

    def portable(self) -> Portable:
        """Its scores in a form that can be written as Python or as SQL."""
        raise InputError(f"This model {self.why_no_code}, so it cannot be written as code.")

    @abstractmethod
    def reveals(self, noun: str) -> list[str]:
        """Sentences on what its parameters tell of the training data, and above all of single items.

        `noun` is what one item is called. There is no default, since every model tells something.
        """

    def is_sound(self, features: int, classes: int) -> bool:
        """For a model from a file: whether those parts hold together that one trial prediction may miss."""
        return True

    def number(self, setting: str) -> float:
        return float(self.settings[setting])
