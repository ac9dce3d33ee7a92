"""An exercise as a page to print, with blanks or with its worked solution."""

from core.files.sharing import without_left_out
from core.files.templating import render
from core.training.experiment import Experiment
from core.views.exercises.posing import pose


def exercise_page(experiment: Experiment, solved: bool) -> str:
    experiment = without_left_out(experiment)
    assert experiment.exercise
    return render(
        "exercise.html",
        title=f"{'Solution' if solved else 'Exercise'}: {experiment.dataset.name}",
        note=experiment.note,
        posed=pose(experiment.setup(), experiment.exercise),
        solved=solved,
        credit=experiment.dataset.credit,
    )
