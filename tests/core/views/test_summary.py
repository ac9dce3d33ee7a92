"""Each sentence of the summary, recomputed from predictions."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve
from sklearn.metrics import confusion_matrix, f1_score

import core
from core.base.frozen import replace
from core.data.split import Part
from core.files.sharing import shared
from core.models import MODELS
from core.views.summary.sentences import summarise
from tests.datasets import SMALL, matrix, small_table, small_texts, table, texts

CASES = Path(__file__).parents[2] / "cases"
CHURN = "“churn = Yes”"


def summary_of(experiment):
    *_, summary = summarise(experiment.setup(), experiment.classifier)
    return summary


def customers(size=300):
    random = np.random.default_rng(0)
    contract = random.choice(["monthly", "one year", "two years"], size, p=[0.55, 0.25, 0.2])
    tenure, noise = random.uniform(0, 72, size), random.normal(size=size)
    left = random.logistic(size=size) < 4 * (contract == "monthly") - 2 - tenure / 20
    data = table(np.where(left, "Yes", "No"), noise=noise, tenure=tenure, contract=contract.tolist())
    return replace(data, label="churn")


def cells(experiment, part):
    items = experiment.dataset.items
    return [{each.name: each.cell(row) for each in items.columns} for row in experiment.split.rows(part)]


def outcomes(experiment, part=Part.VALIDATION):
    """The true classes, the verdicts, and the chances of the last class."""
    data, found = experiment.dataset, core.predict(experiment, cells(experiment, part))
    truth = np.array(data.classes)[data.labels[experiment.split.rows(part)]]
    chances = [each.probabilities[data.classes[-1]] for each in found]
    return truth, np.array([each.label for each in found]), np.array(chances)


@pytest.fixture(scope="module")
def churn():
    return core.train(customers(), model="logistic")


def test_how_good_it_is_on_what_and_against_which_baseline(churn):
    (truth, said, _), summary = outcomes(churn), summary_of(churn)
    low, high = binomtest(int((truth == said).sum()), 60).proportion_ci(method="wilson")
    (_, fp), (fn, tp) = confusion_matrix(truth, said)
    right = np.mean(truth == said)
    assert summary.headline == f"It is right {right:.1%} of the time, on 60 rows that it has not seen."
    assert summary.quality == [
        f"Always answering “No” would score {np.mean(truth == 'No'):.1%}. "
        f"Allowing for luck, the model scores {low:.1%} to {high:.1%}.",
        f"It finds {tp} of the {tp + fn} cases of {CHURN} ({tp / (tp + fn):.1%}), with {fp} false alarms.",
    ]


def test_another_metric_is_named_with_its_class_baseline_and_threshold():
    experiment = core.train(customers(), model="logistic", metric="f1", threshold=0.3)
    (truth, said, _), summary = outcomes(experiment), summary_of(experiment)
    figure, baseline = (f1_score(truth, each, pos_label="Yes") for each in (said, ["Yes"] * 60))
    assert summary.headline == f"Its F1 for {CHURN} is {figure:.1%}, on 60 rows that it has not seen."
    assert summary.quality[0].startswith(f"Giving every row one answer would score {baseline:.1%}.")
    assert summary.quality[2] == "The verdict is “Yes” when its probability exceeds 0.3."


def test_with_more_classes_it_names_the_commonest_mistake():
    experiment = core.train(replace(small_table(300), items=small_table(300, 2).items), model="logistic")
    truth, said, _ = outcomes(experiment)
    mistakes = Counter(
        (true, other) for true, other in sorted(zip(truth, said, strict=True)) if true != other
    )
    (((true, other), count),), summary = mistakes.most_common(1), summary_of(experiment)
    assert summary.quality[1] == f"Its commonest mistake is to take “{true}” for “{other}” ({count} rows)."
    assert summary.gains is None


def test_a_split_by_customer_stands_beside_what_a_random_one_would_have_claimed():
    summary = summary_of(core.train(CASES / "repeated-customers" / "train.csv", model="tree"))
    assert summary.headline.endswith("on 600 rows from 60 customers that it has not seen.")
    assert summary.changes[0].startswith("Split by “customer_id”")
    opening, claimed = summary.quality[-1].removesuffix("%, which may flatter it.").rsplit(" ", 1)
    assert opening == "Checked on rows picked at random, ignoring “customer_id”, it would score"
    assert float(claimed) > float(summary.headline.split()[3][:-1]) + 3
    assert "more customers" in summary.advice[0]


def test_a_near_perfect_figure_stands_beside_the_one_without_its_strong_columns():
    summary = summary_of(core.train(CASES / "label-in-parts.csv", model="logistic"))
    assert summary.quality[-1].startswith("Without “")


def test_what_was_changed_is_listed_once_beside_the_columns_that_were_left_out():
    experiment = core.train(CASES / "known-afterwards.csv", model="logistic")
    leak, gaps = experiment.dataset.warnings
    assert "left out as a leak" in leak
    assert summary_of(experiment).changes == ["Split at random, with each class in its usual share.", gaps]


def test_with_no_validation_part_the_figure_comes_from_folds():
    random = np.random.default_rng(0)
    data = matrix(random.normal(size=(100, 3)), random.random(100) < 0.5)
    summary = summary_of(core.train(data, model="knn", settings={"neighbours": 1}, split=(100, 0, 0)))
    assert summary.headline.endswith("on 100 rows that it has not seen.")
    assert float(summary.headline.split()[3][:-1]) < 65


def test_with_nothing_held_out_it_claims_no_figure():
    summary = summary_of(core.train(table("AAABBB", a=[1, 2, 3, 7, 8, 9]), split=(100, 0, 0)))
    assert "%" not in " ".join([summary.headline, *summary.quality, *summary.advice])
    assert "6 right of the 6 rows that it was trained on" in summary.quality[0]


def test_gain_and_profit_count_the_top_of_the_ranked_list(churn):
    (truth, _, chances), gains = outcomes(churn), summary_of(churn).gains
    ranked = (truth == "Yes")[np.argsort(-chances)]
    found, total = ranked[:9].sum(), ranked.sum()
    assert gains.gain(9).sentence == (
        f"The top 9 of 60 rows hold {found} of the {total} cases of {CHURN} ({found / total:.1%}). "
        f"As many picked at random (grey) would hold {9 * total / 60:.0f}."
    )
    assert gains.gain(9).effect.y[1:] == pytest.approx(ranked.cumsum() / total)
    profits = np.where(ranked, 5, -2).cumsum()
    assert gains.profit(9, 5, 2).sentence == (
        f"At 5 a find and 2 a false alarm, the top 9 make a profit of {profits[8]}. "
        f"The most is {profits.max()}, from the top {profits.argmax() + 1}."
    )
    assert gains.profit(9, 0, 1).sentence.endswith("It is best to act on none.")


def test_the_stakes_are_the_recipes_costs():
    experiment = core.train(customers(), model="logistic", costs={("Yes", "No"): 7, ("No", "Yes"): 2})
    (truth, said, _), summary = outcomes(experiment), summary_of(experiment)
    cost = np.mean((truth != said) * np.where(truth == "Yes", 7, 2))
    assert summary.headline.startswith(f"Its cost per row is {cost:.3g}, on 60 rows")
    assert summary.gains.stakes == (7, 2)


def test_calibration_is_that_of_the_positive_class():
    experiment = core.train(customers(600), model="naive-bayes")
    (truth, _, chances), picture = outcomes(experiment), summary_of(experiment).calibration
    observed, claimed = calibration_curve(truth == "Yes", chances, n_bins=4, strategy="quantile")
    assert np.allclose([picture.effect.x, picture.effect.y], [claimed, observed])
    size = len(truth) // 4
    intervals = [binomtest(round(share * size), size).proportion_ci(method="wilson") for share in observed]
    assert np.allclose(np.transpose(picture.effect.band), intervals, atol=1e-3)
    assert picture.sentence == (
        f"Its chances add up to {chances.sum():.0f} cases of {CHURN}, and there are {sum(truth == 'Yes')}. "
        f"On average they are {100 * np.abs(observed - claimed).mean():.1f} points from the truth (grey)."
    )
    assert summary_of(core.train(customers(100), model="naive-bayes")).calibration is None


@pytest.mark.parametrize("model", ["additive", "boosting", "knn"])
def test_an_effect_is_the_mean_chance_when_every_training_row_has_that_value(model):
    experiment = core.train(customers(), model=model)
    contract, tenure, *_ = summary_of(experiment).drivers

    def chance(**change):
        found = core.predict(experiment, [row | change for row in cells(experiment, Part.TRAIN)])
        return np.mean([each.probabilities["Yes"] for each in found])

    assert (contract.title, tenure.title) == ("contract", "tenure")
    bars = {name: chance(contract=name) for name in contract.effect.categories}
    assert contract.effect.y == pytest.approx(sorted(bars.values(), reverse=True))
    assert contract.effect.level == pytest.approx(chance())
    lowest = min(bars, key=bars.get)
    assert contract.sentence.replace("< 0.1%", "0.0%").replace("(0%)", "(0.0%)") == (
        f"The chance of {CHURN} is highest for “monthly” ({bars['monthly']:.1%}) "
        f"and lowest for “{lowest}” ({bars[lowest]:.1%})."
    )
    x, y = tenure.effect[:2]
    assert y[::5] == pytest.approx([chance(tenure=value) for value in x[::5]])
    assert f"highest at {x[y.argmax()]:g} ({y.max():.1%}) and lowest at {x[y.argmin()]:g} " in tenure.sentence


@pytest.mark.parametrize(
    ("case", "title", "words"),
    [
        ("weekday.csv", "order_date weekday", "highest for “S"),
        ("many-categories.csv", "town", "Of the commonest values, the chance"),
        ("missing-tells.csv", "employer", "lowest where it is missing"),
    ],
)
def test_a_weekday_a_town_or_a_missing_value_can_be_what_drives_it(case, title, words):
    drivers = {each.title: each.sentence for each in summary_of(core.train(CASES / case)).drivers[:2]}
    assert words in drivers[title]


def test_the_leading_words_add_more_in_their_classs_texts_than_in_others():
    experiment = core.train(small_texts(), model="naive-bayes", features=["counts"])
    data, adds = experiment.dataset, Counter()
    rows = experiment.split.rows(Part.TRAIN)
    for row in rows:
        share = (1 if data.labels[row] else -1) / np.sum(data.labels[rows] == data.labels[row])
        for word, scores in core.explain(experiment, data.items.messages[row].text).terms:
            adds[word] += share * max(scores["spam"] - scores["safe"], 0)
    (picture,) = (each for each in summary_of(experiment).drivers if each.title == "Words for “spam”")
    assert picture.effect.y == pytest.approx([add for _, add in adds.most_common(5)])
    assert picture.effect.y == pytest.approx([adds[word] for word in picture.effect.categories])
    assert picture.sentence.endswith("“spam” are “{}”.".format("”, “".join(picture.effect.categories)))


def test_a_word_that_one_text_holds_leads_on_the_page_but_not_in_what_is_shared():
    bodies = ["zebrawood " * 9, "zebra one", "zebra two", "wood three", "wood four"]
    bodies += ["lunch five", "lunch six", "notes seven", "notes eight", "lunch notes"]
    experiment = core.train(texts([*"aaaaabbbbb"], bodies), split=(100, 0, 0))
    *_, public = summarise(experiment.setup(), experiment.classifier, shared(experiment).experiment)
    assert "zebrawood" in summary_of(experiment).drivers[0].sentence
    assert "“zebra”" in public.drivers[0].sentence and "zebrawood" not in repr(public)


def test_advice_follows_the_evidence():
    random = np.random.default_rng(0)
    noise = matrix(random.normal(size=(1500, 2)), random.random(1500) < 0.3)
    memorised = core.train(noise, model="knn", settings={"neighbours": 1})
    truth, said, _ = outcomes(memorised)
    assert (
        summary_of(memorised)
        .advice[0]
        .endswith(f"it scores 100% on its training points, but {np.mean(truth == said):.1%} on others.")
    )
    first, second, *last = summary_of(core.train(noise, model="logistic")).advice
    assert first.startswith("Check the labels") and second.startswith(
        "It makes more misses than false alarms."
    )
    assert (
        summary_of(core.train(customers(100), model="logistic"))
        .advice[0]
        .startswith("Add more rows: with so few")
    )
    assert summary_of(core.train(noise, model="logistic", threshold=0.3)).advice == [first, *last]
    unlabelled = summary_of(core.train(CASES / "label-not-known.csv", split=(70, 30, 0))).advice
    assert any("of the 60 " in each for each in unlabelled) and not any(
        "sealed" in each for each in unlabelled
    )


@pytest.mark.parametrize("kind", SMALL)
@pytest.mark.parametrize("model", MODELS)
def test_every_model_is_summarised_without_the_test_part(kind, model):
    experiment = core.train(SMALL[kind](30), model=model)
    labels, sealed = experiment.dataset.labels.copy(), experiment.split.rows(Part.TEST)
    labels[sealed] = 0
    summary = summary_of(experiment)
    changed = replace(experiment, dataset=replace(experiment.dataset, labels=labels))
    assert repr(summary_of(changed)) == repr(summary) and "nan" not in repr(summary)
    assert kind != "table" or bool(summary.drivers) == (model != "baseline")


def test_a_column_that_is_only_memorised_does_not_lead():
    random = np.random.default_rng(0)
    size = random.normal(size=400)
    labels = np.where(0.5 * size + random.logistic(size=400) > 0, "yes", "no")
    data = table(labels, ticket=[f"t{row}" for row in range(400)], size=size)
    assert summary_of(core.train(data, model="logistic")).drivers[0].title == "size"
