import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import core
from core.base.formatting import percent
from core.base.frozen import replace
from tests.core.readers.samples import ods
from tests.datasets import small_table, small_texts, table


@pytest.fixture
def rows(user, tmp_path):
    user.open(table("aaabbb", mass=[1, 2, 3, 7, 8, 9], site=[*"ppqqrr"]), "Model", split=(100, 0, 0))
    (path := tmp_path / "new.csv").write_text("remark,site,mass\n<b>first,p,1\n=2+2,elsewhere,9\n")
    return path


def test_verdicts_are_shown_and_saved(user, clerk, rows, tmp_path):
    clerk.choose("Predict a file", rows)
    _, (verdict, _, reasons, *cells) = clerk.dialog.table.texts()
    assert (verdict, cells) == ("a", ["<b>first", "p", "1"]) and reasons.startswith("mass = 1 (+")
    assert all(part in user.reads(clerk.dialog) for part in ("2 items", "“elsewhere”"))
    with clerk.choosing(tmp_path / "out.csv"):
        clerk.answer("Save as CSV…")
    written = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [(row["remark"], row["verdict"]) for row in written] == [("<b>first", "a"), ("'=2+2", "b")]


def test_the_top_items_are_listed_and_saved_with_the_likeliest_first(user, clerk, tmp_path):
    user.open(table("aaabbb", mass=range(6)), "Model", model="logistic", split=(100, 0, 0))
    (path := tmp_path / "new.csv").write_text("mass\n1\n4\n0\n5\n2\n")
    clerk.choose("Predict a file", path)
    listed = clerk.dialog.table
    found = core.predict(user.controller.experiment(), [{"mass": mass} for mass in (5, 4, 2, 1, 0)])
    assert listed.cells.headers[1] == "probability of b"
    assert [line[1] for line in listed.texts()] == [percent(each.probabilities["b"]) for each in found]
    listed.horizontalHeader().setSortIndicator(1, Qt.SortOrder.AscendingOrder)
    QTest.keyClicks(user.find("Top", clerk.dialog), "3")
    user.settle()
    assert [line[-1] for line in clerk.dialog.table.texts()] == ["5", "4", "2"]
    with clerk.choosing(tmp_path / "out.csv"):
        clerk.answer("Save as CSV…")
    written = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [line["mass"] for line in written] == ["5", "4", "2"]


def test_predict_and_export_offer_a_refit_on_every_labelled_item(user, clerk, tmp_path):
    user.open(small_table(60), "Model", model="logistic")
    rows, experiment = (
        [{"length": 43, "mass": 4200, "site": "site 1", "ringed": 1}],
        user.controller.experiment(),
    )
    (path := tmp_path / "new.csv").write_text("length,mass,site,ringed\n43,4200,site 1,1\n")
    before, after = (core.predict(experiment, rows, refit=each)[0].probabilities for each in (False, True))
    assert abs(after["kind 0"] - before["kind 0"]) > 0.01

    clerk.choose("Predict a file", path)
    clerk.answer("Refit")
    user.qtbot.waitUntil(lambda: "refitted on all 60 labelled rows" in user.reads(clerk.dialog))
    user.qtbot.waitUntil(lambda: len(clerk.dialog.listing.rows) == 1)
    with clerk.choosing(tmp_path / "out.csv"):
        clerk.answer("Save as CSV…")
    (written,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert float(written["P(kind 0)"]) == pytest.approx(after["kind 0"], abs=1e-4)

    clerk.menu("Export as", "SQL")
    user.find("Table", clerk.dialog).setText("birds")
    clerk.answer("Refit on all labelled items")
    assert "refitted on all 60 labelled rows" in user.reads(clerk.dialog)
    with clerk.choosing(tmp_path / "a.sql"):
        clerk.answer("Export…")
    core.export(experiment, tmp_path / "b.sql", table="birds", refit=True)
    assert (tmp_path / "a.sql").read_text("utf-8") == (tmp_path / "b.sql").read_text("utf-8")
    assert user.controller.split.sizes() == (36, 12, 12)


def test_the_summary_leads_to_predicting(user, clerk, tmp_path):
    user.open(table("ab" * 30, mass=[n % 2 * 40 + n for n in range(60)]), "Summary")
    (path := tmp_path / "new.csv").write_text("mass\n1\n")
    with clerk.choosing(path):
        user.click("Predict a file…")
    user.qtbot.waitUntil(lambda: "1 item labelled" in user.reads(clerk.dialog))


def test_the_input_is_never_replaced(clerk, rows):
    before = rows.read_text()
    clerk.choose("Predict a file", rows)
    with clerk.choosing(rows.with_suffix("")):
        clerk.answer("Save as CSV…")
    clerk.answer("Replace")
    assert "Choose another name" in clerk.reads and rows.read_text() == before


def test_a_missing_column_is_named(clerk, rows):
    rows.write_text("site,remark\np,none\n")
    clerk.choose("Predict a file", rows)
    assert "“mass”" in clerk.reads and not clerk.dialog.table.texts()


def test_the_sheet_can_be_chosen(user, clerk, rows):
    header = ["site", "mass"]
    book = rows.with_suffix(".ods")
    book.write_bytes(
        ods({"Costs": [["site", "rent"], ["p", 1]], "May": [header, ["p", 1]], "June": [header, ["r", 9]]})
    )
    clerk.choose("Predict a file", book)
    dialog = clerk.dialog
    for sheet, verdicts in (("June", ["b"]), ("Costs", []), ("May", ["a"])):
        user.choose("Sheet", sheet, dialog)
        user.qtbot.waitUntil(lambda: not dialog.worker.busy)
        user.settle()
        assert [row[0] for row in dialog.table.texts()] == verdicts
        assert user.find("Save as CSV…", dialog).isEnabled() == bool(verdicts)


def test_an_item_of_a_folder_opens_in_try(user, clerk, tmp_path):
    user.open(small_texts(), "Model")
    (folder := tmp_path / "inbox").mkdir()
    (folder / "1.txt").write_text("agenda for the meeting")
    (folder / "2.txt").write_text("claim your cash prize")
    clerk.choose("Predict a folder", folder)
    QTest.keyClick(clerk.dialog.table, Qt.Key.Key_Down)
    clerk.answer("Open in Try")
    assert (user.find("editor").toPlainText(), user.find("verdict").text()) == (
        "agenda for the meeting",
        "safe",
    )


def test_verdicts_are_saved_in_the_files_order_although_they_are_listed_by_rank(user, clerk, tmp_path):
    user.open(table("aaabbb", mass=range(6)), "Model", model="logistic", split=(100, 0, 0))
    (path := tmp_path / "new.csv").write_text("mass\n1\n4\n0\n")
    clerk.choose("Predict a file", path)
    assert [line[-1] for line in clerk.dialog.table.texts()] == ["4", "1", "0"]
    with clerk.choosing(tmp_path / "out.csv"):
        clerk.answer("Save as CSV…")
    written = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [line["mass"] for line in written] == ["1", "4", "0"]


def test_a_probability_of_yes_names_its_column_and_an_unused_column_is_no_warning(user, clerk, tmp_path):
    dataset = replace(table(["no"] * 3 + ["yes"] * 3, mass=range(6)), label="late")
    user.open(dataset, "Model", model="logistic", split=(100, 0, 0))
    (path := tmp_path / "new.csv").write_text("customer,mass\nAB,1\nCD,4\n")
    clerk.choose("Predict a file", path)
    assert clerk.dialog.table.cells.headers[1] == "probability of late = yes"
    assert "does not use “customer”" in clerk.dialog.banner.message.text()
    assert clerk.dialog.banner.property("level") == "info"
