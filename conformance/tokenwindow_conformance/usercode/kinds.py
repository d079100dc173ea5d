"""Telling tokenizers and collate functions from code that cuts windows."""

import re
from typing import Any

from .calls.calling import is_class, methods_of, parameters_of
from .calls.shapes import GETTERS
from .harness.roles import usual_meaning, words
from .harness.stand_ins import Tokenizer


def is_tokenizer(subject: Any, name: str) -> bool:
    if isinstance(subject, Tokenizer):
        return True
    methods = methods_of(subject)
    if "encode" in methods:  # a dataset of characters often has one too
        gives_rows = any(
            m in GETTERS or re.search("(get|next)_?batch|__iter__", m, re.I) for m in methods
        )
        return (
            not is_class(subject) or not gives_rows or bool(re.search("tokeni[sz]er", name, re.I))
        )
    parameters = [] if is_class(subject) else parameters_of(subject)
    required = [parameter.name for parameter in parameters if parameter.required]
    takes_one = len(required) - len(vocabulary_and_merges(required)) == 1
    takes_length = any(usual_meaning(parameter.name) == "length" for parameter in parameters)
    is_named_so = re.search(
        r"(^|_)(enc|tok$|tokeni[sz]e|bpe|to_(token_)?ids|to_tokens)", words(name)
    )
    return takes_one and not takes_length and bool(is_named_so)


def vocabulary_and_merges(names: list[str]) -> list[str]:
    """Those two among a tokenizer's parameters, if it has both."""
    merges = [name for name in names if re.search("merge|bpe", name)]
    others = [
        name for name in names if name not in merges and re.search("vocab(?!_size)|encoder", name)
    ]
    return [others[0], merges[0]] if others and merges else []


def is_collate(subject: Any, name: str) -> bool:
    first = [words(parameter.name) for parameter in parameters_of(subject)[:1]]
    return "collat" in name.lower() or first == ["batch"]
