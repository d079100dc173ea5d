"""What a parameter, a field or a global variable is for, going by its name or by --arg."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...errors import CannotRun

# Each role's description, and its names as `words` spells them. The first match wins.
ROLES = {
    "length": (
        "the length",
        r"(max_?|n_)?(seq|sequence|context|ctx|block|window|chunk|input|sample|segment|train)_?"
        r"(len|length|size|window|width)|(allowed_)?max(imum)?_?(len|length|seq|context)|context_window_size"
        r"|(n|num|time)_?steps|n_(ctx|positions)|bptt|look_?back|ctx|context|block|window|seq"
        r"|length|t|l|sl",
    ),
    "length+1": ("the length plus one", ""),
    "stride": ("the stride", r"(window_)?(strides?|step|hop)(_?(size|len|length))?"),
    "overlap": ("the length less the stride", r"(chunk_)?overlap(_size)?"),
    "batch_size": (
        "the batch size",
        r"(micro_|mini_|train_)?batch_?(size|sz)|(micro|mini)_?batch|bs|bsz|b",
    ),
    "rank": ("the rank", r"(process_|ddp_|global_|local_)?rank"),
    "world_size": (
        "the number of ranks",
        r"(ddp_)?world(_size)?|(num|n)_(processes|ranks|replicas)",
    ),
    "tokenizer": ("a stand-in tokenizer", r"(\w+_)?tokeni[sz]er|tok|enc|encoder|bpe|sp"),
    "encode": ("a stand-in encode function", r"encode(_fn|_func|_text)?|tokeni[sz]e_(fn|func)"),
    "vocabulary": (
        "a stand-in vocabulary",
        r"vocab(ulary)?|stoi|(char|ch|word|token|c|w)_?(2|to)_?(idx|ix|id|ids|int|index|i)",
    ),
    "alphabet": ("the text's characters", r"(all_|unique_)?(chars|characters)|alphabet"),
    "vocab_size": ("the vocabulary's size", r"(n_)?vocab_size|n_vocab"),
    "token_count": ("the number of tokens", r"(data|text|file|corpus)_(len|length|size)"),
    "separator": ("the end of text", r"(eos|eot|bos|sep|separator|prefix)(_token)?(_id)?"),
    "pad_id": ("the pad ID", r"pad(ding)?(_token)?(_(id|idx|index|value))?"),
    "ignore_index": ("the ignore index", r"ignore_?(index|idx|id|label)?|label_pad_token_id"),
    "config": (
        "a stand-in configuration",
        r"(\w+_)?(config|cfg)(_\w+)?|conf|args|opts?|options"
        r"|settings|h?params|hyperparameters|hps",
    ),
    "folder": (
        "a folder with the data",
        r"(?!.*(cache|out|save))(\w+_)?(dir|directory|folder|root)",
    ),
    "path": (
        "a file with the data",
        r"(?!.*(cache|out|save|tokeni[sz]er|vocab|model))(\w+_?)?(path|file|file_?name)|fname",
    ),
    "documents": (
        "a list of one document",
        r"(\w+_)?(texts|documents|docs|lines|sentences|stories|examples|ids_list|paths|files)"
        r"|(hf|raw|tokeni[sz]ed)_dataset",
    ),
    "tokens": (
        "the IDs",
        r"(?!max|min|num|n_|special|total)(\w+_)?(tokens|ids|indices|toks|token_(list|stream|array))"
        r"|(encoded|tokeni[sz]ed)(_\w+)?|\w+_(encoded|as_int)",
    ),
    "text": ("the text", r"(\w+_)?(text|txt)(_(data|content))?"),
    "data": (
        "the data",
        r"(\w+_)?(data|corpus)|data_\w*(tensor|array|source)|dataset|arr|array|source|sequence"
        r"|stream|content|train(ing)?(_(set|part|tensor|array|seq))?",
    ),
    "seed": ("a new seed each time", r"(random_)?seed"),
    "generator": ("a NumPy random generator", "rng"),
    "default": ("left at its default", ""),
}
DATA_ROLES = ("tokens", "text", "data", "documents", "path", "folder")


@dataclass(frozen=True)
class Literal:
    value: Any
    in_training: Any = None  # for a setting: what a trainer might give, if the code has no default


# What makes a loader give all of its rows, in order, on any machine.
SETTINGS = {
    r"(do_)?shuffle(_data|_dataset|_train)?|random": Literal(False, True),
    r"drop_last|persistent_workers": Literal(False, False),
    r"pin_memory|verbose": Literal(False),
    r"(num|n)_workers": Literal(0, 2),
    r"device(_type)?": Literal("cpu"),
    r"train_(ratio|split|frac|fraction)|split_ratio": Literal(1.0, 0.9),
    r"(val|valid|validation|test)_(ratio|split|frac|fraction)|overlap_ratio": Literal(0.0, 0.1),
}
# These are given only to a parameter that has no default.
LAST_RESORTS = {
    r"split|mode": Literal("train"),
    r"(is_)?train(ing)?|(is_)?(main|master)_process": Literal(True),
}

Meaning = str | Literal  # a role, or a value that never changes


@cache
def words(name: str) -> str:
    """maxLength, MAX_LENGTH and $_max_length are all max_length."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).strip("$_#").lower()


@cache
def usual_meaning(name: str, required: bool = False) -> Meaning | None:
    for pattern, value in (SETTINGS | LAST_RESORTS if required else SETTINGS).items():
        if re.fullmatch(pattern, words(name)):
            return value
    matches = (role for role, (_, names) in ROLES.items() if re.fullmatch(names, words(name)))
    return next(matches, None) if words(name) else None


def read_hints(options: Iterable[str]) -> dict[str, Meaning]:
    hints: dict[str, Meaning] = {}
    for option in options:
        name, equals, value = option.partition("=")
        if not name or not equals:
            raise CannotRun(f"--arg takes NAME=VALUE, not {option}")
        hints[name.lstrip("$")] = value if value in ROLES else Literal(_literal(value))
    return hints


def describe(meaning: Meaning) -> str:
    return repr(meaning.value) if isinstance(meaning, Literal) else ROLES[meaning][0]


def _literal(text: str) -> Any:
    with suppress(ValueError, SyntaxError, TypeError):
        return ast.literal_eval(text)
    return {"true": True, "false": False, "null": None}.get(text, text)
