"""Cut and altered files are read, or refused with a message of our own."""

import contextlib
import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.errors import InputError
from core.data.dataset import Layout
from core.readers import Expected, read, read_inputs
from tests.core.readers.samples import CASES, email, encoded, glyph, idx, ods, tarred, zipped

FOLDER = {"a/1.eml": email("one"), "b/2.eml": email("two")}
FILES = {path.name: path.read_bytes() for path in sorted(CASES.glob("*.*")) if path.name[0] != "."} | {
    "sparse.arff": b"@relation r\n@attribute 'a b' date 'yyyy-MM'\n@attribute t string\n"
    b"@attribute k {x,'y z'}\n@data\n{0 2020-01, 1 'it\\'s', 2 'y z'}\n2021-02,\"so\",x,{2}\n",
    "records.json": json.dumps({"rows": [{"x": [1, 2], "y": {"z": "é"}, "k": k} for k in "ab"]}).encode(),
    "pen.jsonl": b'{"label": 1, "strokes": [[[1, 2], [3, 4]]]}\n{"label": 2, "strokes": [[[5, 2]]]}\n',
    "pixels.csv": "\n".join(",".join(map(str, [n, *glyph(shift=n).ravel()])) for n in range(3)).encode(),
    "a-images.idx": idx([glyph(8), glyph(8)]),
    "book.ods": ods({"One": [["x", "k"], [1, "a"], [2, "b"]]}),
    "one.png": encoded(glyph()),
    "mail.zip": zipped(FOLDER),
    "mail.tar": tarred(FOLDER)[:2560],
    "table.csv.gz": gzip.compress(b"x,k\n1,a\n2,b\n", mtime=0),
}
LAYOUTS = [
    Layout("table", "k", {"x": "number", "column 2": "category"}),
    Layout("text", "label", {"text": "text"}),
    Layout("image", "label", {}),
]
PIECES = [
    b"",
    *b"\" ' , ; : { } [ ] % ? \\ - . 0 9e999 @data \x00 \xff \x1b".split(b" "),
    b" ",
    b"\t",
    b"\n",
    b"\r",
]
EDITS = st.lists(
    st.tuples(st.integers(0, 3000), st.integers(0, 6), st.sampled_from(PIECES) | st.binary(max_size=3)),
    max_size=4,
)


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=15, derandomize=True, deadline=None)
@given(edits=EDITS, cut=st.none() | st.integers(0, 3000), layout=st.sampled_from(LAYOUTS))
def test_damage_never_crashes_a_reader(tmp_path_factory, name, edits, cut, layout):
    data = bytearray(FILES[name])
    for place, length, piece in edits:
        start = place % (len(data) + 1)
        data[start : start + length] = piece
    folder = tmp_path_factory.getbasetemp() / "damage"
    folder.mkdir(exist_ok=True)
    (folder / "a-labels.idx").write_bytes(idx([1, 2]))
    (folder / name).write_bytes(data if cut is None else data[: cut % (len(data) + 1)])
    try:
        dataset = read(folder / name).dataset
    except InputError as error:
        assert str(error).startswith(f"{name}: ")
    else:
        assert len(dataset.items) == len(dataset) == sum(dataset.class_counts().values())
    with contextlib.suppress(InputError):
        inputs = read_inputs(folder / name, Expected(layout))
        assert {len(column) for column in inputs.columns.values()} == {len(inputs)}
