"""Builds `resources/datasets/` from the sources that its README lists.

python -m scripts.build_datasets SOURCES [digits] [spam] [tables]
"""

import argparse
from pathlib import Path

from core.base import archive
from scripts.bundle import digits, spam, tables

BUILDERS = {"digits": digits.build, "spam": spam.build, "tables": tables.build}
TARGET = Path(__file__).parents[1] / "resources" / "datasets"


def main() -> None:
    parser = argparse.ArgumentParser(description="Builds the bundled datasets.")
    parser.add_argument("sources", type=Path, help="the folder of sources")
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(BUILDERS)}; all of them by default")
    arguments = parser.parse_args()
    for unknown in set(arguments.only) - BUILDERS.keys():
        parser.error(f"{unknown} is not one of {', '.join(BUILDERS)}")
    for builder in arguments.only or BUILDERS:
        for name, dataset in BUILDERS[builder](arguments.sources).items():
            path = TARGET / f"{name}.zip"
            with path.open("wb") as file:
                archive.pack(file, dataset, level=9)
            print(f"{path.name}: {len(dataset):,} items, {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
