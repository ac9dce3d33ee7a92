"""“This step”: the latest update in words, as the lecture's rule, and with its numbers."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy

from core.views.step import StepView, opening_view, step_view
from gui.state.controller import Controller
from gui.strip.step_board import StepBoard
from gui.widgets.controls import button
from gui.widgets.layout import Card

_FINISHED = ("Training has finished, and this was its last step.",)


class StepCard(Card):
    def __init__(self, controller: Controller) -> None:
        self.board = StepBoard(controller.legend)
        self.board.setObjectName("this-step")
        self.plain = button(
            "Use the lecture’s rule",
            self._use_plain_rule,
            "Trains again with a slower rule, whose every step can be redone by hand. Undo goes back.",
        )
        self.plain.setObjectName("plain-rule")
        super().__init__("This step", (self.board, 1), self.plain, spacing=6)
        self._controller, self._worker = controller, controller.worker(self)
        self._shown: object = None
        self.in_full = button(
            "In full…", self._open, "Every number of this step, to read or to copy.", "flat"
        )
        self.in_full.setObjectName("step-in-full")
        self.header.addWidget(self.in_full)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plain.hide()

    def refresh(self) -> None:
        controller, frame = self._controller, self._controller.frame
        finished, instead = controller.player.at_end, self._instead()
        if self._shown == (shown := (frame, finished, instead)):
            return
        self._shown = shown
        self.in_full.setVisible(bool(frame and frame.last_step))
        if frame and not instead:
            step = frame.last_step
            work = partial(step_view, frame, step) if step else partial(opening_view, frame)
            self._worker.ask(work, partial(self._present, finished), patient=True)
        else:
            self._worker.cancel()
            self._present(False, StepView(((instead,),)))

    def _present(self, finished: bool, view: StepView) -> None:
        self.plain.setVisible(bool(view.plain_rule))
        self.board.set(view._replace(sentences=(_FINISHED, *view.sentences)) if finished else view)

    def _use_plain_rule(self) -> None:
        recipe = self._controller.recipe.with_settings(self.board.view.plain_rule or {})
        self._controller.set_recipe(recipe, "Use the lecture’s rule", step=1)

    def _open(self) -> None:
        from gui.widgets.working import THIS_STEP, WorkingDialog

        WorkingDialog(self._controller, self, lambda: self._controller.probe, THIS_STEP).show()

    def _instead(self) -> str:
        """Why there is no step to show, or an empty string if there is one."""
        controller = self._controller
        if controller.exported:
            return "The steps that trained this model were not exported with it."
        if not controller.frame:
            return "Getting ready…" if controller.player.stale else "There is no run yet."
        if controller.frame.step:
            return "" if controller.frame.last_step else "Replaying the run…"
        if controller.player.at_end:
            return "There is nothing to train on, so the model stays as it starts."
        return "Training…" if controller.player.playing else ""
