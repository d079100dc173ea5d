"""Hugging Face's tokenizers, made to give all of a text's IDs and nothing else.

Truncation, padding and the post-processor's additions (such as [CLS]) are for one model input.
In a stream of documents they would lose text or invent it, so they are switched off.
"""

import json
import pickle
from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from .errors import InvalidArgument, MissingVocabulary
from .text import StrPath, read_text

USUAL_ENDS = ("<|endoftext|>", "<|end_of_text|>", "</s>", "<eos>", "[SEP]")


class HuggingFace:
    """`engine` is from tokenizers 0.23 or 1.0, and is ours to change, or from transformers."""

    encoding = "tokenizer.json"

    def __init__(self, engine: Any, added: Mapping[int, Any], end: str | None) -> None:
        self.engine = engine
        self.token_ids: dict[str, int] = engine.get_vocab()
        self._known = frozenset(self.token_ids.values())
        self.max_id = max(self._known, default=0)
        self.special_tokens = {token.content: at for at, token in added.items() if token.special}
        usual = [name for name in USUAL_ENDS if name in self.special_tokens]
        if end is None and len(usual) == 1:
            end = usual[0]
        self.end_of_text = self.token_ids.get(end) if end else None

    @property
    def start_tokens(self) -> list[int]:
        """What the post-processor puts before a text, such as RoBERTa's <s>."""
        bare, whole = self.encode("a"), self._encode("a", ordinary=False, framed=True)
        start = next((at for at in range(len(whole)) if whole[at:][: len(bare)] == bare), 0)
        return list(whole[:start])

    def encode(self, text: str) -> Any:
        return self._encode(text, ordinary=False)

    def encode_ordinary(self, text: str) -> Any:
        return self._encode(text, ordinary=True)

    def _encode(self, text: str, ordinary: bool, framed: bool = False) -> Any:
        options: dict[str, Any] = {"add_special_tokens": framed}
        try:
            if comes_from(self.engine, "transformers"):
                options |= {"split_special_tokens": ordinary, "truncation": False, "verbose": False}
                return self.engine.encode(text, **options)
            if hasattr(self.engine, "no_truncation"):  # 0.23
                self.engine.encode_special_tokens = ordinary
            else:
                options |= {"encode_special_tokens": ordinary, "truncation": None, "padding": None}
            return self.engine.encode(text, **options).ids
        except Exception as error:  # tokenizers raises plain Exceptions
            raise InvalidArgument(f"the tokenizer cannot encode the text: {error}") from error

    def decode(self, ids: Iterable[int]) -> Any:
        for token in ids:
            if token not in self._known:  # it would be left out in silence
                raise KeyError(token)
        return self.engine.decode(ids, skip_special_tokens=False)


def from_object(source: Any) -> HuggingFace | None:
    """None for an object that is not Hugging Face's."""
    if comes_from(source, "transformers"):
        return HuggingFace(source, source.added_tokens_decoder, source.eos_token)
    if comes_from(source, "tokenizers") and hasattr(source, "decode"):
        return _adapted(pickle.loads(pickle.dumps(source)))  # the caller's keeps its settings
    if comes_from(source, "tokenizers") and hasattr(source, "compile"):
        return _adapted(source)
    return None


def from_file(source: StrPath) -> HuggingFace:
    """A tokenizer.json, or the folder that holds one."""
    path = Path(source, "tokenizer.json") if Path(source).is_dir() else Path(source)
    text = read_text(path)
    try:
        library = import_module("tokenizers")
    except ImportError:
        advice = "pip install tokenizers"
        raise MissingVocabulary(f"reading {path} needs Hugging Face's package: {advice}") from None
    end = _configured_end(path.with_name("tokenizer_config.json"))
    try:
        return _adapted(library.Tokenizer.from_str(text), end)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # some damaged files cause a Rust panic, which is no Exception
        reason = str(error).partition("\n")[0][:200]
        raise InvalidArgument(f"{path} is not a Hugging Face tokenizer.json: {reason}") from None


def _adapted(engine: Any, end: str | None = None) -> HuggingFace:
    if hasattr(engine, "compile"):  # in 1.0, only a compiled tokenizer encodes
        engine = engine.compile()
    if not hasattr(engine, "no_truncation"):
        return HuggingFace(engine, engine.added_tokens, end)
    engine.no_truncation()
    engine.no_padding()
    return HuggingFace(engine, engine.get_added_tokens_decoder(), end)


def _configured_end(config: Path) -> str | None:
    if not config.is_file():
        return None
    try:
        end = json.loads(read_text(config)).get("eos_token")
    except (ValueError, AttributeError, RecursionError):
        raise InvalidArgument(f"{config} is not a JSON object") from None
    name = end.get("content") if isinstance(end, dict) else end
    return name if isinstance(name, str) else None


def comes_from(value: object, package: str) -> bool:
    return any(kind.__module__.partition(".")[0] == package for kind in type(value).__mro__)
