"""Vectors are computed once, are saved, and stand in for the encoder on a computer that lacks it."""

import csv
import dataclasses
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import perceptory
from core.base.errors import InputError
from core.base.progress import Cancelled, watching
from core.cli import run
from core.encoders.catalogue import ENCODERS
from core.features.photo.patches import EncodedPhoto
from core.features.text.meaning import Meaning
from core.training.experiment import set_up
from core.training.recipe import Recipe
from core.training.timeline import fit
from tests.core.files.formats.record import ENCODED
from tests.datasets import QUERIES, queries, small_photos

ROOT = Path(perceptory.__file__).parent
DIGEST = ENCODERS["meaning"].digest
WAITING = ["when will my parcel get here", "please give me my money back"]


@pytest.fixture
def encoded(encoders, monkeypatch):
    """The texts that have been encoded so far, with repeats."""
    texts, encode = [], Meaning.encode

    def counted(group, items, row):
        texts.append(items.readable(row).text)
        return encode(group, items, row)

    monkeypatch.setattr(Meaning, "encode", counted)
    return texts


@pytest.fixture(scope="module")
def folder(downloaded_encoders, tmp_path_factory):
    """A folder with queries.csv, two of whose texts have no label, and a model of it in saved.perceptory."""
    made = tmp_path_factory.mktemp("vectors")
    rows = [(label, text) for label, own in QUERIES.items() for text in own] + [("", t) for t in WAITING]
    with (made / "queries.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("label", "text"), *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PERCEPTORY_ENCODERS", str(downloaded_encoders))
        data = perceptory.load(made / "queries.csv", text=["text"])
        perceptory.save(perceptory.train(data, features=["meaning"]), made / "saved.perceptory")
    return made


def matrix(items):
    return items.vectors.matrix(DIGEST, 384)


def test_each_text_is_encoded_once_whatever_is_done_with_it(encoded, tmp_path):
    data = queries()
    trained = perceptory.train(data, features=["meaning"])
    assert sorted(encoded) == sorted(message.text for message in data.items.messages)
    encoded.clear()
    perceptory.train(data, features=["meaning"], model="knn", seed=3)
    perceptory.train(data.take(np.arange(2, len(data))).joined(data.take(np.arange(2))), features=["meaning"])
    perceptory.review(trained, suspect=2)
    perceptory.save(trained, tmp_path / "a.perceptory")
    opened = perceptory.open_saved(tmp_path / "a.perceptory")
    perceptory.evaluate(opened, part="test")
    fit(opened.setup())
    assert encoded == []


def test_a_cancelled_run_keeps_the_vectors_that_it_finished(encoded):
    def cancel(activity, fraction):
        if activity == "Encoding texts" and fraction > 0.5:
            raise Cancelled

    data = queries()
    with pytest.raises(Cancelled), watching(cancel):
        set_up(data, Recipe(features=("meaning",)))
    assert 0 < len(encoded) < len(data)
    set_up(data, Recipe(features=("meaning",)))
    assert len(encoded) == len(data)


def test_a_saved_vector_equals_a_fresh_one_bit_for_bit(folder, encoders):
    saved = perceptory.open_saved(folder / "saved.perceptory")
    fresh = perceptory.load(folder / "queries.csv", text=["text"])
    group = saved.classifier.extractor.meaning
    assert group.encoder == DIGEST
    for ours, theirs in ((saved.dataset, fresh), (saved.dataset.unlabelled, fresh.unlabelled)):
        backwards = np.arange(len(ours))[::-1]
        assert (
            matrix(ours.items)[backwards].tobytes() == group.vectors(theirs.items.take(backwards)).tobytes()
        )


def test_a_photograph_s_vector_is_the_same_on_any_number_of_threads(encoders):
    def vectors(threads):
        items = small_photos(2).items
        with threadpool_limits(threads):
            return EncodedPhoto.fit(items, {}).vectors(items).tobytes()

    assert vectors(1) == vectors(2)


def test_a_deleted_item_leaves_no_vector_in_the_file(folder, tmp_path):
    data = perceptory.open_saved(folder / "saved.perceptory").dataset
    perceptory.save(perceptory.train(data.take(np.arange(1, len(data)))), tmp_path / "fewer.perceptory")
    with zipfile.ZipFile(tmp_path / "fewer.perceptory") as zipped:
        contents = b"".join(map(zipped.read, zipped.namelist()))
    assert [vector.tobytes() in contents for vector in matrix(data.items)[:2]] == [False, True]


@pytest.mark.parametrize("lack", ["files", "libraries", "another encoder"])
def test_a_file_opens_whole_without_its_encoder(folder, encoders, no_encoders, monkeypatch, tmp_path, lack):
    own = ENCODERS["meaning"]
    if lack == "files":
        no_encoders()
    else:
        other = {"libraries": ("absent",)} if lack == "libraries" else {"files": own.files[::-1]}
        monkeypatch.setitem(ENCODERS, "meaning", dataclasses.replace(own, **other))
    saved = perceptory.open_saved(folder / "saved.perceptory")
    assert np.array_equal(fit(saved.setup()).weights, saved.classifier.model.weights)
    assert perceptory.evaluate(saved, part="test").rows
    assert len(perceptory.review(saved, unlabelled=2)) == 2
    assert perceptory.evaluate(perceptory.train(saved.dataset, features=["meaning"], model="knn")).rows
    perceptory.save(saved, tmp_path / "again.perceptory")
    assert (tmp_path / "again.perceptory").read_bytes() == (folder / "saved.perceptory").read_bytes()
    needed = {"files": "perceptory encoders --get meaning", "libraries": "[encoders]"}.get(lack, DIGEST[:12])
    for classify in (perceptory.explain, lambda model, text: perceptory.predict(model, [text])):
        with pytest.raises(InputError, match=re.escape(needed)):
            classify(saved, "something new")


def test_the_commands_say_what_is_needed(folder, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    saved, data = str(folder / "saved.perceptory"), str(folder / "queries.csv")
    for works in (["inspect"], ["evaluate"], ["report", "--out", "r.html"], ["review", "--suspect", "2"]):
        assert run([*works, saved]) == 0, capsys.readouterr().err
    for refused in (
        ["predict", saved, data],
        ["train", data, "--features", "meaning", "--out", "a.perceptory"],
    ):
        assert run(refused) == 1
        assert capsys.readouterr().err.endswith("Get it with: perceptory encoders --get meaning\n")
    assert not Path("a.perceptory").exists()


@pytest.mark.parametrize(
    "spoil", [lambda v: v[1:], lambda v: v[:, 1:], lambda v: v * np.float32("nan"), lambda v: v.astype(int)]
)
def test_damaged_vectors_are_refused_on_opening(folder, tmp_path, spoil):
    with zipfile.ZipFile(folder / "saved.perceptory") as zipped:
        entries = {name: zipped.read(name) for name in zipped.namelist()}
    name = json.loads(entries["contents.json"])["dataset"]["items"]["vectors"][DIGEST]["values"]
    np.save(spoilt := io.BytesIO(), spoil(np.load(io.BytesIO(entries[name]))))
    with zipfile.ZipFile(tmp_path / "bad.perceptory", "w") as zipped:
        for entry, contents in (entries | {name: spoilt.getvalue()}).items():
            zipped.writestr(entry, contents)
    with pytest.raises(InputError, match=r"is damaged.*vectors"):
        perceptory.open_saved(tmp_path / "bad.perceptory")


@pytest.mark.parametrize(
    ("model", "settings", "holds_them"),
    [("logistic", {}, False), ("knn", {}, True), ("svm", {"kernel": "rbf"}, True)],
)
def test_an_exported_model_says_if_it_holds_vectors(folder, tmp_path, model, settings, holds_them):
    data = perceptory.open_saved(folder / "saved.perceptory").dataset
    trained = perceptory.train(data, features=["meaning"], model=model, settings=settings)
    account = " ".join(perceptory.export_model(trained, tmp_path / "model.perceptory"))
    assert "can be recovered from its vector" in account
    assert ("The features and class of" in account) == holds_them
    exported = perceptory.open_saved(tmp_path / "model.perceptory")
    assert (exported.classifier.extractor.meaning.encoder, exported.dataset.items.vectors.encoders) == (
        DIGEST,
        [],
    )
    with pytest.raises(InputError, match="--get meaning"):
        perceptory.predict(exported, ["something new"])


@pytest.mark.parametrize("name", ["model.py", "model.sql"])
def test_code_is_not_exported(folder, tmp_path, name):
    with pytest.raises(InputError, match="“meaning” features cannot be written as code"):
        perceptory.export(perceptory.open_saved(folder / "saved.perceptory"), tmp_path / name)
    assert not list(tmp_path.iterdir())


OFFLINE_WORK = """
import socket, sys
import perceptory

perceptory.list_encoders()
saved = perceptory.open_saved(sys.argv[1])
perceptory.explain(saved, "a text that onnxruntime has to read")
assert "onnxruntime" in sys.modules
socket.create_connection(("127.0.0.1", int(sys.argv[2]))).close()
"""


@pytest.mark.skipif(not shutil.which("strace"), reason="strace, which sees compiled code's connections")
def test_using_an_encoder_opens_no_connection_and_leaves_no_trace(folder, encoders, tmp_path):
    """The script ends by connecting to the test's own socket, to show that a connection would be seen."""
    (home := tmp_path / "home").mkdir()
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1])
        tracer = [
            "strace",
            "-f",
            "--seccomp-bpf",
            "-e",
            "trace=connect,sendto,sendmsg,sendmmsg",
            "-o",
            tmp_path / "log",
        ]
        script = [sys.executable, "-c", OFFLINE_WORK, folder / "saved.perceptory", port]
        subprocess.run([*tracer, *script], check=True, cwd=ROOT, env=kept | {"HOME": str(home)})
    assert re.findall(r"AF_INET6?, sin6?_port=htons\((\d+)\)", (tmp_path / "log").read_text()) == [port]
    assert not list(home.iterdir())  # where onnxruntime's telemetry would keep an identifier


@pytest.mark.parametrize("name", ENCODED)
def test_the_vectors_in_a_recorded_file_are_those_that_the_encoder_gives_today(encoders, name):
    """If this fails, a forward pass has changed, and old files would mix two kinds of vector."""
    saved = perceptory.open_saved(ROOT / "tests/core/files/formats/3" / f"{name}.perceptory")
    group = next(each for each in saved.classifier.extractor.groups if each.name == name)
    assert group.encoder == ENCODERS[name].digest
    recorded, fresh = group.vectors(saved.probe)[0], group.encode(saved.probe, 0)
    # Quantised weights round differently on another processor.
    assert np.linalg.norm(recorded - fresh) < 0.2 * np.linalg.norm(fresh)
