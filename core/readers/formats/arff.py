"""ARFF, the format of Weka: declarations, then dense or sparse rows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from core.base import limits
from core.base.errors import InputError
from core.base.formatting import counted, listed, quoted
from core.readers.grid import Grid, Record, gather
from core.readers.log import ReadLog
from core.readers.options import Role

# Before Python 3.11.5, a possessive repeat of a group can end in the wrong place, so none is used.
_QUOTED = r"""'(?>(?:[^'\\]|\\.)*)'|"(?>(?:[^"\\]|\\.)*)\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(
    rf"(?:[^%'\"]++|(?<![^\s,{{])(?:{_QUOTED})|[^%]|(?<=[^\s,'\"}}])%(?=[^\s]|\s*[,}}])|(?<=\d)%)*"
)
_VALUE = re.compile(rf"\s*+({_QUOTED}|[^,\t]*+)[ ]*+(?:\t\s*+,?|,|$)")
_ENTRY = re.compile(rf"\s*+([0-9]{{1,9}})\s++({_QUOTED}|[^,]*+)\s*+(?:,|$)")
_WEIGHT = re.compile(r",\s*\{\s*([0-9.]+([eE][+-]?[0-9]+)?)\s*\}$")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
# In a Java date pattern, a letter names a field. How often it is repeated matters only for a few.
_JAVA_FIELDS = {"y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d"}
_JAVA_FIELDS |= {"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "Z": "%z", "X": "%z"}
_JAVA_FIELDS |= {"E": "%a", "EEEE": "%A"}


@dataclass(frozen=True)
class _Attribute:
    name: str
    role: Role
    values: dict[str, None] | None = None
    date: str | None = None
    """The Java date pattern of a date attribute, or None for other attributes."""

    @property
    def absent(self) -> str:
        """The value implied when a sparse row omits this attribute. Weka counts dates from 1970."""
        if self.date:
            return "1970-01-01T00:00:00"
        return next(iter(self.values)) if self.values else "" if self.role == "text" else "0"

    def cell(self, token: str) -> str:
        if token == "?" or (token == "NaN" and self.role == "number"):
            return ""
        value = _unquoted(token)
        if self.values is not None and value not in self.values:
            raise self._contradiction(value, f"one of {listed(self.values)}")
        if self.date:
            try:
                return datetime.strptime(value, _strptime_pattern(self.date)).isoformat()
            except (ValueError, re.error):
                raise self._contradiction(value, f"a date like {self.date}") from None
        if self.role == "number" and not _NUMBER.fullmatch(value):
            raise self._contradiction(value, "a number")
        return value

    def _contradiction(self, value: str, declared: str) -> InputError:
        return InputError(f"{quoted(self.name)} has {quoted(value)}, but is declared as {declared}.")


def read_arff(lines: Iterable[str], log: ReadLog) -> Grid:
    log.format = "ARFF"
    statements = _statements(lines)
    attributes = _declarations(statements)
    grid = gather([each.name for each in attributes], _rows(statements, attributes, log), log)
    grid.decimal = "."
    for name, attribute in zip(grid.names, attributes, strict=True):
        grid.roles[name] = attribute.role
        if attribute.values is not None:
            grid.categories[name] = tuple(attribute.values)
    # Weka takes the last attribute for the class. Files that put it elsewhere name it so.
    named = [name for name in grid.names if name.lower() in ("class", "@@class@@")]
    if named or attributes[-1].role != "text":
        grid.label = (named or grid.names)[-1]
    return grid


def _statements(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        if "%" in line and (kept := _BEFORE_COMMENT.match(line)):
            line = kept[0]
        if line := line.strip():
            yield number, line


def _declarations(statements: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in statements:
        if line.lower() == "@data" and attributes:
            return attributes
        if declared := _ATTRIBUTE.fullmatch(line):
            kind = declared[2]
            while kind.startswith("{") and not kind.endswith("}") and (more := next(statements, None)):
                kind += " " + more[1]
                limits.CATEGORIES.check(kind.count(","), f"Line {number}")
            attributes.append(_attribute(_unquoted(declared[1]), kind, number))
            limits.COLUMNS.check(len(attributes))
        elif not line.lower().startswith("@relation"):
            raise InputError(f"Line {number} should declare an @attribute, but reads {quoted(line)}.")
    raise InputError("It has no @data line, so it may be cut short.")


def _attribute(name: str, kind: str, line: int) -> _Attribute:
    if kind.startswith("{") and kind.endswith("}"):
        tokens = _values(kind[1:-1])
        tokens = _spaced_values(tokens[0]) if len(tokens) == 1 else tokens
        values = dict.fromkeys(filter(None, map(_unquoted, tokens)))
        if values:
            return _Attribute(name, "category", values)
    word, *pattern = kind.split(maxsplit=1) or [""]
    if re.match(r"(numeric|real|integer)\b", word, re.IGNORECASE):
        return _Attribute(name, "number")
    if word.lower() == "string":
        return _Attribute(name, "text")
    if word.lower() == "date":
        return _Attribute(name, "number", date=_unquoted(pattern[0]) if pattern else "yyyy-MM-dd'T'HH:mm:ss")
    raise InputError(
        f"Line {line} declares {quoted(name)} as {quoted(kind)}, "
        "but only numeric, string, date and a list of values in braces can be read."
    )


def _rows(
    statements: Iterable[tuple[int, str]], attributes: list[_Attribute], log: ReadLog
) -> Iterator[Record]:
    absent = [attribute.absent for attribute in attributes]
    weighted = False
    for number, line in statements:
        if line.endswith("}") and (weight := _WEIGHT.search(line[-40:])):
            line = line.removesuffix(weight[0]).rstrip()
            if not weighted:
                log.warn(f"Row weights, as in line {number}, are not used: every row counts once.")
            weighted = True
        try:
            cells = _sparse(line, attributes, absent) if line.startswith("{") else _dense(line, attributes)
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from None
        yield number, cells


def _dense(line: str, attributes: list[_Attribute]) -> list[str]:
    tokens = _values(line)
    if len(tokens) == 1 < len(attributes):
        tokens = _spaced_values(line)
    if len(tokens) != len(attributes):
        raise InputError(
            f"{quoted(line)} has {counted(len(tokens), 'value')} for {counted(len(attributes), 'attribute')}."
        )
    return [attribute.cell(token) for attribute, token in zip(attributes, tokens, strict=True)]


def _sparse(line: str, attributes: list[_Attribute], absent: list[str]) -> list[str]:
    cells, seen, position, entries = absent.copy(), set(), 0, line[1:-1].strip()
    if not line.endswith("}"):
        raise InputError(f"{quoted(line)} lacks its closing brace.")
    while position < len(entries):
        entry = _ENTRY.match(entries, position)
        if not entry or (index := int(entry[1])) >= len(cells) or index in seen:
            raise InputError(
                f"{quoted(entries[position:])} should be a new index below {len(cells)}, and a value."
            )
        cells[index] = attributes[index].cell(entry[2].strip())
        seen.add(index)
        position = entry.end()
    return cells


def _values(text: str) -> list[str]:
    if "'" in text or '"' in text or "\t" in text:
        tokens = [token.strip() for token in _VALUE.findall(text)]
    else:
        tokens = [token.strip() for token in text.split(",")]
    while tokens and not tokens[-1]:
        tokens.pop()
    return tokens


def _spaced_values(text: str) -> list[str]:
    return re.findall(rf"{_QUOTED}|\S+", text)


def _unquoted(token: str) -> str:
    if token[:1] not in ("'", '"'):
        return token
    if not re.fullmatch(_QUOTED, token):
        raise InputError(f"The quote in {quoted(token)} is not closed at the end of its value.")
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _strptime_pattern(java: str) -> str:
    def field(run: re.Match[str]) -> str:
        return run[1] or _JAVA_FIELDS.get(run[0]) or _JAVA_FIELDS.get(run[2], run[0])

    return re.sub(r"'([^']*)'|([A-Za-z])\2*", field, java)
