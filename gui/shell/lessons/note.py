"""The note of the present stop, to read or to edit, with the way to the other stops."""

import math
from functools import partial
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QBoxLayout, QMenu, QTextEdit, QWidget

from core.base import markup
from gui.base import theme
from gui.shell.lessons.guide import Guide
from gui.widgets.controls import button, menu_button
from gui.widgets.dialogs import QuestionDialog
from gui.widgets.labels import literal, name, restyle
from gui.widgets.layout import GAP, UNBOUNDED, Card, column, fill, row

_MOST_LINES = 7
Place = Literal["above-page", "beside-page", "above-recipe"]


def fill_stop_menu(guide: Guide, menu: QMenu, parent: QWidget) -> None:
    """Adds what can be done with the present stop. Whatever drops the user's work asks first."""

    def reset() -> None:
        guide.reading.emit()
        if guide.changed:
            text = "It will be as it was written, without what you have labelled, typed or set there."
            QuestionDialog(parent, "Discard your changes at this stop?", text, {"Discard": guide.reset})
        else:
            guide.reset()

    def remove() -> None:
        guide.reading.emit()
        if guide.holds_only_copy:
            text = "It holds data or changes of yours, which go with it unless another stop has them too."
            QuestionDialog(parent, "Remove this stop?", text, {"Remove": guide.remove})
        else:
            guide.remove()

    stops = guide.stops
    menu.addAction("&Return to this stop", reset).setEnabled(bool(stops.all))
    if not guide.authoring:
        menu.addAction("Edit this &lesson", guide.start_authoring)
        return
    for title, run, possible in (
        ("&Update this stop to the present state", guide.update, stops.all),
        ("Move this stop &earlier", partial(stops.shift, -1), stops.place > 0),
        ("Move this stop &later", partial(stops.shift, 1), stops.place < len(stops.all) - 1),
        ("Re&move this stop", remove, stops.all),
    ):
        menu.addAction(title, run).setEnabled(bool(possible))


class _Text(QTextEdit):
    def sizeHint(self) -> QSize:
        """Ask for the height of the whole text."""
        return QSize(0, math.ceil(self.document().size().height()) + 2 * self.frameWidth())


class NoteCard(Card):
    """The card with the tab's note and the lesson's Previous and Next buttons."""

    def __init__(self, guide: Guide) -> None:
        self._guide, self._stops, self._editing = guide, guide.stops, False
        self.standing: Place = "above-page"
        self._shown: object = None
        self.text = _Text(acceptRichText=False, tabChangesFocus=True)
        self.text.setObjectName("note")
        self.text.setAccessibleName("Note")
        self.text.setProperty("role", "bare")
        self.text.setPlaceholderText(f"What to look at, and what to try. You can write {markup.HELP}")
        self.text.document().setDocumentMargin(0)
        self.previous = button("Previous", partial(guide.move, -1))
        self.next = button("Next", partial(guide.move, 1), role="primary")
        self.place = menu_button("Stops", self._fill_stops, "Lists the stops.", "flat")
        self.edit = button("Edit", self._toggle, markup.HELP, "flat")
        self.add = button("Add stop", guide.add, "Adds the present state after this stop.", "flat")
        for key, each in {"previous": self.previous, "next": self.next, "stops": self.place}.items():
            each.setObjectName(key)
        moves, tools = row(None, self.previous, self.next, spacing=5), row(None, spacing=0)
        self._controls = column(moves, fill(tools, (self.place, self.edit, self.add), 0), None, spacing=3)
        self._box = fill(QBoxLayout(QBoxLayout.Direction.LeftToRight), ((self.text, 1), self._controls), GAP)
        super().__init__("", self._box)
        self.body.setContentsMargins(14, 8, 10, 8)
        self.text.textChanged.connect(self._typed)
        self.text.document().documentLayout().documentSizeChanged.connect(self._fit)
        guide.added.connect(self.start_editing)
        guide.entered.connect(self._stop_editing)
        for signal in (guide.stops.changed, theme.events().changed):
            signal.connect(self.refresh)
        self.refresh()

    def stand(self, place: Place) -> None:
        """Lay the card out for its place. Above the recipe, the buttons come first so that they stay put."""
        self.standing, beside, way = place, place == "beside-page", QBoxLayout.Direction
        one_row = way.TopToBottom if self._guide.authoring else way.RightToLeft
        whole, controls = {
            "above-page": (way.LeftToRight, way.TopToBottom),
            "beside-page": (way.TopToBottom, way.BottomToTop),
            "above-recipe": (way.BottomToTop, one_row),
        }[place]
        self._box.setDirection(whole)
        self._controls.setDirection(controls)
        self.setMinimumWidth(theme.pixels(220) if beside else 0)
        self.setMaximumWidth(theme.pixels(220) if beside else UNBOUNDED)
        self._show_text()
        self._fit()

    def start_editing(self) -> None:
        self._editing = True
        self.refresh()
        self.show()
        self.text.setFocus()
        self.text.moveCursor(QTextCursor.MoveOperation.End)

    def _stop_editing(self) -> None:
        self._editing = False
        self.refresh()

    def _toggle(self) -> None:
        (self._stop_editing if self._editing else self.start_editing)()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._editing:
            self._stop_editing()
        else:
            event.ignore()

    def _typed(self) -> None:
        if self._editing and self._shown:
            self._shown = (self.text.toPlainText(), True)
            self._stops.set_note(self.text.toPlainText())

    def refresh(self) -> None:
        guide, stops = self._guide, self._stops
        self._editing |= not stops.note and not stops.all
        self.edit.setText("Done" if self._editing else "Edit")
        self.edit.setAccessibleName(self.edit.text())
        self.edit.setVisible(guide.authoring and bool(stops.note or stops.all))
        self.add.setVisible(guide.authoring)
        self.stand(self.standing)
        self.place.setText(f"{stops.place + 1} of {len(stops.all)}")
        self.place.setVisible(bool(stops.all))
        for each, by, word, keys in (
            (self.previous, -1, "Previous", "Left"),
            (self.next, 1, "Next", "Right"),
        ):
            lesson = guide.beyond(by)
            each.setText(f"{word} lesson" if lesson and by > 0 else word)
            goal = f"the lesson “{lesson.title}”" if lesson else f"the {word.lower()} stop"
            name(each, each.text(), f"Goes to {goal} (Alt+{keys}).")
            each.setEnabled(guide.can_move(by))
            each.setVisible(guide.can_move(-1) or guide.can_move(1))

    def _show_text(self) -> None:
        note = self._stops.note
        wanted = (note, True) if self._editing else (note, theme.tokens, theme.scale, self.standing)
        if wanted != self._shown:
            self._shown = None  # so that filling the box does not count as typing
            self.text.setReadOnly(not self._editing)
            restyle(self.text, "role", "" if self._editing else "bare")
            self.text.document().setDocumentMargin(4 if self._editing else 0)
            self.text.document().setDefaultStyleSheet(_style(roomy=self.standing != "above-page"))
            self.text.setHtml("" if self._editing else markup.as_html(note))
            if self._editing:
                self.text.setPlainText(note)
            self._shown = wanted

    def _fill_stops(self, menu: QMenu) -> None:
        for place, stop in enumerate(self._stops.all):
            title = literal(f"{place + 1}  {markup.first_line(stop.note) or stop.page}")
            title += " (changed)" if stop.original else ""
            action = menu.addAction(title, partial(self._guide.go, place))
            action.setCheckable(True)
            action.setChecked(place == self._stops.place)
        menu.addSeparator()
        fill_stop_menu(self._guide, menu, self)

    def _fit(self) -> None:
        line, policy = self.text.fontMetrics().lineSpacing() + 1, Qt.ScrollBarPolicy
        height = self.text.sizeHint().height()
        if self.standing != "above-page":
            self.text.setVerticalScrollBarPolicy(policy.ScrollBarAsNeeded)
            self.text.setMinimumHeight(line)
            self.text.setMaximumHeight(UNBOUNDED)
            self.text.updateGeometry()
            return
        # A bar that came and went by itself would narrow the text, and so make it taller still.
        long = height > _MOST_LINES * line
        self.text.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOn if long else policy.ScrollBarAlwaysOff)
        self.text.setFixedHeight(min(max(height, 3 * line), _MOST_LINES * line))


def _style(roomy: bool) -> str:
    gap = 7 if roomy else 2
    # Qt sizes a heading by its level alone, unless a keyword is given.
    return (
        f"p, li {{ margin: 0 0 {gap}px; font-size: {theme.pixels(14)}px }}"
        f"ul {{ margin: 0; -qt-list-indent: 0; margin-left: {theme.pixels(16)}px }}"
        f"h2, h3, h4 {{ margin: 0 0 2px; font-size: medium; font-weight: 600; color: {theme.tokens.accent} }}"
        f"h2 {{ font-size: large }} h4 {{ margin-top: {gap + 4 * roomy}px }}"
    )
