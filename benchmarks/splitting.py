"""The hand-written parts of the readers, beside the library calls that could take their place.

    python -m benchmarks.splitting

The tables are generated from a seed, so that each has known cells. They are written as spreadsheets write
them, or with tabs and bare quotes, as corpora of texts are.
"""

import csv
import io
import mailbox
import random
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import clevercsv
from scipy.io import arff

from core.readers import read
from core.readers.formats.delimited import split_text
from core.readers.formats.mail import split_mbox
from core.readers.log import ReadLog
from core.readers.options import GUESS

Rows = list[list[str]]
CASES = Path(__file__).parents[1] / "tests/core/readers/cases"
TABLES = 400
SEPARATORS = ",;\t| "
WORDS = ("the", "film", "was", "fine,", "dull;", "it's", "so", "long", "and", "slow.", '"good"', '12"', "we")


def table(seed: int) -> tuple[str, Rows]:
    pick = random.Random(seed)
    separator = pick.choice(",,;\t")
    point = "," if separator != "," and pick.random() < 0.5 else "."
    makers: list[Callable[[], str]] = [
        lambda: f"{pick.uniform(0, 99):.2f}".replace(".", point),
        lambda: pick.choice(["red", "dark blue", "green"]),
        lambda: " ".join(pick.choices(WORDS, k=pick.randint(2, 12))),
    ]
    columns = pick.choices(makers, k=pick.randint(1, 5))
    rows = [[*(make() for make in columns), pick.choice("ab")] for _ in range(pick.choice([5, 30, 300]))]
    rows = [[f"x{j}" for j in range(len(rows[0]))], *rows][pick.random() < 0.3 :]
    if separator == "\t" and pick.random() < 0.5:
        return "".join("\t".join(row) + "\n" for row in rows), rows
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue(), rows


def ours(text: str) -> Rows:
    return [cells for _, cells in split_text(text, ReadLog(GUESS))]


def clever(text: str) -> Rows:
    dialect = clevercsv.Detector().detect(text, delimiters=list(SEPARATORS))
    return list(clevercsv.reader(io.StringIO(text, newline=""), dialect))


def sniffed(text: str) -> Rows:
    return list(csv.reader(io.StringIO(text, newline=""), csv.Sniffer().sniff(text, SEPARATORS)))


def attempt(work: Callable[..., object], *arguments: object) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return work(*arguments)
    except Exception:  # each library refuses in ways of its own
        return None


def main() -> None:
    tables = list(map(table, range(TABLES)))
    for form, above in (("tidy", ""), ("under notes", "Survey of films\nExported 1 May, 2024\n\n")):
        for name, split in (("ours", ours), ("clevercsv", clever), ("csv.Sniffer", sniffed)):
            start = time.process_time()
            found = [attempt(split, above + text) or [] for text, _ in tables]
            wrong = sum(own[-len(rows) :] != rows for own, (_, rows) in zip(found, tables, strict=True))
            seconds = time.process_time() - start
            print(f"{form}, {name}: {wrong} of {TABLES} wrong or refused, in {seconds:.1f} s")

    letter = b"From a@example.com Mon Jan  6 10:00:00 2025\nSubject: Note\n\nHello.\n\nFrom now on, call.\n\n"
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "box").write_bytes(letter * 10)
        box = mailbox.mbox(path)
        print(f"Ten with a bare “From ”: ours {len(list(split_mbox([letter * 10])))}, mailbox {len(box)}")
        box.close()

    files = sorted(CASES.glob("*.arff"))
    for name, load in (("ours", read), ("scipy.io.arff", arff.loadarff)):
        print(
            f"{name}: {sum(attempt(load, path) is None for path in files)} of {len(files)} ARFF files refused"
        )


if __name__ == "__main__":
    main()
