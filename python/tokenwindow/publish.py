"""Putting a token file and its sidecar in place of the old pair, without losing either (F5).

The PHP port takes the same steps under the same lock, so the two may race each other.
"""

import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from .errors import InvalidArgument, InvalidTokenFile
from .sidecar import PENDING, as_line, find_sidecar, read_sidecar, sidecar_path

FORCE = "to replace it, give --force (in code, force=True)"


def check_place(output: Path) -> None:
    folder = Path(os.path.realpath(output)).parent
    if not folder.is_dir():
        raise InvalidArgument(f"cannot write {output}: there is no folder {folder}")
    with suppress(FileNotFoundError):
        output.stat()  # reports a loop of links
    if output.exists() and not output.is_file():
        raise InvalidArgument(f"cannot write {output}: it is not a regular file")
    sidecar = find_sidecar(output)
    if sidecar and not sidecar.is_file():
        raise InvalidArgument(f"cannot write {sidecar}: it is not a regular file")


def check_output(output: Path, force: bool) -> None:
    """Without `force`, only nothing, an empty file or what `pack` wrote may be replaced.

    Call it under the lock, or another pack's new data may be seen with its old sidecar.
    """
    check_place(output)
    if force:
        return
    if not (path := find_sidecar(output)):
        if holds_data(output):
            raise InvalidArgument(f"{output} exists, and pack did not write it; {FORCE}")
        return
    try:
        sidecar = read_sidecar(path)
    except InvalidTokenFile:
        raise InvalidArgument(f"{path} is not a sidecar of ours; {FORCE}") from None
    if sidecar != PENDING and holds_data(output):
        data = output.stat()
        is_newer = data.st_mtime_ns > path.stat().st_mtime_ns  # pack writes the sidecar last
        if is_newer or data.st_size != sidecar["count"] * sidecar["width"]:
            raise InvalidArgument(f"{output} was changed after pack wrote its sidecar; {FORCE}")


def holds_data(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


class Draft:
    """A private folder beside the target. Write `data`, then `publish` it.

    Make and publish it under the lock. It holds a lock of its own for as long as its process
    lives, so a draft that can be locked is a killed run's.
    """

    def __init__(self, target: Path) -> None:
        self._target, self._sidecar = target, sidecar_path(target).resolve()
        self._prefix = f".tokenwindow-{zlib.crc32(os.fsencode(target.name)):08x}-"
        self._clear_dead_drafts()
        self._folder = Path(mkdtemp(dir=target.parent, prefix=self._prefix))
        self._alive = ExitStack()
        self._holds_the_only_copy = False
        self.data = self._folder / "new"
        try:
            self._alive.enter_context(locked(self._folder))
        except BaseException:
            self.discard()
            raise

    def discard(self) -> None:
        with self._alive:
            if not self._holds_the_only_copy:
                shutil.rmtree(self._folder, ignore_errors=True)

    def _clear_dead_drafts(self, published: bool = False) -> None:
        """One that was killed in the swap may hold the only copy of the old data."""
        for folder in self._target.parent.glob(f"{self._prefix}*"):
            with locked(folder, wait=False) as is_dead:
                if is_dead and (published or not os.path.lexists(folder / "old")):
                    shutil.rmtree(folder, ignore_errors=True)

    def publish(self, sidecar: bytes) -> None:
        """While the data is swapped, the marker makes readers refuse the pair."""
        marker = self._written("marker", as_line(PENDING))
        finished = self._written("new.json", sidecar)
        old_data = self._kept(self._target, "old", self.data)
        old_sidecar = self._kept(self._sidecar, "old.json", finished, marker)
        try:
            marker.replace(self._sidecar)
            _sync(self._target.parent)
            self.data.replace(self._target)
            _sync(self._target.parent)
            finished.replace(self._sidecar)
        except BaseException:
            if finished.exists() and not marker.exists():
                self._put_back(old_data, old_sidecar)
            raise
        _sync(self._target.parent)
        self._clear_dead_drafts(published=True)

    def _put_back(self, old_data: Path | None, old_sidecar: Path | None) -> None:
        self._holds_the_only_copy = True
        moves = [] if self.data.exists() else [(old_data, self._target)]
        try:
            for old, place in [*moves, (old_sidecar, self._sidecar)]:
                if old:
                    old.replace(place)
                else:
                    place.unlink()
        except OSError as error:
            advice = f"what could not be put back is in {self._folder}, as old and old.json"
            raise OSError(error.errno, f"{error.strerror}; {advice}") from error
        self._holds_the_only_copy = False

    def _written(self, name: str, content: bytes) -> Path:
        with (self._folder / name).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        return self._folder / name

    def _kept(self, old: Path, name: str, *heirs: Path) -> Path | None:
        """A second name for the old file. Its heirs get its mode, and its owner if they may."""
        if not old.exists():
            return None
        status = old.stat()
        for heir in heirs:
            if sys.platform != "win32":
                with suppress(OSError):
                    os.chown(heir, status.st_uid, status.st_gid)
            shutil.copymode(old, heir)
        try:
            os.link(old, self._folder / name)
        except OSError:  # a file system without hard links
            shutil.copy2(old, self._folder / name)
        return self._folder / name


@contextmanager
def locked(folder: Path, wait: bool = True) -> Iterator[bool]:
    """Gives whether the lock was had. Windows and some network disks have no such lock."""
    with ExitStack() as stack:
        is_locked = False
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                mode = fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB
                descriptor = stack.enter_context(_opened(folder))
                fcntl.flock(descriptor, mode)
                is_locked = True
        yield is_locked


def _sync(folder: Path) -> None:
    """Keeps the renames in order through a power cut, where the file system offers that."""
    with suppress(OSError), _opened(folder) as descriptor:
        os.fsync(descriptor)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
