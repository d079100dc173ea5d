"""What the user gave: a loader itself, or a function that makes one for each rank."""

import inspect
import io
import mmap
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any

from ...errors import CannotRun
from .loader import Loader, is_iterable

RANK_PARAMETERS = ("rank", "world_size")
SHARED_BYTES = 2**24  # an array this large is taken for data, which a copy of a loader only reads


@dataclass
class Subject:
    thing: Any
    name: str
    read: Callable[[Any], Any] | None = None  # turns an item or a batch into a pair or a mapping

    @property
    def is_function(self) -> bool:
        return callable(self.thing) and not is_iterable(self.thing)

    @cached_property
    def _signature(self) -> inspect.Signature:
        try:
            return inspect.signature(self.thing)
        except (TypeError, ValueError):
            return inspect.Signature()

    @property
    def takes_ranks(self) -> bool:
        return self.is_function and set(RANK_PARAMETERS) <= set(self._signature.parameters)

    @property
    def usual_ranks(self) -> int:
        return 2 if self.takes_ranks else 1

    def loader(self, thing: object) -> Loader:
        return Loader(thing, self.read)

    def make(self, rank: int, world_size: int) -> Any:
        if not self.is_function:
            return self.thing
        arguments = {"rank": rank, "world_size": world_size} if self.takes_ranks else {}
        try:
            self._signature.bind(**arguments)
        except TypeError as error:
            raise CannotRun(
                f"it cannot be called ({error})",
                "write a function that returns it, and takes nothing but rank and world_size",
            ) from None
        return self.thing(**arguments)


def copier(thing: object) -> Callable[[], Any]:
    """A function that gives copies of the thing as it is now.

    `copy.deepcopy` would read a mapped token file into memory, once for each copy.
    """
    shared: list[object] = []

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            if not _is_shared(part):
                return None
            shared.append(part)
            return len(shared) - 1

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, index: int) -> object:
            return shared[index]

    saved = io.BytesIO()
    Pickler(saved).dump(thing)
    return lambda: Unpickler(io.BytesIO(saved.getvalue())).load()


def _is_shared(part: object) -> bool:
    if isinstance(part, type | FunctionType | ModuleType | mmap.mmap):
        return True
    return hasattr(type(part), "__array__") and getattr(part, "nbytes", 0) > SHARED_BYTES
