"""Driving one rank's loader: two epochs, its own dataset, and restores from saved states."""

from collections.abc import Callable
from functools import partial

from ...errors import CannotRun
from ...terminal import counted
from ..trainer import is_trainer, write_trainer
from ..writing import Writer
from .facts import write_dataset, write_restore, write_settings
from .failures import described, users_code
from .loader import Fields, Loader
from .own_dataset import dataset_keys
from .passes import Pass, take_pass
from .restoring import Checkpoints
from .subject import Subject, copier

EPOCHS = 2


def drive(
    subject: Subject,
    writer: Writer,
    steps: int | None,
    rank: int,
    world_size: int,
    in_group: bool = False,
) -> None:
    name = subject.name if world_size == 1 else f"{subject.name} as rank {rank}"
    writer.facts(ranks=world_size)
    with users_code(name):
        thing = subject.make(rank, world_size)
        if is_trainer(thing):
            return write_trainer(thing, writer, steps)
        loader = subject.loader(thing)
        run: list[Pass] = []
        checkpoints = None
        if loader.is_stateful and (make := _maker(subject, writer, rank, world_size)):
            checkpoints = Checkpoints(loader, lambda: subject.loader(make()), run)

    # A restore in the last recorded epoch is followed through one more.
    for epoch in range(1 if loader.is_one_pass else EPOCHS + bool(checkpoints)):
        with users_code(f"{name}, in epoch {epoch}"):
            run.append(_epoch(loader, writer, checkpoints, epoch, steps, run))
        if not run[-1].ended:
            break
    if not run[0].batches and world_size == 1:
        raise CannotRun(f"{name} gave no batches")
    write_settings(writer, loader.settings())
    _write_extent(loader, writer, run)

    with users_code(name):
        for restore in checkpoints.restores() if checkpoints else []:
            write_restore(writer, restore)
        if checkpoints and checkpoints.obstacle:
            writer.facts(not_checked=f"resuming (saving its state raised {checkpoints.obstacle})")
        if run[0].ended:
            rows = world_size * sum(map(len, run[0].batches))
            is_one_of_many = subject.takes_ranks and world_size > 1 and not in_group
            if not is_one_of_many:
                _write_own_dataset(loader, writer, rows, world_size)
            elif rank == 0:
                _write_unsharded_dataset(subject, loader, writer, rows)
        loader.set_epoch(loader.epoch_as_found)  # as the user's own loop will expect to find it


def _maker(
    subject: Subject, writer: Writer, rank: int, world_size: int
) -> Callable[[], object] | None:
    """A function that gives the loader as a restarted run would have it."""
    if subject.is_function:
        return partial(subject.make, rank, world_size)
    try:
        return copier(subject.thing)
    except Exception as error:
        cause = f"it cannot be copied, so give a function that makes it; {described(error)}"
        writer.facts(not_checked=f"resuming ({cause})")
        return None


def _epoch(
    loader: Loader,
    writer: Writer,
    checkpoints: Checkpoints | None,
    epoch: int,
    steps: int | None,
    earlier: list[Pass],
) -> Pass:
    def each(fields: Fields, done: int) -> None:
        if epoch < EPOCHS:
            writer.batch(fields, epoch=epoch)
        if checkpoints:
            checkpoints.after_batch(epoch, done)

    if earlier and steps is None:  # so that a slow moment cannot cut off what once fitted
        steps = 2 * len(earlier[0].batches) + 1
    taken = take_pass(loader.epoch(epoch), steps, each)
    if taken.ended and checkpoints:
        checkpoints.after_epoch(epoch)
    return taken


def _write_extent(loader: Loader, writer: Writer, run: list[Pass]) -> None:
    for epoch, taken in enumerate(run[:EPOCHS]):
        if taken.ended:
            writer.facts(whole_epoch=epoch)
    if all(taken.ended for taken in run[:EPOCHS]):
        writer.facts(finished=True)
    if not run[0].ended:
        sample = counted(len(run[0].batches), "batch")
        writer.facts(not_checked=f"all past the first {sample} (a sample; --steps sets its size)")
    if not loader.is_stateful:
        writer.facts(not_checked="resuming (it has no state_dict and load_state_dict)")


def _write_own_dataset(loader: Loader, writer: Writer, rows: int, world_size: int) -> None:
    if world_size == 1 and loader.is_one_shard:
        return  # the rest of its dataset is for ranks that were not run
    if (keys := dataset_keys(loader, rows, or_its_batches=False)) is not None:
        write_dataset(writer, keys)


def _write_unsharded_dataset(subject: Subject, shard: Loader, writer: Writer, rows: int) -> None:
    """What the ranks should give between them is what one rank has when it is alone."""
    try:
        alone = subject.loader(subject.make(0, 1))
    except Exception:  # it need not work for one rank
        return
    alone.gives_items = shard.gives_items
    if (keys := dataset_keys(alone, rows, or_its_batches=True)) is not None:
        write_dataset(writer, keys)
