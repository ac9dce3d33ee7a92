"""The menu bar."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QDialog, QMenu

from gui.base import preferences
from gui.shell.commands import Keys, TabMenu, add_action
from gui.shell.exercises_menu import Exercises
from gui.shell.help.about import About
from gui.shell.help.explaining import entries_on_screen
from gui.shell.help.manual import Manual
from gui.shell.help.shortcuts import Shortcuts
from gui.shell.lessons_menu import LessonsMenu
from gui.shell.starters import BLANKS, EXAMPLES
from gui.shell.tab import PAGES, Tab
from gui.shell.workspace import Workspace
from gui.strip.transport import MOVES, SPEED_MOVES, PlayheadMove
from gui.widgets.labels import literal


def _show(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.show()


def _can_train(tab: Tab) -> bool:
    return tab.arrangement.has_run and not tab.controller.exported


def _offers(page: str, tab: Tab) -> bool:
    return page in tab.navigation.offered()


class Menus:
    def __init__(self, window: Workspace, menus: Sequence[QMenu]) -> None:
        self._window = window
        self.file, self.edit, self.view, self.train, self.lessons, self.help = menus
        self.new = self.file.addMenu("&New")
        self._fill_file()
        self._fill_edit()
        self._fill_view()
        self.course = LessonsMenu(window, self.lessons)
        self.lessons.addSeparator()
        self.exercises = Exercises(window, self.lessons)
        add_action(self.help, "&Explain the words on this screen", self._explain, "F1")
        add_action(self.help, "&Manual", lambda: _show(Manual(window)))
        add_action(self.help, "&Shortcuts", lambda: _show(Shortcuts(window.menuBar())), "Ctrl+/")
        add_action(self.help, "&About Perceptory", lambda: _show(About(window)))
        train = TabMenu(window, self.train)
        for move in (*MOVES.values(), *SPEED_MOVES):
            title = "Play or pause" if move is MOVES["play"] else move.title
            train.add(title, partial(self._move, move), move.shortcut, enabled=_can_train)

    def _explain(self) -> None:
        """Open the manual on the glossary's words for this screen or, on Home, on the tour."""
        manual = Manual(self._window)
        if self._window.current:
            manual.explain(*entries_on_screen(self._window))
        _show(manual)

    @staticmethod
    def _move(move: PlayheadMove, tab: Tab) -> None:
        if tab.controller.staging.concealed:
            tab.controller.tell(tab.controller.staging.why_concealed)
        else:
            move.run(tab.controller)

    def _fill_file(self) -> None:
        for starter in BLANKS:
            keys = [Keys.New] if starter is BLANKS[0] else []
            add_action(self.new, starter.command, partial(self._window.start, starter), *keys)
        self.new.addSeparator()
        for starter in EXAMPLES:
            add_action(self.new, starter.title, partial(self._window.start, starter))
        self.file.addSeparator()
        window, tabs = self._window, self._window.experiments
        close = add_action(self.file, "&Close tab", lambda: window.close_at(tabs.currentIndex()), "Ctrl+W")
        close.setEnabled(False)
        tabs.currentChanged.connect(lambda: close.setEnabled(tabs.currentWidget() is not window.home))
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
        TabMenu(self._window, self.edit).add("&Note", Tab.toggle_note, "Ctrl+Shift+N")

    def _fill_view(self) -> None:
        for_tab, window = TabMenu(self._window, self.view), self._window
        for place, (page, (title, _)) in enumerate(PAGES.items(), 1):
            for_tab.add(
                title, partial(Tab.show_page, name=page), f"Ctrl+{place}", shown=partial(_offers, page)
            )
        self.view.addSeparator()
        add_action(self.view, "&Home", lambda: window.experiments.setCurrentWidget(window.home), "Ctrl+0")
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
        self.view.addSeparator()
        for_tab.add("Show or fold the &recipe", lambda tab: tab.arrangement.toggle_recipe(), "F9", shown=bool)
        for_tab.add(
            "Show or fold the training &strip",
            lambda tab: tab.arrangement.toggle_strip(),
            "Shift+F9",
            shown=lambda tab: tab.arrangement.has_run,
        )
        for_tab.add(
            "Show or hide the s&tep",
            lambda tab: tab.arrangement.toggle_step(),
            "Ctrl+F9",
            shown=lambda tab: tab.arrangement.offers_step,
        )
        for_tab.add(
            "Fill the &window with this card",
            lambda tab: tab.stage.toggle(tab.page),
            "Ctrl+Shift+F",
            shown=bool,
        )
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
