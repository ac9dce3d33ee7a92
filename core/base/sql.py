"""Builds SQL expressions that behave alike in SQLite, DuckDB, PostgreSQL and Spark."""

import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from core.base.errors import InputError
from core.base.formatting import quoted

QueryStep = dict[str, str]
"""One SELECT in a chain of them: SQL expressions, by the aliases under which later steps read them."""
BLANKS = " \t\n\r\xa0"
ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
"""Translation table that lower-cases only A to Z, as SQLite's LOWER does."""
_GROUP_MARKS = {".": ",", ",": "."}
_PLAIN_NUMBER = "^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[+-]?[0-9]+)?$"


@dataclass(frozen=True)
class Sql:
    """A SQL expression of type double. Python's arithmetic operators build larger expressions from it."""

    text: str

    @classmethod
    def of(cls, value: "Sql | str | float") -> "Sql":
        """Wrap SQL text or a number. A number gets an exponent, so that SQL treats it as a double."""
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
    """Build a SQL CASE expression from a mapping of conditions to results."""
    lines = [f"WHEN {condition} THEN {Sql.of(result)}" for condition, result in choices.items()]
    if not lines:
        return Sql.of(otherwise)
    lines += [f"ELSE {Sql.of(otherwise)}"] * (otherwise != "NULL")
    if sum(map(len, lines)) < 100:
        return Sql(f"CASE {' '.join(lines)} END")
    return Sql("CASE" + "".join(f"\n{line}" for line in lines).replace("\n", "\n  ") + "\nEND")


def literal(text: str, dialect: str) -> str:
    """Quote text as a SQL string literal, with invisible characters written as CHR(code)."""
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
    """Make a short SQL alias that needs no quotes, from a unique prefix and the ASCII words of `name`."""
    return "_".join([prefix, *re.findall("[a-z0-9]+", name.lower()[:30])])


def chained(steps: dict[str, QueryStep], results: Sequence[str], dialect: str, source: str = "") -> str:
    """Build a WITH query in which each step selects from the one before, and the last selects `results`.

    The first step reads `source`, if given. An expression can use an alias from any earlier step, and unused
    expressions are dropped.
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
    """Builds the SQL that parses one column's cell in an exported query.

    The database may store the cell as text or in a native type, and the same expression must read both.
    """

    column: str
    reference: str
    dialect: str
    prefix: str
    """Prefix of the aliases that `let` makes, unique to this column."""
    span: tuple[float, float] | None = None
    """The minimum and maximum in training, for a numeric column."""
    steps: list[QueryStep] = field(default_factory=list)

    def let(self, **expressions: Sql | str) -> list[Sql]:
        """Add a query step that computes these expressions, and return their aliases for later steps."""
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
        """SQL that strips these characters from both ends of `text`, or only from its TRAILING end."""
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
        """SQL for the cell as trimmed, lower-case text."""
        return self.let(text=f"LOWER({self.as_written})")[0]

    @property
    def is_stored_number(self) -> str:
        """SQL condition that the database stores the cell in a numeric type, and not as text."""
        return {
            "sqlite": "typeof({}) IN ('integer', 'real')",
            "duckdb": "typeof({}) SIMILAR TO '.*INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*'",
            "postgres": "pg_typeof({}) IN ('int2'::regtype, 'int4', 'int8', 'float4', 'float8', 'numeric')",
            "spark": "typeof({}) RLIKE 'int$|^float|^double|^decimal'",
        }[self.dialect].format(self.reference)

    @property
    def stored_number(self) -> str:
        """SQL for a numeric cell as a double. Casting through text keeps a 4-byte float's decimals."""
        if self.dialect == "sqlite":
            return f"CAST({self.reference} AS REAL)"
        value = cast(cast(self.reference, "text", self.dialect), "double", self.dialect)
        return f"NULLIF({value}, {cast(self.literal('NaN'), 'double', self.dialect)})"

    def has(self, letters: str, text: Sql | None = None) -> str:
        """SQL condition that the cell, or `text`, contains the substring `letters`, ignoring case."""
        forms = dict.fromkeys((letters, letters.upper().translate(ASCII_LOWER)))
        tests = " OR ".join(f"{self.position(form, text)} > 0" for form in forms)
        return f"({tests})" if len(forms) > 1 else tests

    def position(self, mark: str, text: Sql | None = None) -> str:
        """SQL for the 1-based position of `mark` in the cell, or in `text`; 0 if it is absent."""
        function = "STRPOS" if self.dialect == "postgres" else "INSTR"
        return f"{function}({text or self.text}, {self.literal(mark)})"

    def piece(self, start: str, length: int) -> str:
        return f"SUBSTR({self.text}, {start}, {length})"

    def regrouped(self, text: Sql, decimal: str) -> str:
        """SQL that replaces spaces and apostrophes in a number by the usual thousands separator."""
        return self.replaced(text, dict.fromkeys(" \xa0\u202f'’", _GROUP_MARKS[decimal]))

    def ungrouped(self, text: Sql, decimal: str) -> Sql:
        """SQL that removes a number's thousands separators and turns a decimal comma into a point."""
        group = _GROUP_MARKS[decimal]
        in_threes = f"{text} || '{decimal}' LIKE '_%{group}___{decimal}%' AND {text} NOT LIKE '0%'"
        plain = self.replaced(text, {group: ""} | ({} if decimal == "." else {",": "."}))
        return case({f"{text} NOT LIKE '%{group}%' OR {in_threes}": plain})

    def number(self, text: Sql | str) -> Sql:
        """SQL that casts lower-case text to a double, or gives NULL if it is not a plain number."""
        if self.dialect == "sqlite":
            is_number = f"CAST({text} AS NUMERIC) = {text}"  # the comparison converts only a whole number
        else:
            operator = {"duckdb": "SIMILAR TO", "postgres": "~", "spark": "RLIKE"}[self.dialect]
            is_number = f"{text} {operator} '{_PLAIN_NUMBER}'"
        return case({is_number: cast(str(text), "double", self.dialect)})

    @cached_property
    def _no_digits(self) -> Sql:
        """SQL for the cell with its digits removed. SQLite, which has no regular expressions, trims by it."""
        return self.let(no_digits=self.replaced(self.text, dict.fromkeys(string.digits, "")))[0]

    def digits(self, place: int, text: str = "") -> Sql:
        """SQL for the value of digit run number `place`, from 0, in the cell or in `text`; else NULL."""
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
