"""Every lesson opens, and what its note claims is computed here."""

from functools import cache

import numpy as np
import pytest

from core.base.frozen import replace
from core.base.worksheet import markdown
from core.data.split import Part
from core.editing.changes import appended
from core.evaluation.scoring import evaluate
from core.files.lessons import lessons
from core.training.experiment import set_up, train
from core.training.frame import Frame, frame_at
from core.training.preparation import prepare
from core.training.timeline import Timeline, fit
from core.views.boundary.groups import find_groups
from core.views.parameters import sampling
from core.views.text.word_table import word_table
from core.views.working import working
from tests.datasets import messages, rows, texts
from tests.frames import displayed

LESSONS = {lesson.name: lesson for lesson in lessons()}


@cache
def opened(name):
    return LESSONS[name].open()


def claims(name, *phrases):
    """The lesson, whose note must still say what the test goes on to check."""
    for phrase in phrases:
        assert phrase in opened(name).note
    return opened(name)


def tried(lesson, settings=None, **changes):
    return train(lesson.dataset, lesson.recipe.changed(**changes).with_settings(settings or {}))


def frame(lesson):
    return Frame(prepare(lesson.dataset, lesson.split, lesson.recipe), lesson.classifier)


def run(lesson):
    return Timeline.begin(frame(lesson).setup).advanced(10**9)


def written(lesson, notation="products", item=None):
    return markdown(working(frame(lesson), item or lesson.probe, notation))


def chance(lesson, label, item=None):
    verdicts = lesson.classifier.predict(item or lesson.probe)
    return verdicts.probabilities[0, lesson.dataset.classes.index(label)]


def accuracy(lesson, part=Part.VALIDATION):
    return evaluate(lesson, part).metrics.accuracy


def estimates(lesson):
    own = displayed(frame(lesson), "Tables")
    found = (own.estimate(*place) for place in np.ndindex(own.probabilities.shape))
    return {estimate.name: estimate for estimate in found}


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_has_its_own_test_and_retrains_to_what_was_saved(name):
    assert f"test_{name.replace('-', '_')}" in globals()
    lesson, setup = opened(name), frame(opened(name)).setup
    again = setup.classifier(fit(setup, lesson.classifier.model.step))
    items = lesson.probe or lesson.dataset.items
    assert again.predict(items).scores == pytest.approx(lesson.classifier.predict(items).scores)
    assert not setup.by_hand[1]


def test_bayes_rule():
    sums = ("0.4 × 0.1 × 0.12 = 0.0048", "0.6 × 0.7 × 0.07 = 0.0294", "0.0342", "0.1404")
    lesson = claims("bayes-rule", *sums, "0.007 and 0.993", "0.6202")
    assert all(line in written(lesson) for line in sums)
    hand_set = lesson.recipe.hand_set
    misprint = {"yes": {"spam": 0.12, "safe": 0.007}, "no": {"spam": 0.88, "safe": 0.993}}
    other = tried(lesson, hand_set=replace(hand_set, tables=hand_set.tables | {"has a link": misprint}))
    assert round(chance(other, "spam", lesson.probe), 4) == 0.6202


def test_counting():
    lesson = claims("counting", "P(FREE = 0 | safe) = 1/2", "0.250", "0.400", "0.372")
    assert str(estimates(lesson)["P(FREE = 0 | safe)"].exact) == "1/2"
    variants = (lesson, tried(lesson, {"k": 1}), tried(lesson, {"k": 1, "smooth-prior": True}))
    assert [round(chance(own, "spam", lesson.probe), 3) for own in variants] == [0.25, 0.4, 0.372]


def test_maximum_likelihood():
    lesson = claims("maximum-likelihood", "θ²(1 − θ)", "2/3", "3/5", "102/203")
    prior, theta = estimates(lesson)["P(spam)"], np.linspace(0, 1, 301)
    assert prior.likelihood(theta) == pytest.approx(theta**2 * (1 - theta) / (4 / 27))
    assert (prior.most_likely, str(prior.exact)) == (2 / 3, "3/5")
    assert str(estimates(tried(lesson, {"k": 100}))["P(spam)"].exact) == "102/203"


def test_logs():
    lesson = claims("logs", "−2763.1", "4.5", "98.9%")
    assert "underflows to 0" in written(lesson)
    assert "| zebra | 400 | −2763.1021 | −2763.1021 |" in written(lesson, "Logs")
    assert "= 4.4998" in written(lesson, "Logs")
    assert round(chance(lesson, "spam"), 3) == round(chance(lesson, "spam", messages("prize")), 3) == 0.989
    assert chance(lesson, "spam", messages("zebra " * 400)) == 0.5


def test_tf_idf():
    lesson = claims("tf-idf", "1/4", "1/6", "0.4055", "1.0986", "0.0676", "0.1831")
    first, second = ({w.word: w for w in word_table(frame(lesson).setup, row)} for row in (0, 1))
    assert {(w.tf, w.tf_idf) for w in first.values()} == {(1 / 4, 0)}
    assert {w.tf for w in second.values()} == {1 / 6}
    found = [(round(second[word].idf, 4), round(second[word].tf_idf, 4)) for word in ("vol", "2", "of")]
    assert found == [(0.4055, 0.0676), (1.0986, 0.1831), (0, 0)]
    longer = prepare(*appended(lesson.dataset, lesson.split, texts(["original"], ["Up"])), lesson.recipe)
    assert all(word.tf_idf > 0 for word in word_table(longer, 0))


def test_sigmoid():
    lesson = claims("sigmoid", "z = 5", "0.9933", "0.75")
    assert "z = (−3) × 1 + 4 × 2 + 2 × 0 = 5" in written(lesson)
    assert "σ(5) = 1 / (1 + exp(−5)) = 0.9933" in written(lesson)
    assert chance(lesson, "+1", rows(**{"f₁": [0.75], "f₂": [0]})) == 0.5


def test_softmax():
    lesson = claims("softmax", "0.2689, 0.7309 and 0.0002", "f₂ = 10")
    for item in (lesson.probe, rows(**{"f₁": [1], "f₂": [10]})):
        assert [round(chance(lesson, label, item), 4) for label in "ABC"] == [0.2689, 0.7309, 0.0002]


def test_multiclass_perceptron():
    lesson = claims("multiclass-perceptron", "A = [0, −1], B = [−1, 0] and C = [1, 1]")
    (section,) = displayed(frame(lesson), "Trace").sections
    assert section.rows[1][-4] == "none"
    assert section.rows[-1][-3:] == ["[0, −1]", "[−1, 0]", "[1, 1]"]


def test_dot_product():
    lesson = claims("dot-product", "5 × 5 × 0.96 = 24", "25, to −1")
    assert "5 × 5 × 0.96 = 24" in written(lesson)
    assert frame_at(run(lesson), 1).classifier.predict(lesson.probe).scores[0, 1] == -1


def test_baseline():
    lesson = claims("baseline", "scores 66%", "recall is 0", "above 85%")
    metrics, better = (evaluate(own).metrics for own in (lesson, tried(lesson, model="naive-bayes")))
    assert (metrics.accuracy, metrics.recall[1]) == (0.66, 0)
    assert better.accuracy > 0.85
    assert better.recall[1] > 0.5


def test_three_words():
    lesson = claims("three-words", "0.8889", "0.9231", "0.1407")
    others = (rows(Cash=["yes"], Free=["yes"], Now=[None]), rows(Cash=["no"], Free=["no"], Now=["no"]))
    assert [round(chance(lesson, "spam", item), 4) for item in (None, *others)] == [0.8889, 0.9231, 0.1407]


def test_zero_counts():
    lesson = claims("zero-counts", "“lunch”", "over 90%", "one half")
    assert chance(lesson, "spam") == 0
    assert "“spam” is ruled out by “lunch”" in written(lesson)
    assert chance(tried(lesson, {"k": 1}), "spam", lesson.probe) > 0.9
    assert chance(tried(lesson, {"k": 1000}), "spam", lesson.probe) == pytest.approx(0.5, abs=0.01)


def test_independence():
    lesson = claims("independence", "98.5%", "80%")
    one = rows(**{"says FREE": ["yes"], "says free": [None], "says Free": [None]})
    assert round(chance(lesson, "spam"), 3) == 0.985
    assert chance(lesson, "spam", one) == pytest.approx(0.8)
    assert chance(tried(lesson, model="bayes-net"), "spam", lesson.probe) == pytest.approx(0.8)


def test_never_settles():
    lesson = claims("never-settles", "within 2 points", "more than 20")

    def swing(own):
        timeline = run(own)
        last_pass = [s for s in timeline.snapshots if s.step > timeline.last_step - timeline.plan.per_pass]
        return np.ptp([snapshot.accuracy[0] for snapshot in last_pass])

    assert lesson.classifier.model.outcome(frame(lesson).setup.examples).startswith("Cannot converge")
    assert min(lesson.classifier.model.mistakes) > 0
    assert swing(lesson) > 0.2
    assert swing(tried(lesson, {"averaged": True})) < 0.02


def test_many_lines():
    lesson = claims("many-lines", "Shuffle each pass", "further from the nearest point")
    orders = ({"shuffle": True}, {"shuffle": False})
    found = [tried(lesson, order, model=model) for model in ("perceptron", "logistic") for order in orders]
    assert [accuracy(own, Part.TRAIN) for own in found] == [1] * 4
    lines = [(w := own.classifier.model.weights[0]) / np.linalg.norm(w[:-1]) for own in found]
    margins = [np.abs(frame(lesson).setup.train.x @ line[:-1] + line[-1]).min() for line in lines]
    assert np.abs(lines[0] - lines[1]).max() > 0.1
    assert lines[2] == pytest.approx(lines[3])
    assert margins[2] > max(margins[:2])


def test_xor():
    lesson = claims("xor", "below 70%", "x₁ × x₂", "five dimensions")
    assert max(accuracy(lesson), accuracy(lesson, Part.TRAIN)) < 0.7
    bent = tried(lesson, features=("columns", "products")).classifier
    assert bent.model.mistakes[-1] == 0
    assert len(bent.extractor.schema) == 5
    assert bent.extractor.schema.names[np.abs(bent.model.weights[0]).argmax()] == "x₁ × x₂"


def test_overfitting():
    lesson = claims(
        "overfitting", "100% on training", "more than 15 points", "first ten splits", "Depth to 2"
    )
    shallow = tried(lesson, {"depth": 2})
    assert accuracy(lesson, Part.TRAIN) == 1 > accuracy(shallow, Part.TRAIN)
    assert accuracy(lesson) < min(0.85, accuracy(shallow))
    assert max(run(lesson).snapshots, key=lambda snapshot: snapshot.accuracy[1]).step <= 10


def test_instance_based():
    lesson = claims("instance-based", "180 training points", "over 95%", "3 weights", "below 80%")
    line = tried(lesson, model="logistic")
    assert accuracy(lesson) > 0.95
    assert accuracy(line) < 0.8
    kept, fitted = (e.classifier.model.summary(e.classifier.extractor.schema, 2) for e in (lesson, line))
    assert "keeps 180 examples" in kept
    assert fitted.startswith("3 weights")


def test_generative():
    lesson = claims("generative", "Sample draws new ones", "cannot sample", "more accurate")
    line, labels = tried(lesson, model="logistic"), np.arange(100) % 10
    drawn = lesson.classifier.model.draw(labels, 256, np.random.default_rng(0))
    assert (line.classifier.predict_features(drawn).labels == labels).mean() > 0.9
    assert "discriminative" in sampling.refusal(line.classifier.model)
    assert accuracy(line) > accuracy(lesson)


def test_feedback():
    lesson = claims("feedback", "passes 90%", "more mistakes", "over 90% of the points")
    bandit, train_part = tried(lesson, model="bandit"), set_up(lesson.dataset, lesson.recipe).train
    assert accuracy(lesson) > 0.9
    assert sum(bandit.classifier.model.mistakes) > sum(lesson.classifier.model.mistakes)
    assert find_groups(train_part.x, np.ones(len(train_part), bool), train_part.y, 3).agreement > 0.9
