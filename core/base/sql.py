"""Pieces of SQL that mean the same in SQLite, DuckDB, PostgreSQL and Spark."""

import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from core.base.errors import InputError
from core.base.formatting import quoted

Step = dict[str, str]
"""One SELECT in a chain of them: expressions, by the names under which later steps read them."""
BLANKS = " \t\n\r\xa0"
ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
"""SQLite can change the case of no other letters."""
_GROUP_MARKS = {".": ",", ",": "."}
_PLAIN_NUMBER = "^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[+-]?[0-9]+)?$"


@dataclass(frozen=True)
class Sql:
    """An expression whose value is a double. Arithmetic on it works as it does on a Python float."""

    text: str

    @classmethod
    def of(cls, value: "Sql | str | float") -> "Sql":
        """A number gets an exponent, which makes it a double and not an integer or a decimal."""
        if isinstance(value, Sql | str):
            return cls(str(value))
        written = repr(value).removesuffix(".0") + "e0" * ("e" not in repr(value))
        return cls(f"({written})" if value < 0 else written)

    def __str__(self) -> str:
        return self.text

    def __add__(self, other: "Sql | float") -> "Sql":
        return Sql(f"({self} + {Sql.of(other)})")

    def __sub__(self, other: "Sql | float") -> "Sql":
        return Sql(f"({self} - {Sql.of(other)})")

    def __mul__(self, other: "Sql | float") -> "Sql":
        return Sql(f"({self} * {Sql.of(other)})")

    def __truediv__(self, other: "Sql | float") -> "Sql":
        return Sql(f"({self} / {Sql.of(other)})")

    def __floordiv__(self, other: float) -> "Sql":
        return Sql(f"FLOOR{self / other}")

    def __mod__(self, other: float) -> "Sql":
        return self - self // other * other


def case(choices: Mapping[str, Sql | str | float], otherwise: Sql | str | float = "NULL") -> Sql:
    """The result of the first condition that holds."""
    lines = [f"WHEN {condition} THEN {Sql.of(result)}" for condition, result in choices.items()]
    if not lines:
        return Sql.of(otherwise)
    lines += [f"ELSE {Sql.of(otherwise)}"] * (otherwise != "NULL")
    if sum(map(len, lines)) < 100:
        return Sql(f"CASE {' '.join(lines)} END")
    return Sql("CASE" + "".join(f"\n{line}" for line in lines).replace("\n", "\n  ") + "\nEND")


def literal(text: str, dialect: str) -> str:
    """The text in quotes. A character that cannot be seen is written by its number."""
    from sqlglot import exp

    def written(piece: str) -> str:
        if len(piece) == 1 and (piece < " " or piece == "\xa0"):
            return f"{'CHAR' if dialect == 'sqlite' else 'CHR'}({ord(piece)})"
        return exp.Literal.string(piece).sql(dialect)

    # Spark takes ${name} for a variable, even between quotes.
    pieces = [written(piece) for piece in re.split(r"([\0-\x1f\xa0])|(?<=\$)(?=\{)", text) if piece]
    return f"({' || '.join(pieces)})" if pieces[1:] else "".join(pieces) or "''"


def identifier(name: str, dialect: str) -> str:
    from sqlglot import exp

    if dialect == "spark" and "${" in name:
        raise InputError(f"Spark takes part of the name {quoted(name)} for a variable. Rename it.")
    return exp.Identifier(this=name, quoted=True).sql(dialect)


def cast(value: str, kind: str, dialect: str) -> str:
    from sqlglot import exp

    return f"CAST({value} AS {exp.DataType.build(kind).sql(dialect)})"


def alias(prefix: str, name: str) -> str:
    """A name that needs no quotes and that every database keeps whole. The prefix makes it unique."""
    return "_".join([prefix, *re.findall("[a-z0-9]+", name.lower()[:30])])


def chained(steps: dict[str, Step], results: Sequence[str], dialect: str, source: str = "") -> str:
    """A WITH query whose steps each read the one before, and whose last gives `results`.

    The first reads `source`, if there is one. An expression can use a name from any earlier step, and what
    nothing uses is left out.
    """
    most = 1664 if dialect == "postgres" else 2000 if dialect == "sqlite" else None
    known = {name for step in steps.values() for name in step}

    def names_in(expressions: Sequence[str]) -> set[str]:
        return known.intersection(re.findall(r"[a-z]\w*", " ".join(expressions)))

    wanted, selections = names_in(results), dict[str, list[str]]()
    for title, step in reversed(steps.items()):
        if made := {name: expression for name, expression in step.items() if name in wanted}:
            carried = sorted(wanted - made.keys())
            if most and len(wanted) > most:
                raise InputError(
                    f"The query would need {len(wanted):,} columns at once, and {dialect} allows {most:,}. "
                    "Export the model as Python instead."
                )
            selections[title] = [", ".join(carried)] * bool(carried)
            selections[title] += (f"{expression} AS {name}" for name, expression in made.items())
            wanted = names_in([*carried, *made.values()])
    # OFFSET 0 keeps a planner from working a step out again wherever it is read.
    fence = {"sqlite": " LIMIT 1 OFFSET 0", "postgres": " OFFSET 0"}.get(dialect, "")
    parts, source = [], source and f"FROM {source}"
    for title, selected in reversed(selections.items()):
        parts.append(f"{title} AS (SELECT{_listed(selected)}\n{source}{fence})")
        source = f"FROM {title}"
    return "WITH " * bool(parts) + ",\n".join(parts) + f"\nSELECT{_listed(results)}\n{source}"


def _listed(expressions: Sequence[str]) -> str:
    return ",".join(f"\n{each}" for each in expressions).replace("\n", "\n  ")


@dataclass
class SqlCell:
    """One cell of the row that a query scores, with the means to take its text apart.

    The database may store it as text or in a type of its own, and the same expression must read both.
    """

    column: str
    reference: str
    """The column as the query names it."""
    dialect: str
    prefix: str
    """It starts the names that `let` gives, and differs for every column."""
    span: tuple[float, float] | None = None
    """The least and the greatest value in training, of a column of numbers."""
    steps: list[Step] = field(default_factory=list)

    def let(self, **expressions: Sql | str) -> list[Sql]:
        """Work these expressions out in a new step, and return the names by which later ones read them."""
        self.steps.append({f"{self.prefix}_{name}": str(each) for name, each in expressions.items()})
        return list(map(Sql, self.steps[-1]))

    def refusal(self, contents: str) -> InputError:
        return InputError(
            f"SQL cannot read the {contents} in {quoted(self.column)} as the model does. "
            "Export it as Python instead."
        )

    def literal(self, text: str) -> str:
        return literal(text, self.dialect)

    def among(self, text: Sql | str, choices: Sequence[str]) -> str:
        listed = ", ".join(map(self.literal, choices))
        return f"{text} IN ({listed})" if choices[1:] else f"{text} = {listed}"

    def trimmed(self, text: Sql | str, characters: str, side: str = "BOTH") -> str:
        """The text without any of these characters at its ends, or only at its TRAILING end."""
        if self.dialect == "sqlite":
            return f"{'TRIM' if side == 'BOTH' else 'RTRIM'}({text}, {self.literal(characters)})"
        return f"TRIM({side} {self.literal(characters)} FROM {text})"

    def replaced(self, text: Sql | str, replacements: Mapping[str, str]) -> str:
        for old, new in replacements.items():
            text = f"REPLACE({text}, {self.literal(old)}, {self.literal(new)})"
        return str(text)

    def ascii_lower(self, text: Sql | str) -> str:
        if self.dialect == "sqlite":
            return f"LOWER({text})"
        return f"TRANSLATE({text}, '{string.ascii_uppercase}', '{string.ascii_lowercase}')"

    @property
    def as_written(self) -> str:
        return self.trimmed(cast(self.reference, "text", self.dialect), BLANKS)

    @cached_property
    def text(self) -> Sql:
        """The cell as text in lower case."""
        return self.let(text=f"LOWER({self.as_written})")[0]

    @property
    def is_stored_number(self) -> str:
        """Whether the database stores the cell as a number, to which no decimal mark applies."""
        return {
            "sqlite": "typeof({}) IN ('integer', 'real')",
            "duckdb": "typeof({}) SIMILAR TO '.*INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*'",
            "postgres": "pg_typeof({}) IN ('int2'::regtype, 'int4', 'int8', 'float4', 'float8', 'numeric')",
            "spark": "typeof({}) RLIKE 'int$|^float|^double|^decimal'",
        }[self.dialect].format(self.reference)

    @property
    def stored_number(self) -> str:
        """The value of a cell that `is_stored_number`. Through text, a 4-byte float keeps its decimals."""
        if self.dialect == "sqlite":
            return f"CAST({self.reference} AS REAL)"
        value = cast(cast(self.reference, "text", self.dialect), "double", self.dialect)
        return f"NULLIF({value}, {cast(self.literal('NaN'), 'double', self.dialect)})"

    def has(self, letters: str, text: Sql | None = None) -> str:
        """Whether the cell, or this text, holds these lower-case letters in any case."""
        forms = dict.fromkeys((letters, letters.upper().translate(ASCII_LOWER)))
        tests = " OR ".join(f"{self.position(form, text)} > 0" for form in forms)
        return f"({tests})" if len(forms) > 1 else tests

    def position(self, mark: str, text: Sql | None = None) -> str:
        """Where the cell, or this text, first has the mark, from 1, or 0 if nowhere."""
        function = "STRPOS" if self.dialect == "postgres" else "INSTR"
        return f"{function}({text or self.text}, {self.literal(mark)})"

    def piece(self, start: str, length: int) -> str:
        return f"SUBSTR({self.text}, {start}, {length})"

    def regrouped(self, text: Sql, decimal: str) -> str:
        """A number with one mark for thousands, where it may have had spaces or apostrophes."""
        return self.replaced(text, dict.fromkeys(" \xa0\u202f'’", _GROUP_MARKS[decimal]))

    def ungrouped(self, text: Sql, decimal: str) -> Sql:
        """A number in Python's spelling, from one that may have a decimal comma and a mark for thousands."""
        group = _GROUP_MARKS[decimal]
        in_threes = f"{text} || '{decimal}' LIKE '_%{group}___{decimal}%' AND {text} NOT LIKE '0%'"
        plain = self.replaced(text, {group: ""} | ({} if decimal == "." else {",": "."}))
        return case({f"{text} NOT LIKE '%{group}%' OR {in_threes}": plain})

    def number(self, text: Sql | str) -> Sql:
        """The plain number that this text in lower case is, or NULL."""
        if self.dialect == "sqlite":
            is_number = f"CAST({text} AS NUMERIC) = {text}"  # the comparison converts only a whole number
        else:
            operator = {"duckdb": "SIMILAR TO", "postgres": "~", "spark": "RLIKE"}[self.dialect]
            is_number = f"{text} {operator} '{_PLAIN_NUMBER}'"
        return case({is_number: cast(str(text), "double", self.dialect)})

    @cached_property
    def _no_digits(self) -> Sql:
        """The cell's other characters, which SQLite trims away for want of regular expressions."""
        return self.let(no_digits=self.replaced(self.text, dict.fromkeys(string.digits, "")))[0]

    def digits(self, place: int, text: str = "") -> Sql:
        """The run of digits at this place, from 0, in the cell or in a piece of it. NULL if there is none."""
        text = text or str(self.text)
        if self.dialect == "sqlite":
            for _ in range(place):
                text = f"LTRIM(LTRIM({text}, {self._no_digits}), '{string.digits}')"
            found = f"CAST(NULLIF(LTRIM({text}, {self._no_digits}), '') AS INTEGER)"
        else:
            pattern = f"'^[^0-9]*{'[0-9]+[^0-9]+' * place}([0-9]+)'"
            postgres = self.dialect == "postgres"
            found = f"SUBSTRING({text}, {pattern})" if postgres else f"REGEXP_EXTRACT({text}, {pattern}, 1)"
            found = f"NULLIF({found}, '')"
        return Sql(cast(found, "double", self.dialect))
