"""The dialog that says what an output will reveal, before it is written."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from core.files.sharing import Account, Output, account
from core.training.experiment import Experiment
from gui.base import theme
from gui.widgets.dialogs import Question
from gui.widgets.labels import label, name
from gui.widgets.layout import column

_TITLES = {
    Output.MODEL: "Export the model for sharing",
    Output.PYTHON: "Export the model as Python",
    Output.SQL: "Export the model as SQL",
    Output.REPORT: "Export a report",
    Output.RUN_PAGE: "Export the run as a web page",
    Output.ANIMATION: "Export the run as an animation",
    Output.EXERCISE: "Export the exercise",
}


class Disclosure(NamedTuple):
    output: Output
    by_default: Account
    with_rare: Account

    @classmethod
    def of(cls, experiment: Experiment, output: Output) -> "Disclosure":
        """This may train the model again, so it is for a lane. It refuses an output that cannot be made."""
        if output in (Output.PYTHON, Output.SQL):
            from core.files.export import check_exportable

            check_exportable(experiment)
        elif output in (Output.RUN_PAGE, Output.ANIMATION):
            from core.files.run import check_replayable

            check_replayable(experiment)
        return cls(output, account(experiment, output), account(experiment, output, keep_rare=True))

    def ask(self, parent: QWidget, step_note: str, then: Callable[[bool], object], *form: QLayout) -> None:
        """If the user goes on, `then` is told whether to keep the rare words and categories."""
        holds, left_out = label(wrap=True), label(role="strong", wrap=True)
        keep = QCheckBox("Keep rare words and categories")
        name(keep, keep.text(), "Shares the very model that this tab shows. They can include people’s names.")

        def show() -> None:
            chosen = self.with_rare if keep.isChecked() else self.by_default
            holds.setText("\n".join(f"•  {sentence}" for sentence in chosen.holds))
            left_out.setText(chosen.left_out or "Nothing that the model has learnt is left out.")

        show()
        keep.toggled.connect(show)
        for each in (holds, left_out):
            each.setFixedWidth(theme.pixels(440))
        parts = column(holds, *((left_out, keep) if self.by_default.left_out else ()), spacing=14)
        text = f"{step_note} Whoever gets the file can read:".strip()
        answers = {"Export…": lambda: then(keep.isChecked())}
        Question(parent, _TITLES[self.output], text, answers, parts, *form)
