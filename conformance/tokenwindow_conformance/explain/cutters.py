"""Ways to cut text into tokens: an encoding, a tokenizer.json, characters or words."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tokenwindow import Tokenizer

from ..legend import Legend, chosen_legend

Ids = NDArray[Any]

# The rule of "Build a Large Language Model (From Scratch)", so that its readers meet its counts.
PUNCTUATION = r""",.:;?_!"()'"""
HOME_MADE = {
    "characters": (r"(?s).", "Each character is a token."),
    "words": (
        rf"--|[{PUNCTUATION}]|(?:(?!--)[^\s{PUNCTUATION}])+",
        "Each word or punctuation mark is a token, and white space is thrown away.",
    ),
}
END_OF_TEXT = "<|endoftext|>"


@dataclass(frozen=True)
class Cutter:
    name: str
    about: str
    vocabulary: int  # how many IDs there are
    end_of_text: Callable[[], int]  # only padding asks, since some tokenizers have none
    encode: Callable[[str], Ids]
    legend: Legend
    file: Path | None = None  # its tokenizer.json

    def encode_entry(self, text: str) -> list[int]:
        """As `Instructions` does it, after whatever the tokenizer puts before a text."""
        start = self.legend.tokenizer.start_tokens if self.legend.tokenizer else []
        return [*start, *self.encode(text).tolist()]


def named(name: str, text: str = "") -> Cutter:
    """`characters` and `words` number the tokens that `text` holds, in sorted order."""
    return _home_made(name, text) if name in HOME_MADE else _encoding(name)


def from_file(path: Path, name: str, end_of_text: str | None) -> Cutter:
    about = "This is a Hugging Face tokenizer, with the vocabulary that its model was trained on."
    return _trained(name, about, chosen_legend(None, path, end_of_text), path)


@cache
def _encoding(name: str) -> Cutter:
    about = "Common runs of bytes are tokens, so a rare word takes several."
    return _trained(name, about, Legend.of_tokenizer(Tokenizer(name)))


def _trained(name: str, about: str, legend: Legend, file: Path | None = None) -> Cutter:
    tokenizer = legend.tokenizer
    assert tokenizer is not None
    size, end = tokenizer.max_id + 1, lambda: tokenizer.end_of_text
    return Cutter(name, about, size, end, tokenizer.encode_array, legend, file)


def _home_made(name: str, text: str) -> Cutter:
    pattern, about = HOME_MADE[name]
    spellings = dict(enumerate(sorted(set(re.findall(pattern, text)))))
    ids = {spelling: token for token, spelling in spellings.items()}
    end = len(ids)
    spellings[end] = END_OF_TEXT
    gap = " " if name == "words" else ""
    shares = {token: (gap + spelling).encode() for token, spelling in spellings.items()}
    return Cutter(
        name,
        f"{about} The vocabulary comes from this text.",
        len(ids),
        lambda: end,
        # A word that the text lacks is met only in a cut-off passage, and may take any other ID.
        lambda part: np.array([ids.get(s, end) for s in re.findall(pattern, part)], np.uint32),
        Legend(name, shares.get, spellings),
    )
