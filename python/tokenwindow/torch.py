"""The tutorials' own classes and functions, so that a learner changes only the import.

Needs the `torch` extra. The names are those of Raschka's LLMs-from-scratch and its relatives;
docs/library.md lists where the behaviour is stricter.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from os import PathLike
from typing import Any

import tiktoken
import torch
from torch.utils.data import DataLoader, Dataset

from .adapters import AnyTokenizer, as_tokenizer
from .collate import collate
from .entries import Entry, checked_entries
from .hugging_face import comes_from
from .instructions import format_entry, refuse_marked_entries
from .instructions import format_prompt as format_input
from .lazy_list import LazyList
from .markers import Special
from .text import StrPath, read_text
from .tokenizer import Tokenizer
from .torch_loader import ResumableLoader
from .windows import Windows

__all__ = [
    "GPTDatasetV1",
    "InstructionDataset",
    "NextTokenDataset",
    "ResumableLoader",
    "create_data_loader",
    "create_dataloader_v1",
    "custom_collate_fn",
    "format_input",
]

Tensors = tuple[torch.Tensor, torch.Tensor]


def _is_called_as_it_is(tokenizer: Any) -> bool:
    """As in the tutorials, another's own `encode` is used wherever it gives a list of IDs."""
    adapted = (AnyTokenizer, tiktoken.Encoding, str, PathLike)
    return not isinstance(tokenizer, adapted) and not comes_from(tokenizer, "tokenizers")


class GPTDatasetV1(Dataset[Tensors]):
    """Windows over a text. The tokenizer is ours, or any that `as_tokenizer` takes."""

    def __init__(self, txt: str, tokenizer: Any, max_length: int, stride: int) -> None:
        self.tokenizer = tokenizer
        encoder = tokenizer if _is_called_as_it_is(tokenizer) else as_tokenizer(tokenizer)
        self.windows = Windows(encoder.encode(txt), max_length, stride)

    @cached_property
    def input_ids(self) -> Sequence[torch.Tensor]:
        return LazyList(partial(self._side, 0), len(self))

    @cached_property
    def target_ids(self) -> Sequence[torch.Tensor]:
        return LazyList(partial(self._side, 1), len(self))

    def _side(self, side: int, index: int) -> torch.Tensor:
        return torch.from_numpy(self.windows[index][side])

    def __len__(self) -> int:
        return len(self.windows)

    def __getitem__(self, idx: Any) -> Any:
        if isinstance(idx, slice):
            return self.input_ids[idx], self.target_ids[idx]
        index: Any = idx.item() if isinstance(idx, torch.Tensor) else idx
        inputs, targets = self.windows[index]
        return torch.from_numpy(inputs), torch.from_numpy(targets)


class NextTokenDataset(GPTDatasetV1):
    """GPT-2 windows that do not overlap."""

    def __init__(self, text: str, sequence_length: int) -> None:
        super().__init__(text, Tokenizer("gpt2"), sequence_length, stride=sequence_length)


class InstructionDataset(Dataset[list[int]]):
    """Each entry's IDs, as the list that `custom_collate_fn` takes."""

    def __init__(
        self,
        data: Sequence[Entry],
        tokenizer: Any,
        special: Special | None = None,
        check_keys: bool = True,
    ) -> None:
        self.data = data
        self.tokenizer = tokenizer
        self._entries = checked_entries(data, check_keys)
        self._adapted, self._special = as_tokenizer(tokenizer), special or "reject"
        refuse_marked_entries(self._entries, self._adapted, special)

    @cached_property
    def encoded_texts(self) -> Sequence[list[int]]:
        return LazyList(self._encoded, len(self))

    def _encoded(self, index: int) -> list[int]:
        text = format_entry(self._entries[index])
        if _is_called_as_it_is(self.tokenizer) and self._special != "ordinary":
            return list(self.tokenizer.encode(text))
        return [*self._adapted.start_tokens, *self._adapted.encode(text, self._special)]

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, index: Any) -> Any:
        return self.encoded_texts[index] if isinstance(index, slice) else self._encoded(index)


def create_dataloader_v1(
    txt: str,
    batch_size: int = 4,
    max_length: int = 256,
    stride: int = 128,
    shuffle: bool = True,
    drop_last: bool = True,
    num_workers: int = 0,
) -> DataLoader[Tensors]:
    dataset = GPTDatasetV1(txt, Tokenizer("gpt2"), max_length, stride)
    return DataLoader(dataset, batch_size, shuffle, drop_last=drop_last, num_workers=num_workers)


def create_data_loader(
    text_path: StrPath, sequence_length: int, batch_size: int
) -> DataLoader[Tensors]:
    dataset = NextTokenDataset(read_text(text_path), sequence_length)
    return DataLoader(dataset, batch_size, shuffle=True, drop_last=False)


def custom_collate_fn(
    batch: Sequence[Any],
    pad_token_id: int = 50256,
    ignore_index: int = -100,
    allowed_max_length: int | None = None,
    device: str | torch.device = "cpu",
) -> Tensors:
    inputs, targets = collate(batch, pad_token_id, ignore_index, allowed_max_length)
    return torch.from_numpy(inputs).to(device), torch.from_numpy(targets).to(device)
