"""Writes resources/lessons. Run as `python -m scripts.build_lessons`."""

from pathlib import Path

import msgspec

from core.files.lessons import INDEX, Lesson
from core.files.storage import SUFFIX, save
from scripts.course.bayes import BAYES
from scripts.course.beyond import BEYOND
from scripts.course.examples import EXAMPLES
from scripts.course.lines import LINES
from scripts.course.ways import WAYS

FOLDER = Path(__file__).parent.parent / "resources" / "lessons"
GROUPS = {
    "Worked examples": EXAMPLES,
    "Naive Bayes": BAYES,
    "Linear models": LINES,
    "Networks and trees": BEYOND,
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
