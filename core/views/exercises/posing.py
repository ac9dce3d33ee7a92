"""An exercise as a student meets it: what is given, what is asked, and the lines that lead to the answer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted, listed, quoted
from core.base.frozen import replace
from core.base.settings import worded
from core.base.worksheet import Section, Worksheet, short
from core.data.dataset import Dataset
from core.data.items import Items, Table
from core.data.split import Split
from core.editing import typed
from core.models import abilities
from core.models.abilities import next_examples
from core.models.k_means import Start
from core.models.model import Model
from core.presenters import shown_settings
from core.presenters.problems import Problem, about_a_prediction, title_of
from core.training.exercise import Exercise
from core.training.frame import Frame
from core.training.preparation import Setup, prepare
from core.training.recipe import CUTOFF
from core.training.timeline import fit
from core.views.boundary.plane import same_columns
from core.views.exercises import k_means
from core.views.working import working

MOST_ITEMS, MOST_CLASSES = 2000, 10
_MOST_LISTED = 40


@dataclass(frozen=True, eq=False)
class Posed:
    problem: Problem
    givens: Worksheet
    variants: dict[str, Problem]
    """The same problem under other conventions, by a phrase that completes “That is right …”."""
    solution: Worksheet


def problems(setup: Setup, model: Model, item: Items | None) -> dict[str, Problem]:
    """Every problem that can be set about the next training step or the item's prediction, by key."""
    if (
        len(setup.train) > MOST_ITEMS
        or len(setup.dataset.classes) > MOST_CLASSES
        or (item and item.is_pictured)
    ):
        raise InputError(
            f"An exercise is worked by hand, so it takes a table or texts, with up to {MOST_ITEMS:,} "
            f"training items in {MOST_CLASSES} classes."
        )
    return _about_the_step(setup, model) | _about_the_item(setup, model, item)


def _about_the_step(setup: Setup, model: Model) -> dict[str, Problem]:
    over = model.finished or model.step >= model.plan(setup.examples).steps
    return {} if over else setup.presenter(model).step_problems()


def _about_the_item(setup: Setup, model: Model, item: Items | None) -> dict[str, Problem]:
    if item is None or (isinstance(item, Table) and not same_columns(item, setup.dataset.items)):
        return {}
    classifier = setup.classifier(model)
    explanation = classifier.explain(item, by_word=False)
    return about_a_prediction(
        explanation, setup.presenter(model).lines_to_scores(classifier.features(item), explanation)
    )


def _asked(exercise: Exercise, found: dict[str, Problem]) -> tuple[Problem, Section]:
    if not (problem := found.get(exercise.asks)):
        asked = quoted(title_of(exercise.asks).lower())
        raise InputError(
            f"This exercise asks for {asked}, which this data and recipe do not "
            "have. Undo the change, or end the exercise."
        )
    return problem, Section(
        "Solution", lines=[(line.worked,) for line in (*problem.working, *problem.answers)]
    )


def pose_k_means(dataset: Dataset, split: Split, exercise: Exercise) -> Posed:
    """Pose an exercise on k-means, whose data may have no classes and so no training setup."""
    run = k_means.run_by_hand(dataset, split, exercise.k_means or Start())
    problem, solved = _asked(exercise, k_means.problems(run) if run else {})
    assert run
    steps = range(1, 3 if exercise.asks == k_means.NEXT_CENTRES else len(run.titles))
    return Posed(
        problem, k_means.givens(run), {}, [solved, *(part for n in steps for part in run.working(n))]
    )


def pose(setup: Setup, exercise: Exercise) -> Posed:
    if exercise.k_means:
        return pose_k_means(setup.dataset, setup.split, exercise)
    model, item = fit(setup, exercise.step), exercise.item
    problem, solved = _asked(exercise, problems(setup, model, item))
    if exercise.asks in _about_the_step(setup, model) or item is None:
        after = model.learn(setup.examples, model.step + 1)
        subject, told = _next_step(setup, model), model.describe_step(setup.examples, after).worksheet()
        full = [section for section in told if not section.lines]  # the solution has its lines
    else:
        subject, full = _item(item), working(Frame(setup, setup.classifier(model)), item)
    givens = [
        *subject,
        *(setup.presenter(model).given() or _set_by_hand(setup)),
        *_data(setup, model),
        _recipe(setup, model),
    ]
    return Posed(problem, givens, dict(_variants(setup, model, exercise)), [solved, *full])


def _variants(setup: Setup, model: Model, exercise: Exercise) -> Iterator[tuple[str, Problem]]:
    """Yield the exercise as it comes out under each other textbook convention, with a phrase for that."""
    for phrase, settings in setup.presenter(model).other_conventions().items():
        if all(setup.settings[name] == value for name, value in settings.items()):
            continue
        own, other = setup, model
        with suppress(InputError):
            if setup.presenter(model).given():
                other = replace(model, settings=model.settings | settings)
            else:
                own = prepare(setup.dataset, setup.split, setup.recipe.with_settings(settings), setup)
                other = fit(own, exercise.step)
            if problem := problems(own, other, exercise.item).get(exercise.asks):
                yield phrase, problem


def _next_step(setup: Setup, model: Model) -> list[Section]:
    rows = [f"{setup.examples.row_number(each):,}" for each in next_examples(model, setup.examples).tolist()]
    which = (
        f"row {rows[0]}" if len(rows) == 1 else "rows " + listed(rows, 12).replace("“", "").replace("”", "")
    )
    return [Section("The step", lines=[(f"It learns from {which}.",)])] if rows else []


def _item(item: Items) -> list[Section]:
    columns = item.table.columns
    cells = [[typed.as_text(column.cell(0)) or "unobserved" for column in columns]] if columns else []
    text = [] if isinstance(item, Table) else [(item.summary(0),)]
    return [Section("The item", [column.name for column in columns], cells, text)]


def _set_by_hand(setup: Setup) -> list[Section]:
    if not setup.recipe.hand_set:
        return []
    slots = abilities.slots(setup.model_class, setup.examples, setup.settings, setup.recipe.hand_set)
    rows = [
        (
            slot.title,
            *(short(slots.entries[slot, y]) if (slot, y) in slots.entries else "" for y in slots.owners),
        )
        for slot in slots.rows
    ]
    return [Section("Set by hand", ("", *slots.owners), [row for row in rows if any(row[1:])])]


def _data(setup: Setup, model: Model) -> list[Section]:
    dataset, rows = setup.dataset, np.sort(setup.train.rows).tolist()
    if len(rows) > _MOST_LISTED or dataset.items.is_pictured:
        return [
            Section("Training data", notes=[f"Its {counted(len(rows), dataset.noun)} are on the Data page."])
        ]
    headers = typed.headers(dataset)
    cells = [
        (str(row + 1), *(typed.cell(dataset, row, j) or "" for j in range(len(headers)))) for row in rows
    ]
    plan = model.plan(setup.examples)
    partly = plan.per_pass == plan.steps > model.step and not setup.presenter(model).given()
    notes = [f"The model has learnt from only {counted(model.step, plan.unit)} so far."] * partly
    return [Section("Training data", ("row", *headers), cells, notes=notes)] * bool(rows)


def _recipe(setup: Setup, fitted: Model) -> Section:
    model, values, recipe = setup.model_class, setup.settings, setup.recipe
    in_effect = {**values, **setup.presenter(fitted).automatic_settings()}
    declared = (
        *shown_settings(model, values, "number" in setup.dataset.layout.columns.values()),
        *[CUTOFF] * bool(values["cutoff"]),
    )
    notes = [f"{each.label}: {worded(in_effect[each.name])}." for each in declared if each.applies(values)]
    notes += [
        f"{quoted(true)} called {quoted(said)} costs {short(cost)}." for true, said, cost in recipe.costs
    ]
    notes += [] if recipe.threshold is None else [f"Threshold: {short(recipe.threshold)}."]
    return Section(
        model.spec.title, notes=notes + ["Features are standardised."] * setup.extractor.standardises
    )
