"""The commands' options, and their help."""

import argparse
from collections.abc import Callable, Sequence
from typing import get_args

from core.base.version import VERSION
from core.data.columns.base import DateOrder
from core.encoders.catalogue import ENCODERS
from core.features.extractor import GROUPS
from core.files.export import DIALECTS
from core.models import MODELS
from core.readers.options import ClassSource, PictureKind, Role
from core.splitting.splitters import SPLITTERS
from core.training.assignment import FOR_HOMEWORK
from core.training.experiment import BUILT_IN
from core.training.metrics import METRICS

Parser = argparse.ArgumentParser
_DATA = f"a file, a folder, or a bundled set: {', '.join(BUILT_IN)}"
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def parse(argv: Sequence[str]) -> argparse.Namespace:
    top = Parser(
        prog="perceptory",
        usage="perceptory [FILE]\n       perceptory COMMAND ...",
        description="A workbench for classical classifiers. With no command, it opens its window.",
        epilog="perceptory COMMAND --help lists a command’s options.",
    )
    top.add_argument("--version", action="version", version=f"Perceptory {VERSION}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", prog="perceptory", required=True)
    for name, summary, add_options in (
        ("inspect", "say what was read: kind, rows, classes, columns and warnings", _inspect),
        ("train", "fit a model, save it, and print its training and validation figures", _train),
        ("evaluate", "score a saved model on validation, on test, or on other labelled data", _evaluate),
        ("predict", "label every item of a file or folder", _predict),
        ("explain", "show the arithmetic of one prediction", _explain),
        ("tune", "sweep one setting on validation", _tune),
        ("compare", "rank every suitable model on one split, beside the baseline", _compare),
        ("importance", "say what the metric loses on validation when each column is shuffled", _importance),
        ("review", "list the items most worth labelling, or the labels most likely to be wrong", _review),
        ("export", "write a model as a Python module or as SQL, to run without Perceptory", _export),
        ("report", "write one self-contained HTML page about a saved experiment", _report),
        ("mark", "mark a folder of students’ answers to an assignment, for practice and homework", _mark),
        ("encoders", "list the pretrained encoders for photographs and meanings, or get one", _encoders),
    ):
        parser = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
        )
        parser.add_argument("--json", action="store_true", help="print one JSON value and nothing else")
        usage = add_options(parser)
        parser.usage = f"perceptory {name} {usage} [options]"
    if argv and argv[0] in commands.choices:
        # Only a command's own parser lets options stand between its positional arguments.
        return commands.choices[argv[0]].parse_intermixed_args(argv[1:], argparse.Namespace(command=argv[0]))
    return top.parse_args(argv)


def _inspect(parser: Parser) -> str:
    parser.add_argument("data", metavar="DATA", help=f"{_DATA}; or a saved file")
    parser.add_argument("--skipped", action="store_true", help="list each item that is skipped or unlabelled")
    _reading(parser)
    return "DATA"


def _train(parser: Parser) -> str:
    _recipe(parser)
    _saving(parser, required=True)
    return "DATA --out FILE"


def _evaluate(parser: Parser) -> str:
    _saved(parser)
    parser.add_argument("data", metavar="DATA", nargs="?", help="other labelled data to score it on")
    parser.add_argument("--test", action="store_true", help="open the sealed test part")
    _reading(parser)
    return "FILE [DATA]"


def _predict(parser: Parser) -> str:
    _inputs(parser)
    parser.add_argument("--out", metavar="CSV", help="write the input’s columns, verdicts and reasons here")
    parser.add_argument("--columns", metavar="A,B", type=_names, help="the only columns to write")
    parser.add_argument("--unsure", metavar="P", type=float, default=0, help="mark verdicts less sure than P")
    parser.add_argument("--reasons", metavar="N", type=_count, default=3, help="reasons for each item (3)")
    parser.add_argument(
        "--top", metavar="N", type=_count, help="only the N likeliest to be positive, in order"
    )
    _refit(parser)
    return "FILE INPUT"


def _refit(parser: Parser) -> None:
    parser.add_argument("--refit", action="store_true", help="first fit the recipe on every labelled item")


def _explain(parser: Parser) -> str:
    _inputs(parser)
    parser.add_argument("--item", metavar="N", type=_count, default=1, help="which item, from 1 (1)")
    parser.add_argument("--terms", metavar="N", type=_count, default=15, help="terms to print in full (15)")
    return "FILE INPUT"


def _tune(parser: Parser) -> str:
    parser.add_argument("--over", metavar="SETTING", required=True, help="such as k, passes or depth")
    parser.add_argument("--values", metavar="A,B", type=_names, help="the values to try (a sensible range)")
    parser.add_argument("--folds", metavar="N", type=_count, default=0, help="cross-validate in N folds")
    _recipe(parser)
    _saving(parser, required=False)
    return "DATA --over SETTING"


def _compare(parser: Parser) -> str:
    _recipe(parser)
    return "DATA"


def _importance(parser: Parser) -> str:
    _saved(parser)
    _metric(parser.add_argument, "the saved one")
    return "FILE"


def _review(parser: Parser) -> str:
    _saved(parser)
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--unlabelled", metavar="N", type=_count, help="the N unlabelled items most worth labelling")
    add("--suspect", metavar="N", type=_count, help="the N labels most likely to be wrong")
    return "FILE --unlabelled N | --suspect N"


def _export(parser: Parser) -> str:
    _saved(parser)
    parser.add_argument("--out", metavar="NAME", required=True, help="it ends in .py or .sql")
    parser.add_argument("--table", metavar="T", default="items", help="for SQL, the table to score (items)")
    parser.add_argument("--dialect", choices=DIALECTS, default="sqlite", help="for SQL (sqlite)")
    _keep_rare(parser.add_argument)
    _refit(parser)
    return "FILE --out NAME.py|NAME.sql"


def _metric(add: Callable[..., object], default: str) -> None:
    add("--metric", metavar="NAME", help=f"what to go by: {', '.join(METRICS)} ({default})")


def _report(parser: Parser) -> str:
    _saved(parser)
    parser.add_argument("--out", metavar="PAGE.html", required=True, help="where to write the page")
    _keep_rare(parser.add_argument)
    return "FILE --out PAGE.html"


def _mark(parser: Parser) -> str:
    parser.add_argument("assignment", metavar="ASSIGNMENT", help="the file that you set in the window")
    parser.add_argument("folder", metavar="FOLDER", help="the files that students handed in")
    parser.add_argument("--out", metavar="CSV", help="write the marks here; a name in .xlsx gives a workbook")
    parser.epilog = FOR_HOMEWORK
    return "ASSIGNMENT FOLDER --out CSV"


def _encoders(parser: Parser) -> str:
    add, names = parser.add_mutually_exclusive_group().add_argument, " or ".join(ENCODERS)
    add("--get", metavar="NAME", help=f"download {names} from the Hugging Face Hub")
    add("--remove", metavar="NAME", help="delete one from this computer")
    parser.add_argument("--from", dest="source", metavar="FOLDER", help="with --get, copy it from a folder")
    return "[--get NAME [--from FOLDER]]"


def _keep_rare(add: Callable[..., object]) -> None:
    add("--keep-rare", action="store_true",
        help="also share what only one item holds: words, categories, a report’s photographs")  # fmt: skip


def _saved(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help="a saved experiment or an exported model")


def _inputs(parser: Parser) -> None:
    _saved(parser)
    parser.add_argument(
        "input", metavar="INPUT", nargs="?", help="a file or a folder of items, or a bundled set"
    )
    add = parser.add_argument_group("a typed message, in place of INPUT").add_argument
    add("--message", metavar="TEXT", help="its body")
    add("--subject", metavar="TEXT", default="", help="its subject")
    add("--sender", metavar="ADDRESS", default="", help="who sent it")
    add("--recipients", metavar="ADDRESSES", default="", help="who got it")
    add("--cell", metavar="COL=VALUE", type=_pair, action="append", default=[],
        help="a column beside the text, if the model reads any; repeats")  # fmt: skip
    _reading(parser)


def _saving(parser: Parser, required: bool) -> None:
    add = parser.add_argument_group("saving").add_argument
    add("--out", metavar="FILE", required=required, help="where to save; it ends in .perceptory")
    add("--force", action="store_true", help="replace an experiment that was saved from the window")
    add("--note", metavar="TEXT", default="", help="a note to keep in the file")
    add("--without-items", action="store_true", help="export the model without the items it learnt from")
    _keep_rare(add)


def _recipe(parser: Parser) -> None:
    parser.add_argument("data", metavar="DATA", help=_DATA)
    add = parser.add_argument_group("the recipe").add_argument
    add("--model", metavar="NAME", default="", help=", ".join((*MODELS, "or for train, auto")))
    add("--features", metavar="A,B", type=_names, action="extend", default=[], help=", ".join(GROUPS))
    add("--set", metavar="NAME=VALUE", type=_pair, action="append", default=[], help="a setting; repeats")
    add("--split", metavar="60/20/20", type=_shares, default=(60, 20, 20), help="train/validation/test")
    add("--split-by", choices=("auto", *SPLITTERS), default="auto", help="how items are kept apart (auto)")
    add("--group", metavar="COL", default="", help="keep all rows with one value of this column in one part")
    add("--time", metavar="COL", default="", help="hold out the latest rows, by this column")
    add("--seed", metavar="N", type=int, default=0, help="for the split and the order of examples (0)")
    add("--positive", metavar="CLASS", default="", help="which of two classes is +1 (a yes, or a rare one)")
    _metric(add, "cost with costs, f1 for a rare class, or else accuracy")
    add("--cost", metavar="TRUE,PREDICTED=N", action="append", default=[],
        help="the cost of one kind of mistake, where others cost 1; repeats")  # fmt: skip
    add("--threshold", metavar="P", type=float, help="the probability that the positive class must exceed")
    add("--test-data", metavar="PATH", help="a separate file as the test part")
    add("--textbook", action="store_true", help="take the settings of a homework tab")
    add("--known-sender", metavar="ADDRESS", action="append", default=[], help="for the cues; repeats")
    _reading(parser)


def _reading(parser: Parser) -> None:
    add = parser.add_argument_group(
        "reading", "Whatever is left out is guessed. COL is a column’s name, or its number from 1."
    ).add_argument
    add("--label", metavar="COL", help="the column of classes")
    add("--bands", metavar="A,B", help="cut a numeric label into classes at these values")
    add("--weight", metavar="COL", help="the column that says how many items each row counts for")
    add("--text", metavar="COL", action="append", default=[], help="a column of text; repeats")
    add("--date", metavar="COL", action="append", default=[], help="a column of dates or times; repeats")
    for role in get_args(Role):
        if role not in ("text", "date"):
            effect = "leave a column out" if role == "ignore" else f"read a column as a {role}"
            add(f"--{role}", metavar="COL", action="append", default=[], help=f"{effect}; repeats")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1252 or mac-roman")
    add("--name-encoding", metavar="NAME", help="that of the names in a zip archive, such as cp866")
    add("--separator", metavar="C", type=_separator, help="one character, or tab or space")
    add("--quotes", action=argparse.BooleanOptionalAction, help="whether quotes enclose cells, or are text")
    add("--decimal", metavar="MARK", choices=(".", ","), help="the decimal mark: . or ,")
    add("--date-order", choices=get_args(DateOrder), help="what comes first in a date such as 03/04/05")
    add("--keep-codes", action="store_true", help="read a code such as -999 as a number, not as missing")
    add("--header", metavar="LINE", type=_count, help="the line that names the columns; 0 if none does")
    add("--sheet", metavar="NAME", help="a sheet of a workbook, by name or number")
    add("--file", metavar="NAME", dest="member", help="one of several tables in a folder or an archive")
    add("--skip-ragged", action="store_true", help="skip and list rows with too few or too many cells")
    add("--pixels", action=argparse.BooleanOptionalAction, help="whether each row is a square picture")
    add("--pictures", choices=get_args(PictureKind), help="keep picture files in colour, or read them as ink")
    add("--no-merge", action="store_true", help="take every spelling of a label as its own class")
    add("--rename", metavar="OLD=NEW", type=_pair, action="append", default=[],
        help="rename a class; an empty NEW leaves it out; repeats")  # fmt: skip
    add("--class-from", choices=get_args(ClassSource), help="what gives a message or a text its class")
    add("--gmail-label", metavar="NAME", action="append", default=[],
        help="one: the class is whether a message has it; repeated: the first that it has")  # fmt: skip


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"“{text}” needs an equals sign between a name and its value")
    return name.strip(), value.strip()


def _shares(text: str) -> tuple[float, float, float]:
    try:
        train, validation, test = map(float, text.split("/"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"“{text}” is not three shares, such as 60/20/20") from None
    return train, validation, test


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"“{text}” is not a whole number from 0")
    return int(text)


def _separator(text: str) -> str:
    return _SEPARATORS.get(text.lower(), text)
