"""`perceptory.steps`, and the steps and arrows of a run's GIF."""

import re

import numpy as np
import pytest

import perceptory
from core.files.run import Run
from core.models import MODELS

POINTS, SIGNS = [(1, 2), (4, 3), (2, 1), (3, 5), (1, 4), (5, 1)], [-1, 1, -1, 1, -1, 1]


@pytest.fixture(scope="module")
def perceptron():
    data = perceptory.from_items(POINTS, SIGNS)
    recipe = {"positive": 1, "settings": {"passes": 50}, "split": (100, 0, 0), "textbook": True}
    return perceptory.train(data, model="perceptron", **recipe)


def by_hand(count):
    """The weights after each step, with the bias last, and whether that step was a mistake."""
    w = np.zeros(3)
    for step in range(count):
        f, y = np.array([*POINTS[step % 6], 1]), SIGNS[step % 6]
        mistake = (1 if w @ f >= 0 else -1) != y
        w = w + mistake * y * f
        yield w.tolist(), mistake


def test_the_steps_are_those_of_the_lectures_rule_in_any_order(perceptron):
    run = perceptory.steps(perceptron)
    expected = list(by_hand(len(run)))
    for place in [3, -1, 0, *range(len(run))]:
        assert (run[place].parameters["weights"][0].tolist(), run[place].changed) == expected[place]
    assert [step.number for step in run[4:0:-2]] == [5, 3]
    assert "mistake" in run[1].text.splitlines()[0] and "[0, 3, 1]" in run[1].text
    assert perceptory.explain(run[1].experiment, [2, 2]).scores["1"] == 0 + 3 * 2 + 1 * 2
    with pytest.raises(IndexError):
        run[len(run)]


@pytest.mark.parametrize("model", MODELS)
def test_the_last_step_holds_the_trained_model(model):
    experiment = perceptory.train("blobs", model=model, settings={"size": 40})
    last = perceptory.steps(experiment)[-1]
    assert last.text and last.parameters and last.changed in (True, False)
    assert perceptory.predict(last.experiment, POINTS) == perceptory.predict(experiment, POINTS)


def test_a_steps_experiment_is_saved_at_that_step(perceptron, tmp_path):
    perceptory.save(perceptory.steps(perceptron)[1].experiment, tmp_path / "early.perceptory")
    run = perceptory.steps(perceptory.open_saved(tmp_path / "early.perceptory"))
    assert [step.parameters["weights"].tolist() for step in run] == [[[-1, -2, -1]], [[3, 1, 0]]]


def test_an_exported_model_has_no_steps(perceptron, tmp_path):
    perceptory.export_model(perceptron, tmp_path / "model.perceptory")
    with pytest.raises(perceptory.InputError, match="not exported"):
        perceptory.steps(perceptory.open_saved(tmp_path / "model.perceptory"))


def test_a_gif_can_keep_only_the_mistakes_between_the_start_and_the_end(perceptron):
    run = Run.of(perceptron, [])
    last = run.timeline.last_step
    mistakes = [step for step, (_, mistake) in enumerate(by_hand(last), 1) if mistake]
    assert run.changes(100) == [0, *mistakes, last]
    assert 4 < len(few := run.changes(5)) <= 7 and set(few) < {0, *mistakes, last}


def test_a_slides_arrow_points_up_the_slope_of_the_score_and_stays_in_the_chart(perceptron):
    run = Run.of(perceptron, [])
    window, steps = run.chart.window, run.changes(100)[1:]
    weights = [w for w, _ in by_hand(steps[-1])]
    for step, slide in zip(steps, run.slides(steps), strict=True):
        ends = np.array(re.findall(r"-?[\d.]+", slide.overlay[0].attributes["d"])[:4], float).reshape(2, 2)
        slope = np.multiply(weights[step - 1][:2], (window.across, -window.down))
        shaft = ends[1] - ends[0]
        assert shaft / np.hypot(*shaft) == pytest.approx(slope / np.hypot(*slope), abs=0.01)
        assert (ends >= (56, 30)).all() and (ends <= (56 + window.width, 30 + window.height)).all()
