"""From a command's arguments to its data, its recipe and its place to write."""

import os
import sys
from argparse import Namespace

from core.base.errors import InputError
from core.base.formatting import listed, quoted
from core.base.frozen import replace
from core.cli.terminal import tell
from core.data.bands import parse_cuts
from core.data.dataset import Dataset
from core.data.items import Message
from core.evaluation.scoring import with_test_part
from core.features.text.counting import measure
from core.files.atomic import check_writable
from core.files.lookup import (
    bundled_set,
    expected_of,
    inputs_for,
    is_bundled,
    labelled_for,
    labelled_like,
    read_for,
)
from core.files.overwriting import check_extension, check_output
from core.files.storage import SUFFIX, is_saved
from core.readers import Inputs, LoadResult, Options, Role
from core.readers.in_memory import inputs_from
from core.readers.options import GUESS
from core.selection.comparison import AUTO
from core.training.experiment import BUILT_IN, Experiment, set_up
from core.training.preparation import Setup
from core.training.recipe import Cost, Recipe


def options(arguments: Namespace) -> Options:
    roles: tuple[Role, ...] = ("number", "category", "ignore")
    return Options(
        label=arguments.label,
        bands=() if arguments.bands is None else parse_cuts(arguments.bands),
        weight=arguments.weight,
        text=tuple(arguments.text),
        columns={column: role for role in roles for column in getattr(arguments, role)},
        encoding=arguments.encoding,
        name_encoding=arguments.name_encoding,
        separator=arguments.separator,
        quotes=arguments.quotes,
        decimal=arguments.decimal,
        date=tuple(arguments.date),
        date_order=arguments.date_order,
        keep_codes=arguments.keep_codes,
        header=arguments.header,
        sheet=arguments.sheet,
        file=arguments.member,
        skip_ragged=arguments.skip_ragged,
        pixels=arguments.pixels,
        pictures=arguments.pictures,
        merge=not arguments.no_merge,
        rename=dict(arguments.rename),
        class_from=arguments.class_from,
        gmail_labels=tuple(arguments.gmail_label),
    )


def bundled(arguments: Namespace) -> bool:
    """Whether DATA names a bundled set, which is already read and takes no options for that."""
    name = arguments.data
    if not is_bundled(name):
        if name in BUILT_IN:
            tell(f"Reading {os.path.abspath(name)}, and not the bundled set of that name.")
        return False
    if options(arguments) != GUESS:
        tell(f"Warning: {name} is a bundled set, so the options for reading a file do not apply to it.")
    return True


def reading(arguments: Namespace) -> LoadResult:
    return read_for(arguments.data, getattr(arguments, "features", ()), options(arguments))


def guess_line(guesses: dict[str, str]) -> str:
    return "Guessed " + "; ".join(f"{name.replace('_', '-')}: {words}" for name, words in guesses.items())


def warn(warnings: tuple[str, ...]) -> None:
    for warning in warnings:
        tell(f"Warning: {warning}")


def setup(arguments: Namespace) -> Setup:
    recipe = Recipe(
        model="" if arguments.command == "train" and arguments.model == AUTO else arguments.model,
        features=tuple(arguments.features),
        settings=dict(arguments.set),
        split=arguments.split,
        split_by=arguments.split_by,
        group=arguments.group,
        time=arguments.time,
        seed=arguments.seed,
        data=arguments.data if bundled(arguments) else "",
        known_senders=tuple(arguments.known_sender),
        textbook=arguments.textbook,
        positive=arguments.positive,
        metric=arguments.metric or "",
        threshold=arguments.threshold,
    )
    dataset = bundled_set(recipe) if recipe.data else _announced(reading(arguments), arguments.json)
    if arguments.test_data:
        test = labelled_like(dataset, arguments.test_data, replace(options(arguments), file=None))
        told = len(dataset.warnings)
        dataset = with_test_part(dataset, test, recipe)
        warn(dataset.warnings[told:])
    return set_up(
        dataset, replace(recipe, costs=tuple(_cost(each, dataset.classes) for each in arguments.cost))
    )


def _cost(typed: str, classes: tuple[str, ...]) -> Cost:
    """Parse a --cost value, TRUE,PREDICTED=N, where a class's name may itself hold a comma or “=”."""
    names, _, amount = typed.rpartition("=")
    pairs = [(names[:at].strip(), names[at + 1 :].strip()) for at, mark in enumerate(names) if mark == ","]
    try:
        true, predicted = max(pairs, key=lambda pair: sum(name in classes for name in pair))
        return true, predicted, float(amount)
    except ValueError:
        raise InputError(
            f"--cost takes TRUE,PREDICTED=N, such as yes,no=5, and not {quoted(typed)}."
        ) from None


def _announced(found: LoadResult, as_json: bool) -> Dataset:
    """Print the reader's main guesses and its warnings, and return the dataset."""
    announce(found.guesses, as_json)
    warn(found.warnings)
    return found.dataset


def announce(guesses: dict[str, str], as_json: bool) -> None:
    main = ("label", "text", "class_from", "pictures")
    if chosen := {name: words for name, words in guesses.items() if name in main}:
        tell(guess_line(chosen), sys.stderr if as_json else sys.stdout)


def inputs(experiment: Experiment, arguments: Namespace) -> Inputs:
    typed = arguments.message is not None or arguments.subject or arguments.sender or arguments.recipients
    if arguments.cell and not typed:
        raise InputError("--cell goes with --message. INPUT has cells of its own.")
    if bool(typed) == (arguments.input is not None):
        raise InputError("Give either INPUT, which is a file or a folder, or --message.")
    if is_bundled(arguments.input):
        return Inputs(labelled_for(experiment, arguments.input).items, None, {})
    if not typed:
        found = inputs_for(experiment, arguments.input, options(arguments), spools=True)
        warn(found.warnings)
        return found
    layout = experiment.classifier.layout
    if layout.kind != "text":
        raise InputError(f"{arguments.file} reads {layout.kind} data, so it needs INPUT and not --message.")
    message = Message(arguments.message or "", arguments.subject, arguments.sender, arguments.recipients)
    expected, cells = expected_of(experiment), dict(arguments.cell)
    wanted = expected.layout.table_columns
    if unknown := [name for name in cells if name not in wanted]:
        own = f"Its columns are {listed(wanted, 12)}." if wanted else "It reads the text alone."
        raise InputError(f"The model has no column {listed(unknown)}. {own}")
    if not wanted:
        return Inputs(measure([message], layout.mail), None, {"text": [message.body]})
    row = dict.fromkeys(expected.layout.columns, "") | {layout.text_columns[0]: message.text} | cells
    found = inputs_from([row], expected)
    missing = [name for name in wanted if name not in cells]
    warn(
        (
            *found.warnings,
            *([f"No --cell gives {listed(missing, 12)}, so each is missing."] if missing else []),
        )
    )
    return found


def check_out(arguments: Namespace, read: Experiment | None = None, extensions: tuple[str, ...] = ()) -> None:
    """Refuse an --out path that would replace data, cannot be written, or has the wrong extension."""
    out = arguments.out
    if out is None:
        return
    check_output(out, read, *places_read(arguments), force=getattr(arguments, "force", False))
    if extensions:
        check_extension(out, extensions)
    elif not is_saved(out):
        raise InputError(f"--out {out} must end in {SUFFIX}.")
    check_writable(out)


def places_read(arguments: Namespace) -> list[str]:
    return [
        place for name in ("data", "test_data", "file", "input") if (place := getattr(arguments, name, None))
    ]
