"""Finding the messages of a conversation in a row's tokens.

The row is read as text without white space, so it does not matter how the tokenizer cut the
markers, or to which side of them it put a space.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal

Role = Literal["user", "assistant", "system or tool"]
USER: Role = "user"
ASSISTANT: Role = "assistant"
OTHER: Role = "system or tool"
MARKER = r"<[^<>\s]{1,60}>|\[/?[A-Za-z_]{2,24}\]"  # <|im_end|>, </s>, [/INST]
NEVER = "(?!)"


def as_bytes(text: str | bytes) -> str:
    """One letter for each byte, since a token may hold only part of a character."""
    return (text if isinstance(text, bytes) else text.encode(errors="replace")).decode("latin-1")


def squeezed(text: str | bytes) -> str:
    return "".join(as_bytes(text).split())


@dataclass(frozen=True)
class Template:
    """The text that stands around messages, without its white space."""

    name: str
    user: str
    assistant: str
    closers: tuple[str, ...] = ()
    end: str = ""  # of a run of closers, the one that stops generation, if not the first
    other: str = ""  # what opens a turn of any role
    heads: tuple[str, ...] = ()  # how a conversation may start
    always_has_head: bool = False
    ends_last_answer: bool = True

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        def any_of(*texts: str) -> str:
            return "|".join(map(re.escape, sorted(filter(None, texts), reverse=True))) or NEVER

        groups = {"user": any_of(self.user), "assistant": any_of(self.assistant)}
        groups |= {"closer": f"(?:{any_of(*self.closers)})+", "other": any_of(self.other)}
        return re.compile("|".join(f"(?P<{name}>{text})" for name, text in groups.items()))


@dataclass
class Message:
    role: Role
    # Its tokens, in the stretches between markers such as </think>. A token that is blank, or is
    # partly the template's, is in none: pipelines rightly differ on those.
    parts: list[list[int]]
    end: list[int] = field(default_factory=list)  # the tokens of its end marker
    is_last: bool = False  # the row has nothing after it
    opens_conversation: bool = False

    @property
    def tokens(self) -> list[int]:
        return [token for part in self.parts for token in part]


class _Text:
    def __init__(self, pieces: list[str]) -> None:
        self.pieces, self.text = pieces, "".join(pieces)
        self._offsets = [0, *accumulate(map(len, pieces))]

    def within(self, start: int, stop: int) -> list[int]:
        first, last = bisect_left(self._offsets, start), bisect_right(self._offsets, stop) - 1
        return [token for token in range(first, last) if self.pieces[token]]

    def touching(self, start: int, stop: int) -> list[int]:
        first, last = bisect_right(self._offsets, start) - 1, bisect_left(self._offsets, stop)
        return [token for token in range(first, last) if self.pieces[token]]


def find_messages(
    tokens: list[int], piece_of: Callable[[int], str], template: Template
) -> list[Message]:
    """What stands before the first marker is left out, unless it is the template's own start."""
    row = _Text(list(map(piece_of, tokens)))
    if template.assistant not in row.text and template.user not in row.text:
        return []
    messages: list[Message] = []
    after_answer = None
    for role, start, stop, closer in _spans(row.text, template):
        parts = [row.within(*span) for span in _between_markers(row.text, start, stop)]
        message = Message(role, list(filter(None, parts)), is_last=stop == len(row.text))
        if not message.parts:
            continue
        if role == OTHER and messages and not template.other and len(message.parts) > 1:
            message.parts.pop()  # an answer may follow a tool's output with no opener of its own
        if role == ASSISTANT:
            message.end = row.touching(*_end_marker(row.text, start, stop, closer, template))
            after_answer = stop
        elif after_answer is not None:
            lead = row.text[after_answer : stop if role == OTHER else start]
            message.opens_conversation = any(head in lead for head in template.heads)
        messages.append(message)
        if message.opens_conversation:
            after_answer = None
    return messages


def _spans(text: str, template: Template) -> Iterator[tuple[Role, int, int, str]]:
    """Each message's role, start and stop, and the run of closers after it."""
    role, start = OTHER if text.startswith(template.heads) else None, 0
    for match in template.pattern.finditer(text):
        kind, is_plain = match.lastgroup, not re.search(MARKER, match[0])
        # An answer may well quote a plain heading such as "User:". Only its end marker stops it.
        is_quoted = role == ASSISTANT and is_plain and kind != "closer"
        if is_quoted and template.end and template.end in text[match.end() :]:
            continue
        if role:
            is_end = kind == "closer" or (not template.end and not is_plain)
            yield role, start, match.start(), match[0] if is_end else ""
        role, start = {"user": USER, "assistant": ASSISTANT}.get(str(kind), OTHER), match.end()
    if role:
        yield role, start, len(text), ""


def _between_markers(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    for marker in re.compile(MARKER).finditer(text, start, stop):
        yield start, marker.start()
        start = marker.end()
    yield start, stop


def _end_marker(
    text: str, start: int, stop: int, closers: str, template: Template
) -> tuple[int, int]:
    if template.end and template.end in closers:
        at = stop + closers.index(template.end)
        return at, at + len(template.end)
    if closers:  # or, in a template that has none, the next turn's marker
        firsts = (len(closer) for closer in template.closers if closers.startswith(closer))
        return stop, stop + max(firsts, default=len(closers))
    # A tool call has an end marker of its own, which an ordinary conversation does not show.
    own = re.search(f"(?:{MARKER})$", text[start:stop])
    return (start + own.start(), stop) if own else (0, 0)
