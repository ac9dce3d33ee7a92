"""Opens the window, or hands a command to the command line. Only the window imports Qt."""

import atexit
import gc
import os
import sys


def main() -> int:
    # A second BLAS thread gains a quarter at best, and waits for its turn if another program is busy.
    # Training a network then takes seven times as long. NumPy reads these when it is imported.
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
    from core import cli

    arguments = sys.argv[1:]
    if len(arguments) > 1 or any(word in cli.COMMANDS or word.startswith("-") for word in arguments):
        from core.base.memory import reuse_freed_memory

        gc.set_threshold(100_000)  # a large table makes millions of lists, and no cycles
        atexit.register(gc.freeze)  # looking for cycles on the way out would take a sixth of a small job
        reuse_freed_memory()
        return cli.run(arguments)
    from gui.shell.launch import launch

    return launch(arguments[0] if arguments else None)


if __name__ == "__main__":
    sys.exit(main())
