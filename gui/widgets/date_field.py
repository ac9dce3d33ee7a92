"""A line in which a date is typed in any spelling, or picked from a calendar. It may stay empty."""

from PySide6.QtCore import QDate, QPoint, QRectF, Qt
from PySide6.QtGui import QIcon, QKeySequence, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QCalendarWidget, QLineEdit, QMenu, QWidgetAction

from gui.base import theme


class DateField(QLineEdit):
    """Picking a day counts as typing it, so `textEdited` tells of every change that the user makes."""

    def __init__(self) -> None:
        super().__init__()
        self.pick = self.addAction(_calendar_icon(), QLineEdit.ActionPosition.TrailingPosition)
        self.pick.setToolTip("Pick a day from a calendar (Alt+Down).")
        self.pick.setShortcut(QKeySequence("Alt+Down"))
        self.pick.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.pick.triggered.connect(self._open)

    def _open(self) -> None:
        menu, calendar = QMenu(self), QCalendarWidget()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        calendar.setAccessibleName(f"Calendar for {self.accessibleName()}")
        calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
        if (shown := self._shown_day()).isValid():
            calendar.setSelectedDate(shown)
        for chosen in (calendar.clicked, calendar.activated):
            chosen.connect(self._picked)
            chosen.connect(menu.close)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(calendar)
        menu.addAction(holder)
        menu.popup(self.mapToGlobal(QPoint(0, self.height())))
        calendar.setFocus()

    def _shown_day(self) -> QDate:
        return QDate.fromString(self.text()[:10], Qt.DateFormat.ISODate)

    def _picked(self, day: QDate) -> None:
        time = self.text()[10:] if self._shown_day().isValid() else ""
        self.setText(day.toString(Qt.DateFormat.ISODate) + time)
        self.textEdited.emit(self.text())


def _calendar_icon() -> QIcon:
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(theme.colour("muted"), 5))
        painter.drawRoundedRect(QRectF(8, 12, 48, 44), 6, 6)
        for line in ((8, 27, 56, 27), (22, 4, 22, 16), (42, 4, 42, 16)):
            painter.drawLine(*line)
    return QIcon(picture)
