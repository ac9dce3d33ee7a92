"""The random user, for long: `python -m benchmarks.stress [ACTIONS] [SEED]`. It needs Linux.

It exits with 1 after any exception, warning from Qt, loss or growth of memory, and after a hang. Under
Python 3.11, PySide6 6.12.1 crashes on some exceptions in an event handler; 3.12 then shows the traceback.

Every other round has copies of the encoders that are on this computer. Nothing is downloaded.
"""

import faulthandler
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["HF_HUB_OFFLINE"] = "1"

from benchmarks.desk import seated
from benchmarks.stress.faults import kind_of
from benchmarks.stress.holders import chains_to
from benchmarks.stress.memory import Reading, growth
from benchmarks.stress.random_user import RandomUser
from benchmarks.stress.warming import import_the_window, lend_encoders
from core.encoders import store
from gui.state.controller import Controller

ROUND = 250  # actions, after which every tab is closed
HANG = 3600  # seconds for one round
REST = 1200  # milliseconds, in which the window frees what the closed tabs held


def main(actions: int = 5000, seed: int = 0) -> int:
    faulthandler.enable()
    kinds, readings, began = set(), [], time.monotonic()
    import_the_window()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as lent:
        encoders, os.environ[store.FOLDER_VARIABLE] = store.root(), f"{lent}/encoders"
        user = RandomUser(seated(1280, 720), seed, Path(folder))
        with user.seated():
            for done in range(0, actions, ROUND):
                faulthandler.dump_traceback_later(HANG, exit=True)
                lend_encoders(encoders, are_present=done // ROUND % 2 == 0)
                user.run(count := min(ROUND, actions - done))
                user.make(RandomUser.close_everything)
                user.driver.qtbot.wait(REST)
                _print_new(user.faults.found, kinds)
                readings.append(Reading.after(done + count))
                print(
                    f"{done + count:,} actions in {time.monotonic() - began:,.0f} s "
                    f"({time.process_time():,.0f} s of work): {len(kinds)} kinds of fault; {readings[-1]}",
                    flush=True,
                )
                if readings[-1].tabs:
                    print(*(f"  held by {chain}" for chain in chains_to(Controller)[:8]), sep="\n")
            user.make(lambda user: user.driver.leave())
            _print_new(user.faults.found, kinds)
    print("Checked:", ", ".join(f"{count:,} {what}" for what, count in sorted((+user.checked).items())))
    failures = ([f"{len(kinds)} kinds of fault"] if kinds else []) + growth(readings)
    print(f"FAILED: {'; '.join(failures)}." if failures else "Passed.")
    return int(bool(failures))


def _print_new(faults, kinds):
    """It also forgets the faults, whose tracebacks hold on to their tabs."""
    while faults:
        if (kind := kind_of(fault := faults.pop(0))) not in kinds:
            kinds.add(kind)
            traceback.print_exception(fault, limit=-8, file=sys.stdout)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
