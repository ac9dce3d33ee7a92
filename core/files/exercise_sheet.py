"""An exercise or a whole assignment as a page to print, with blanks or with worked solutions."""

from core.files.sharing import without_left_out
from core.files.templating import render
from core.training.assignment import FOR_HOMEWORK
from core.training.experiment import Experiment
from core.views.exercises.assignments import experiment_at, questions_of
from core.views.exercises.posing import Posed, pose


def exercise_page(experiment: Experiment, solved: bool) -> str:
    if assignment := experiment.assignment:
        title = f"Solutions: {assignment.title}" if solved else assignment.title
        stops = questions_of([stop.as_written() for stop in experiment.stops]).values()
        questions = [
            # Without an ID, a question that varies has no numbers yet.
            (stop.note, None, "")
            if stop.exercise and stop.exercise.practice and not assignment.student
            else _question(experiment_at(stop))
            for stop in stops
        ]
    else:
        title = f"{'Solution' if solved else 'Exercise'}: {experiment.dataset.name}"
        questions = [_question(experiment)]
    shown = {"title": title, "questions": questions, "assignment": assignment, "solved": solved}
    return render("exercise.html", caution=FOR_HOMEWORK, **shown)


def _question(experiment: Experiment) -> tuple[str, Posed | None, str]:
    """An exercise's note, what it poses, and the credit for its data."""
    experiment = without_left_out(experiment)
    assert experiment.exercise
    return experiment.note, pose(experiment.setup(), experiment.exercise), experiment.dataset.credit
