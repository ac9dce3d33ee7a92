import numpy as np
import pytest

from core.base.progress import Cancelled, watching
from core.training.experiment import set_up
from core.training.frame import clearly_best, diagnosis
from core.training.recipe import Recipe
from core.training.timeline import Timeline, fit
from tests.datasets import homework, matrix, small_table


def noise(size, width):
    random = np.random.default_rng(0)
    return matrix(random.normal(size=(size, width)), random.integers(3, size=size))


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("perceptron", {"averaged": True, "passes": 20}),
        ("bandit", {"passes": 10}),
        ("logistic", {"solver": "gradient", "passes": 20}),
    ],
)
def test_keyframes_keep_to_their_budget_and_every_step_still_comes_back(model, settings):
    setup = set_up(noise(1000, 30), Recipe(model=model, settings=settings))
    timeline = Timeline.begin(setup, budget=8000)
    timeline = timeline.advanced(timeline.plan.steps)
    assert timeline.stride > timeline.plan.stride
    assert sum(keyframe.weights.nbytes for keyframe in timeline.keyframes) <= 8000
    for step in np.random.default_rng(0).integers(timeline.last_step, size=3).tolist():
        assert timeline.model_at(step).coefficients.tobytes() == fit(setup, step).coefficients.tobytes()


def test_bell_curves_come_back_bit_for_bit_across_blocks():
    setup = set_up(noise(9000, 3), homework("naive-bayes", shuffle=True))
    timeline = Timeline.begin(setup).advanced(9000)
    for step in (4095, 4096, 4097, 8999):
        replayed, straight = (model.likelihoods[0] for model in (timeline.model_at(step), fit(setup, step)))
        assert replayed.counts.tobytes() == straight.counts.tobytes()


def test_pausing_changes_neither_the_model_nor_the_curves():
    begun = paused = Timeline.begin(set_up(small_table(), Recipe(model="logistic")))
    while not paused.complete:
        paused = paused.advanced(paused.latest.step + 3, seconds=0)
    straight = begun.advanced(begun.plan.steps)
    assert paused.snapshots == straight.snapshots
    assert paused.latest.weights.tolist() == straight.latest.weights.tolist()
    assert begun.latest.step == 0


def test_curves_are_each_steps_own_figures():
    setup = set_up(small_table(), Recipe())
    timeline, sample = Timeline.begin(setup).advanced(5), setup.validation
    for taken in timeline.snapshots:
        verdicts = fit(setup, taken.step).predict(sample.x)
        assert taken.accuracy[1] == (verdicts.labels == sample.y).mean()
        chances = verdicts.probabilities[np.arange(len(sample)), sample.y]
        assert taken.log_likelihood[1] == pytest.approx(np.log(chances).mean())
    assert timeline.best.accuracy[1] == max(taken.accuracy[1] for taken in timeline.snapshots)
    assert timeline.baseline == pytest.approx(1 / 3)


def test_the_last_figures_are_measured_on_whole_parts():
    setup = set_up(noise(6000, 2), Recipe(model="naive-bayes"))
    timeline = Timeline.begin(setup).advanced(6000)
    assert len(timeline.samples[0]) < len(setup.train)
    right = timeline.latest.predict(setup.train.x).labels == setup.train.y
    assert timeline.snapshots[-1].accuracy[0] == right.mean()


def test_the_best_step_stands_out_only_where_training_on_did_harm():
    def runs(model, seeds, **settings):
        for seed in range(seeds):
            random = np.random.default_rng(seed)
            x = random.normal(size=(1500, 4))
            dataset = matrix(x, x[:, 0] + random.normal(0, 1, len(x)) > 0)
            recipe = Recipe(model=model, settings=settings, split=(20, 80, 0))
            yield Timeline.begin(set_up(dataset, recipe)).advanced(10_000)

    converged = list(runs("logistic", 8))
    assert sum(run.best.chosen[1] > run.snapshots[-1].chosen[1] for run in converged) >= 4
    assert not any(map(clearly_best, converged))
    (overgrown,) = runs("tree", 1, depth=30)
    assert clearly_best(overgrown).step == overgrown.best.step < overgrown.last_step


def test_overfitting_is_named_only_where_it_happens():
    def note(dataset):
        return diagnosis(Timeline.begin(set_up(dataset, Recipe(model="tree"))).advanced(1000))

    assert "Overfitting" in note(noise(300, 5))
    assert "Overfitting" not in note(matrix(np.arange(300.0)[:, None] % 3, np.arange(300) % 3))


def test_a_watcher_can_cancel_training():
    def cancel(activity, fraction):
        raise Cancelled

    setup = set_up(small_table(), Recipe(model="perceptron"))
    with watching(cancel), pytest.raises(Cancelled):
        fit(setup)
