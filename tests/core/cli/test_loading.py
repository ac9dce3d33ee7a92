from pathlib import Path

import pytest

from core.cli.arguments import parse
from core.cli.loading import options
from core.readers import Options


def test_every_option_of_the_import_preview_can_be_given():
    line = """inspect data --label 1 --text a --text b --number c --category d --ignore e --encoding cp1252
        --separator tab --decimal , --header 0 --sheet 2 --file t.csv --skip-ragged --no-pixels --no-merge
        --rename ham=safe --rename junk= --class-from gmail --gmail-label Spam --no-quotes
        --bands 1,2 --weight f --name-encoding cp866 --date g --date-order dmy --keep-codes
        --pictures drawings"""
    given = options(parse(line.split()))
    assert all(getattr(given, name) != getattr(Options(), name) for name in Options.__struct_fields__)
    assert (given.separator, given.rename) == ("\t", {"ham": "safe", "junk": ""})
    assert given.columns == {"c": "number", "d": "category", "e": "ignore"}


def test_options_may_stand_between_the_paths(shell):
    shell.text("train seeds.csv --ignore id --out m.perceptory")
    assert shell.json("evaluate m.perceptory --label grade seeds.csv")["rows"] == 10


def test_a_file_comes_before_a_bundled_set_and_says_so(shell):
    Path("seeds.csv").rename("iris")
    assert shell.json("inspect iris")["rows"] == 10
    assert "not the bundled set" in shell.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect gone.csv", "gone.csv"),
        ("inspect irises", "The sets are: blobs"),
        ("inspect seeds.csv --label colour", "“colour”"),
        ("train seeds.csv --out seeds.csv", "is read by this command"),
        ("train seeds.csv --out mail.csv", "must end in .perceptory"),
        ("train seeds.csv --out nowhere/m.perceptory", "its folder does not exist"),
        ("train m.perceptory --out n.perceptory", "is a saved experiment"),
        ("train iris --out m.perceptory --model oracle", "no model “oracle”"),
        ("train iris --out m.perceptory --features counts", "not a feature of table data"),
        ("train iris --out m.perceptory --set passes=-1", "passes must be"),
        ("train iris --out m.perceptory --set passes", "equals sign"),
        ("train iris --out m.perceptory --split 80/20", "three shares"),
        ("train iris --out m.perceptory --split nan/20/20", "three shares"),
        ("train moons --out m.perceptory --seed -1", "seed must be"),
        ("evaluate seeds.csv", "not a saved Perceptory file"),
        ("evaluate m.perceptory seeds.csv --test", "either DATA or --test"),
        ("evaluate m.perceptory bare.csv", "no classes"),
        ("evaluate m.perceptory iris", "“width”"),
        ("predict m.perceptory mail.csv --out verdicts.csv", "“width”"),
        ("predict m.perceptory seeds.csv --out other.perceptory", "must not end in .perceptory"),
        ("explain m.perceptory", "either INPUT"),
        ("explain m.perceptory --message hello", "reads table data"),
        ("explain m.perceptory seeds.csv --item 11", "the input has 10 items"),
        ("tune iris --over depth", "depth"),
        ("compare iris --split 100/0/0", "validation part is empty"),
        ("report m.perceptory --out m.perceptory", "is read by this command"),
    ],
)
def test_bad_input_is_refused_with_its_cause(shell, line, cause):
    shell.text("train seeds.csv --ignore id --out m.perceptory")
    Path("bare.csv").write_text("width,soil\n1,clay\n")
    assert cause in shell.refusal(line)
