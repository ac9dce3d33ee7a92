"""Datasets with no items yet, for the user to fill."""

import numpy as np

from core.data.dataset import Dataset
from core.data.items import Column, Images, Photos, Table
from core.features.text.counting import measure

_NO_LABELS = np.zeros(0, np.int32)


def blank_table() -> Dataset:
    return Dataset("My table", Table((Column("x₁", np.zeros(0)), Column("x₂", np.zeros(0)))), _NO_LABELS, ())


def blank_sheet() -> Dataset:
    return Dataset("My points", blank_table().items, _NO_LABELS, ("A", "B"))


def blank_texts() -> Dataset:
    return Dataset("My texts", measure([]), _NO_LABELS, (), text_columns=("text",))


def blank_drawings() -> Dataset:
    return Dataset("My drawings", Images.of([]), _NO_LABELS, ())


def blank_photos() -> Dataset:
    return Dataset("My photographs", Photos.of([]), _NO_LABELS, ("Class 1", "Class 2"))
