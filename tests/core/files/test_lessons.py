"""Every lesson has the same shape, and every number in its notes is worked out again here."""

import re
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from pytest import approx

from core.base.frozen import replace
from core.base.markup import as_html
from core.base.worksheet import markdown
from core.data.items import Table
from core.data.split import Part
from core.evaluation.scoring import evaluate
from core.files.lessons import lessons
from core.models.k_means import k_means, nearest, seeded
from core.selection import tuning
from core.training.experiment import train
from core.training.frame import Frame
from core.training.timeline import Timeline, fit
from core.views.boundary.other_runs import in_other_orders
from core.views.exercises.posing import pose
from core.views.parameters import sampling
from core.views.text.word_table import word_table
from core.views.working import working
from scripts.build_lessons import GROUPS
from scripts.course.draft import PREDICT, REMEMBER, at_stop
from tests.frames import displayed

LESSONS = {lesson.name: lesson for lesson in lessons()}
DRAFTS = {make.__name__.replace("_", "-"): make for group in GROUPS.values() for make in group}
NUMERAL = re.compile(r"(?<![\w^.])−?\d+(?:\.\d+|/\d+)?%?")


@cache
def opened(name):
    return LESSONS[name].open()


def is_written_as(value, numeral):
    """Whether the numeral is this value, rounded to as many places as it has. Whole numbers are exact."""
    digits = numeral.replace("−", "-").removesuffix("%")
    places, is_percent = len(digits.partition(".")[2]), numeral.endswith("%")
    slack = 0.5 * 10**-places if places or is_percent else 0
    return abs(float(value) * (100 if is_percent else 1) - Fraction(digits)) <= slack + 1e-6


def givens(stop):
    """The numbers that were put into a stop, which a note may quote."""
    found = [0, 1, -1, *(value for value in stop.recipe.settings.values() if not isinstance(value, str))]
    tables = [
        items for items in (stop.probe, stop.dataset and stop.dataset.items) if isinstance(items, Table)
    ]
    return found + [x for table in tables if len(table) < 6 for own in table.columns for x in own.values]


class Reading:
    """A lesson's stops as experiments, counted from 1, and the numerals of its notes that are unchecked."""

    def __init__(self, name):
        self.stops = opened(name).stops
        self.numerals = [NUMERAL.findall(stop.note) for stop in self.stops]
        self.unchecked = [
            {each for each in own if not any(is_written_as(x, each) for near in nearby for x in givens(near))}
            for place, own in enumerate(self.numerals)
            for nearby in [self.stops[place : place + 2]]
        ]

    def __iter__(self):
        return map(at_stop, self.stops)

    def says(self, stop, *values):
        """The note must give these values, in this order."""
        remaining = iter(self.numerals[stop - 1])
        for value in values:
            numeral = next((each for each in remaining if is_written_as(value, each)), None)
            assert numeral, f"{value} is not next in: {self.stops[stop - 1].note}"
            self.unchecked[stop - 1].discard(numeral)


@pytest.fixture
def lesson(request):
    """The lesson that the test is named after. The test must account for every number in it."""
    reading = Reading(request.node.name.removeprefix("test_").replace("_", "-"))
    yield reading
    assert not any(reading.unchecked), reading.unchecked


def under(bound, *values):
    assert max(values) < bound
    return bound


def over(bound, *values):
    assert min(values) > bound
    return bound


def beside(stop):
    return train(stop.dataset, stop.beside)


def tried(stop, settings=None, **changes):
    return train(stop.dataset, replace(stop.recipe, **changes).with_settings(settings or {}))


def frame(stop):
    return Frame(stop.setup(), stop.classifier)


def run(stop):
    return Timeline.begin(stop.setup()).advanced(10**9)


def written(stop, notation="products"):
    return markdown(working(frame(stop), stop.probe, notation))


def chance(stop, label, item=None):
    return stop.classifier.predict(item or stop.probe).probabilities[0, stop.dataset.classes.index(label)]


def scores(stop):
    return stop.classifier.predict(stop.probe).scores[0]


def factors(stop, label):
    """A class's prior, and then the chance of each feature of the stop's input."""
    terms, y = stop.classifier.explain(stop.probe).terms, stop.dataset.classes.index(label)
    return np.exp([terms.base[y], *terms.scores[:, y]])


def accuracy(stop, part=Part.VALIDATION):
    return evaluate(stop, part).metrics.accuracy


def outcomes(stop):
    return evaluate(stop).metrics.outcomes()


def estimates(stop):
    own = displayed(frame(stop), "Tables")
    found = (own.estimate(*place) for place in np.ndindex(own.probabilities.shape))
    return {estimate.name: estimate for estimate in found}


def answers(stop):
    return [line.value for line in pose(stop.setup(), stop.exercise).problem.answers]


def weights(stop):
    model = stop.classifier.model
    return model.written(model.weights)


def step(stop, number=1):
    """The quantities of one step of training, by their symbols."""
    setup = stop.setup()
    before = fit(setup, number - 1)
    described = before.describe_step(setup.examples, before.learn(setup.examples, number))
    return {each.symbol: each.value for each in described.working}


def rivals(stop):
    """Each column's figures for the stop's last split, best first."""
    (section,) = displayed(frame(stop), "Rival splits").sections
    return {name: [float(cell) for cell in cells] for name, *cells in section.rows}


def entropy(*counts):
    shares = np.array(counts) / sum(counts)
    return -shares @ np.log2(shares)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_has_its_own_test_and_is_what_its_script_makes(name):
    assert f"test_{name.replace('-', '_')}" in globals()
    saved, draft = opened(name), DRAFTS[name]()
    for kept, scripted in zip(saved.stops, draft.stops, strict=True):
        assert (kept.note, kept.recipe, kept.view) == (scripted.note, scripted.recipe, scripted.view)
    assert LESSONS[name].stops == len(saved.stops)
    assert all(state.recipe.is_textbook_work for state in (saved, *saved.stops))
    assert not saved.setup().by_hand[1]


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_asks_for_a_prediction_and_ends_on_what_to_remember(name):
    *earlier, last = (stop.note for stop in opened(name).stops)
    assert any(PREDICT in note for note in earlier) and PREDICT not in last
    assert not re.search(r"[_^#]|\*\w", as_html("\n".join((*earlier, last)))), "some markup shows"
    assert REMEMBER in last and not any(REMEMBER in note for note in earlier)


def test_bayes_rule(lesson):
    first, _, linkless, asked = lesson
    spam, safe = factors(first, "spam"), factors(first, "safe")
    lesson.says(1, spam[0], spam[1], safe[1], spam[2], safe[2])
    evidence = spam.prod() + safe.prod()
    lesson.says(2, *spam, spam.prod(), *safe, safe.prod(), evidence, chance(first, "spam"))
    lesson.says(3, spam[2], safe[2], 1 - spam[2], 1 - safe[2], chance(linkless, "spam"), spam[1], safe[1])
    assert answers(asked) == [approx((0.0432 / (0.0432 + 0.0126),))]


def test_three_words(lesson):
    _, absent, unobserved, asked = lesson
    lesson.says(2, factors(absent, "spam")[-1], factors(absent, "safe")[-1], chance(absent, "spam"))
    lesson.says(3, chance(unobserved, "spam"))
    assert answers(asked) == [approx((0.1407,), abs=5e-5)]


def test_counting(lesson):
    first, plain, smoothed = lesson
    lesson.says(1, estimates(first)["P(FREE = 0 | safe)"].exact)
    lesson.says(2, chance(plain, "spam"))
    with_prior = tried(smoothed, {"smooth-prior": True})
    lesson.says(3, chance(smoothed, "spam"), chance(with_prior, "spam", plain.probe))


def test_maximum_likelihood(lesson):
    priors, theta = [estimates(stop)["P(spam)"] for stop in lesson], np.linspace(0, 1, 301)
    assert priors[0].likelihood(theta) == approx(theta**2 * (1 - theta) / (4 / 27))
    for stop, prior in enumerate(priors, 1):
        lesson.says(stop, prior.exact)


def test_zero_counts(lesson):
    plain, smoothed, drowned = lesson
    assert "“spam” is ruled out by “lunch”" in written(plain)
    lesson.says(2, over(0.9, chance(smoothed, "spam")))
    assert chance(drowned, "spam") == approx(0.5, abs=0.01)


def test_logs(lesson):
    long, short, twice = lesson
    assert "underflows to 0" in written(long) and "| zebra | 400 | −2763.1021 |" in written(long, "logs")
    lesson.says(1, min(factors(short, "spam")), 400, 400 * np.log(0.001))
    log_odds = np.diff(scores(short))[0]
    lesson.says(2, np.exp(log_odds), log_odds, chance(short, "spam"))
    assert chance(long, "spam") == approx(chance(short, "spam"))
    lesson.says(3, log_odds, np.diff(scores(twice))[0], np.exp(log_odds), chance(twice, "spam"))


def test_independence(lesson):
    one, three, linked = (chance(stop, "spam") for stop in lesson)
    lesson.says(1, 8 / (8 + 2), one)
    lesson.says(2, one / (1 - one), three / (1 - three), three)
    lesson.says(3, linked)


def test_gaussian(lesson):
    first, light, heavy = lesson
    lesson.says(1, displayed(frame(first), "Bell curves").means[1, 0])
    lesson.says(2, np.exp(scores(light)[0]))
    lesson.says(3, chance(heavy, "male"))
    signs = [np.sign(stop.classifier.explain(stop.probe).margins(1, 0)).tolist() for stop in (light, heavy)]
    assert signs == [[1, -1, -1], [1, 1, -1]]


def test_dot_product(lesson):
    first, _, square = lesson
    (w,), z = weights(first), scores(first)[1]
    lesson.says(1, *w, *(w * [4, 3]), z)
    lesson.says(2, np.hypot(*w), z / 25, z)
    lesson.says(3, *(w * [-4, 3]), scores(square)[1])


def test_perceptron(lesson):
    first, second, asked, last = lesson
    lesson.says(1, *weights(first)[0])
    lesson.says(2, weights(first)[0] @ [1, 3, 2], *weights(second)[0], weights(second)[0] @ [1, 3, 2])
    assert weights(asked) == approx(weights(second)) and answers(asked) == [tuple(weights(last)[0])]
    lesson.says(4, *weights(last)[0])
    assert accuracy(last, Part.TRAIN) < 1


def test_ties(lesson):
    first, third, other = lesson
    (w,) = weights(first)
    assert w.tolist() == [-1, -1]
    lesson.says(2, w @ [1, 0], w @ [-1, 1.5], *weights(third)[0])
    lesson.says(3, *weights(other)[0])
    assert accuracy(third, Part.TRAIN) == accuracy(other, Part.TRAIN) == 1


def test_multiclass_perceptron(lesson):
    first, second, asked, last = lesson
    assert not weights(first).any() and not weights(second)[2].any()
    lesson.says(2, *weights(second)[1], *weights(second)[0])
    lesson.says(4, *weights(last).ravel())
    assert weights(last).tolist() == list(map(list, answers(asked)))


def test_never_settles(lesson):
    def swing(stop):
        timeline = run(stop)
        last_pass = [s for s in timeline.snapshots if s.step > timeline.last_step - timeline.plan.per_pass]
        return 100 * np.ptp([snapshot.accuracy[0] for snapshot in last_pass])

    first, plain, averaged = lesson
    assert lesson.stops[0].step == first.split.sizes()[0]
    assert frame(plain).presenter.outcome().startswith("Cannot converge")
    lesson.says(2, over(20, swing(plain)))
    lesson.says(3, under(2, swing(averaged)))


def test_xor(lesson):
    line, bent = lesson
    lesson.says(1, under(0.7, accuracy(line), accuracy(line, Part.TRAIN)))
    model, schema = bent.classifier.model, bent.classifier.extractor.schema
    assert (model.mistakes[-1], len(schema)) == (0, 5)
    assert schema.names[np.abs(model.weights[0]).argmax()] == "x₁ × x₂"


def test_tf_idf(lesson):
    setup = next(iter(lesson)).setup()
    first, second = ({w.word: w for w in word_table(setup, row)} for row in (0, 1))
    ((tf, idf),) = {(w.tf, w.idf) for w in first.values()}
    lesson.says(1, tf, idf)
    vol, two = second["vol"], second["2"]
    lesson.says(2, vol.tf, vol.idf, vol.tf_idf, float(two.word), two.idf, two.tf_idf)


def test_sigmoid(lesson):
    first, tied, asked = lesson
    lesson.says(1, *weights(first)[0], scores(first)[1], chance(first, "+1"))
    lesson.says(2, scores(tied)[1], chance(tied, "+1"))
    assert answers(asked) == [approx((sigmoid(-1),))]


def test_logistic_step(lesson):
    first, second, asked = lesson
    lesson.says(1, step(first)["p"], first.recipe.settings["rate"], *weights(first)[0])
    p = sigmoid(weights(first)[0] @ [1, 3, 2])
    lesson.says(2, p, 1 - p)
    (w,) = weights(second)
    assert w == approx(weights(first)[0] + 0.1 * (1 - p) * np.array([1, 3, 2]))
    assert answers(asked) == [approx(tuple(w + 0.1 * sigmoid(-w @ [1, 3, 2]) * np.array([1, 3, 2])))]


def test_gradient_ascent(lesson):
    stops = list(lesson)
    small, good, large = (np.array([s.log_likelihood[0] for s in run(own).snapshots]) for own in stops)
    best = run(tried(stops[0], {"solver": "lbfgs"})).snapshots[-1].log_likelihood[0]
    lesson.says(1, len(small) - 1)
    assert (np.diff(small) > 0).all() and small[-1] < best - 0.05
    assert good[-1] == approx(best, abs=1e-3)
    assert large[1] < large[0] and np.ptp(large[-5:]) > 0.1


def test_softmax(lesson):
    first, raised = lesson
    lesson.says(1, *scores(first), *(chance(first, label) for label in "ABC"))
    lesson.says(2, *scores(raised))
    assert [chance(raised, label) for label in "ABC"] == approx([chance(first, label) for label in "ABC"])


def test_many_lines(lesson):
    def lines(stop):
        """Each order's line at unit length, with its distance from the nearest point, if all are right."""
        setups = [stop.setup(), *in_other_orders(stop.setup())]
        found = np.array([(w := fit(own).weights[0]) / np.linalg.norm(w[:-1]) for own in setups])
        x, y = setups[0].train.x, setups[0].train.y
        return found, ((x @ found[:, :-1].T + found[:, -1]) * (2 * y[:, None] - 1)).min(axis=0)

    (many, margins), (one, (margin, *_)) = map(lines, lesson)
    assert len(np.unique(many.round(3), axis=0)) > 9 and margins.min() > 0
    assert np.ptp(one, axis=0).max() < 1e-9 and margin > margins[0]


def test_margin(lesson):
    three, hard, soft = (frame(stop).presenter.geometry() for stop in lesson)
    w = three.vectors.by_class[1]
    lesson.says(1, *w, 2 / np.hypot(*w[:2]))
    assert three.support().tolist() == [0, 2]
    lesson.says(2, len(hard.support()), list(lesson)[1].split.sizes()[0])
    lesson.says(3, len(soft.support()))


def test_polynomial_kernel(lesson):
    _, point, mirrored, asked = lesson
    kernel = (point.setup().train.x @ [2, 1] + 1) ** 2
    assert written(point).count("0.125 |") == 4 and "| bias |  |  |  |  | 0 |" in written(point)
    lesson.says(2, 0.125, *kernel, scores(point)[1])
    lesson.says(3, scores(mirrored)[1])
    assert [scores(stop)[1] for stop in (point, mirrored, asked)] == approx([2 * 1, 2 * -1, -2 * -3])


def test_kernels(lesson):
    line, bent, narrow = lesson
    lesson.says(
        1, under(0.65, accuracy(line), accuracy(line, Part.TRAIN)), over(0.95, accuracy(beside(line)))
    )
    lesson.says(3, accuracy(narrow, Part.TRAIN), accuracy(bent), accuracy(narrow))


def test_backpropagation(lesson):
    first, _, stepped, asked, xor = lesson
    h, v = sigmoid(np.array([0.5 - 0.5 * 2, -1 + 1 + 0.5 * 2])), np.array([1, -1])
    p = chance(first, "1")
    lesson.says(1, *h, 0.5 + v @ h, p)
    lesson.says(2, step(first)["δ"], *v)
    lesson.says(3, *(h * (1 - h) * v * (1 - p)), stepped.setup().settings["rate"], p, chance(stepped, "1"))
    expected = [(1.0875, -0.8306), (0.5545, -0.3911), (0.9544, 0.4089)]
    assert [own[1:] for own in answers(asked)] == [approx(own, abs=5e-5) for own in expected]
    lesson.says(5, over(0.95, accuracy(xor)))


def test_squared_error(lesson):
    squared, log, asked = lesson
    own = step(squared)
    lesson.says(1, own["o"], own["δ"], own["δ_{1}"], own["δ_{2}"])
    lesson.says(2, step(log)["δ"], max(o * (1 - o) for o in np.linspace(0, 1, 101)))
    assert round(step(log)["δ"] / own["δ"]) == 4
    assert answers(asked)[0] == approx((0.2181, -0.2608, -0.1380), abs=5e-5)


def test_id3(lesson):
    whole, root, _, asked = lesson
    days = list(
        zip(*(own.values for own in whole.dataset.items.table.columns), whole.dataset.labels, strict=True)
    )
    rainy = [(wind, label) for outlook, _, _, wind, label in days if outlook == 1]
    no, yes = np.bincount(whole.dataset.labels)
    lesson.says(1, len(days))
    assert list(rivals(root)) == ["Outlook", "Humidity", "Wind", "Temperature"]
    gains = [entropy(no, yes) - left for left, _ in rivals(root).values()]
    lesson.says(2, yes, no, entropy(no, yes), *gains, len(rainy), rainy.count((0, 0)))
    lesson.says(3, step(whole, 2)["gain"])
    assert step(whole, 2)["gain"] == approx(entropy(2, 3))
    assert "Outlook = Rain" in pose(asked.setup(), asked.exercise).problem.prompt


def test_gini(lesson):
    three, two, asked = lesson
    indices = [2 * share * (1 - share) for share in (10 / 20, 1 / 4, 8 / 8, 1 / 8)]
    lesson.says(1, *indices, step(three)["G_{after}"])
    lesson.says(2, step(two)["G_{after}"])
    assert step(two)["G_{after}"] == approx(12 / 20 * 2 * (2 / 12) * (10 / 12))
    lesson.says(3, len(asked.dataset))
    assert answers(asked) == [approx(((2 * 3 * 4 + 2 * 6 * 1) / 49 / 2,))]


def test_gain_ratio(lesson):
    by_gain, by_ratio, asked = lesson
    assert [next(iter(rivals(stop))) for stop in (by_gain, by_ratio)] == ["Court", "Outlook"]
    lesson.says(1, step(by_gain)["gain"], len(set(by_gain.dataset.items.table["Court"].values)))
    lesson.says(2, entropy(3, 3, 2, 2, 2, 2), rivals(by_ratio)["Court"][-1], *rivals(by_ratio)["Outlook"][1:])
    assert answers(asked) == [approx((0.0488,), abs=5e-5)]


def test_adaboost(lesson):
    first, _, asked, last = lesson
    x, y = np.arange(10), np.where(first.dataset.labels == first.dataset.classes.index("+1"), 1, -1)
    shares, stumps = np.full(10, 0.1), [(cut, sign) for cut in x + 0.5 for sign in (1, -1)]
    for number, stop in enumerate((1, 2, 4), 1):
        errors = [shares @ (np.where(x < cut, sign, -sign) != y) for cut, sign in stumps]
        (cut, sign), error = stumps[np.round(errors, 9).argmin()], min(errors)
        vote = np.log((1 - error) / error) / 2
        lesson.says(stop, cut, error, vote)
        assert (step(first, number)["ε"], step(first, number)["α"]) == approx((error, vote))
        shares *= np.exp(-vote * y * np.where(x < cut, sign, -sign))
        shares /= shares.sum()
    assert answers(asked)[-1] == approx((vote,)) and accuracy(last, Part.TRAIN) == 1


def test_ensembles(lesson):
    first, last, five = lesson
    stump = train(first.dataset, first.beside.with_settings({"trees": 1}))
    lesson.says(1, under(0.85, accuracy(first), accuracy(stump)))
    lesson.says(2, over(0.9, accuracy(last), accuracy(beside(last))))
    found = five.classifier.predict(five.dataset.items).probabilities[:, 1]
    lesson.says(3, five.dataset.labels.mean(), np.diff(found).argmax() + 1.5, found[0], found[-1])


def test_baseline(lesson):
    plain, reading, whole = lesson
    lesson.says(1, accuracy(plain))
    before, after = outcomes(plain), outcomes(reading)
    assert before.tp == before.fp == 0 and whole.split.sizes()[0] > 2000
    lesson.says(2, accuracy(reading), before.fn, sum(before), after.fp + after.fn)


def test_overfitting(lesson):
    for place, stop in enumerate(lesson, 1):
        lesson.says(place, accuracy(stop, Part.TRAIN), accuracy(stop))


def test_choosing_k(lesson):
    one, _, chosen = lesson
    best = tuning.best(list(tuning.sweep(one.setup(), "neighbours")), 1)
    lesson.says(2, accuracy(one, Part.TRAIN), accuracy(one), best.value, accuracy(chosen))
    lesson.says(3, best.value)


def test_cross_validation(lesson):
    first, second = ([t.validation for t in tuning.cross_validate(stop.setup())] for stop in lesson)
    size = len(lesson.stops[0].dataset)
    lesson.says(1, size, size / len(first), len(first), min(first), max(first), np.mean(first))
    lesson.says(2, min(second), max(second), np.mean(second), size)


def test_regularisation(lesson):
    def disagreement(*pair):
        return np.not_equal(*(own.classifier.predict(own.dataset.items).labels for own in pair)).mean()

    first, second, penalised, crushed = lesson
    size, first_penalised = first.split.sizes()[0], tried(penalised, seed=0)
    lesson.says(1, size, under(0.8, accuracy(first)), size)
    assert accuracy(first, Part.TRAIN) == 1
    lesson.says(2, over(0.15, disagreement(first, second)))
    lesson.says(3, under(0.08, disagreement(first_penalised, penalised)))
    assert accuracy(first_penalised) > accuracy(first) and accuracy(penalised) > accuracy(second)
    lesson.says(4, accuracy(crushed))


def test_precision_recall(lesson):
    usual, _, eager = lesson
    tp, _, fp, fn = outcomes(usual)
    lesson.says(1, tp, fn, fp, tp / (tp + fn), tp / (tp + fn), tp / (tp + fp), tp / (tp + fp))
    lesson.says(2, usual.classifier.rule.threshold or 0.5)
    held_out = usual.setup().validation
    z = usual.classifier.predict_features(held_out.x).scores[:, 1]
    area = np.greater.outer(z[held_out.y == 1], z[held_out.y == 0]).mean()
    tp, _, fp, fn = outcomes(eager)
    lesson.says(3, eager.recipe.threshold, tp / (tp + fn), tp / (tp + fp), area)


def test_costs(lesson):
    stop, _ = lesson
    ((*_, cost),), dear, even = stop.recipe.costs, outcomes(stop), outcomes(beside(stop))
    assert weights(stop) == approx(weights(beside(stop)))
    lesson.says(1, cost, stop.classifier.rule.threshold, 1 / (1 + 1), even.fp + even.fn)
    lesson.says(2, dear.fp + dear.fn, dear.fn, even.fn, even.fp + cost * even.fn, dear.fp + cost * dear.fn)


def test_leakage(lesson):
    mixed, apart = lesson
    patients = mixed.dataset.items.table["patient"].values
    (visits,) = set(np.unique_counts(patients).counts)
    lesson.says(1, len(set(patients)), visits, mixed.split.sizes()[1] / len(patients), accuracy(mixed))
    lesson.says(2, accuracy(apart))
    setup = apart.setup()
    assert not set(patients[setup.train.rows]) & set(patients[setup.validation.rows])
    assert "patient" not in mixed.setup().columns


def test_instance_based(lesson):
    near, far = lesson
    line, k = beside(near), near.setup().settings["neighbours"]
    sizes = near.split.sizes()[0], weights(line).size
    lesson.says(1, *sizes, under(0.8, accuracy(line)), k, over(0.95, accuracy(near)))
    lesson.says(2, under(0.8, accuracy(far)))


def test_generative(lesson):
    bayes, line = at_stop(lesson.stops[0]), at_stop(lesson.stops[2])
    labels = np.arange(100) % 10
    drawn = bayes.classifier.model.draw(labels, 256, np.random.default_rng(0))
    assert (line.classifier.predict_features(drawn).labels == labels).mean() > 0.9
    assert "discriminative" in sampling.refusal(line.classifier.model)
    assert accuracy(line) > accuracy(bayes)


def test_k_means(lesson):
    first, *_, asked = lesson
    x = np.column_stack([own.values for own in first.dataset.unlabelled.items.table.columns])
    start, moved, *_, end = path = k_means(x, np.array(first.k_means.centres))
    lesson.says(1, *start.ravel())
    lesson.says(2, *moved[1:].ravel())
    assert np.bincount(nearest(x, start)).tolist() == [1, 5, 2] and len(path) == 1 + 3
    assert np.hypot(*(moved - start).T).argsort().tolist() == [0, 2, 1]
    lesson.says(3, *end.ravel())
    assert answers(asked) == [approx(own) for own in ((3.25, 8), (7, 13 / 3), (1, 2))]


def test_feedback(lesson):
    told, rewarded, _ = lesson
    lesson.says(1, sum(told.classifier.model.mistakes))
    lesson.says(2, over(0.9, accuracy(rewarded)), sum(rewarded.classifier.model.mistakes))
    points = told.setup().train
    groups = nearest(points.x, k_means(points.x, seeded(points.x, 3, 0))[-1])
    matched = sum(np.bincount(points.y[groups == group]).max() for group in range(3))
    lesson.says(3, over(0.9, matched / len(groups)))
