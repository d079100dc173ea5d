"""A tokenizer.json, as Hugging Face's `tokenizers` reads it. Its 0.23 and 1.0 differ only here."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..errors import CannotRun
from ..protocol.messages import Json

SETTINGS = "tokenizer.json"
MAX_BYTES = 1 << 27
# They shape a batch for a model, and say nothing of how text becomes IDs.
IGNORED = ("truncation", "padding")


class Refused(CannotRun):
    """`tokenizers` cannot load these settings, or has no answer to this question."""


def library() -> Any:
    try:
        import tokenizers
    except ImportError:
        raise CannotRun(
            "--tokenizer needs Hugging Face's tokenizers: pip install 'tokenwindow[tokenizers]'"
        ) from None
    return tokenizers


def tokenizer_file(path: Path) -> Path:
    """A model's folder stands for the tokenizer.json in it."""
    return path / SETTINGS if path.is_dir() else path


def read_settings(path: Path) -> Json:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise CannotRun(f"{path} is not a tokenizer.json: it is over {MAX_BYTES:,} bytes")
    try:
        settings = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise CannotRun(f"{path} is not a tokenizer.json: it is not JSON ({error})") from None
    if not isinstance(settings, dict) or not isinstance(settings.get("model"), dict):
        raise CannotRun(f'{path} is not a tokenizer.json: it has no "model" object')
    if settings["model"].get("dropout"):
        raise CannotRun(f'{path} sets "dropout", so its IDs are random: set it to null')
    return settings


class Authority:
    def __init__(self, settings: Json) -> None:
        self.settings = settings
        with _without_stderr():
            loaded = _guarded(library().Tokenizer.from_str, json.dumps(settings))
            self._codec = _guarded(loaded.compile) if hasattr(loaded, "compile") else loaded

    @classmethod
    def from_file(cls, path: Path) -> "Authority":
        try:
            return cls(read_settings(tokenizer_file(path)) | dict.fromkeys(IGNORED))
        except Refused as error:
            raise CannotRun(f"tokenizers cannot use {path}: {error}") from None

    def answer(self, op: str, args: Json) -> Json | None:
        """The right answer to an `encode` or a `decode` request, if there is one."""
        if op == "decode":
            return {"result": {"text": self.decode(args["tokens"])}}
        tokens = self.encode(args["text"])
        return None if tokens is None else {"result": {"tokens": tokens}}

    def names(self) -> dict[int, str]:
        """Every token as the file spells it, by ID."""
        return dict(sorted((token, name) for name, token in self._codec.get_vocab().items()))

    def encode(self, text: str, post_process: bool = False) -> list[int] | None:
        """None if it has no answer, as for a strange character where no token stands for those."""
        try:
            return list(_guarded(self._codec.encode, text, add_special_tokens=post_process).ids)
        except Refused:
            return None

    def encode_each(self, texts: list[str], post_process: bool = False) -> list[list[int] | None]:
        # Version 0.23 is twice as fast when it is not asked for offsets.
        encode = getattr(self._codec, "encode_batch_fast", self._codec.encode_batch)
        if not self.settings.get("padding"):  # which would pad a batch to its longest text
            with suppress(Refused):
                return [
                    list(e.ids) for e in _guarded(encode, texts, add_special_tokens=post_process)
                ]
        return [self.encode(text, post_process) for text in texts]

    def decode(self, tokens: list[int], skip_special: bool = False) -> str:
        return str(_guarded(self._codec.decode, tokens, skip_special_tokens=skip_special))


@contextmanager
def _without_stderr() -> Iterator[None]:
    """Some damaged files make it panic, and Rust then prints a backtrace before we can speak."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def _guarded(function: Any, *args: Any, **keywords: Any) -> Any:
    try:
        return function(*args, **keywords)
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # it raises a bare Exception, or a panic, which is not even that
        # Its line and column are those of our copy of the file.
        raise Refused(re.sub(r" at line \d+ column \d+", "", str(error))) from None
