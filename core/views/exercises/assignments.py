"""Gathers questions into an assignment, and makes each student's copy of it.

An assignment is a lesson whose stops hold numbered exercises. A question whose exercise has `practice` is
generated anew from each student's ID. No answer is ever saved, but those that a student types.
"""

import hashlib
import secrets
from collections.abc import Sequence

from core.base.errors import InputError
from core.base.formatting import listed, quoted
from core.base.frozen import replace
from core.data.dataset import NO_CLASS
from core.splitting.parts import placed, split
from core.training.assignment import LONGEST_NAME, Assignment
from core.training.experiment import Experiment, built_in
from core.training.preparation import Setup, prepare
from core.training.recipe import Recipe
from core.training.stop import MOST_STOPS, Stop
from core.training.timeline import fit
from core.views.exercises.posing import Posed, pose
from core.views.exercises.practice import SUBJECTS, practice


def gathered(title: str, questions: Sequence[Stop | str], hints: bool = True) -> Experiment:
    """Make the lecturer's file. Each question is a stop with an exercise, or a practice subject."""
    if not (title.strip() and 0 < len(questions) <= MOST_STOPS):
        raise InputError(f"An assignment needs a title, and from 1 to {MOST_STOPS} questions.")
    assignment = Assignment(title=title.strip(), key=secrets.token_hex(8), hints=hints)
    stops = []
    for number, question in enumerate(questions, 1):
        if isinstance(question, str):
            if question not in SUBJECTS:
                raise InputError(
                    f"{quoted(question)} is no subject. Choose from {listed(SUBJECTS, len(SUBJECTS))}."
                )
            note = f"{question}, with numbers that depend on your ID."
            stop = replace(_generated(assignment, number, question), note=note)
        else:
            stop = _own(number, question)
        stops.append(replace(stop, note=f"# Question {number}\n{stop.note}".strip()))
    return _assembled(assignment, stops)


def copy_for(assignment: Assignment, stops: Sequence[Stop], name: str, student_id: str) -> Experiment:
    """Make a student's copy. Answers stay, except those to questions that a new ID changes."""
    name, student_id = name.strip(), student_id.strip()
    if not (0 < len(name) <= LONGEST_NAME and 0 < len(student_id) <= LONGEST_NAME):
        raise InputError(f"Give both your name and your ID, each in at most {LONGEST_NAME} characters.")
    signed = replace(assignment, name=name, student_id=student_id)
    same_id = signed.student == assignment.student
    return _assembled(signed, [stop if same_id else as_set_for(signed, stop) for stop in stops])


def as_set_for(student: Assignment, stop: Stop) -> Stop:
    """The stop with this student's numbers, if its question varies. Otherwise it is returned as it is."""
    exercise = stop.as_written().exercise
    if not (exercise and exercise.question and exercise.practice):
        return stop
    return replace(_generated(student, exercise.question, exercise.practice[0]), note=stop.note)


def questions_of(stops: Sequence[Stop]) -> dict[int, Stop]:
    """The stops that are questions, by their numbers, which stay if stops are moved, added or removed."""
    return {stop.exercise.question: stop for stop in stops if stop.exercise and stop.exercise.question}


def stop_of(experiment: Experiment) -> Stop:
    dataset = experiment.dataset
    return Stop(
        note=experiment.note,
        recipe=experiment.pending or experiment.recipe,
        data=dataset.reclassed({}) if dataset.classes == (NO_CLASS,) else dataset,
        split=experiment.split,
        probe=experiment.probe,
        exercise=experiment.exercise,
        k_means=experiment.k_means,
    )


def experiment_at(stop: Stop) -> Experiment:
    """Train the model of a question's stop."""
    setup, pending = _setup_at(stop), stop.recipe if stop.exercise and stop.exercise.k_means else None
    shown = {name: getattr(stop, name) for name in ("note", "page", "probe", "exercise", "k_means")}
    return replace(Experiment.of(setup, fit(setup, stop.step)), pending=pending, **shown)


def posed_at(stop: Stop) -> Posed:
    assert stop.exercise
    return pose(_setup_at(stop), stop.exercise)


def _setup_at(stop: Stop) -> Setup:
    stop = _with_data(stop)
    dataset, recipe = stop.dataset, stop.recipe
    assert dataset is not None and stop.split
    if stop.exercise and stop.exercise.k_means:  # it needs no classes and no model, but a setup does
        dataset = dataset if dataset.classes else dataset.with_classes([NO_CLASS])
        recipe = Recipe(model="baseline", split=recipe.split)
    return prepare(dataset, stop.split, recipe.completed(dataset.kind))


def _with_data(stop: Stop) -> Stop:
    """The stop with its dataset and its split, which it may have left to its recipe."""
    dataset = built_in(stop.recipe) if stop.dataset is None else stop.dataset
    plan = stop.recipe.split_plan(dataset)
    return replace(
        stop, data=dataset, split=placed(dataset, stop.split, plan) if stop.split else split(dataset, plan)
    )


def _own(number: int, stop: Stop) -> Stop:
    """The lecturer's own exercise as a question, without anything typed into it."""
    if not stop.exercise:
        raise InputError(f"Question {number} has no exercise. Set one in the window, from the Lessons menu.")
    exercise = replace(stop.exercise, question=number, practice=None, answers={})
    stop = replace(
        _with_data(stop), exercise=exercise, page="Try", view={}, new_row={}, beside=None, original=None
    )
    try:
        posed_at(stop)
    except InputError as error:
        raise InputError(f"Question {number} cannot be set. {error}") from error
    return stop


def _generated(student: Assignment, number: int, subject: str) -> Stop:
    seed = f"{student.key} {number} {student.student}".encode("utf-8", "replace")
    made = practice(subject, int.from_bytes(hashlib.sha256(seed).digest()[:4]))
    assert made.exercise
    exercise = replace(made.exercise, question=number)
    return stop_of(replace(made, dataset=replace(made.dataset, name=subject), exercise=exercise))


def _assembled(assignment: Assignment, stops: Sequence[Stop]) -> Experiment:
    return replace(experiment_at(stops[0]), stops=tuple(stops), assignment=assignment)
