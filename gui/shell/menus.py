"""The menu bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu

from gui.base import preferences
from gui.base.keys import shortcut
from gui.shell.exercises_menu import Exercises
from gui.shell.help.about import About
from gui.shell.help.manual import Manual
from gui.shell.help.shortcuts import Shortcuts
from gui.shell.lessons_menu import LessonsMenu
from gui.shell.starters import BLANKS, EXAMPLES
from gui.shell.tab import PAGES, Tab
from gui.shell.workspace import Workspace
from gui.state.staging import CONCEALED
from gui.strip.transport import MOVES, SPEED_MOVES, Move
from gui.widgets.labels import literal

Keys = QKeySequence.StandardKey


def add_action(menu: QMenu, text: str, run: Callable[[], object], *shortcuts: str | Keys) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: run())
    keys = [QKeySequence.keyBindings(s) if isinstance(s, Keys) else [shortcut(s)] for s in shortcuts]
    action.setShortcuts(list({key.toString(): key for each in keys for key in each}.values()))
    return action


def _show(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.show()


class Menus:
    def __init__(self, window: Workspace) -> None:
        self._window = window
        self.file, self.edit, self.view, self.train, self.lessons, self.help = (
            window.menuBar().addMenu(title)
            for title in ("&File", "&Edit", "&View", "&Train", "&Lessons", "&Help")
        )
        self.new = self.file.addMenu("&New")
        self._fill_file()
        self._fill_edit()
        self._fill_view()
        self.course = LessonsMenu(window, self.lessons)
        self.lessons.addSeparator()
        self.exercises = Exercises(window, self.lessons)
        add_action(self.help, "&Manual", lambda: _show(Manual(window)), "F1")
        add_action(self.help, "&Shortcuts", lambda: _show(Shortcuts(window.menuBar())), "Ctrl+/")
        add_action(self.help, "&About Perceptory", lambda: _show(About(window)))
        for move in (*MOVES.values(), *SPEED_MOVES):
            title = "Play or pause" if move is MOVES["play"] else move.title
            add_action(self.train, title, self._window.on_tab(partial(self._move, move)), move.shortcut)

    @staticmethod
    def _move(move: Move, tab: Tab) -> None:
        if tab.controller.staging.concealed:
            tab.controller.tell(CONCEALED)
        else:
            move.run(tab.controller)

    def _fill_file(self) -> None:
        for starter in BLANKS:
            keys = [Keys.New] if starter is BLANKS[0] else []
            add_action(
                self.new, f"Empty {starter.title.lower()}", partial(self._window.start, starter), *keys
            )
        self.new.addSeparator()
        for starter in EXAMPLES:
            add_action(self.new, starter.title, partial(self._window.start, starter))
        self.file.addSeparator()
        add_action(self.file, "&Close tab", self._window.on_tab(self._window.close_tab), "Ctrl+W")
        add_action(self.file, "&Quit", self._window.close, "Ctrl+Q")

    def _fill_edit(self) -> None:
        undo = add_action(
            self.edit, "&Undo", self._window.on_tab(lambda tab: tab.controller.history.undo()), Keys.Undo
        )
        redo = add_action(
            self.edit,
            "&Redo",
            self._window.on_tab(lambda tab: tab.controller.history.redo()),
            Keys.Redo,
            "Ctrl+Y",
        )

        def describe(shown: bool) -> None:
            history = self._window.current.controller.history if self._window.current else None
            stacks = (history.done, history.undone) if history else ([], [])
            for action, verb, stack in zip((undo, redo), ("&Undo", "&Redo"), stacks, strict=True):
                action.setText(f"{verb}: {literal(stack[-1].label)}" if stack and shown else verb)
                action.setEnabled(bool(stack) or not shown)

        self.edit.aboutToShow.connect(partial(describe, True))
        self.edit.aboutToHide.connect(partial(describe, False))
        self.edit.addSeparator()
        add_action(self.edit, "&Note", self._window.on_tab(Tab.toggle_note), "Ctrl+Shift+N")

    def _fill_view(self) -> None:
        for place, (page, (title, _)) in enumerate(PAGES.items(), 1):
            add_action(
                self.view, title, self._window.on_tab(partial(Tab.show_page, name=page)), f"Ctrl+{place}"
            )
        add_action(self.view, "&Next tab", partial(self._turn, 1), "Ctrl+Tab")
        add_action(self.view, "&Previous tab", partial(self._turn, -1), "Ctrl+Shift+Tab")
        self.view.addSeparator()
        themes = QActionGroup(self.view)
        for name in preferences.THEMES:
            action = themes.addAction(
                add_action(self.view, f"{name} theme", partial(preferences.set_theme, name))
            )
            action.setCheckable(True)
            action.setChecked(name == preferences.theme_name())
        self.view.addSeparator()
        add_action(self.view, "&Larger text", partial(self._resize_text, 1), "Ctrl++", "Ctrl+=")
        add_action(self.view, "&Smaller text", partial(self._resize_text, -1), "Ctrl+-")
        add_action(
            self.view,
            "Show or hide the &recipe",
            self._window.on_tab(lambda tab: tab.arrangement.toggle_recipe()),
            "F9",
        )
        add_action(
            self.view,
            "Show or hide the &strip",
            self._window.on_tab(lambda tab: tab.arrangement.toggle_strip()),
            "Shift+F9",
        )
        add_action(
            self.view,
            "Show or hide the s&tep",
            self._window.on_tab(lambda tab: tab.arrangement.toggle_step()),
            "Ctrl+F9",
        )
        fill = self._window.on_tab(lambda tab: tab.stage.toggle(tab.page))
        add_action(self.view, "Fill the &window with this card", fill, "Ctrl+Shift+F")
        add_action(self.view, "&Full screen", self._toggle_full_screen, "F11")

    def _turn(self, places: int) -> None:
        if count := (tabs := self._window.experiments).count():
            tabs.setCurrentIndex((tabs.currentIndex() + places) % count)

    @staticmethod
    def _resize_text(notches: int) -> None:
        preferences.set_text_size(preferences.text_size() + notches)

    def _toggle_full_screen(self) -> None:
        if self._window.isFullScreen():
            self._window.showNormal()
        else:
            self._window.showFullScreen()
