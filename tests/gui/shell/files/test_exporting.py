import pytest
from PySide6.QtTest import QTest

import core
from core.cli import run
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


@pytest.mark.parametrize("more", [[], ["--without-items"]])
def test_a_command_replaces_what_the_window_saved_only_by_force(user, clerk, tmp_path, capsys, more):
    source, saved = write_source(tmp_path, [HEADER, *customers()]), tmp_path / "work.perceptory"
    train = ["train", str(source), "--model", "baseline", "--out", str(saved), *more]
    assert run(train[:6]) == 0
    clerk.choose("Open…", saved)
    page = user.go("Data")
    user.click("Queue")
    QTest.keyClick(page.queue, "1")
    clerk.write_note("Mine")
    clerk.menu("Save")
    assert run(train) == 1 and "--force" in capsys.readouterr().err
    kept = core.open_saved(saved)
    assert (kept.note, len(kept.dataset)) == ("Mine", 41)
    assert run([*train, "--force"]) == 0 and not core.open_saved(saved).note
    assert run(train) == 0
