"""The lessons that come with the application. Each is an ordinary saved experiment with a note."""

from importlib.resources import as_file, files

import msgspec

from core.files.storage import SUFFIX, open_saved
from core.training.experiment import Experiment

INDEX = "index.json"


class Lesson(msgspec.Struct, frozen=True):
    name: str
    """The name of its file, without the extension."""
    group: str
    title: str
    summary: str
    stops: int

    def picture(self) -> str:
        """An SVG drawing, in which `$names` stand for the theme's colours and font."""
        return (files("resources") / "lessons" / f"{self.name}.svg").read_text("utf-8")

    def open(self) -> Experiment:
        with as_file(files("resources") / "lessons" / f"{self.name}{SUFFIX}") as path:
            return open_saved(path)


def lessons() -> list[Lesson]:
    """List the bundled lessons, by topic and in the order in which to read them."""
    return msgspec.json.decode((files("resources") / "lessons" / INDEX).read_bytes(), type=list[Lesson])
