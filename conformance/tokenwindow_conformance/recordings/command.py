"""Runs a training command as it is, records a few steps of it, and ends all of its processes."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from ..errors import CannotRun
from ..terminal import counted, say
from .reading import open_recording
from .recording import DEFAULT_STEPS, Recording
from .watching import status
from .watching.status import Status, read_statuses
from .writing import Writer, new_recording

STARTUP = Path(status.__file__).with_name("startup")
OTHER_WAYS = "The other ways in are FILE:NAME for a loader, dataset or Trainer, and JSON Lines."
SECONDS_TO_CLOSE = 5


def record_command(argv: Sequence[str], folder: Path, steps: int | None = None) -> Recording:
    steps, name = steps or DEFAULT_STEPS, shlex.join(argv)
    with new_recording(folder, name), tempfile.TemporaryDirectory(prefix="tokenwindow-") as shared:
        limit = counted(steps, "step")
        say(f"tokenwindow: the command really runs until it is stopped after {limit}", stderr=True)
        statuses = Path(shared)
        exit_status = _run(argv, _environment(folder, statuses, steps), statuses)
        if exit_status is None:
            say("", stderr=True)  # its progress bar was cut off in the middle of a line
        ranks = read_statuses(statuses)
        failure = _failure(exit_status, ranks)
        if not any(rank.steps for rank in ranks):
            reason = failure or _why_no_loss(ranks, (statuses / status.SAW_TORCH).exists())
            raise CannotRun(f"{name} never reached a training loss: {reason}", OTHER_WAYS)
        if failure:
            done = max(rank.steps for rank in ranks)
            Writer(folder, ranks[0].rank).facts(failure=f"after {counted(done, 'step')}, {failure}")
    return open_recording(folder)


def _environment(folder: Path, statuses: Path, steps: int) -> dict[str, str]:
    settings = {"folder": str(folder.resolve()), "statuses": str(statuses), "steps": steps}
    paths = [str(STARTUP), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {
        **os.environ,
        status.SETTINGS: json.dumps({**settings, "parent": os.getpid()}),
        "PYTHONPATH": os.pathsep.join(paths),
        # Compiled code hides its calls, and takes longer to compile than a few steps take.
        "TORCHDYNAMO_DISABLE": "1",
        "TORCH_COMPILE_DISABLE": "1",
    }


def _run(argv: Sequence[str], environment: dict[str, str], statuses: Path) -> int | None:
    """The command's exit status, or None if it was stopped."""
    try:
        # In a session of its own it gets no Ctrl-C, on which many scripts save. What it prints
        # goes to standard error, apart from the report.
        command = subprocess.Popen(argv, env=environment, stdout=2, start_new_session=True)
    except OSError as error:
        raise CannotRun(f"cannot run {argv[0]}: {error.strerror}") from None
    root = psutil.Process(command.pid)
    family = {root}  # gathered as it goes, since a child can outlive its parent
    try:
        while command.poll() is None:
            with suppress(psutil.Error):
                family.update(root.children(recursive=True))
            if _is_over(read_statuses(statuses)):
                _close_ranks(statuses)
                return None
            with suppress(subprocess.TimeoutExpired):
                command.wait(0.25)
        return command.returncode
    finally:
        _kill(family, command)


def _is_over(ranks: list[Status]) -> bool:
    """Whether no rank can go on. If all have exited, the launcher is left to give its status."""
    states = {rank.state if psutil.pid_exists(rank.pid) else status.EXITED for rank in ranks}
    if not ranks or len(ranks) < ranks[0].ranks or status.RUNNING in states:
        return False
    if states == {status.IN_COLLECTIVE}:  # before training, this is a slow start
        return any(rank.backward_passes for rank in ranks)
    return states not in ({status.EXITED}, {status.IN_BACKWARD})


def _close_ranks(statuses: Path) -> None:
    """Lets ranks that wait for others write the step that they are in."""
    (statuses / status.CLOSE).touch()
    deadline = time.monotonic() + SECONDS_TO_CLOSE
    while time.monotonic() < deadline:
        states = {rank.state for rank in read_statuses(statuses)}
        if not states & {status.IN_BACKWARD, status.IN_COLLECTIVE}:
            return
        time.sleep(0.05)


def _kill(family: set[psutil.Process], command: subprocess.Popen[bytes]) -> None:
    """All are suspended first, so that none sees another die and saves on its way out."""
    waiting, suspended = set(family), set()
    while waiting:
        member = waiting.pop()
        suspended.add(member)
        with suppress(psutil.Error):
            member.suspend()
            waiting.update(set(member.children()) - suspended)
    for member in suspended:
        with suppress(psutil.Error):
            member.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(command.pid, 9)
    command.wait()


def _failure(exit_status: int | None, ranks: list[Status]) -> str | None:
    error = next((rank.error.splitlines()[0][:200] for rank in ranks if rank.error), None)
    if error:
        return f"it failed with {error}"
    return f"it ended with exit status {exit_status}" if exit_status else None


def _why_no_loss(ranks: list[Status], saw_torch: bool) -> str:
    if not saw_torch:
        return "it did not import PyTorch, or its Python was not given our PYTHONPATH"
    if any(rank.backward_passes for rank in ranks):
        return "it trains, but no loss over tokens that had been through an embedding was seen"
    return "it ended without a backward pass"
