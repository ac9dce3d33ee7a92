"""Brings the contents of an older saved file up to the present format, as plain JSON values."""

from typing import Any

Contents = dict[str, Any]


def migrate(contents: Contents, version: int) -> Contents:
    """A field that is new in a format needs an entry here only if its default would change an older file."""
    return contents
