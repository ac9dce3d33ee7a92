"""Every lesson opens, and what its note claims is computed here."""

import re
from functools import cache

import numpy as np
import pytest
from pytest import approx

from core.base.worksheet import markdown
from core.data.split import Part
from core.editing.changes import appended
from core.evaluation.scoring import evaluate
from core.files.lessons import lessons
from core.models.k_means import Start
from core.selection import tuning
from core.training.experiment import train
from core.training.frame import Frame
from core.training.preparation import prepare
from core.training.timeline import Timeline, fit
from core.views.boundary.groups import Cloud, Run
from core.views.boundary.other_runs import in_other_orders
from core.views.exercises.posing import pose
from core.views.parameters import sampling
from core.views.text.word_table import word_table
from core.views.working import working
from scripts.build_lessons import GROUPS
from scripts.course.draft import at_stop
from tests.datasets import messages, rows, texts
from tests.frames import displayed

LESSONS = {lesson.name: lesson for lesson in lessons()}
DRAFTS = {make.__name__.replace("_", "-"): make for group in GROUPS.values() for make in group}


@cache
def opened(name):
    return LESSONS[name].open()


def claims(name, stop, *phrases):
    """The lesson at one stop, counted from 1, whose note must say what the test goes on to check."""
    own = opened(name).stops[stop - 1]
    assert [phrase for phrase in phrases if phrase not in own.note] == []
    return at_stop(own)


def beside(lesson):
    return train(lesson.dataset, lesson.beside)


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


def answers(lesson):
    return [line.value for line in pose(lesson.setup(), lesson.exercise).problem.answers]


def weights(lesson):
    model = lesson.classifier.model
    return model.written(model.weights).tolist()


def as_scripted(stop):
    return stop.note, stop.recipe, stop.view, stop.exercise and stop.exercise.asks


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_has_its_own_test_and_is_what_its_script_makes(name):
    assert f"test_{name.replace('-', '_')}" in globals()
    lesson, draft = opened(name), DRAFTS[name]()
    assert [as_scripted(stop) for stop in lesson.stops] == [as_scripted(stop) for stop in draft.stops]
    assert len(lesson.stops) > 1 and lesson.stops[lesson.stop].data is lesson.dataset
    assert all(state.recipe.is_textbook_work for state in (lesson, *lesson.stops))
    assert not lesson.setup().by_hand[1]


def test_bayes_rule():
    sums = ("0.4 × 0.1 × 0.12 = 0.0048", "0.6 × 0.7 × 0.07 = 0.0294", "0.0342", "0.1404")
    assert all(line in written(claims("bayes-rule", 1, *sums)) for line in sums)
    assert round(chance(claims("bayes-rule", 2, "0.007", "0.6202"), "spam"), 4) == 0.6202
    assert answers(claims("bayes-rule", 3)) == [approx((0.0432 / (0.0432 + 0.0126),))]


def test_counting():
    assert (
        str(estimates(claims("counting", 1, "P(FREE = 0 | safe) = 1/2"))["P(FREE = 0 | safe)"].exact) == "1/2"
    )
    plain, smoothed = claims("counting", 2, "0.250"), claims("counting", 3, "0.400", "0.372")
    variants = (plain, smoothed, tried(smoothed, {"smooth-prior": True}))
    assert [round(chance(own, "spam", plain.probe), 3) for own in variants] == [0.25, 0.4, 0.372]


def test_maximum_likelihood():
    prior = estimates(claims("maximum-likelihood", 1, "θ^2(1 − θ)", "2/3"))["P(spam)"]
    theta = np.linspace(0, 1, 301)
    assert prior.likelihood(theta) == approx(theta**2 * (1 - theta) / (4 / 27))
    assert (prior.most_likely, prior.value) == (2 / 3, 2 / 3)
    for stop, exact in ((2, "3/5"), (3, "102/203")):
        assert str(estimates(claims("maximum-likelihood", stop, exact))["P(spam)"].exact) == exact


def test_logs():
    lesson, short = claims("logs", 1, "−2763.1", "gets 0"), claims("logs", 2, "4.5", "98.9%", "tie")
    assert "underflows to 0" in written(lesson)
    assert "| zebra | 400 | −2763.1021 | −2763.1021 |" in written(lesson, "logs")
    assert "= 4.4998" in written(short, "logs")
    assert round(chance(lesson, "spam"), 3) == round(chance(short, "spam"), 3) == 0.989
    assert chance(lesson, "spam", messages("zebra")) == 0.5


def test_tf_idf():
    claims("tf-idf", 1, "1/4", "zeros")
    lesson = claims("tf-idf", 2, "1/6", "0.4055", "1.0986", "0.0676", "0.1831")
    first, second = ({w.word: w for w in word_table(frame(lesson).setup, row)} for row in (0, 1))
    assert {(w.tf, w.tf_idf) for w in first.values()} == {(1 / 4, 0)}
    assert {w.tf for w in second.values()} == {1 / 6}
    found = [(round(second[word].idf, 4), round(second[word].tf_idf, 4)) for word in ("vol", "2", "of")]
    assert found == [(0.4055, 0.0676), (1.0986, 0.1831), (0, 0)]
    longer = prepare(*appended(lesson.dataset, lesson.split, texts(["original"], ["Up"])), lesson.recipe)
    assert all(word.tf_idf > 0 for word in word_table(longer, 0))


def test_sigmoid():
    lesson = claims("sigmoid", 1, "z = 5", "0.9933")
    assert "z = (−3) × 1 + 4 × 2 + 2 × 0 = 5" in written(lesson)
    assert "σ(5) = 1 / (1 + exp(−5)) = 0.9933" in written(lesson)
    assert chance(claims("sigmoid", 2, "0.75", "0.5"), "+1") == 0.5
    assert answers(claims("sigmoid", 3)) == [approx((1 / (1 + np.e),))]


def test_softmax():
    for lesson in (claims("softmax", 1, "0.2689, 0.7309 and 0.0002"), claims("softmax", 2, "no probability")):
        assert [round(chance(lesson, label), 4) for label in "ABC"] == [0.2689, 0.7309, 0.0002]
    assert lesson.classifier.predict(lesson.probe).scores.tolist() == [[15, 16, 8]]


def test_multiclass_perceptron():
    assert weights(claims("multiclass-perceptron", 1, "added to B", "from A")) == [[0, -1], [0, 1], [0, 0]]
    lesson = claims("multiclass-perceptron", 3, "A = [0, −1], B = [−1, 0] and C = [1, 1]")
    assert (
        weights(lesson)
        == [[0, -1], [-1, 0], [1, 1]]
        == list(map(list, answers(claims("multiclass-perceptron", 2))))
    )


def test_dot_product():
    assert "5 × 5 × 0.96 = 24" in written(claims("dot-product", 1, "5 × 5 × 0.96 = 24"))
    lesson = claims("dot-product", 2, "25, to −1")
    assert lesson.classifier.predict(lesson.probe).scores[0, 1] == -1


def test_baseline():
    metrics = evaluate(claims("baseline", 1, "scores 66%", "recall is 0")).metrics
    better = evaluate(claims("baseline", 2, "above 85%", "most of the spam")).metrics
    assert (metrics.accuracy, metrics.recall[1]) == (0.66, 0)
    assert (better.accuracy > 0.85, better.recall[1] > 0.5) == (True, True)
    assert claims("baseline", 3, "thousands of emails").split.sizes()[0] > 2000


def test_three_words():
    for stop, figure in ((1, "0.8889"), (2, "0.9231")):
        assert f"{chance(claims('three-words', stop, figure), 'spam'):.4f}" == figure
    assert answers(claims("three-words", 3)) == [approx((0.1407,), abs=5e-5)]


def test_zero_counts():
    assert "“spam” is ruled out by “lunch”" in written(claims("zero-counts", 1, "“lunch”", "impossible"))
    assert chance(claims("zero-counts", 2, "over 90%"), "spam") > 0.9
    assert chance(claims("zero-counts", 3, "one half"), "spam") == approx(0.5, abs=0.01)


def test_independence():
    lesson = claims("independence", 1, "98.5%", "80%")
    one = rows(**{"says FREE": ["yes"], "says free": [None], "says Free": [None]})
    assert round(chance(lesson, "spam"), 3) == 0.985
    assert chance(lesson, "spam", one) == approx(0.8) == chance(claims("independence", 2, "80%"), "spam")


def test_gaussian():
    assert displayed(frame(claims("gaussian", 1, "5.855")), "Bell curves").means[1, 0] == approx(5.855)
    sample, whole = claims("gaussian", 2, "6.197·10^{−9}", "0.0005378"), claims("gaussian", 3, "tenfold")
    (joints,), (narrower,) = (np.exp(own.classifier.predict(own.probe).scores) for own in (sample, whole))
    assert joints == approx([5.378e-4, 6.197e-9], rel=1e-4)
    assert narrower[1] < joints[1] / 10
    assert np.sign(sample.classifier.explain(sample.probe).margins(1, 0)).tolist() == [1, -1, -1]


def test_perceptron():
    assert weights(claims("perceptron", 1, "[−1, 0, 0]", "[0, 3, 2]")) == [[0, 3, 2]]
    asked = claims("perceptron", 2, "3 and 4 were right")
    assert weights(asked) == [[0, 3, 2]]
    assert weights(claims("perceptron", 3, "[−1, 1, −1]")) == [[-1, 1, -1]] == list(map(list, answers(asked)))


def test_never_settles():
    def swing(own):
        timeline = run(own)
        last_pass = [s for s in timeline.snapshots if s.step > timeline.last_step - timeline.plan.per_pass]
        return np.ptp([snapshot.accuracy[0] for snapshot in last_pass])

    lesson = claims("never-settles", 1, "more than 20 points", "Every pass")
    assert frame(lesson).presenter.outcome().startswith("Cannot converge")
    assert min(lesson.classifier.model.mistakes) > 0
    assert swing(lesson) > 0.2
    assert swing(claims("never-settles", 2, "within 2 points")) < 0.02


def test_many_lines():
    def lines(lesson):
        """Each order's line at unit length, with its distance from the nearest point, if all are right."""
        setups = [lesson.setup(), *in_other_orders(lesson.setup())]
        found = np.array([(w := fit(own).weights[0]) / np.linalg.norm(w[:-1]) for own in setups])
        x, y = setups[0].train.x, setups[0].train.y
        return found, ((x @ found[:, :-1].T + found[:, -1]) * (2 * y[:, None] - 1)).min(axis=0)

    many, margins = lines(claims("many-lines", 1, "all make no mistake"))
    one, (margin, *_) = lines(claims("many-lines", 2, "same line in any order", "further from"))
    assert len(np.unique(many.round(3), axis=0)) > 9 and margins.min() > 0
    assert np.ptp(one, axis=0).max() < 1e-9
    assert margin > margins[0]


def test_xor():
    lesson, bent = (
        claims("xor", 1, "below 70%"),
        claims("xor", 2, "largest weight", "five dimensions").classifier,
    )
    assert max(accuracy(lesson), accuracy(lesson, Part.TRAIN)) < 0.7
    assert (bent.model.mistakes[-1], len(bent.extractor.schema)) == (0, 5)
    assert bent.extractor.schema.names[np.abs(bent.model.weights[0]).argmax()] == "x₁ × x₂"


def test_gradient_ascent():
    phrases = ("every step gains", "arrive", "worse fit than the start")
    lessons = [claims("gradient-ascent", stop, phrase) for stop, phrase in enumerate(phrases, 1)]
    small, good, large = (np.array([s.log_likelihood[0] for s in run(own).snapshots]) for own in lessons)
    best = run(tried(lessons[0], {"solver": "lbfgs"})).snapshots[-1].log_likelihood[0]
    assert (len(small), (np.diff(small) > 0).all(), small[-1] < best - 0.05) == (21, True, True)
    assert good[-1] == approx(best, abs=1e-3)
    assert large[1] < large[0] and np.ptp(large[-5:]) > 0.1


def test_margin():
    def supports(lesson):
        return frame(lesson).presenter.geometry().support().tolist()

    lesson = claims("margin", 1, "(0.4, 0.8)", "−2.2", "√5", "α = 0.4")
    w = frame(lesson).presenter.geometry().vectors.by_class[1]
    assert (w, 2 / np.hypot(*w[:2]), supports(lesson)) == (approx([0.4, 0.8, -2.2]), approx(5**0.5), [0, 2])
    assert w[:2] == approx(0.4 * (np.array([2, 3]) - [1, 1]))
    hard, soft = claims("margin", 2, "2 of these 60"), claims("margin", 3, "14 of them")
    assert (hard.split.sizes()[0], len(supports(hard)), len(supports(soft))) == (60, 2, 14)


def test_kernels():
    line, narrow = claims("kernels", 1, "below 65%", "passes 95%"), claims("kernels", 2, "perfect", "worse")
    assert max(accuracy(line), accuracy(line, Part.TRAIN)) < 0.65 < 0.95 < accuracy(beside(line))
    assert (accuracy(narrow, Part.TRAIN), accuracy(narrow) < accuracy(beside(narrow))) == (1, True)


def test_backpropagation():
    figures = ("0.3775", "0.7311", "0.1465", "0.5366")
    shown = re.findall(r"= (0\.\d+)", written(claims("backpropagation", 1, *figures)))
    assert set(figures) <= {f"{float(each):.4f}" for each in shown}
    assert (
        round(chance(claims("backpropagation", 2, "0.4634", "0.1089", "−0.0911", "0.6612"), "1"), 4) == 0.6612
    )
    asked = claims("backpropagation", 3, "α = 0.5")
    deltas = [
        line.value[0] for line in pose(asked.setup(), asked.exercise).problem.working if "δ" in line.name
    ]
    assert deltas == approx([0.4634, 0.1089, -0.0911], abs=5e-5)
    expected = [(1.0875, -0.8306), (0.5545, -0.3911), (0.9544, 0.4089)]
    assert [own[1:] for own in answers(asked)] == [approx(own, abs=5e-5) for own in expected]
    assert accuracy(claims("backpropagation", 4, "Four hidden", "over 95%")) > 0.95


def test_id3():
    lesson = claims("id3", 1, "0.940 bits", "0.247", "0.152", "0.048", "0.029")
    (rivals,) = displayed(frame(lesson), "Rival splits").sections
    gains = {name: round(float(gain), 3) for name, _, gain in rivals.rows}
    assert gains == {"Outlook": 0.247, "Humidity": 0.152, "Wind": 0.048, "Temperature": 0.029}
    assert "0.9403 bits" in rivals.notes[0]
    asked = claims("id3", 2, "five rainy days")
    assert "Outlook = Rain" in pose(asked.setup(), asked.exercise).problem.prompt
    whole = claims("id3", 3, "Humidity decides under Sunny", "Wind under Rain", "pure")
    paths = {tuple(whole.classifier.explain(whole.dataset.items, row).terms.names) for row in range(14)}
    assert {(path[0], path[1].split()[0]) for path in paths if path[1:]} == {
        ("Outlook = Sunny", "Humidity"),
        ("Outlook = Rain", "Wind"),
    }
    assert accuracy(whole, Part.TRAIN) == 1


def test_ensembles():
    first, last = claims("ensembles", 1, "below 85%"), claims("ensembles", 2, "pass 90%")
    stump = train(first.dataset, first.beside.with_settings({"trees": 1}))
    assert max(accuracy(first), accuracy(stump)) < 0.85 < 0.9 < min(accuracy(last), accuracy(beside(last)))
    five = claims("ensembles", 3, "2.5", "0.5000 and 0.6801")
    found = five.classifier.predict(rows(x=[2.49, 2.51])).probabilities[:, 1]
    assert found == approx([0.5, 0.6801], abs=5e-5)


def test_overfitting():
    lesson = claims("overfitting", 1, "100% on training", "more than 15 points", "first ten splits")
    shallow = claims("overfitting", 2, "depth 2")
    assert accuracy(lesson, Part.TRAIN) == 1 > accuracy(shallow, Part.TRAIN)
    assert accuracy(lesson) < min(0.85, accuracy(shallow))
    assert max(run(lesson).snapshots, key=lambda snapshot: snapshot.accuracy[1]).step <= 10


def test_choosing_k():
    lesson = claims("choosing-k", 1, "100%", "79%", "k = 21")
    assert (accuracy(lesson, Part.TRAIN), accuracy(lesson)) == (1, 0.79)
    best = tuning.best(list(tuning.sweep(lesson.setup(), "neighbours")), 1)
    assert best.value == claims("choosing-k", 2, "Twenty-one").recipe.settings["neighbours"] == 21


def test_costs():
    lesson = claims("costs", 1, "costs 5", "1/6")
    claims("costs", 2, "more mistakes", "miss fewer", "cost less")
    assert lesson.classifier.rule.threshold == approx(1 / 6)
    plain = beside(lesson)
    assert weights(lesson) == weights(plain)
    dear, even = (evaluate(own).metrics.outcomes() for own in (lesson, plain))
    assert dear.fp + dear.fn > even.fp + even.fn and dear.fn < even.fn
    assert dear.fp + 5 * dear.fn < even.fp + 5 * even.fn


def test_instance_based():
    lesson = claims("instance-based", 1, "180 training points", "over 95%", "3 weights", "below 80%")
    line = beside(lesson)
    assert accuracy(line) < 0.8 < 0.95 < accuracy(lesson)
    kept, fitted = (frame(e).presenter.summary() for e in (lesson, line))
    assert "keeps 180 examples" in kept
    assert fitted.startswith("3 weights")


def test_generative():
    lesson, line = (
        claims("generative", 1, "Sample draws new"),
        claims("generative", 2, "cannot sample", "more acc"),
    )
    labels = np.arange(100) % 10
    drawn = lesson.classifier.model.draw(labels, 256, np.random.default_rng(0))
    assert (line.classifier.predict_features(drawn).labels == labels).mean() > 0.9
    assert "discriminative" in sampling.refusal(line.classifier.model)
    assert accuracy(line) > accuracy(lesson)
    assert (opened("generative").stops[-1].recipe.data, opened("generative").stops[-1].page) == (
        "handwriting",
        "Try",
    )


def test_feedback():
    lesson, bandit = claims("feedback", 1, "passes 90%"), claims("feedback", 2, "more mistakes")
    grouped = claims("feedback", 3, "over 90% of the points")
    assert accuracy(lesson) > 0.9
    assert sum(bandit.classifier.model.mistakes) > sum(lesson.classifier.model.mistakes)
    axes = tuple(grouped.dataset.layout.columns)
    run = Run.of(Cloud.on_columns(grouped.dataset, grouped.split, axes, axes, standardise=False), Start())
    assert float(run.stage(None).caption.split("for ")[1].split("%")[0]) > 90
