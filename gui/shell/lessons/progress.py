"""Which stops of the bundled lessons the reader has seen. It is kept in the preferences."""

from core.files.lessons import Lesson
from gui.base import preferences

_GROUP = "lessons"


def unread(lesson: Lesson) -> list[int]:
    stored = preferences.stored()
    return [place for place in range(lesson.stops) if not stored.contains(f"{_GROUP}/{lesson.name}/{place}")]


def mark_read(lesson: Lesson, place: int) -> None:
    preferences.stored().setValue(f"{_GROUP}/{lesson.name}/{place}", True)


def forget() -> None:
    preferences.stored().remove(_GROUP)
