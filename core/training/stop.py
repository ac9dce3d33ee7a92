"""One stop of a lesson: a note, and a state of the tab. Its model is trained again when it is entered."""

from collections.abc import Callable, Sequence

from core.base.frozen import Frozen, replace
from core.data.dataset import Dataset
from core.data.items import Items
from core.data.split import Split
from core.models.k_means import Start
from core.training.exercise import Exercise
from core.training.recipe import Recipe

View = dict[str, str | bool]
"""The state of a page's switches, lists and tables, by their keys, such as "model.view"."""
MOST_STOPS = 200


class Stop(Frozen, kw_only=True):
    note: str = ""
    recipe: Recipe
    data: Dataset | int | None = None
    """The stop's dataset, or None for the recipe's built-in set. In a file, a repeat is an index."""
    split: Split | None = None
    """The stop's split, or None to make it from the recipe."""
    step: int | None = None
    """The training step to show, or None for the finished model."""
    page: str = "Try"
    view: View = {}
    probe: Items | None = None
    new_row: dict[int, str] = {}
    """The cells typed so far, by column, of a new item that has no class yet."""
    exercise: Exercise | None = None
    beside: Recipe | None = None
    k_means: Start | None = None
    original: "Stop | None" = None
    """The stop as it was written, without its note, if a user's changes have since been kept in it."""

    @property
    def dataset(self) -> Dataset | None:
        assert not isinstance(self.data, int)
        return self.data

    def as_written(self) -> "Stop":
        return replace(self.original, note=self.note) if self.original else self


def with_originals(stops: Sequence[Stop]) -> list[Stop]:
    """List the stops, each followed by its original version if a user has changed it."""
    return [each for stop in stops for each in (stop, stop.original) if each]


def shared(stops: Sequence[Stop], own: Dataset) -> tuple[Stop, ...]:
    """Deduplicate the stops' datasets for saving. A repeat becomes an index, where 0 stands for `own`."""
    places = {id(own): 0}

    def share(data: Dataset | int) -> Dataset | int:
        if id(data) in places:
            return places[id(data)]
        places[id(data)] = len(places)
        return data

    return tuple(_with_data(stop, share) for stop in stops)


def resolved(stops: Sequence[Stop], own: Dataset) -> tuple[Stop, ...]:
    """Replace the dataset indices in saved stops by the datasets themselves, undoing `shared`."""
    datasets = [own]

    def resolve(data: Dataset | int) -> Dataset:
        if isinstance(data, Dataset):
            datasets.append(data)
            return data
        if not 0 <= data < len(datasets):
            raise ValueError("a stop names data that the file does not hold")
        return datasets[data]

    return tuple(_with_data(stop, resolve) for stop in stops)


def _with_data(stop: Stop, convert: Callable[[Dataset | int], Dataset | int]) -> Stop:
    data = None if stop.data is None else convert(stop.data)
    return replace(stop, data=data, original=stop.original and _with_data(stop.original, convert))
