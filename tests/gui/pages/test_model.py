from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import core
from core.base.formatting import signed
from core.files.sharing import without_items
from core.models import MODELS
from core.models.hand_set import HandSet
from core.training.experiment import train
from core.training.recipe import Recipe
from gui.state.teaching import Teacher
from tests.datasets import (
    SHORT_RUNS,
    SMALL,
    play_tennis,
    rows,
    small_pictures,
    small_table,
    small_texts,
    table,
)
from tests.gui.homework import choose, click_cell

LEFT = Qt.MouseButton.LeftButton
OWN_VIEW = {
    "baseline": "Class shares", "naive-bayes": "Tables", "bayes-net": "Network", "perceptron": "Trace",
    "logistic": "Weights", "knn": "Memory", "tree": "Tree", "bandit": "Weights",
    "svm": "Weights", "network": "Network", "forest": "Trees", "boosting": "Trees", "additive": "Weights",
    "adaboost": "Stumps",
}  # fmt: skip


def tour(user, page):
    """Paints every view on offer, and gives their titles."""
    offered = {key: page.switch.buttons[key] for key in page.switch.offered()}
    for key, button in offered.items():
        user.click(button)
        assert page.views[key].isVisible(), user.reads()
        page.grab()
    assert not user.tab.banner.isVisible(), user.reads()
    return [button.text() for button in offered.values()]


@pytest.mark.parametrize("kind", SMALL)
def test_every_model_has_its_views_at_the_end_and_at_the_start(user, kind):
    page = user.open(SMALL[kind](30), "Model")
    for model in MODELS:
        # A network over every pixel takes seconds to play through.
        features = ("shape",) if (kind, model) == ("image", "bayes-net") else ()
        user.controller.set_recipe(Recipe(model=model, features=features, settings=SHORT_RUNS.get(model, {})))
        user.settle()
        own = "Support vectors" if (kind, model) == ("image", "svm") else OWN_VIEW[model]
        assert own in tour(user, page)
        user.controller.player.seek(0)
        user.settle()
        assert own in tour(user, page)


@pytest.mark.parametrize("model", ["naive-bayes", "bayes-net", "perceptron", "additive", "tree"])
def test_an_exported_model_can_be_looked_into(user, model):
    page = user.open(without_items(train(small_table(), Recipe(model=model))), "Model")
    assert "Set by hand" not in tour(user, page)
    user.go("Data")
    assert "carries none of its items" in user.reads()


def test_tables_are_searched_and_sorted_and_follow_the_playhead(user):
    dataset = table("AAAB", colour=["red", "red", "blue", "blue"], size=["<b>", "s", "s", "s"])
    page = user.open(dataset, "Model", model="naive-bayes", textbook=True, split=(100, 0, 0))
    view = page.views["tables"]
    assert "5 free parameters. The full joint table would need 7." in user.reads()
    user.enter("Search the probabilities", "COL")
    assert [row[1] for row in view.listing.table.texts()] == ["0.4", "0.6"]
    header = view.listing.table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(1) + 15, 8))
    assert view.listing.table.texts()[0] == ["P(colour = red | class)", "0.6", "0.3333"]
    click_cell(user, view.listing.table, 0, 1)
    assert "(2 + 1) / (3 + 1 × 2) = 3/5" in user.reads()
    user.controller.player.seek(1)
    user.settle()
    assert "(1 + 1) / (1 + 1 × 2) = 2/3" in user.reads()
    user.enter("Search the probabilities", "nothing")
    assert "No row matches" in user.reads()


def test_the_network_shows_links_and_the_selected_table(user):
    dataset = table("AABBAB", f="uvuvuv", g="uvuvuv")
    page = user.open(dataset, "Model", model="bayes-net", split=(100, 0, 0))
    user.click("Network")
    view = page.views["network"]
    assert [(edge.parent, edge.child) for edge in view.diagram.edges] == [(-1, 0), (-1, 1), (0, 1)]
    QTest.mouseClick(view.diagram, LEFT, pos=view.diagram.box(1).center().toPoint())
    user.settle()
    assert view.table.texts()[0] == ["u | f = u", "0.75", "0.667"]
    user.press("Left")
    assert view.table.texts() == [["u", "0.6", "0.4"], ["v", "0.4", "0.6"]]


def test_the_tree_lights_the_inputs_path_and_folds(user):
    page = user.open(table("AABBCC", f=[1, 2, 3, 4, 5, 6]), "Model", model="tree", split=(100, 0, 0))
    diagram = page.views["tree"].diagram
    for value, lit in ((1, ["f", "A"]), (4, ["f", "f", "B"])):
        user.controller.set_probe(rows(f=[value]))
        user.settle()
        assert [node.text for node in diagram.nodes.values() if node.lit] == lit
    QTest.mouseClick(diagram, LEFT, pos=diagram.box(2).center().toPoint())
    user.settle()
    assert [node.detail for node in diagram.nodes.values()] == ["≤ 2.5? (6)", "2 of 2", "≤ 4.5? (4) ▸"]


def test_id3_on_play_tennis(user):
    page = user.open(play_tennis(), "Model", model="tree", split=(100, 0, 0))
    user.choose("branches", "All")
    user.choose("unit", "Bits")
    diagram = page.views["tree"].diagram
    below = {edge.text: diagram.nodes[edge.child].text for edge in diagram.edges if edge.parent == 0}
    assert below == {"Overcast": "Yes", "Rain": "Wind?", "Sunny": "Humidity?"}
    user.controller.player.seek(1)
    user.click("Rival splits")
    gains = [(row[0], row[2]) for row in page.views["written"].sheet.table.texts()]
    assert gains == [
        ("Outlook", "0.2467"),
        ("Humidity", "0.1518"),
        ("Wind", "0.0481"),
        ("Temperature", "0.0292"),
    ]


def test_a_round_of_boosting_by_hand_and_any_of_its_trees(user):
    page = user.open(table("00111", x=[1, 2, 3, 4, 5]), "Model", model="boosting", split=(100, 0, 0))
    for setting, value in (("trees", "3"), ("depth", "1"), ("rate", "0.5"), ("penalty", "1")):
        user.enter(setting, value)
    user.click("Trees")
    view = page.views["trees"]
    assert view.caption.text().startswith("Round 3 of 3")
    user.enter("tree-number", "1")
    assert [node.text for node in view.diagram.nodes.values()] == ["x", "−0.4054", "+0.3488"]
    user.controller.player.seek(1)
    user.click("Curves")
    assert page.views["curves"].steps.texts()[:2] == [["≤ 2.5", "−0.4054"], ["> 2.5", "0.3488"]]
    user.click("Still wrong")
    assert [row[3] for row in page.views["written"].sheet.table.texts()] == ["0.5000"] * 2 + ["0.6801"] * 3


def test_an_additive_curve_is_drawn_in_its_units_with_the_item_and_follows_a_single_step(user):
    random = np.random.default_rng(0)
    age, town = random.integers(20, 70, 500), random.choice(["Leeds", "York", "Hull"], 500)
    labels = ((age - 45) ** 2 / 100 - 2 + (town == "York") + random.logistic(size=500) > 0).astype(int)
    dataset = table(labels, town=town.tolist(), age=age.astype(float))
    user.open(dataset, "Try", model="additive", split=(100, 0, 0))
    user.enter("age", "25")
    view = user.go("Model").views["curves"]
    assert view.plot.effect.categories[0] == "York" and view.plot.effect.counts[0] == (town == "York").sum()

    def term(years):
        row = table([0], town=["York"], age=[float(years)]).items
        return user.controller.frame.classifier.explain(row).terms.scores[1, 1]

    user.controller.player.seek(2)
    user.settle()
    straight = [term(years) for years in range(20, 70)]
    user.controller.player.seek(3)
    user.settle()
    effect = view.plot.effect
    assert "The grey line is from before this step." in user.reads() and view.listing.place() == (1, 0)
    assert (
        effect.x.tolist() == list(range(20, 70)) and effect.counts.tolist() == np.bincount(age)[20:].tolist()
    )
    assert effect.before == pytest.approx(straight)
    assert effect.y == pytest.approx([term(years) for years in range(20, 70)])
    assert effect.item == pytest.approx((25, term(25))) and term(25) > term(45) + 2
    assert ["45", signed(term(45)), f"{effect.band[1][25] - effect.y[25]:.2f}"] in view.steps.texts()


def test_a_curve_over_dates_is_labelled_with_dates(user):
    dataset = core.load(Path(__file__).parents[2] / "cases" / "weekday.csv")
    view = user.open(dataset, "Model", model="additive").views["curves"]
    assert view.steps.texts()[0][0] == "1 Jan 2024"
    view.listing.select((1, 0))
    user.settle()
    assert [row[0] for row in view.steps.texts() if row[1].startswith("+")][:2] == ["Saturday", "Sunday"]


def test_pictures_compare_any_two_classes(user):
    page = user.open(small_pictures(), "Model", model="naive-bayes", features=("on-off",))
    view = page.views["pictures"]
    assert [tile.caption for tile in view.gallery.tiles] == ["0", "1", "7"]
    user.choose("Class", "7", page)
    middle = view.map.tiles[0].image.pixelColor(8, 6)  # on the bar of every “1”
    assert (middle.rgb(), middle.alpha() > 100) == (user.controller.legend.colour("1").rgb(), True)


def test_only_a_generative_model_offers_samples(user):
    page = user.open("blobs", "Model", model="naive-bayes")
    assert page.switch.buttons["sample"].isVisible()
    user.choose("model", "Perceptron")
    assert not page.switch.buttons["sample"].isVisible()


def test_telling_words_and_samples_are_of_their_class(user):
    page = user.open(small_texts(), "Model", model="naive-bayes", settings={"k": 0.01})
    spam = {"free", "cash", "winner", "prize", "offer", "click", "now", "urgent", "bonus", "claim"}
    assert {row[2] for row in page.views["words"].table.texts()[:5]} <= spam
    user.click("Sample")
    user.choose("The class to draw", "spam")
    drawn = page.views["sample"].table.texts()
    assert np.mean([word in spam for _, text in drawn for word in text.split()]) > 0.3
    user.click("Draw again")
    assert page.views["sample"].table.texts() != drawn
    choose(user, "Model", "Logistic regression")
    assert "is discriminative" in user.reads()


def test_bell_curves_follow_the_selected_feature(user):
    view = user.open(small_table(), "Model", model="naive-bayes").views["bells"]
    click_cell(user, view.listing.table, 1, 0)
    train_part = user.controller.frame.setup.train
    expected = np.nanmean(train_part.x[train_part.y == 0, 1])
    assert float(view.figures.texts()[0][1]) == pytest.approx(expected, rel=1e-4)
    assert view.plot.getAxis("left").autoSIPrefixScale == 1


def test_a_prior_that_a_new_class_breaks_is_set_aside_with_a_warning_on_any_page(user):
    user.open(
        table("AABB", f="uvuv"),
        "Try",
        model="naive-bayes",
        split=(100, 0, 0),
        hand_set=HandSet({"A": 0.9, "B": 0.1}),
    )
    assert user.controller.frame.model.prior.tolist() == [0.9, 0.1]
    Teacher.of(user.controller).teach(user.controller.dataset.items.take(np.array([0])), "C")
    user.settle()
    assert "The prior has 2 of its 3 entries" in user.reads()
    assert user.controller.frame.model.prior.min() > 0
    user.press("Ctrl+Z")
    assert "The prior has" not in user.reads()
