"""Instruction data: entries are put into a template and encoded (I2, I5 to I7)."""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from typing import Any, Literal, get_args

from . import checks
from .adapters import as_tokenizer
from .checks import Array
from .collate import collate
from .entries import Entry as Entry
from .entries import checked_entries as checked_entries
from .entries import normalised
from .entries import parse_entries as parse_entries
from .entries import read_entries as read_entries
from .windows import Pair

Template = Literal["book", "alpaca"]  # Raschka's LLMs-from-scratch, or Stanford Alpaca
TEMPLATES = get_args(Template)
TASK = "Below is an instruction that describes a task."
TASK_WITH_INPUT = f"{TASK[:-1]}, paired with an input that provides further context."
REQUEST = "Write a response that appropriately completes the request."


def format_prompt(entry: Entry, template: Template = "book") -> str:
    """What the model is shown. An entry that has no output yet is fine here."""
    checks.choice("template", template, TEMPLATES)
    fields = normalised(entry, "the entry", optional=("input", "output"))
    task = TASK_WITH_INPUT if template == "alpaca" and fields["input"] else TASK
    sections = [f"{task} {REQUEST}", f"### Instruction:\n{fields['instruction']}"]
    if fields["input"]:
        sections.append(f"### Input:\n{fields['input']}")
    return "\n\n".join(sections)


def format_entry(entry: Entry, template: Template = "book") -> str:
    """The prompt and the response: what the model is trained on."""
    fields = normalised(entry, "the entry")
    prompt, line_end = format_prompt(fields, template), "\n" if template == "book" else ""
    return f"{prompt}\n\n### Response:{line_end}{fields['output']}"


class Instructions:
    """Entries as a dataset for the Loader. They are checked at once, and encoded on demand.

    With `mask_prompt`, only the response is scored.
    """

    def __init__(
        self,
        entries: Sequence[Entry],
        tokenizer: Any,
        max_length: int | None = None,
        ignore_index: int = -100,
        template: Template = "book",
        mask_prompt: bool = False,
    ) -> None:
        self.entries = checked_entries(entries)
        self.tokenizer, self._adapted = tokenizer, as_tokenizer(tokenizer)
        self.max_length = None if max_length is None else checks.size("max_length", max_length)
        self.ignore_index = checks.integer("ignore_index", ignore_index)
        checks.choice("template", template, TEMPLATES)
        self.template = template
        self.mask_prompt = checks.flag("mask_prompt", mask_prompt)

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, index: int) -> list[int]:
        return self._encode(self.entries[checks.python_index(index, len(self))])

    def batch(self, indices: Array) -> Pair:
        items = [self[index] for index in indices]
        end = self._adapted.end_of_text
        inputs, targets = collate(items, end, self.ignore_index, self.max_length)
        if self.mask_prompt:
            for index, item, target in zip(indices, items, targets, strict=True):
                head = self._encode({**self.entries[index], "output": ""})
                # The first ID is no target, and a token that spans the head's end differs.
                agreed = sum(takewhile(bool, map(eq, head, item)))
                target[: max(0, agreed - 1)] = self.ignore_index
        return inputs, targets

    def _encode(self, entry: Entry) -> list[int]:
        return self._adapted.encode(format_entry(entry, self.template))
