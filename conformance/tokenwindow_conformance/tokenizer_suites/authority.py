"""A tokenizer.json, as Hugging Face's `tokenizers` reads it. Its 0.23 and 1.0 differ only here."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import CannotRun
from ..fixtures.read import Suite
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
            "--tokenizer needs Hugging Face's tokenizers: pip install tokenizers"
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
    def __init__(self, settings: Json, shapes_batches: bool = False) -> None:
        self.source = settings
        self.settings: Json = settings if shapes_batches else settings | dict.fromkeys(IGNORED)
        with _without_stderr():
            loaded = _guarded(library().Tokenizer.from_str, json.dumps(self.settings))
            self._codec = _guarded(loaded.compile) if hasattr(loaded, "compile") else loaded

    @classmethod
    def from_file(cls, path: Path) -> "Authority":
        try:
            return cls(read_settings(tokenizer_file(path)))
        except Refused as error:
            raise CannotRun(f"tokenizers cannot use {path}: {error}") from None

    def answer(self, op: str, args: Json, option: bool = False) -> Json | None:
        """The right answer to an `encode` or a `decode` request, if there is one."""
        if op == "decode":
            return {"result": {"text": self.decode(args["tokens"], option)}}
        tokens = self.encode(args["text"], option)
        return None if tokens is None else {"result": {"tokens": tokens}}

    def names(self) -> dict[int, str]:
        """Every token as the file spells it, by ID."""
        return dict(sorted((token, name) for name, token in self._codec.get_vocab().items()))

    def has(self, tokens: list[int]) -> bool:
        return self._ids.issuperset(tokens)

    @cached_property
    def _ids(self) -> set[int]:
        return set(self._codec.get_vocab().values())

    def unknown(self) -> int | None:
        model = self.settings["model"]
        token = self._codec.get_vocab().get(model.get("unk_token"), model.get("unk_id"))
        return None if token is None else int(token)

    def added_tokens(self, only_special: bool = False) -> dict[str, int]:
        added = self.settings.get("added_tokens") or []
        return {t["content"]: t["id"] for t in added if t.get("special") or not only_special}

    def added_pattern(self) -> str:
        return "|".join(map(re.escape, sorted(self.added_tokens(), key=len)[::-1])) or "(?!)"

    @cached_property
    def speller(self) -> "Authority":
        """The normalizer before a model of 256 bytes, whose IDs spell out what it was given."""
        vocabulary = {f"<0x{byte:02X}>": byte for byte in range(256)}
        model = {"type": "BPE", "vocab": vocabulary, "merges": [], "byte_fallback": True}
        kept: Json = {
            key: self.settings[key] for key in ("version", "normalizer") if key in self.settings
        }
        return Authority({"version": "1.0", **kept, "added_tokens": [], "model": model})

    def normalize(self, text: str) -> str | None:
        """None if the normalizer cannot stand alone."""
        with suppress(Refused):
            if (data := self.speller.encode(text)) is not None:
                return bytes(data).decode()
        return None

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


def of_suite(suite: Suite) -> Authority | None:
    """None where `tokenizers` is not installed, or is too old for the suite's file."""
    settings = suite.read_json(SETTINGS)
    with suppress(CannotRun):
        return Authority(settings)
    return None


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
