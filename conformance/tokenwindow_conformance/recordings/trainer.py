"""Records a live transformers Trainer, and leaves its weights, its state and its files alone."""

import copy
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import CannotRun
from .arrays import ROW_KEYS
from .recording import DEFAULT_STEPS
from .writing import Writer

if TYPE_CHECKING:
    from .watching.forward import Forward


def is_trainer(value: object) -> bool:
    module = sys.modules.get("transformers.trainer")
    return module is not None and isinstance(value, module.Trainer)


def write_trainer(trainer: Any, writer: Writer, steps: int | None = None) -> None:
    """One epoch, or its first `steps` batches, and the validation batches."""
    from .watching.trainers import write_tokenizer, write_validation

    if trainer.train_dataset is None:
        raise CannotRun("the Trainer has no train_dataset")
    with _stand_in(trainer) as stand_in:
        if writer.rank == 0:
            write_tokenizer(stand_in, writer)
        write_validation(stand_in, writer, _write_training(stand_in, writer, steps))


def _write_training(trainer: Any, writer: Writer, steps: int | None) -> bool:
    """Whether the loss scores `labels` as usual. Once that is plain, the model is not run."""
    from .watching.trainers import LOSS_NOT_SEEN, borrowed

    scores_labels = True
    if steps is None and not hasattr(trainer.train_dataset, "__len__"):  # it may have no end
        steps = trainer.args.max_steps * trainer.args.gradient_accumulation_steps
    with borrowed(trainer, trainer.get_train_dataloader) as loader:
        for step, batch in enumerate(loader):
            if step == steps:
                return scores_labels
            if scores_labels and step >= DEFAULT_STEPS:
                if step == DEFAULT_STEPS:
                    writer.facts(not_checked=f"the loss after step {step} (labels were recorded)")
                writer.batch({key: batch.get(key) for key in ROW_KEYS})
                continue
            forward = _forward(trainer, batch)
            fields = forward.batch()
            writer.batch(fields, loss_seen="targets" in fields)
            writer.facts(embedding_size=forward.embedding_size)
            if "targets" not in fields and not forward.out_of_range:
                writer.facts(not_checked=LOSS_NOT_SEEN)
            scores_labels &= forward.scores_its_labels()
    writer.facts(whole_epoch=0, finished=True)
    return scores_labels


class _OutOfRange(Exception):
    """On a GPU, looking such an ID up would spoil the user's whole process."""


def _forward(trainer: Any, batch: Any) -> "Forward":
    """Works out the loss, and its gradient only as far back as the calls that compare."""
    import torch

    from .watching.watcher import Watcher

    forwards: list[Forward] = []
    losses: list[Any] = []

    def compared(forward: "Forward", loss: Any = None) -> None:
        if forward.with_gradients and forward not in forwards:
            forwards.append(forward)
        if forward.out_of_range:
            raise _OutOfRange
        if loss is not None:
            losses.append(torch.autograd.graph.get_gradient_edge(loss))

    try:
        watching = Watcher(compared, compared).install()
        with watching, torch.enable_grad(), trainer.compute_loss_context_manager():
            loss = trainer.compute_loss(trainer.model, trainer._prepare_inputs(batch))
        if losses:
            torch.autograd.grad(loss.sum(), losses, allow_unused=True)
    except _OutOfRange:
        return forwards[-1]
    except Exception as error:
        raise CannotRun(f"the Trainer's loss failed: {type(error).__name__}: {error}") from error
    if not forwards:
        raise CannotRun("the Trainer's model looked up no token IDs in an embedding")
    return next((forward for forward in forwards if forward.trained), forwards[-1])


@contextmanager
def _stand_in(trainer: Any) -> Iterator[Any]:
    """A copy that shares the model and the data, and takes the counts that a loss keeps."""
    import torch

    stand_in = copy.copy(trainer)
    for name, value in vars(trainer).items():
        if name == "state" or (isinstance(value, dict | list) and not name.endswith("dataset")):
            vars(stand_in)[name] = _copy_containers(value)
    stand_in.current_gradient_accumulation_steps = 1
    modes = [(module, module.training) for module in trainer.model.modules()]
    buffers = [(buffer, buffer.clone()) for buffer in trainer.model.buffers()]
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng():
            trainer.model.train()
            yield stand_in
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        for module, training in modes:
            module.training = training
        for buffer, before in buffers:
            buffer.data.copy_(before)


def _copy_containers(value: Any) -> Any:
    duplicate = copy.copy(value)
    if isinstance(value, dict):
        duplicate.update(
            {k: _copy_containers(v) for k, v in value.items() if isinstance(v, dict | list)}
        )
    return duplicate
