"""Finding each row in the source, in up to three passes over it.

A sequence is sought whole; if that fails, piece by piece between its separators; and last, cut
wherever some document seems to start. Only fingerprints of the rows are held.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...recordings.recording import TRAINING, VALIDATION
from ..evidence import Evidence, Tally
from ..findings import Place
from ..needles import Haystack, Needles, Symbols
from ..rows import Sequence
from .coverage import Coverage, Use
from .documents import find_documents
from .stream import Source

MISSING = -1


@dataclass(frozen=True)
class Piece:
    symbols: Symbols
    follows_on: bool = False  # nothing in the row parts it from the piece before


@dataclass(frozen=True, slots=True)
class _Sought:
    place: Place
    use: Use
    is_cut: bool
    # For each piece: its number among the needles, that of its trimmed form, and `follows_on`.
    pieces: list[tuple[int, int, bool]]


class Tracing:
    def __init__(self, source: Source, evidence: Evidence) -> None:
        self._source, self._evidence, self._alphabet = source, evidence, source.alphabet
        self.documents = find_documents(source)
        self.coverage = Coverage()
        self.altered, self._headless, self.joined, self.spaced = Tally(), Tally(), Tally(), Tally()
        self.elsewhere = Tally()
        self.sequences = self._uncut = self.longest = 0
        self.first_epoch = min((e for s, _, e in evidence.last_steps if s == TRAINING), default=0)
        self._is_packed = False
        self._seams: dict[Place, int] = {}  # the symbols before a sequence's second document
        missing = self._search(None, self._whole)
        for cut in (self._between_separators, self._between_openings):
            missing = missing and self._search(missing, cut)
        if missing and self._is_packed:
            missing = self._search(missing, self._without_last_opening)
        for tally in filter(None, (self.joined, self.spaced)):
            tally.places = self._at_seams(tally.places)
        for place in sorted(missing):
            # Validation often has a file of its own, which need not have been given.
            (self.altered if place.split == TRAINING else self.elsewhere).add(place)
        # One conversation that starts late is the last row of a packed epoch. Many are not.
        if not self.altered and self._headless.count > max(self._uncut / 2, self.sequences / 4):
            self.altered = self._headless

    def _whole(self, sequence: Sequence) -> list[Piece]:
        return [Piece(self._alphabet.of_tokens(sequence.tokens))]

    def _between_separators(self, sequence: Sequence) -> list[Piece]:
        tokens = sequence.tokens
        cuts = [-1, *np.isin(tokens, self._source.separators).nonzero()[0].tolist(), len(tokens)]
        return [Piece(self._alphabet.of_tokens(tokens[a + 1 : b])) for a, b in pairwise(cuts)]

    def _between_openings(self, sequence: Sequence) -> list[Piece]:
        openings, pieces = self.documents.openings, []
        for whole in self._between_separators(sequence):
            prints = Haystack(whole.symbols).everywhere(self._alphabet.shortest)[1:]
            is_opening = openings.searchsorted(prints) < openings.searchsorted(prints, "right")
            parts = np.split(whole.symbols, is_opening.nonzero()[0] + 1)
            pieces += [Piece(part, follows_on=at > 0) for at, part in enumerate(parts)]
        return pieces

    def _without_last_opening(self, sequence: Sequence) -> list[Piece]:
        """A packed row may end with too little of a document to know it by."""
        *pieces, last = self._between_openings(sequence)
        short = last.symbols[: -self._alphabet.shortest] if sequence.is_cut else last.symbols
        return [*pieces, replace(last, symbols=short)]

    def _search(
        self, only: set[Place] | None, cut: Callable[[Sequence], list[Piece]]
    ) -> set[Place]:
        """Gives the sequences of which some piece was not found."""
        needles, sought = Needles(), []
        for sequence in self._evidence.sequences("indexing the rows"):
            if only is None or sequence.place in only:
                sought.append(self._index(sequence, cut(sequence), needles, trim=only is not None))
        needles.seal()
        if only is None:
            self.sequences, self.longest = len(sought), needles.longest
            self._uncut = sum(not each.is_cut for each in sought)
        spans = self._first_spans(needles, sought)
        return {each.place for each in sought if not self._is_found(each, spans, only is None)}

    def _index(
        self, sequence: Sequence, pieces: list[Piece], needles: Needles, trim: bool
    ) -> _Sought:
        numbers = []
        for piece in pieces:
            trimmed = self._alphabet.trimmed(piece.symbols) if trim else piece.symbols
            if len(trimmed) >= (self._alphabet.shortest if len(pieces) > 1 else 1):
                whole = needles.add(piece.symbols)
                short = needles.add(trimmed) if len(trimmed) < len(piece.symbols) else whole
                numbers.append((whole, short, piece.follows_on))
        split = sequence.place.split
        use = Use.VALIDATION if split == VALIDATION else Use.LATER
        if split == TRAINING and sequence.epoch == self.first_epoch:
            use = Use.FIRST_EPOCH
        return _Sought(sequence.place, use, sequence.is_cut, numbers)

    def _first_spans(self, needles: Needles, sought: list[_Sought]) -> list[list[int]]:
        """Where each added piece first stands. All that any of them covers is noted on the way."""
        uses = np.zeros((len(Use), len(needles.lengths)), bool)
        for each in sought:
            for whole, short, _ in each.pieces:
                uses[each.use, needles.needle_of.item(whole)] = True
                uses[each.use, needles.needle_of.item(short)] = True
        firsts = np.full(len(needles.lengths), MISSING)
        for chunk in self._source.chunks(needles.longest, "searching the source"):
            starts, found = needles.find(Haystack(chunk.symbols))
            starts += chunk.offset
            new = firsts[found] == MISSING
            which, first = np.unique(found[new], return_index=True)
            firsts[which] = starts[new][first]
            stops = starts + needles.lengths[found]
            for use, is_used in zip(Use, uses[:, found], strict=True):
                self.coverage.add(use, starts[is_used], stops[is_used])
        spans = np.stack([firsts, firsts + needles.lengths], axis=1)[needles.needle_of]
        return list(spans.tolist())

    def _is_found(self, each: _Sought, spans: list[list[int]], is_whole: bool) -> bool:
        found = [spans[w if spans[w][0] != MISSING else short] for w, short, _ in each.pieces]
        if any(start == MISSING for start, _ in found):
            return False
        seams = [at for at, (_, _, follows_on) in enumerate(each.pieces) if follows_on and at]
        # Text that merely resembles a document's start is no seam between two of them.
        real = [
            at for at in seams if self._is_edge(found[at][0]) or self._is_edge(found[at - 1][1])
        ]
        if seams and not real:
            return False
        self._is_packed |= bool(real)
        needs_separator = len(self.documents.unseparated) or len(self.documents.separated)
        if real and needs_separator and not self._source.has_turns:
            was_trimmed = spans[each.pieces[real[0] - 1][0]][0] == MISSING
            (self.spaced if was_trimmed else self.joined).add(each.place)
            self._seams[each.place] = sum(stop - start for start, stop in found[: real[0]])
        elif len(self.documents.unseparated) and (seam := self._seam_within(found)):
            self.joined.add(each.place)
            self._seams[each.place] = seam
        is_one_conversation = self._source.has_conversations and found and not each.is_cut
        if is_one_conversation and not self._is_edge(found[0][0], exactly=is_whole):
            self._headless.add(each.place)
        if each.use == Use.FIRST_EPOCH:
            self.coverage.count(found, len(found) == 1 and any(map(self._is_edge, found[0])))
        return True

    def _is_edge(self, offset: int, exactly: bool = False) -> bool:
        reach = 0 if exactly else self._alphabet.reach
        first, after = self.documents.edges.searchsorted([offset - reach, offset + reach + 1])
        return bool(first < after)

    def _seam_within(self, spans: list[list[int]]) -> int:
        """The symbols before the first unseparated document that starts in a span, or 0."""
        before, starts = 0, self.documents.unseparated
        for start, stop in spans:
            first, after = starts.searchsorted([start + 1, stop])
            if first < after:
                return before + int(starts[first]) - start
            before += stop - start
        return 0

    def _at_seams(self, places: list[Place]) -> list[Place]:
        """For each of those sequences, the token at which its second document starts."""
        moved: dict[Place, Place] = {}
        for sequence in self._evidence.sequences("finding examples"):
            if len(moved) == len(places):
                break
            if sequence.place in places:
                sizes = [len(self._alphabet.of_tokens(each)) for each in sequence.tokens[:, None]]
                token = np.cumsum(sizes).searchsorted(self._seams[sequence.place], "right")
                moved[sequence.place] = sequence.place_of(int(token))
        return [moved[place] for place in places]
