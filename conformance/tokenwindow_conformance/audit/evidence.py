"""What the laws work from: a first look at the recording, and then counts of what they saw."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from ..recordings.recording import TRAINING, Recording
from .blocks import Block, Mask, blocks
from .findings import MOST_EXAMPLES, Place
from .known_tokens import KnownTokens
from .padding import find_padding
from .progress import shown
from .rows import Lengths, Rows, Sequence
from .templates import chat_template, instruction_templates
from .turns import ASSISTANT, USER, Message, Template, find_messages, squeezed

SAMPLE_TOKENS = 1 << 20  # what the padding and the template are told from
SAMPLE_SEQUENCES = 200


@dataclass
class Tally:
    count: int = 0
    places: list[Place] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.count > 0

    def add(self, place: Place) -> None:
        self.count += 1
        self._keep(place)

    def add_marked(self, block: Block, marked: Mask, offset: int = 0) -> None:
        """Counts each mark, and keeps the first of a row, `offset` columns on."""
        self.count += (count := int(np.count_nonzero(marked)))
        if count:
            for row in np.flatnonzero(marked.any(axis=1))[:MOST_EXAMPLES].tolist():
                self._keep(block.place(row, int(marked[row].argmax()) + offset))

    def _keep(self, place: Place) -> None:
        """Training rows come first, though many scripts measure a loss before they train."""
        insort(self.places, place, key=lambda each: each.split != TRAINING)
        del self.places[MOST_EXAMPLES:]


class Evidence:
    def __init__(self, recording: Recording, known: KnownTokens, model_shifts: bool | None) -> None:
        self.recording, self.known, self.model_shifts = recording, known, model_shifts
        self.seen: dict[str, Tally] = defaultdict(Tally)
        self.totals = Counter[str]()
        self.not_checked: list[str] = []
        self.masked_ends = Counter[int]()
        self.unended_texts: set[bytes] = set()  # two at most: one is the tail of a long text
        self.piece_of: Callable[[int], str] = cache(
            lambda token: squeezed(known.legend.bytes_of(token) or "?")
        )
        self.batch_sizes: set[int] = set()  # in training
        self.last_steps: dict[tuple[str, int, int], int] = {}  # by split, rank and epoch
        samples, widest = self._survey()
        self.splits = set(samples)
        sample = [block for blocks in samples.values() for block in blocks]
        self.padding = find_padding(sample, known)
        self._most = {
            split: Lengths(widest[split], self._longest(samples[split])) for split in samples
        }
        self.sample: list[Sequence] = []
        for block in sample:
            if len(self.sample) < SAMPLE_SEQUENCES:
                self.sample += self._rows(block).sequences[:SAMPLE_SEQUENCES]
        self.chat_template = chat_template(known) if known.chat else None
        self.template: Template | None = None
        for template in (self.chat_template, *instruction_templates(known)):
            self.try_template(template)

    def _survey(self) -> tuple[dict[str, list[Block]], Counter[str]]:
        """Each split's first blocks, and its widest row."""
        samples, sampled, widest = defaultdict(list), Counter[str](), Counter[str]()
        for block in self._blocks("reading"):
            batch = block.first
            self.last_steps[batch.split, batch.rank, batch.epoch] = block.steps[-1]
            if batch.split == TRAINING:
                self.batch_sizes.update(Counter(block.steps).values())
            widest[batch.split] = max(widest[batch.split], block.inputs.shape[1])
            if sampled[batch.split] < SAMPLE_TOKENS:
                samples[batch.split].append(block)
                sampled[batch.split] += block.inputs.size
        return samples, widest

    def _longest(self, sample: list[Block]) -> int:
        bounds = (Rows(block, self.known, self.padding, Lengths()).bounds for block in sample)
        return max((last + 1 - first for rows in bounds for _, first, last in rows), default=0)

    def try_template(self, template: Template | None) -> None:
        """Takes it, if none is taken yet and it fits the rows. A text that quotes one does not."""
        if self.template or not template or not self.known.legend:
            return
        found = (find_messages(s.tokens.tolist(), self.piece_of, template) for s in self.sample)
        roles = [{message.role for message in messages} for messages in found]
        fitting = sum(bool(some & {USER, ASSISTANT}) for some in roles)
        share = 1 / 20 if template is self.chat_template else 1 / 3
        if any(ASSISTANT in some for some in roles) and fitting >= share * len(roles):
            self.template = template

    def rows(self, work: str) -> Iterator[Rows]:
        return map(self._rows, self._blocks(work))

    def sequences(self, work: str) -> Iterator[Sequence]:
        return (sequence for rows in self.rows(work) for sequence in rows.sequences)

    def messages(self, sequence: Sequence) -> list[Message]:
        if not self.template:
            return []
        return find_messages(sequence.tokens.tolist(), self.piece_of, self.template)

    def _rows(self, block: Block) -> Rows:
        return Rows(block, self.known, self.padding, self._most[block.first.split])

    def _blocks(self, work: str) -> Iterator[Block]:
        found = blocks(self.recording.batches(), self.model_shifts)
        return shown(found, work, lambda block: block.inputs.size, self.recording.tokens)
