"""The worked examples, each entered through the window from an empty tab."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.homework import choose, click_cell, in_full, new, paste, pick, steps, type_cells


def by_hand(user, classes=None):
    user.go("Model")
    user.click("Set by hand")
    if classes:
        user.enter("Classes to add", classes)
    return user.find("Parameters set by hand")


def test_bayes_rule_with_no_data(user):
    new(user, "table")
    table = by_hand(user, "spam, safe")
    for feature in ("known", "link"):
        user.find("Feature to add").setText(feature)
        user.enter("Its values", "yes, no")
    type_cells(user, table, 0, 1, "0.6\t0.5\t0.7\t10%\t\t\t7/100\t0.12\t")
    user.click("Apply")
    assert "The prior must sum to 1, but sums to 1.1" in user.reads()
    type_cells(user, table, 0, 2, "0.4\n")
    user.click("Apply")
    assert table.texts()[2] == ["P(known = no | class)", "0.3", "0.9"]

    user.go("Try")
    user.choose("known", "yes")
    dialog = in_full(user)
    assert "Left out, being missing" in steps(dialog)
    assert "joint of spam = 0.4 × 0.1 = 0.04" in steps(dialog)
    user.choose("link", "yes")
    assert dialog.view.table.texts()[-1] == ["joint", "", "0.0294", "0.0048"]
    assert "P(spam | x) = 0.0048 / 0.0342 = 0.1404" in steps(dialog)

    type_cells(user, by_hand(user), 3, 1, "0.007\n0.993\n")
    user.click("Apply")
    assert "P(spam | x) = 0.0048 / 0.00774 = 0.6202" in steps(dialog)
    assert "= 0.00294" in steps(dialog)


def test_counting(user):
    table = new(user, "table").items.table
    paste(
        user,
        table,
        0,
        0,
        "known\tFREE\tclass\nno\t2\tspam\nno\t1\tspam\nyes\t2\tspam\nyes\t0\tsafe\nyes\t1\tsafe",
    )
    click_cell(user, table, 0, 1)
    pick(user, "Column", "Holds categories")
    user.enter("k", "0")
    user.go("Model")
    click_cell(user, user.find("Probabilities").table, 3, 1)
    assert "P(FREE = 0 | safe) = 0.5\nCounted 1 of 2:  1/2" in user.reads()

    user.go("Try")
    user.choose("known", "yes")
    user.choose("FREE", "1")
    dialog = in_full(user)
    user.click("Fractions", dialog)
    assert "P(spam | x) = 1/15 ÷ 4/15 = 1/4 = 0.2500" in steps(dialog)
    user.enter("k", "1")
    assert "= 2/5 = 0.4000" in steps(dialog)
    user.click("smooth-prior")
    assert "= 16/43 = 0.3721" in steps(dialog)
    assert "The prior is smoothed too." in steps(dialog)
    user.click("Copy as LaTeX", dialog)
    assert r"$\frac{16}{43}$" in QApplication.clipboard().text()
    user.click("Copy as Markdown", dialog)
    assert "| prior |  | 3/7 | 4/7 |" in QApplication.clipboard().text()


def test_maximum_likelihood(user):
    type_cells(user, new(user, "table").items.table, 0, 2, "spam\n\t\tspam\n\t\tsafe\n")
    view = user.go("Model").views["tables"]
    click_cell(user, view.listing.table, 0, 2)
    assert view.estimate.formula.text() == "L(θ) = θ^{2} (1 − θ)^{1}"
    theta, likelihood = view.estimate.curve.getData()
    assert round(theta[likelihood.argmax()], 2) == round(view.estimate.marks[0].value(), 2) == 0.67
    assert "maximum likelihood: 2/3" in user.reads()
    user.click("smooth-prior")
    assert "(2 + 1) / (3 + 1 × 2) = 3/5" in user.reads()
    assert view.estimate.marks[1].value() == 0.6
    user.enter("k", "100")
    assert "= 102/203" in user.reads()


def test_tf_idf(user):
    page, title = new(user, "texts"), "Guardians of the Galaxy"
    type_cells(user, page.items.table, 0, 0, f"{title}\tone\n{title} Vol. 2\ttwo\n{title} Vol. 3\ttwo\n")
    user.click("Words")
    click_cell(user, page.items.table, 0, 0)
    assert [row[1:] for row in page.words.table.texts()] == [["1", "1/4", "0", "0"]] * 4
    click_cell(user, page.items.table, 1, 0)
    assert page.words.table.texts()[3:] == [
        ["galaxy", "1", "1/6", "0", "0"],
        ["vol", "1", "1/6", "0.4055", "0.0676"],
        ["2", "1", "1/6", "1.0986", "0.1831"],
    ]
    choose(user, "Features", "TF-IDF")
    user.click(page.main.buttons["features"])
    first, second, _ = page.matrix.table.texts()
    assert (first[2:], second[2:]) == (["0"] * 7, ["0.1831", "0", "0", "0", "0", "0", "0.06758"])


def test_sigmoid(user):
    new(user, "table")
    choose(user, "Model", "Logistic regression")
    type_cells(user, by_hand(user, "-1, +1"), 0, 1, "-3\n4\n2\n")
    user.click("Apply")
    user.go("Try")
    user.enter("x₁", "2")
    user.enter("x₂", "0")
    shown = steps(in_full(user))
    assert "z = (−3) × 1 + 4 × 2 + 2 × 0 = 5" in shown
    assert "P(+1 | x) = σ(5) = 1 / (1 + exp(−5)) = 0.9933" in shown


def test_softmax(user):
    new(user, "table")
    choose(user, "Model", "Logistic regression")
    paste(user, by_hand(user, "A, B, C"), 1, 1, "5\t6\t-2")
    user.click("Apply")
    user.go("Try")
    user.enter("x₁", "1")
    assert "A 5 148.4132 0.2689 B 6 403.4288 0.7309 C −2 0.1353 0.0002" in " ".join(
        steps(in_full(user)).split()
    )


def test_multiclass_perceptron(user):
    table = new(user, "table").items.table
    choose(user, "Model", "Perceptron")
    user.enter("passes", "1")
    user.click("bias")
    type_cells(user, table, 0, 0, "1\t0\tA\n0\t1\tB\n1\t1\tC\n")
    assert user.find("The arithmetic").texts()[-1][-3:] == [
        "[0, −1]",
        "[−1, 0]",
        "[1, 1]",
    ]  # beside the table
    page = user.go("Model")
    assert page.switch.current() == "written"
    user.click("Weights")
    assert page.views["weights"].listing.table.texts() == [["x₁", "0", "−1", "1"], ["x₂", "−1", "0", "1"]]
    user.click("Trace")
    assert page.views["written"].sheet.table.texts()[-1][3:] == [
        "[1, 1]", "[−1, 1, 0]", "B", "C", "w of C + f, w of B − f", "[0, −1]", "[−1, 0]", "[1, 1]",
    ]  # fmt: skip


def test_training_goes_on_from_weights_set_by_hand(user):
    table = new(user, "table").items.table
    choose(user, "Model", "Perceptron")
    user.enter("passes", "1")
    type_cells(user, table, 0, 0, "4\t3\t-1\n0\t1\t+1\n")
    type_cells(user, by_hand(user), 0, 1, "1\n3\n4\n")
    user.click("Apply")
    user.click("Trace")
    weights = [row[-1] for row in user.tab.page.views["written"].sheet.table.texts()]
    assert weights == ["[1, 3, 4]", "[0, −1, 1]", "[0, −1, 1]"]


def test_words_are_given_probabilities_with_no_texts(user):
    new(user, "texts")
    choose(user, "Features", "Word presence")
    table = by_hand(user, "safe, spam")
    user.enter("Feature to add", "Cash, Free")
    type_cells(user, table, 0, 1, "1/2\t\t0.1\t0.5\t0.2\t0.6\t")
    user.click("Apply")
    user.go("Try")
    user.enter("editor", "cash")
    dialog = in_full(user)
    user.click("Fractions", dialog)
    assert "P(spam | x) = 1/10 ÷ 7/50 = 5/7" in steps(dialog)


def test_a_typed_problem_has_its_answer_in_sight_and_names_a_row_with_no_numbers(user):
    user.window.resize(1280, 720)
    table = new(user, "table").items.table
    choose(user, "Model", "Perceptron")
    type_cells(user, table, 0, 0, "2\t1\t+1\n1\t-2\t-1\n-1\t2\t+1\n")
    trace = user.find("The arithmetic")
    assert f"w = {trace.texts()[-1][-1]}, for [" in user.reads()
    assert trace.rowAt(0) == 0
    assert trace.horizontalHeader().length() <= trace.viewport().width()
    assert "A number is missing" not in user.reads()
    type_cells(user, table, 3, 2, "-1\n")
    assert "A number is missing in row 4." in user.reads()


def test_a_plane_of_one_colour_says_why_until_the_weights_move(user):
    next(a for a in user.window.menus.new.actions() if "Points" in a.text()).trigger()
    user.settle()
    assert "all weights are 0" in user.tab.page.key.text()
    user.click("Next mistake")
    assert "all weights are 0" not in user.tab.page.key.text()


def test_a_typed_problem_and_its_answer_fit_side_by_side(user):
    table = new(user, "table").items.table
    type_cells(user, table, 0, 0, "1.25\t2.333\t1\n2.125\t1.75\t-1\n3.5\t4.0625\t1\n4.375\t1.111\t-1\n")
    variances = user.find("Each class’s mean and variance")
    assert not [each for each in (table, variances) if each.horizontalScrollBar().maximum()]
    choose(user, "Model", "Perceptron")
    trace = user.find("The arithmetic")
    assert trace.texts()[1][3] == "[1, 1.25, 2.333]"
    assert not trace.horizontalScrollBar().maximum()


def test_a_click_straight_after_enter_keeps_the_cell_and_stays_where_it_fell(user, qtlog):
    table = new(user, "table").items.table
    type_cells(user, table, 0, 0, "42")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    click_cell(user, table, 0, 2)
    assert table.texts()[0][0] == "42"
    assert (table.currentIndex().row(), table.currentIndex().column()) == (0, 2)
    assert not [record.message for record in qtlog.records if "editor" in record.message]


def test_renaming_a_class_again_goes_on_with_the_name_being_typed(user, qtlog):
    table = user.open("iris", "Data").classes.table
    click_cell(user, table, 0, 0)
    name = user.controller.dataset.classes[0]
    for typed in ("wi", "ld"):
        pick(user, "Class", f"Rename “{name}”")
        QTest.keyClicks(table.indexWidget(table.currentIndex()), typed)
    table.finish_typing()
    user.settle()
    assert "wild" in user.controller.dataset.classes
    assert not [record.message for record in qtlog.records if "editing failed" in record.message]
