import numpy as np

from core.base.formatting import percent
from core.base.frozen import replace
from core.data.split import Part
from core.evaluation.scoring import evaluate
from tests.datasets import matrix, small_texts, table
from tests.gui.homework import click_cell, pick
from tests.gui.pages.test_evaluate import overlapping
from tests.gui.pages.test_message import write


def accuracy(user):
    return percent(evaluate(user.controller.experiment()).metrics.accuracy)


def open_mistake(user):
    listing = user.open(overlapping(), "Evaluate").results.listing
    found = evaluate(user.controller.experiment())
    click_cell(user, listing.table, 0, 0)
    place = found.listing()[0]
    return found.rows[place], "ab"[found.truth[place]], "ab"[found.predicted[place]]


def test_a_mistake_shows_its_label_and_is_relabelled_in_place(user):
    row, given, said = open_mistake(user)
    before, parts = accuracy(user), user.controller.split.parts.tolist()
    assert user.find("opened").text() == f"Labelled “{given}” · row {row + 1}, in validation"
    pick(user, "teach", said)
    dataset = user.controller.dataset
    assert (dataset.classes[dataset.labels[row]], user.controller.split.parts.tolist()) == (said, parts)
    assert user.find("opened").text().startswith(f"Labelled “{said}”")
    assert f"went from {before} (" in user.reads() and f" to {accuracy(user)} (" in user.reads()
    user.enter("x0", "5")
    assert user.find("opened").text() == ""


def test_an_item_taught_as_its_own_class_moves_to_training_and_is_not_copied(user):
    row, given, _ = open_mistake(user)
    pick(user, "teach", given)
    assert (user.controller.split.sizes(), user.controller.split.parts[row]) == ((181, 59, 60), Part.TRAIN)
    assert "has moved from validation to training" in user.reads()
    pick(user, "teach", given)
    assert "is already taught" in user.reads() and len(user.controller.dataset) == 300


def test_of_equal_rows_only_the_opened_one_is_relabelled(user):
    sheet = user.open(table("aaab", sky=["sun", "sun", "sun", "rain"]), "Data", split=(100, 0, 0)).items.table
    click_cell(user, sheet, 1, 0)
    pick(user, "Item", "Open on the Try page")
    pick(user, "teach", "b")
    assert user.controller.dataset.labels.tolist() == [0, 1, 0, 1]


def test_one_lesson_does_not_swamp_a_small_set(user):
    user.open(small_texts(50), model="naive-bayes")
    write(user, "lunch agenda for tomorrow, and nothing else")
    for name in ("spam", "safe"):
        pick(user, "teach", name)
    assert (len(user.controller.dataset), user.controller.settings["taught-weight"]) == (51, 1)
    base = user.controller.frame.classifier.explain(user.controller.probe).terms.base
    assert abs(np.exp(base[0]) - 16 / 31) < 0.01
    assert "Validation accuracy stays at 100% (10 of 10)." in user.reads()


def test_many_lessons_do_not_swamp_a_set_unless_the_user_raises_their_weight(user):
    y = np.arange(650) % 2
    data = matrix(np.random.default_rng(0).normal(size=(650, 3)) + y[:, None], y)
    user.open(replace(data, taught=np.arange(650) < 18), split=(80, 20, 0), model="naive-bayes")
    others = user.controller.split.sizes()[0] - 18

    def teach(value):
        user.enter("x0", value)
        pick(user, "teach", data.classes[0])
        return user.controller.frame.setup.examples.total_weight - others

    assert 19 * 3 > others / 10 >= teach("7") == 19 * 2
    assert "It counts as 2 examples." in user.reads()
    user.enter("taught-weight", "50")
    assert teach("8") == 20 * 50


def test_an_unlabelled_item_is_labelled_in_place(user):
    data = table(["a", "", "b", ""], x=[1, 2, 3, 4]).without_blank_class()
    click_cell(user, user.open(data, "Data", split=(100, 0, 0)).items.table, 1, 0)
    pick(user, "Item", "Open on the Try page")
    pick(user, "teach", "b")
    dataset = user.controller.dataset
    assert (dataset.items["x"].values.tolist(), dataset.labels.tolist()) == ([1, 2, 3], [0, 1, 1])
    assert (len(dataset.unlabelled), dataset.taught.tolist()) == (1, [False, True, False])
    assert "The unlabelled row is now taught" in user.reads()
    assert user.find("opened").text().startswith("Labelled “b”")


def test_an_example_row_is_relabelled_and_not_copied(user):
    user.open(overlapping())
    user.click("Example")
    assert user.find("opened").text().endswith("in validation")
    pick(user, "teach", "a" if "“b”" in user.find("opened").text() else "b")
    assert len(user.controller.dataset) == 300
