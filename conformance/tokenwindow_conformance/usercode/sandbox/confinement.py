"""What holds for the whole process: where it may write, and that it ends with the runner."""

import os
import select
import shutil
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR
# Python's audit events that change a file, and which of their details are such paths.
_CHANGES = {
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir", "os.truncate"), slice(1)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime", "shutil.rmtree", "open"), slice(1)),
    **dict.fromkeys(("os.rename", "os.link"), slice(2)),
    "os.symlink": slice(1, 2),
}


def end_with_runner(scratch: Path) -> None:
    """A runner that is killed cannot tidy up. A process of its own does, whatever the code is
    stuck in. It learns of the runner's end when nobody reads our standard error any more."""
    if not hasattr(os, "fork") or os.getpgrp() != (group := os.getpid()) or os.fork():
        return
    os.closerange(0, 2)
    select.select([2], [], [])
    os.setpgid(0, 0)
    with suppress(OSError):
        os.killpg(group, signal.SIGKILL)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def confine(scratch: Path, project: list[Path]) -> bool:
    """Refuses writes outside `scratch` from now on. Says whether the kernel does so too."""
    writable = [scratch, Path(os.devnull), *_shared_folders(project)]

    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event in _CHANGES and (event != "open" or details[2] & _WRITING):
            for name in details[_CHANGES[event]]:
                if isinstance(name, int):
                    continue
                path = Path(os.fsdecode(name)).absolute()
                # Removing a link does not change what it points to.
                path = path.parent.resolve() / path.name if event == "os.remove" else path.resolve()
                is_there = event == "os.mkdir" and path.exists()
                is_stream = path.parts[1:2] == ("proc",)
                if not (is_there or is_stream or any(map(path.is_relative_to, writable))):
                    raise PermissionError(f"a check does not let the code change {path}")

    is_enforced = _ask_the_kernel(writable)
    sys.addaudithook(audit)
    return is_enforced


def _shared_folders(project: list[Path]) -> list[Path]:
    """Worker processes need shared memory, and tokenizer libraries keep their downloads."""
    caches = Path(os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache")))
    folders = [Path("/dev/shm"), Path(os.environ.get("HF_HOME", caches / "huggingface"))]
    if (downloads := Path(tempfile.gettempdir(), "data-gym-cache")).is_dir():
        os.environ.setdefault("DATA_GYM_CACHE_DIR", str(downloads))
        folders.append(downloads)
    folders += [
        Path(os.environ[n]) for n in ("HF_HUB_CACHE", "TIKTOKEN_CACHE_DIR") if n in os.environ
    ]
    # A command that is given at home, or above it, does not make all of that the project.
    project = [folder for folder in project if not Path.home().is_relative_to(folder)]
    return [
        folder
        for folder in map(Path.resolve, folders)
        if folder.is_dir()
        and not any(folder.is_relative_to(own) or own.is_relative_to(folder) for own in project)
    ]


def _ask_the_kernel(writable: list[Path]) -> bool:
    """Landlock also binds libraries that write from C, and child processes such as PHP."""
    if sys.platform != "linux":
        return False
    from landlockpy import AccessFS, AccessNet, Ruleset

    of_files = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    changes = of_files | AccessFS.REFER
    for right in AccessFS:
        if str(right.name).startswith(("MAKE_", "REMOVE_")):
            changes |= right
    try:
        with Ruleset(handled_fs=changes, handled_net=AccessNet.NONE) as rules:
            for path in writable:
                rules.allow_path(path, changes if path.is_dir() else of_files)
            rules.restrict()
    except OSError:  # a kernel before 5.13, or one that has it switched off
        return False
    return True
