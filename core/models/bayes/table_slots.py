"""The prior and the tables of Naive Bayes, as a sheet to fill in by hand."""

from core.features.group import FeatureType
from core.models.examples import Examples
from core.models.hand_set import HandSet, Slot, Slots, from_entries, slots_of

_HOW_TO_SET = (
    "Type a decimal, a fraction or a percentage. Each table must sum to 1, and one blank in it takes the "
    "rest. A table left blank is counted from the data."
)


def table_slots(examples: Examples, likelihood: str, hand_set: HandSet) -> Slots:
    schema, rows = examples.schema, [Slot("prior")]
    for j, (name, own) in enumerate(zip(schema.names, schema.types.tolist(), strict=True)):
        if j in schema.levels or likelihood == "categorical":
            rows += [Slot("categorical", name, v) for v in schema.levels.get(j, ("absent", "present"))]
        elif likelihood == "gaussian" or (likelihood == "auto" and own == FeatureType.REAL):
            rows += [Slot("gaussian", name, "mean"), Slot("gaussian", name, "variance")]
        elif likelihood == "bernoulli" or (likelihood == "auto" and own == FeatureType.BINARY):
            rows.append(Slot("bernoulli", name))
        else:
            rows.append(Slot("multinomial", name))
    return slots_of(hand_set, rows, examples.classes, _HOW_TO_SET)


def unbroken(sheet: Slots, hand_set: HandSet) -> tuple[HandSet, str]:
    """What is set, less any table that new classes, values or words have broken, and a warning if any has."""
    if not (faults := list(sheet.faults(sheet.entries))):
        return hand_set, ""
    broken = {place for _, places in faults for place in places}
    return from_entries({place: value for place, value in sheet.entries.items() if place not in broken}), (
        "What was set by hand no longer fits in full, so some of it is counted from the data instead. "
        f"{faults[0][0]} Mend it under Model ▸ Set by hand."
    )
