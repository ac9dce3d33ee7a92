"""File ▸ Export as: the model as code, the labelled data, the run, and an exercise."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from core.files.atomic import write_text
from core.training.experiment import Experiment
from gui.base import theme
from gui.shell.files.saving import Saver, stem
from gui.shell.lessons.views import view_of
from gui.shell.tab import Tab
from gui.state.capture import Capture
from gui.widgets.controls import Choice
from gui.widgets.dialogs import Question, choose_target
from gui.widgets.labels import label, name
from gui.widgets.layout import row

Writer = Callable[[Path], None]
_DIALECTS = {"sqlite": "SQLite", "duckdb": "DuckDB", "postgres": "PostgreSQL", "spark": "Spark"}
_TABLES = {".csv": "CSV", ".xlsx": "Excel workbook"}


def _write_code(experiment: Experiment, table: str, dialect: str, path: Path) -> None:
    from core.files.export import write_export

    write_export(experiment, path, table, dialect)


def _write_run(experiment: Experiment, axes: list[str], path: Path) -> None:
    from core.files.run import run_page

    write_text(path, run_page(experiment, axes))


def _write_exercise(capture: Capture, solved: bool, path: Path) -> None:
    from core.files.exercise_sheet import exercise_page

    write_text(path, exercise_page(capture.trained(), solved))


class Exporter:
    def __init__(self, saver: Saver) -> None:
        self._saver = saver

    def python(self, tab: Tab) -> None:
        module = "".join(letter if letter.isalnum() else "_" for letter in stem(tab).lower())
        self._code(tab, f"{module}_model.py", "Python module", "", "")

    def sql(self, tab: Tab) -> None:
        table, dialect = QLineEdit(stem(tab)), Choice("Database", characters=10)
        name(table, "Table", "The table to score. A dot parts it from its schema.")
        dialect.offer(list(_DIALECTS.items()))

        def chosen() -> None:
            self._code(tab, f"{stem(tab)}.sql", "SQL query", table.text().strip(), str(dialect.key()))

        text = "The query reads typed columns with the model’s names, and NULL for a gap."
        form = row(label("Table"), (table, 1), label("Database"), dialect)
        Question(tab, "Export the model as SQL", text, {"Export…": chosen}, form)

    def _code(self, tab: Tab, file: str, kind: str, table: str, dialect: str) -> None:
        def write(path: Path, experiment: Experiment, step_note: str) -> None:
            self._saver.write_out(tab, partial(_write_code, experiment, table, dialect), path, step_note)

        choose_target(
            tab,
            "Export the model",
            file,
            kind,
            lambda path: self._saver.with_model(tab, partial(write, path)),
        )

    def run_page(self, tab: Tab) -> None:
        self._run(tab, ".html", "Web page", lambda trained, axes: partial(_write_run, trained, axes))

    def animation(self, tab: Tab) -> None:
        from gui.shell.files.animation import write_gif

        font = theme.font(14 / theme.scale)
        self._run(
            tab,
            ".gif",
            "Animation",
            lambda trained, axes: partial(write_gif, trained, axes, theme.tokens, font),
        )

    def _run(
        self, tab: Tab, suffix: str, kind: str, writer: Callable[[Experiment, list[str]], Writer]
    ) -> None:
        """It is drawn on the columns that the Boundary page shows."""
        view = view_of([tab.pages["Boundary"]] if "Boundary" in tab.pages else [])
        axes = [str(view[key]) for key in ("Across", "Up") if key in view]

        def chosen(path: Path) -> None:
            self._saver.with_model(
                tab, lambda trained, _: self._saver.write_out(tab, writer(trained, axes), path)
            )

        choose_target(tab, "Export the run", f"{stem(tab)} run{suffix}", kind, chosen)

    def exercise(self, solved: bool, tab: Tab) -> None:
        def write(path: Path) -> None:
            self._saver.write_out(tab, partial(_write_exercise, tab.controller.capture(), solved), path)

        if tab.controller.staging.exercise:
            part = "solution" if solved else "exercise"
            choose_target(tab, f"Export the {part}", f"{stem(tab)} {part}.html", "Web page", write)
        else:
            tab.controller.tell("This tab has no exercise. Set one from the Lessons menu.")

    def labelled(self, suffix: str, tab: Tab) -> None:
        from core.files.labelled import write_labelled

        def write(path: Path) -> None:
            if (dataset := controller.dataset) is not None and controller.split:
                sealed = controller.split.sizes()[2]
                controller.sealing.show(dataset.known_ids)
                note = "It holds the test items too, which now count as seen." if sealed else ""
                self._saver.write_out(tab, partial(write_labelled, dataset), path, note)

        controller = tab.controller
        tab.finish_typing()
        if controller.exported:
            controller.tell("An exported model holds no items to write.")
        else:
            file = f"{stem(tab)} labelled{suffix}"
            choose_target(tab, "Export the labelled data", file, _TABLES[suffix], write, _TABLES)
