"""The random user, for long: `python -m benchmarks.stress [ACTIONS] [SEED]`.

Use Python 3.12 or newer. Under 3.11, PySide6 6.12.1 crashes on some exceptions in an event handler,
and so hides their tracebacks.
"""

import faulthandler
import gc
import os
import sys
import tempfile
import traceback
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEvent, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QDialog

from benchmarks.desk import resident_megabytes, seated
from tests.gui.monkey import Monkey

ROUND = 500
HANG = 1800  # seconds for one round


def main(actions: int = 20_000, seed: int = 0) -> int:
    faulthandler.enable()
    qInstallMessageHandler(lambda _, __, said: "plugin does not" in said or print(said))
    user, seen = seated(), set()
    with tempfile.TemporaryDirectory() as folder:
        monkey = Monkey(user, seed, Path(folder))
        for done in range(ROUND, actions + 1, ROUND):
            faulthandler.dump_traceback_later(HANG, exit=True)
            monkey.run(ROUND)
            for fault in monkey.faults:
                if (place := str(traceback.extract_tb(fault.__traceback__)[-1:])) not in seen:
                    seen.add(place)
                    traceback.print_exception(fault, limit=-8)
            monkey.faults.clear()
            for dialog in user.window.findChildren(QDialog):
                dialog.reject()
            for tab in user.window.tabs:
                user.window.discard(tab)
            user.qtbot.wait(300)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            gc.collect()
            print(
                f"{done:,} actions: {len(seen)} kinds of fault; with every tab closed, "
                f"{resident_megabytes():.0f} MB, {len(gc.get_objects()):,} objects, "
                f"{len(QApplication.allWidgets())} widgets",
                flush=True,
            )
    print("Checked:", ", ".join(f"{count:,} {what}" for what, count in (+monkey.verified).items()))
    user.window.close()
    return len(seen)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
