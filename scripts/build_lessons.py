"""Writes resources/lessons. Run as `python -m scripts.build_lessons`."""

from pathlib import Path

import msgspec

from core.files.lessons import INDEX, Lesson
from core.files.storage import SUFFIX, save
from scripts.course.examples import EXAMPLES
from scripts.course.ideas import BAYES, LINES, WAYS

FOLDER = Path(__file__).parent.parent / "resources" / "lessons"
GROUPS = {
    "Worked examples": EXAMPLES,
    "Naive Bayes": BAYES,
    "Linear models": LINES,
    "Ways to learn": WAYS,
}


def main() -> None:
    for stale in FOLDER.glob(f"*{SUFFIX}"):
        stale.unlink()
    index = []
    for group, makers in GROUPS.items():
        for make in makers:
            draft, name = make(), make.__name__.replace("_", "-")
            save(draft.experiment(), FOLDER / f"{name}{SUFFIX}")
            index.append(Lesson(name, group, draft.title))
    (FOLDER / INDEX).write_bytes(msgspec.json.format(msgspec.json.encode(index)) + b"\n")


if __name__ == "__main__":
    main()
