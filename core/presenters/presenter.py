"""The interface between a model and the pages, which therefore never ask which model they hold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from core.base.formatting import counted
from core.base.frozen import Array, Matrix
from core.base.settings import Setting, Settings, Value
from core.base.worksheet import Section, short
from core.models.examples import Examples
from core.models.explanation import Explanation
from core.models.model import Model
from core.presenters.displays import Curve, Display, Geometry, Written
from core.presenters.prediction import decision, sum_of_terms
from core.presenters.problems import Problem, WorkedLine, summed_scores

M = TypeVar("M", bound=Model)

DISCRIMINATIVE = "is discriminative: it learns which class an item has, not what a class’s items look like"
KEEPS_EXAMPLES = "predicts by comparing an item with training examples that it keeps"
_MOST_ROWS, _MOST_COLUMNS = 200, 12


@dataclass(frozen=True, eq=False)
class Presenter(Generic[M]):
    """Turns a model into the text, tables and diagrams that pages show.

    This class uses only the `Model` interface, so it works for any model. A subclass overrides what it can
    show better, and is listed in `core.presenters.PRESENTERS`.

    Args:
        model: The model, at the step being shown.
        examples: The training part. For an exported model it is empty, but has the classes and the schema.
        standardised: Whether the features were standardised.
        untrained: Returns the same model at step 0.

    >>> from core.models.baseline import Baseline
    >>> from core.models.model import Schema
    >>> schema = Schema((), np.zeros(0, np.int8))
    >>> examples = Examples(np.zeros((3, 0)), np.array([0, 1, 1]), ("no", "yes"), schema)
    >>> untrained = Baseline.start(examples, {})
    >>> presenter = Presenter(untrained.learn(examples, 3), examples, False, lambda: untrained)
    >>> presenter.summary()
    '2 parameters.'
    >>> presenter.displays()[0].make().sections[0].rows
    [('row 1', '1'), ('row 2', '2')]
    """

    model: M
    examples: Examples
    standardised: bool
    untrained: Callable[[], M]

    notations: ClassVar[dict[str, tuple[str, str]]] = {}
    """The ways in which `working` can be written, each with a title and a tooltip. Empty if there is one."""
    number_note: ClassVar[str] = ""
    """A note for the Data page on how the model reads numeric columns, where that could surprise."""
    why_no_samples: ClassVar[str] = "cannot draw items"
    """Why a model that is not `Generative` has no samples. It completes “This model …”."""
    why_no_code: ClassVar[str] = "does not give its scores as plain numbers"
    """Why a model that is not `Exportable` cannot be written as code. It completes “This model …”."""

    # Before there is a model.

    @classmethod
    def formula(cls, settings: Settings, classes: int) -> str:
        """The prediction rule for this many classes, in the notation of `core.models.expression`."""
        return "ŷ = argmax_y z_y"

    @classmethod
    def shows_setting(cls, setting: Setting, settings: Settings, real_numbers: bool) -> bool:
        """Whether a setting is worth showing, given the others and whether any feature is a real number."""
        return True

    # The model as a whole.

    def summary(self) -> str:
        """One sentence on the model's size."""
        return f"{counted(sum(map(np.size, self.model.parameters().values())), 'parameter')}."

    def displays(self) -> list[Display[Any]]:
        """The views on the Model page. Listing them must be quick, so slow work goes in `Display.make`."""

        def tables() -> Written:
            return Written("Parameters", [_array_table(*pair) for pair in self.model.parameters().items()])

        return [Display("Parameters", "The numbers that the model has learnt.", Written, tables)]

    def geometry(self) -> Geometry:
        """What the Boundary page draws over the decision regions."""
        return Geometry()

    def curves(self) -> dict[Curve, float]:
        """The present value of each extra figure that the training strip can plot for this model."""
        return {}

    def outcome(self) -> str:
        """For a model at the end of its run, a sentence on whether it converged. It may be empty."""
        return ""

    # One prediction.

    def working(self, x: Matrix, explanation: Explanation, notation: str) -> list[Section]:
        """Write out one item's prediction in full.

        Args:
            x: The item's features, as a matrix of one row.
            explanation: The item's scores and their terms.
            notation: A key of `notations`, or an empty string.
        """
        return [sum_of_terms(explanation), decision(explanation)]

    # Exercises.

    def given(self) -> list[Section]:
        """Tables of the parameters that an exercise gives the student. Empty if the data implies them."""
        return []

    def lines_to_scores(self, x: Matrix, explanation: Explanation) -> list[WorkedLine]:
        """The lines that a student works out to get from one item's features to its scores."""
        return summed_scores(explanation)

    def step_problems(self) -> dict[str, Problem]:
        """The questions that an exercise can ask about the next training step, by title."""
        return {}

    def automatic_settings(self) -> dict[str, str]:
        """What the model chose for each setting that may be left at "auto", in words."""
        return {}

    def other_conventions(self) -> dict[str, dict[str, Value]]:
        """Settings that other courses assume, so that marking can recognise an answer made under them.

        Each key completes the sentence “It is right …”.
        """
        return {}

    def example_name(self, example: int, otherwise: str) -> str:
        """Name a training example by its row on the Data page, or `otherwise` if the data is not at hand."""
        return f"row {self.examples.row_number(example):,}" if len(self.examples) else otherwise


def _array_table(name: str, values: Array) -> Section:
    """The first rows and columns of an array as a numbered table. A wide array is transposed."""
    matrix = np.reshape(values, (len(np.atleast_1d(values)), -1)) if np.size(values) else np.zeros((0, 0))
    matrix = matrix.T if matrix.shape[1] > len(matrix) else matrix
    shown = matrix[:_MOST_ROWS, :_MOST_COLUMNS]
    columns = [f"column {j + 1}" for j in range(shown.shape[1])] if shown.shape[1] > 1 else ["value"]
    rows = [(f"row {row + 1}", *map(short, numbers)) for row, numbers in enumerate(shown)]
    notes = [f"These are {shown.size:,} of its {matrix.size:,} numbers."] if shown.size < matrix.size else []
    return Section(name, (name, *columns), rows, notes=notes)
