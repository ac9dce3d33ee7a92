"""One function for each command."""

import dataclasses
from argparse import Namespace
from collections.abc import Iterator

import msgspec
import numpy as np

from core.base.errors import InputError
from core.base.formatting import counted, listed
from core.base.frozen import replace
from core.cli import loading, printing
from core.cli.terminal import Result, table, tell
from core.data.split import Part
from core.encoders import catalogue, store
from core.encoders.installing import install
from core.evaluation import looks, scoring
from core.files.atomic import write_text
from core.files.export import write_export
from core.files.lookup import labelled_for
from core.files.marks import Marker
from core.files.overwriting import guarded
from core.files.predictions import Predictions
from core.files.report import report as page
from core.files.sharing import Account, Output, account
from core.files.storage import export_model, is_saved, open_saved, save
from core.readers.log import Skipped
from core.selection import comparison, tuning
from core.selection.comparison import AUTO, search
from core.selection.crosschecks import without_strong_columns
from core.selection.importance import by_importance, importances
from core.selection.review import findings
from core.training.experiment import Experiment, built_in
from core.training.metrics import ACCURACY
from core.training.preparation import Setup, prepare
from core.training.recipe import Recipe
from core.training.refitting import can_refit, refit_note, refitted
from core.training.timeline import fit
from core.views.reasons import against_average
from core.views.split import split_sentences
from core.views.text.meanings import meaning_offer, nearest_texts


def inspect(arguments: Namespace) -> Result:
    if is_saved(arguments.data):
        return _inspect_saved(open_saved(arguments.data))
    found = None if loading.bundled(arguments) else loading.reading(arguments)
    dataset = found.dataset if found else built_in(Recipe(data=arguments.data))
    guesses, skipped = found.guesses if found else {}, list[Skipped]()
    if found and arguments.skipped:
        skipped = [*found.skipped, *(Skipped(where, "no label") for where in found.unlabelled)]

    def lines() -> Iterator[str]:
        yield from printing.dataset_lines(dataset)
        if guesses:
            yield f"\n{loading.guess_line(guesses)}"
        if skipped:
            yield ""
            yield from table(("skipped", "why", "class"), map(msgspec.structs.astuple, skipped), (0, 1, 2))

    if arguments.json:
        loading.announce(guesses, as_json=True)
    extra = {"skipped": msgspec.to_builtins(skipped)} if arguments.skipped else {}
    return Result(lambda: printing.dataset_value(dataset) | extra, lines)


def _inspect_saved(saved: Experiment) -> Result:
    def lines() -> Iterator[str]:
        yield f"{printing.recipe_line(saved.recipe)}\n{_deciding_line(saved)}\n"
        if saved.exported:
            yield f"An exported model of {saved.dataset.name}. It holds:"
            yield from (f"- {part}" for part in account(saved, Output.MODEL).holds)
        else:
            yield from printing.dataset_lines(saved.dataset)
            if note := looks.exposure(saved).note:
                yield f"\n{note} {looks.WINDOW_ONLY}"
        if saved.note:
            yield f"\nNote: {saved.note}"

    about = printing.recipe_value(saved.recipe) | printing.deciding_value(saved)
    return Result(lambda: printing.dataset_value(saved.dataset) | about | {"exported": saved.exported}, lines)


def train(arguments: Namespace) -> Result:
    loading.check_out(arguments)
    setup = loading.setup(arguments)
    searched = search(setup, bool(arguments.features)) if arguments.model == AUTO else None
    setup = searched.setup if searched else setup
    experiment = Experiment.of(setup, searched.classifier.model if searched else fit(setup))
    if searched and arguments.json:
        tell(f"Chose {printing.recipe_line(experiment.recipe)}")
    parts = {
        name: scoring.evaluate_sample(setup, experiment.classifier, sample)
        for name, sample in (("train", setup.train), ("validation", setup.validation))
    }
    if second := without_strong_columns(setup, parts["validation"].metrics.accuracy):
        parts["validation"] = dataclasses.replace(
            parts["validation"], notes=(*parts["validation"].notes, second)
        )
    saved = _keep(experiment, arguments)

    def lines() -> Iterator[str]:
        yield ("Chose " if searched else "") + printing.recipe_line(experiment.recipe)
        model = experiment.classifier.model
        yield from filter(
            None, (setup.extractor.narrowing, setup.chosen_note, setup.presenter(model).outcome())
        )
        yield from (" ".join(split_sentences(setup.dataset, setup.split)), _deciding_line(experiment), "")
        yield from printing.accuracy_lines(parts)
        yield from printing.remarks(parts["validation"].warnings)
        if offer := meaning_offer(setup):
            yield f"\n{offer} Try --features meaning."
        if experiment.recipe.features == ("colours",):
            yield f"\n{_photo_offer()}"
        yield from ("", *saved)

    chosen = printing.recipe_value(experiment.recipe) | printing.deciding_value(experiment)
    chosen |= printing.split_value(experiment)
    return Result(
        lambda: {name: printing.evaluation_value(part) for name, part in parts.items()} | chosen, lines
    )


def _photo_offer() -> str:
    encoder = catalogue.ENCODERS["photo"]
    get = f"Get it ({encoder.megabytes}) with “perceptory encoders --get photo”, and train again."
    how = "Try --features photo." if store.is_usable(encoder) else get
    return f"It sees only colours and edges. With the encoder, a few photographs teach it far more. {how}"


def _deciding_line(experiment: Experiment) -> str:
    return printing.deciding_line(
        experiment.recipe, experiment.classifier.classes, experiment.classifier.rule
    )


def _keep(experiment: Experiment, arguments: Namespace) -> list[str]:
    experiment = replace(experiment, note=arguments.note)
    if not arguments.without_items:
        save(experiment, arguments.out, force=arguments.force)
        return [f"Saved {arguments.out}."]
    export_model(experiment, arguments.out, force=arguments.force, keep_rare=arguments.keep_rare)
    revealed = account(experiment, Output.MODEL, arguments.keep_rare)
    return _notice(f"Exported {arguments.out} without its items. It still holds:", revealed, arguments)


def _notice(heading: str, revealed: Account, arguments: Namespace) -> list[str]:
    """The lines that say what a shared file reveals. With --json, they go to standard error at once."""
    lines = [heading, *(f"- {sentence}" for sentence in revealed.holds)]
    if revealed.left_out:
        lines.append(f"{revealed.left_out} To share them too, give --keep-rare.")
    if arguments.json:
        tell("\n".join(lines))
    return lines


def evaluate(arguments: Namespace) -> Result:
    if arguments.test and arguments.data:
        raise InputError("Give either DATA or --test: each chooses what the model is scored on.")
    experiment = open_saved(arguments.file)
    if arguments.data:
        loading.bundled(arguments)
        other = labelled_for(experiment, arguments.data, loading.options(arguments))
        loading.warn(other.warnings)
        name, found = other.name, scoring.evaluate_other(experiment, other)
    else:
        name = "test" if arguments.test else "validation"
        found = scoring.evaluate(experiment, Part[name.upper()])
        if not len(found):
            lack = "is an exported model, with no items" if experiment.exported else f"has no {name} items"
            raise InputError(f"{arguments.file} {lack}. Give labelled DATA to score it on.")
    sealed = {"looks": looks.note_outside_window(experiment)} if arguments.test else {}

    def lines() -> Iterator[str]:
        yield from (_deciding_line(experiment), "")
        yield from (*printing.accuracy_lines({name: found}), "", *printing.class_lines(found.metrics))
        yield from printing.remarks(found.warnings)
        yield from (f"\n{note}" for note in sealed.values())

    return Result(lambda: (printing.evaluation_value(found) or {}) | sealed, lines)


def predict(arguments: Namespace) -> Result:
    experiment = open_saved(arguments.file)
    loading.check_out(arguments, experiment, (".csv", ".tsv", ".txt"))
    if (arguments.columns or arguments.unsure) and not arguments.out:
        loading.warn(("--columns and --unsure apply only to the file that --out writes.",))
    experiment = _put_to_use(experiment, arguments)
    predictions = Predictions.of(experiment.classifier, loading.inputs(experiment, arguments))
    if arguments.top is not None:
        predictions = predictions.top(arguments.top)
    if arguments.out:
        with guarded(arguments.out, experiment, *loading.places_read(arguments)):
            predictions.write_csv(arguments.out, arguments.reasons, arguments.columns, arguments.unsure)

    def lines() -> Iterator[str]:
        if arguments.out:
            yield f"Wrote {arguments.out}: {predictions.summary()}."
        else:
            yield from printing.prediction_lines(predictions, arguments.reasons)

    return Result(lambda: printing.predictions_value(predictions), lines)


def _put_to_use(saved: Experiment, arguments: Namespace) -> Experiment:
    if not arguments.refit:
        if saved.split.kind == "time" and can_refit(saved) and not saved.exported:
            tell("This model has not learnt from your latest rows, which were held out. --refit adds them.")
        return saved
    experiment = refitted(saved)
    tell(refit_note(experiment))
    return experiment


def explain(arguments: Namespace) -> Result:
    experiment = open_saved(arguments.file)
    items = loading.inputs(experiment, arguments).items
    if not 1 <= arguments.item <= len(items):
        raise InputError(f"There is no item {arguments.item}: the input has {counted(len(items), 'item')}.")
    explanation = experiment.classifier.explain(items, arguments.item - 1)
    explanation = experiment.classifier.with_photos_named(explanation)
    noun = "word" if items.kind == "text" and not items.table.columns else "feature"
    reasons = against_average(experiment.classifier, items, arguments.item - 1)
    nearest = nearest_texts(experiment.classifier, items.take(np.array([arguments.item - 1])))
    return Result(
        lambda: printing.explanation_value(explanation, reasons) | printing.nearest_value(nearest),
        lambda: [
            *printing.explanation_lines(explanation, reasons, noun, arguments.terms),
            *printing.nearest_lines(nearest),
        ],
    )


def tune(arguments: Namespace) -> Result:
    loading.check_out(arguments)
    setup, name = loading.setup(arguments), arguments.over
    trials = list(tuning.sweep(setup, name, arguments.values, arguments.folds))
    metric = setup.recipe.chosen_metric
    best = tuning.best(trials, setup.settings[name], metric)
    saved = (
        _keep(_retrained(setup, setup.recipe.with_settings({name: best.value})), arguments)
        if arguments.out
        else []
    )

    def lines() -> Iterator[str]:
        yield from (
            *printing.scope_lines(setup),
            printing.deciding_line(setup.recipe, setup.dataset.classes),
            "",
        )
        yield from printing.trial_lines(name, trials, best, metric)
        on = f"{arguments.folds} folds" if arguments.folds else "validation"
        figure = metric.write(best.validation) + ("" if metric is ACCURACY else f" {metric.noun}")
        yield f"\nBest on {on}: --set {name}={printing.typed(best.value)}, with {figure}."
        yield from saved

    figures = [{"value": t.value, **printing.scores_value(t, metric)} for t in trials]
    return Result(lambda: {"setting": name, "best": best.value, "trials": figures}, lines)


def _retrained(setup: Setup, recipe: Recipe) -> Experiment:
    setup = prepare(setup.dataset, setup.split, recipe, setup)
    return Experiment.of(setup, fit(setup))


def compare(arguments: Namespace) -> Result:
    setup = loading.setup(arguments)
    results = list(comparison.compare(setup, same_features=bool(arguments.features)))
    loading.warn(
        tuple(f"{r.model} was left out. {r.reason}" for r in results if isinstance(r, comparison.Unsuitable))
    )
    if arguments.json and (leak := setup.recipe.leak_warning(setup.dataset)):
        loading.warn((f"{leak}.",))
    ranking = comparison.ranked(results)
    return Result(
        lambda: [printing.row_value(row) for row in ranking],
        lambda: [
            *printing.scope_lines(setup),
            printing.deciding_line(setup.recipe, setup.dataset.classes),
            "",
            *printing.ranking_lines(ranking, setup.recipe.chosen_metric),
        ],
    )


def importance(arguments: Namespace) -> Result:
    saved = open_saved(arguments.file).judged_by(arguments.metric)
    found = by_importance(importances(saved))
    return Result(
        lambda: [each._asdict() for each in found],
        lambda: printing.importance_lines(found, saved.recipe.chosen_metric),
    )


def review(arguments: Namespace) -> Result:
    saved = open_saved(arguments.file)
    found = findings(saved, arguments.unlabelled, arguments.suspect)
    keys = ("item", "label", "verdict", "probability")
    return Result(
        lambda: [{key: getattr(each, key) for key in keys} for each in found],
        lambda: printing.finding_lines(found, saved.dataset),
    )


def export(arguments: Namespace) -> Result:
    saved = open_saved(arguments.file)
    loading.check_out(arguments, saved, (".py", ".sql"))
    saved = _put_to_use(saved, arguments)
    revealed = write_export(saved, arguments.out, arguments.table, arguments.dialect, arguments.keep_rare)
    lines = _notice(f"Wrote {arguments.out}. It holds:", revealed, arguments)
    return Result(lambda: {"out": arguments.out}, lambda: lines)


def mark(arguments: Namespace) -> Result:
    marks = Marker(arguments.assignment, arguments.folder).mark(arguments.out)
    for file, reason in marks.skipped.items():
        tell(f"Not marked: {file}: {reason}")

    def lines() -> Iterator[str]:
        yield marks.summary()
        if arguments.out:
            yield f"Wrote {arguments.out}."
        else:
            yield from table(marks.columns[:-2], (cells[:-2] for cells in marks.table()[1:]), (0, 1))
        for heading, mistakes in marks.common_mistakes().items():
            yield from ("", heading, *(f"  {line}" for line in mistakes))

    return Result(lambda: marks.rows, lines)


def encoders(arguments: Namespace) -> Result:
    if arguments.source is not None and arguments.get is None:
        raise InputError(f"--from needs --get, to say which encoder to copy: {listed(catalogue.ENCODERS)}.")
    if arguments.get is not None:
        encoder = catalogue.named(arguments.get)
        if arguments.source is None and not store.is_intact(encoder) and not store.library_advice():
            tell(f"Downloading {encoder.megabytes} from {encoder.source}, under {encoder.licence}.")
        install(encoder, arguments.source)
    if arguments.remove is not None:
        store.remove(catalogue.named(arguments.remove))
    found = store.listing()

    def lines() -> Iterator[str]:
        rows = (
            (each.name, store.state_of(each, about["installed"]), each.megabytes, each.licence, each.source)
            for each, about in zip(catalogue.ENCODERS.values(), found, strict=True)
        )
        yield from table(("encoder", "state", "size", "licence", "source"), rows, (0, 1, 3, 4))
        yield f"\nEncoders are kept in {store.root()}."
        yield from filter(None, [store.library_advice(*catalogue.ENCODERS.values())])
        for name in (about["name"] for about in found if not about["installed"]):
            yield f"To use --features {name}, first run: perceptory encoders --get {name}"

    return Result(lambda: found, lines)


def report(arguments: Namespace) -> Result:
    experiment = open_saved(arguments.file)
    loading.check_out(arguments, experiment, (".html", ".htm"))
    with guarded(arguments.out, experiment):
        write_text(arguments.out, page(experiment, keep_rare=arguments.keep_rare))
    revealed = account(experiment, Output.REPORT, arguments.keep_rare)
    lines = _notice(f"Wrote {arguments.out}. It holds:", revealed, arguments)
    return Result(lambda: {"out": arguments.out}, lambda: lines)
