"""What makes a lesson an assignment, whose stops are questions, and whose copy it is."""

import unicodedata

from core.base.frozen import Frozen

LONGEST_NAME = 100
FOR_HOMEWORK = "Assignments are for practice and homework, not for exams: Perceptory can work out any answer."


class Assignment(Frozen, kw_only=True):
    title: str
    key: str
    """Random text that tells this assignment, and every student's copy of it, from any other."""
    hints: bool = True
    """Whether students may check their answers and get hints before they hand in."""
    name: str = ""
    student_id: str = ""
    """Like `name`, it is empty in the lecturer's file."""

    @property
    def student(self) -> str:
        """The student's ID without differences of case, spacing or character width."""
        return "".join(unicodedata.normalize("NFKC", self.student_id).casefold().split())
