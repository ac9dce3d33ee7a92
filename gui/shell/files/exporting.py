"""File ▸ Export as: the model as code, the labelled data, the run, and an exercise."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from core.files.atomic import write_text
from core.files.sharing import Output
from core.models.linear.perceptron import Perceptron
from core.training.experiment import Experiment
from gui.base import theme
from gui.shell.files.saving import Saver, stem
from gui.shell.lessons.views import view_of
from gui.shell.tab import Tab
from gui.widgets.controls import Choice
from gui.widgets.dialogs import choose_target
from gui.widgets.labels import label, name
from gui.widgets.layout import column, holder, row

Writer = Callable[[Experiment, bool, Path], None]
"""A function that writes an export, given the experiment, whether to keep rare words, and the path."""
_DIALECTS = {"sqlite": "SQLite", "duckdb": "DuckDB", "postgres": "PostgreSQL", "spark": "Spark"}
_TABLES = {".csv": "CSV", ".xlsx": "Excel workbook"}


def _write_code(table: str, dialect: str, experiment: Experiment, keep_rare: bool, path: Path) -> None:
    from core.files.export import write_export

    write_export(experiment, path, table, dialect, keep_rare)


def _write_run(axes: list[str], experiment: Experiment, keep_rare: bool, path: Path) -> None:
    from core.files.run import run_page

    write_text(path, run_page(experiment, axes, keep_rare))


def _write_exercise(solved: bool, experiment: Experiment, _keep_rare: bool, path: Path) -> None:
    from core.files.exercise_sheet import exercise_page

    write_text(path, exercise_page(experiment, solved))


def _axes(tab: Tab) -> list[str]:
    """The columns that the Boundary page shows, on which a run is drawn."""
    view = view_of([tab.pages["Boundary"]] if "Boundary" in tab.pages else [])
    return [str(view[key]) for key in ("boundary.across", "boundary.up") if key in view]


class Exporter:
    def __init__(self, saver: Saver) -> None:
        self._saver = saver

    def python(self, tab: Tab) -> None:
        module = "".join(letter if letter.isalnum() else "_" for letter in stem(tab).lower())
        self._share(tab, Output.PYTHON, f"{module}_model.py", "Python module", partial(_write_code, "", ""))

    def sql(self, tab: Tab) -> None:
        table, dialect = QLineEdit(stem(tab)), Choice("Database", characters=10)
        name(table, "Table", "The table to score. Write schema.table to name a schema.")
        dialect.offer(list(_DIALECTS.items()))

        def choose(experiment: Experiment, keep_rare: bool, step_note: str) -> None:
            write = partial(_write_code, table.text().strip(), str(dialect.key()))
            self._choose(tab, f"{stem(tab)}.sql", "SQL query", write, experiment, keep_rare, step_note)

        hint = label(
            "Name the table’s columns as in the training file. NULL is a missing value.", "muted", True
        )
        form = holder(column(row(label("Table"), (table, 1), label("Database"), dialect), hint))
        self._saver.share(tab, Output.SQL, choose, form)

    def run_page(self, tab: Tab) -> None:
        self._share(
            tab, Output.RUN_PAGE, f"{stem(tab)} run.html", "Web page", partial(_write_run, _axes(tab))
        )

    def animation(self, tab: Tab) -> None:
        from gui.shell.files.animation import write_gif

        only_changes = QCheckBox("Only the steps that changed the weights")
        only_changes.setToolTip("A perceptron learns only from its mistakes. The start and the end are kept.")
        only_changes.setChecked(True)

        def choose(experiment: Experiment, keep_rare: bool, step_note: str) -> None:
            look = theme.tokens, theme.font(14 / theme.scale)
            write = partial(write_gif, _axes(tab), only_changes.isChecked(), *look)
            self._choose(tab, f"{stem(tab)} run.gif", "Animation", write, experiment, keep_rare, step_note)

        frame = tab.controller.frame
        has_idle_steps = frame and isinstance(frame.model, Perceptron)
        self._saver.share(tab, Output.ANIMATION, choose, only_changes if has_idle_steps else None)

    def exercise(self, solved: bool, tab: Tab) -> None:
        if tab.controller.staging.exercise:
            file = f"{stem(tab)} {'solution' if solved else 'exercise'}.html"
            self._share(tab, Output.EXERCISE, file, "Web page", partial(_write_exercise, solved))
        else:
            tab.controller.tell("This tab has no exercise. Set one from the Lessons menu.")

    def _share(self, tab: Tab, output: Output, file: str, kind: str, write: Writer) -> None:
        self._saver.share(tab, output, partial(self._choose, tab, file, kind, write))

    def _choose(
        self,
        tab: Tab,
        file: str,
        kind: str,
        write: Writer,
        experiment: Experiment,
        keep_rare: bool,
        note: str,
    ) -> None:
        """Asks where to write, suggesting the name `file`, and then writes there in the background."""

        def chosen(path: Path) -> None:
            self._saver.write_out(tab, partial(write, experiment, keep_rare), path, note)

        choose_target(tab, "Export", file, kind, chosen)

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
