"""The one way that the runner writes: whole or not at all, and never over a user's file."""

import os
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from .errors import CannotRun

HEAD_BYTES = 4096


class Output:
    """A file to write later. It is refused at once, so that no work is done for nothing.

    `ours` is a regular expression for the start of a file that an earlier run wrote.
    """

    def __init__(self, path: Path, ours: str, force: bool = False) -> None:
        self.path = path
        if path.is_dir():
            raise CannotRun(f"cannot write {path}: it is a folder")
        # A pipe or a device, such as /dev/stdout, has no content to lose and cannot be replaced.
        self._is_stream = path.exists() and not path.is_file()
        if path.is_file() and not force:
            with path.open("rb") as file:
                head = file.read(HEAD_BYTES).decode("utf-8-sig", "replace").replace("\r\n", "\n")
            if head and not re.match(ours, head, re.DOTALL):
                raise CannotRun(f"{path} was not written by tokenwindow: --force replaces it")

    def write(self, text: str) -> None:
        try:
            if self._is_stream:
                self.path.write_bytes(text.encode())
            else:
                target = self.path.resolve()
                write_files(target.parent, {target.name: text.encode()})
        except OSError as error:
            raise CannotRun(f"{self.path} was not written: {error.strerror}") from None


def write_files(folder: Path, edits: Mapping[str, bytes | None]) -> None:
    """Replaces each file in order, or deletes it for None. After any failure, all is put back."""
    parents = {parent for name in edits for parent in (folder / name).parents}
    made = sorted(parent for parent in parents if not parent.exists())
    scratch, begun = None, []
    try:
        for parent in made:
            parent.mkdir()
        scratch = Path(mkdtemp(dir=folder, prefix=".tokenwindow-"))
        for name, data in edits.items():
            _prepare(folder / name, data, scratch / "old" / name, scratch / "new" / name)
        for name, data in edits.items():
            begun.append(name)
            if data is None:
                (folder / name).unlink(missing_ok=True)
            else:
                (scratch / "new" / name).replace(folder / name)
    except BaseException:
        if scratch:
            changed = [name for name in begun if not (scratch / "new" / name).exists()]
            _put_back(folder, scratch / "old", changed)
            shutil.rmtree(scratch, ignore_errors=True)
        for parent in reversed(made):
            with suppress(OSError):
                parent.rmdir()
        raise
    shutil.rmtree(scratch, ignore_errors=True)


def _prepare(target: Path, data: bytes | None, backup: Path, draft: Path) -> None:
    """A copy of the old file, and the new one safely on disk with the old one's permissions."""
    if os.path.lexists(target):
        backup.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(target, backup, follow_symlinks=False)
    if data is not None:
        draft.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)


def _put_back(folder: Path, backups: Path, names: list[str]) -> None:
    try:
        for name in names:
            if os.path.lexists(backups / name):
                (backups / name).replace(folder / name)
            else:
                (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise CannotRun(
            f"{folder} is half written ({error.strerror}): its old files are in {backups}"
        ) from None
