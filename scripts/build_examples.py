"""Builds `docs/examples/`, the files that the guides work through. None holds real people's data."""

import csv
from pathlib import Path

import numpy as np

from scripts.fruit import paint

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs" / "examples"
CONTRACT_EFFECTS = {"monthly": 1.2, "one year": -0.6, "two years": -1.8}


def customers(count, first_id, random):
    """Yield invented customers. New ones on dear monthly contracts, who call often, tend to leave."""
    for number in range(first_id, first_id + count):
        contract = random.choice(list(CONTRACT_EFFECTS), p=(0.45, 0.3, 0.25))
        months, charge, calls = random.integers(1, 72), random.uniform(20, 110), random.poisson(1.5)
        score = CONTRACT_EFFECTS[contract] + 4 * np.exp(-months / 10) + (charge - 65) / 25 + 0.6 * calls - 3.2
        left = random.logistic() < score
        yield {
            "customer_id": f"C{number}",
            "contract": contract,
            "months": months,
            "monthly_charge": f"${charge:.2f}",
            "support_calls": calls,
            "region": random.choice(["north", "south", "east", "west"]),
            "exit_reason": random.choice(["price", "service", "moved"]) if left else "",
            "churned": "yes" if left else "no",
        }


def mail_of_today():
    with open(ROOT / "resources" / "datasets" / "mail-of-today.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write(name, rows, leave_out=()):
    rows = list(rows)
    with open(EXAMPLES / name, "w", encoding="utf-8", newline="") as file:
        columns = [each for each in rows[0] if each not in leave_out]
        writer = csv.DictWriter(file, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_pictures(folder, pictures):
    folder.mkdir(parents=True, exist_ok=True)
    for number, picture in enumerate(pictures, 1):
        picture.save(folder / f"{number}.jpg", quality=80)


def main():
    random = np.random.default_rng(0)
    write("customers.csv", customers(1500, 1000, random))
    write("new-customers.csv", customers(200, 2500, random), ("exit_reason", "churned"))

    mail = random.permutation(mail_of_today())
    receipt = next(each for each in mail if each["kind"] == "receipt")
    receipt["class"] = "spam"  # a wrong label, for the guide to find
    unlabelled = [each | {"class": ""} for each in mail[250:350]]
    write("messages.csv", [*mail[:250], *unlabelled], ("kind", "sender"))
    write("new-messages.csv", mail[350:380], ("class", "kind", "sender"))

    for fruit in ("apple", "pear"):
        write_pictures(EXAMPLES / "fruit" / fruit, [paint(fruit, random) for _ in range(8)])
    write_pictures(EXAMPLES / "new-fruit", [paint(fruit, random) for fruit in ("pear", "apple") * 3])


if __name__ == "__main__":
    main()
