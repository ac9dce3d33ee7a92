"""Exercises, by real input events."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit, QTableView, QTextEdit, QWidget

from core.files.storage import open_saved
from core.views.exercises.practice import SUBJECTS, practice
from gui.shell.tab import PAGES
from gui.widgets.controls import Segments
from gui.widgets.plane.picture import PlanePicture
from tests.datasets import homework, play_tennis, table
from tests.gui.shell.files.clerk import Clerk
from tests.gui.user import LEFT


def lessons_menu(user, *titles):
    menu = user.window.menus.lessons
    menu.popup(user.window.mapToGlobal(QPoint(0, 20)))
    for title in titles:
        action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(title))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        if menu := action.menu():
            user.qtbot.waitUntil(menu.isVisible)


def set_exercise(user, asks):
    clerk = Clerk(user)
    lessons_menu(user, "Set an exercise")
    user.qtbot.waitUntil(lambda: bool(clerk.dialog))
    user.choose("Question", asks, clerk.dialog)
    clerk.answer("Set it")


def in_sight(user):
    """Every text that the tab shows or offers as a tooltip."""
    found = []
    for widget in filter(QWidget.isVisible, user.tab.findChildren(QWidget)):
        found += [widget.toolTip(), widget.accessibleName(), widget.accessibleDescription()]
        if isinstance(widget, QLabel | QLineEdit | QAbstractButton):
            found.append(widget.text())
        elif isinstance(widget, QTextEdit):
            found.append(widget.toPlainText())
        elif isinstance(widget, QTableView):
            found += [cell for row in widget.texts() for cell in row]
        elif isinstance(widget, PlanePicture) and widget.scene:
            found.append("REGIONS")
    return "\n".join(found)


def toured(user):
    texts = []
    for page in PAGES:
        switches = [each for each in user.go(page).findChildren(Segments) if each.isVisible()]
        texts.append(in_sight(user))
        for switch in switches[:1]:
            for title in switch.offered():
                user.click(switch.buttons[title])
                texts.append(in_sight(user))
    return "\n".join(texts)


def gives_away(text, line):
    """Whether the text holds the worked line, or a figure that rounds to a part of the answer."""
    figures = [abs(float(each)) for each in re.findall(r"\d+\.\d{3,}", text)]
    figures += [float(each) / 100 for each in re.findall(r"(\d+\.\d)%", text)]
    parts = [] if isinstance(line.value, str) else np.abs(line.value)
    return line.worked in text or any(abs(figure - part) < 6e-4 for figure in figures for part in parts)


@pytest.mark.parametrize("subject", SUBJECTS)
def test_no_page_shows_the_answer_before_the_reveal(user, subject):
    page = user.open(practice(subject, 3))
    lines = page.posed.problem.answers
    for keys in ("F7", "Shift+F7", "F5"):
        user.press(keys)
    hidden = toured(user)
    assert not any(gives_away(hidden, line) for line in lines)
    assert not re.search(r"REGIONS|verdict: |Verdict|This step|% right|train \d", hidden)
    user.go("Try")
    user.click("Reveal")
    assert all(gives_away(in_sight(user), line) for line in lines) and user.tab.strip.isVisible()
    said = "once a model has been trained" if subject == "k-means" else "% right"  # k-means trains none
    assert said in user.reads(user.go("Evaluate"))
    user.go("Try")
    user.click("Hide again")
    assert not any(gives_away(in_sight(user), line) for line in lines)


def test_an_exercise_on_k_means_shows_no_recipe_since_it_reads_none(user):
    user.open(practice("k-means", 1))
    assert not user.tab.arrangement.sidebar.isVisible()
    user.click("End the exercise")
    assert user.tab.arrangement.sidebar.isVisible()


def test_nothing_that_holds_the_model_is_written_before_the_reveal(user):
    user.open(practice("Naive Bayes", 1))
    Clerk(user).menu("Report")
    assert "Reveal its answer first" in user.reads() and not Clerk(user).dialog


def test_an_exercise_is_set_saved_reopened_solved_and_printed(user, tmp_path):
    recipe = homework("tree", branches="all", unit="bits")
    user.open(play_tennis(), model="tree", settings=recipe.settings, split=recipe.split, textbook=True)
    user.click("start")
    set_exercise(user, "The gain of Outlook")
    clerk, path = Clerk(user), tmp_path / "week 3.perceptory"
    clerk.choose("Save", path)
    user.press("Ctrl+W")
    clerk.choose("Open…", path)
    assert "gain of Outlook, in bits" in user.reads() and not user.tab.strip.isVisible()
    user.enter("gain", "0.171")
    assert "That is right in nats" in user.reads()
    user.enter("entropy of “Rain”", "0.5")
    assert "Look again at this line: entropy of “Rain”" in user.reads() and "−Σ p" not in user.reads()
    user.enter("entropy of “Rain”", "0.6")
    assert "The rule: entropy = −Σ p log₂ p" in user.reads() and "0.97" not in in_sight(user)
    user.click("Show this line’s answer")
    assert "entropy of “Rain” = −2/5 log₂ 2/5 − 3/5 log₂ 3/5 = 0.970951" in user.reads()
    user.enter("entropy of “Rain”", "0.971")
    user.enter("gain", "0.247")
    assert user.tab.page.marking.message.text() == "Right."
    for title, solved in (("Exercise sheet", False), ("Worked solution", True)):
        clerk.share(tmp_path / f"{title}.html", "Export as", title)
        assert ("0.24675" in (tmp_path / f"{title}.html").read_text("utf-8")) == solved
    user.click("Reveal")
    assert "Outlook?" in user.find("this-step").text()
    user.click("End the exercise")
    assert user.find("verdict").isVisible() and open_saved(path).exercise
    user.press("Ctrl+Z")
    assert user.find("Reveal").isVisible()


def test_a_verdict_is_chosen_and_follows_a_change_of_the_recipe(user):
    user.open(table("abb", x=[0, 3, 4]), model="knn", settings={"neighbours": 1}, split=(100, 0, 0))
    user.enter("x", "1")
    set_exercise(user, "The verdict")
    for neighbours, said in (("1", "Right."), ("3", "Not yet.")):
        user.enter("neighbours", neighbours)
        user.choose(user.tab.page.fields[-1], "a")
        user.click("Check")
        assert user.tab.page.marking.message.text().startswith(said)


def test_practice_problems_open_by_number_and_go_on_to_the_next(user):
    clerk = Clerk(user)
    lessons_menu(user, "New practice problem", "By its number")
    user.choose("Subject", "ID3", clerk.dialog)
    user.enter("Number", "12", clerk.dialog)
    user.qtbot.waitUntil(lambda: clerk.titles == ["ID3 problem 12"])
    user.settle()
    user.click("Another")
    user.qtbot.waitUntil(lambda: clerk.titles == ["ID3 problem 13"])
