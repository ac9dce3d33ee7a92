import csv
from pathlib import Path

import pytest

import perceptory
from tests.datasets import QUERIES


@pytest.fixture
def shell(shell, encoders):
    rows = [("label", "text"), *((label, text) for label, own in QUERIES.items() for text in own)]
    with open("queries.csv", "w", newline="") as file:
        csv.writer(file).writerows(rows)
    return shell


def test_train_offers_meanings_and_never_uses_them_unasked(shell):
    lines = shell.text("train queries.csv --out words.perceptory").splitlines()
    (offer,) = (line for line in lines if "meaning" in line)
    assert "--features meaning" in offer
    assert shell.json("explain words.perceptory --message cash")["nearest"] == []


def test_explain_gives_the_nearest_texts_and_nothing_that_is_shared_holds_them(shell):
    assert "Try --features" not in shell.text(
        "train queries.csv --features meaning --split 100/0/0 --out a.perceptory"
    )
    found = shell.json("explain a.perceptory --message 'cash back please'")
    assert (found["label"], found["nearest"][0]["text"]) == ("refund", "Please give my money back")
    total = found["base"]["refund"] + sum(term["scores"]["refund"] for term in found["terms"])
    assert total == pytest.approx(found["scores"]["refund"])
    shown = shell.text("explain a.perceptory --message 'cash back please'")
    assert "Please give my money back" in shown and "in its context" in shown
    nearest = perceptory.explain(perceptory.open_saved("a.perceptory"), "cash back please").nearest
    assert [near._asdict() for near in nearest] == found["nearest"]

    shell.text("train queries.csv --features meaning --without-items --out b.perceptory")
    assert shell.json("explain b.perceptory --message 'cash back please'")["nearest"] == []
    shell.text("train queries.csv --features meaning --out c.perceptory")
    shell.text("report c.perceptory --out c.html")
    page = Path("c.html").read_text("utf-8")
    assert "(a rare word)" in page and "in its context" in page
    assert not any(word in page for word in ("courier", "reimburse", "passcode", "username", "meaning 1"))
