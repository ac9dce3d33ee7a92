"""Save, Save as, Export model and Report."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from core.base.errors import InputError
from core.base.frozen import replace
from core.data.seal import Look
from core.evaluation.looks import Exposure, look_at
from core.files.atomic import write_text
from core.files.sharing import Output
from core.files.storage import SUFFIX, export_model, save_from_window
from core.training.experiment import Experiment
from core.training.refitting import can_refit, refit_note, refitted
from gui.base.problems import describe
from gui.shell import recent
from gui.shell.files.disclosure import Disclosure
from gui.shell.files.jobs import Jobs
from gui.shell.tab import Tab
from gui.shell.workspace import Workspace
from gui.state.document import Document, Stamp
from gui.widgets.dialogs import QuestionDialog, choose_target

T = TypeVar("T")
Then = Callable[[], None]
_UNTRAINABLE = "The data is saved with the baseline, as this recipe cannot be trained."
_PUT_TO_USE = (Output.MODEL, Output.PYTHON, Output.SQL)


def conflict_note(document: Document) -> str:
    """Says what happened to the file of a document that has a conflict."""
    assert document.path
    what = "was moved or deleted" if document.conflict == "vanished" else "was changed by something else"
    return f"{document.path.name} {what} after this tab last read or saved it."


class Saver:
    def __init__(self, window: Workspace, jobs: Jobs) -> None:
        self._window, self._jobs = window, jobs

    def save(self, tab: Tab, then: Then = lambda: None) -> None:
        """Save a tab to its file, asking first if it has none or it has changed. Then call `then`."""
        document = tab.document
        tab.finish_typing()
        if self._awaited(tab, document.path):  # until that save ends, nobody knows what the disk holds
            self._when_free(tab, document.path, partial(self.save, tab, then))
        elif not document.path:
            self.save_as(tab, then)
        elif conflict := document.check_disk():
            again, elsewhere = (
                partial(self._replace, tab, then, document.path),
                partial(self.save_as, tab, then),
            )
            if conflict == "vanished":
                advice, answers = "", {"Save it again": again, "Save as…": elsewhere}
            else:
                advice, answers = (
                    " Replacing it loses those changes.",
                    {"Save as…": elsewhere, "Replace": again},
                )
            title = f"“{document.title}” has {conflict} on the disk"
            QuestionDialog(tab, title, conflict_note(document) + advice, answers)
        else:
            self._write(tab, then, document.path, document.stamp)

    def save_as(self, tab: Tab, then: Then = lambda: None) -> None:
        tab.finish_typing()
        write = partial(self._replace, tab, then)
        choose_target(tab, "Save as", stem(tab) + SUFFIX, "Saved experiment", write)

    def _replace(self, tab: Tab, then: Then, path: Path) -> None:
        """Save the tab over whatever is at `path` now, to which the user has agreed."""
        self._when_free(tab, path, lambda: self._write(tab, then, path, Stamp.of(path)))

    def _awaited(self, tab: Tab, path: Path | None) -> Path | None:
        """The path of a write that this save must wait for: the tab's last save, or any write to `path`."""
        return next(filter(self._jobs.has, (tab.document.target, path)), None)

    def _when_free(self, tab: Tab, path: Path | None, write: Then) -> None:
        if awaited := self._awaited(tab, path):
            self._jobs.after(awaited, partial(self._when_free, tab, path, write))
        elif tab in self._window.tabs:
            write()

    def _write(self, tab: Tab, then: Then, path: Path, expected: Stamp | None) -> None:
        document = tab.document
        capture, revision = tab.controller.capture(), document.revision
        document.target = path

        def work() -> tuple[str, Stamp | None, bool]:
            experiment = capture.to_save()
            if Stamp.of(path) not in (expected, None):
                raise InputError(f"{path} could not be written: something else has just changed it.")
            save_from_window(experiment, path)
            return capture.step_note(experiment), Stamp.of(path), bool(experiment.pending)

        def done(written: tuple[str, Stamp | None, bool]) -> None:
            step_note, stamp, untrainable = written
            recent.add(path)
            if tab in self._window.tabs:
                if untrainable:
                    self.tell(tab, _UNTRAINABLE, "warning")
                elif step_note or document.path != path:
                    self.tell(tab, f"Saved {path}. {step_note}")
                elif tab.banner.message.text().startswith((f"Saved {path}", f"{path} could not be written")):
                    self.tell(tab, "")
                for other in self._window.tabs:
                    if other is not tab and other.document.is_at(path):
                        other.document.mark_unsaved()
                document.mark_stored(path, stamp, revision)
            then()

        self._run(tab, path, work, done)

    def with_model(self, tab: Tab, use: Callable[[Experiment, str], object]) -> None:
        """Calls `use` with the tab's experiment and the note on its step, once the model is trained."""
        if tab.controller.staging.concealed:
            self.tell(tab, tab.controller.staging.why_concealed)
            return
        tab.finish_typing()
        capture = tab.controller.capture()

        def deliver(experiment: Experiment) -> None:
            use(experiment, capture.step_note(experiment))

        if capture.ready:
            deliver(capture.trained())
        else:
            self._run_for(tab, tab.document.title, capture.trained, deliver)

    def _run_for(self, tab: Tab, title: str, work: Callable[[], T], use: Callable[[T], None]) -> None:
        """Run `work` in the background and pass its result to `use`. Closing the tab waits for it."""
        self._jobs.run(
            object(),
            title,
            work,
            lambda made: use(made) if tab in self._window.tabs else None,
            partial(self.complain, tab),
            writes=True,
        )

    def share(
        self,
        tab: Tab,
        output: Output,
        then: Callable[[Experiment, bool, str], object],
        form: QWidget | None = None,
    ) -> None:
        """Ask the user to confirm an export, showing what it would reveal above any `form` of its own.

        If the user goes on, `then` gets the experiment, whether to keep rare words, and a note on its model.
        """
        if tab.controller.staging.concealed and output is not Output.EXERCISE:
            self.tell(tab, tab.controller.staging.why_concealed)
            return
        tab.finish_typing()
        capture = tab.controller.capture()

        def prepare(make: Callable[[], Experiment], is_refit: bool = False) -> None:
            def work() -> tuple[Experiment, Disclosure]:
                experiment = make()
                return experiment, Disclosure.of(experiment, output)

            self._run_for(tab, tab.document.title, work, lambda made: ask(*made, is_refit))

        def refit(experiment: Experiment) -> None:
            if form:
                form.setParent(None)  # it outlives this dialog, with what was typed in it
            prepare(partial(refitted, experiment), is_refit=True)

        def ask(experiment: Experiment, disclosure: Disclosure, is_refit: bool) -> None:
            note = capture.step_note(experiment) if output.uses_the_playhead else ""
            note = refit_note(experiment) if is_refit else note
            offer = partial(refit, experiment) if output in _PUT_TO_USE and can_refit(experiment) else None
            disclosure.ask(tab, note, lambda keep_rare: then(experiment, keep_rare, note), form, offer)

        prepare(capture.trained)

    def export(self, tab: Tab) -> None:
        def choose(experiment: Experiment, keep_rare: bool, step_note: str) -> None:
            write = partial(
                self._export,
                tab,
                partial(export_model, experiment, keep_rare=keep_rare, force=True),
                step_note,
            )
            choose_target(tab, "Export model", f"{stem(tab)} model{SUFFIX}", "Exported model", write)

        self.share(tab, Output.MODEL, choose)

    def _export(self, tab: Tab, write: Callable[[Path], object], step_note: str, path: Path) -> None:
        if self._jobs.has(path) or any(other.document.is_at(path) for other in self._window.tabs):
            self.tell(
                tab, f"{path.name} holds an open experiment. Export the model under another name.", "error"
            )
        else:
            message = f"Exported {path}. It predicts and explains, but cannot be trained again. {step_note}"
            self._run(tab, path, partial(write, path), lambda _: self.tell(tab, message))

    def report(self, tab: Tab) -> None:
        sealing = tab.controller.sealing

        def choose(experiment: Experiment, keep_rare: bool, step_note: str) -> None:
            def write(path: Path, look: Look) -> None:
                # The page gives a test figure once the test part has been opened. A new figure is a new look.
                seen = Exposure.of(sealing.seal, experiment.dataset, experiment.split)
                if seen.times and not any(map(look.repeats, seen.looks)):
                    sealing.count(look)
                counted = replace(experiment, seal=sealing.seal)
                self.write_out(tab, partial(_write_report, counted, keep_rare), path, step_note)

            def chosen(path: Path) -> None:
                self._run_for(tab, path.name, partial(look_at, experiment), partial(write, path))

            choose_target(tab, "Report", f"{stem(tab)}.html", "Web page", chosen)

        self.share(tab, Output.REPORT, choose)

    def write_out(self, tab: Tab, write: Callable[[Path], object], path: Path, note: str = "") -> None:
        self._run(tab, path, partial(write, path), lambda _: self.tell(tab, f"Wrote {path}. {note}"))

    def _run(self, tab: Tab, path: Path, work: Callable[[], T], done: Callable[[T], None]) -> None:
        self._jobs.run(path, path.name, work, done, partial(self.complain, tab), writes=True)

    def complain(self, tab: Tab, error: Exception) -> None:
        self.tell(tab, describe(error), "error")

    def tell(self, tab: Tab, message: str, level: str = "info") -> None:
        """Show a message in the tab's banner, or in the window's if the tab is out of sight."""
        (tab if tab is self._window.current else self._window).banner.tell(message.strip(), level)


def _write_report(experiment: Experiment, keep_rare: bool, path: Path) -> None:
    from core.files.report import report

    write_text(path, report(experiment, counted_look=True, keep_rare=keep_rare))


def stem(tab: Tab) -> str:
    """The base of the file names suggested for a tab: its title, without a data file's suffix."""
    document = tab.document
    return document.title if document.path else Path(document.title.replace("/", " ")).stem
