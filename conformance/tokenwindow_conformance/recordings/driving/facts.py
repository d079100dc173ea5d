"""What driving a loader shows beyond its batches, and how a recording holds that."""

from base64 import b64decode, b64encode
from collections import defaultdict
from dataclasses import asdict, dataclass, field

import numpy as np

from ...errors import CannotRun
from ..recording import Recording
from ..writing import Writer
from .row_keys import Keys, joined

KEYS_IN_A_RECORD = 50_000


@dataclass(frozen=True)
class Settings:
    workers: int = 0
    draws_at_random: bool = False  # its sampler is not meant to reach each item once
    has_set_epoch: bool = False
    gives_items: bool = False  # it is a bare dataset, so the batch size was ours


@dataclass(frozen=True)
class Restore:
    """A new loader that was given a saved state, and the first pass in which it went astray."""

    epoch: int  # where the state was saved
    step: int | None  # after this many batches, or None for after the epoch's loop had ended
    error: str = ""  # what restoring raised
    astray_in: int | None = None  # an epoch, or None if it did as the unbroken loader did
    expected: int = 0  # the unbroken loader's batches in that pass
    given: int = 0
    agreeing: int = 0  # how many of them agree, from the start
    repeats_rows: bool = False  # it gave again what the epoch had given before the save
    leeway: int = 0  # how far the lengths of unbroken epochs differ
    seeded: bool = True  # two unbroken runs agree in that epoch
    right_the_other_way: bool = False  # saved between epochs, it goes on if resumed in the other

    @property
    def is_wrong(self) -> bool:
        """Of a random order, only its length and its repeats can be judged."""
        is_clear = self.seeded or self.repeats_rows or self.is_other_length
        is_astray = bool(self.error) or (self.astray_in is not None and is_clear)
        return is_astray and not self.right_the_other_way

    @property
    def is_other_length(self) -> bool:
        """Rows that are packed in a random order may fill a few batches more or fewer."""
        return abs(self.given - self.expected) > self.leeway


@dataclass
class Facts:
    settings: Settings | None = None  # None if no loader was driven
    restores: list[tuple[int, Restore]] = field(default_factory=list)  # each with its rank
    datasets: list[Keys] = field(default_factory=list)  # each rank's own dataset, in its order


def write_settings(writer: Writer, settings: Settings) -> None:
    writer.facts(loader=asdict(settings))


def write_restore(writer: Writer, restore: Restore) -> None:
    writer.facts(restore=asdict(restore))


def write_dataset(writer: Writer, keys: Keys) -> None:
    for start in range(0, len(keys), KEYS_IN_A_RECORD):
        part = keys[start : start + KEYS_IN_A_RECORD].astype("<u8")
        writer.facts(dataset_rows=b64encode(part.tobytes()).decode())


def read_facts(recording: Recording) -> Facts:
    stored, parts = recording.facts, defaultdict(list)
    try:
        for rank, text in stored.get("dataset_rows", []):
            parts[rank].append(np.frombuffer(b64decode(text), "<u8"))
        return Facts(
            next((Settings(**value) for _, value in stored.get("loader", [])), None),
            [(rank, Restore(**value)) for rank, value in stored.get("restore", [])],
            [joined(keys) for keys in parts.values()],
        )
    except (TypeError, ValueError):
        raise CannotRun(f"the recording of {recording.name} is damaged") from None
