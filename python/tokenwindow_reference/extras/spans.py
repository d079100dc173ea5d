"""Spans: which tokens each row is made from, under the window options (O1 to O3)."""

from dataclasses import dataclass

from ..checks import require, require_choice, require_ids, require_sizes
from ..errors import InvalidArgument, TooLarge, TooShort

MAX_PADDED = 2**24


@dataclass
class Options:
    """The window options. The defaults give the book's windows."""

    prefix: int | None = None
    last_target: str = "next"
    tail: str = "drop"
    pad_id: int = 0
    overlap: str = "every"
    labels: bool = False
    start_id: int | None = None
    end_id: int | None = None

    def __post_init__(self) -> None:
        optional = (self.prefix, self.start_id, self.end_id)
        require_ids([self.pad_id, *(token for token in optional if token is not None)])
        require_choice(("next", "ignore"), last_target=self.last_target)
        require_choice(("drop", "short", "pad", "back"), tail=self.tail)
        require_choice(("every", "once"), overlap=self.overlap)
        require(bool, labels=self.labels)
        if self.labels and self.last_target == "next":
            raise InvalidArgument('labels end with the input, so they need last_target="ignore"')


class Spans:
    """Each row's places in the stream, as a range. Only the tail's span is kept in memory."""

    def __init__(self, token_count: int, max_length: int, stride: int, options: Options) -> None:
        require_sizes(max_length=max_length, stride=stride)
        if options.tail == "pad" and max_length > MAX_PADDED:
            raise TooLarge(f"cannot pad to {max_length}; the limit is {MAX_PADDED}")
        self.stream_length = end = token_count + (options.prefix is not None)
        beyond = 1 if options.last_target == "next" else 0  # tokens that are a target only
        self.size = max_length + beyond
        self.starts = range(0, end - self.size + 1, stride)

        self.tail: list[range] = []
        rest = range(len(self.starts) * stride, end)
        reached_end = end - self.size in self.starts
        if options.tail != "drop" and not reached_end and len(rest) > beyond:
            self.tail = [range(max(0, end - self.size), end) if options.tail == "back" else rest]
        if len(self) == 0:
            raise TooShort(f"{token_count} tokens give no row of max_length {max_length}")

    def __len__(self) -> int:
        return len(self.starts) + len(self.tail)

    def __getitem__(self, index: int) -> range:
        if index == len(self.starts):
            return self.tail[0]
        return range(self.starts[index], self.starts[index] + self.size)
