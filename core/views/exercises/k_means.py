"""Exercises on k-means, which need points but no classes and no model."""

from core.base.worksheet import Section
from core.data.dataset import Dataset
from core.data.split import Split
from core.models.expression import LONGEST_VECTOR
from core.models.k_means import Start
from core.presenters.problems import Problem, WorkedLine
from core.training.exercise import Exercise
from core.views.boundary.groups import MOST_LISTED, Cloud, Run, centre_name, point
from core.views.boundary.plane import number_columns

NEXT_CENTRES, FINAL_CENTRES = "next-centres", "final-centres"


def run_by_hand(dataset: Dataset, split: Split, start: Start) -> Run | None:
    """The run on every number column as it stands, or None if that is too much to do with a pencil."""
    columns = tuple(number_columns(dataset))
    if not (0 < len(columns) <= LONGEST_VECTOR and 0 < len(dataset) + len(dataset.unlabelled) <= MOST_LISTED):
        return None
    return Run.of(Cloud.on_columns(dataset, split, columns, columns[:2], standardise=False), start)


def exercises(dataset: Dataset, split: Split, start: Start | None) -> dict[str, Exercise]:
    """What can be asked about this run, by key. Each exercise holds the centres themselves, not a seed."""
    run = run_by_hand(dataset, split, start or Start())
    if not run:
        return {}
    return {asks: Exercise(asks=asks, k_means=run.cloud.starting_at(run.path[0])) for asks in problems(run)}


def problems(run: Run) -> dict[str, Problem]:
    def groups(round_: int) -> WorkedLine:
        numbers = (run.groups(2 * round_)[run.fitted] + 1).tolist()
        name = f"each row’s centre in round {round_}"
        rule = "each row takes the number of its nearest centre"
        return WorkedLine(name, tuple(numbers), f"{name} = {numbers}", rule=rule)

    def centres(round_: int, words: str) -> list[WorkedLine]:
        rule = "a centre moves to the mean of the rows that are nearest to it"
        rule += ", again and again until no row changes its centre" * (words == "final")
        return [
            WorkedLine(
                f"{words} {centre_name(k)}",
                tuple(centre.tolist()),
                f"{words} {run.mean_line(round_, k)}",
                rule=rule,
            )
            for k, centre in enumerate(run.path[round_])
        ]

    # A line for each round would give away how many there are.
    first = [groups(1), *centres(1, "next")]
    return {
        NEXT_CENTRES: Problem("Work out the centres after one round of k-means.", first[:1], first[1:]),
        FINAL_CENTRES: Problem("Run k-means to its end.", first, centres(len(run.path) - 1, "final")),
    }


def givens(run: Run) -> list[Section]:
    rows = zip(run.cloud.scatter.rows[run.fitted], run.cloud.x[run.fitted], strict=True)
    centres = [(f"{centre_name(k)} = {point(centre)}",) for k, centre in enumerate(run.path[0])]
    return [
        Section("Points", ("row", "point"), [(str(row + 1), point(x)) for row, x in rows]),
        Section(
            "Starting centres", lines=centres, notes=["Distances are Euclidean. A tie goes to the first."]
        ),
    ]
