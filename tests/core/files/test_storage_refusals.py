"""Whatever is wrong with a file, opening it fails only with our own message."""

import io
import json
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core.base.errors import InputError
from core.files import storage
from core.files.storage import FORMAT, open_saved
from tests.datasets import fingerprint

FOLDER = Path(__file__).parent / "formats" / str(FORMAT)
FILES = st.sampled_from(sorted(FOLDER.glob("*.perceptory")))
TABLE = FOLDER / "logistic-table.perceptory"
seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("altered") / "work.perceptory"


@cache
def entries(source):
    with zipfile.ZipFile(source) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def rezipped(path, source, changes):
    with zipfile.ZipFile(path, "w") as zipped:
        for name, data in (entries(source) | changes).items():
            if data is not None:
                zipped.writestr(name, data)
    return path


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def outcome(path):
    """The opened file's predictions on its own items, or None if it is refused."""
    try:
        opened = open_saved(path)
    except InputError as error:
        assert path.name in str(error)
        return None
    return fingerprint(opened.dataset), opened.classifier.predict(opened.dataset.items).scores.tolist()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"width,grade\n1,good\n", "not a saved Perceptory file"),
        (b"PK\x05\x06" + bytes(18), "a zip archive, but not a saved Perceptory file"),
        (b"PK\x03\x04 and no more", "damaged.*cut short"),
    ],
)
def test_a_foreign_file(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(InputError, match=cause):
        open_saved(path)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"gone.perceptory could not be opened: no such file"):
        open_saved(tmp_path / "gone.perceptory")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"perceptory.json": json.dumps({"format": FORMAT + 1}), "contents.json": None}, "newer.*update it"),
        ({"perceptory.json": '{"format": "one"}'}, "format number is unreadable"),
        ({"contents.json": "[" * 100_000}, "damaged"),
        ({"arrays/0.npy": None}, "damaged.*arrays/0.npy"),
        ({"arrays/0.npy": npy(np.zeros(3))}, "damaged.*column"),
        ({"arrays/0.npy": npy(np.array([{}], object))}, "damaged.*not numbers"),
        (
            {"arrays/0.npy": npy(np.zeros(3)).replace(b"(3,), }" + b" " * 12, b"(9999999999999,), }")},
            "damaged",
        ),
    ],
)
def test_a_wrong_part_is_named(path, changes, cause):
    with pytest.raises(InputError, match=cause):
        open_saved(rezipped(path, TABLE, changes))


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_JSON_BYTES"])
def test_an_oversized_file_is_refused_unread(path, monkeypatch, limit):
    monkeypatch.setattr(storage, limit, 1_000_000)
    with pytest.raises(InputError, match=r"too large to open: .* to 3 MB, past the limit of 1 MB"):
        open_saved(rezipped(path, TABLE, {"contents.json": bytes(3_000_000)}))


def test_opening_writes_nothing(tmp_path, monkeypatch):
    (folder := tmp_path / "inner").mkdir()
    monkeypatch.chdir(folder)
    path = rezipped(folder / "work.perceptory", TABLE, {"../stray.txt": "text"})
    assert outcome(path) == outcome(TABLE)
    assert set(tmp_path.rglob("*")) == {folder, path}


@seeded
@given(FILES, st.floats(0, 1, exclude_max=True))
def test_a_cut_file_is_refused(path, source, share):
    data = source.read_bytes()
    path.write_bytes(data[: int(share * len(data))])
    assert outcome(path) is None


@seeded
@given(FILES, st.randoms(use_true_random=False))
def test_altered_bytes_are_refused_or_change_nothing(path, source, random):
    data = bytearray(source.read_bytes())
    for _ in range(random.randint(1, 3)):
        data[random.randrange(len(data))] ^= random.randint(1, 255)
    path.write_bytes(data)
    assert outcome(path) in (None, outcome(source))


def places(tree):
    """Every (container, key) in a JSON value, with only the start of a long list."""
    keys = tree if isinstance(tree, dict) else range(min(len(tree), 3)) if isinstance(tree, list) else ()
    for key in keys:
        yield tree, key
        yield from places(tree[key])


@settings(seeded, max_examples=300)
@given(FILES, st.data())
def test_altered_contents_are_refused_or_still_predict(path, source, data):
    tree = json.loads(entries(source)["contents.json"])
    spots = list(places(tree))
    container, key = spots[data.draw(st.integers(0, len(spots) - 1))]
    container[key] = data.draw(st.sampled_from([None, -1, 10**12, "", "arrays/1.npy", [], {}, True]))
    found = outcome(rezipped(path, source, {"contents.json": json.dumps(tree)}))
    assert found is None or all(len(scores) in (2, 3) for scores in found[1])


@pytest.mark.parametrize("name", ["knn", "tree", "logistic-table", "naive-bayes-text"])
def test_a_shortened_array_is_refused_or_still_predicts(path, name):
    source = FOLDER / f"{name}.perceptory"
    arrays = {entry: np.load(io.BytesIO(data)) for entry, data in entries(source).items() if "npy" in entry}
    found = [outcome(rezipped(path, source, {entry: npy(array[:-1])})) for entry, array in arrays.items()]
    assert None in found
    assert all(result in (None, outcome(source)) for result in found)


@pytest.mark.parametrize("value", [b"0,", b"[],", b'"\\"",', b" "])
def test_a_small_file_that_packs_endless_values_is_refused_unparsed(path, monkeypatch, value):
    monkeypatch.setattr("core.base.archive.FREE_VALUES", 10_000)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("perceptory.json", '{"format": 1}')
        zipped.writestr("contents.json", b"[" + value * 1_000_000 + b"not JSON")
    with pytest.raises(InputError, match=r"damaged.*far more values"):
        open_saved(path)


def test_a_real_file_of_repeated_texts_packs_as_well_but_opens(path, monkeypatch):
    monkeypatch.setattr("core.base.archive.FREE_VALUES", 1_000)
    texts = ['\\"[{,}] win' * 9 + "\\", "[,,] lunch"] * 10_000
    core.save(core.train(core.from_items(texts, "ab" * 10_000)), path)
    assert len(open_saved(path).dataset) == 20_000
