"""Menu commands, and those among them that act on the tab in sight."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from gui.base.keys import shortcut
from gui.shell.tab import Tab
from gui.shell.workspace import Workspace

Keys = QKeySequence.StandardKey
Condition = Callable[[Tab], object]


def add_action(menu: QMenu, text: str, run: Callable[[], object], *shortcuts: str | Keys) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: run())
    keys = [QKeySequence.keyBindings(s) if isinstance(s, Keys) else [shortcut(s)] for s in shortcuts]
    action.setShortcuts(list({key.toString(): key for each in keys for key in each}.values()))
    return action


def has_items(tab: Tab) -> bool:
    """Whether the tab holds data, which an exported model does not."""
    return not tab.controller.exported


class TabMenu:
    """Adds commands that the menu offers only where they fit.

    A command is hidden unless `shown` holds for the tab, and greyed unless `enabled` does. On Home, neither
    holds. While the menu is closed every shortcut works, so that a command can say why it cannot act.
    """

    def __init__(self, window: Workspace, menu: QMenu) -> None:
        self._window, self.menu = window, menu

    def add(
        self,
        text: str,
        run: Callable[[Tab], object],
        *shortcuts: str | Keys,
        shown: Condition | None = None,
        enabled: Condition = bool,
    ) -> None:
        self._fit(add_action(self.menu, text, self._window.on_tab(run), *shortcuts), shown, enabled)

    def add_menu(self, title: str, shown: Condition | None = None) -> QMenu:
        inner = self.menu.addMenu(title)
        self._fit(inner.menuAction(), shown, bool)
        return inner

    def _fit(self, action: QAction, shown: Condition | None, enabled: Condition) -> None:
        def opening() -> None:
            tab = self._window.current
            action.setVisible(shown is None or bool(tab and shown(tab)))
            action.setEnabled(bool(tab and enabled(tab)))

        def closing() -> None:
            action.setVisible(True)
            action.setEnabled(True)

        self.menu.aboutToShow.connect(opening)
        self.menu.aboutToHide.connect(closing)
