import threading
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QApplication, QCalendarWidget, QFileDialog

import core
from core.data.columns import Category, Number
from core.data.dataset import Dataset
from core.data.items import Column, Table

SHAPES = Dataset.of(
    "Shapes",
    Table(
        (
            Column("size", np.array([1.0, 2, 8, 9])),
            Column("<i>", np.array([0.0, 0, 1, 1]), Category(("R&D", "=1+1"))),
        )
    ),
    ["<b>", "<b>", "big", "big"],
)


def test_the_form_gives_a_verdict_and_arithmetic_that_adds_up(user):
    page = user.open(SHAPES, model="logistic", split=(100, 0, 0))
    user.click("clear")
    assert user.find("verdict").text() == ""
    user.enter("size", "1,5")
    user.choose("<i>", "R&D")
    assert user.find("verdict").text() == "<b>"
    _, *rows, total = page.arithmetic.table.texts()
    adds = [float(cells[-1].replace("−", "-")) for cells in (*rows, total)]
    assert abs(sum(adds[:-1]) - adds[-1]) < 0.03
    user.enter("size", "12")
    user.choose("<i>", "=1+1")
    assert user.find("verdict").text() == "big"


def test_an_unobserved_column_is_left_out_of_the_product(user):
    page = user.open(SHAPES, model="naive-bayes", split=(100, 0, 0))
    user.enter("size", "")
    user.choose("<i>", "=1+1")
    assert [cells[0] for cells in page.arithmetic.table.texts()[1:]] == ["prior", "<i>", "log-odds"]
    assert page.verdict.figure.text() == "75.0%"


def test_text_in_a_number_field_is_named_and_leaves_no_verdict(user):
    user.open(SHAPES, split=(100, 0, 0))
    user.enter("size", "tall")
    assert "“size” takes a number" in user.reads()
    assert user.find("verdict").text() == ""


def test_a_typed_number_is_read_as_in_training_and_a_far_one_is_pointed_out(user):
    share = Column("share", np.array([0.05, 0.1, 0.8, 0.9]), Number(unit="%"))
    shares = Dataset.of("shares", Table((share,)), "AABB")
    user.open(shares, split=(100, 0, 0))
    assert user.find("share").text() == "45%"
    user.enter("share", "10")
    assert (user.find("verdict").text(), "far outside" in user.reads()) == ("A", False)
    user.enter("share", "900%")
    assert "900% is far outside the training range, 5% to 90%" in user.reads()


def test_a_table_copies_as_inert_csv_and_a_plot_saves_as_a_picture(user, qtbot, tmp_path, monkeypatch):
    user.open(SHAPES, model="naive-bayes", split=(100, 0, 0))
    user.choose("<i>", "=1+1")

    def pick(widget, text):
        next(action for action in user.find(widget).actions() if action.text() == text).trigger()

    pick("arithmetic", "Copy as CSV")
    qtbot.waitUntil(lambda: "<i>,'=1+1," in QApplication.clipboard().text())
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "curves"), ""))
    user.click("Show training")
    pick("curves", "Save as PNG…")
    pick("curves", "Save as SVG…")
    qtbot.waitUntil(lambda: (tmp_path / "curves.png").exists() and (tmp_path / "curves.svg").exists())
    assert QImage(tmp_path / "curves.png").width() == 2 * user.find("curves").width()
    assert "Drag along the curves" in (tmp_path / "curves.svg").read_text("utf-8")


def test_a_value_that_only_test_rows_hold_is_not_offered(user):
    sealed = np.arange(20) >= 16
    items = Table((Column("site", sealed * 1.0, Category(("open", "sealed"))),))
    box = user.open(Dataset.of("Sites", items, ["A", "B"] * 10, standard_test=sealed)).form.fields["site"]
    assert [box.itemText(i) for i in range(box.count())] == ["(unobserved)", "open"]


def test_a_saved_plot_replaces_no_file_unasked_and_leaves_no_thread(user, tmp_path, monkeypatch, qtbot):
    user.open(SHAPES, model="naive-bayes", split=(100, 0, 0))
    earlier, threads = tmp_path / "curves.png", set(threading.enumerate())
    earlier.write_bytes(b"mine")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "curves"), ""))
    next(action for action in user.find("curves").actions() if action.text() == "Save as PNG…").trigger()
    question = user.find("Replace “curves.png”?")
    assert earlier.read_bytes() == b"mine"
    user.click("Replace", question)
    qtbot.waitUntil(lambda: earlier.stat().st_size > 4)  # Windows cannot replace a file that is being read
    qtbot.waitUntil(lambda: set(threading.enumerate()) <= threads)
    assert earlier.read_bytes().startswith(b"\x89PNG")


WEEKDAYS = Path(__file__).parents[2] / "cases" / "weekday.csv"


def test_a_date_is_typed_in_any_spelling_or_picked_and_its_weekday_is_a_reason(user):
    page = user.open(core.load(WEEKDAYS), model="logistic")
    user.enter("order_date", "6 Jan 2024")
    user.click("Against average")
    assert user.find("verdict").text() == "yes"
    assert "order_date is a Saturday" in [cells[0] for cells in page.arithmetic.table.texts()]
    user.enter("order_date", "2024-02-30")
    assert "“order_date” takes a date, such as 2024-01-31." in user.reads()
    user.enter("order_date", "January 6th, 2024")
    user.find("order_date").pick.trigger()
    days = user.find("order_date").findChild(QCalendarWidget).findChild(QAbstractItemView)
    for key in (Qt.Key.Key_Left, Qt.Key.Key_Return):
        QTest.keyClick(days, key)
    user.settle()
    assert (user.find("order_date").text(), user.find("verdict").text()) == ("2024-01-05", "no")


def test_the_form_offers_only_the_columns_that_the_model_reads(user):
    page = user.open(SHAPES, columns=("size",), split=(100, 0, 0))
    assert list(page.form.fields) == ["size"]
    assert user.find("verdict").text() != ""
