"""Instruction data: entries are put into a template and encoded (I2, I5 to I7)."""

from collections.abc import Sequence
from itertools import compress, takewhile
from operator import eq
from typing import Any, Literal, get_args

from . import checks
from .adapters import AnyTokenizer, as_tokenizer
from .checks import Array
from .collate import Item, batch_as_rows, collate, shifted
from .entries import Entry, checked_entries, normalised
from .errors import InvalidArgument, SpecialToken, TooShort
from .markers import Special, check_mode, refuse_markers
from .tokenizer import Tokens
from .windows import Pair

Unscored = Literal["refuse", "keep", "drop"]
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


def refuse_marked_entries(
    entries: Sequence[Entry], tokenizer: AnyTokenizer, special: Special | None
) -> None:
    """Before any is encoded, so that a run does not stop at the last batch of its first epoch."""
    check_mode(special)
    if special not in (None, "reject"):
        return
    for number, entry in enumerate(entries, 1):
        try:
            refuse_markers("\n".join(entry.values()), tokenizer.special_tokens)
        except SpecialToken as error:
            raise SpecialToken(f"entry {number}: {error}") from None


class Instructions:
    """Entries as a dataset for any loader. They are checked at once, and encoded on demand.

    With `mask_prompt`, only the response is scored. If `max_length` then leaves an entry nothing
    to score, `unscored` says whether to refuse, keep or drop it. Each entry opens with
    `start_tokens`, which by default are what the tokenizer puts before a text.
    """

    def __init__(
        self,
        entries: Sequence[Entry],
        tokenizer: Any,
        max_length: int | None = None,
        ignore_index: int = -100,
        template: Template = "book",
        mask_prompt: bool = False,
        *,
        unscored: Unscored = "refuse",
        special: Special | None = None,
        start_tokens: Tokens | None = None,
        check_keys: bool = True,
    ) -> None:
        self.entries = checked_entries(entries, check_keys)
        self.tokenizer, self._adapted = tokenizer, as_tokenizer(tokenizer)
        self.max_length = None if max_length is None else checks.size("max_length", max_length)
        self.ignore_index = checks.integer("ignore_index", ignore_index)
        checks.choice("template", template, TEMPLATES)
        self.template = template
        self.mask_prompt = checks.flag("mask_prompt", mask_prompt)
        checks.choice("unscored", unscored, get_args(Unscored))
        start = self._adapted.start_tokens if start_tokens is None else start_tokens
        self.start_tokens: list[int] = checks.id_array("start_tokens", start).tolist()
        refuse_marked_entries(self.entries, self._adapted, special)
        self.special = special or "reject"
        if self.mask_prompt and self.max_length and unscored != "keep":
            self.entries = self._scored_entries(self.max_length, may_drop=unscored == "drop")

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, index: int) -> list[int]:
        entry = self.entries[checks.python_index(index, len(self))]
        item = Item(self._encode(entry))
        item.row = shifted(item, self._adapted.end_of_text, self.ignore_index, self.max_length)
        if self.mask_prompt:
            # The first ID is no target.
            item.row.targets[: max(0, self._prompt_length(entry, item) - 1)] = self.ignore_index
        return item

    __getitems__ = batch_as_rows

    def batch(self, indices: Array) -> Pair:
        return collate([self[index] for index in indices])

    def _scored_entries(self, max_length: int, may_drop: bool) -> list[dict[str, str]]:
        prompts = [self._prompt_length(entry, self._encode(entry)) for entry in self.entries]
        cut_off = [number for number, length in enumerate(prompts, 1) if length > max_length]
        if cut_off and not may_drop:
            raise InvalidArgument(
                f"at max_length {max_length}, {len(cut_off):,} of {len(self):,} entries lose their "
                f"whole response and would score nothing; the first is entry {cut_off[0]}. Raise "
                f'max_length to more than {max(prompts)}, or say unscored="drop" or "keep"'
            )
        if cut_off and len(cut_off) == len(self):
            raise TooShort(f"at max_length {max_length}, no entry keeps any of its response")
        return list(compress(self.entries, (length <= max_length for length in prompts)))

    def _prompt_length(self, entry: Entry, ids: list[int]) -> int:
        """A token that spans the start of the output is not the head's, and so is scored (I7)."""
        return sum(takewhile(bool, map(eq, self._encode({**entry, "output": ""}), ids)))

    def _encode(self, entry: Entry) -> list[int]:
        text = format_entry(entry, self.template)
        return self.start_tokens + self._adapted.encode(text, self.special)
