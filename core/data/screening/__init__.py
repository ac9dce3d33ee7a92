"""Finds the columns of a user's data that would inflate a figure or name people, and gives each its role.

Every rule acts on evidence in the data. One that fires on an ordinary table is as bad as one that misses.
"""

from collections.abc import Collection

from core.base.frozen import replace
from core.base.progress import report
from core.data.dataset import Dataset
from core.data.screening.groups import find_groups
from core.data.screening.individuals import find_individuals
from core.data.screening.leaks import find_leaks
from core.data.screening.times import find_time


def screened(dataset: Dataset, named: Collection[str] = ()) -> Dataset:
    """Detect personal, group, leaking and time columns, and give them roles. `named` ones stay features."""
    for find in (find_individuals, find_groups, find_leaks, find_time):
        report("Checking the columns")
        roles = find(dataset)
        kept = {name: replace(role, restored=True) for name, role in roles.items() if name in named}
        dataset = dataset.with_roles(roles | kept)
    return dataset
