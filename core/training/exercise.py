"""What a tab asks a student to work out. The solution is never saved, but computed when the tab opens."""

from core.base.frozen import Frozen
from core.data.items import Items


class Exercise(Frozen, kw_only=True):
    asks: str
    """The key of one of the model's problems, such as "verdict" or "posterior:spam"."""
    step: int | None = None
    """The student is given the model at this step, or else the finished one."""
    item: Items | None = None
    practice: tuple[str, int] | None = None
    """A generated exercise has its subject and its number."""
    answers: dict[str, str] = {}
    """What the student has filled in, by the name of each line of the working."""
