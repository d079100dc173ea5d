"""The folder that the user's code runs in, so that what it writes is not left among their files."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

MAX_COPIED = 100_000_000
_WRITING = os.O_WRONLY | os.O_RDWR
_CHANGES = ("os.mkdir", "os.remove", "os.rename", "os.truncate", "shutil.rmtree")


class Scratch:
    def __init__(self, root: Path, homes: list[Path]) -> None:
        self.root, self._homes = root, homes
        self._here = root / "a" / "b" / "work"  # deep enough for a path like ../../data
        self._here.mkdir(parents=True)
        self._kept: set[str] = set()
        self._room = MAX_COPIED
        os.chdir(self._here)

    def bring(self, names: Iterable[str]) -> None:
        """Copies in what the code may read by these relative paths, as far as there is room."""
        for name in names:
            target = Path(os.path.normpath(self._here / name))
            if self.root not in target.parents or target in (self._here, *self._here.parents):
                continue
            with suppress(OSError, ValueError):  # most strings are no path at all
                if found := [home / name for home in self._homes if (home / name).exists()]:
                    self._copy(found[0], target)
                    self._kept.update(Path(name).parts[:1])

    def sweep(self) -> None:
        """A cache that the code wrote for one request must not answer the next."""
        for path in self._here.iterdir():
            if path.name not in self._kept:
                with suppress(OSError):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()

    def _copy(self, source: Path, target: Path) -> None:
        if source.is_dir() and not source.is_symlink():
            for child in sorted(source.iterdir())[:100]:
                self._copy(child, target / child.name)
        elif source.is_file() and not target.exists():
            size = max(source.stat().st_size, 100_000)  # so that many small files count too
            if size <= self._room:
                self._room -= size
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)


def refuse_writes(scratch: Path, homes: list[Path]) -> None:
    """A cache of our stand-in's tokens, left in the user's project, would spoil a real run."""
    os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)

    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event not in _CHANGES and not (event == "open" and details[2] & _WRITING):
            return
        for name in details[: 2 if event == "os.rename" else 1]:
            if isinstance(name, str | os.PathLike):
                path = Path(os.path.normpath(Path(name).absolute()))
                # Hidden folders hold the libraries' own caches.
                inside = [path.relative_to(home) for home in homes if home in path.parents]
                is_users = inside and not any(part.parts[0].startswith(".") for part in inside)
                if is_users and not path.is_relative_to(scratch):
                    raise PermissionError(f"a check does not let the code change {path}")

    sys.addaudithook(audit)
