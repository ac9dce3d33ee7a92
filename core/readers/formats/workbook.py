"""Spreadsheets: xlsx, xls and ods."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time
from typing import TYPE_CHECKING
from xml.etree import ElementTree
from xml.parsers import expat

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import listed, quoted
from core.base.progress import Cancelled, report
from core.readers.cells import DateCell, as_cell
from core.readers.formats.header import find_table
from core.readers.grid import Grid, Record
from core.readers.log import ReadLog

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_LOCKED = "It is locked with a password. Save a copy without one."
_FILLED_CELL = re.compile(rb'c [^>]*?r="([A-Z]{1,3})([0-9]{1,9})"[^>]*(?<!/)>')
_FORMULA = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,9})"([^>]*)><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v>([^<]*))?')


def looks_like_workbook(head: bytes) -> bool:
    zipped = head.startswith(b"PK") and (b"opendocument.spreadsheet" in head[:200] or b"xl/" in head[:4096])
    return zipped or head.startswith(b"\xd0\xcf\x11\xe0")


def read_workbook(data: bytes, log: ReadLog) -> Grid:
    from python_calamine import CalamineWorkbook, PasswordError

    log.format = "Workbook"
    # calamine notices a password only in a file that it opens by its path.
    if not data.startswith(b"PK") and "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(_LOCKED)
    try:
        if data.startswith(b"PK"):
            _check_size(data)
        sheet = _choose_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), log)
        uncalculated = _uncalculated(data, sheet.name) if data.startswith(b"PK") else {}
    except PasswordError:
        raise InputError(_LOCKED) from None
    except (InputError, Cancelled, KeyboardInterrupt):
        raise
    except BaseException:  # a panic in calamine is not an Exception
        raise InputError("It is damaged, or is not a workbook.") from None
    limits.check_table(sheet.height, sheet.width)
    grid = find_table(_rows(sheet), log, "row")
    log.mark_adjustable("columns")
    ignored = {grid.find(column) for column, role in log.options.columns.items() if role == "ignore"}
    needed = (
        set(map(grid.named, log.model_columns)) if log.expected and not grid.headless else set(grid.names)
    )
    for column, name in enumerate(grid.names, sheet.start[1] + 1 if sheet.start else 1):
        if name in needed - ignored and (rows := uncalculated.get(column, set()).intersection(grid.lines)):
            raise InputError(
                f"The formulas in {quoted(name)}, as in row {min(rows)}, have never been calculated. "
                "Recalculate and save the workbook in a spreadsheet, or leave the column out (--ignore)."
            )
    return grid


def _uncalculated(data: bytes, sheet: str) -> dict[int, set[int]]:
    """Finds the formulas of an xlsx sheet that have no result. Returns their rows by column, each from 1."""
    # A library that writes formulas leaves their results out, or writes 0 for all and asks for a
    # recalculation.
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        if "xl/workbook.xml" not in book.namelist():
            return {}
        workbook = book.read("xl/workbook.xml")
        entry = next(
            e for e in ElementTree.fromstring(workbook).iterfind(".//{*}sheet") if e.get("name") == sheet
        )
        links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
        link = next(value for key, value in entry.items() if key.endswith("}id"))
        target = next(e.attrib["Target"] for e in links if e.get("Id") == link)
        formulas = _FORMULA.findall(book.read(target[1:] if target.startswith("/") else f"xl/{target}"))
    stale = b'fullCalcOnLoad="1"' in workbook
    calculated = {letters for letters, _, _, result in formulas if result not in (b"", b"0")}
    found: dict[int, set[int]] = {}
    for letters, row, attributes, result in formulas:
        if (stale and letters not in calculated) if result else b't="str"' not in attributes:
            found.setdefault(_column_number(letters), set()).add(int(row))
    return found


def _check_size(data: bytes) -> None:
    """Refuse a workbook whose sheets span too many cells, before calamine allocates them all."""
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        limits.PARSED_SIZE.check(sum(part.file_size for part in book.infolist()))
        for name in book.namelist():
            if name == "content.xml":
                _check_ods(_chunks(book, name))
            elif "worksheets/" in name and name.endswith(".xml"):
                _check_xlsx(_chunks(book, name))


def _chunks(book: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    with book.open(name) as part:
        while chunk := part.read(2_000_000):
            report("Opening")
            yield chunk


def _check_xlsx(chunks: Iterator[bytes]) -> None:
    height = width = 0
    for chunk in chunks:
        cells = _FILLED_CELL.findall(chunk)
        height = max(height, max((int(row) for _, row in cells), default=0))
        width = max([width, *map(_column_number, {letters for letters, _ in cells})])
        limits.SHEET_CELLS.check(height * width, "One of its sheets")


def _check_ods(chunks: Iterator[bytes]) -> None:
    """Refuse an ODS file whose sheets together span too many cells, counting repeated rows and cells."""
    earlier = height = width = row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal earlier, height, width, row, column
        if tag == "table:table":
            earlier, height, width, row = earlier + height * width, 0, 0, 0
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes or "table:formula" in attributes:
                height, width = row, max(width, column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    for chunk in chunks:
        parser.Parse(chunk)
        limits.SHEET_CELLS.check(earlier + height * width)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _sheet(book: "CalamineWorkbook", name: str) -> "CalamineSheet":
    """Load a sheet, with its merged cells where calamine can read them, which it cannot in ods."""
    from python_calamine import MergedCellsNotSupported

    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _choose_sheet(book: "CalamineWorkbook", log: ReadLog) -> "CalamineSheet":
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = log.choices["sheet"] = tuple(sheet.name for sheet in sheets)
    log.mark_adjustable("sheet")
    if (name := log.options.sheet) is not None:
        numbered = {str(number): own for number, own in enumerate(names, 1)}
        found = (
            name
            if name in names
            else ({own.casefold(): own for own in names} | numbered).get(name.casefold())
        )
        if found is None:
            raise InputError(f"There is no sheet {quoted(name)}. The sheets are {listed(names, 12)}.")
        chosen = _sheet(book, found)
    else:
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        loaded = [_sheet(book, own) for own in visible or names]
        # The first sheet that is more than a cover note is chosen.
        most = max(sheet.height * sheet.width for sheet in loaded)
        chosen = next(
            (sheet for sheet in loaded if sheet.width > 1 and 5 * sheet.height * sheet.width >= most),
            loaded[0],
        )
        if others := [sheet.name for sheet in loaded if sheet.height and sheet is not chosen]:
            log.warn(f"Only the sheet {quoted(chosen.name)} is read, and not {listed(others)}.")
    log.decide("sheet", chosen.name)
    return chosen


def _rows(sheet: "CalamineSheet") -> Iterator[Record]:
    """Yield a sheet's numbered rows. A cell merged over several rows gives its value to each."""
    from python_calamine import MergedCellsNotSupported

    if not sheet.start:
        return
    merged: dict[int, dict[int, int]] = {}
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            merged.setdefault(top, {})[left - sheet.start[1]] = bottom
    carried: dict[int, tuple[int, str]] = {}
    for index, row in enumerate(sheet.iter_rows()):
        if index % 1000 == 0:
            report("Reading", index / (sheet.total_height + 1))
        cells = list(map(_cell, row))
        carried = {j: pair for j, pair in carried.items() if pair[0] >= index}
        for j, (_, value) in carried.items() if any(cells) else ():
            cells[j] = cells[j] or value
        carried |= {
            j: (bottom, cells[j]) for j, bottom in merged.get(index, {}).items() if 0 <= j < len(cells)
        }
        yield index + 1, cells


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date):
        return DateCell(value.date() if isinstance(value, datetime) and value.time() == time() else value)
    return as_cell(value)
