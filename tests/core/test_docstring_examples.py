"""The examples in docstrings and on the architecture page are run, so that they stay true."""

import doctest
import inspect
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import perceptory
from core.data.columns import ColumnType
from core.data.items.base import BaseItems
from core.features.group import Group
from core.splitting.splitters.splitter import Splitter

ROOT = Path(__file__).parents[2]
ARCHITECTURE = (ROOT / "docs/architecture.md").read_text("utf-8")
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted((ROOT / "core").rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.fixture(scope="module")
def iris():
    return perceptory.train("iris")


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_docstrings_are_true(module, iris, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"perceptory": perceptory, "iris": iris}
    failed, attempted = doctest.testmod(import_module(module), extraglobs=names)
    assert attempted and not failed


@pytest.mark.parametrize(
    "public",
    [*(getattr(perceptory, name) for name in dir(perceptory)), BaseItems, ColumnType, Group, Splitter],
    ids=lambda public: public.__name__,
)
def test_each_public_name_and_interface_has_an_example_and_names_its_parameters(public):
    assert ">>> " in public.__doc__
    parameters = inspect.signature(public).parameters if inspect.isfunction(public) else ()
    assert all(re.search(f"{name}[:`]", public.__doc__) for name in parameters if name != "experiment")


def test_the_architecture_page_shows_the_model_that_the_contract_tests_check():
    code = (ROOT / "tests/toy.py").read_text("utf-8").partition("\n\n")[2]
    assert f"```python\n{code}```" in ARCHITECTURE


USING_HEIGHTS = """
import runpy, sqlite3
from contextlib import closing
import core

cells = [f"{inches // 12}'{inches % 12}" for inches in range(55, 80)]
with open("people.csv", "w") as file:
    file.write("height,class\\n" + "".join(f"{c},{'tall' if c[0] == '6' else 'short'}\\n" for c in cells))
core.save(core.train("people.csv", model="tree", split=(100, 0, 0)), "people.perceptory")
experiment = core.open_saved("people.perceptory")
print(core.explain(experiment, {"height": "6'10"}).reasons[0].name)
core.export(experiment, "model.py")
print(runpy.run_path("model.py")["predict"]({"height": "6'10"})["label"])
core.export(experiment, "model.sql", table="people")
with closing(sqlite3.connect(":memory:")) as database:
    database.execute("CREATE TABLE people AS SELECT '6''10' AS height")
    print(database.execute(open("model.sql", encoding="utf-8").read()).fetchone()[1])
"""


def test_the_architecture_pages_column_type_works_as_one_new_file(tmp_path):
    shutil.copytree(ROOT / "core", tmp_path / "core")
    code = re.search("(?s)## Adding a column type.*?```python(.*?)```", ARCHITECTURE)[1]
    (tmp_path / "core/data/columns/height.py").write_text(code, "utf-8")
    script = f"import sys; sys.path.append({str(ROOT)!r})\n{USING_HEIGHTS}"
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout.splitlines() == ["height = 6'10", "tall", "tall"], run.stderr
