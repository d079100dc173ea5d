"""What the reader asked for on the command line."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from tokenwindow.instructions import Template

from ..errors import CannotRun
from ..protocol.messages import Json
from . import sources, subject
from .cutters import from_file
from .mistakes.setup import Setup
from .subject import Sizes, Subject

DEFAULT_LENGTH = 4


@dataclass(frozen=True)
class Question:
    source: str
    max_length: int | None
    stride: int | None
    batch_size: int
    encodings: tuple[str, ...]
    tokenizers: tuple[Path, ...]
    end_of_text: str | None
    conventions: tuple[str, ...]
    faults: tuple[str, ...]
    kind: str | None
    keys: tuple[str, ...]
    template: Template | None
    mask_prompt: bool
    width: int | None

    @property
    def sizes(self) -> Sizes:
        length = self.max_length or DEFAULT_LENGTH
        return Sizes(length, self.stride or length, self.batch_size)

    def files(self) -> list[str]:
        """Everything that is read, and so must not be written."""
        return [self.source, f"{self.source}.json", *map(str, self.tokenizers)]

    def load(self) -> Subject:
        kind = self.kind or sources.kind_of(self.source)
        for option, is_given, kinds in (
            ("--key", self.keys, ["instructions"]),
            ("--template", self.template, ["instructions"]),
            ("--mask-prompt", self.mask_prompt, ["instructions"]),
            ("--width", self.width is not None, ["tokens"]),
            ("--convention", self.conventions, ["text", "tokens"]),
        ):
            if is_given and kind not in kinds:
                raise CannotRun(
                    f"{option} does not go with {kind}: add --as {kinds[0]}, or drop it"
                )
        if self.end_of_text is not None and not self.tokenizers:
            raise CannotRun("--end-of-text goes with --tokenizer")
        paths = list(dict.fromkeys(self.tokenizers))
        names_differ = len({path.name for path in paths}) == len(paths)
        files = [from_file(p, p.name if names_differ else str(p), self.end_of_text) for p in paths]
        if kind == "instructions":
            entries = subject.of_entries(self.source, self.encodings, files, self.keys)
            return entries.in_template(self.template or "book")
        if kind == "tokens":
            return subject.of_token_file(self.source, self.encodings, files, self.width)
        return subject.of_text(self.source, self.encodings, files)

    def command(self, fault: str, setup: Setup, change: Json) -> str:
        """The command that tries a fault again, with `change` made."""
        sizes = {
            "max_length": setup.max_length,
            "stride": setup.stride,
            "batch_size": setup.batch_size,
        }
        options = [(f"--{key.replace('_', '-')}", change.get(key, n)) for key, n in sizes.items()]
        if "encoding" in change or "source" in change:
            options.append(("--encoding", change.get("encoding", setup.encoding)))
        elif setup.cutter.file:
            options += [("--tokenizer", setup.cutter.file), ("--end-of-text", self.end_of_text)]
        elif self.encodings:
            options.append(("--encoding", setup.cutter.name))
        if "source" not in change:
            options += [("--as", self.kind), ("--width", self.width)]
            options += [("--key", key) for key in self.keys]
            options.append(("--template", change.get("template", self.template)))
        words = [str(word) for option in options if option[1] is not None for word in option]
        if change.get("mask_prompt", self.mask_prompt):
            words.append("--mask-prompt")
        source = change.get("source", self.source)
        return shlex.join(["tokenwindow", "explain", source, "--fault", fault, *words])
