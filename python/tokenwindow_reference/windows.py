"""Windows: a sliding window cuts token IDs into inputs and shifted targets (W1 to W6)."""

from collections.abc import Iterator

from .checks import require, require_ids, require_sizes
from .errors import OutOfRange, TooShort

Row = tuple[list[int], list[int]]  # an input and its target
Batch = tuple[list[list[int]], list[list[int]]]  # inputs and their targets


def window_starts(token_count: int, max_length: int, stride: int) -> range:
    """Where each window begins. Of 8 tokens, the last three cannot fill a second window of 4.

    >>> list(window_starts(8, max_length=4, stride=4)), list(window_starts(9, 4, 4))
    ([0], [0, 4])
    """
    require_sizes(max_length=max_length, stride=stride)
    if token_count <= max_length:
        raise TooShort(f"{token_count} tokens are too few for max_length {max_length}")
    # A window needs one token beyond its end, for its last target.
    return range(0, token_count - max_length, stride)


class Windows:
    """Each target is its input moved on by one, so every place predicts the next token.

    >>> list(Windows([10, 11, 12, 13, 14, 15], max_length=3, stride=2))
    [([10, 11, 12], [11, 12, 13]), ([12, 13, 14], [13, 14, 15])]
    """

    def __init__(self, tokens: list[int], max_length: int, stride: int) -> None:
        require_ids(tokens)
        self.tokens = tokens
        self.max_length = max_length
        self.starts = window_starts(len(tokens), max_length, stride)

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[Row]:
        return map(self.at, range(len(self)))

    def at(self, index: int) -> Row:
        require(int, index=index)
        if not 0 <= index < len(self):
            raise OutOfRange(f"there is no window {index} among {len(self)}")
        start = self.starts[index]
        end = start + self.max_length
        return self.tokens[start:end], self.tokens[start + 1 : end + 1]

    def batch(self, indices: list[int]) -> Batch:
        rows = [self.at(index) for index in indices]
        return [row[0] for row in rows], [row[1] for row in rows]
