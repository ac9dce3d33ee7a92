"""The hook by which a value shows itself in a notebook, without importing the layer that writes HTML."""

from functools import singledispatch


@singledispatch
def html_of(value: object) -> str | None:
    """A value as a fragment of HTML. `core.files.notebook` registers a function for each type."""
    return None


class Displayable:
    """Base of the values that Jupyter shows as HTML."""

    __slots__ = ()

    def _repr_html_(self) -> str | None:
        return html_of(self)
