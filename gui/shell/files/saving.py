"""Save, Save as, Export model and Report."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from core.base.frozen import replace
from core.files.atomic import write_text
from core.files.sharing import remains
from core.files.storage import SUFFIX, export_model, save
from core.training.experiment import Experiment
from gui.base.problems import describe
from gui.shell.files import recent
from gui.shell.files.jobs import Jobs
from gui.shell.files.keeping import keepsake
from gui.shell.files.opening import same_file
from gui.shell.tab import Tab
from gui.widgets.dialogs import Question, choose_target

if TYPE_CHECKING:
    from gui.shell.window import Window

T = TypeVar("T")


def trained(tab: Tab) -> Experiment | None:
    """The model at the playhead, or else a banner."""
    experiment = tab.controller.experiment()
    if not experiment:
        tab.banner.tell("This needs a model, and none is trained for the present recipe yet.", "warning")
    return experiment


class Saver:
    def __init__(self, window: "Window", jobs: Jobs) -> None:
        self._window, self._jobs = window, jobs

    def save(self, tab: Tab, then: Callable[[], None] = lambda: None) -> None:
        if tab.path:
            self._write(tab, then, tab.path)
        else:
            self.save_as(tab, then)

    def save_as(self, tab: Tab, then: Callable[[], None] = lambda: None) -> None:
        write = partial(self._write, tab, then)
        choose_target(self._window, "Save as", stem(tab) + SUFFIX, "Saved experiment", write)

    def _write(self, tab: Tab, then: Callable[[], None], path: Path) -> None:
        controller = tab.controller
        make, revision, model = keepsake(controller), controller.revision, controller.recipe.model

        def work() -> bool:
            experiment = make()
            save(experiment, path)
            return experiment.recipe.model == model

        def done(with_model: bool) -> None:
            recent.add(path)
            if tab in self._window.tabs:
                if not with_model:
                    self.tell(
                        tab,
                        "The data is saved with the baseline, as this recipe cannot be trained.",
                        "warning",
                    )
                elif tab.path != path:
                    self.tell(tab, f"Saved {path}.")
                elif "could not be written" in tab.banner.message.text():
                    self.tell(tab, "")
                self._rehome(tab, path)
                controller.mark_saved(revision)
            then()

        self._run(tab, path, work, done)

    def _rehome(self, tab: Tab, path: Path) -> None:
        for other in self._window.tabs:
            if other is not tab and same_file(other.path, path):
                other.path = None  # its file is gone, so it is unsaved work again
                other.controller.touch()
        tab.path, tab.title = path, path.stem

    def export(self, tab: Tab) -> None:
        if experiment := trained(tab):
            notice = "\n\n".join(f"•  {part}" for part in remains(experiment))
            write = partial(self._export, tab, experiment)
            name = f"{stem(tab)} model{SUFFIX}"
            choose = partial(choose_target, self._window, "Export model", name, "Exported model", write)
            text = f"The {experiment.dataset.noun}s are left out. The file will still hold:\n\n{notice}"
            Question(self._window, "Export the model for sharing", text, {"Export…": choose})

    def _export(self, tab: Tab, experiment: Experiment, path: Path) -> None:
        if any(same_file(other.path, path) for other in self._window.tabs):
            self.tell(
                tab, f"{path.name} holds an open experiment. Export the model under another name.", "error"
            )
        else:
            message = f"Exported {path}. It predicts and explains, but cannot be trained again."
            self._run(tab, path, partial(export_model, experiment, path), lambda _: self.tell(tab, message))

    def report(self, tab: Tab) -> None:
        def write(experiment: Experiment, path: Path) -> None:
            if experiment.looks.count and experiment.looks.first_recipe != experiment.recipe:
                tab.controller.open_test()  # the page gives this new recipe's test figures
            self.write_out(tab, partial(_write_report, replace(experiment, looks=tab.controller.looks)), path)

        if experiment := trained(tab):
            choose_target(self._window, "Report", f"{stem(tab)}.html", "Web page", partial(write, experiment))

    def write_out(self, tab: Tab, write: Callable[[Path], None], path: Path) -> None:
        self._run(tab, path, partial(write, path), lambda _: self.tell(tab, f"Wrote {path}."))

    def _run(self, tab: Tab, path: Path, work: Callable[[], T], done: Callable[[T], None]) -> None:
        self._jobs.run(path, path.name, work, done, partial(self.complain, tab), writes=True)

    def complain(self, tab: Tab, error: Exception) -> None:
        self.tell(tab, describe(error), "error")

    def tell(self, tab: Tab, message: str, level: str = "info") -> None:
        """In the tab if it is in sight, so that no failure goes unseen."""
        (tab if tab is self._window.current else self._window).banner.tell(message, level)


def _write_report(experiment: Experiment, path: Path) -> None:
    from core.files.report import report

    write_text(path, report(experiment))


def stem(tab: Tab) -> str:
    """The start of a suggested file name: a data file's title loses its suffix."""
    return tab.title if tab.path else Path(tab.title.replace("/", " ")).stem
