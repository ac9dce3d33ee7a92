"""Copies functions of this program into an exported module, so that both read a cell alike."""

import dis
import inspect
import re
from collections.abc import Callable, Iterator
from functools import partial
from types import CodeType
from typing import Any


class Code(str):
    """A string whose `repr` has no quotes, so that it appears as code inside a generated literal."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


class Embedded:
    """Gathers the source of functions, and of the functions and constants that those use in turn.

    What they take from the standard library, the module's template must import under the same name.
    """

    def __init__(self) -> None:
        self._found: dict[str, tuple[object, str]] = {}

    def reference(self, function: Callable[..., Any]) -> Code:
        """Add a function's source to the export, and return the expression that refers to it there."""
        if isinstance(function, partial):
            given = "".join(f", {key}={value!r}" for key, value in function.keywords.items())
            return Code(f"partial({self.reference(function.func)}{given})")
        self._add(function.__name__, function)
        return Code(function.__name__)

    def source(self) -> str:
        texts = [text for _, text in self._found.values()]
        constants = "".join(text for text in texts if not text.startswith(("def ", "@")))
        return "\n\n".join((constants, *(text for text in texts if text.startswith(("def ", "@")))))

    def _add(self, name: str, value: Any) -> None:
        if name in self._found:
            if self._found[name][0] is not value:
                raise ValueError(f"Two things to export are called {name}.")
        elif not callable(value) and not inspect.ismodule(value):
            self._found[name] = value, f"{name} = {_literal(value)}\n"
        elif getattr(value, "__module__", "").startswith("core."):
            function = inspect.unwrap(value)
            self._found[name] = value, inspect.getsource(function)
            for used in _names(function.__code__):
                if used in function.__globals__:
                    self._add(used, function.__globals__[used])


def _names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _literal(value: Any) -> str:
    if isinstance(value, re.Pattern):
        return f"re.compile({value.pattern!r}, {value.flags})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_literal(own)}" for key, own in value.items()) + "}"
    return f"frozenset({sorted(value)!r})" if isinstance(value, frozenset) else repr(value)
