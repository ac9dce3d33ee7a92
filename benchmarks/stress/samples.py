"""The data that the random user works on. The texts are model-written."""

import numpy as np
from PIL import Image

import core

ODD_NAMES = ["<b>", "R&D", "=1+1"]
_FRUITS = {"cherry": (220, 20, 30), "lime": (40, 200, 40), "plum": (70, 40, 220)}
_TOPICS = {
    "safe": "meeting notes agenda lunch project draft tomorrow thanks the a to your",
    "spam": "free cash winner prize offer click now urgent the a to your",
    "travel": "train ticket hotel platform luggage flight gate map the a to your",
}


def awkward_datasets(classes=120):
    """One class, one row, constant or missing columns, markup as names, too many classes, and blanks."""
    noise = np.random.default_rng(0).normal(size=(classes * 3 // 2, 3))
    return [
        core.from_items({"a": [1, 2, 3, 4, 5, 6], "b": [2, 1, 2, 1, 2, 1]}, ["only"] * 6),
        core.from_items({"a": [1], "b": ["x"]}, ["one"]),
        core.from_items({"a": [3] * 8, "b": [0] * 8}, list("abababab")),
        core.from_items({"a": [1e50, -1e50, 1e-50, 0, None, 3], "b": [None] * 6}, list("ababab")),
        core.from_items({"<i>": ODD_NAMES * 4, "a&b": list(range(12)), "=c": [1, 0] * 6}, ODD_NAMES * 4),
        core.from_items(noise, np.arange(len(noise)) % classes),
        core.from_items(["", " ", "<b>bold</b> &amp;", "😀 é", "", "free free"], ODD_NAMES * 2),
        core.from_items(["", ""], ["a", "b"]),
        core.from_items(list(np.zeros((6, 8, 8), np.uint8)), ODD_NAMES * 2),
    ]


def measurements(seed=0, size=90):
    """Two numbers on unlike scales, a few and many categories, and missing values."""
    random, kind = np.random.default_rng(seed), np.arange(size) % 3
    mass = 4000 + 500 * (kind % 2) + random.normal(0, 200, size)
    mass[7::15] = np.nan
    columns = {
        "length": 40 + 6 * kind + random.normal(0, 2, size),
        "mass": mass,
        "site": [f"site {site}" for site in np.where(random.random(size) < 0.7, kind, 0)],
        "shop": [None if row % 19 == 3 else f"shop {row % 41}" for row in range(size)],
    }
    return core.from_items(columns, [f"kind {each}" for each in kind])


def _pictures(size=60):
    """Bars that lie across, stand upright or cross, at random places."""
    random, pictures = np.random.default_rng(0), np.zeros((size, 20, 20), np.uint8)
    for row, (down, across) in enumerate(random.integers(4, 14, (size, 2))):
        if row % 3 != 0:
            pictures[row, 3:17, across : across + 2] = random.integers(170, 256)
        if row % 3 != 1:
            pictures[row, down : down + 2, 3:17] = random.integers(170, 256)
    return core.from_items(list(pictures), ["-|+"[row % 3] for row in range(size)])


def write_photographs(folder, each=6):
    """Writes a folder for each fruit, of a coloured disc on a mottled ground. Gives the files by class."""
    random, (down, across), written = np.random.default_rng(0), np.indices((96, 128)), {}
    for name, colour in _FRUITS.items():
        (folder / name).mkdir(parents=True)
        written[name] = [folder / name / f"{number}.jpg" for number in range(each)]
        for path in written[name]:
            ground = Image.fromarray(random.integers(30, 230, (12, 16), np.uint8)).convert("RGB")
            pixels = np.array(ground.resize((128, 96), Image.Resampling.BICUBIC))
            pixels[np.hypot(down - random.integers(30, 66), across - random.integers(30, 98)) < 24] = colour
            Image.fromarray(pixels).save(path)
    return written


def _tables():
    """Gives the text of CSV files as people have them. Some rows of each have no label."""
    random, topics = np.random.default_rng(0), list(_TOPICS)

    def post(row):
        return " ".join(random.choice(_TOPICS[topics[row % 3]].split(), 9))

    def some(row, label):
        return label if row % 5 < 3 else ""

    rows = range(100)
    return {
        "rows.csv": ["a,b,class", *(f"{row % 7},{row % 3},{some(row, 'xy'[row % 2])}" for row in range(30))],
        "orders.csv": [
            "order_id,customer,ordered,amount,plan,returned",
            *(
                f"{2**53 + row},C{row % 33:03},{np.datetime64('2024-01-01') + 3 * row},"
                f"{random.normal(40 + 15 * (row % 4 == 0), 8):.2f},{random.choice(['basic', 'plus', ''])},"
                f"{some(row, 'no' if row % 4 else 'yes')}"
                for row in rows
            ),
        ],
        "posts.csv": ["text,label", *(f"{post(row)},{some(row, topics[row % 3])}" for row in rows)],
        "tickets.csv": [
            "text,priority,label",
            *(f"{post(row)},{random.integers(1, 4)},{some(row, topics[row % 3])}" for row in rows),
        ],
    }


def prepare(folder):
    """Writes files to open, of which three are broken, and gives every dataset."""
    tables = _tables()
    for name, lines in tables.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    (folder / "broken.csv").write_text('a,b\n1,"2\n3\n4,5,6,7\n')
    (folder / "broken.perceptory").write_bytes(b"PK\3\4 cut short")
    (folder / "mail.eml").write_text("From: a@example.com\nSubject: FREE\n\nClaim it now!\n")
    write_photographs(folder / "fruit")
    (folder / "broken.jpg").write_bytes(b"\xff\xd8 cut short")
    made = [*awkward_datasets(classes=18), measurements(), _pictures()]  # more classes only mean long waits
    return [*made, *(core.load(folder / name) for name in (*tables, "fruit"))]
