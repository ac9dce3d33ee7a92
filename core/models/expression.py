"""Arithmetic as data. One expression gives a rule in symbols, the rule with its numbers, and its value.

In a symbol, `_` and `^` make the next character or {group} a subscript or superscript. A symbol never holds a
user's text.
"""

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.base.formatting import number
from core.models.scores import sigmoid, softmax

LONGEST_VECTOR = 6
"""The most entries that a vector may have and still be written out."""
_SUM, _PRODUCT, _ATOM = range(3)
_WORD_OR_FRACTION = re.compile(r"(?<![{a-z])[a-z]{3,}\b(?!\()|/")


class Expression(ABC):
    """A formula, built from quantities with the operators + − * / and @."""

    precedence = _ATOM
    operands: tuple["Expression", ...]
    meaning: str

    @abstractmethod
    def evaluate(self, digits: int | None = None) -> Any:
        """The value. With `digits`, it is what a reader would get from the text of `numbers(digits)`."""

    @abstractmethod
    def symbols(self) -> str:
        """The formula written in symbols, such as "w + α g"."""

    @abstractmethod
    def numbers(self, digits: int) -> str | None:
        """The formula with values in place of symbols, or None if a value is too large to write."""

    def parts(self) -> Iterator["Expression"]:
        """Every operation and quantity in the formula, from left to right."""
        yield self
        for operand in self.operands:
            yield from operand.parts()

    def __add__(self, other: "Operand") -> "Expression":
        return _infix(operator.add, self, " + ", other, _SUM)

    def __sub__(self, other: "Operand") -> "Expression":
        return _infix(operator.sub, self, " − ", other, _SUM)

    def __mul__(self, other: "Operand") -> "Expression":
        return _infix(operator.mul, self, " × ", other, _PRODUCT)

    def __truediv__(self, other: "Operand") -> "Expression":
        return _infix(operator.truediv, self, " / ", other, _PRODUCT)

    def __matmul__(self, other: "Operand") -> "Expression":
        return _infix(operator.matmul, self, " · ", other, _PRODUCT)


Operand = Expression | float


@dataclass(frozen=True, eq=False)
class Quantity(Expression):
    """A number, vector or matrix that the model computed.

    Args:
        symbol: How formulas write it, such as "α".
        value: Its value in this step.
        name: A word or three for it, such as "learning rate". Only a constant has none.
        definition: The formula that gives the value, if one is to be shown.
        meaning: What the name leaves unsaid, in words and without other symbols.
        entry_name: Names an entry of a vector or matrix, by its index in the flattened value.

    >>> rule = Quantity("w", 0.5, "weight") + Quantity("α", 0.1, "rate") * Quantity("g", -2, "gradient")
    >>> rule.symbols(), rule.numbers(3), rule.evaluate()
    ('w + α g', '0.5 + 0.1 × (−2)', 0.3)
    """

    symbol: str
    value: Any
    name: str
    definition: Expression | None = None
    meaning: str = ""
    entry_name: Callable[[int], str] = str

    operands = ()

    def evaluate(self, digits: int | None = None) -> Any:
        return _rounded(self.value, digits)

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
    meaning: str = ""
    """The definition of a function that a calculator lacks, such as σ."""

    def evaluate(self, digits: int | None = None) -> Any:
        if digits and not self._written_operands(digits):
            return _rounded(self.evaluate(), digits)
        return self.function(*(operand.evaluate(digits) for operand in self.operands))

    def symbols(self) -> str:
        text = self.template % self._bracketed([operand.symbols() for operand in self.operands])
        # The lecture leaves out the sign of a product, which only words and fractions need.
        return text if _WORD_OR_FRACTION.search(text) else text.replace(" × ", " ")

    def numbers(self, digits: int) -> str | None:
        if self.numeric_template and (parts := self._written_operands(digits)):
            return self.numeric_template % self._bracketed(parts)
        return written(self.evaluate(), digits)

    def _written_operands(self, digits: int) -> list[str]:
        """Each operand with its numbers, or nothing if only the result can be written."""
        parts = [operand.numbers(digits) for operand in self.operands] if self.numeric_template else []
        return [] if None in parts else list(map(str, parts))

    def _bracketed(self, parts: list[str]) -> tuple[str, ...]:
        if self.precedence == _ATOM:
            return tuple(parts)
        (left, right), (first, second) = self.operands, parts
        right_loose = right.precedence <= self.precedence or second.startswith("−")
        return (
            f"({first})" if left.precedence < self.precedence else first,
            f"({second})" if right_loose else second,
        )


class Phrase(Expression):
    """Arithmetic whose rule is written in words, as in “sum of error × f(x)”, and its numbers in full.

    `words` has a `%s` for each of the `mentioned` quantities.
    """

    def __init__(self, words: str, arithmetic: Expression, *mentioned: Expression, meaning: str = "") -> None:
        self._words, self._arithmetic, self.operands = words, arithmetic, mentioned
        self.precedence, self.meaning = arithmetic.precedence, meaning

    def evaluate(self, digits: int | None = None) -> Any:
        return self._arithmetic.evaluate(digits)

    def symbols(self) -> str:
        return self._words % tuple(operand.symbols() for operand in self.operands)

    def numbers(self, digits: int) -> str | None:
        return self._arithmetic.numbers(digits)


def constant(value: Any) -> Quantity:
    """A number or a short vector whose symbol is its own digits."""
    return Quantity(written(value, 6) or "", value, "")


def defined(symbol: str, definition: Expression, name: str, meaning: str = "") -> Quantity:
    """A quantity whose value is computed by evaluating its definition."""
    return Quantity(symbol, definition.evaluate(), name, definition, meaning)


def call(name: str, function: Callable[..., Any], *operands: Expression, meaning: str = "") -> Operation:
    """A call of a function that a reader can apply by hand, such as min or σ."""
    template = f"{name}({', '.join(['%s'] * len(operands))})"
    return Operation(function, operands, template, template, meaning=meaning)


def opaque(
    template: str, function: Callable[..., Any], *operands: Expression, meaning: str = ""
) -> Operation:
    """An operation that is too long to write with its numbers, such as a sum over a batch."""
    return Operation(function, operands, template, None, meaning=meaning)


def squared(base: Expression) -> Operation:
    return Operation(np.square, (base,), "%s²", "(%s)²")


SIGMOID = "σ(…) is 1 / (1 + exp(−…))"
_SOFTMAX = "softmax is exp of a class’s score, over the sum of that for all classes"


def sigma(z: Expression) -> Operation:
    return call("σ", sigmoid, z, meaning=SIGMOID)


def softmax_of(z: Expression) -> Operation:
    """The softmax of a vector of scores, or of each row of a matrix."""
    return call("softmax", lambda s: softmax(np.atleast_2d(s)).reshape(np.shape(s)), z, meaning=_SOFTMAX)


def written(value: Any, digits: int) -> str | None:
    """Format a number or a short vector, with no thousands separators. Returns None for anything larger."""
    if len(shape := np.shape(value)) > 1 or (shape and shape[0] > LONGEST_VECTOR):
        return None
    parts = (number(v if abs(v) > 1e-12 else 0, digits).replace(",", "") for v in np.ravel(value).tolist())
    return f"[{', '.join(parts)}]" if shape else next(parts)


def _rounded(value: Any, digits: int | None) -> Any:
    if not digits:
        return value
    texts = (str(written(each, digits)).replace("−", "-").replace("∞", "inf") for each in np.ravel(value))
    return np.reshape([float(text.replace("undefined", "nan")) for text in texts], np.shape(value))[()]


def _infix(
    function: Callable[..., Any], left: Expression, sign: str, right: Operand, precedence: int
) -> Operation:
    operands = left, right if isinstance(right, Expression) else constant(right)
    return Operation(function, operands, f"%s{sign}%s", f"%s{sign}%s", precedence)
