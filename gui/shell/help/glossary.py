"""The manual's glossary, from which the window takes the sentence that explains each technical word."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple


class GlossaryEntry(NamedTuple):
    heading: str
    """The term and any synonyms, separated by commas."""
    sentence: str

    @property
    def term(self) -> str:
        return self.heading.partition(", ")[0]


def manual_folder() -> Path:
    """The manual's folder: inside `resources` in a wheel, or beside it in a checkout."""
    packaged = files("resources") / "docs"  # in a bundle, only what is inside `resources` has a real path
    return Path(str(packaged)) if packaged.is_dir() else Path(__file__).parents[3] / "docs"


@cache
def entries() -> dict[str, GlossaryEntry]:
    """The glossary's entries, by each of their words in lower case."""
    text = (manual_folder() / "glossary.md").read_text("utf-8")
    found = re.findall(r"^### (.+)\n\n((?:.+\n)+)", text, re.MULTILINE)
    listed = [GlossaryEntry(heading, " ".join(sentence.split())) for heading, sentence in found]
    return {word.lower(): entry for entry in listed for word in entry.heading.split(", ")}


@cache
def _pattern() -> re.Pattern[str]:
    longest_first = "|".join(map(re.escape, sorted(entries(), key=len, reverse=True)))
    return re.compile(rf"(?<![\w-])({longest_first})(?:e?s)?(?![\w-])")


def entries_in(text: str) -> list[GlossaryEntry]:
    """The entries for the words that occur in `text`, singular or plural, in their order there."""
    return list(dict.fromkeys(entries()[word] for word in _pattern().findall(text.lower())))
