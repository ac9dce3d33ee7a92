"""The interface of every model. A new model can import all that it needs from here.

Optional abilities are the protocols in `core.models.abilities`, and what pages draw is in `core.presenters`.
"""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from core.base.frozen import Array, Frozen, Matrix
from core.base.settings import Setting, Settings, Value
from core.features.conversions import InputForm
from core.features.group import Schema
from core.models.examples import Examples
from core.models.expression import Quantity
from core.models.scores import ScoreKind, Verdicts
from core.models.spec import Spec
from core.models.step import Step, Update
from core.models.terms import Terms

__all__ = [
    "Examples", "InputForm", "Model", "Plan", "Quantity", "Schema", "ScoreKind", "Setting", "Settings",
    "Spec", "Step", "Terms", "Update", "Verdicts",
]  # fmt: skip


@dataclass(frozen=True)
class Plan:
    """The length and cost of a training run.

    Args:
        steps: Number of steps in the run.
        unit: Name of one training step, such as "batch".
        per_pass: Steps in one pass over the examples, or 0 if the model does not train in passes.
        stride: Number of steps that can be replayed in a few milliseconds. The timeline keeps a copy of the
            model this often, unless the model is `Rewindable`.
        open_ended: Whether `steps` is only an upper bound, which the run seldom reaches.
        scoring_cost: Time to predict an item, as a multiple of a linear model's.
    """

    steps: int
    unit: str
    per_pass: int = 0
    stride: int = 1
    open_ended: bool = False
    scoring_cost: float = 1


class Model(Frozen, tag_field="model", kw_only=True):
    """A classifier at one step of its training. It is immutable: `learn` returns a new model.

    A subclass is tagged with its name, and keeps what it learns in fields, which are saved as they are.

    Attributes:
        spec: The model's names and hyperparameters.
        settings: The value of each hyperparameter, by name.
        positive: With two classes, the index of the one that counts as +1.
        step: Number of training steps taken.
        finished: Whether training has stopped early, because no further step would change anything.

    >>> import numpy as np
    >>> from core.models.linear.perceptron import Perceptron
    >>> schema = Schema(("size",), np.zeros(1, np.int8))
    >>> examples = Examples(np.array([[-1.0], [2.0]]), np.array([0, 1]), ("small", "large"), schema)
    >>> untrained = Perceptron.start(examples, Perceptron.spec.resolved({"bias": False, "passes": 3}))
    >>> untrained.plan(examples).steps
    6
    >>> model = untrained.learn(examples, until=1)
    >>> untrained.describe_step(examples, model).updates[0].symbols()
    'w ← w + y* f(x)'
    >>> model.predict(np.array([[-3.0], [5.0]])).labels.tolist()
    [0, 1]
    >>> model.terms(np.array([[5.0]]), schema).scores.tolist()
    [[0.0, 5.0]]
    """

    spec: ClassVar[Spec]

    settings: dict[str, Value] = {}
    positive: int = 1
    step: int = 0
    finished: bool = False

    @classmethod
    def input_form(cls, settings: Settings) -> InputForm:
        """The form in which the model wants its features. By default: numbers on one scale, none missing."""
        return InputForm("numbers", comparable=True)

    @classmethod
    @abstractmethod
    def start(cls, examples: Examples, settings: Settings) -> Self:
        """Build the untrained model, at step 0. Pass `base_fields(examples, settings)` to the constructor.

        Args:
            examples: The training part, in the form that `input_form` asked for.
            settings: All the settings of the experiment, this model's among them.
        """

    @abstractmethod
    def plan(self, examples: Examples) -> Plan:
        """How many steps a whole training run on these examples takes, and what one step is."""

    @abstractmethod
    def learn(self, examples: Examples, until: int) -> Self:
        """Train on from the present step, and return the new model.

        Training in several calls must give exactly the same bits as training in one, since rewinding replays
        a run. So take the order of the examples and every random seed from `examples`.

        Args:
            examples: The same examples that `start` was given.
            until: The step to stop at. A model that stops earlier sets `finished`.
        """

    @abstractmethod
    def predict(self, x: Matrix) -> Verdicts:
        """Score every class for each row of `x`, which is items × features. Return `verdicts(scores)`."""

    @abstractmethod
    def terms(self, x: Matrix, schema: Schema) -> Terms:
        """Break one item's scores into named terms that add up to them exactly.

        Args:
            x: The item's features, as a matrix of one row.
            schema: The names and types of the features.
        """

    @abstractmethod
    def parameters(self) -> dict[str, Array]:
        """The learnt arrays that predictions depend on, under the names that a step's updates use."""

    @abstractmethod
    def describe_step(self, examples: Examples, after: Self) -> Step:
        """Write out the next training step as arithmetic, which turns `parameters()` into those of `after`.

        Args:
            examples: The training part.
            after: The model one step later.
        """

    @abstractmethod
    def reveals(self, noun: str) -> list[str]:
        """Sentences on what an exported copy discloses of the training data, and above all of single items.

        There is no default, since every model discloses something.

        Args:
            noun: What one item is called, such as "message".
        """

    def is_sound(self, features: int, classes: int) -> bool:
        """Check a model read from a file for damage that one trial prediction would miss.

        Args:
            features: The number of features that the model should read.
            classes: The number of classes that it should score.
        """
        return True

    # Conveniences for subclasses, which need not be overridden.

    @classmethod
    def base_fields(cls, examples: Examples, settings: Settings) -> dict[str, Any]:
        """The constructor's keyword arguments `settings` and `positive`, for a model at step 0."""
        return {"settings": cls.spec.resolved(settings), "positive": examples.positive}

    def verdicts(self, scores: Array, labels: Array | None = None) -> Verdicts:
        """Add probabilities to scores (items × classes). The highest score wins, unless `labels` is given."""
        return Verdicts.of(self.spec.score_kind, scores, self.positive, labels)

    def number(self, setting: str) -> float:
        """The value of a numeric setting."""
        return float(self.settings[setting])
