"""The forms in which code may want its tokens: a list, an array, a tensor, a text or a file."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import Any

from ...protocol.greeting import MAX_ID
from ..harness.failures import Unsupported
from ..harness.stand_ins import Tokenizer
from .numbering import ALPHABETS, spell

_serial = count()


@dataclass(frozen=True)
class DataForm:
    role: str
    description: str
    make: Callable[[Any], Any] = lambda content: content
    alphabet: str | None = None  # None for IDs, "decimal" for a stand-in tokenizer's text
    is_portable: bool = True  # PHP and JavaScript can take it
    gather: Callable[[list[Any]], Any] | None = None  # for the role of documents
    needs_separators: bool = False  # token files and a tokenizer's output have theirs already

    @property
    def is_renumbered(self) -> bool:
        return self.alphabet in ALPHABETS

    def units(self, ids: list[int]) -> dict[int, str]:
        return spell(ids, self.alphabet) if self.alphabet in ALPHABETS else {n: str(n) for n in ids}

    def data(self, *documents: Any) -> Any:
        """Each document is a list of IDs, or a real text. Few forms take more than one."""
        if self is LIST and not isinstance(documents[0], list) and not Tokenizer.real:
            return documents[0]  # so that what it makes of invalid input shows
        made = [self.make(content) for content in self.contents(list(documents))]
        return self.gather(made) if self.gather else made[0]

    def contents(self, documents: list[Any]) -> list[Any]:
        if Tokenizer.real:
            return documents if self.alphabet else list(map(Tokenizer().encode, documents))
        for ids in documents:
            is_ids = isinstance(ids, list) and all(type(n) is int and 0 <= n <= MAX_ID for n in ids)
            if not is_ids and self is not LIST:
                raise Unsupported(f"what is not an ID cannot be given as {self.description}")
        space = " " if self.alphabet in ("decimal", "words") else ""
        return [
            space.join(map(self.units(ids).__getitem__, ids)) if self.alphabet else ids
            for ids in documents
        ]


def _array(ids: list[int], dtype: str = "int64") -> Any:
    import numpy as np

    if ids and max(ids) > np.iinfo(dtype).max:
        raise Unsupported(f"the code reads a file of {dtype}, which cannot hold such IDs")
    return np.array(ids, dtype)


def _tensor(ids: list[int]) -> Any:
    if not find_spec("torch"):
        raise Unsupported("torch is not installed")
    torch = __import__("torch")
    return torch.tensor(ids, dtype=torch.long)


def _file(suffix: str, write: Callable[[Any, Path], object]) -> Callable[[Any], str]:
    def make(content: Any) -> str:
        folder = Path(f"data-{next(_serial)}").absolute()  # code may remember a path's content
        folder.mkdir()
        write(content, folder / f"train{suffix}")
        return str(folder / f"train{suffix}")

    return make


def _write_lines(texts: list[str], path: Path) -> None:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


def _binary(dtype: str) -> DataForm:
    make = _file(".bin", lambda ids, path: _array(ids, dtype).tofile(path))
    return DataForm("path", f"a file of {dtype}", make)


def _then(form: DataForm, role: str, description: str, step: Callable[[Any], Any]) -> DataForm:
    def make(content: Any) -> Any:
        return step(form.make(content))

    return replace(form, role=role, description=description.format(form.description), make=make)


def _several(form: DataForm, description: str, gather: Callable[[list[Any]], Any]) -> DataForm:
    is_bare = form.alphabet is not None or (form is LIST and gather is list)
    description = description.format(form.description)
    return replace(
        form, role="documents", description=description, gather=gather, needs_separators=is_bare
    )


LIST = DataForm("tokens", "a list of IDs", list)
IDS = [
    LIST,
    DataForm("tokens", "an array of IDs", _array, is_portable=False),
    DataForm("tokens", "a tensor of IDs", _tensor, is_portable=False),
]
_TEXTS = [
    DataForm("text", "a text", alphabet="decimal"),
    *(DataForm("text", f"a text of {name}", alphabet=name) for name in ALPHABETS),
]
_write_text = _file(".txt", lambda text, path: path.write_text(text, "utf-8"))
_FILES = [
    *(_then(text, "path", "a file with {}", _write_text) for text in _TEXTS),
    *map(_binary, ("uint16", "uint32", "int32", "int64")),
    DataForm(
        "path",
        "a .npy file",
        _file(".npy", lambda ids, p: __import__("numpy").save(p, _array(ids))),
    ),
    DataForm(
        "path", "a .pt file", _file(".pt", lambda ids, p: _library("torch").save(_tensor(ids), p))
    ),
    DataForm(
        "path", "a JSON file", _file(".json", lambda ids, path: path.write_text(json.dumps(ids)))
    ),
]
FORMS = [
    *IDS,
    *_TEXTS,
    _then(_TEXTS[-1], "tokens", "a list of words", str.split),
    *_FILES,
    *(_then(file, "path", "{}, as a Path", Path) for file in _FILES),
    *(_then(file, "folder", "a folder with {}", lambda p: str(Path(p).parent)) for file in _FILES),
    *(_then(file, "folder", "a folder with {}", lambda p: Path(p).parent) for file in _FILES),
    *(_several(one, "a list that holds {}", list) for one in (LIST, *_TEXTS, *_FILES)),
    _several(_TEXTS[0], "records with {}", lambda texts: [{"text": text} for text in texts]),
    _several(_TEXTS[0], "a JSON Lines file with {}", _file(".jsonl", _write_lines)),
    _several(LIST, "records with {}", lambda each: [{"input_ids": ids} for ids in each]),
    _several(LIST, "a column of documents", lambda each: {"input_ids": each}),
]


def _library(name: str) -> Any:
    if name not in sys.modules:
        raise Unsupported(f"the code does not use {name}")
    return sys.modules[name]


def forms_for(role: str | None, annotation: str, is_python: bool) -> list[DataForm]:
    """The likeliest first. Names mislead, so the others are tried too."""

    def doubt(form: DataForm) -> tuple[bool, bool]:
        wanted = "tensor" if "Tensor" in annotation else "array" if "ndarray" in annotation else "?"
        return role not in (None, "data", form.role), wanted not in form.description

    return sorted((form for form in FORMS if is_python or form.is_portable), key=doubt)
