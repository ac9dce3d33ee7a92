"""What a student does in a homework tab, by real input events."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog

from gui.widgets.working import WorkingDialog

KEYS = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}


def new(user, what):
    title = {"table": "Type in a problem", "texts": "Type in texts"}[what]
    next(a for a in user.window.menus.new.actions() if a.text() == title).trigger()
    user.controller.player.set_speed(float("inf"))
    user.settle()
    return user.tab.page


def choose(user, name, title):
    """In the recipe, whose lists share their names with buttons on the pages."""
    user.choose(next(box for box in user.tab.findChildren(QComboBox) if box.accessibleName() == name), title)


def click_cell(user, table, row, column, modifier=Qt.KeyboardModifier.NoModifier):
    user.window.activateWindow()
    index = table.model().index(row, column)
    table.scrollTo(index)
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, modifier, table.visualRect(index).center())
    user.settle()


def type_cells(user, table, row, column, keys):
    """From one cell on, with no pause for the window to catch up."""
    click_cell(user, table, row, column)
    for key in keys:
        QTest.keyClick(QApplication.focusWidget(), KEYS.get(key, key))
        QApplication.processEvents()
    user.settle()


def paste(user, table, row, column, text):
    QApplication.clipboard().setText(text)
    click_cell(user, table, row, column)
    user.press("Ctrl+V")


def pick(user, button, title, answer=None):
    """From a button's menu; `answer` is typed into the question that follows."""
    menu = user.find(button).menu()
    menu.aboutToShow.emit()

    def reply():
        dialog = QApplication.activeModalWidget()
        assert isinstance(dialog, QDialog)
        QTest.keySequence(dialog.focusWidget(), "Ctrl+A")
        QTest.keyClicks(dialog.focusWidget(), answer)
        dialog.accept()

    if answer is not None:
        QTimer.singleShot(0, reply)
    actions = [inner for action in menu.actions() for inner in (action.menu() or menu).actions()]
    next(action for action in actions if action.text().replace("&", "").startswith(title)).trigger()
    user.settle()


def in_full(user):
    if "In full…" not in user.reads():
        user.click("Arithmetic")
    user.click("In full…")
    return next(dialog for dialog in user.tab.findChildren(WorkingDialog) if dialog.isVisible())


def steps(dialog):
    return dialog.view.text.toPlainText()
