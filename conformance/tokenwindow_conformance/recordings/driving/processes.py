"""Starting a process for each rank, and saying in one line why one of them failed."""

import json
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ...errors import CannotRun
from .failures import is_users
from .loader import Loader, is_iterable
from .subject import Subject

TIMEOUT = 120  # seconds in which the user's code gives no batch
MOST_PROCESSES = 64
# Not -m: that would import a tokenwindow.py from the user's folder in place of ours.
START = (
    "import sys; sys.path[:] = filter(None, sys.path); "
    f"from {__package__}.rank_process import main; main(sys.argv[1])"
)


@dataclass(frozen=True)
class Job:
    name: str
    folder: Path
    steps: int | None
    file: Path | None = None  # to be imported, for its `attribute`
    attribute: str = ""
    pickled: bytes = b""  # or else a live object, and where its modules are found
    search_path: tuple[str, ...] = ()
    rank: int = 0
    world_size: int | None = None  # None leaves it to the subject
    in_group: bool = False
    timeout: float = TIMEOUT


def file_job(target: str, folder: Path, steps: int | None) -> Job:
    file, _, attribute = target.rpartition(":")
    if not file or not attribute:
        raise CannotRun(f"{target} names no loader: write FILE:NAME, as in train.py:make_loader")
    if not Path(file).is_file():
        raise CannotRun(f"there is no file {file}")
    if Path(file).suffix.lower() != ".py":
        raise CannotRun(
            f"{file} is not a Python file, so it cannot be imported",
            "in a notebook, call assert_sound(loader); in another language, write JSON Lines",
        )
    return Job(target, folder.absolute(), steps, Path(file).absolute(), attribute)


def object_job(subject: Subject, folder: Path, steps: int | None) -> Job:
    import cloudpickle  # few runs need it

    advice = "give a function that makes it, so that each rank makes its own"
    if is_iterable(subject.thing) and Loader(subject.thing).is_one_shard:
        raise CannotRun(f"{subject.name} is already one rank's loader", advice)
    # A test's module may not be importable by name, and a script would run again.
    home = sys.modules.get(getattr(subject.thing, "__module__", ""))
    with ExitStack() as stack:
        if home and is_users(getattr(home, "__file__", None) or "<none>"):
            cloudpickle.register_pickle_by_value(home)
            stack.callback(cloudpickle.unregister_pickle_by_value, home)
        try:
            pickled = cloudpickle.dumps(subject.thing)
        except Exception as error:
            raise CannotRun(f"{subject.name} cannot be pickled ({error})", advice) from None
    path = tuple(str(Path(entry).absolute()) for entry in sys.path)
    return Job(subject.name, folder.absolute(), steps, pickled=pickled, search_path=path)


def run_ranks(job: Job, ranks: int | None, timeout: float) -> None:
    job = replace(job, timeout=timeout, world_size=ranks)
    if ranks and ranks > MOST_PROCESSES:
        raise CannotRun(f"{ranks:,} ranks are past the limit of {MOST_PROCESSES} processes")
    if ranks and ranks > 1:
        _run_together([replace(job, rank=rank, in_group=True) for rank in range(ranks)])
        return
    # Only the import shows whether the function takes a rank.
    world_size = _run_together([job])
    for rank in range(1, world_size):
        _run_together([replace(job, rank=rank, world_size=world_size)])


def _run_together(jobs: list[Job]) -> int:
    """Returns the number of ranks that the first process ran as one of."""
    group = _group_variables(len(jobs)) if jobs[0].in_group else {}
    with TemporaryDirectory(prefix="tokenwindow-") as scratch, ExitStack() as stack:
        running = {}
        for job in jobs:
            order = Path(scratch, f"{job.rank}.job")
            order.write_bytes(pickle.dumps(job))
            own = {"RANK": str(job.rank), "LOCAL_RANK": str(job.rank)} if group else {}
            running[order] = process = _start(order, {**os.environ, **group, **own})
            stack.callback(_stop, process)
        world_size = 1
        while running:
            time.sleep(0.02)
            for order, process in list(running.items()):
                if process.poll() is not None:
                    world_size = _outcome(jobs[0].name, order, running.pop(order).returncode)
    return world_size


def _group_variables(size: int) -> dict[str, str]:
    """What torchrun would set."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    return {
        "WORLD_SIZE": str(size),
        "LOCAL_WORLD_SIZE": str(size),
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": str(port),
        "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
        "ACCELERATE_USE_CPU": "true",  # without a GPU, accelerate would ignore the group
    }


def _start(order: Path, variables: dict[str, str]) -> "subprocess.Popen[bytes]":
    with order.with_suffix(".log").open("wb") as log:
        return subprocess.Popen(
            [sys.executable, "-c", START, str(order)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=variables,
            start_new_session=True,
        )


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """Its workers go with it."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _outcome(name: str, order: Path, status: int) -> int:
    if not order.with_suffix(".json").exists():
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        printed = order.with_suffix(".log").read_bytes()[-300:].decode(errors="replace")
        last = [f"it last printed: {line}" for line in printed.strip().splitlines()[-1:]]
        raise CannotRun(f"{name} ended its own process ({how})", *last)
    outcome = json.loads(order.with_suffix(".json").read_bytes())
    if "failure" in outcome:
        raise CannotRun(*outcome["failure"])
    return int(outcome["world_size"])
