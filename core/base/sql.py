"""Pieces of SQL that mean the same in SQLite, DuckDB, PostgreSQL and Spark."""

import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from core.base.errors import InputError
from core.base.formatting import quoted

_AROUND_AMOUNTS = string.ascii_lowercase + " <>=≤≥+%/°µ$€£¥₹₩₽₺₪฿łč\xa0"
_BETWEEN_DIGITS = string.ascii_lowercase + " ,.:/+-()äéûÄÉÛçÇ年月日년월일\xa0\u202f"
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
        written = repr(value) + "e0" * ("e" not in repr(value))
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
    tests = "".join(f"WHEN {condition} THEN {Sql.of(result)} " for condition, result in choices.items())
    return Sql(f"CASE {tests}ELSE {Sql.of(otherwise)} END") if tests else Sql.of(otherwise)


@dataclass
class SqlCell:
    """One cell of the row that a query scores, with the means to take its text apart."""

    column: str
    reference: str
    """The column as the query names it."""
    dialect: str
    prefix: str
    """It starts the names that `let` gives, and differs for every column."""
    steps: list[dict[str, str]] = field(default_factory=list)

    def let(self, *expressions: Sql | str) -> list[Sql]:
        """Names these expressions in a step of the query. Only the step after it can use the names."""
        step = {f"{self.prefix}_{len(self.steps)}_{i}": str(each) for i, each in enumerate(expressions)}
        self.steps.append(step)
        return list(map(Sql, step))

    def refusal(self, contents: str) -> InputError:
        return InputError(
            f"SQL cannot read the {contents} in {quoted(self.column)} as the model does. "
            "Export it as Python instead."
        )

    def literal(self, text: str) -> str:
        from sqlglot import exp

        return exp.Literal.string(text).sql(self.dialect)

    def _cast(self, value: str, kind: str) -> str:
        from sqlglot import exp

        return f"CAST({value} AS {exp.DataType.build(kind).sql(self.dialect)})"

    @property
    def stored(self) -> str:
        """The cell of a column that the database stores as numbers."""
        return self._cast(self.reference, "double")

    @cached_property
    def text(self) -> str:
        return f"TRIM({self._cast(self.reference, 'text')})"

    @property
    def _lower(self) -> str:
        return f"LOWER({self.text})"

    def has(self, letters: str) -> str:
        """Whether the text holds these lower-case letters, in any case."""
        return f"{self._lower} LIKE {self.literal(f'%{letters}%')}"

    def ends(self, letters: str) -> str:
        return f"{self._lower} LIKE {self.literal(f'%{letters}')}"

    def position(self, mark: str) -> str:
        """Where the text first has this mark, from 1, or 0 if nowhere."""
        return f"{'STRPOS' if self.dialect == 'postgres' else 'INSTR'}({self.text}, {self.literal(mark)})"

    def piece(self, start: str, length: int) -> str:
        return f"SUBSTR({self._lower}, {start}, {length})"

    def number(self, text: str) -> Sql:
        """The plain number that this text is, or NULL."""
        if self.dialect == "sqlite":
            is_number = f"CAST({text} AS NUMERIC) = {text}"  # the comparison converts only a whole number
        else:
            operator = {"duckdb": "SIMILAR TO", "postgres": "~", "spark": "RLIKE"}[self.dialect]
            is_number = f"LOWER({text}) {operator} '{_PLAIN_NUMBER}'"
        return case({is_number: self._cast(text, "double")})

    def digits(self, place: int, text: str = "") -> Sql:
        """The run of digits at this place, from 0, in the cell or in a piece of it. NULL if there is none."""
        text = text or self._lower
        if self.dialect == "sqlite":
            between = self.literal(_BETWEEN_DIGITS)
            for _ in range(place):
                text = f"LTRIM(LTRIM({text}, {between}), '{string.digits}')"
            found = f"CAST(NULLIF(LTRIM({text}, {between}), '') AS INTEGER)"
        else:
            pattern = f"'^[^0-9]*{'[0-9]+[^0-9]+' * place}([0-9]+)'"
            postgres = self.dialect == "postgres"
            found = f"SUBSTRING({text}, {pattern})" if postgres else f"REGEXP_EXTRACT({text}, {pattern}, 1)"
            found = f"NULLIF({found}, '')"
        return Sql(self._cast(found, "double"))

    def amount(self, decimal: str) -> Sql:
        """The number in the text, without whatever stands around it."""
        around = self.literal(_AROUND_AMOUNTS)
        standard = self.dialect in ("postgres", "spark")
        bare = f"TRIM(BOTH {around} FROM {self._lower})" if standard else f"TRIM({self._lower}, {around})"
        if decimal == ".":
            return self.number(f"REPLACE({bare}, ',', '')")
        # A point marks thousands, unless the database stores the column as numbers and has written it.
        written = f"{self.has(',')} OR {bare} <> {self._lower}"
        return self.number(str(case({written: f"REPLACE(REPLACE({bare}, '.', ''), ',', '.')"}, bare)))
