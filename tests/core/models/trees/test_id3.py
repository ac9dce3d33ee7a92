"""A branch for each category, on Mitchell's PlayTennis table (Machine Learning, 1997, table 3.2)."""

import numpy as np
import pytest
from pytest import approx

from core.base.frozen import replace
from core.models.trees.tree import gain
from core.training.experiment import set_up
from core.training.timeline import fit
from tests.core.models.contract import trained_on
from tests.datasets import homework, play_tennis, rows, table
from tests.frames import displayed, trained

ID3 = homework("tree", branches="all", unit="bits")


def test_play_tennis():
    setup = set_up(play_tennis(), ID3)
    step = fit(setup, 0).describe_step(setup.examples, fit(setup, 1))
    worked = {quantity.symbol: quantity.value for quantity in step.working}
    assert (worked["H"], worked["gain"]) == approx((0.940, 0.247), abs=5e-4)
    rivals = step.tables()[0].rows
    assert [row[0] for row in rivals] == ["Outlook", "Humidity", "Wind", "Temperature"]
    assert [float(row[2]) for row in rivals] == approx([0.247, 0.152, 0.048, 0.029], abs=5e-4)

    frame = trained(play_tennis(), ID3)
    tree = displayed(frame, "Tree")
    below = {answer: tree.node(child).title for answer, child in tree.node(0).branches}
    assert (tree.node(0).title, below) == (
        "Outlook?",
        {"Overcast": "Yes", "Rain": "Wind?", "Sunny": "Humidity?"},
    )
    assert frame.presenter.summary() == "3 tests and 5 leaves, to a depth of 2."
    sunny = next(own for own in displayed(frame, "Rival splits").sections if "Outlook = Sunny" in own.title)
    assert [(row[0], row[2]) for row in sunny.rows] == [
        ("Humidity", "0.9710"), ("Temperature", "0.5710"), ("Wind", "0.0200"),
    ]  # fmt: skip


def test_the_unit_changes_the_figures_and_not_the_tree():
    setups = [set_up(play_tennis(), homework("tree", unit=unit)) for unit in ("nats", "bits")]
    nats, bits = (fit(own, 0).describe_step(own.examples, fit(own, 1)) for own in setups)
    assert bits.working[-1].value == approx(nats.working[-1].value / np.log(2))
    assert [row[0].split()[0] for row in bits.tables()[0].rows] == [
        "Outlook",
        "Humidity",
        "Wind",
        "Temperature",
    ]
    assert np.array_equal(*(fit(own).counts for own in setups))


def test_a_branch_that_no_example_took_answers_as_its_parent():
    dataset = table("AABBBBB", a=[*"xxxyyyy"], b=[*"uuvuuuw"])
    explanation = trained(dataset, ID3).classifier.explain(rows(a=["x"], b=["w"]))
    assert explanation.terms.names == ("a = x", "b = w")
    assert explanation.probabilities == approx([2 / 3, 1 / 3])


def test_a_gap_that_training_never_met_takes_the_largest_branch():
    classifier = trained(table("ABBBCC", a=[*"xyyyzz"]), ID3).classifier
    explanation = classifier.explain(rows(a=[None]))
    assert (explanation.verdict, explanation.terms.names) == ("B", ("a is missing",))


@pytest.mark.parametrize("seed", range(4))
def test_the_first_split_is_the_best_with_gaps_on_their_best_branch(seed):
    random = np.random.default_rng(seed)
    y, codes, weights = random.integers(3, size=60), random.integers(11, size=(3, 60)), random.random(60)
    columns = {f"c{j}": [f"v{c}" if c else None for c in own] for j, own in enumerate(codes)}
    setup = set_up(table(y, **columns), homework("tree", branches="all", depth=1))
    examples = replace(setup.examples, weights=weights)
    tree = trained_on(setup, examples)

    def gain_of(branches):
        return gain(*(np.bincount(y[branches == b], weights[branches == b], 3) for b in np.unique(branches)))

    best = max(gain_of(np.where(own, own, side)) for own in codes for side in range(1, 11))
    assert gain_of(tree.leaves(examples.x)) == approx(best)
    shown = tree.rewound(0).describe_step(examples, tree).working[-1]
    assert [shown.definition.evaluate(), shown.value] == approx([best, best])
