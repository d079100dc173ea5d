"""Opens a recording: a folder that `writing` made, or JSON Lines files."""

import json
import shutil
import tempfile
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import CannotRun
from .arrays import JSON, TYPECODES, Array, batch_arrays
from .json_lines import copy_json_lines
from .recording import SPLITS, Batch, Recording
from .writing import (
    MANIFEST,
    MOST_BATCH_BYTES,
    STREAMS,
    TOKENIZER,
    VERSION,
    is_recording,
    new_recording,
)

MOST_HEADER_BYTES = 2**20


def open_recording(paths: Sequence[Path | str] | Path | str) -> Recording:
    files = [Path(paths)] if isinstance(paths, Path | str) else [Path(path) for path in paths]
    folders = [path for path in files if path.is_dir()]
    if folders and len(files) > 1:
        raise CannotRun(f"{folders[0]} is a folder: give one recording, or JSON Lines files")
    return _open_folder(folders[0]) if folders else _open_json_lines(files)


def batch_fields(batch: Any) -> dict[str, NDArray[Any]]:
    """`Batch.fields` of a pair or a mapping, as it would be read back from a recording."""
    return {key: _numpy(array) for key, array in batch_arrays(batch).items()}


def _numpy(array: Array) -> NDArray[Any]:
    if array.dtype == JSON:
        return np.array(array.data.decode())
    values = np.frombuffer(array.data, array.dtype).reshape(array.shape)
    return values.astype(np.float64 if array.dtype == "float64" else np.int64)


def _open_json_lines(files: list[Path]) -> Recording:
    """They are parsed once, into a temporary folder that lasts as long as its reader."""
    temporary = _TemporaryFolder()
    with new_recording(temporary.path, ", ".join(map(str, files))):
        copy_json_lines(files, temporary.path)
    recording = _open_folder(temporary.path)

    def batches(kept: _TemporaryFolder = temporary) -> Iterator[Batch]:
        yield from recording.batches()

    return replace(recording, batches=batches, last_epoch_assumed_whole=True)


class _TemporaryFolder:
    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="tokenwindow-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


def _open_folder(folder: Path) -> Recording:
    manifest = _manifest(folder)
    streams = {_rank(path): path for path in folder.glob(STREAMS)}
    facts: dict[str, list[tuple[int, Any]]] = defaultdict(list)
    tokens = last_epoch = 0
    for rank, path in sorted(streams.items()):
        for header, _ in _records(path, with_data=False):
            for key, value in header.get("facts", {}).items():
                facts[key].append((rank, value))
            if "fields" in header:
                tokens += prod(header["fields"][0][2])
                last_epoch = max(last_epoch, header["epoch"])
    name = manifest["name"]
    if not tokens:
        raise CannotRun(f"{name} is empty: it holds no tokens")

    def batches() -> Iterator[Batch]:
        for rank, path in sorted(streams.items()):
            yield from _batches(path, rank)

    ranks = max([len(streams), *(count for _, count in facts["ranks"])])
    finishers = Counter(epoch for _, epoch in set(facts["whole_epoch"]))
    finished = [rank for rank, _ in facts["finished"]]
    # A rank that paused at an epoch's end had not run out, if another went on to the next.
    finished += [rank for rank, epoch in facts["finished_in_epoch"] if epoch >= last_epoch]
    not_checked = list(dict.fromkeys(phrase for _, phrase in facts["not_checked"]))
    if "sizes" not in manifest:
        not_checked.append("the rest of the run (it was killed while being recorded)")
    if len(streams) < ranks:
        not_checked.append(f"{ranks - len(streams)} of the {ranks} ranks (they were not recorded)")
    return Recording(
        name,
        batches,
        ranks=ranks,
        whole_epochs=frozenset(epoch for epoch, count in finishers.items() if count == ranks),
        embedding_size=max((size for _, size in facts["embedding_size"]), default=None),
        tokenizer=folder / TOKENIZER if any((folder / TOKENIZER).glob("*")) else None,
        not_checked=not_checked,
        finished_ranks=frozenset(finished),
        tokens=tokens,
        failure=next((f"{name}: {failure}" for _, failure in facts["failure"]), None),
        facts=dict(facts),
    )


def _manifest(folder: Path) -> dict[str, Any]:
    if not is_recording(folder):
        raise CannotRun(f"{folder} is not a recording: it has no readable {MANIFEST}")
    manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
    if manifest.get("version") != VERSION:
        raise CannotRun(
            f"{folder} is a recording of version {manifest.get('version')}, "
            f"and this tokenwindow reads version {VERSION}"
        )
    if not isinstance(manifest.get("name"), str) or not isinstance(manifest.get("sizes", {}), dict):
        raise CannotRun(f"{folder / MANIFEST} is damaged")
    for name, size in manifest.get("sizes", {}).items():
        found = (folder / name).stat().st_size if (folder / name).exists() else 0
        if found != size:
            raise CannotRun(
                f"{folder / name} is cut short or changed: it has {found} bytes, and had {size}"
            )
    return manifest


def _rank(stream: Path) -> int:
    number = stream.stem.removeprefix("rank-")
    if not number.isdecimal():
        raise CannotRun(f"{stream} is not part of the recording: move it out of the folder")
    return int(number)


def _batches(path: Path, rank: int) -> Iterator[Batch]:
    steps: Counter[str] = Counter()
    for header, arrays in _records(path, with_data=True):
        if arrays:
            split = header["split"]
            fields = {key: _numpy(array) for key, array in arrays.items()}
            yield Batch(fields, steps[split], rank, header["epoch"], split, header["loss_seen"])
            steps[split] += 1


def _records(path: Path, with_data: bool) -> Iterator[tuple[dict[str, Any], dict[str, Array]]]:
    """A last record that a kill cut off is left out."""
    size = path.stat().st_size
    with path.open("rb") as file:
        while line := file.readline(MOST_HEADER_BYTES):
            if not line.endswith(b"\n") and file.tell() >= size:
                return
            try:
                header = json.loads(line)
                length = _data_length(header)
            except (ValueError, LookupError, TypeError, AttributeError):
                raise CannotRun(f"{path} is damaged at byte {file.tell() - len(line):,}") from None
            if file.tell() + length > size:
                return
            if with_data:
                fields = header.get("fields", [])
                yield header, {k: Array(t, tuple(shape), file.read(n)) for k, t, shape, n in fields}
            else:
                file.seek(length, 1)
                yield header, {}


def _data_length(header: dict[str, Any]) -> int:
    if isinstance(header.get("facts"), dict):
        return 0
    total = 0
    for _, dtype, shape, length in header["fields"]:
        if dtype != JSON and length != prod(shape) * np.dtype(TYPECODES[dtype]).itemsize:
            raise ValueError
        total += length
    described = header["split"] in SPLITS and {"epoch", "loss_seen"} <= header.keys()
    if not described or header["fields"][0][0] != "input_ids" or not 0 <= total <= MOST_BATCH_BYTES:
        raise ValueError
    return total
