import numpy as np
import pytest
from pytest import approx
from sklearn.cluster import KMeans

from core.base.errors import InputError
from core.base.worksheet import markdown
from core.models.k_means import Start, k_means
from core.training.experiment import set_up
from core.views.boundary.groups import Cloud, Run
from tests.datasets import homework, matrix, table


def cloud_of(dataset, standardise=False):
    columns = tuple(dataset.layout.columns)
    split = set_up(dataset, homework("baseline")).split
    return Cloud.on_columns(dataset, split, columns, columns[:2], standardise)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_every_round_is_scikit_learns_whatever_the_labels(seed):
    random = np.random.default_rng(0)
    x, labels = random.normal(size=(200, 3)) * (1, 5, 20), random.integers(4, size=200)
    run = Run.of(cloud_of(matrix(x, labels), standardise=True), Start(4, seed))
    start, spread = run.path[0], x.std(axis=0)
    for rounds, centres in enumerate(run.path[1:4], 1):
        peer = KMeans(4, init=start / spread, n_init=1, max_iter=rounds, tol=0).fit(x / spread)
        assert centres == approx(peer.cluster_centers_ * spread)
    end = KMeans(4, init=start / spread, n_init=1, tol=0).fit(x / spread)
    assert run.stage(None).groups.tolist() == end.labels_.tolist()
    assert f"add up to {end.inertia_:.6g}." in markdown(run.stage(None).working)
    relabelled = Run.of(cloud_of(matrix(x, labels[::-1]), standardise=True), Start(4, seed))
    assert np.array_equal(relabelled.path, run.path)


def test_a_tie_goes_to_the_first_centre_and_an_empty_one_stays():
    path = k_means(np.array([[0.0], [1], [2]]), np.array([[0.0], [2], [9]]))
    assert path[-1].ravel().tolist() == [0.5, 2, 9]


def test_centres_are_typed_as_rows_or_as_points():
    cloud = cloud_of(table("ABA", a=[1, 2, 3], b=[4, 5, -6]))
    for text in ("1, 3", "Rows 1 and 3", "(1, 4), (3, −6)", "[1 4] [3.0; -6]"):
        assert cloud.typed_start(text).centres == ((1, 4), (3, -6))
    for text in ("", "0", "4", "(1)", "(1, 2), (3)", "(nan, 1)", "(1e999, 1)", "1 " * 11, "some"):
        with pytest.raises(InputError, match="Give up to 10 centres"):
            cloud.typed_start(text)
