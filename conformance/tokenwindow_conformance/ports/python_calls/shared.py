"""The table of calls, and what several of them need."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from ...protocol.messages import Json

CALLS: dict[str, Callable[..., Any]] = {}


def call(function: Callable[..., Any]) -> Callable[..., Any]:
    CALLS[function.__name__] = function
    return function


def unguarded(lib: ModuleType, **switches: Any) -> Json:
    """The arguments that switch off the library's safer defaults. The reference has none."""
    return switches if lib.__name__ == "tokenwindow" else {}


def mode(special: str | None) -> str:
    """In a request null is a wrong mode, where the library would take it for its default."""
    return "null" if special is None else special


@contextmanager
def temporary_files(*contents: str) -> Iterator[list[Path]]:
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"file-{number}") for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(bytes.fromhex(content))
        yield paths


def columns(pairs: Iterable[Any]) -> Json:
    rows = list(pairs)
    return {"inputs": [row[0] for row in rows], "targets": [row[1] for row in rows]}


def make_loader(lib: ModuleType, dataset: Any, seed: int | None, **settings: Any) -> Any:
    return lib.Loader(dataset, shuffle=seed is not None, seed=seed, **settings)
