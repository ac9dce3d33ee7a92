"""The dialog that says what an output will reveal, before it is written."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from core.files.sharing import Account, Output, account
from core.training.experiment import Experiment
from gui.base import theme
from gui.widgets.dialogs import QuestionDialog
from gui.widgets.labels import label, name
from gui.widgets.layout import Stack, column, holder, row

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
    of_photos: bool

    @classmethod
    def of(cls, experiment: Experiment, output: Output) -> "Disclosure":
        """Work out what an output would reveal, or raise if it cannot be made. This may train the model."""
        if output in (Output.PYTHON, Output.SQL):
            from core.files.export import check_exportable

            check_exportable(experiment)
        elif output in (Output.RUN_PAGE, Output.ANIMATION):
            from core.files.run import check_replayable

            check_replayable(experiment)
        return cls(
            output,
            account(experiment, output),
            account(experiment, output, keep_rare=True),
            experiment.dataset.kind == "photo",
        )

    def ask(
        self,
        parent: QWidget,
        note: str,
        then: Callable[[bool], object],
        form: QWidget | None = None,
        refit: Callable[[], object] | None = None,
    ) -> None:
        """Show the disclosure dialog. If the user goes on, call `then` with whether to keep rare words.

        With `refit`, a second button offers to train on every labelled item first.
        """
        keep = QCheckBox("Include the photographs" if self.of_photos else "Keep rare words and categories")
        if self.by_default.left_out:
            # Both stand in one stack, so that the box does not move when it is ticked.
            kept = self.with_rare._replace(left_out="Nothing is left out.")
            accounts = Stack(_listing(self.by_default), _listing(kept))
            keep.toggled.connect(accounts.setCurrentIndex)
            name(keep, keep.text(), "Shares what this tab shows, which can reveal who a person is.")
            parts = column(accounts, keep, spacing=14)
        else:
            parts = column(_listing(self.by_default))
        text = f"{note} Whoever gets the file can read:".strip()
        answers = {"Export…": lambda: then(keep.isChecked())}
        answers |= {"Refit on all labelled items": refit} if refit else {}
        QuestionDialog(parent, _TITLES[self.output], text, answers, parts, *([column(form)] if form else []))


def _listing(revealed: Account) -> QWidget:
    lines = column(spacing=6)
    for sentence in revealed.holds:
        bullet = label("•")
        bullet.setAlignment(Qt.AlignmentFlag.AlignTop)
        lines.addLayout(row(bullet, (label(sentence, wrap=True), 1)))
    left_out = [label(revealed.left_out, "strong", wrap=True)] if revealed.left_out else []
    listing = holder(column(lines, None, *left_out))
    listing.setFixedWidth(theme.pixels(440))
    return listing
