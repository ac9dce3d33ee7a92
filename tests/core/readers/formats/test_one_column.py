"""A file with one column of texts, given to a trained model, is never cut into several."""

import csv
from pathlib import Path

import pytest

from core.data.dataset import Layout
from core.readers import Expected, Options, read_inputs
from tests.core.readers.samples import bodies

MODEL = Expected(Layout("text", "label", {"text": "text"}), ("good", "bad"))


def test_posts_that_start_with_one_of_a_few_names_stay_whole():
    path = Path(__file__).parents[3] / "cases" / "one-column-of-posts.csv"
    with path.open(encoding="utf-8", newline="") as file:
        posts = [row["text"] for row in csv.DictReader(file)]
    inputs = read_inputs(path, MODEL)
    assert (len(posts), bodies(inputs.items), inputs.warnings) == (100, posts, ())


@pytest.mark.parametrize("header", ["text\n", "post\n", "Customer review\n", ""])
@pytest.mark.parametrize(
    "texts",
    [
        ["great flight today", "lost my bag", "late once again", "thanks a lot", "the crew was rude"],
        ["@air great flight", "@air lost my bag, again", "@air late; as ever", "@sky thanks", "@sky no way"],
    ],
    ids=["one length", "punctuation"],
)
def test_no_text_is_split_or_taken_for_the_header(write, header, texts):
    assert bodies(read_inputs(write("new.csv", header + "\n".join(texts)), MODEL).items) == texts


def test_under_the_models_name_for_the_column_commas_separate_nothing(write):
    texts = ["fine, thanks", "late, again", "rude, slow"]
    assert bodies(read_inputs(write("new.csv", "\n".join(["Text", *texts])), MODEL).items) == texts


@pytest.mark.parametrize(
    ("above", "below"),
    [('Spring report\n""\n', ""), ("# Exported: 2024-08-22\n# Source: shop\n", ""), ("```csv\n", "```\n")],
    ids=["title", "comments", "fence"],
)
def test_what_stands_round_the_column_is_no_text(write, above, below):
    inputs = read_inputs(write("new.csv", f"{above}text\nfine, thanks\nlate again\n{below}"), MODEL)
    assert bodies(inputs.items) == ["fine, thanks", "late again"]
    assert "above the table, is not data" in inputs.warnings[0]


def test_texts_that_all_have_as_many_words_stay_whole(write):
    texts = ["great flight", "lost bag", "late again", "rude crew"]
    assert bodies(read_inputs(write("new.csv", "\n".join(texts)), MODEL).items) == texts


def test_a_first_word_that_may_be_a_text_is_never_dropped_silently(write):
    path = write("new.csv", "thanks\nlost my bag\nlate again today\n")
    assert "--header 0" in read_inputs(path, MODEL).warnings[0]
    assert len(read_inputs(path, MODEL, Options(header=0))) == 3
