"""Writing and opening token files, and loading a vocabulary from a file."""

import warnings
from copy import copy
from pathlib import Path
from types import ModuleType
from typing import Any

from tokenwindow_reference.tables import vocabulary_path

from ...protocol.messages import Json
from .shared import call, mode, temporary_files, unguarded


@call
def pack(lib: ModuleType, files: list[str], encoding: str) -> Json:
    return {"hex": pack_documents(lib, files, encoding, special="allow")["hex"]}


@call
def pack_documents(lib: ModuleType, files: list[str], encoding: str, **options: Any) -> Json:
    options["special"] = mode(options["special"])
    with temporary_files(*files, "") as [*paths, output], warnings.catch_warnings():
        warnings.simplefilter("ignore")
        lib.pack(paths, output, lib.Tokenizer(encoding), **options, **unguarded(lib, as_text=True))
        sidecar = Path(f"{output}.json").read_bytes().decode()
        return {"hex": output.read_bytes().hex(), "sidecar": sidecar}


@call
def token_file(lib: ModuleType, hex: str, sidecar: str | None, width: int | None) -> Json:
    with temporary_files(hex) as [path]:
        file = _opened(lib, path, sidecar, width)
        described = {"layout": file.layout, "width": file.width, "encoding": file.encoding}
        return {**described, "tokens": copy(file[:])}


@call
def token_file_parts(
    lib: ModuleType, hex: str, sidecar: str | None, width: int | None, ratios: Any, **sliding: Any
) -> Json:
    with temporary_files(hex) as [path]:
        parts = lib.split(_opened(lib, path, sidecar, width), ratios)
        datasets = [lib.Windows(part, **sliding) for part in parts]
        return {
            "sizes": [len(part) for part in parts],
            "first": [dataset.at(0) for dataset in datasets],
            "last": [dataset.at(len(dataset) - 1) for dataset in datasets],
        }


@call
def vocabulary_file(
    lib: ModuleType, encoding: str, keep: int | None, offset: int, hex: str, text: str
) -> Json:
    original = vocabulary_path(encoding)
    if keep is None and not hex:  # a sound copy would stay in the libraries' caches for good
        return {"tokens": lib.Tokenizer(encoding, vocabulary=original).encode(text, "allow")}
    data = bytearray(original.read_bytes()[:keep])
    data[offset : offset + len(hex) // 2] = bytes.fromhex(hex)
    with temporary_files(data.hex()) as [path]:
        return {"tokens": lib.Tokenizer(encoding, vocabulary=path).encode(text, "allow")}


def _opened(lib: ModuleType, path: Path, sidecar: str | None, width: int | None) -> Any:
    if sidecar is not None:
        Path(f"{path}.json").write_bytes(bytes.fromhex(sidecar))
    return lib.TokenFile(path, width, **unguarded(lib, spec_only=True))
