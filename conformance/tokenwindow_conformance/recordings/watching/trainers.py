"""What a transformers Trainer knows without being run: its tokenizer and its validation batches."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

import torch

from ..arrays import ROW_KEYS
from ..recording import VALIDATION
from ..writing import TOKENIZER, Writer

MOST_VALIDATION_BATCHES = 1000
LOSS_NOT_SEEN = "what the loss compares (it was not seen, so the model's labels were recorded)"


def write_tokenizer(trainer: Any, writer: Writer) -> None:
    # transformers 4.46 renamed a Trainer's `tokenizer`. A processor or a collator holds one.
    own = vars(trainer).get("processing_class") or vars(trainer).get("tokenizer")
    for tokenizer in (
        getattr(own, "tokenizer", own),
        getattr(trainer.data_collator, "tokenizer", None),
    ):
        if hasattr(tokenizer, "save_pretrained"):
            writer.tokenizer(tokenizer)
            if not getattr(tokenizer, "is_fast", True):
                _convert_slow_tokenizer(writer)
            return


def _convert_slow_tokenizer(writer: Writer) -> None:
    """A slow tokenizer saves no tokenizer.json, which is what the audit reads."""
    with suppress(Exception):  # some have no fast twin, and the report then says so
        load = import_module("transformers").AutoTokenizer.from_pretrained
        writer.tokenizer(load(writer.folder / TOKENIZER, use_fast=True, trust_remote_code=False))


def write_validation(trainer: Any, writer: Writer, with_labels: bool) -> None:
    """`with_labels` is false if the Trainer's loss reads labels in a way of its own."""
    datasets = trainer.eval_dataset
    if datasets is None:
        return
    keys = ROW_KEYS if with_labels else ("input_ids", "attention_mask", "position_ids")
    named = datasets if isinstance(datasets, dict) else {"": datasets}
    for name, dataset in named.items():
        if "train" in name:  # training data, scored to be compared with validation
            continue
        with borrowed(trainer, lambda: trainer.get_eval_dataloader(dataset)) as loader:  # noqa: B023
            for count, batch in enumerate(loader):
                if count == MOST_VALIDATION_BATCHES:
                    writer.facts(not_checked=f"validation batches after the first {count:,}")
                    break
                writer.batch({key: batch.get(key) for key in keys}, VALIDATION)


@contextmanager
def borrowed(trainer: Any, make_loader: Any) -> Iterator[Any]:
    """One of the Trainer's loaders, after which the Trainer goes on as if it had not been used."""
    accelerator, cached = trainer.accelerator, vars(trainer).pop("_eval_dataloaders", None)
    registered = list(accelerator._dataloaders)
    with torch.random.fork_rng(devices=[]):
        loader = make_loader()
        try:
            yield loader
        finally:
            if loader is accelerator.gradient_state.active_dataloader:
                loader.end()
            accelerator._dataloaders[:] = registered
            vars(trainer).pop("_eval_dataloaders", None)
            if cached is not None:
                trainer._eval_dataloaders = cached
