"""Filling in the sentences that the terminal and the page share."""

import re
from pathlib import Path

import tomli

from ..terminal import counted

SENTENCES: dict[str, str] = tomli.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def sentence(name: str, /, **values: int | str) -> str:
    def filled(slot: re.Match[str]) -> str:
        value, noun = values[slot[1]], slot[2]
        if isinstance(value, str):
            return value
        return counted(value, noun) if noun else f"{value:,}"

    return re.sub(r"\{(\w+):?([\w ]*)\}", filled, SENTENCES[name])
