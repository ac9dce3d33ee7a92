"""Collects what goes wrong on every path that does not end in the caller's own `except`."""

import logging
import sys
import threading
import traceback
from collections import deque
from contextlib import contextmanager
from unittest import mock

from PySide6.QtCore import qInstallMessageHandler

from gui.base.problems import log

_OF_THE_MACHINE = ("This plugin does not support", "OpenType support missing")
"""Qt says these about what only a real display can do, and about a script that has no font here."""


class QtWarning(Exception):
    """Qt reports its misuse by a message, and carries on."""


class Faults:
    def __init__(self):
        self.found = []
        self.trail = deque(maxlen=16)
        """The latest actions, which are added to each fault as a note."""

    def add(self, error):
        error.add_note("after: " + "; ".join(self.trail))
        self.found.append(error)

    @contextmanager
    def collected(self):
        """Catches exceptions in slots, event handlers, threads and finalisers, and those in a banner."""

        def heard(level, context, message):
            if not any(notice in message for notice in _OF_THE_MACHINE):
                self.add(QtWarning(f"{message}\n{''.join(traceback.format_stack(limit=5)[:-1])}"))

        handler = logging.Handler()
        handler.emit = lambda record: self.add(record.exc_info[1])
        log.addHandler(handler)
        earlier = qInstallMessageHandler(heard)
        try:
            with (
                mock.patch.object(sys, "excepthook", lambda kind, error, trace: self.add(error)),
                mock.patch.object(sys, "unraisablehook", lambda raised: self.add(raised.exc_value)),
                mock.patch.object(threading, "excepthook", lambda raised: self.add(raised.exc_value)),
            ):
                yield
        finally:
            qInstallMessageHandler(earlier)
            log.removeHandler(handler)


def kind_of(error):
    """Names a fault by its type and the line that raised it, so that a repeat is printed only once."""
    last = traceback.extract_tb(error.__traceback__)[-1:]
    return type(error), str(last) if last else str(error).partition("\n")[0]
