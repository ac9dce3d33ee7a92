"""An assignment is set, answered by three students and marked, by real input events."""

import csv
import threading

from PySide6.QtWidgets import QAbstractButton

from core.files.storage import open_saved, save, save_from_window
from core.views.exercises.assignments import gathered, stop_of
from tests.core.files.test_marks import solved, tennis
from tests.gui.shell.files.clerk import Clerk
from tests.gui.test_exercises import lessons_menu


def start(clerk, path, name, student_id):
    clerk.choose("Open…", path)
    assert not clerk.user.tab.page.fields[-1].isEnabled()
    clerk.user.enter("Your name", name)
    clerk.user.enter("Your ID", student_id)
    clerk.settle()


def buttons(user):
    return {each.text() for each in user.tab.findChildren(QAbstractButton) if each.isVisible()}


def test_an_assignment_is_saved_though_its_dialog_is_closed_meanwhile(user, tmp_path, monkeypatch):
    clerk, path, closed = Clerk(user), tmp_path / "week.perceptory", threading.Event()
    user.open(tennis())
    lessons_menu(user, "Set an assignment")
    monkeypatch.setattr(
        "gui.shell.assignments.menu.save_from_window",
        lambda *given: closed.wait(30) and save_from_window(*given),
    )
    with clerk.choosing(path):
        user.click("Save…", clerk.dialog)
        user.qtbot.waitUntil(lambda: user.window.files.jobs.writing, timeout=30_000)
    clerk.dialog.reject()
    user.qtbot.wait(20)
    closed.set()
    user.qtbot.waitUntil(path.with_suffix(".html").exists, timeout=30_000)
    clerk.settle()
    assert user.tab.document.is_at(path)


def test_an_assignment_is_set_answered_and_marked(user, tmp_path):
    clerk, path, folder = Clerk(user), tmp_path / "week.perceptory", tmp_path / "in"
    folder.mkdir()
    user.open(tennis())
    lessons_menu(user, "Set an assignment")
    user.choose("Question to add", "Practice: k-means", clerk.dialog)
    user.click("Add", clerk.dialog)
    with clerk.choosing(path):
        user.click("Save…", clerk.dialog)
        user.qtbot.waitUntil(path.with_suffix(".html").exists, timeout=30_000)
    clerk.settle()
    handed_out = path.read_bytes()
    for student_id, gain, goes_on in (("1", "0.247", True), ("2", "0.171", True), ("3", "0.5", False)):
        start(clerk, path, f"<b>Student {student_id}", student_id)
        user.enter("gain", gain)
        assert not buttons(user) & {"Reveal", "Another", "Show this line’s answer"}
        if goes_on:
            user.click("Next")
            answers = solved(user.tab.controller.stops.current).values()
            for line, answer in zip(user.tab.page.posed.problem.answers, answers, strict=True):
                user.enter(line.name, answer)
        assert f"{1 + goes_on} of 2 questions answered" in user.reads() and "changed" not in user.reads()
        with clerk.choosing(folder / f"{student_id}.perceptory"):
            user.click("Save to hand in")
            clerk.settle()
    assert path.read_bytes() == handed_out
    (folder / "empty.perceptory").touch()
    with clerk.choosing(path, folder):
        lessons_menu(user, "Mark an assignment")
    clerk.settle()
    assert "1 student: would be right in nats" in clerk.dialog.mistakes.toPlainText()
    assert "empty.perceptory: It is empty" in clerk.dialog.skipped.toPlainText()
    shown = clerk.dialog.table.texts()
    assert [row[2:5] for row in shown] == [["1", "1", "2"], ["0", "1", "1"], ["0", "0", "0"]]
    assert shown[0][1] == "<b>Student 1" and not any("altered" in row[-1] for row in shown)
    with clerk.choosing(tmp_path / "marks.csv"):
        clerk.answer("Save as CSV…")
    with open(tmp_path / "marks.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1:] == shown


def test_without_hints_a_student_hears_only_of_illegible_entries_and_altered_questions(user, tmp_path):
    clerk, path = Clerk(user), tmp_path / "week.perceptory"
    save(gathered("Week", ["Naive Bayes", stop_of(tennis())], hints=False), path)
    start(clerk, path, "A", "1")
    page = user.tab.page
    user.enter(page.fields[-1], "half")
    assert "takes 1 number" in user.reads() and "Check" not in buttons(user)
    user.enter(page.fields[-1], "7")
    assert not page.marking.isVisible()
    user.enter("k", "5")
    assert "You have changed this question" in user.reads()
    user.click("Next")
    assert "You have changed this question" not in user.reads()
    user.click("Previous")
    assert "your changes" not in user.reads()
    clerk.choose("Save", tmp_path / "mine.perceptory")
    assert open_saved(tmp_path / "mine.perceptory").stops[0].exercise.answers == {"answer:1": "7"}
