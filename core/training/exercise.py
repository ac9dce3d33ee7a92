"""What a tab asks a student to work out. The solution is never saved, but computed when the tab opens."""

from core.base.frozen import Frozen
from core.data.items import Items
from core.models.k_means import Start


class Exercise(Frozen, kw_only=True):
    asks: str
    """The key of one of the model's problems, such as "verdict" or "posterior:spam"."""
    step: int | None = None
    """The training step of the model that the student is given, or None for the finished model."""
    item: Items | None = None
    k_means: Start | None = None
    """The starting centres, for a question on k-means."""
    practice: tuple[str, int] | None = None
    """The subject and the number of a generated exercise, or None if a teacher set it."""
    question: int = 0
    """Its number in an assignment, from 1. With `practice`, each student then gets other numbers."""
    answers: dict[str, str] = {}
    """What the student has filled in, by the keys of `Problem.lines`, such as "answer:1"."""
