"""From a grid, or a collection of files, to a dataset of rows, texts or pictures."""

from collections.abc import Sequence

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import listed, quoted
from core.data.dataset import Dataset
from core.data.items import Items, Message, Table, Texts
from core.readers import pixels
from core.readers.cells import Cells
from core.readers.fields import Field, fields_of
from core.readers.grid import Grid
from core.readers.labels import label_column, labelled
from core.readers.options import Role
from core.readers.reading import PREVIEW_ROWS, Collection, Findings, Heading
from core.readers.roles import choose_label, choose_roles, require_features
from core.readers.spelling import tidy


def tabulate(name: str, grid: Grid, findings: Findings) -> Dataset:
    if len(grid.names) < 2:
        raise InputError("It has only one column, but a label and something to learn from take two.")
    fields = fields_of(grid, findings)
    findings.offer("merge")
    picture = pixels.find_picture(grid, fields, findings)
    label = choose_label(grid, {n: f for n, f in fields.items() if f not in picture}, findings)
    others = [field for field in fields.values() if field is not label]
    findings.columns = [Heading(field.name, "label" if field is label else None) for field in fields.values()]
    roles = pixels.roles(others, picture, findings) if picture else choose_roles(others, findings)
    findings.columns = [Heading(column, roles.get(column, "label")) for column in grid.names]
    findings.resolved["columns"] = roles
    _check_label(label, findings)
    require_features(roles)

    texts = tuple(column for column, role in roles.items() if role == "text" and not picture)
    items: Items
    if picture:
        items = pixels.pictures(picture, findings)
    elif texts:
        items = joined_texts([fields[column] for column in texts])
    else:
        items = _table(others, roles, findings)
    return labelled(name, items, label_column(label), grid.place, findings, text_columns=texts)


def classified(name: str, collection: Collection, findings: Findings) -> Dataset:
    shown = {"class": collection.labels, **collection.columns}
    # Files come class by class, so the first few would all be alike.
    rows = range(0, len(collection.labels), -(-len(collection.labels) // PREVIEW_ROWS))
    findings.columns = [Heading(column) for column in shown]
    findings.rows = [[cells[row][:300] for cells in shown.values()] for row in rows]
    findings.lines = [row + 1 for row in rows]
    if not any(collection.labels):
        raise InputError(
            "Nothing gives its items a class. To train, open a folder that holds one folder per class. "
            "To label it with a trained model, use Predict."
        )
    findings.offer("merge")
    cells = Cells(collection.labels)
    classes = Field(
        Grid(["class"], [cells], range(len(cells)), set()), "class", cells, findings
    ).as_categories()
    places = next(iter(collection.columns.values()))
    return labelled(
        name, collection.items, classes, places.__getitem__, findings, standard_test=collection.standard_test
    )


def joined_texts(fields: Sequence[Field]) -> Texts:
    from core.features.text.counting import measure

    rows = zip(*(field.cells for field in fields), strict=True)
    return measure([Message("\n".join(filter(None, map(tidy, row)))) for row in rows])


def _table(fields: list[Field], roles: dict[str, Role], findings: Findings) -> Table:
    columns = []
    for field in fields:
        if roles[field.name] == "number":
            columns.append(field.as_numbers())
            if field.may_be_id:
                findings.warn(f"{quoted(field.name)} looks like an ID. If it is one, ignore it.")
        elif roles[field.name] == "category":
            limits.CATEGORIES.check(field.distinct, f"The column {quoted(field.name)}")
            columns.append(field.as_categories())
            if field.name not in field.grid.roles and (word := field.word_among_numbers()):
                findings.warn(f"{quoted(field.name)} is read as categories, since it has {word}.")
    # R writes every gap as NA, but among words it may as well be North America.
    if any("NA" in field.sample for field in fields if roles[field.name] == "number") and (
        worded := [column.name for column in columns if "NA" in (column.categories or ())]
    ):
        findings.warn(f"“NA” is a gap among numbers, but a category of its own in {listed(worded)}.")
    return Table(tuple(columns))


def _check_label(label: Field, findings: Findings) -> None:
    if label.name in label.grid.categories:
        return
    if label.is_continuous:
        problem = (
            f"The label {quoted(label.name)} looks continuous: it is numeric, with {label.distinct:,} "
            "different values. A classifier predicts classes, not amounts, so choose another label"
        )
        declared = label.grid.roles.get(label.name) == "number" and findings.given.label is None
        if declared or label.distinct > limits.CLASSES.most:
            raise InputError(f"{problem}.")
        findings.warn(f"{problem}, unless each value is a class.")
    elif not label.is_numeric and label.distinct > 10 * limits.CLASSES.most:  # too many for merging to help
        limits.CLASSES.check(label.distinct, f"The label {quoted(label.name)}")
