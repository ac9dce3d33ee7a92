"""Small datasets for tests, built in memory. The texts are model-written."""

import hashlib
from collections.abc import Sequence

import msgspec
import numpy as np

from core.base.frozen import Packed, replace
from core.data.columns import Category
from core.data.dataset import Dataset
from core.data.items import Column, Images, Message, Photo, Photos, Table, Texts
from core.features.text.counting import measure
from core.training.recipe import Recipe
from tests.photographs import COLOURS, photograph

Cells = Sequence[float | str | None] | np.ndarray


def column(name: str, cells: Cells) -> Column:
    """Of categories if any cell is text. None is a gap."""
    categories = tuple(sorted({cell for cell in cells if isinstance(cell, str)}))
    if not categories:
        return Column(name, np.array(cells, float))
    codes = [None if cell is None else categories.index(cell) for cell in cells]
    return Column(name, np.array(codes, float), Category(categories))


def rows(**columns: Cells) -> Table:
    return Table(tuple(column(name, cells) for name, cells in columns.items()))


def table(labels: Sequence[object], **columns: Cells) -> Dataset:
    return Dataset.of("table", rows(**columns), [str(label) for label in labels])


def matrix(x: np.ndarray, labels: Sequence[object]) -> Dataset:
    """A table whose columns are named x0, x1…"""
    return table(labels, **{f"x{j}": x[:, j] for j in range(x.shape[1])})


def messages(*bodies: str) -> Texts:
    return measure([Message(body) for body in bodies])


def texts(labels: Sequence[str], bodies: Sequence[str]) -> Dataset:
    return Dataset.of("texts", messages(*bodies), labels)


def small_table(size: int = 90, classes: int = 3, seed: int = 0) -> Dataset:
    """Two numbers on unlike scales, a category and a switch, with a few gaps."""
    random, y = np.random.default_rng(seed), np.arange(size) % classes
    length = 40 + 6 * y + random.normal(0, 2, size)
    mass = 4000 + 500 * (y % 2) + random.normal(0, 200, size)
    mass[7::15] = np.nan
    sites = [f"site {site}" for site in np.where(random.random(size) < 0.7, y, 0)]
    site = [None if row % 17 == 5 else name for row, name in enumerate(sites)]
    ringed = random.random(size) < 0.2 + 0.6 * (y % 2)
    return table([f"kind {label}" for label in y], length=length, mass=mass, site=site, ringed=ringed)


def play_tennis() -> Dataset:
    """Quinlan's fourteen days, as Mitchell's textbook gives them."""

    def spelt(letters: str, *words: str) -> list[str]:
        return [next(word for word in words if word[0] == letter) for letter in letters]

    return table(
        spelt("NNYYYNYNYYYYYN", "No", "Yes"),
        Outlook=spelt("SSORRROSSRSOOR", "Sunny", "Overcast", "Rain"),
        Temperature=spelt("HHHMCCCMCMMMHM", "Hot", "Mild", "Cool"),
        Humidity=spelt("HHHHNNNHNNNHNH", "High", "Normal"),
        Wind=spelt("WSWWWSSWWWSSWS", "Weak", "Strong"),
    )


_TOPICS = {
    "safe": "meeting notes agenda lunch project draft tomorrow thanks review minutes",
    "spam": "free cash winner prize offer click now urgent bonus claim",
    "travel": "train ticket hotel platform luggage flight gate passport harbour map",
}
_COMMON = "the a to your for and is on please this"


def small_texts(size: int = 90, classes: int = 2, seed: int = 0) -> Dataset:
    """Bags of words: “safe”, “spam” and, as a third class, “travel”."""
    random, names = np.random.default_rng(seed), list(_TOPICS)[:classes]
    labels, anything = [names[row % classes] for row in range(size)], " ".join(_TOPICS.values())
    bodies = [
        " ".join(
            word
            for words, count in ((_TOPICS[label], 4), (_COMMON, random.integers(2, 7)), (anything, 1))
            for word in random.choice(words.split(), count)
        )
        for label in labels
    ]
    return texts(labels, bodies)


def small_tickets(size: int = 90, classes: int = 3, seed: int = 0) -> Dataset:
    """Texts beside columns. Only the columns tell “travel” from “safe”."""
    columns = small_table(size, classes, seed)
    pool = small_texts(2 * size, 2, seed).items
    words = pool.take(2 * np.arange(size) + (columns.labels == 1))
    labels = [list(_TOPICS)[label] for label in columns.labels]
    return Dataset.of("tickets", words.with_table(columns.items), labels, text_columns=("body",))


def many_categories(size: int = 90, classes: int = 3, seed: int = 0) -> Dataset:
    """The small table, with a column of so many categories that its one-hot matrix is mostly zeros."""
    dataset = small_table(size, classes, seed)
    shops = column("shop", [None if row % 19 == 3 else f"shop {row % 42}" for row in range(size)])
    return replace(dataset, name="categories", items=Table((*dataset.items.columns, shops)))


def small_pictures(size: int = 90, classes: int = 3, seed: int = 0) -> Dataset:
    """Rings as “0”, bars as “1” and, as a third class, corners as “7”, in 20×20 pixels."""
    random = np.random.default_rng(seed)
    down, across = np.indices((20, 20)) - 9.5

    def picture(label: int) -> np.ndarray:
        reach, pen = random.uniform(5, 7.5), random.uniform(1, 1.8)
        inside = np.maximum(abs(down), abs(across)) < reach + pen
        from_stroke = (
            abs(np.hypot(down, across * 1.2) - reach),
            abs(across + random.uniform(-0.2, 0.2) * down),
            np.minimum(abs(down + reach), abs(across + down * 0.5 - reach / 2)),
        )[label]
        return (((from_stroke < pen) & inside) * random.integers(170, 256, (20, 20))).astype(np.uint8)

    y = np.arange(size) % classes
    return Dataset.of("pictures", Images.of(np.array([picture(label) for label in y])), ["017"[i] for i in y])


def small_photos(size: int = 30, classes: int = 2, seed: int = 0) -> Dataset:
    fruits = [[*COLOURS][row % classes] for row in range(size)]
    photos = (
        Photo.of(photograph(fruit, 1000 * seed + row, (48, 48)), f"{fruit}/{row}.jpg")
        for row, fruit in enumerate(fruits)
    )
    return Dataset.of("photos", Photos.of(photos), fruits)


SMALL = {"table": small_table, "text": small_texts, "image": small_pictures}


def homework(model: str, features: Sequence[str] = (), **settings: bool | float | str) -> Recipe:
    """The textbook's forms, on every row in the order given. `smooth_prior` stands for `smooth-prior`."""
    named = {name.replace("_", "-"): value for name, value in settings.items()}
    return Recipe(model=model, features=tuple(features), settings=named, split=(100, 0, 0), textbook=True)


def fingerprint(dataset):
    """Equal for datasets with the same items, labelled or not, and the same labels."""
    digest = hashlib.sha256()

    def absorb(array):
        if isinstance(array, Packed):
            return array.packed()
        for part in (array,) if isinstance(array, np.ndarray) else (array.data, array.indices, array.indptr):
            digest.update(np.ascontiguousarray(part).data)
        return None

    digest.update(
        msgspec.json.encode(
            (dataset.items, dataset.labels, dataset.classes, dataset.unlabelled.items), enc_hook=absorb
        )
    )
    return digest.hexdigest()


SHORT_RUNS = {
    "forest": {"trees": 7},
    "boosting": {"trees": 4, "depth": 2},
    "adaboost": {"trees": 8},
    "network": {"hidden": "6", "passes": 25},
    "logistic": {"passes": 25},
}
"""With these settings, a model whose run is long by default still learns the small sets."""


QUERIES = {
    "delivery": (
        "My parcel has not arrived", "When will the order be delivered?", "The courier never came",
        "Where is my package?", "Shipping is taking weeks", "I am still waiting for the box",
    ),
    "refund": (
        "I want a refund", "Please give my money back", "Can you reimburse the payment?",
        "How do I get repaid for this?", "You charged me twice", "Return the fee to my account",
    ),
    "login": (
        "I forgot my password", "The site will not let me sign in", "My username is not recognised",
        "How do I reset the passcode?", "I am locked out", "The verification code fails",
    ),
}  # fmt: skip


def queries() -> Dataset:
    """Customers' questions in three classes, which share meanings but few words."""
    labels, bodies = zip(*((label, body) for label, own in QUERIES.items() for body in own), strict=True)
    return texts(labels, bodies)
