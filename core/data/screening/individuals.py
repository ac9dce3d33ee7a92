"""Finds the columns that name individuals: people's names, addresses, and phone or account numbers.

Such a column says nothing about a new person, and a model made from it would list the people in the data.
Neither a heading nor the cells can always tell alone: “phone” may hold yes and no, and “Santa Clara” is
no person. So most rules ask both.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from core.base.formatting import name_words
from core.base.frozen import Array
from core.data.dataset import Dataset
from core.data.roles import ColumnRole

_SAMPLE, _MOST_CELLS = 300, 100
_MANY = 20
"""More different names than this are not the levels of an ordinary category."""

_EMAIL = re.compile(r"(?:[^<>@]*<|mailto:)?[\w.+'%-]+@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}>?")
_PHONE = re.compile(
    r"\+\d(?:[ ()-]{0,2}\d){9,14}|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}(?: ?x\d+)?"
    r"|\(?0[1-9]\d{0,3}\)?[ -]\d(?: ?\d){5,8}|0\d{1,3}-\d{3,4}-\d{4}"
)
_OFFICIAL_NUMBER = re.compile(r"\d{3}-\d\d-\d{4}|[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?")
"""A United States social security number, or an IBAN."""
_NAME = re.compile(r"[^\W\d_]+(?:[ .,'’()\"-]+[^\W\d_]+){0,7}[.)\"]*")
_HONORIFIC = re.compile(r"(?:[^,]+, )?(?:mr|mrs|ms|miss|master|dr|prof|herr|frau|mme|sra?)\.? \w")

_PERSON = (
    "(?:person|patient|customer|client|student|pupil|employee|member|applicant|candidate|participant"
    "|respondent|passenger|guest|user|owner|tenant|resident|donor|borrower|claimant|driver|child|parent"
    "|mother|father|spouse|next of kin|doctor|physician|nurse|teacher|manager|agent|player|author|reviewer"
    "|sender|recipient|contact|holder|cardholder|paciente|cliente|kunde)"
)
_NUMBER = "(?:number|no|nr|num|id)"
_NAME_HEADING = re.compile(
    r"(?:.* )?(?:(?:first|last|middle|given|family|full|maiden|sur|fore|nick) ?names?|[fl]name"
    rf"|{_PERSON}(?: s)? ?name|name of (?:the )?{_PERSON}|vorname|nachname|prenom|apellidos?|cognome"
    "|sobrenome|achternaam|voornaam|фамилия|фио|姓名|氏名)"
)
_NAME_WORDS = {"name", "names", "nom", "nombre", "nome", "naam", "имя"}
_PHONE_HEADING = re.compile(r"\b(?:(?:tele|cell)?phone|tel|mobile|fax|msisdn|whatsapp|telefono?|handy)\b")
_ADDRESS_HEADING = re.compile(r"(?:.* )?(?:address|addr|adresse|anschrift|direccion|street)(?: line)? ?\d?")
_IDENTIFIER_HEADING = re.compile(
    rf"{_PERSON} {_NUMBER}|(?:.* )?(?:(?:nhs|account|card|passport|licen[cs]e|insurance|security"
    rf"|national|tax|record) {_NUMBER}|ssn|mrn|iban|passport|user ?name|(?:licen[cs]e|number) plate)"
)
_THING_HEADING = re.compile(
    r"\b(?:town|city|place|county|street|station|school|hospital|store|shop|company|brand|product|item"
    r"|model|team|species|variety|cultivar|breed|title|ship|storm)\b"
)
"""Matches headings of things that are often named after people, such as streets and schools."""


def find_individuals(dataset: Dataset) -> dict[str, ColumnRole]:
    """Assign the left-out role to columns that identify people, unless no column would remain."""
    features = [name for name in dataset.layout.table_columns if dataset.is_feature(name)]
    rows = np.arange(0, len(dataset), 1 + len(dataset) // _SAMPLE)
    kinds = dataset.layout.columns
    found = {
        name: personal_details(name, _cells(dataset, name, rows, kinds[name] == "number"))
        for name in features
    }
    if dataset.items.needs_a_column and all(found.values()):
        return {}
    return {name: ColumnRole("left-out", f"it holds {details}") for name, details in found.items() if details}


def _cells(dataset: Dataset, name: str, rows: Array, is_number: bool) -> list[str]:
    """The non-empty cells of these rows as text. The list is empty for numbers that are plainly amounts."""
    column = dataset.items.table[name]
    if not is_number:
        return [str(cell) for cell in map(column.cell, rows.tolist()) if cell is not None]
    heading = _heading(name)
    is_named = _PHONE_HEADING.search(heading) or _IDENTIFIER_HEADING.fullmatch(heading)
    if not is_named and column.span[1] < 1e9:
        return []
    values = column.values[rows]
    values = values[~np.isnan(values)]
    if len(values) and values.min() >= 1e9 and name in dataset.source_table.names:
        # The plus sign of +447700900123 was lost when it was read as a number.
        cells = dataset.source_table[name].cells(dataset.known_source_rows[rows]).to_pylist()
        return list(filter(None, map(str.strip, cells)))
    return [f"{value:.0f}" for value in values] if is_named and not (values % 1).any() else []


def personal_details(heading: str, cells: Sequence[str]) -> str:
    """Name the personal data that a column holds, such as "phone numbers", or return "" for none.

    `cells` is a sample of the column's non-empty cells, as written.
    """
    values = list(dict.fromkeys(cells))
    if len(values) < 2:
        return ""
    heading = _heading(heading)
    variety, values = len(values) / len(cells), values[:_MOST_CELLS]
    varied = variety > 0.5 or len(values) > _MANY
    if _mostly(_EMAIL.fullmatch, values):
        return "e-mail addresses"
    if _mostly(_PHONE.fullmatch, values) or (_PHONE_HEADING.search(heading) and _mostly(_is_dialled, values)):
        return "phone numbers"
    if _mostly(_NAME.fullmatch, values) and _are_names(heading, values, variety):
        return "names of individuals"
    if varied and _ADDRESS_HEADING.fullmatch(heading) and _mostly(_is_address, values):
        return "addresses"
    if varied and _mostly(_OFFICIAL_NUMBER.fullmatch, values):
        return "personal identifiers"
    return "personal identifiers" if variety > 0.9 and _are_identifiers(heading, values) else ""


def _are_names(heading: str, values: list[str], variety: float) -> bool:
    names = [_folded(value) for value in values]
    known = sum(bool(_HONORIFIC.match(name)) or _given_name(name) in _given_names() for name in names)
    familiar, many = known >= 0.4 * len(names), len(names) > _MANY
    whole = _mostly(lambda name: 2 <= len(name.split()) <= 4, names)
    if _NAME_HEADING.fullmatch(heading):
        return familiar or whole or many or variety > 0.5
    unique = variety > 0.8 and len(names) > 4
    if re.fullmatch(_PERSON, heading):
        return familiar or unique or (whole and (many or variety > 0.5))
    capitals = _mostly(lambda value: value.split()[-1][0].isupper(), values)
    if heading in _NAME_WORDS:
        return familiar or (unique and capitals)
    if _THING_HEADING.search(heading):
        return False
    if not whole:
        return len(names) > 4 and known >= 0.7 * len(names)
    # Streets and hotels that are named after people end alike, and a sentence does not end in a capital.
    endings = len({name.split()[-1] for name in names})
    return familiar and known >= 3 and capitals and endings > min(_MANY, len(names) / 2)


def _given_name(name: str) -> str:
    """The first word of “Ann Lee”, or the one after the comma in “Lee, Ann”."""
    return name.rpartition(", ")[2].partition(" ")[0]


@cache
def _given_names() -> frozenset[str]:
    return frozenset(files("resources").joinpath("given-names.txt").read_text("utf-8").split())


def _is_dialled(cell: str) -> bool:
    """Whether a cell could be a phone number: it has 7 to 18 digits, and is not a decimal amount."""
    return 7 <= sum(map(str.isdigit, cell)) <= 18 and not re.fullmatch(r"-?\d+[.,]\d+", cell)


def _is_address(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and any(map(str.isalpha, cell))


def _are_identifiers(heading: str, values: list[str]) -> bool:
    """Whether a column holds personal IDs. Under a heading such as “mother”, plain numbers do not count."""
    if re.fullmatch(_PERSON, heading):
        return len(values) > 4 and _mostly(re.compile(r"[^\W\d_]+[_-]?\d+").fullmatch, values)
    return len(values) > 4 and bool(_IDENTIFIER_HEADING.fullmatch(heading))


def _mostly(test: Callable[[str], object], values: Sequence[str]) -> bool:
    """Whether 80% of the values pass `test`. For speed, give up if none of the first five does."""
    return any(map(test, values[:5])) and sum(map(bool, map(test, values))) >= 0.8 * len(values)


def _heading(name: str) -> str:
    return _folded(" ".join(name_words(name))).replace("#", "number")


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(c))
