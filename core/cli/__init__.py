"""The command line. Importing this is cheap, so that the window does not pay for it."""

import errno
import io
import os
import sys
from collections.abc import Sequence

from core.base.errors import InputError

COMMANDS = (
    *("inspect", "train", "evaluate", "predict", "explain", "tune", "compare"),
    *("importance", "review", "export", "report", "mark", "encoders"),
)
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def run(argv: Sequence[str]) -> int:
    """Run a command. Return 0 on success, 1 for bad input, 2 for a misused option, or 130 after Ctrl+C."""
    # Windows would give a pipe or a file its legacy code page, which lacks “−” and most alphabets.
    encoding = "utf-8" if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        _dispatch(argv)
        sys.stdout.flush()
    except SystemExit as stop:
        return int(stop.code or 0)
    except InputError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("There is not enough memory for this. Try fewer features, or a smaller training share.")
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python flushes standard output once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 141 if error.errno in _CLOSED_PIPE else _fail(str(error))
    return 0


def _dispatch(argv: Sequence[str]) -> None:
    from core.cli.arguments import parse

    arguments = parse(argv)

    from core.cli import commands
    from core.cli.terminal import progress_shown, show

    with progress_shown():
        answer = getattr(commands, arguments.command)(arguments)
    show(answer, arguments.json)


def _fail(message: str) -> int:
    from core.cli.terminal import tell

    tell(f"perceptory: {message}")
    return 1
