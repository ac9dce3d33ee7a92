import json

import pytest

from core.base.errors import InputError
from tests.core.readers.samples import cells, labels

RECORDS = [{"x": 1.5, "ok": True, "kind": "a"}, {"kind": "b", "x": None, "ok": False}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"version": 2, "rows": RECORDS}),
        json.dumps({"success": True, "result": {"total": 2, "records": RECORDS}}),
        json.dumps({name: [record[name] for record in RECORDS] for name in RECORDS[0]}),
        json.dumps({name: dict(enumerate(record[name] for record in RECORDS)) for name in RECORDS[0]}),
        json.dumps({"columns": ["x", "ok", "kind"], "data": [[1.5, True, "a"], [None, False, "b"]]}),
    ],
)
def test_shapes_of_json(opened, content):
    dataset = opened(content, "download").dataset
    assert cells(dataset.items) == {"x": [1.5, None], "ok": ["true", "false"]}
    assert labels(dataset) == ["a", "b"]


def test_nested_json_becomes_columns(opened):
    content = '{"size": {"w": 1}, "at": [2, 3], "label": 0}\n{"size": {"w": 4}, "at": [5, 6], "label": 1}'
    assert cells(opened(content, "a.jsonl").dataset.items) == {
        "size.w": [1, 4],
        "at.1": [2, 5],
        "at.2": [3, 6],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"a": 1}\n{"a": 2,}', "Line 2 is not valid JSON"),
        ("[1, 2]", "Record 1 is “1”"),
        ("[" * 100_000, "too deeply"),
    ],
    ids=["syntax", "no records", "deep"],
)
def test_bad_json(opened, content, cause):
    with pytest.raises(InputError, match=cause):
        opened(content, "a.json")


def test_a_row_that_the_first_column_lacks_is_kept(opened):
    columns = {"x": {"0": 1, "2": 3}, "kind": {"0": "a", "1": "b", "2": "b"}}
    dataset = opened(json.dumps(columns), "a.json").dataset
    assert sorted(zip(labels(dataset), map(str, cells(dataset.items)["x"]), strict=True)) == [
        ("a", "1.0"),
        ("b", "3.0"),
        ("b", "None"),
    ]
