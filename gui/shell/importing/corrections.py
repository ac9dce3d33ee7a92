"""Applies the user's corrections to the import options, and resets any options that they outdate."""

from typing import Any

from core.base.frozen import replace
from core.data.bands import parse_cuts
from core.readers import Options, Preview, Role

_COLUMNS: dict[str, Any] = {
    "label": None,
    "bands": (),
    "weight": None,
    "columns": {},
    "pixels": None,
    "rename": {},
}
_TEXT: dict[str, Any] = {"encoding": None, "separator": None, "quotes": None, "decimal": None}
# The choices that name something which may no longer be there.
_OUTDATED: dict[str, dict[str, Any]] = {
    "file": _COLUMNS | _TEXT | {"sheet": None, "header": None, "class_from": None},
    "sheet": _COLUMNS | {"header": None},
    "encoding": _COLUMNS,
    "separator": _COLUMNS,
    "quotes": _COLUMNS,
    "header": _COLUMNS,
    "label": {"rename": {}, "bands": ()},
    "bands": {"rename": {}},
    "merge": {"rename": {}},
    "class_from": {"gmail_labels": (), "rename": {}},
    "gmail_labels": {"rename": {}},
}


def corrected(options: Options, option: str, value: Any) -> Options:
    """Return the import options with one corrected, and those that depended on it reset."""
    options = replace(options, **_OUTDATED.get(option, {}), **{option: value})
    if options.weight is not None and options.weight == options.label:
        options = corrected(options, "weight" if option == "label" else "label", None)
    taken = (options.label, options.weight)
    return replace(options, columns={n: role for n, role in options.columns.items() if n not in taken})


def with_bands(options: Options, preview: Preview, typed: str) -> Options:
    """Return options that make classes by cutting a numeric column into bands at the typed values."""
    if not typed:
        return corrected(options, "bands", ())
    column = preview.choices["bands"][0] if "bands" in preview.choices else options.label
    return corrected(replace(options, label=column), "bands", parse_cuts(typed))


def with_role(options: Options, preview: Preview, column: str, role: Any) -> Options:
    if role in ("label", "weight"):
        return corrected(options, role, column)
    if column == options.weight:
        options = replace(options, weight=None)
    # The other text columns stay so, whether they were guessed or chosen.
    roles: dict[str, Role] = options.columns | dict.fromkeys(_texts(preview), "text")
    roles[column] = role
    if column != preview.options.label:
        return replace(options, columns=roles, label=preview.options.label)
    return corrected(replace(options, columns=roles), "label", None)


def with_text(options: Options, preview: Preview, used: bool) -> Options:
    """Reads the file's free text as the text to classify, or leaves it out."""
    names = (_texts(preview) if used else []) or preview.choices.get("text", ())
    roles: dict[str, Role] = dict.fromkeys(names, "text" if used else "ignore")
    return replace(options, columns=options.columns | roles, label=preview.options.label)


def has_both(preview: Preview) -> bool:
    """Says whether the file has both free text and other columns to learn from."""
    others = any(heading.role in ("number", "category", "date") for heading in preview.columns)
    return others and bool(preview.choices.get("text"))


def _texts(preview: Preview) -> list[str]:
    return [heading.name for heading in preview.columns if heading.role == "text"]
