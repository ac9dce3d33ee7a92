"""Fills in the templates of `resources/templates`. Every value is escaped, so users' text stays text."""

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from core.base.bidi import isolated
from core.base.formatting import percent, probability, signed
from core.base.markup import as_html, formula_html
from core.base.worksheet import plain

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, **values: object) -> str:
    """Render an HTML template, escaping every value. Pages extend `page.html` and use `parts.html`."""
    return _environment().get_template(template).render(values)


def render_code(template: str, **values: object) -> str:
    """Render a code template with no escaping, so users' text must already be written as literals."""
    return _environment().overlay(autoescape=False, finalize=None).get_template(template).render(values)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    environment = Environment(
        loader=FunctionLoader(lambda name: (files("resources") / "templates" / name).read_text("utf-8")),
        autoescape=True,
        finalize=_fenced,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(marked=as_html, formula=formula_html, plain=plain)
    environment.filters.update(
        signed=signed, percent=percent, probability=probability, thousands="{:,}".format
    )
    return environment


def _fenced(value: object) -> object:
    """Sanitise a string for output and isolate its right-to-left text. Markup passes through unchanged."""
    return isolated(value) if isinstance(value, str) and not hasattr(value, "__html__") else value
