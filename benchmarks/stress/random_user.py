"""Draws one move after another."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from benchmarks.stress import keeping, making, roaming
from benchmarks.stress.person import Person, TabClosed

MOVES = {
    roaming.touch: 120,
    roaming.page: 24,
    roaming.menu: 24,
    roaming.wheel: 12,
    roaming.switch: 8,
    roaming.look: 6,
    roaming.add: 3,
    roaming.resize: 4,
    roaming.enlarge: 3,
    making.label: 4,
    making.add_stop: 3,
    making.change_stop: 5,
    making.answer: 2,
    making.write_message: 1,
    making.drop_photographs: 4,
    making.open_photographs: 0.5,
}
RISKS = {
    keeping.save: 3,
    keeping.close: 2,
    keeping.crash: 2,
    keeping.meddle: 2,
    keeping.type_and_save: 2,
    keeping.save_in_playback: 1,
    keeping.label_and_leave: 0.5,
    keeping.close_twice: 0.5,
    keeping.write_and_reopen: 0.5,
    keeping.answer_and_reopen: 0.5,
}
"""Both give each move's weight in the draw."""
_PAUSES = (0, 0, 0, 1, 5, 20)  # milliseconds


class RandomUser(Person):
    def run(self, actions, moves=MOVES | RISKS):
        """Call it while `seated`. A seed gives the same dice, but not the same timing of the threads."""
        for _ in range(actions):
            (move,) = self.chance.choices(list(moves), moves.values())
            self.make(roaming.in_dialog if self.dialogs() else move if self.tab else roaming.begin)
            self.close_spare_tabs()
            pause = self.chance.choice(_PAUSES)
            self.driver.qtbot.wait(pause) if pause else QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.make(roaming.look)

    def make(self, move):
        try:
            move(self)
        except TabClosed:
            self.trail.append("the tab closed")
        except Exception as error:
            self.faults.add(error)

    def close_everything(self):
        self.trail.append("closing every tab")
        while self.window.tabs or self.dialogs() or self.window.files.jobs.busy:
            self.finish_files()
            for tab in self.window.tabs:
                self.window.discard(tab)
            self.driver.qtbot.wait(50)
