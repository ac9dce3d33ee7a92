"""A path in, and a dataset or a model's inputs out."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.data.dataset import Dataset, Layout
from core.errors import InputError
from core.limits import TooLarge
from core.readers.cells import Cells
from core.readers.fields import Field
from core.readers.formats import load
from core.readers.grid import Grid
from core.readers.inputs import Known, match
from core.readers.labels import labelled
from core.readers.options import GUESS, Options
from core.readers.reading import PREVIEW_ROWS, Collection, Correctable, Findings, Heading, Inputs, Reading
from core.readers.tabular import tabulate


def read(path: str | os.PathLike[str], options: Options = GUESS) -> Reading:
    """Labelled data from a file, a folder or an archive. Raises InputError, or Correctable with a preview."""
    path, findings = Path(path), Findings(options)
    with _blamed(path, findings):
        source = load(path, findings)
        name = _name(path)
        dataset = (
            tabulate(name, source, findings) if isinstance(source, Grid) else _sorted(name, source, findings)
        )
    return Reading(
        dataset, findings.guesses, findings.preview(), tuple(findings.skipped), findings.written_counts
    )


def read_inputs(
    path: str | os.PathLike[str], layout: Layout, options: Options = GUESS, known: Known | None = None
) -> Inputs:
    """Items for a model with this layout.

    `known` gives the model's categories for each column, and its classes under the label's name, so that
    “Red” is taken for its “red”, and what it has never seen is pointed out.
    """
    path = Path(path)
    expected = (*layout.columns, layout.label) if layout.kind != "image" else (layout.label,)
    known = known or {}
    findings = Findings(options, expected, layout.kind == "text", tuple(known.get(layout.label, ())))
    with _blamed(path, findings):
        return match(load(path, findings), layout, known, findings)


def _name(path: Path) -> str:
    return os.fsencode(path.resolve().name if path.name in ("", "..") else path.name).decode(errors="replace")


@contextmanager
def _blamed(path: Path, findings: Findings) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        message = f"{_name(path)}: {error}"
        if findings.resolved:
            raise Correctable(message, findings.preview()) from None
        raise type(error)(message) from None
    except OSError as error:
        raise InputError(f"{_name(path)}: It cannot be read: {error.strerror}.") from None
    except MemoryError:
        raise TooLarge(f"{_name(path)}: There is not enough memory to open it.") from None


def _sorted(name: str, collection: Collection, findings: Findings) -> Dataset:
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
