"""Technical words explain themselves, in the glossary's own sentences."""

import html
import re

from PySide6.QtCore import QEvent, QPoint, QUrl
from PySide6.QtGui import QCursor, QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from core.models import MODELS
from core.training.metrics import METRICS
from gui.shell.help.glossary import entries, entries_in, manual_folder
from gui.shell.help.manual import Manual
from tests.datasets import table


def hover(user, widget, place=None):
    place = widget.rect().center() if place is None else place
    QToolTip.showText(QPoint(), "nothing")
    QTest.mouseMove(user.window.windowHandle(), widget.mapTo(user.window, place))
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, place, widget.mapToGlobal(place)))
    return html.unescape(QToolTip.text())


def test_every_heading_has_one_sentence_and_no_word_has_two_meanings():
    headings = re.findall(r"^### (.+)", (manual_folder() / "glossary.md").read_text("utf-8"), re.MULTILINE)
    assert len(entries()) == sum(len(heading.split(", ")) for heading in headings)
    assert all(each.sentence.endswith(".") and ". " not in each.sentence for each in entries().values())


def test_every_model_and_metric_has_an_entry_and_the_longest_phrase_wins():
    titles = [model.spec.title for model in MODELS.values()] + [each.title for each in METRICS.values()]
    assert [title for title in titles if not entries_in(title)] == []
    found = entries_in("Two support vectors, 5 passes and no stopping")
    assert [each.term for each in found] == ["Support vector", "Pass"]


def test_hovering_adds_the_sentences_to_a_control_s_own_tip(user):
    page = user.open("blobs", model="perceptron")
    tip = hover(user, user.find("mira"))
    assert "Scales each update" in tip and entries()["mira"].sentence in tip
    assert entries()["validation"].sentence in hover(user, user.find("curves").viewport())
    assert entries()["verdict"].sentence in hover(user, page.verdict.heading)


def test_the_user_s_own_column_names_are_not_explained(user):
    page = user.open(table("abab", weight=[1, 2, 3, 4]), "Data")
    header = page.items.table.horizontalHeader()
    place = QPoint(header.sectionViewportPosition(0) + 5, 5)
    assert entries()["weight"].sentence not in hover(user, header.viewport(), place)


def test_f1_lists_the_words_on_screen_with_the_focused_one_first_and_links_to_the_glossary(user):
    user.open("blobs", "Boundary", model="perceptron")
    QCursor.setPos(user.window.mapToGlobal(QPoint(700, 5)))  # away from where another test left it
    user.find("passes").setFocus()
    user.press("F1")
    text = user.window.findChild(Manual).text
    lines = text.toPlainText().split("\n")
    assert lines[1] == f"Pass: {entries()['pass'].sentence}"
    assert f"Sealed: {entries()['sealed'].sentence}" in lines and not any("Kernel" in each for each in lines)
    text.anchorClicked.emit(QUrl(re.search(r'href="([^"]*sealed)"', text.toHtml())[1]))
    assert text.toPlainText().startswith("Glossary") and text.textCursor().block().text() == "Sealed"
    assert text.viewport().rect().contains(text.cursorRect())
