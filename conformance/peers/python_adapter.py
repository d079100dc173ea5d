"""An adapter for llms-from-scratch or Hugging Face's tokenizers, whichever the argument names."""

import sys
from collections.abc import Callable
from importlib.metadata import version
from types import SimpleNamespace
from typing import Any

from tokenwindow_conformance.ports.python_adapter import serve
from tokenwindow_conformance.protocol.messages import UNSUPPORTED, Json
from tokenwindow_conformance.tokenizer_suites.authority import library

Operations = dict[str, Callable[..., Json]]
TOKENIZERS_MODES = ["allow", "ordinary"]


def llms_from_scratch() -> Operations:
    from llms_from_scratch import ch02, ch07

    def windows(tokens: list[int], max_length: int, stride: int) -> Json:
        as_given = SimpleNamespace(encode=lambda *_, **__: tokens)
        dataset = ch02.GPTDatasetV1("", as_given, max_length, stride)
        return {"inputs": dataset.input_ids, "targets": dataset.target_ids}

    def collate(items: Any, pad_id: int, ignore_index: int, max_length: int | None) -> Json:
        inputs, targets = ch07.custom_collate_fn(items, pad_id, ignore_index, max_length)
        return {"inputs": inputs, "targets": targets}

    def instruction(entry: Json) -> Json:
        unencoded = SimpleNamespace(encode=str)
        text = ch07.InstructionDataset([entry], unencoded)[0]
        return {"prompt": ch07.format_input(entry), "text": text}

    return {"windows": windows, "collate": collate, "instruction": instruction}


def tokenizers() -> Operations:
    from huggingface_hub import hf_hub_download

    path = hf_hub_download("openai-community/gpt2", "tokenizer.json")
    codec = library().Tokenizer.from_file(path).compile()

    def encode(text: str, encoding: str, special: str) -> Json:
        return {"tokens": list(codec.encode(text, encode_special_tokens=special != "allow").ids)}

    def roundtrip(tokens: list[int], encoding: str) -> Json:
        return encode(codec.decode(tokens, skip_special_tokens=False), encoding, "allow")

    return {"encode": encode, "roundtrip": roundtrip}


def main(name: str) -> None:
    is_tokenizer = name == "tokenizers"
    operations = tokenizers() if is_tokenizer else llms_from_scratch()

    def respond(op: str, args: Json) -> Json:
        if is_tokenizer and (
            args["encoding"] != "gpt2" or args.get("special", "allow") not in TOKENIZERS_MODES
        ):
            return {"error": {"code": UNSUPPORTED, "message": "it has no such argument to refuse"}}
        try:
            return {"result": operations[op](**args)}
        except Exception as error:  # they have no error codes, so any refusal counts as this one
            return {"error": {"code": "invalid_argument", "message": repr(error)}}

    versions = {package: version(package) for package in [name] + ["torch"] * (not is_tokenizer)}
    greeting = {"name": name, "ops": [*operations], "versions": versions}
    limits = {"encodings": ["gpt2"], "special": TOKENIZERS_MODES} if is_tokenizer else {}
    serve({**greeting, **limits}, respond)


if __name__ == "__main__":
    main(sys.argv[1])
