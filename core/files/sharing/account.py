"""The one account of what an output reveals. The window shows it first, and the commands print it."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from core.base.formatting import counted
from core.base.frozen import memoised, replace
from core.data.columns import Number
from core.data.items import KINDS
from core.data.split import Part
from core.evaluation.scoring import evaluate
from core.features.encoded import Encoded
from core.features.table import Columns
from core.features.text.bags import Bag
from core.features.text.cues import Cues
from core.files.sharing.rare import holder_noun, rare_in
from core.files.sharing.transform import shared, withholds
from core.training.experiment import Experiment
from core.views.contributions import average_of


class Output(Enum):
    MODEL = auto()
    PYTHON = auto()
    SQL = auto()
    REPORT = auto()
    RUN_PAGE = auto()
    ANIMATION = auto()
    EXERCISE = auto()

    @property
    def uses_the_playhead(self) -> bool:
        """Whether it holds the model at one step. A run has them all, and an exercise has its own."""
        return self in (Output.MODEL, Output.PYTHON, Output.SQL, Output.REPORT)


class Account(NamedTuple):
    holds: list[str]
    """Sentences on what the output tells of the data, the most revealing first."""
    left_out: str
    """What the model knows and the output withholds, with the cost of that. Empty if there is nothing."""

    @property
    def sentences(self) -> list[str]:
        return [*self.holds, self.left_out] if self.left_out else self.holds


def account(experiment: Experiment, output: Output, keep_rare: bool = False) -> Account:
    """Describe what an output would reveal of the data. It may train the model again, and so be slow."""
    rare, holds, left_out = rare_in(experiment), [], ""
    lone = f"{rare} that only one {holder_noun(experiment)} in training holds"
    lone += " (quotations aside)" if rare.has_quotations else ""
    if output is Output.EXERCISE:  # its items are the very thing that it is meant to show
        holds.append(_of_an_exercise(experiment))
    elif rare.known and not withholds(experiment, keep_rare):
        holds.append(f"{'Any of the ' if output is Output.REPORT else ''}{lone}, which could name a person.")
    elif rare.known:
        # A report gives the figures of the experiment's own model.
        left_out = f"Left out: {lone}." + ("" if output is Output.REPORT else f" {_cost(experiment)}")
    if output is Output.REPORT and experiment.dataset.kind == "photo" and not experiment.exported:
        if keep_rare:
            holds.append("Up to four photographs themselves, which could show a person or a place.")
        else:
            left_out = "Left out: the photographs themselves. Only their maps are drawn."
    if output in (Output.MODEL, Output.PYTHON, Output.SQL):
        holds += _of_a_model(shared(experiment, keep_rare).experiment, output, bool(left_out))
    else:
        holds += _of_a_page(experiment, output)
    if experiment.note and output not in (Output.PYTHON, Output.SQL, Output.ANIMATION):
        holds.append("The experiment’s note.")
    return Account(holds, left_out)


@memoised
def _cost(experiment: Experiment) -> str:
    """A sentence on what leaving out the rare words and categories does to the validation metric."""
    said, metric = "The model is trained again without them", experiment.recipe.chosen_metric
    if not len(shared(experiment).experiment.classifier.extractor.measured):
        return "The model knows nothing else, so without them it gives every item the same class."
    if not len(experiment.split.rows(Part.VALIDATION)):
        return f"{said}. There is no validation part to score it on."
    both = (experiment, replace(experiment, classifier=shared(experiment).experiment.classifier))
    own, without = (metric.write(metric(evaluate(each).marked)) for each in both)
    figure = f"still {own}" if without == own else f"{without}, against {own} with them"
    return f"{said}, and its validation {metric.noun} is {figure}."


def _of_a_model(experiment: Experiment, output: Output, is_pruned: bool) -> Iterator[str]:
    data, classifier = experiment.dataset, experiment.classifier
    groups = classifier.extractor.groups
    yield from classifier.model.reveals(data.noun)
    yield from _of_vectors(experiment)
    if classifier.extractor.meaning or data.kind == "photo":
        yield f"The mean of the training {data.noun}s’ vectors."
    if vocabulary := {term for group in groups if isinstance(group, Bag) for term in group.vocabulary}:
        which = f" that several {data.noun}s hold" if is_pruned else ""
        size = counted(len(vocabulary), "term")
        yield f"The training vocabulary ({size}), which can include names and numbers{which}."
    if any(isinstance(group, Cues) and (group.sent or group.listed) for group in groups):
        yield "A hash of each known sender’s address, against which a guessed address can be checked."
    if data.layout.columns:
        categories = (
            ", and the categories that the model knows" if classifier.extractor.known_categories else ""
        )
        yield f"The names of the columns{categories}."
    if output is not Output.SQL and any(isinstance(group, Columns) and group.ranges for group in groups):
        yield "The least and the greatest training value of each number column."
    elif any(isinstance(own, Number) and own.unit == "%" for own in classifier.layout.types.values()):
        yield "The least and the greatest training value of each column of percentages."
    if any(feature.scale for feature in classifier.extractor.column_features.values()):
        yield "The first and the last date of each date column in training."
    if experiment.recipe.hand_set:
        yield "The parameters that were set by hand, under their names."
    if output is not Output.MODEL:
        yield "The name of each class."
        return
    if average := average_of(classifier):
        typical = ", and its median or commonest category there" if average.typical else ""
        yield f"Each column’s mean contribution to the scores in training{typical}."
    if data.conventions.rename:
        yield "The names that classes had before they were renamed or left out."
    yield "The recipe, the data’s name, and each class’s name and size."


def _of_vectors(experiment: Experiment) -> Iterator[str]:
    noun = experiment.dataset.noun
    for group in experiment.classifier.extractor.groups:
        if isinstance(group, Encoded):
            even = ", even its rare words," if group.kind == "text" else ""
            yield (
                f"Where that gives one {noun}’s features, they include its vector from the “{group.name}” "
                f"encoder. Much of the {noun}{even} can be recovered from its vector."
            )


def _of_an_exercise(experiment: Experiment) -> str:
    if experiment.assignment:
        return (
            "Any student’s name and ID, and each question with its note and the data that fits on the page."
        )
    noun = experiment.dataset.noun
    return f"The {noun} that it asks about and, if they fit on the page, all training {noun}s in full."


def _of_a_page(experiment: Experiment, output: Output) -> Iterator[str]:
    data, noun = experiment.dataset, experiment.dataset.noun
    shown_of_items = {KINDS[group.kind].evidence for group in experiment.classifier.extractor.groups}
    values = " and ".join(sorted(shown_of_items, reverse=True))
    if output is Output.REPORT and not experiment.exported:
        yield f"Up to four {noun}s, by number, each with its class and the {values} that decided its verdict."
        if data.kind == "table" and list(data.layout.columns.values()).count("number") > 1:
            yield f"A plot of the {noun}s, from which each one’s class and two of its values can be read."
        if not data.items.is_pictured:
            yield "The effect of the leading columns or words, with their commonest categories or ranges."
        yield "The model’s figures and curves, the names of the columns, and notes on how the data was read."
    elif output in (Output.RUN_PAGE, Output.ANIMATION):
        shown = "arithmetic" if output is Output.RUN_PAGE else "sentence"
        yield f"Each step’s {shown}, which can give one {noun}’s number, its class and its {values}."
        yield from _of_vectors(experiment) if output is Output.RUN_PAGE else ()
        yield f"A plot of the {noun}s, coloured by class, and the training curves."
    yield (
        "The names of the classes."
        if output is Output.ANIMATION
        else "The recipe, the data’s name, and the classes."
    )
