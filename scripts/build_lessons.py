"""Writes resources/lessons. Run as `python -m scripts.build_lessons`, with names to rebuild only those."""

import sys
from pathlib import Path

import msgspec

from core.files.lessons import INDEX, Lesson
from core.files.storage import SUFFIX, save
from scripts.course import bayes, judging, linear, networks, perceptron, trees, ways

FOLDER = Path(__file__).parent.parent / "resources" / "lessons"
GROUPS = {
    "Bayes’ rule and Naive Bayes": bayes.LESSONS,
    "The perceptron": perceptron.LESSONS,
    "Logistic regression": linear.LOGISTIC,
    "Margins and kernels": linear.MARGINS,
    "Neural networks": networks.LESSONS,
    "Trees and ensembles": trees.LESSONS,
    "Judging a model": judging.LESSONS,
    "Ways to learn": ways.LESSONS,
}


def main(only: list[str]) -> None:
    for stale in [] if only else FOLDER.iterdir():
        stale.unlink()
    index = []
    for group, makers in GROUPS.items():
        for make in makers:
            draft, name = make(), make.__name__.replace("_", "-")
            index.append(Lesson(name, group, draft.title, make.__doc__, len(draft.stops)))
            if name in only or not only:
                save(draft.experiment(), FOLDER / f"{name}{SUFFIX}")
                (FOLDER / f"{name}.svg").write_bytes(draft.svg().encode())
    (FOLDER / INDEX).write_bytes(msgspec.json.format(msgspec.json.encode(index)) + b"\n")


if __name__ == "__main__":
    main(sys.argv[1:])
