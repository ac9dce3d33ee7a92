"""A line in which a date is typed in any spelling, or picked from a calendar. It may stay empty."""

from PySide6.QtCore import QDate, QPoint, Qt
from PySide6.QtGui import QIcon, QKeySequence, QTextCharFormat
from PySide6.QtWidgets import QCalendarWidget, QLineEdit, QMenu, QToolButton, QWidgetAction

from core.data.columns import Date
from gui.base import theme


class DateField(QLineEdit):
    """A date field with a calendar popup. Picking a day emits `textEdited`, as typing does."""

    def __init__(self) -> None:
        super().__init__()
        self.pick = self.addAction(theme.icon("calendar", "muted"), QLineEdit.ActionPosition.TrailingPosition)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("2024-00-00 00:00") + theme.pixels(48))
        self.pick.setToolTip("Pick a day from a calendar (Alt+Down).")
        self.pick.setShortcut(QKeySequence("Alt+Down"))
        self.pick.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.pick.triggered.connect(self._open)

    def _open(self) -> None:
        menu, calendar = QMenu(self), QCalendarWidget()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        calendar.setAccessibleName(f"Calendar for {self.accessibleName()}")
        calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
        for day in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):  # red would be taken for a class's colour
            calendar.setWeekdayTextFormat(day, QTextCharFormat())
        calendar.setMinimumSize(theme.pixels(260), theme.pixels(200))
        for name, arrow in (("prevmonth", "‹"), ("nextmonth", "›")):  # Qt's own arrows are always black
            if button := calendar.findChild(QToolButton, f"qt_calendar_{name}"):
                button.setIcon(QIcon())
                button.setText(arrow)
        if shown := self._shown():
            calendar.setSelectedDate(QDate.fromString(shown[:10], Qt.DateFormat.ISODate))
        for chosen in (calendar.clicked, calendar.activated):
            chosen.connect(self._picked)
            chosen.connect(menu.close)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(calendar)
        menu.addAction(holder)
        menu.popup(self.mapToGlobal(QPoint(0, self.height())))
        calendar.setFocus()

    def _shown(self) -> str:
        """The typed date as 2024-01-31, with any time after it. Empty unless the text has one reading."""
        seconds = Date().reader(".")(self.text())
        return "" if seconds is None else Date().cell(seconds)

    def _picked(self, day: QDate) -> None:
        self.setText(day.toString(Qt.DateFormat.ISODate) + self._shown()[10:])
        self.textEdited.emit(self.text())
