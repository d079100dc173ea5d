"""What runs in a rank's own process: import the user's file, drive it, and leave word."""

import importlib.util
import json
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from functools import reduce
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any, NoReturn

from ...errors import CannotRun
from ..writing import Writer
from .driver import drive
from .failures import place_in, users_code
from .passes import Clock
from .processes import Job
from .subject import Subject


def main(order_path: str) -> None:
    order = Path(order_path)
    job: Job = pickle.loads(order.read_bytes())
    sys.dont_write_bytecode = True
    threading.Thread(target=_watch, args=(job, order, os.getppid()), daemon=True).start()
    try:
        if job.in_group:
            _join_group(order)
        subject = Subject(_imported(job, job.file) if job.file else _unpickled(job), job.name)
        world_size = job.world_size or subject.usual_ranks
        drive(subject, Writer(job.folder, job.rank), job.steps, job.rank, world_size, job.in_group)
    except CannotRun as error:
        _leave(order, failure=error.lines())
    _leave(order, world_size=world_size)


def _leave(order: Path, **outcome: Any) -> NoReturn:
    """At once, for the user's threads and exit handlers could keep the process alive."""
    order.with_suffix(".json").write_text(json.dumps(outcome), encoding="utf-8")
    os._exit(0)


def _watch(job: Job, order: Path, parent: int) -> None:
    stream, size = Writer(job.folder, job.rank).path, 0
    while time.monotonic() - Clock.last_batch < job.timeout:
        time.sleep(0.1)
        if stream.exists() and stream.stat().st_size > size:  # a Trainer's batches show only here
            size, Clock.last_batch = stream.stat().st_size, time.monotonic()
        if os.getppid() != parent and sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
    frame = sys._current_frames()[threading.main_thread().ident or 0]
    place = place_in(traceback.extract_stack(frame))
    lines = [f"{job.name} gave no batch for {job.timeout:g} seconds, and was stopped{place}"]
    if job.file:
        lines.append(
            'the file is imported whole, so put its training under `if __name__ == "__main__":`; '
            "if it is only slow, raise --timeout"
        )
    _leave(order, failure=lines)


def _join_group(order: Path) -> None:
    """Without PyTorch, a rank has only its arguments and torchrun's variables."""
    if not importlib.util.find_spec("torch"):
        return
    distributed: Any = importlib.import_module("torch.distributed")
    with users_code("starting the process group"):
        # A file for a meeting place, as PyTorch's own store would listen on every interface.
        distributed.init_process_group(
            "gloo",
            init_method=order.with_name("group").as_uri(),
            rank=int(os.environ["RANK"]),
            world_size=int(os.environ["WORLD_SIZE"]),
        )
    # The user's file may start a group itself, as it would under torchrun.
    distributed.init_process_group = lambda *_, **__: None


def _imported(job: Job, file: Path) -> object:
    sys.argv = [str(file)]
    names, root = [file.stem], file.parent
    while (root / "__init__.py").is_file() and root != root.parent:  # for its relative imports
        names, root = [root.name, *names], root.parent
    sys.path[:0] = dict.fromkeys([str(file.parent), str(root), str(Path.cwd())])
    name = ".".join(names)
    if name in sys.modules:
        name = f"{name}_of_the_user"
    loader = SourceFileLoader(name, str(file))
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    assert spec
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    with users_code(f"importing {file.name}"):
        loader.exec_module(module)
    Clock.last_batch = time.monotonic()
    try:
        return reduce(getattr, job.attribute.split("."), module)
    except AttributeError:
        raise CannotRun(
            f"{file.name} has no {job.attribute} once it is imported",
            "if the script makes it only when it is run, use: tokenwindow audit -- python "
            + file.name,
        ) from None


def _unpickled(job: Job) -> object:
    sys.path[:] = dict.fromkeys([*job.search_path, *sys.path])
    with users_code(f"sending {job.name} to a process"):
        return pickle.loads(job.pickled)
