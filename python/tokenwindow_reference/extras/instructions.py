"""Instruction data: entries are put into a template and encoded (I2, I5 to I7)."""

from dataclasses import dataclass

from ..checks import require, require_choice, require_sizes
from ..tokenizer import Tokenizer
from ..windows import Batch
from .collate import collate
from .entries import Entry, checked

TASK = "Below is an instruction that describes a task"
WITH_INPUT = ", paired with an input that provides further context"
REQUEST = "Write a response that appropriately completes the request."
RESPONSE_HEADINGS = {"book": "\n\n### Response:\n", "alpaca": "\n\n### Response:"}


def format_prompt(entry: Entry, template: str = "book") -> str:
    require_choice(tuple(RESPONSE_HEADINGS), template=template)
    entry = checked(entry, "the entry")
    task = TASK + WITH_INPUT if template == "alpaca" and entry["input"] else TASK
    prompt = f"{task}. {REQUEST}\n\n### Instruction:\n{entry['instruction']}"
    if entry["input"] != "":
        prompt += f"\n\n### Input:\n{entry['input']}"
    return prompt


def format_entry(entry: Entry, template: str = "book") -> str:
    return f"{format_prompt(entry, template)}{RESPONSE_HEADINGS[template]}{entry['output']}"


@dataclass
class Instructions:
    entries: list[Entry]
    tokenizer: Tokenizer
    max_length: int | None = None
    ignore_index: int = -100
    template: str = "book"
    mask_prompt: bool = False

    def __post_init__(self) -> None:
        require(bool, mask_prompt=self.mask_prompt)
        if self.max_length is not None:  # even if no batch is ever collated
            require_sizes(max_length=self.max_length)

    def __len__(self) -> int:
        return len(self.entries)

    def batch(self, indices: list[int]) -> Batch:
        entries = [self.entries[index] for index in indices]
        items = [self.encode(entry) for entry in entries]
        pad_id = self.tokenizer.end_of_text
        inputs, targets = collate(items, pad_id, self.ignore_index, self.max_length)
        if self.mask_prompt:
            for entry, item, target in zip(entries, items, targets, strict=True):
                prompt_length = common_start(item, self.encode(entry | {"output": ""}))
                # The item's first ID is no target, so the prompt has one target fewer than IDs.
                for position in range(min(prompt_length - 1, len(target))):
                    target[position] = self.ignore_index
        return inputs, targets

    def encode(self, entry: Entry) -> list[int]:
        return self.tokenizer.encode(format_entry(entry, self.template))


def common_start(left: list[int], right: list[int]) -> int:
    count = 0
    while count < min(len(left), len(right)) and left[count] == right[count]:
        count += 1
    return count
