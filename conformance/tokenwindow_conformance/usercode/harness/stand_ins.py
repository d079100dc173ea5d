"""A tokenizer that leaves the IDs to us, so that windows can be checked apart from encoding.

Its text is the IDs in decimal. A token is thus longer than a character, as in real text, and code
that counts characters where it should count tokens goes wrong here too.
"""

import builtins
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from tokenwindow_reference.tables import ENCODINGS, load_ranks, vocabulary_path

END_OF_TEXT, PAD = 50256, 50257
_LIBRARIES = ("transformers", "tokenizers", "sentencepiece")


class _Ids(list[int]):
    @property
    def ids(self) -> list[int]:  # the `tokenizers` package returns an object that has these
        return list(self)


class _Record(dict[str, Any]):
    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class Tokenizer:
    """It answers the usual calls of tiktoken, transformers, tokenizers and sentencepiece."""

    replaces_libraries: ClassVar[bool] = True
    real: ClassVar[Any] = None  # a tokenizer of ours that does the work, once the text is real
    made: ClassVar[int] = 0
    calls: ClassVar[int] = 0
    separator: ClassVar[int] = END_OF_TEXT

    eos_token = bos_token = "<|endoftext|>"
    pad_token = "<pad>"
    pad_token_id = pad_id = PAD
    n_vocab = vocab_size = PAD + 1
    model_max_length = 10**30

    def __init__(self, *_: Any, **__: Any) -> None:
        Tokenizer.made += 1

    @classmethod
    def from_pretrained(cls, *_: Any, **__: Any) -> "Tokenizer":
        return cls()

    from_file = load = Load = from_pretrained

    def encode(self, text: str, *_: Any, **options: Any) -> Any:
        Tokenizer.calls += 1
        is_ordinary = options.get("disallowed_special") == () and not options.get("allowed_special")
        if self.real:
            ids = _Ids(self.real.encode(text, "ordinary" if is_ordinary else "allow"))
        else:
            ids = _Ids(map(self.token_to_id, re.findall(r"\d+|<\|endoftext\|>", text)))
        if options.get("truncation"):
            del ids[options.get("max_length") or 1024 :]  # GPT-2's own limit
        if kind := options.get("return_tensors"):
            return __import__("torch").tensor([ids]) if kind == "pt" else _array([ids])
        return ids

    encode_as_ids = EncodeAsIds = encode

    def encode_ordinary(self, text: str) -> Any:
        return self.encode(text, disallowed_special=())

    def encode_batch(self, texts: list[str], *_: Any, **options: Any) -> list[Any]:
        return [self.encode(text, **options) for text in texts]

    def encode_ordinary_batch(self, texts: list[str], **_: Any) -> list[Any]:
        return self.encode_batch(texts, disallowed_special=())

    def __call__(self, text: str | list[str], **options: Any) -> _Record:
        ids = (
            self.encode(text, **options)
            if isinstance(text, str)
            else self.encode_batch(text, **options)
        )
        return _Record(input_ids=ids)

    def decode(self, ids: Any, **_: Any) -> str:
        ids = list(map(int, ids))
        return str(self.real.decode(ids)) if self.real else " ".join(map(str, ids))

    def tokenize(self, text: str, **_: Any) -> list[str]:
        return list(map(str, self.encode(text)))

    def token_to_id(self, token: str) -> int:
        return int(token) if token.isdigit() else PAD if "pad" in token.lower() else self.separator

    encode_single_token = token_to_id

    def convert_tokens_to_ids(self, tokens: str | list[str]) -> int | list[int]:
        if isinstance(tokens, str):
            return self.token_to_id(tokens)
        return [self.token_to_id(token) for token in tokens]

    def get_vocab_size(self) -> int:
        return self.vocab_size

    def __getattr__(self, name: str) -> int:
        if re.fullmatch(r"(eo[st]|bos|sep)_(token|id|token_id)", name):
            return self.separator
        raise AttributeError(f"the stand-in tokenizer has no {name}")


@contextmanager
def real_tokenizer(encoding: str) -> Iterator[None]:
    """Meanwhile, the data is real text, and the stand-in encodes it for real."""
    import tokenwindow

    Tokenizer.real = tokenwindow.Tokenizer(encoding)
    try:
        yield
    finally:
        Tokenizer.real = None


def _array(rows: list[_Ids]) -> Any:
    return __import__("numpy").array(rows)


class _Library(ModuleType):
    """A tokenizer library that is imported only for what is not a tokenizer."""

    def __getattr__(self, name: str) -> Any:
        if Tokenizer.replaces_libraries and re.search("Tokenizer(Fast)?$|^SentencePieceP", name):
            return Tokenizer
        return getattr(__import__(self.__name__, fromlist=[name]), name)


def import_or_stand_in(name: str, *arguments: Any, **options: Any) -> ModuleType:
    is_relative = len(arguments) > 3 and arguments[3]
    if name in _LIBRARIES and Tokenizer.replaces_libraries and not is_relative:
        return _Library(name)
    return builtins.__import__(name, *arguments, **options)


def keep_tiktoken_offline() -> None:
    """It gives stand-ins; or, when a tokenizer is being checked, reads our copy of a vocabulary."""
    import tiktoken
    from tiktoken_ext import openai_public

    real, download = tiktoken.get_encoding, openai_public.load_tiktoken_bpe

    def get_encoding(encoding_name: str) -> Any:
        return Tokenizer() if Tokenizer.replaces_libraries else real(encoding_name)

    def ranks(url: str, expected_hash: str | None = None) -> Any:
        name = Path(url).stem
        if name in ENCODINGS and vocabulary_path(name).is_file():
            return dict(load_ranks(name, vocabulary_path(name)))
        return download(url, expected_hash)

    vars(tiktoken)["get_encoding"] = vars(tiktoken.model)["get_encoding"] = get_encoding
    openai_public.load_tiktoken_bpe = ranks
    openai_public.data_gym_to_mergeable_bpe_ranks = lambda **_: ranks("gpt2")
