"""No command or function replaces data, whatever it looks like and wherever it has gone."""

import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

import core
from core.files.run import run_page
from tests.core.cli.conftest import SEEDS

FORMATS = Path(__file__).parents[1] / "files" / "formats"
LIKE_OUTPUT = SEEDS.replace("grade", "verdict")
TRAIN = "train cases --ignore id --out m.perceptory"
needs_links = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")


@pytest.fixture
def cases(shell):
    """A terminal, with a model of the folder `cases`, whose training file has a column “verdict”."""
    Path("cases").mkdir()
    Path("cases/train.csv").write_text(LIKE_OUTPUT)
    Path("new.csv").write_text("width,soil\n1,clay\n6,sand\n")
    shell.text(TRAIN)
    return shell


def refusal(terminal, out, line="predict m.perceptory new.csv"):
    before = Path(out).read_bytes()
    message = terminal.refusal(f"{line} --out {out}")
    assert Path(out).read_bytes() == before
    return message


def texts(folder):
    for name in ("notes", "offers"):
        Path(folder, name).mkdir(parents=True)
        Path(folder, name, "one.txt").write_text(f"some {name} for you")


def as_format_2(path, sources):
    """Copies a file that the release of format 2 saved, with these as its sources."""
    with zipfile.ZipFile(FORMATS / "2-own" / "logistic.perceptory") as old, zipfile.ZipFile(path, "w") as new:
        contents = json.loads(old.read("contents.json"))
        contents["dataset"]["sources"] = [os.path.abspath(source) for source in sources]
        for name in old.namelist():
            new.writestr(name, json.dumps(contents) if name == "contents.json" else old.read(name))
    shutil.copy(FORMATS / "2-own" / "new.csv", "new.csv")


def test_a_training_file_that_looks_like_our_output_is_not_replaced(cases):
    assert list(core.open_saved("m.perceptory").dataset.sources[0].files) == [
        os.path.abspath("cases/train.csv")
    ]
    assert "was made from" in refusal(cases, "cases/train.csv")
    Path("cases/train.csv").write_text(LIKE_OUTPUT + "11,5.1,sand,good\n")
    assert "was made from" in refusal(cases, "cases/../cases/train.csv")


def test_the_folder_s_other_files_are_not_replaced_either(cases):
    Path("cases/held back.csv").write_text(LIKE_OUTPUT[:60])
    assert "lies in the folder" in cases.refusal("predict m.perceptory new.csv --out 'cases/held back.csv'")


@pytest.mark.parametrize("out", ["verdicts.csv", "cases/train-verdicts.csv"])
def test_a_rerun_replaces_its_own_output_and_never_learns_from_it(cases, out):
    for columns in ("width", "soil", "width,soil"):
        cases.text(f"predict m.perceptory seeds.csv --out {out} --columns {columns}")
        assert Path(out).read_text().partition("\n")[0] == columns
        cases.text(TRAIN)
        assert core.open_saved("m.perceptory").dataset.label == "verdict"
    assert not Path(".perceptory-outputs").exists()


def test_an_output_is_data_once_it_is_edited_or_trained_on(cases):
    cases.text("predict m.perceptory seeds.csv --out cases/a.csv --columns width,soil,verdict")
    cases.text("train cases/a.csv --out second.perceptory")
    assert "was made from" in refusal(cases, "cases/a.csv", "predict second.perceptory new.csv")
    Path("cases/a.csv").write_text(Path("cases/a.csv").read_text().replace("poor", "good"))
    assert "lies in the folder" in refusal(cases, "cases/a.csv")


def test_verdicts_that_were_put_among_the_inputs_are_not_read_by_a_rerun(cases):
    texts("texts")
    cases.text("train texts --split 100/0/0 --out m.perceptory")
    lines = [cases.text("predict m.perceptory texts/notes --out texts/notes/v.csv") for _ in range(2)]
    assert lines[0] == lines[1] and "notes/one.txt" not in Path("texts/notes/v.csv").read_text()
    for _ in range(2):
        cases.text("report m.perceptory --out texts/page.html")
        cases.text("train texts --split 100/0/0 --out texts/m.perceptory")
        assert core.open_saved("texts/m.perceptory").dataset.warnings == core.load("texts").warnings
        assert not core.load("texts").unlabelled


@pytest.mark.parametrize(
    ("move", "old", "new", "out"),
    [
        (shutil.move, "cases", "renamed", "renamed/train.csv"),
        (shutil.move, "cases/train.csv", "2024.csv", "2024.csv"),
        (shutil.copytree, "cases", "copied", "copied/train.csv"),
    ],
)
def test_a_source_is_known_after_it_is_moved_renamed_or_copied(cases, move, old, new, out):
    move(old, new)
    assert "was made from" in refusal(cases, out)


def test_a_source_that_moved_and_changed_is_known_by_name_but_our_own_namesake_is_not(cases):
    shutil.move("cases", "renamed")
    Path("renamed/train.csv").write_text(LIKE_OUTPUT + "11,5.1,sand,good\n")
    assert "was made from" in refusal(cases, "renamed/train.csv")
    for _ in range(2):
        cases.text("predict m.perceptory new.csv --out train.csv")


@needs_links
def test_links_lead_to_the_real_file_from_either_side(cases):
    Path("link.csv").symlink_to("cases/train.csv")
    assert "was made from" in refusal(cases, "link.csv")
    cases.text("train link.csv --ignore id --out m.perceptory")
    Path("link.csv").unlink()
    Path("cases/train.csv").write_text(SEEDS)
    assert "was made from" in refusal(cases, "cases/train.csv")
    Path("inputs").mkdir()
    Path("inputs/rows.csv").symlink_to("../new.csv")
    assert "is read by" in refusal(cases, "new.csv", "predict m.perceptory inputs")


def test_a_separate_test_file_is_a_source_too(cases):
    Path("test.csv").write_text("width,soil,verdict\n0.5,clay,poor\n7,sand,good\n")
    cases.text(f"{TRAIN} --test-data test.csv")
    assert "was made from" in refusal(cases, "test.csv")


@pytest.mark.parametrize(
    ("file", "out"), [("1/tree", "texts/a/one.txt"), ("2-own/logistic", "old/customers.csv")]
)
def test_an_older_file_with_no_paths_knows_its_source_by_name(cases, file, out):
    Path(out).parent.mkdir(parents=True)
    Path(out).write_text("verdict\n")
    assert "was made from" in refusal(cases, out, f"predict '{FORMATS / file}.perceptory' new.csv")


def test_a_format_2_file_guards_its_whole_folder_even_after_a_move(cases):
    as_format_2("m.perceptory", ["cases"])
    assert "was made from" in refusal(cases, "cases/train.csv")
    cases.text("predict m.perceptory new.csv --out cases/verdicts.csv")
    shutil.move("cases", "archive/cases")
    assert "was made from" in refusal(cases, "archive/cases/train.csv")
    cases.text("predict m.perceptory new.csv --out archive/cases/verdicts.csv")


@pytest.mark.parametrize("write", [core.save, core.export_model, core.export])
def test_the_functions_guard_what_they_loaded(cases, write):
    Path("rows.sql").write_text(SEEDS)
    with pytest.raises(core.InputError, match="was made from"):
        write(core.train(core.load("rows.sql")), "rows.sql")
    assert Path("rows.sql").read_text() == SEEDS


def test_what_is_shared_holds_no_path_and_still_guards_its_source(cases, tmp_path):
    cases.text(f"{TRAIN} --without-items")
    assert "was made from" in refusal(cases, "cases/train.csv")
    with zipfile.ZipFile("m.perceptory") as model:
        shared = [model.read(name).decode("latin-1") for name in model.namelist()]
    cases.text(TRAIN)
    for command, out in (("export", "m.py"), ("export", "m.sql"), ("report", "m.html")):
        cases.text(f"{command} m.perceptory --out {out}")
        shared.append(Path(out).read_text("utf-8"))
    shared.append(run_page(core.open_saved("m.perceptory"), []))
    assert not any(tmp_path.name in text or "train.csv" in text for text in shared)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf_8_is_recorded(cases):
    (source := Path(os.fsdecode(b"caf\xe9.csv"))).write_text(SEEDS)
    core.save(core.train(source), "m.perceptory")
    with pytest.raises(core.InputError, match="was made from"):
        core.save(core.open_saved("m.perceptory"), source)


@pytest.mark.parametrize("file", ["1/tree", "2-own/lesson"])
def test_an_older_file_from_the_window_is_replaced_only_by_force(cases, file):
    shutil.copy(FORMATS / f"{file}.perceptory", "f.perceptory")
    for line in ("train iris", "train iris --without-items", "tune iris --model knn --over k"):
        assert "--force" in refusal(cases, "f.perceptory", line)
    shutil.copy("f.perceptory", "backup.old")
    assert "saved from the window" in refusal(cases, "backup.old")
    for write in (core.save, core.export_model):
        with pytest.raises(core.InputError, match="force=True"):
            write(core.open_saved("m.perceptory"), "f.perceptory")
        write(core.open_saved("m.perceptory"), shutil.copy("f.perceptory", "g.perceptory"), force=True)
        assert core.open_saved("g.perceptory").dataset.name == "cases"


@pytest.mark.parametrize("file", ["1-rules/gaps", "2-own/logistic", "2-own/exported"])
def test_an_older_file_from_a_command_is_replaced_by_a_rerun(cases, file):
    shutil.copy(FORMATS / f"{file}.perceptory", "m.perceptory")
    cases.text(TRAIN)
    assert core.open_saved("m.perceptory").dataset.name == "cases"


def test_typed_in_data_of_format_2_has_no_source():
    assert not core.open_saved(FORMATS / "2-own" / "exercise.perceptory").dataset.sources
