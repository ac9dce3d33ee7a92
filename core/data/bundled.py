"""The datasets that come with the application."""

import zipfile
from importlib.resources import files

from core.base import archive
from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.items import Texts
from core.data.masking import MASKS

TITLES = {
    "iris": "Iris flowers",
    "penguins": "Palmer penguins",
    "votes": "Congressional votes",
    "mnist": "MNIST digits",
    "handwriting": "Handwriting",
    "spam": "SpamAssassin",
}


def load_bundled(name: str) -> Dataset:
    if name == "spam":
        return _masked(_stored(name))
    if name != "handwriting":
        return _stored(name)
    scanned, redrawn = _stored("mnist"), _stored("pen-digits")
    return replace(scanned.joined(redrawn), name=TITLES[name], credit=f"{scanned.credit}\n\n{redrawn.credit}")


def _masked(mail: Dataset) -> Dataset:
    assert isinstance(mail.items, Texts)
    vocabulary = tuple(map(MASKS.get, mail.items.vocabulary, mail.items.vocabulary))
    credit = f"{mail.credit} Explicit words are renamed, as in “masked12”."
    return replace(mail, items=replace(mail.items, vocabulary=vocabulary), credit=credit)


def _stored(name: str) -> Dataset:
    with (
        (files("resources") / "datasets" / f"{name}.zip").open("rb") as file,
        zipfile.ZipFile(file) as bundle,
    ):
        return archive.unpack(bundle, archive.contents(bundle), Dataset)
