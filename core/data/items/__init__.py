"""The kinds of item. `BaseItems` says what a kind provides."""

from core.data.items.base import BaseItems, Kind
from core.data.items.images import Images
from core.data.items.photos import Photo, Photos
from core.data.items.table import Column, SparseTable, Table
from core.data.items.texts import Message, Texts

__all__ = [
    "KINDS",
    "Column",
    "Images",
    "Items",
    "Kind",
    "Message",
    "Photo",
    "Photos",
    "SparseTable",
    "Table",
    "Texts",
]

Items = Table | SparseTable | Texts | Images | Photos
KINDS: dict[Kind, type[BaseItems]] = {each.kind: each for each in (Table, Texts, Images, Photos)}
