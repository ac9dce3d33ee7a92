"""Results on standard output; remarks and progress on standard error."""

import json
import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, NamedTuple, TextIO

from core.base.bidi import isolated
from core.base.progress import watching

REDRAW_INTERVAL = 0.15  # seconds
_ALIGNED = 20_000  # lines of a table at a time


class Result(NamedTuple):
    """A command's result, as one function that makes its JSON value and one that makes its lines."""

    value: Callable[[], object]
    lines: Callable[[], Iterable[str]]


def show(answer: Result, as_json: bool) -> None:
    if not as_json:
        sys.stdout.writelines(isolated(line) + "\n" for line in answer.lines())
    elif isinstance(value := answer.value(), Iterator):  # a long list is written as it is made
        sys.stdout.write("[")
        sys.stdout.writelines(", " * bool(place) + _json(part) for place, part in enumerate(value))
        print("]")
    else:
        print(_json(value))


def _json(value: object) -> str:
    return json.dumps(_strict(value), allow_nan=False)


def tell(remark: str, stream: TextIO | None = None) -> None:
    """Print a remark at once, clearing any progress bar. It goes to standard error by default."""
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
    print(isolated(remark), file=stream or sys.stderr, flush=True)


def _strict(value: Any) -> Any:
    """Replace NaN and infinities, which JSON lacks, by None throughout a nested value."""
    if isinstance(value, dict):
        return {key: _strict(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(part) for part in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], words: Sequence[int] = (0,)
) -> Iterator[str]:
    """Yield a table's aligned lines. The columns listed in `words` align left, and the others right."""
    from rich.cells import cell_len

    lines, widths = chain([header], rows), [0] * len(header)
    while cells := [[" ".join(str(cell).split()) for cell in row] for row in islice(lines, _ALIGNED)]:
        widths = [max(width, *map(cell_len, column)) for width, *column in zip(widths, *cells, strict=True)]
        for row in cells:
            gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
            padded = (
                cell + gap if j in words else gap + cell
                for j, (cell, gap) in enumerate(zip(row, gaps, strict=True))
            )
            yield "  ".join(padded).rstrip()


@contextmanager
def progress_shown() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bar = Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    drawn = time.monotonic()

    def draw(activity: str, fraction: float | None) -> None:
        nonlocal drawn
        if activity and time.monotonic() - drawn > REDRAW_INTERVAL:
            drawn = time.monotonic()
            for task in bar.task_ids:  # a task cannot go back to having no total
                bar.remove_task(task)
            bar.add_task(
                isolated(activity),
                total=None if fraction is None else 100,
                completed=int(100 * (fraction or 0)),
            )

    with bar, watching(draw):
        yield
