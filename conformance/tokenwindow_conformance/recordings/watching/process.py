"""Records one process of a training command, and holds it still once it has done enough."""

from __future__ import annotations

import atexit
import json
import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn

import torch

from ...errors import CannotRun
from ..arrays import batch_arrays
from ..recording import NO_GRADIENTS, TRAINING, VALIDATION
from ..writing import Writer
from . import status
from .forward import Forward
from .loaders import Epochs, Loaders, Pass, split_without_gradients
from .trainers import LOSS_NOT_SEEN, MOST_VALIDATION_BATCHES, write_tokenizer, write_validation
from .watcher import Watcher

MOST_PENDING = 64  # forward passes that may yet get a backward pass
PATIENCE = 10  # seconds in one call, at the least, before a rank counts as stuck


class Process:
    def __init__(self, folder: str, statuses: str, steps: int, parent: int) -> None:
        self.folder, self.statuses, self.steps, self.parent = (
            Path(folder),
            Path(statuses),
            steps,
            parent,
        )
        self.watcher, self.loaders = Watcher(self.began, self.compared), Loaders()
        self.pending: list[tuple[Forward, Pass | None, str]] = []
        self.sources: dict[bool, Pass | None] = {True: None, False: None}  # by use of gradients
        self.split = NO_GRADIENTS
        self.counts: Counter[str] = Counter()
        self.backward_passes, self.longest_backward = 0, 0.0
        self.trainer: Any = None
        self.pid: int | None = None  # set once this process turns out to be a rank
        self.closed, self.lock = False, threading.RLock()

    def become_rank(self) -> None:
        """Launchers and a loader's workers import PyTorch too, and never get here."""
        if self.pid == os.getpid():
            return
        self.pid, group = os.getpid(), torch.distributed
        self.rank, world = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
        if group.is_available() and group.is_initialized():
            self.rank, world = group.get_rank(), group.get_world_size()
        elif "LOCAL_WORLD_SIZE" not in os.environ:  # no launcher set them, so there are no others
            self.rank, world = max(self.rank, 0), 1
        self.ranks = int(os.environ.get("LOCAL_WORLD_SIZE", world))
        self.writer = Writer(self.folder, self.rank)
        self.writer.facts(ranks=world)
        self.epochs = Epochs(self.writer)
        self.report(status.RUNNING)
        atexit.register(self.exiting)
        threading.Thread(target=self.keep_watch, args=[threading.get_ident()], daemon=True).start()

    def report(self, state: str, error: str = "") -> None:
        with self.lock:
            if not self.closed:
                counts = self.counts[TRAINING], self.backward_passes
                now = status.Status(state, os.getpid(), self.rank, self.ranks, *counts, error)
                now.write(self.statuses)

    def began(self, forward: Forward) -> None:
        self.become_rank()
        self.settle(after_backward=False)
        training = forward.with_gradients and forward.training_mode
        fresh, self.loaders.latest = self.loaders.latest, None
        # A loader may be a few batches ahead, so the last forward passes of an epoch draw nothing.
        source = fresh or self.sources[training]
        if not training and (source is None or source is not self.sources[False]):
            self.split = split_without_gradients(source)
        self.sources = {True: self.sources[True], False: None, training: source}
        self.pending.append((forward, source, NO_GRADIENTS if training else self.split))
        self.compared(forward, None)

    def compared(self, forward: Forward, _: object) -> None:
        if forward.out_of_range:  # PyTorch is about to raise an error, and the batch shows why
            forward.trained = forward.met_a_loss = True
            self.stop("the steps after an ID that is out of range, which ends the run")

    def backward(self, run: Callable[[], Any]) -> Any:
        self.become_rank()
        self.watcher.rest()
        self.watcher.paused, start = True, time.monotonic()  # checkpointing repeats forward passes
        try:
            result = run()
        finally:
            self.watcher.paused = False
        self.longest_backward = max(self.longest_backward, time.monotonic() - start)
        self.backward_passes += 1
        self.settle(after_backward=True)
        if (self.counts[TRAINING] or self.backward_passes) >= self.steps:
            self.stop()
        self.report(status.RUNNING)
        return result

    def settle(self, after_backward: bool) -> None:
        """Writes the forward passes whose use is now known."""
        pending, self.pending = self.pending, []
        for at, (forward, source, split) in enumerate(pending):
            may_train = forward.with_gradients and len(pending) - at < MOST_PENDING
            if forward.trained:
                self.write(forward, source, TRAINING)
            elif may_train and (forward.training_mode or not after_backward):
                self.pending.append((forward, source, split))
            elif not self.trainer:  # whose validation batches come from its loader
                self.write(forward, source, split)

    def write(self, forward: Forward, source: Pass | None, split: str) -> None:
        most = MOST_VALIDATION_BATCHES if split == VALIDATION else self.steps
        if self.closed or self.counts[split] >= most:
            return
        batch = forward.batch()
        if not forward.met_a_loss and "labels" not in batch:
            return  # as in generating text
        if split == TRAINING:
            self.count_epochs(source)
        self.writer.batch(batch, split, self.epochs.number, loss_seen="targets" in batch)
        self.counts[split] += 1
        if split == TRAINING and "targets" not in batch and not forward.out_of_range:
            unseen = (
                LOSS_NOT_SEEN if "labels" in batch else "targets (the loss could not be followed)"
            )
            self.writer.facts(not_checked=unseen)
        if split == TRAINING and self.counts[split] == 1:
            self.writer.facts(embedding_size=forward.embedding_size)
            if self.trainer and not forward.out_of_range:
                write_validation(self.trainer, self.writer, forward.scores_its_labels())
                self.loaders.latest = None

    def count_empty_epochs(self) -> None:
        while self.loaders.empty:
            empty, current = self.loaders.empty.pop(0), self.epochs.current
            if current and empty.dataset is current.dataset:
                self.epochs.enter(empty)

    def count_epochs(self, source: Pass | None) -> None:
        self.count_empty_epochs()
        self.epochs.enter(source)
        if source:
            source.trained += 1
        elif self.trainer:  # another rank loads its batches
            self.epochs.number = int(self.trainer.state.epoch or 0)

    def close(self, state: str, ran_out: bool = False, cut_off: bool = False) -> None:
        """`cut_off` is for a rank that is left in the middle of a step."""
        with self.lock:
            if self.closed:
                return
            self.watcher.rest()
            for forward, _, _ in self.pending:
                forward.trained |= cut_off and forward.with_gradients and forward.training_mode
            unfinished = any(forward.trained for forward, _, _ in self.pending)
            self.settle(after_backward=True)
            if cut_off and not unfinished:
                unfinished = self.write_waiting_batch()
            self.count_empty_epochs()
            self.epochs.end()
            if ran_out and not unfinished:
                ending = {"finished": True} if state == status.EXITED else {}
                self.writer.facts(finished_in_epoch=self.epochs.number, **ending)
            error = getattr(sys, "last_value", None) if state == status.EXITED else None
            self.report(state, f"{type(error).__name__}: {error}" if error else "")
            self.closed = True

    def write_waiting_batch(self) -> bool:
        """A rank can be left waiting for the others before its batch reaches the embedding."""
        source = self.epochs.current
        if self.ranks == 1 or not source or source.given <= source.trained:
            return False
        with suppress(CannotRun):
            ids = batch_arrays(source.last_batch)["input_ids"]
            rows = torch.frombuffer(bytearray(ids.data), dtype=getattr(torch, ids.dtype))
            self.writer.batch(rows.view(ids.shape), TRAINING, self.epochs.number)
        return True

    def stop(self, not_checked: str = "", ran_out: bool = False) -> NoReturn:
        """Waits to be killed. To exit or raise would run `finally` blocks, which may save."""
        if not_checked:
            self.writer.facts(not_checked=not_checked)
        self.close(status.STOPPED, ran_out)
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):
                stream.flush()
        while True:
            with suppress(BaseException):
                time.sleep(60)

    def saving(self) -> None:
        """A model that has had only a few steps must not take the place of one that was trained."""
        if self.backward_passes and self.pid == os.getpid():
            spent = self.epochs.current is not None and self.epochs.current.is_spent()
            self.stop("any steps after the command's first save, where it was stopped", spent)

    def exiting(self) -> None:
        if self.pid == os.getpid():
            failed = hasattr(sys, "last_value")
            self.close(status.EXITED, ran_out=not failed, cut_off=failed and self.ranks > 1)

    def keep_watch(self, thread: int) -> None:
        place, since, state = None, time.monotonic(), status.RUNNING
        while _is_alive(self.parent):
            time.sleep(0.2)
            frame = sys._current_frames().get(thread)
            now = frame and (frame.f_code, frame.f_lasti, self.backward_passes)
            module = frame.f_globals.get("__name__", "") if frame else ""
            del frame
            if now != place:
                place, since = now, time.monotonic()
            before, state = state, status.RUNNING
            if time.monotonic() - since > max(PATIENCE, 3 * self.longest_backward):
                if module.startswith("torch.autograd"):
                    state = status.IN_BACKWARD
                elif module.startswith(("torch.distributed", "torch.nn.parallel")):
                    state = status.IN_COLLECTIVE
            with suppress(OSError):  # the folder goes when the recording ends
                if state != before:
                    self.report(state)
                if (self.statuses / status.CLOSE).exists():
                    self.close(status.STOPPED, state == status.IN_COLLECTIVE, cut_off=True)
        os._exit(1)


def _is_alive(pid: int) -> bool:
    try:
        if os.name == "posix":  # on Windows, this would kill it
            os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def _around(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replaces a function by one that gets a way to make the call, and then its arguments."""
    original = getattr(owner, name)

    def replace(wrapper: Callable[..., Any]) -> None:
        @wraps(original)
        def replacement(*args: Any, **kwargs: Any) -> Any:
            return wrapper(lambda: original(*args, **kwargs), *args, **kwargs)

        setattr(owner, name, replacement)

    return replace


PROCESS = Process(**json.loads(os.environ[status.SETTINGS]))


def watch_torch(_: object) -> None:
    with suppress(OSError):
        (PROCESS.statuses / status.SAW_TORCH).touch()
    PROCESS.watcher.install()

    def backward(run: Callable[[], Any], *_: Any, **__: Any) -> Any:
        return run() if PROCESS.watcher.paused else PROCESS.backward(run)

    _around(torch.Tensor, "backward")(backward)
    _around(torch.autograd, "backward")(backward)

    @_around(torch, "save")
    def save(run: Callable[[], Any], obj: Any, f: Any, *_: Any, **__: Any) -> Any:
        if isinstance(f, (str, os.PathLike)):  # an open file is emptied already, or is in memory
            PROCESS.saving()
        return run()

    if torch.distributed.is_available():

        @_around(torch.distributed, "init_process_group")
        def init_process_group(run: Callable[[], Any], *_: Any, **__: Any) -> Any:
            result = run()
            PROCESS.become_rank()
            return result


def watch_pretrained_models(module: Any) -> None:
    @_around(module.PreTrainedModel, "save_pretrained")
    def save_pretrained(run: Callable[[], Any], *_: Any, **__: Any) -> Any:
        PROCESS.saving()
        return run()


def watch_trainers(module: Any) -> None:
    def no_saving(_: Any, args: Any, state: Any, control: Any, **__: Any) -> None:
        if control.should_training_stop:
            PROCESS.stop(ran_out=True)
        control.should_save = control.should_evaluate = False

    def last_stop(*_: Any, **__: Any) -> None:
        PROCESS.stop(ran_out=True)

    events = {"on_step_end": no_saving, "on_epoch_end": no_saving, "on_train_end": last_stop}
    callback = type("Recorder", (module.TrainerCallback,), events)

    @_around(module.Trainer, "train")
    def train(run: Callable[[], Any], trainer: Any, *_: Any, **__: Any) -> Any:
        PROCESS.become_rank()
        PROCESS.settle(after_backward=True)
        PROCESS.trainer = trainer
        trainer.add_callback(callback)
        if trainer.is_local_process_zero():
            write_tokenizer(trainer, PROCESS.writer)
        return run()
