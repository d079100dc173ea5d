"""Reading, encoding and decoding."""

from types import ModuleType

from ...protocol.messages import Json
from .shared import call, mode, temporary_files, unguarded


@call
def read(lib: ModuleType, hex: str) -> Json:
    with temporary_files(hex) as [path]:
        return {"text": lib.read_text(path, **unguarded(lib, allow_nul=True))}


@call
def model(lib: ModuleType, model: str) -> Json:
    return {"encoding": lib.encoding_name_for_model(model)}


@call
def encode(lib: ModuleType, text: str, encoding: str, special: str) -> Json:
    return {"tokens": lib.Tokenizer(encoding).encode(text, mode(special))}


@call
def decode(lib: ModuleType, tokens: list[int], encoding: str) -> Json:
    tokenizer = lib.Tokenizer(encoding)
    return {"hex": tokenizer.decode_bytes(tokens).hex(), "text": tokenizer.decode(tokens)}


@call
def roundtrip(lib: ModuleType, tokens: list[int], encoding: str) -> Json:
    tokenizer = lib.Tokenizer(encoding)
    return {"tokens": tokenizer.encode(tokenizer.decode(tokens), "allow")}
