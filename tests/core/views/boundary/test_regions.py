import numpy as np
import pytest

from core.data.split import Part
from core.training.experiment import built_in, set_up
from core.training.frame import frame_at
from core.training.recipe import Recipe
from core.training.timeline import Timeline
from core.views.boundary.plane import ColumnPlane, on_columns
from core.views.boundary.probe import read
from core.views.boundary.regions import COARSEST, Window, regions
from core.views.boundary.scene import scene

AXES = ("x₁", "x₂")
WINDOW = Window(-4, 3, 0.02, 0.02, 400, 300)


def trained(data, model, **settings):
    recipe = Recipe(data=data, model=model, settings=settings)
    setup = set_up(built_in(recipe), recipe)
    timeline = Timeline.begin(setup).advanced(10**9)
    return timeline, frame_at(timeline, 10**9), ColumnPlane(AXES, setup.dataset.items.typical())


@pytest.mark.parametrize("model", ["naive-bayes", "logistic", "knn", "tree", "bayes-net"])
def test_refined_regions_are_those_of_judging_every_place(model):
    _, frame, plane = trained("spiral", model, classes=3)
    found = regions(frame.classifier, plane, WINDOW)
    down, across = np.indices(found.labels.shape).reshape(2, -1) * found.spacing
    everywhere = frame.classifier.predict(plane.items(WINDOW.to_plane(np.column_stack([across, down]))))
    assert not found.rough
    assert (found.labels.ravel() == everywhere.labels).mean() > 0.998


def test_a_linear_border_lies_within_a_tenth_of_a_pixel_of_z_equals_zero():
    _, frame, plane = trained("blobs", "perceptron")
    drawn = scene(frame, plane, WINDOW, 60)
    *w, bias = frame.model.weights[0]
    distances = (drawn.regions.borders.reshape(-1, 2) @ w + bias) / np.hypot(*w)
    assert len(distances) > 100
    assert np.abs(distances).max() < 0.1 * WINDOW.across
    assert drawn.arrows[0].weights == pytest.approx(w)
    assert drawn.regions.confidence is None


def test_with_no_time_the_regions_are_rough_but_whole():
    _, frame, plane = trained("moons", "knn")
    found = regions(frame.classifier, plane, WINDOW, seconds=0)
    assert found.spacing == COARSEST
    assert set(found.labels.ravel()) == {0, 1}


def test_the_ghost_is_the_border_before_a_mistake_and_only_then():
    timeline, _, plane = trained("blobs", "perceptron")
    mistake = timeline.model_at(5).next_mistake(timeline.setup.examples)
    before = scene(frame_at(timeline, mistake - 1), plane, WINDOW, 60)
    assert before.ghost is None
    assert np.array_equal(scene(frame_at(timeline, mistake), plane, WINDOW, 60).ghost, before.regions.borders)


def test_an_averaged_perceptron_stands_beside_its_raw_one():
    _, averaged, plane = trained("moons", "perceptron", averaged=True)
    _, raw, _ = trained("moons", "perceptron")
    assert np.array_equal(
        scene(averaged, plane, WINDOW, 60).raw, regions(raw.classifier, plane, WINDOW).borders
    )


def test_ellipses_are_each_class_s_mean_and_deviation():
    _, frame, plane = trained("blobs", "naive-bayes", classes=3)
    train, ellipses = frame.setup.train, scene(frame, plane, WINDOW, 60).ellipses
    assert len(ellipses) == 3
    for label, mean, deviation in ellipses:
        assert mean == pytest.approx(train.x[train.y == label].mean(axis=0))
        assert deviation == pytest.approx(train.x[train.y == label].std(axis=0))


def test_the_probe_s_neighbours_are_the_nearest_training_points():
    _, frame, plane = trained("moons", "knn")
    at, train = np.array([[0.313, 0.207]]), frame.setup.train
    nearest = train.rows[np.linalg.norm(train.x - at, axis=1).argsort()[:5]]
    assert read(frame, plane.features(frame.classifier, at)).neighbours.tolist() == nearest.tolist()


def test_no_test_point_is_placed():
    setup = trained("blobs", "baseline")[1].setup
    scatter = on_columns(setup.dataset, setup.split, AXES)
    assert set(scatter.rows) == set(range(len(setup.dataset))) - set(setup.split.rows(Part.TEST))
