"""A file with one column of texts, given to a trained model, is never cut into several."""

import csv
from pathlib import Path

import pytest

from core.data.dataset import Layout
from core.readers import Expected, read_inputs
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
