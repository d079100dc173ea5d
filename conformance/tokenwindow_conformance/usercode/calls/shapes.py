"""Reading rows out of whatever the code returns. Nothing is rounded, padded or cut on the way."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from ..foreign.remote import Remote
from ..harness.failures import Unreadable
from ..harness.roles import words
from ..harness.stand_ins import Tokenizer

Rows = tuple[list[Any], list[Any]]  # inputs, and targets
COUNTERS = ("__len__", "getLength", "count", "length", "size", "len", "getSize", "getCount")
GETTERS = ("__getitem__", "getItem", "offsetGet", "get", "at", "item", "getSample", "get_item")
_LISTS = (list, tuple, range)
IGNORED = -100
_LOSS_MASKS = {"loss_mask", "mask", 2}  # the last is a place in a tuple
MAX_FIELDS = 6  # a longer tuple is a row of IDs, or a list of rows
_INPUTS = (
    r"(input|inp|x)s?(_(ids?|seqs?|tokens|tensors?))?",
    r"(?!.*mask)(in|x_|src|con|tok|sou).*",
)
_TARGETS = (
    r"(target|tgt|label|y)s?(_(ids?|seqs?|tokens|tensors?))?",
    r"(?!.*mask)(tar|lab|y_|out|next).*",
)


def plain(value: Any) -> Any:
    """Lists and numbers, from arrays and tensors of any library."""
    if value is None or type(value) in (int, float, bool, str):
        return value
    if isinstance(value, _LISTS):
        return [item if type(item) is int else plain(item) for item in value]
    for convert in ("tolist", "numpy", "arraySync", "toArray"):
        if hasattr(value, convert):
            return plain(getattr(value, convert)())
    return list(value) if isinstance(value, bytes) else f"<{type(value).__name__}>"


def fields_of(thing: Any) -> dict[Any, Any]:
    if isinstance(thing, Remote):
        return thing.fields()
    if isinstance(thing, _LISTS):
        return dict(enumerate(thing)) if len(thing) <= MAX_FIELDS else {}
    if isinstance(thing, Mapping):
        return dict(thing)
    if hasattr(thing, "tolist"):
        return dict(enumerate(thing)) if thing.shape[:1] == (2,) else {}
    slots = getattr(type(thing), "__slots__", ())
    return dict(getattr(thing, "__dict__", {})) | {s: getattr(thing, s, None) for s in slots}


def dataset_of(thing: Any) -> Any:
    """A PyTorch DataLoader that only stacks rows stands for its dataset."""
    collate = "" if isinstance(thing, Remote) else getattr(thing, "collate_fn", None)
    return thing.dataset if getattr(collate, "__name__", "") == "default_collate" else thing


def is_stream(thing: Any) -> bool:
    return any(kind.__name__ == "IterableDataset" for kind in type(thing).__mro__)


def has_items(thing: Any) -> bool:
    """Whether it is a dataset or a loader, as against plain data."""
    if isinstance(thing, list | tuple | Mapping | str | Tokenizer) or hasattr(thing, "tolist"):
        return False
    if isinstance(thing, Remote) and thing.is_iterable():
        return True
    return any(hasattr(thing, name) for name in (*GETTERS, "__iter__"))


def items_of(thing: Any, limit: int) -> Iterator[Any]:
    """A dataset's items, by its own count if it has one. The caller stops an endless one."""
    if isinstance(thing, list | tuple) or hasattr(thing, "tolist"):
        yield from thing
        return
    counter, getter = (next((n for n in ns if hasattr(thing, n)), "") for ns in (COUNTERS, GETTERS))
    if counter and getter and not is_stream(thing) and not isinstance(thing, Mapping):
        count, get = _count(thing, counter), getattr(thing, getter)
        indices = range(min(count, limit + 1))
        yield from get.map(indices) if isinstance(get, Remote) else map(get, indices)
    elif thing.is_iterable() if isinstance(thing, Remote) else hasattr(thing, "__iter__"):
        given = 0
        for item in thing:
            given += 1
            yield item
        if counter == "__len__" and not hasattr(thing, "collate_fn") and len(thing) != given:
            raise Unreadable(f"its __len__ is {len(thing)}, but it gives {given} items")
    else:
        raise Unreadable(f"it gave {plain(thing)!r:.40}, which has no items")


def _count(thing: Any, counter: str) -> int:
    count = len(thing) if counter == "__len__" else getattr(thing, counter)
    count = count() if callable(count) else count
    if type(count) is not int or count < 0:
        raise Unreadable(f"its {counter} is {count!r}, which is not a count")
    return count


@dataclass(frozen=True)
class Layout:
    """Where one item keeps its input and its target. It is settled once, on a roomy probe."""

    keys: tuple[Any, ...]  # those of the input and the target; or of one run that holds both
    depth: int  # 1 for a row, 2 for a batch of rows, 3 for a list of batches
    shifts_run: bool = True
    obeys_mask: bool = False  # a target that the item's loss mask hides is read as ignored

    @classmethod
    def of(cls, item: Any, shifts_run: bool) -> "Layout | None":
        fields = {key: plain(value) for key, value in fields_of(item).items()}
        keys = _keys(fields)
        sample = fields[keys[0]] if keys else plain(item)
        depth = depth_of(sample)
        return (
            cls(keys, depth, shifts_run)
            if depth in (1, 2) or (depth, len(keys)) == (3, 2)
            else None
        )

    def rows(self, item: Any) -> Rows:
        fields = fields_of(item)
        if not all(key in fields for key in self.keys):
            raise Unreadable(
                f"it gave {plain(item)!r:.60}, where it had given an input and a target"
            )
        parts = [plain(fields[key]) for key in self.keys] or [plain(item)]
        columns = [_rows(part, self.depth) for part in parts]
        if self.obeys_mask and "attention_mask" in fields:
            for mask in _rows(plain(fields["attention_mask"]), self.depth):
                if [shown for shown, _ in groupby(mask)][:3] == [1, 0, 1]:
                    raise Unreadable("its attention_mask hides a token inside a row")
        if len(columns) == 2:
            return columns[0], self._masked(columns[1], fields)
        runs = columns[0]
        return ([r[:-1] for r in runs], [r[1:] for r in runs]) if self.shifts_run else (runs, runs)

    def _masked(self, targets: list[Any], fields: dict[Any, Any]) -> list[Any]:
        for key in fields.keys() & _LOSS_MASKS - {*self.keys} if self.obeys_mask else ():
            mask = plain(fields[key])
            if depth_of(mask) == self.depth and _is_mask(mask):
                return [
                    [n if is_scored else IGNORED for n, is_scored in zip(*pair, strict=True)]
                    for pair in zip(targets, _rows(mask, self.depth), strict=True)
                ]
        return targets


def _keys(fields: dict[Any, Any]) -> tuple[Any, ...]:
    usable = [key for key, value in fields.items() if depth_of(value) > 0]
    named = [
        next((k for p in patterns for k in keys if re.fullmatch(p, words(str(k)))), None)
        for patterns, keys in ((_INPUTS, usable), (_TARGETS, list(fields)))
    ]
    if named[0] is not None:
        others = [k for k in usable if k != named[0] and not re.search("mask|pos", str(k))]
        return (named[0], named[1]) if named[1] is not None else (named[0], *others[:1])
    if len(usable) > 2:
        usable = [key for key in usable if not _is_mask(fields[key])]
    return tuple(fields) if usable == [0] and len(fields) == 2 else tuple(usable[:2])


def depth_of(value: Any) -> int:
    if isinstance(value, list):
        return 1 + depth_of(value[0]) if value else 0
    return int(isinstance(value, str) and len(value) > 5 and not value.startswith("<"))


def _is_mask(value: Any) -> bool:
    return all(map(_is_mask, value)) if isinstance(value, list) else value in (0, 1)


def _rows(value: Any, depth: int) -> list[Any]:
    if depth > 1:
        return [row for part in value for row in _rows(part, depth - 1)]
    return [list(value) if isinstance(value, list | str) else [value]]
