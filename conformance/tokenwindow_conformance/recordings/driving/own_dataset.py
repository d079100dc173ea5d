"""The rows that a loader could give: those of its dataset, asked for one at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

from .loader import Loader, is_indexed, items_of
from .passes import take_pass
from .row_keys import Keys, joined

FEWEST_ITEMS = 20_000


def dataset_keys(loader: Loader, rows_given: int, or_its_batches: bool) -> Keys | None:
    """None if there is no dataset to read, or it is out of all proportion to an epoch."""
    most = max(FEWEST_ITEMS, 4 * rows_given)
    dataset = getattr(loader.thing, "dataset", None)
    try:
        loader.set_epoch(0)
        if dataset is not None and not loader.gives_items:
            rows = _items_alone(loader.thing, dataset)
        elif loader.gives_items or or_its_batches:
            rows = items_of(loader.thing)
        else:
            return None
        read = take_pass(map(loader.fields, rows), most)
    except Exception:  # a dataset need not work outside its loader
        return None
    return joined(read.batches) if read.ended else None


def _items_alone(loader: Any, dataset: Any) -> Iterator[Any]:
    sampler: Any = getattr(loader, "sampler", None)
    items: Iterable[Any] = dataset
    if type(sampler).__name__ == "SubsetRandomSampler":  # it leaves the rest out on purpose
        items = map(dataset.__getitem__, sampler.indices)
    elif is_indexed(dataset):
        items = map(dataset.__getitem__, range(len(dataset)))
    collate = getattr(loader, "collate_fn", None)
    makes_batches = getattr(loader, "batch_sampler", True) is not None
    for item in items:
        yield collate([item] if makes_batches else item) if collate else item
