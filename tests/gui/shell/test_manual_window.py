"""Help ▸ Manual shows every page with its pictures, and the menu commands that the pages name exist."""

import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest

from gui.shell.help.glossary import manual_folder
from gui.shell.help.manual import Manual

PAGES = {path.name: path.read_text("utf-8") for path in manual_folder().glob("*.md")}


def test_the_arrow_keys_reach_every_page_and_its_pictures_load_and_fit(user):
    manual, shown = Manual(user.window), []
    manual.show()
    for _ in PAGES:
        shown.append(manual.text.toPlainText().partition("\n")[0])
        for picture in re.findall(r'<img src="(.+?)"', manual.text.toHtml()):
            assert manual.text.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(picture))
            user.qtbot.waitUntil(lambda: manual.text.horizontalScrollBar().maximum() == 0)
        QTest.keyClick(manual.chapters, Qt.Key.Key_Down)
    assert sorted(shown) == sorted(text.partition("\n")[0].removeprefix("# ") for text in PAGES.values())


def test_a_link_goes_to_its_page_and_an_example_opens_its_folder(user, monkeypatch):
    manual, opened = Manual(user.window), []
    monkeypatch.setattr("PySide6.QtGui.QDesktopServices.openUrl", opened.append)
    manual.text.anchorClicked.emit(QUrl("analyst.md"))
    assert manual.chapters.currentItem().text() == "Analyse a table" and "<img" in manual.text.toHtml()
    manual.text.anchorClicked.emit(QUrl("examples/customers.csv"))
    assert opened == [QUrl.fromLocalFile(manual_folder() / "examples")]


def commands(menu, path):
    menu.aboutToShow.emit()
    for action in menu.actions():
        title = f"{path} ▸ {action.text().replace('&', '').rstrip('…')}"
        yield title
        if action.menu():
            yield from commands(action.menu(), title)
    menu.aboutToHide.emit()


def test_every_menu_command_that_the_manual_names_is_in_that_menu(user):
    user.open("iris")
    menus = ("File", "Edit", "View", "Train", "Lessons", "Help")
    offered = [each for name in menus for each in commands(getattr(user.window.menus, name.lower()), name)]
    paths = re.findall(rf"\b(?:{'|'.join(menus)}) ▸ [^.,|\n]+", "\n".join(PAGES.values()))
    assert len(paths) > 30
    for path in paths:
        found = max(
            (each for each in offered if re.match(rf"{re.escape(each)}\b", path)), key=len, default=""
        )
        assert found and not path.removeprefix(found).startswith(" ▸"), path
