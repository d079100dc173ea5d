"""Where a source's documents start."""

from dataclasses import dataclass

import numpy as np

from ...errors import CannotRun
from ..needles import Haystack, Indices, Prints
from .stream import Source


@dataclass(frozen=True)
class Documents:
    edges: Indices  # each document's start, and the source's end
    unseparated: Indices  # the starts that need a separator, and have none in the source
    separated: Indices
    openings: Prints  # the fingerprints of their first few symbols

    @property
    def size(self) -> int:
        return int(self.edges[-1])

    def number_at(self, offsets: Indices) -> Indices:
        return self.edges.searchsorted(offsets, "right") - 1


def find_documents(source: Source) -> Documents:
    alphabet, size = source.alphabet, 0
    separated, opened, unseparated, openings = [], [], [], []
    for chunk in source.chunks(alphabet.shortest, "reading the source"):
        parts = [part for part in chunk.parts if not part.record.continues]
        # Shards of tokens are one stream, and a conversation is closed by its template.
        texts = [p for p in parts if not p.record.is_file or isinstance(p.record.content, str)]
        unseparated.append([] if source.has_turns else [part.offset for part in texts])
        opened.append([part.offset for part in parts])
        ends = chunk.symbols[:0] if source.has_turns else chunk.symbols  # those end a turn
        separated.append(alphabet.after_separators(ends) + chunk.offset)
        starts = np.array([*opened[-1], *separated[-1]], np.intp) - chunk.offset
        starts = starts[(starts >= 0) & (starts + alphabet.shortest <= len(chunk.symbols))]
        if len(starts):
            openings.append(Haystack(chunk.symbols).at(starts, alphabet.shortest))
        size = chunk.stop
    if not size:
        raise CannotRun("the source is empty")
    after, bare = (np.unique(np.concatenate(x)).astype(np.intp) for x in (separated, unseparated))
    # A separator at the end of one document, or at the start of the next, does for both.
    near = after.searchsorted(bare - alphabet.reach), after.searchsorted(bare + alphabet.reach + 1)
    return Documents(
        np.unique(np.concatenate([*opened, after, [size]])).astype(np.intp),
        bare[(near[0] == near[1]) & (bare > 0)],
        after,
        np.unique(np.concatenate([np.empty(0, np.uint64), *openings])),
    )
