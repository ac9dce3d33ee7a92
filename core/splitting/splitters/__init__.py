"""The splitters: random, by group and by time. A new one needs only its own module in this package."""

import importlib
import pkgutil

from core.splitting.splitters.splitter import Splitter

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

SPLITTERS: dict[str, type[Splitter]] = {
    each.kind: each for each in sorted(Splitter.__subclasses__(), key=lambda each: each.precedence)
}
