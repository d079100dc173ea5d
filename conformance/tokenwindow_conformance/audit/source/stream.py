"""A source as one long run of symbols, read a chunk at a time so that it may be of any size."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import CannotRun
from ..evidence import Evidence
from ..needles import Symbols
from ..progress import shown
from .alphabets import Alphabet, TextAlphabet, TokenAlphabet
from .entry_layouts import Layouts
from .records import Conversation, Entry, Record, as_items, records

CHUNK = 1 << 18


@dataclass(frozen=True)
class Part:
    offset: int
    symbols: Symbols
    record: Record
    before: int  # the lines, or the tokens, of its file that came before it

    def name_at(self, offset: int) -> str:
        record, at = self.record, offset - self.offset
        if not record.is_file:
            return record.name
        if not isinstance(record.content, str):
            return f"{record.name}, token {self.before + at:,}"
        line = self.before + 1 + np.count_nonzero(self.symbols[:at] == ord("\n"))
        return f"{record.name}, line {line:,}"


@dataclass(frozen=True)
class Chunk:
    offset: int
    symbols: Symbols  # they start with the end of the last chunk, so that nothing is cut in two
    fresh: int  # the offset of the first symbol that the last chunk lacked
    parts: list[Part]

    @property
    def stop(self) -> int:
        return self.offset + len(self.symbols)

    def name_at(self, offset: int) -> str:
        at = bisect_right([part.offset for part in self.parts], offset) - 1
        return self.parts[max(0, at)].name_at(offset)


class Source:
    def __init__(self, source: Any, field: str | None, evidence: Evidence) -> None:
        self._items, self._field, self._known = as_items(source), field, evidence.known
        firsts = [next(records([item], field), None) for item in self._items[:1000]]
        contents = [record.content for record in firsts if record]
        if not contents:
            raise CannotRun("the source is empty")
        self.alphabet: Alphabet = TokenAlphabet(self._known)
        if not all(isinstance(content, np.ndarray) for content in contents):
            if not self._known.legend:
                raise CannotRun(f"text cannot be traced ({self._known.why_no_tokenizer})")
            self.alphabet = TextAlphabet(self._known)
        self.has_conversations = any(isinstance(content, Conversation) for content in contents)
        self.layouts = Layouts([], [])
        if any(isinstance(content, Entry) for content in contents):
            entries = (r.content for r in self._records() if isinstance(r.content, Entry))
            self.layouts = Layouts(entries, list(self._sample_texts(evidence)))
        # Special tokens part one document from the next, unless a template puts them inside one.
        templated = [c for c in contents[:50] if isinstance(c, Conversation | Entry)]
        inside = "".join(self._text(Record("the source", content)) for content in templated)
        names = {token: self._known.legend.name_of(token) for token in self._known.special}
        self.separators = [t for t, name in names.items() if not name or name not in inside]
        self.has_turns = self.has_conversations or len(self.separators) < len(names)

    def chunks(self, overlap: int, work: str) -> Iterator[Chunk]:
        return shown(self._chunks(overlap), work, lambda chunk: chunk.stop - chunk.fresh)

    def _chunks(self, overlap: int) -> Iterator[Chunk]:
        held: list[Symbols] = []
        parts: list[Part] = []
        fresh = 0
        for part in self._parts():
            parts.append(part)
            held.append(part.symbols)
            stop = part.offset + len(part.symbols)
            if stop - fresh >= max(CHUNK, overlap):
                symbols = np.concatenate(held)
                yield Chunk(stop - len(symbols), symbols, fresh, parts)
                held, fresh = [symbols[max(0, len(symbols) - overlap) :]], stop
                parts = [p for p in parts if p.offset + len(p.symbols) > stop - overlap]
        if parts and stop > fresh:
            symbols = np.concatenate(held)
            yield Chunk(stop - len(symbols), symbols, fresh, parts)

    def _parts(self) -> Iterator[Part]:
        offset = before = 0
        for record in self._records():
            before = before if record.continues else 0
            for piece in self._by_lines_if_needed(record):
                symbols = self._symbols(piece)
                if len(symbols):
                    yield Part(offset, symbols, piece, before)
                offset += len(symbols)
                content = piece.content
                if piece.is_file and isinstance(content, str | np.ndarray):
                    before += content.count("\n") if isinstance(content, str) else len(content)

    def _by_lines_if_needed(self, record: Record) -> Iterator[Record]:
        """Where the symbols have no line ends, lines can be counted only by reading one by one."""
        is_text_file = record.is_file and isinstance(record.content, str)
        if not is_text_file or getattr(self.alphabet, "keeps_spaces", True):
            yield record
            return
        for number, line in enumerate(str(record.content).splitlines(keepends=True)):
            yield Record(record.name, line, True, record.continues or number > 0)

    def _records(self) -> Iterator[Record]:
        return records(self._items, self._field)

    def _symbols(self, record: Record) -> Symbols:
        if isinstance(record.content, np.ndarray):
            return self.alphabet.of_tokens(record.content)
        if isinstance(self.alphabet, TokenAlphabet):
            raise CannotRun(f"{record.name} is text, in a source that starts with IDs")
        return self.alphabet.of_text(self._text(record))

    def _text(self, record: Record) -> str:
        content, known = record.content, self._known
        if isinstance(content, Entry):
            return self.layouts.text_of(content)
        if not isinstance(content, Conversation):
            return str(content)
        if not known.chat:
            why = known.why_no_chat or "give a --tokenizer folder that has a chat template"
            raise CannotRun(f"the source holds conversations: {why}")
        try:
            options = content.options | {"tokenize": False}
            return str(known.chat.apply_chat_template(content.messages, **options))
        except Exception as error:  # a template may raise anything
            raise CannotRun(f"the chat template refuses {record.name}: {error}") from None

    def _sample_texts(self, evidence: Evidence) -> Iterator[str]:
        """The rows' texts, cut at end tokens unless those stand inside a conversation."""
        alphabet = self.alphabet
        is_chat = evidence.template and evidence.template is evidence.chat_template
        for sequence in evidence.sample:
            symbols = alphabet.of_tokens(sequence.tokens)
            cuts = [] if is_chat else alphabet.after_separators(symbols).tolist()
            for piece in np.split(symbols, cuts):
                yield alphabet.trimmed(piece).tobytes().decode(errors="replace")
