"""What is to be explained: a text, a file of entries or a token file, already cut into tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from tokenwindow import TokenFile, TooLarge, format_entry
from tokenwindow.instructions import Template
from tokenwindow_reference.tables import ENCODINGS

from ..errors import CannotRun
from . import cutters, sources
from .cutters import Cutter, Ids
from .entries import load_entries

DEFAULT_ENCODING = "gpt2"
MAX_HELD_TOKENS = 10_000_000


@dataclass(frozen=True)
class Sizes:
    max_length: int
    stride: int
    batch_size: int


@dataclass
class Subject:
    name: str
    text: str | None = None  # a token file has none
    saved: bytes = b""  # the text as its file holds it
    token_file: TokenFile | None = None
    entries: list[dict[str, str]] = field(default_factory=list)
    template: Template = "book"
    ignored_keys: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The first gives the tokens, and the others are compared with it.
    cutters: list[Cutter] = field(default_factory=list)

    @property
    def cutter(self) -> Cutter:
        return self.cutters[0]

    @cached_property
    def tokens(self) -> Ids:
        if self.token_file is not None:
            return self.token_file.tokens
        return self.cutter.encode(self.text or "")

    @cached_property
    def documents(self) -> list[str]:
        """The texts that are encoded, each on its own."""
        if self.entries:
            return [format_entry(entry, self.template) for entry in self.entries]
        return [self.text or self.cutter.legend.decode(self.held_tokens("a comparison").tolist())]

    @cached_property
    def lengths(self) -> list[int]:
        """The tokens in each entry."""
        return [len(self.cutter.encode_entry(text)) for text in self.documents]

    def in_template(self, template: Template) -> "Subject":
        if template == self.template:
            return self
        other = replace(self, template=template)
        text = "\n".join(other.documents)  # a home-made vocabulary needs this template's words
        other.cutters = [
            cutter if cutter.legend.tokenizer else cutters.named(cutter.name, text)
            for cutter in self.cutters
        ]
        return other

    def held_tokens(self, purpose: str) -> Ids:
        if (count := len(self.tokens)) > MAX_HELD_TOKENS:
            raise TooLarge(f"{purpose} holds up to {MAX_HELD_TOKENS:,} tokens, not {count:,}")
        return self.tokens

    def add_encodings(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in [cutter.name for cutter in self.cutters]:
                text = "\n".join(self.documents) if name in cutters.HOME_MADE else ""
                self.cutters.append(cutters.named(name, text))


def of_text(source: str, encodings: Sequence[str], files: list[Cutter]) -> Subject:
    name, saved, text = sources.load(source)
    return _with_cutters(Subject(name, text, saved), encodings, files)


def of_entries(
    source: str, encodings: Sequence[str], files: list[Cutter], keys: Sequence[str]
) -> Subject:
    name, saved, text = sources.load(source)
    entries, ignored = load_entries(text, name, keys)
    subject = Subject(name, text, saved, entries=entries, ignored_keys=ignored)
    return _with_cutters(subject, encodings, files)


def of_token_file(
    source: str, encodings: Sequence[str], files: list[Cutter], width: int | None
) -> Subject:
    """Its IDs are read with the encoding that its sidecar names, or else with the first given."""
    if source == "-":
        raise CannotRun("a token file cannot come through standard input: give its name")
    file = TokenFile(source, width)
    if not len(file):
        raise CannotRun(f"{source} is empty")
    subject = Subject(Path(source).name, token_file=file)
    if file.encoding in ENCODINGS:
        subject.add_encodings([file.encoding])
    elif files:
        subject.cutters, files = files[:1], files[1:]
    elif file.encoding:
        raise CannotRun(f"{source} was packed with {file.encoding}: give its file with --tokenizer")
    elif real := [name for name in encodings if name in ENCODINGS]:
        subject.add_encodings(real[:1])
    else:
        subject.add_encodings([DEFAULT_ENCODING])
        width_too = " or --width" if file.layout == "bare" else ""
        subject.warnings.append(
            f"The file does not name its encoding, so it is read as {DEFAULT_ENCODING}. "
            f"If the text looks wrong, give --encoding or --tokenizer{width_too}."
        )
    if (largest := int(file.tokens.max())) >= subject.cutter.vocabulary:
        subject.warnings.append(
            f"The file holds ID {largest:,}, but {subject.cutter.name} has only "
            f"{subject.cutter.vocabulary:,} IDs, so the encoding or the width is wrong."
        )
    return _with_cutters(subject, encodings, files)


def _with_cutters(subject: Subject, encodings: Sequence[str], files: list[Cutter]) -> Subject:
    subject.add_encodings(
        encodings if encodings or files or subject.cutters else [DEFAULT_ENCODING]
    )
    subject.cutters += files
    return subject
