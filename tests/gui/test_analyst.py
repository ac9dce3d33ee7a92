"""An analyst's jobs, done through the window."""

import csv
import runpy

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import core
from core.base.formatting import number, percent
from core.data.split import Part
from core.editing.changes import relabelled
from core.models import MODELS
from core.training.experiment import train
from core.training.recipe import Recipe
from tests.datasets import matrix, small_pictures, small_table, small_texts, table
from tests.gui.shell.files.clerk import Clerk
from tests.gui.user import LEFT


def overlapping(size=200):
    random = np.random.default_rng(0)
    y = random.random(size) < 0.3
    return matrix(random.normal(y[:, None] * [1.5, 0], 1, (size, 2)), np.where(y, "yes", "no"))


def partly_labelled(whole, labelled):
    items = [each.body for each in whole.items.messages]
    labels = [whole.classes[label] if row < labelled else None for row, label in enumerate(whole.labels)]
    return core.from_items(items, labels, unlabelled=True)


def test_a_cost_becomes_the_metric_and_reaches_the_verdicts_the_curves_and_the_report(user, tmp_path):
    page = user.open(overlapping(), "Evaluate", model="logistic")
    user.enter("Cost", "5")
    expected = core.evaluate(core.train(overlapping(), model="logistic", costs={("yes", "no"): 5}))
    (_, alarms), (misses, _) = expected.confusion
    figure = f"{(5 * misses + alarms) / 40:.3g}"
    assert f"Cost {figure}" in user.reads(page)
    assert user.controller.player.timeline.snapshots[-1].chosen[1] == pytest.approx(expected.cost)
    user.go("Try")
    assert "“yes” when its probability exceeds 0.1667" in user.reads()
    Clerk(user).share(tmp_path / "a.html", "Report")
    assert all(
        part in (tmp_path / "a.html").read_text("utf-8") for part in (figure, "”: 5", "What drives it")
    )
    user.enter("Probability threshold", "0.4")
    recipe = user.controller.recipe
    assert (recipe.costs, recipe.threshold, "Undo goes back" in user.reads()) == ((), 0.4, True)


def test_under_costs_compare_puts_the_cheapest_first_and_shows_the_headlines_baseline(user):
    page = user.open(overlapping(100), "Evaluate", model="logistic", costs=(("yes", "no", 5),))
    dataset = user.controller.dataset
    flagging_all = (dataset.labels[user.controller.split.rows(Part.VALIDATION)] == 0).mean()
    assert f"baseline {number(flagging_all)}" in user.reads(page)
    user.click("Compare")
    costs = {row[0]: float(row[3]) for row in page.comparison.table.texts()}
    assert list(costs.values()) == sorted(costs.values())
    assert costs[MODELS["baseline"].spec.title] == pytest.approx(flagging_all)


def test_importance_is_shown_without_a_click(user):
    page = user.open(overlapping(), "Tune", model="logistic", metric="auc")
    user.click("Importance")
    found = core.importance(core.train(overlapping(), model="logistic", metric="auc"))
    rows = page.study("importance").table.texts()
    assert [(name, float(loss.replace("−", "-"))) for name, loss, _ in rows] == [
        (each.name, pytest.approx(each.importance, abs=5e-4)) for each in found
    ]


def test_a_clearly_better_recipe_is_offered_on_the_users_own_data(user):
    x = np.random.default_rng(0).normal(size=(400, 2))
    page = user.open(matrix(x, x[:, 0] * x[:, 1] > 0), "Summary", model="logistic")
    offered = page.offer.message.text()
    user.click("Use it")
    assert f"accuracy of {percent(core.evaluate(user.controller.experiment()).accuracy)}," in offered
    assert page.offer.isHidden()
    page = user.open("xor", "Summary", model="perceptron", settings={"size": 400})
    assert page.offer.isHidden()


def test_few_labels_bring_an_offer_to_train_on_all(user):
    page = user.open(small_texts(60), "Summary")
    assert "Only 36 of your 60 labels" in page.offer.message.text()
    user.click("Train on all")
    assert page.offer.isHidden() and user.controller.split.sizes() == (60, 0, 0)


def test_one_key_labels_the_item_of_least_margin_and_the_model_follows(user, tmp_path):
    whole = small_texts(60, 3)
    user.open(partly_labelled(whole, 15), "Summary")
    user.click("Train on all")
    page = user.go("Data")
    user.click("Queue")
    (first,) = core.review(user.controller.experiment(), unlabelled=1)
    assert page.queue.view.text.toPlainText() == whole.items.messages[first.item - 1].body
    assert f"Row {first.item} of the source" in user.reads()
    done = []
    for _ in range(6):
        done.append(page.queue.waiting[0].place)
        QTest.keyClick(page.queue, str(whole.labels[done[-1]] + 1))
        user.settle()
    skipped = page.queue.waiting[0].place
    QTest.keyClick(page.queue, Qt.Key.Key_Space)
    assert page.queue.waiting[0].place != skipped
    assert (len(user.controller.frame.setup.train), list(page.gain.figures)) == (21, list(range(15, 22)))
    assert "with 21 labels" in page.gain.note.text()
    assert "on 15 texts that the queue did not pick" in page.gain.note.text()
    user.press("Ctrl+Z")
    clerk = Clerk(user)
    with clerk.choosing(tmp_path / "a.csv"):
        clerk.menu("Export as", "Labelled")
    _, *written = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert written == [
        [text.body, whole.classes[label] * (row < 15 or row in done[:-1])]
        for row, (text, label) in enumerate(zip(whole.items.messages, whole.labels, strict=True))
    ]


@pytest.mark.parametrize("kind", ["table", "image"])
def test_rows_and_pictures_wait_in_the_queue_too(user, kind):
    whole = small_table(40) if kind == "table" else small_pictures(40)
    columns = whole.items.table.columns
    items = [{each.name: each.cell(row) for each in columns} or whole.items[row] for row in range(40)]
    labels = [None if row > 29 else whole.classes[label] for row, label in enumerate(whole.labels)]
    page = user.open(core.from_items(items, labels, unlabelled=True), "Data")
    user.click("Queue")
    shown, verdict = page.queue.view, page.queue.waiting[0].breakdown.explanation.verdict
    assert len(shown.cells.texts()) == 4 if kind == "table" else not shown.pictures.pixmap().isNull()
    before = user.controller.dataset.class_counts()[verdict]
    QTest.keyClick(page.queue, Qt.Key.Key_Return)
    assert user.controller.dataset.class_counts()[verdict] == before + 1


def test_a_wrong_label_heads_the_suspects_and_is_corrected_in_place(user):
    whole = small_texts(60)
    row = int(train(whole).split.rows(Part.TRAIN)[4])
    right, wrong = whole.classes[whole.labels[row]], whole.classes[1 - whole.labels[row]]
    page = user.open(relabelled(whole, [row], [wrong]), "Data", split=(100, 0, 0))
    user.click("Suspects")
    assert page.suspects.table.texts()[0][:4] == [str(row + 1), whole.items.messages[row].body, wrong, right]
    QTest.keyClick(page.suspects.table, Qt.Key.Key_Return)
    user.settle()
    assert page.suspects.table.texts()[0][2] == f"{right} (was {wrong})"
    assert (user.controller.dataset.labels == whole.labels).all()


def test_reasons_lead_from_the_average_row_to_the_verdict_in_percentage_points(user):
    loans = ["yes", *["no"] * 7]
    page = user.open(table("aaaabbbb", loan=loans, mass=range(8)), model="logistic", split=(100, 0, 0))
    user.enter("mass", "5")
    verdict = page.verdict.figure.text()
    user.click("Against average")
    header, *lines, total = page.arithmetic.table.texts()
    assert [line[0] for line in lines] == ["the average item", "loan = no", "mass = 5"]
    (found,) = core.predict(user.controller.experiment(), [{"loan": "no", "mass": 5}])
    assert (header[2], total[2]) == ("% b", f"{100 * found.probabilities['b']:+.1f}")
    assert abs(sum(float(line[2].replace("−", "-")) for line in lines) - float(total[2])) < 0.2
    assert page.verdict.figure.text() == verdict


def test_verdicts_are_filtered_sorted_and_saved_with_two_columns(user, tmp_path):
    user.open(overlapping(), model="logistic")
    values, clerk = [3, 1.2, -4, 1.4, 1.3], Clerk(user)
    (tmp_path / "new.csv").write_text("id,x0,x1\n" + "".join(f"{n},{x},0\n" for n, x in enumerate(values)))
    found = core.predict(user.controller.experiment(), [{"x0": x, "x1": 0} for x in values])
    clerk.choose("Predict a file", tmp_path / "new.csv")
    dialog = clerk.dialog
    user.enter("Unsure below", "70", dialog)
    user.choose("Which verdicts", "Unsure only", dialog)
    header = dialog.table.horizontalHeader()
    place = header.rect().center()
    place.setX(header.sectionViewportPosition(4) + 10)
    QTest.mouseClick(header.viewport(), LEFT, pos=place)
    user.settle()
    unsure = [n for n, each in enumerate(found) if max(each.probabilities.values()) < 0.7]
    listed = [int(row[3]) for row in dialog.table.texts()]
    assert len(unsure) == 3 and listed in [sorted(unsure, key=values.__getitem__, reverse=r) for r in (0, 1)]
    user.click("None", dialog)
    for title in ("id", "verdict"):
        dialog.columns.setCurrentItem(dialog.columns.findItems(title, Qt.MatchFlag.MatchExactly)[0])
        QTest.keyClick(dialog.columns, Qt.Key.Key_Space)
    dialog.columns.currentItem().setText("bought")
    with clerk.choosing(tmp_path / "out.csv"):
        clerk.answer("Save as CSV…")
    written = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert written == [["id", "bought"], *([str(n), found[n].label] for n in listed)]


def test_the_model_is_exported_as_python_and_as_sql(user, tmp_path):
    user.open(train(overlapping(), Recipe(model="tree")))
    clerk = Clerk(user)
    clerk.share(tmp_path / "a.py", "Export as", "Python")
    (expected,) = core.predict(user.controller.experiment(), [{"x0": 2, "x1": 0}])
    found = runpy.run_path(tmp_path / "a.py")["predict"]({"x0": "2", "x1": "0"})
    assert found["probabilities"] == expected.probabilities
    clerk.menu("Export as", "SQL")
    user.choose("Database", "Spark", clerk.dialog)
    with clerk.choosing(tmp_path / "a.sql"):
        clerk.answer("Export…")
    assert "`Test`" in (tmp_path / "a.sql").read_text("utf-8")
    user.choose("model", "k nearest neighbours")
    clerk.menu("Export as", "Python")
    assert "examples that it keeps" in clerk.reads and not clerk.dialog
