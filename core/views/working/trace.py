"""A perceptron's training, a row per example."""

import numpy as np

from core.base.frozen import Array, dense
from core.base.progress import report
from core.base.worksheet import Section, short
from core.models.linear.perceptron import Perceptron, update
from core.training.frame import Frame
from core.views.working.linear import conventions

MOST_ROWS = 1000
_WIDEST = 12  # a longer vector is not written out


def trace(frame: Frame, model: Perceptron) -> list[Section]:
    """Up to the frame's step, replayed through the model's own rule."""
    examples, classes = frame.setup.examples, frame.classifier.classes
    start = max(model.step - MOST_ROWS, 0)
    earlier = frame.setup.untrained()
    for stop in (*range(10_000, start, 10_000), start):
        report("Replaying", stop / max(start, 1))
        earlier = earlier.learn(examples, stop)
    assert isinstance(earlier, Perceptron)
    weights, narrow = earlier.weights.copy(), len(examples.schema) <= _WIDEST
    vectors = (["w"] if model.binary else [f"w of {label}" for label in classes]) if narrow else []

    def state() -> list[str]:
        return [_vector(model.written(row)) for row in weights] if narrow else []

    header = ["step", "pass", "row", *(["f(x)"] if narrow else []), "z", "ŷ", "y*", "update", *vectors]
    rows = [["start", *[""] * (len(header) - len(vectors) - 1), *state()]]
    for step in range(start, model.step):
        example = examples.at(step)
        f = np.append(dense(examples.x[example : example + 1])[0], 1)
        z, truth = weights @ f, int(examples.y[example])
        moves = update(weights, examples, example, model.settings)
        guess = truth if not moves else 1 - truth if model.binary else moves[1][0]
        changes = [_move("w" if model.binary else f"w of {classes[row]}", amount) for row, amount in moves]
        place = (step + 1, step // len(examples) + 1, frame.setup.example_rows[example] + 1)
        rows.append(
            [
                *map(str, place),
                *([_vector(model.written(f))] if narrow else []),
                short(z[0]) if model.binary else _vector(z),
                classes[guess],
                classes[truth],
                ", ".join(changes) or "none",
                *state(),
            ]
        )
    averaged = model.predicting_weights() if narrow and model.settings["averaged"] else ()
    lines = [
        (f"mean {name} = {_vector(model.written(w))}",) for name, w in zip(vectors, averaged, strict=False)
    ]
    updated = {i for i, row in enumerate(rows) if i and row[header.index("update")] != "none"}
    return [Section("Perceptron trace", header, rows, lines, _notes(frame, model, start, narrow), updated)]


def _notes(frame: Frame, model: Perceptron, start: int, narrow: bool) -> list[str]:
    setup = frame.setup
    notes = [
        f"Weights start {'as set by hand' if setup.recipe.hand_set.weights else 'at zero'}. Examples come in "
        + ("a new seeded order each pass." if setup.examples.shuffle else "the order given."),
        *conventions(frame, model),
    ]
    if narrow:
        names = (["bias"] if model.settings["bias"] else []) + list(setup.examples.schema.names)
        notes.append(f"Vectors are [{', '.join(names)}], and weights are shown after the update.")
    if model.settings["mira"]:
        notes.append("MIRA scales each update by the smallest step that gives margin 1, capped at C.")
    if start:
        notes.append(f"These are the last {MOST_ROWS:,} steps. Rewind to see earlier ones.")
    return notes


def _move(vector: str, amount: float) -> str:
    return f"{vector} {'+' if amount >= 0 else '−'} {'' if abs(amount) == 1 else short(abs(amount)) + ' '}f"


def _vector(values: Array) -> str:
    return (
        f"[{', '.join(short(round(value, 4) if abs(value) > 0.01 else value) for value in values.tolist())}]"
    )
