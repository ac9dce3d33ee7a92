from PySide6.QtTest import QTest

from tests.core.files.test_labelled import HEADER, customers, read_back, write_source
from tests.gui.shell.files.test_opening import accept_preview


def test_labels_made_in_the_queue_join_back_to_the_file(user, clerk, tmp_path):
    rows = customers()
    clerk.choose("Open…", write_source(tmp_path, [HEADER, *rows]))
    accept_preview(clerk)
    page = user.go("Data")
    user.click("Queue")
    for _ in range(3):
        rows[page.queue.waiting[0].place][HEADER.index("label")] = "No"
        QTest.keyClick(page.queue, "1")
        user.settle()
    for entry, typed, name, guard in (
        ("CSV", "a", "a.csv", "'"),
        ("a workbook", "a", "a.xlsx", ""),
        ("CSV", "b.xlsx", "b.xlsx", ""),
    ):
        with clerk.choosing(tmp_path / typed):
            clerk.menu("Export as", f"Labelled data as {entry}")
        expected = [[cell.replace("@", f"{guard}@") for cell in row] for row in rows]
        assert read_back(tmp_path / name) == [HEADER, *expected]
