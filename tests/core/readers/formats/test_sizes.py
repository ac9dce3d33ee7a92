"""A file past a limit is refused before it is parsed. Each one here would fail in another way if it were."""

import json

import pytest

from core.base import limits
from core.base.errors import InputError

JSON = {
    "records": lambda n: json.dumps([{"x": i, "t": {"u": "[,{"}, "k": i % 2} for i in range(n)]),
    "lines": lambda n: "".join(json.dumps({"x": i, "k": i % 2}) + "\n" for i in range(n)),
    "rows": lambda n: json.dumps([["x", "k"], *([i, i % 2] for i in range(n))]),
    "columns": lambda n: json.dumps({"x": list(range(n)), "k": [i % 2 for i in range(n)]}),
    "wrapped": lambda n: json.dumps({"data": [{"x": i, "k": i % 2} for i in range(n)]}),
}


@pytest.mark.parametrize("form", JSON)
def test_rows_of_json(opened, monkeypatch, form):
    monkeypatch.setattr(limits, "ROWS", limits.Limit(100, "rows"))
    monkeypatch.setattr("core.readers.formats.json_records.BLOCK", 64)
    assert len(opened(JSON[form](100), "data.json").dataset) == 100
    with pytest.raises(InputError, match="more than 100 rows"):
        opened(JSON[form](101) + "not JSON", "data.json")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_cells_of_a_table(opened, monkeypatch, end):
    monkeypatch.setattr(limits, "CELLS", limits.Limit(3000, "cells"))
    rows = f'1,"two,{end}lines",a{end}3,four,b{end}'
    assert len(opened(f"x,t,k{end}{rows * 500}").dataset) == 1000
    with pytest.raises(InputError, match="more than 3,000 cells"):
        opened(f"x,t,k{end}{rows}ragged,row{end}{rows * 600}")
