"""The copy of the user's project that their code runs in.

A file lies at its whole real path below the copy's root, so `..` and `__file__` lead where they
should. Only the code, and the files that it names, are copied. Those files are held back at first,
since a cache of real tokens would answer in place of the code. What the code does not then write
for itself is released.
"""

import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..harness.failures import is_users

_ABSOLUTE = re.compile(rb"""(?<=['"])/[^/'"\n]+/[^'"\\\n]+(?=\\?['"])""")
MOST_BYTES = 50_000_000
MOST_LISTED = 200  # entries of the folders that the code names


class ProjectCopy:
    def __init__(self, root: Path, file: Path, may_link: bool = False) -> None:
        """`may_link` is for when the kernel refuses a write through a link."""
        self.root, self.started_in, self._may_link = root, Path.cwd(), may_link
        self._near = [p for p in (self.started_in, *file.parents[:3], Path.home()) if p.name]
        self._contents: dict[Path, set[str]] = {root: set()}  # what a sweep leaves in each folder
        # Each place in the copy where a name is looked up, with the folder that it stands for.
        self._places = [(self.folder(folder), folder) for folder in self._near]
        self._places.append((self.folder(self.started_in), file.parent))
        self._names: set[str] = set()
        self._held_back: dict[Path, Path] = {}
        self._written: set[Path] = set()
        self._is_released = False
        self._room, self._listable = MOST_BYTES, MOST_LISTED
        os.chdir(self.of(self.started_in))

    def of(self, path: Path) -> Path:
        path = Path(os.path.normpath(self.original(path)))
        return self.root / path.drive.replace(":", "").strip("\\") / path.relative_to(path.anchor)

    def original(self, path: Path) -> Path:
        if not path.is_relative_to(self.root):
            return path
        parts = path.relative_to(self.root).parts
        return Path(f"{parts[0]}:/", *parts[1:]) if os.name == "nt" else Path("/", *parts)

    def folder(self, real: Path) -> Path:
        self._keep_folder(self.of(real))
        return self.of(real)

    def redirected(self, string: str) -> str:
        """The same string, unless it is an absolute path into the project."""
        is_path = os.path.isabs(string) and is_users(string)  # noqa: PTH117
        if is_path and any(map(Path(string).is_relative_to, self._near)):
            if Path(string).parent.is_dir():
                self.folder(Path(string).parent)
            return self.of(Path(string)).as_posix() + "/" * string.endswith("/")
        return string

    def add_source(self, file: Path, content: bytes | None = None) -> Path:
        """Code, in which the project's own absolute paths then lead to the copy too."""
        target = self.of(file)
        if content is not None or target.name not in self._contents.get(target.parent, ()):
            content = file.read_bytes() if content is None else content
            content = _ABSOLUTE.sub(
                lambda m: os.fsencode(self.redirected(os.fsdecode(m[0]))), content
            )
            self._keep(target)
            target.write_bytes(content)
            self._look_in(target.parent, file.parent)
        return target

    def link(self, real: Path) -> None:
        """For installed packages, which are too many to copy."""
        self._keep(self.of(real))
        with suppress(OSError):
            self.of(real).symlink_to(real)

    def bring(self, strings: Iterable[str]) -> None:
        """Each string of the code may name a file or a folder, or be one step of such a name."""
        for string in strings:
            if len(string) < 300 and "\n" not in string and string not in self._names:
                self._names.add(string)
                for place, folder in list(self._places):
                    self._look_up(string, place, folder)

    def release(self, complaint: str = "") -> bool:
        """Those held back that the complaint names, or else all. Says whether there were any."""
        self.sweep()
        self.bring(re.findall(r"[\w.-]+\.\w+", complaint))
        files = [target for target in self._held_back if not self._is_cache(target)]
        named = [target for target in files if target.name in complaint]
        self._is_released = not named
        for target in named or files:
            self._copy(self._held_back.pop(target), target)
        return bool(files)

    def sweep(self) -> None:
        """What the code wrote for one request must not answer the next."""
        for folder, kept in self._contents.items():
            with suppress(OSError):
                for path in (folder / name for name in set(os.listdir(folder)) - kept):  # noqa: PTH208
                    if not self._is_released:
                        self._written.add(path)
                    shutil.rmtree(path) if path.is_dir() else path.unlink()

    def _is_cache(self, target: Path) -> bool:
        """One that the code wrote, or one beside it that may be for other sizes."""
        kinds = {(path.parent, path.suffix) for path in self._written}
        is_named = any(name.endswith(target.name) for name in self._names)
        return target in self._written or (not is_named and (target.parent, target.suffix) in kinds)

    def _look_in(self, place: Path, folder: Path) -> None:
        if (place, folder) not in self._places:
            self._places.append((place, folder))
            self._keep_folder(place)
            for name in list(self._names):
                self._look_up(name, place, folder)

    def _look_up(self, name: str, place: Path, folder: Path) -> None:
        with suppress(OSError, ValueError):  # most strings are no path at all
            if Path(name).is_relative_to(self.root):
                place, real = Path(name), self.original(Path(name))
            else:  # as in __DIR__ . '/vocab.json' and '~/vocab.json'
                place, real = (base / name.lstrip("~/") for base in (place, folder))
            target, real = Path(os.path.normpath(place)), Path(os.path.normpath(real))
            holds_the_project = any(near.is_relative_to(real) for near in self._near)
            if target.is_relative_to(self.root) and not holds_the_project:
                if real.parent.is_dir():
                    self._keep_folder(target.parent)
                self._take(real, target)

    def _take(self, real: Path, target: Path) -> None:
        if real.is_dir() and (target, real) not in self._places:
            self._look_in(target, real)
            with os.scandir(real) as entries:
                names = [entry.name for entry in islice(entries, self._listable)]
            self._listable -= len(names)
            for name in names:
                self._take(real / name, target / name)
        elif real.is_file() and target.name not in self._contents[target.parent]:
            if self._is_released and not self._is_cache(target):
                self._copy(real, target)
            else:
                self._held_back.setdefault(target, real)

    def _copy(self, real: Path, target: Path) -> None:
        with suppress(OSError):
            if target.exists():
                return
            self._keep(target)
            if (size := real.stat().st_size) <= self._room:
                self._room -= size
                shutil.copyfile(real, target)
            elif self._may_link:
                target.symlink_to(real)

    def _keep(self, target: Path) -> None:
        self._keep_folder(target.parent)
        self._contents[target.parent].add(target.name)

    def _keep_folder(self, folder: Path) -> None:
        if folder not in self._contents:
            self._keep(folder)
            self._contents[folder] = set()
        folder.mkdir(parents=True, exist_ok=True)
