"""No shared output holds a name or a number that only one item has. Each test searches the bytes written."""

import csv
import random
import re
import runpy
import zipfile

import pytest

import core
from core.base.frozen import replace
from core.data.dataset import Dataset
from core.data.items import Message
from core.data.split import Part
from core.editing.teaching import taught
from core.features.extractor import GROUPS
from core.features.text.counting import measure
from core.files.exercise_sheet import exercise_page
from core.files.report import report
from core.files.run import run_page
from core.files.sharing import Output, account, shared
from core.models import MODELS
from core.models.hand_set import HandSet
from core.presenters.problems import VERDICT
from core.training.exercise import Exercise
from core.training.experiment import Experiment, train
from core.training.preparation import prepare
from core.training.recipe import Recipe
from core.training.timeline import fit

WORDS = {"spam": "win free cash prize claim call now", "ham": "lunch today meeting notes thanks call now"}


def secret(row):
    return "zq" + "".join("bcdfghjklm"[int(digit)] for digit in f"{row:03}") + "ley"


SECRETS = re.compile(r"zq[b-m]{3}ley|7700900\d{3}", re.IGNORECASE)


def loaded(folder, header, rows, **options):
    with (path := folder / "data.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return core.load(path, **options)


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    """Every message has a name and a phone number of its own, so it does not matter which are explained."""
    draw, labels = random.Random(0), ["spam", "ham"] * 20
    texts = [" ".join(draw.sample(WORDS[label].split(), 4)) for label in labels]
    rows = [(f"{texts[n]} {secret(n).title()} 07700900{n:03}", labels[n]) for n in range(40)]
    return loaded(tmp_path_factory.mktemp("messages"), ("text", "label"), rows)


@pytest.fixture(scope="module")
def patients(tmp_path_factory):
    """`patient` names people. `village` does not, but most of its values belong to one row."""
    rows = [
        (
            f"Anna {secret(n).title()}",
            f"+447700900{n:03}",
            secret(100 + n) if n % 3 else "Leeds",
            f"see {secret(200)}" if n == 4 else 30 + 25 * (n % 2) + n,
            36.5 + n % 5 / 2,
            ("well", "ill")[n % 2],
        )
        for n in range(18)
    ]
    header = ("patient", "phone", "village", "age", "fever", "outcome")
    return loaded(tmp_path_factory.mktemp("patients"), header, rows)


def outputs(experiment, folder, pages=True, **options):
    """The text of every output that this model has, by its name."""
    core.export_model(experiment, folder / "m.perceptory", **options)
    with zipfile.ZipFile(folder / "m.perceptory") as zipped:
        found = {"model": b"".join(map(zipped.read, zipped.namelist())).decode("latin-1")}
    for name in ("m.py", "m.sql"):
        try:
            core.export(experiment, folder / name, **options)
        except core.InputError as refusal:
            assert re.search("cannot be written|SQL", str(refusal))
        else:
            found[name] = (folder / name).read_text("utf-8")
    if pages:
        found |= {"report": report(experiment, **options), "run": run_page(experiment, [], **options)}
    return found


def leaking(written):
    return {name for name, text in written.items() if SECRETS.search(text)}


@pytest.mark.parametrize("split", [(60, 20, 20), (100, 0, 0)])
def test_no_output_of_a_text_model_holds_a_name_or_a_number(messages, split, tmp_path):
    written = outputs(core.train(messages, model="perceptron", split=split), tmp_path)
    assert written.keys() == {"model", "m.py", "report", "run"} and not leaking(written)
    assert all(re.search("prize|lunch|cash|notes", text) for text in written.values())


@pytest.mark.parametrize("split", [(60, 20, 20), (100, 0, 0)])
def test_no_output_of_a_table_model_holds_a_name_or_a_lone_category(patients, split, tmp_path):
    written = outputs(core.train(patients, model="perceptron", split=split), tmp_path)
    assert written.keys() == {"model", "m.py", "m.sql", "report", "run"} and not leaking(written)
    assert "Leeds" in written["model"]


@pytest.mark.parametrize("data", ["messages", "patients"])
def test_asking_for_them_keeps_them_in_every_output(data, request, tmp_path):
    experiment = core.train(request.getfixturevalue(data), model="perceptron", split=(100, 0, 0))
    written = outputs(experiment, tmp_path, keep_rare=True)
    assert leaking(written) == written.keys()
    told = account(experiment, Output.MODEL, keep_rare=True)
    assert "could name a person" in told.holds[0] and not told.left_out


@pytest.mark.parametrize("data", ["messages", "patients"])
@pytest.mark.parametrize("model", MODELS)
def test_no_model_gives_them_away(model, data, request, tmp_path):
    experiment = core.train(request.getfixturevalue(data), model=model)
    written = outputs(experiment, tmp_path, pages=False) | {"report": report(experiment)}
    assert not leaking(written)


@pytest.mark.parametrize("name", [name for name, group in GROUPS.items() if hasattr(group, "vocabulary")])
def test_every_shared_term_is_held_by_two_training_texts(messages, name):
    experiment = core.train(messages, model="logistic", features=[name], settings={"min-documents": 1})
    texts = messages.items.take(experiment.split.rows(Part.TRAIN))
    (own,), (kept,) = (
        each.classifier.extractor.groups for each in (experiment, shared(experiment).experiment)
    )
    holders = (own.counts(texts).toarray() > 0).sum(axis=0)
    assert kept.vocabulary == tuple(term for term, n in zip(own.vocabulary, holders, strict=True) if n > 1)
    assert 0 < len(kept.vocabulary) < len(own.vocabulary) + (name == "spelling")  # which fits no lone run


def test_the_figure_given_is_that_of_the_file(tmp_path):
    """Each validation text is told by a word that one training text has, so the export must score worse."""
    rows = [(f"{secret(n // 2)} filler{n} the note", "ab"[n // 2 % 2]) for n in range(120)]
    data = loaded(tmp_path, ("text", "label"), rows)
    experiment = core.train(data, model="naive-bayes", features=["counts"])
    told = core.export(experiment, tmp_path / "m.py")[-1]
    predict = runpy.run_path(str(tmp_path / "m.py"))["predict"]
    held_out = [rows[row] for row in experiment.split.rows(Part.VALIDATION)]
    right = sum(predict(text)["label"] == label for text, label in held_out) / len(held_out)
    own = core.evaluate(experiment).accuracy
    assert right < own and f"validation accuracy is {right:.1%}, against {own:.1%} with them" in told
    trained = [word for row in experiment.split.rows(Part.TRAIN) for word in rows[row][0].split()]
    assert f"Left out: {sum(trained.count(word) == 1 for word in trained)} words" in told


def test_the_report_gives_the_experiments_own_figures(messages):
    experiment = core.train(messages, model="naive-bayes")
    by_default, with_rare = (report(experiment, keep_rare=keep) for keep in (False, True))
    figures = re.compile(r"<h2>Accuracy.*?</table>|<h2>Validation.*", re.DOTALL)
    assert figures.findall(by_default) == figures.findall(with_rare) != []
    assert "withheld" in by_default and "withheld" not in with_rare


def test_a_model_with_nothing_rare_is_shared_as_it_is(tmp_path):
    rows = [(("red", "blue")[n % 2], n % 7, "ab"[n % 3 == 0]) for n in range(30)]
    experiment = core.train(loaded(tmp_path, ("colour", "size", "label"), rows))
    assert shared(experiment).experiment.classifier is experiment.classifier
    assert not account(experiment, Output.PYTHON).left_out


def test_textbook_work_keeps_them_and_says_so(messages, tmp_path):
    told = core.export(train(messages, Recipe(textbook=True)), tmp_path / "m.py")
    assert SECRETS.search((tmp_path / "m.py").read_text("utf-8")) and "could name a person" in told[0]


def test_copies_of_a_message_count_as_one(tmp_path):
    rows = [(f"{WORDS[label]} {n}", label) for n, label in enumerate(["spam", "ham"] * 5)]
    data = loaded(tmp_path, ("text", "label"), rows + [(f"call {secret(1)} about lunch", "ham")] * 3)
    assert not leaking(outputs(core.train(data, split=(100, 0, 0)), tmp_path, pages=False))


@pytest.mark.parametrize(
    "quotation",
    [
        "> the door code for\n> {name} is 07700900001 until Friday",
        "-----Original Message-----\nThe door code for {name}\nis 07700900001 until Friday.",
    ],
)
@pytest.mark.parametrize("place", [0, 11], ids=["reply first", "reply last"])
def test_a_reply_that_quotes_a_message_does_not_make_its_words_common(quotation, place, tmp_path):
    labels = ["spam", "ham"] * 5 + ["ham", "ham"]
    mail = [Message(" ".join(random.Random(n).sample(WORDS[labels[n]].split(), 4))) for n in range(10)]
    mail.append(Message(f"The door code for {secret(1)} is 07700900001 until Friday. Biscuits!", secret(2)))
    own_words = "Lovely, I shall bring biscuits and let everybody else on our floor know about it later"
    mail.insert(place, Message(f"{own_words}\n{quotation.format(name=secret(1))}", f"RE: {secret(2)}"))
    labels.insert(place, labels.pop())
    experiment = core.train(Dataset.of("", measure(mail), labels), split=(100, 0, 0))
    assert leaking(outputs(experiment, tmp_path, pages=False, keep_rare=True))
    written = outputs(experiment, tmp_path)
    assert not leaking(written) and "biscuits" in written["model"]
    assert "(quotations aside)" in account(experiment, Output.MODEL).left_out


@pytest.mark.parametrize(
    "introduction",
    [
        "On Monday, {name} wrote:\nGood news",
        "On Monday 4 May at 10:00, {name} <\n{name}@example.com> wrote:\n\n> Good news",
        "Am Montag schrieb {name}:\r\n\r\n> Good news",
        "-----Original Message-----\nFrom: {name}\nSent: Monday\nTo: Office\n\nGood news",
        "> > From: Office\n> > Cc: {name}\n> > Good news",
    ],
)
def test_nor_does_the_line_in_which_a_mail_program_names_whom_it_quotes(introduction, tmp_path):
    labels = ["spam", "ham"] * 5 + ["ham"] * 3
    mail = [Message(" ".join(random.Random(n).sample(WORDS[labels[n]].split(), 4))) for n in range(10)]
    mail.append(Message(f"Good news, says {secret(1)}"))
    mail.append(Message(f"Lovely biscuits\n\n{introduction.format(name=secret(1))}"))
    mail.append(Message("Biscuits, you say?\nOffice wrote:\nCome along"))
    experiment = core.train(Dataset.of("", measure(mail), labels), split=(100, 0, 0))
    assert leaking(outputs(experiment, tmp_path, pages=False, keep_rare=True))
    written = outputs(experiment, tmp_path, pages=False)
    assert not leaking(written) and "biscuits" in written["model"]
    assert ("wrote" in written["model"]) == ("wrote" in introduction)


def test_the_messages_of_one_customer_count_as_one(tmp_path):
    labels = ["spam", "ham"] * 20
    rows = [(f"C{n // 4}", f"{WORDS[labels[n]]} {n} from {secret(n // 4)}", labels[n]) for n in range(40)]
    experiment = core.train(loaded(tmp_path, ("customer_id", "text", "label"), rows))
    assert not leaking(outputs(experiment, tmp_path, pages=False))
    assert "only one customer" in account(experiment, Output.MODEL).left_out


def test_so_do_the_rows_of_a_group_that_the_user_names_in_every_spelling(tmp_path):
    villages = [(secret(n // 6), secret(n // 6).upper())[n % 2] if n < 30 else "Leeds" for n in range(60)]
    rows = [(secret(100 + n // 6), villages[n], n % 7, "ab"[n % 2]) for n in range(60)]
    experiment = core.train(loaded(tmp_path, ("lot", "village", "size", "label"), rows), group="lot")
    assert not leaking(outputs(experiment, tmp_path))
    assert core.predict(core.open_saved(tmp_path / "m.perceptory"), [{"village": "Leeds", "size": 1}])
    assert "m.sql" in leaking(outputs(experiment, tmp_path, pages=False, keep_rare=True))


@pytest.mark.parametrize("model", ["naive-bayes", "logistic", "tree", "knn"])
def test_a_model_whose_every_word_or_category_is_rare_is_still_shared(model, tmp_path):
    for cell in ("{0} {0}a {0}b {0}c {0}d {0}e", "{0}"):
        rows = [(cell.format(secret(n)), "ab"[n % 2]) for n in range(10)]
        experiment = core.train(loaded(tmp_path, ("about", "label"), rows), model=model)
        assert not leaking(outputs(experiment, tmp_path))


def test_the_account_says_so_if_no_word_is_left(tmp_path):
    experiment = core.train(core.from_items(["free money", "lunch today"], "ab"), features=["counts"])
    assert "every item the same class" in core.export(experiment, tmp_path / "m.py")[-1]


def test_a_word_with_a_weight_set_by_hand_stays(messages):
    hand_set = HandSet(weights={"spam": {secret(0): 5.0}})
    recipe = Recipe(model="perceptron", features=("counts",), split=(100, 0, 0), hand_set=hand_set)
    (words,) = shared(train(messages, recipe)).experiment.classifier.extractor.groups
    assert list(filter(SECRETS.search, words.vocabulary)) == [secret(0)]


def test_a_report_names_no_file_of_a_folder(tmp_path):
    for n, label in enumerate(["spam", "ham"] * 5):
        (tmp_path / label).mkdir(exist_ok=True)
        (tmp_path / label / f"{n}.txt").write_text(f"{WORDS[label]} {n}")
    (tmp_path / "ham" / f"{secret(1)}.pdf").write_bytes(b"%PDF-1.4\0\0")
    experiment = core.train(core.load(tmp_path))
    assert SECRETS.search(report(experiment, keep_rare=True))
    assert "Skipped 1 item" in (page := report(experiment)) and not SECRETS.search(page)


def test_an_exercise_lists_its_rows_without_the_left_out_columns(patients):
    experiment = core.train(patients, model="naive-bayes")
    item = patients.items.take(experiment.split.rows(Part.VALIDATION)[:1])
    page = exercise_page(replace(experiment, exercise=Exercise(asks=VERDICT, item=item)), True)
    assert "Leeds" in page and "Anna" not in page and "7700900" not in page


@pytest.mark.parametrize("split", [(60, 20, 20), (100, 0, 0)])
def test_the_default_for_texts_names_no_rare_word_by_its_letters(messages, split, tmp_path):
    experiment = core.train(messages, split=split)
    written = outputs(experiment, tmp_path)
    assert not leaking(written) and "(a rare word)" in written["report"]
    assert SECRETS.search(report(experiment, keep_rare=True))


def test_letter_runs_that_only_copies_of_one_text_hold_are_left_out(tmp_path):
    rows = [("call Xylqvist now", "spam")] * 3 + [(f"call me at {n} now", "ham") for n in range(5)]
    experiment = core.train(loaded(tmp_path, ("text", "label"), rows), split=(100, 0, 0))
    assert "ylqv" in outputs(experiment, tmp_path, pages=False, keep_rare=True)["m.py"]
    assert not any("ylqv" in text for text in outputs(experiment, tmp_path).values())


@pytest.mark.parametrize("name", ["mail", "spam"])
def test_a_message_taught_on_bundled_mail_keeps_its_rare_words_to_itself(name, tmp_path):
    plain = core.train(name)
    assert shared(plain).experiment is plain
    message = measure([Message(f"Lunch with {secret(1)} on 07700900123", sender="a@example.com")], mail=True)
    lesson = taught(plain.dataset, plain.split, message, "safe", None)
    setup = prepare(lesson.dataset, lesson.split, plain.recipe)
    experiment = Experiment.of(setup, fit(setup))
    assert not leaking(outputs(experiment, tmp_path, pages=False))
    own, kept = (
        set(e.classifier.extractor.schema.names) for e in (experiment, shared(experiment).experiment)
    )
    assert own - kept == {secret(1), "07700900123"}
    assert account(experiment, Output.MODEL).left_out.startswith("Left out: 2 ")
