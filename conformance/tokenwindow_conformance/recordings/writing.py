"""Writes a recording's folder. A recorded command runs this too, so it needs no other package.

The folder has `recording.json`, a stream for each rank, and perhaps `tokenizer/`. A stream is a
series of records. Each is a line of JSON, and a batch's line is followed by its arrays' bytes.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import CannotRun
from .arrays import batch_arrays
from .recording import TRAINING

FORMAT, VERSION = "tokenwindow recording", 1
MANIFEST, TOKENIZER, STREAMS = "recording.json", "tokenizer", "rank-*.batches"
MOST_RANKS = 4096
MOST_BATCH_BYTES = 2**28


class Writer:
    """Adds to one rank's stream. Each call reaches the file at once, so a kill loses nothing."""

    def __init__(self, folder: Path, rank: int = 0) -> None:
        self.folder, self.rank = folder, rank
        self.path = folder / STREAMS.replace("*", str(rank))

    def batch(
        self, batch: Any, split: str = TRAINING, epoch: int = 0, loss_seen: bool = False
    ) -> None:
        arrays = batch_arrays(batch)
        data = b"".join(array.data for array in arrays.values())
        if len(data) > MOST_BATCH_BYTES:
            raise CannotRun(f"a batch is past the limit of {MOST_BATCH_BYTES >> 20} MB")
        fields = [[key, a.dtype, a.shape, len(a.data)] for key, a in arrays.items()]
        self._add({"split": split, "epoch": epoch, "loss_seen": loss_seen, "fields": fields}, data)

    def facts(self, **facts: Any) -> None:
        """Any of: `ranks`, `embedding_size`, `whole_epoch` (this rank has finished that epoch),
        `finished=True` (its data has ended by itself) and `not_checked` (one phrase)."""
        self._add({"facts": facts})

    def tokenizer(self, tokenizer: Any) -> None:
        """Keeps a transformers tokenizer, with its chat template."""
        (self.folder / TOKENIZER).mkdir(mode=0o700, exist_ok=True)
        tokenizer.save_pretrained(str(self.folder / TOKENIZER))

    def _add(self, header: dict[str, Any], data: bytes = b"") -> None:
        with open(self.path, "ab", opener=_private) as file:
            file.write(json.dumps(header).encode() + b"\n" + data)


@contextmanager
def new_recording(folder: Path, name: str) -> Iterator[None]:
    """Makes the folder ready for Writers. If the block fails, an earlier recording is put back."""
    is_free = not any(folder.iterdir()) if folder.is_dir() else not folder.exists()
    if not is_free and not is_recording(folder):
        raise CannotRun(f"{folder} exists and is not a recording: name a new folder")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    earlier = folder / ".earlier"
    if not earlier.exists():  # if it does, a killed run left it, and it is the one to keep
        earlier.mkdir(mode=0o700)
        for part in _parts(folder):
            part.rename(earlier / part.name)
    _clear(folder)
    _write_manifest(folder, name=name)
    try:
        yield
    except BaseException as error:
        # After an interrupt, what was recorded so far is worth keeping.
        if isinstance(error, Exception) or is_recording(earlier):
            _clear(folder)
            for part in _parts(earlier):
                part.rename(folder / part.name)
        raise
    else:
        sizes = {stream.name: stream.stat().st_size for stream in sorted(folder.glob(STREAMS))}
        _write_manifest(folder, name=name, sizes=sizes)
    finally:
        shutil.rmtree(earlier)


def is_recording(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / MANIFEST).read_bytes())["format"] == FORMAT)
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _parts(folder: Path) -> list[Path]:
    return [part for name in (STREAMS, TOKENIZER, MANIFEST) for part in folder.glob(name)]


def _clear(folder: Path) -> None:
    for part in _parts(folder):
        if part.is_dir():
            shutil.rmtree(part)
        else:
            part.unlink()


def _write_manifest(folder: Path, **facts: Any) -> None:
    draft = folder / f".{MANIFEST}"
    with open(draft, "w", opener=_private) as file:
        json.dump({"format": FORMAT, "version": VERSION, **facts}, file, indent=1)
    draft.replace(folder / MANIFEST)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
