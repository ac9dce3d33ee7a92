import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QListWidget, QSpinBox

from core.base.progress import report
from gui.shell.importing import ImportDialog
from tests.core.readers.samples import CASES, bodies, cells, ods

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
OWN_CASES = Path(__file__).parents[3] / "cases"
PETS = "id,weight,legs,kind\n1,4.5,4,cat\n2,30,4,dog\n3,0.1,2,<b>bird</b>\n4,5.5,4,Cat\n5,9,4,\n6,3,4,cat\n"


class Importer:
    """Someone at the dialog."""

    def __init__(self, user, path):
        self.user, self.dialog = user, ImportDialog(path, user.window)
        self.dialog.open()
        self.wait()

    def wait(self):
        QApplication.processEvents()
        self.user.qtbot.waitUntil(lambda: not self.dialog.worker.busy, timeout=60_000)
        QApplication.processEvents()

    def __getattr__(self, action):
        def act(*arguments):
            result = getattr(self.user, action)(*arguments, within=self.dialog)
            self.wait()
            return result

        return act

    @property
    def dataset(self):
        return self.dialog.reading.dataset

    def pick(self, title):
        menu = self.dialog.contents.rows.menu
        [action] = [action for action in menu.actions() if action.text() == title]
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.wait()

    def give_role(self, column, title):
        header = self.dialog.contents.rows.horizontalHeader()
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(column) + 30, 35))
        self.pick(title)

    def rename(self, row, name):
        table = self.dialog.classes
        QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, 1)).center())
        editor = table.indexWidget(table.currentIndex())
        QTest.keyClick(editor, Key.Key_Delete)
        QTest.keyClicks(editor, name)
        QTest.keyClick(editor, Key.Key_Return)
        self.wait()


@pytest.fixture
def importing(user, tmp_path):
    def importing(content, name="data.csv"):
        if not isinstance(content, str | bytes):
            return Importer(user, content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Importer(user, tmp_path / name)

    return importing


def test_it_shows_what_was_understood_and_opens_it(importing):
    at = importing(CASES / "decimal-comma.csv")
    shown = [at.find(name).currentText() for name in ("Separator", "Decimal mark", "Label")]
    assert shown == ["Semicolon", "Comma, as in 1,5", "grade"]
    assert "6 points · 2 classes" in at.reads()
    assert at.find("First rows").texts()[0] == ["3,5", "120,25", "good"]
    at.click("Open")
    assert at.dialog.result() == QDialog.DialogCode.Accepted
    assert cells(at.dataset.items)["mass"][0] == 120.25


def test_flags_and_skipped_items(importing):
    at = importing(PETS)
    assert "Left out “id”" in at.reads()
    assert "“cat”, “Cat” as “cat”" in at.reads()
    assert at.dialog.classes.texts() == [
        ["<b>bird</b>", "<b>bird</b>", "1", ""],
        ["cat", "cat", "3", ""],
        ["dog", "dog", "1", ""],
        ["no class", "", "1", ""],
    ]
    assert "1 point with no label (line 6)" in at.reads()
    at.dialog.classes.renamed.emit("dog", "")
    at.user.qtbot.waitUntil(lambda: not at.dialog.worker.busy)
    at.click("Skipped (1)")
    assert [row[1:] for row in at.find("Skipped items").texts()] == [["dog", "its class is left out"]]
    at.click("Merge similar spellings")
    assert "Cat" in at.dataset.classes


def test_roles_by_mouse_and_keyboard_and_back(importing):
    at = importing(PETS)
    at.give_role(2, "Category")
    table = at.find("First rows")
    for key in (Key.Key_Home, Key.Key_Left, Key.Key_Left, Key.Key_Return):
        QTest.keyClick(table, key)
    at.pick("Number")
    assert at.dataset.layout.columns == {"id": "number", "weight": "number", "legs": "category"}
    at.give_role(2, "Label")
    assert (at.find("Label").currentText(), at.dataset.classes) == ("legs", ("2", "4"))
    at.click("Guess again")
    assert (at.dataset.label, list(at.dataset.layout.columns)) == ("kind", ["weight", "legs"])


def test_a_second_text_column_joins_the_first(importing):
    at = importing("tag,text,label\nx,see you at noon,ham\ny,win a prize now,spam\n")
    at.give_role(0, "Text")
    assert bodies(at.dataset.items)[0] == "x\nsee you at noon"


def test_classes_are_merged_and_left_out_by_renaming(importing):
    at = importing(PETS)
    at.rename(2, "cat")
    assert at.dataset.class_counts() == {"<b>bird</b>": 1, "cat": 4}
    assert at.dialog.isVisible()
    at.rename(0, "")
    assert "only one class" in at.dialog.banner.message.text()
    at.rename(0, "bird")
    assert at.dataset.classes == ("bird", "cat")


def test_a_file_without_accents_is_called_plain_text(importing):
    assert importing(PETS).find("Encoding").currentText() == "Plain text (ASCII)"


def test_encoding_separator_and_header_are_corrected(importing):
    at = importing("a:b\n1:café\n2:thé\n".encode("mac_roman"))
    assert not at.find("Open").isEnabled()
    at.choose("Encoding", "Western (Mac)")
    at.choose("Separator", "Colon")
    assert at.dataset.classes == ("café", "thé")
    at.enter("Header line", "0")
    assert (len(at.dataset), at.dialog.isVisible()) == (3, True)


def test_a_refusal_is_a_banner_with_its_remedy(importing):
    at = importing(PETS + "7,1\n8,2,4,dog\n")
    assert "Line 8 has 2 cells" in at.dialog.banner.message.text()
    QTest.keyClick(at.dialog, Key.Key_Return)
    assert (at.dialog.isVisible(), at.dialog.reading) == (True, None)
    at.click("Skip uneven rows")
    assert (len(at.dataset), at.dialog.banner.isVisible()) == (6, False)


def test_a_hopeless_file_offers_nothing_to_correct(importing):
    at = importing(CASES / "web-page.tsv")
    assert "a web page, not data" in at.reads()
    assert not [
        box for kind in (QComboBox, QSpinBox) for box in at.dialog.findChildren(kind) if box.isVisible()
    ]


def test_another_sheet_forgets_the_first_ones_columns(importing):
    at = importing(
        ods({"A": [["x", "k"], [1, "a"], [2, "b"]], "B": [["z", "m"], [1, "c"], [2, "d"]]}), "b.ods"
    )
    at.give_role(0, "Category")
    at.choose("Sheet", "B")
    assert (at.dataset.classes, at.dataset.layout.columns) == (("c", "d"), {"z": "number"})


def test_gmail_labels_are_ticked(importing):
    at = importing(CASES / "takeout.mbox")
    tags = at.dialog.form.findChild(QListWidget)
    QTest.keyClick(tags, Key.Key_Home)
    QTest.keyClick(tags, Key.Key_Space)
    at.wait()
    assert at.dataset.class_counts() == {"Inbox": 3, "Spam": 2}


def test_pictures_are_shown_as_read(importing):
    pictures = importing(CASES / "digits-mixed").find("Pictures as read").model()
    assert [pictures.index(row, 0).data() for row in range(pictures.rowCount())] == ["1"] * 6 + ["7"] * 6


def test_a_long_read_shows_progress_and_is_cancelled(user, monkeypatch):
    stopped = threading.Event()

    def endless(path, options):
        try:
            while not stopped.wait(0.01):
                report("Reading", 0.4)
        finally:
            stopped.set()

    monkeypatch.setattr("gui.shell.importing.dialog.read", endless)
    dialog = ImportDialog("big.csv", user.window)
    dialog.open()
    user.qtbot.waitUntil(lambda: user.find("Progress", dialog).value() == 400)
    assert not user.find("Open", dialog).isEnabled()
    user.click("Cancel", dialog)
    assert stopped.wait(20)
    assert (dialog.isVisible(), dialog.reading) == (False, None)


def test_a_weight_is_chosen_in_the_form_or_under_a_heading(importing):
    at = importing(OWN_CASES / "count-column" / "train.csv")
    assert "“Freq” seems to say how many items" in at.reads()
    at.choose("Weight", "Freq")
    assert "3,804 items · 2 classes · 3 columns to learn from" in at.reads()
    at.give_role(4, "Number")
    assert (at.find("Weight").currentText(), len(at.dataset)) == ("Each row counts once", 48)
    at.give_role(4, "Weight")
    assert (at.find("Weight").currentText(), at.dataset.label) == ("Freq", "class")
    at.choose("Weight", "sex")
    assert "a weight is a number" in at.dialog.banner.message.text()
    at.choose("Weight", "Each row counts once")
    assert "Freq" in at.dataset.layout.columns


def test_an_amount_is_cut_into_bands_that_can_be_retyped(importing):
    at = importing(OWN_CASES / "price-as-label.csv")
    assert not at.find("Open").isEnabled()
    at.click("Cut the label into bands")
    assert (at.find("Label").currentText(), at.find("Bands").text()) == ("price", "190000, 320000")
    for typed, complaint in (("cheap", "numbers between commas"), ("250,000", "no thousands marks")):
        at.enter("Bands", typed)
        assert complaint in at.dialog.banner.message.text()
        assert not at.find("Open").isEnabled()
    at.enter("Bands", "250000")
    assert [row[0] for row in at.dialog.classes.texts()] == ["< 250000", ">= 250000"]
    assert at.dialog.isVisible()
    at.choose("Label", "rooms")
    assert not at.find("Cut the label into bands").isChecked()
    assert all(name.isdecimal() for name in at.dataset.classes)


def test_the_order_of_dates_and_a_code_for_missing_can_be_corrected(user, tmp_path):
    rows = (f"0{n % 8 + 1}/0{n % 3 + 4}/2024,{n if n % 9 else -999},{'ab'[n % 2]}" for n in range(30))
    (tmp_path / "sales.csv").write_text("\n".join(["sold,size,class", *rows]))
    importer = Importer(user, tmp_path / "sales.csv")
    assert importer.dialog.reading.preview.columns[0].role == "date"
    assert [column.cell(0) for column in importer.dataset.items.columns] == ["2024-01-04", None]
    importer.choose("Order of dates", "Day first")
    importer.click("Keep codes such as −999")
    assert [column.cell(0) for column in importer.dataset.items.columns] == ["2024-04-01", -999]
    importer.give_role(0, "Category")
    assert importer.dataset.items["sold"].cell(0) == "01/04/2024"
