"""The README and the manual stay true: examples run, links lead somewhere, and quoted names exist."""

import doctest
import re
import shlex
import shutil
from functools import cache
from pathlib import Path

import pytest

import perceptory
from core.cli import run
from core.views.exercises.assignments import copy_for

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = {path.relative_to(ROOT).as_posix(): path for path in [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]}
TEXTS = {name: path.read_text("utf-8") for name, path in PAGES.items()}
INSTALLING = re.compile(r"(python3 -m venv|\.venv/bin/pip install) ")


def prose(page):
    """A page without its code."""
    return re.sub(r"(?s)```.*?```|`[^`\n]*`", "", TEXTS[page])


def commands(page):
    """The lines of a page's shell examples, apart from those that install software."""
    blocks = re.findall(r"(?s)```sh\n(.*?)```", TEXTS[page])
    return [line for block in blocks for line in block.splitlines() if not INSTALLING.match(line)]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page) or ">>> " in TEXTS[page]])
def test_the_examples_run(page, tmp_path, monkeypatch, request):
    shutil.copytree(DOCS / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    if any("encoders --get" in line for line in commands(page)):
        request.getfixturevalue("encoders")
    assert not doctest.testfile(str(PAGES[page]), module_relative=False, encoding="utf-8").failed
    if page == "docs/teacher.md":
        hand_in("Week 3.perceptory", tmp_path / "handed-in")
    for line in commands(page):
        program, *arguments = shlex.split(line, comments=True)
        assert Path(program).name == "perceptory" and run(arguments) == 0, line


def hand_in(assignment, folder):
    opened = perceptory.open_saved(assignment)
    folder.mkdir()
    perceptory.save(copy_for(opened.assignment, opened.stops, "Student", "1"), folder / "1.perceptory")


def test_the_figures_in_the_analyst_s_guide_are_those_of_its_example():
    data = perceptory.load(DOCS / "examples" / "customers.csv")
    usual, costly = perceptory.train(data), perceptory.train(data, costs={("yes", "no"): 5})
    metrics = perceptory.evaluate(usual)
    customer = {
        "contract": "monthly",
        "months": 5,
        "monthly_charge": 90,
        "support_calls": 3,
        "region": "north",
    }
    for figure in (
        f"right verdict for {metrics.accuracy:.0%}",
        f"would score {metrics.baseline:.0%}",
        f"finds only {metrics.confusion[1, 1]} of the {metrics.confusion[1].sum()}",
        f"It finds {perceptory.evaluate(costly).confusion[1, 1]} of",
        f"{perceptory.explain(usual, customer).probabilities['yes']:.0%} chance of leaving",
    ):
        assert figure in TEXTS["docs/analyst.md"]


@pytest.mark.parametrize("k", [0, 1])
def test_the_answers_in_the_student_s_guide_are_those_of_its_table(k):
    guide = TEXTS["docs/student.md"]
    rows = [line.split() for line in re.search(r"(?s)```text\n.*?\n(.*?)```", guide)[1].splitlines()]
    data = perceptory.from_items([row[:2] for row in rows], [row[2] for row in rows])
    trained = perceptory.train(data, model="naive-bayes", settings={"k": k}, split=(100, 0, 0), textbook=True)
    assert f"{perceptory.explain(trained, ['rain', 'calm']).probabilities['yes']:.1%}" in guide


def test_every_block_of_code_is_of_a_kind_that_is_run_or_is_plain_text():
    kinds = {(page, kind) for page, text in TEXTS.items() for kind in re.findall(r"(?s)```(\w*).*?```", text)}
    # test_docstring_examples.py runs the architecture page's modules.
    assert {each for each in kinds if each[1] not in ("sh", "pycon", "text")} == {
        ("docs/architecture.md", "python")
    }


def anchors(path):
    headings = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(path):
    """Each link and picture of a Markdown file, as its target and the heading there."""
    found = re.findall(
        r'(?:\]\(|src=")([^)"#]*)#?([^)"]*)', re.sub(r"(?s)```.*?```", "", path.read_text("utf-8"))
    )
    return [((path.parent / file).resolve() if file else path, heading) for file, heading in found]


@pytest.mark.parametrize("path", [*PAGES.values(), ROOT / "CHANGELOG.md"], ids=lambda path: path.name)
def test_links_and_pictures_lead_to_files_and_headings_that_exist(path):
    for target, heading in links(path):
        assert target.exists() and (not heading or heading in anchors(target)), (target, heading)
        assert target.is_relative_to(path.parent.resolve()), "an installed manual has only its own folder"


def test_the_contents_list_every_page_and_every_picture_and_example_is_used():
    listed = {target.name for target, _ in links(DOCS / "README.md")}
    assert listed == {path.name for path in DOCS.glob("*.md")} - {"README.md"}
    used = {target.name for path in PAGES.values() for target, _ in links(path)}
    assert {path.name for folder in ("images", "examples") for path in (DOCS / folder).iterdir()} <= used


def plain(name):
    return name.replace("&", "").replace("**", "").replace("’", "'").rstrip("…")


@cache
def names_in_the_source():
    """The strings in the source, each up to any part that is filled in."""
    source = "".join(
        path.read_text("utf-8") for top in ("gui", "core") for path in (ROOT / top).rglob("*.py")
    )
    return {
        plain(each.strip(" :(▸▾▴◂◆")).casefold() for each in set(re.findall(r'"([^"{\n]+)(?=["{])', source))
    }


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page not in ("README.md", "docs/architecture.md", "docs/figures.md")]
)
def test_the_names_in_bold_and_in_paths_are_the_window_s_own(page):
    """In the user's pages, bold is kept for names on the screen. test_manual_window.py walks the menus."""
    names = names_in_the_source()
    assert [
        name for name in re.findall(r"\*\*(.+?)\*\*", prose(page)) if plain(name).casefold() not in names
    ] == []
    for following in re.findall(r"▸ (?=([^▸.,|\n]+))", prose(page)):
        words = plain(following).casefold().split()
        assert any(" ".join(words[:count]) in names for count in range(1, len(words) + 1)), following
