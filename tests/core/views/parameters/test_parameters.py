import numpy as np
import pytest
from scipy import stats

from core.base.errors import InputError
from core.base.frozen import dense, replace
from core.models.hand_set import BIAS, HandSet, Slot, Slots
from core.training.experiment import set_up
from core.views.parameters import by_hand
from core.views.parameters.densities import densities
from core.views.parameters.pictures import pictures
from tests.datasets import SMALL, homework, small_pictures, small_table, small_texts, table, texts
from tests.frames import displayed, trained


def schema(frame):
    return frame.classifier.extractor.schema


@pytest.mark.parametrize("step", [0, 5, None])
@pytest.mark.parametrize("kind", SMALL)
@pytest.mark.parametrize("likelihood", ["bernoulli", "multinomial", "categorical", None])
def test_every_probability_is_its_own_fraction(likelihood, kind, step):
    settings = {"k": 0.5, "smooth_prior": True} | ({"likelihood": likelihood} if likelihood else {})
    frame = trained(SMALL[kind](12), homework("naive-bayes" if likelihood else "bayes-net", **settings), step)
    own = displayed(frame, "Tables")
    assert (own.counts + own.k) / (own.totals + own.k * own.outcomes) == pytest.approx(own.probabilities)
    assert float(own.estimate(-1, 0).exact) == pytest.approx(own.probabilities[-1, 0])


def test_an_estimate_shows_its_count_and_its_fraction():
    frame = trained(table("ssshh", free=["2", "1", "2", "0", "1"]), homework("naive-bayes"))
    estimate = displayed(frame, "Tables").estimate(3, 1)
    assert (estimate.name, estimate.fraction) == ("P(free = 2 | s)", "(2 + 1) / (3 + 1 × 3) = 1/2")


def test_the_likelihood_of_a_large_count_does_not_underflow():
    frame = trained(table("a" * 1500 + "b" * 3000, f=["u"] * 4500), homework("naive-bayes"))
    estimate = displayed(frame, "Tables").estimate(0, 0)
    theta = np.linspace(*estimate.span(), 9)
    expected = stats.binom.pmf(1500, 4500, theta) / stats.binom.pmf(1500, 4500, 1 / 3)
    assert estimate.likelihood(theta) == pytest.approx(expected)
    assert expected[0] < 0.01 > expected[-1]


def test_parameters_are_counted_beside_the_joint_table():
    dataset = table("AAABBB", f=list("uvwuvw"), g=list("uvuvuu"), h=list("uuvvuv"))
    naive, linked = (trained(dataset, homework(model)) for model in ("naive-bayes", "bayes-net"))
    assert naive.presenter.summary() == (
        f"{1 + 2 * (2 + 1 + 1)} free parameters. The full joint table would need {2 * 3 * 2 * 2 - 1}."
    )
    values = {child: (3, 2, 2)[parent] for child, parent in linked.model.parents.items()}
    assert linked.presenter.summary().startswith(f"{1 + 2 * (2 + values[1] + values[2])} free")


@pytest.mark.parametrize("features", ["counts", "presence"])
def test_naive_bayes_in_linear_form_gives_the_same_scores(features):
    frame = trained(small_texts(classes=3), homework("naive-bayes", [features]))
    weights, x = displayed(frame, "Weights").values, frame.setup.train.x
    assert dense(x) @ weights[1:] + weights[0] == pytest.approx(frame.model.predict(x).scores)
    assert displayed(trained(small_table(), homework("naive-bayes")), "Weights") is None


def test_telling_words_are_ranked_by_odds_ratio():
    dataset = texts(["spam", "safe"], ["cash cash cash now the", "lunch lunch the the now"])
    frame = trained(dataset, homework("naive-bayes"))
    words = [[(schema(frame).names[j], r) for j, r in displayed(frame, "").telling(y, 5)] for y in (0, 1)]
    assert words[0] == [("lunch", pytest.approx(3)), ("the", pytest.approx(1.5))]
    assert words[1] == [("cash", pytest.approx(4))]
    assert displayed(trained(dataset, homework("naive-bayes", k=0)), "").telling(1, 1)[0][1] == np.inf


def test_pictures_put_each_feature_in_its_place():
    frame = trained(
        small_pictures(), homework("naive-bayes", ["on-off", "shape"], k=0, likelihood="bernoulli")
    )
    bars = frame.setup.train.x[frame.setup.train.y == 1, :256].mean(axis=0).reshape(16, 16)
    assert pictures(frame.classifier.extractor, displayed(frame, "").values)[1] == pytest.approx(bars)

    frame = trained(small_pictures(9), homework("perceptron", ["strokes"]))
    one = np.array([[name == "bottom edge, row 1 col 6" for name in schema(frame).names]])
    down, across = np.nonzero(pictures(frame.classifier.extractor, one)[0])
    assert 7 < down.min() <= down.max() < 15  # the underside of the top right ring
    assert across.min() >= 75


def test_bell_curves_lie_over_the_examples_counted_so_far():
    frame = trained(small_table(), homework("naive-bayes"), 30)
    found, seen = (
        densities(displayed(frame, "Bell curves"), frame.setup.examples, 0),
        frame.setup.train.x[1:30:3, 0],
    )
    assert found.curves[1] == pytest.approx(stats.norm.pdf(found.grid, seen.mean(), seen.std()))
    assert found.histograms[1] == pytest.approx(np.histogram(seen, found.edges, density=True)[0])


@pytest.mark.parametrize("model", ["naive-bayes", "bayes-net"])
def test_samples_follow_the_models_joint(model):
    uniform = np.random.default_rng(0)
    f = uniform.integers(0, 2, 40)
    columns = {"f": f, "g": f ^ (uniform.random(40) < 0.1), "h": uniform.integers(0, 3, 40)}
    frame = trained(table("AAAB" * 10, **{n: list(map(str, c)) for n, c in columns.items()}), homework(model))
    drawn = np.column_stack(frame.model.sample(3, None, 40_000, uniform))
    cells, counts = np.unique(drawn, axis=0, return_counts=True)
    joints = np.exp(frame.model.predict(cells[:, 1:]).scores[np.arange(len(cells)), cells[:, 0].astype(int)])
    assert counts / 40_000 == pytest.approx(joints, abs=0.006)


def test_sampled_numbers_and_words_have_the_models_means():
    uniform, labels = np.random.default_rng(0), np.ones(4000, int)
    frame = trained(small_table(), homework("naive-bayes"))
    lengths, real = frame.model.draw(labels, 4, uniform)[:, 0], frame.setup.train.x[1::3, 0]
    assert (lengths.mean(), lengths.std()) == pytest.approx((real.mean(), real.std()), abs=0.1)
    frame = trained(texts("ab", ["x", "y y y z"]), homework("naive-bayes", k=0))
    assert frame.model.draw(labels, 3, uniform).mean(axis=0) == pytest.approx([0, 3, 1], abs=0.05)


ROWS = [
    Slot("prior"),
    *(Slot("categorical", "f", value) for value in "uvw"),
    Slot("gaussian", "g", "variance"),
]


def checked(*typed):
    return by_hand.checked(
        {(ROWS[i], label): value for i, label, value in typed}, Slots(ROWS, "AB"), HandSet()
    )


def test_one_blank_takes_the_remainder_exactly():
    hand_set = checked((0, "A", 0.7), (1, "B", 1 / 3), (2, "B", 1 / 2))
    assert (hand_set.prior, hand_set.tables["f"]["w"]) == ({"A": 0.7, "B": 0.3}, {"B": 1 / 6})
    assert by_hand.written(1 / 6) == "1/6"


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ([(0, "A", 0.5), (0, "B", 0.6)], "The prior must sum to 1, but sums to 1.1"),
        ([(1, "A", 0.7), (2, "A", 0.7)], r"P\(f \| A\) must sum to 1, but is already 1.4"),
        ([(1, "A", 0.5)], "has 1 of its 3 entries"),
        ([(0, "A", -0.5), (0, "B", 1.5)], "between 0 and 1"),
        ([(4, "A", 0)], "variance of g for “A” is 0"),
    ],
)
def test_tables_that_do_not_hold_together_are_refused(typed, complaint):
    with pytest.raises(InputError, match=complaint):
        checked(*typed)


def test_numbers_are_read_as_people_type_them():
    assert [by_hand.parse(text) for text in ("0.4", "0,4", "2 / 5", "40 %", "−3")] == [0.4] * 4 + [-3]
    for text in ("much", "1/0", "nan", "inf", "1e300", "1_0"):
        with pytest.raises(InputError, match="not a"):
            by_hand.parse(text)


def test_a_table_that_the_data_has_outgrown_is_reported_and_counted_instead():
    hand_set = HandSet(tables={"f": {"u": {"A": 0.5}, "v": {"A": 0.5}}})
    recipe = replace(homework("naive-bayes"), hand_set=hand_set)
    assert set_up(table("AB", f="uv"), recipe).by_hand == (hand_set, "")
    in_force, warning = set_up(table("ABB", f="uvw"), recipe).by_hand
    assert (in_force, "2 of its 3 entries" in warning) == (HandSet(), True)


def test_set_values_follow_a_renamed_class_or_column():
    hand_set = HandSet({"A": 1}, {"A": {"A": {"A": 1}}}, {"A": {"A": 1, BIAS: 2}})
    recipe = replace(homework("logistic"), hand_set=hand_set)
    by_class, by_column = (by_hand.renamed(recipe, "A", "Z", what).hand_set for what in ("class", "column"))
    assert by_class == HandSet({"Z": 1}, {"A": {"A": {"Z": 1}}}, {"Z": {"A": 1, BIAS: 2}})
    assert by_column == HandSet({"A": 1}, {"Z": {"A": {"A": 1}}}, {"A": {"Z": 1, BIAS: 2}})
