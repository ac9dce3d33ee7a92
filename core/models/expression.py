"""Arithmetic as data. One expression gives a rule in symbols, the rule with its numbers, and its value.

In a symbol, `_` and `^` make the next character or {group} a subscript or superscript. A symbol never holds a
user's text.
"""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.base.formatting import number
from core.models.scores import sigmoid, softmax

LONGEST_VECTOR = 6
"""The most entries that a vector may have and still be written out."""
_SUM, _PRODUCT, _ATOM = range(3)


class Expression(ABC):
    """A formula, built from quantities with the operators + − * / and @."""

    precedence = _ATOM

    @abstractmethod
    def evaluate(self) -> Any: ...

    @abstractmethod
    def symbols(self) -> str:
        """The formula written in symbols, such as "w + α g"."""

    @abstractmethod
    def numbers(self, digits: int) -> str | None:
        """The formula with values in place of symbols, or None if a value is too large to write."""

    def __add__(self, other: "Operand") -> "Expression":
        return _infix(operator.add, self, " + ", other, _SUM)

    def __sub__(self, other: "Operand") -> "Expression":
        return _infix(operator.sub, self, " − ", other, _SUM)

    def __mul__(self, other: "Operand") -> "Expression":
        return _infix(operator.mul, self, " × ", other, _PRODUCT, " ")

    def __truediv__(self, other: "Operand") -> "Expression":
        return _infix(operator.truediv, self, " / ", other, _PRODUCT)

    def __matmul__(self, other: "Operand") -> "Expression":
        return _infix(operator.matmul, self, " · ", other, _PRODUCT)


Operand = Expression | float


@dataclass(frozen=True, eq=False)
class Quantity(Expression):
    """A named number, vector or matrix that the model computed."""

    symbol: str
    value: Any
    definition: Expression | None = None
    """The formula that gives the value, if one is to be shown."""
    meaning: str = ""
    """What the symbol stands for. It completes the sentence “<symbol> is …”."""

    def evaluate(self) -> Any:
        return self.value

    def symbols(self) -> str:
        return self.symbol

    def numbers(self, digits: int) -> str | None:
        return written(self.value, digits)


@dataclass(frozen=True, eq=False)
class Operation(Expression):
    """A function applied to other expressions."""

    function: Callable[..., Any]
    operands: tuple[Expression, ...]
    template: str
    """How the operation is written in symbols, with a `%s` for each operand."""
    numeric_template: str | None
    """How it is written with numbers, or None if only its result can be written."""
    precedence: int = _ATOM

    def evaluate(self) -> Any:
        return self.function(*(operand.evaluate() for operand in self.operands))

    def symbols(self) -> str:
        return self.template % self._bracketed([operand.symbols() for operand in self.operands])

    def numbers(self, digits: int) -> str | None:
        parts = [operand.numbers(digits) for operand in self.operands] if self.numeric_template else [None]
        if self.numeric_template is None or None in parts:
            return written(self.evaluate(), digits)
        return self.numeric_template % self._bracketed([str(part) for part in parts])

    def _bracketed(self, parts: list[str]) -> tuple[str, ...]:
        if self.precedence == _ATOM:
            return tuple(parts)
        (left, right), (first, second) = self.operands, parts
        right_loose = right.precedence <= self.precedence or second.startswith("−")
        return (
            f"({first})" if left.precedence < self.precedence else first,
            f"({second})" if right_loose else second,
        )


def constant(value: float) -> Quantity:
    """A number whose symbol is its own digits."""
    return Quantity(number(value, 6), value)


def defined(symbol: str, definition: Expression, meaning: str = "") -> Quantity:
    """A quantity whose value is computed by evaluating its definition."""
    return Quantity(symbol, definition.evaluate(), definition, meaning)


def call(name: str, function: Callable[..., Any], *operands: Expression) -> Operation:
    """A call of a function that a reader can apply by hand, such as min or σ."""
    template = f"{name}({', '.join(['%s'] * len(operands))})"
    return Operation(function, operands, template, template)


def opaque(template: str, function: Callable[..., Any], *operands: Expression) -> Operation:
    """An operation that is too long to write with its numbers, such as a sum over a batch."""
    return Operation(function, operands, template, None)


def sigma(z: Expression) -> Operation:
    return call("σ", sigmoid, z)


def softmax_of(z: Expression) -> Operation:
    """The softmax of a vector of scores, or of each row of a matrix."""
    return call("softmax", lambda scores: softmax(np.atleast_2d(scores)).reshape(np.shape(scores)), z)


def written(value: Any, digits: int) -> str | None:
    """Format a number or a short vector, with no thousands separators. Returns None for anything larger."""
    if len(shape := np.shape(value)) > 1 or (shape and shape[0] > LONGEST_VECTOR):
        return None
    parts = (number(v if abs(v) > 1e-12 else 0, digits).replace(",", "") for v in np.ravel(value).tolist())
    return f"[{', '.join(parts)}]" if shape else next(parts)


def _infix(
    function: Callable[..., Any],
    left: Expression,
    sign: str,
    right: Operand,
    precedence: int,
    tacit: str = "",
) -> Operation:
    operands = left, right if isinstance(right, Expression) else constant(right)
    return Operation(function, operands, f"%s{tacit or sign}%s", f"%s{sign}%s", precedence)
