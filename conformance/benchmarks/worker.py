"""One measurement in Python, in a process of its own: python worker.py TASK FILE ENCODING [L S]"""

import json
import sys
from collections import deque
from collections.abc import Callable
from time import process_time
from typing import Any
from unittest.mock import patch

import tiktoken
from tiktoken_ext import openai_public

from tokenwindow import Loader, TokenFile, Tokenizer, Windows, pack, read_text, tables

BATCH_SIZE = 8


def stock_tiktoken(name: str) -> tiktoken.Encoding:
    """With tiktoken's own pattern, and the ranks that it would download."""
    ranks = tables.read_ranks(name, tables.find_vocabulary(name))
    with patch.object(openai_public, "load_tiktoken_bpe", return_value=ranks):
        return tiktoken.Encoding(**getattr(openai_public, name.replace("gpt2", "r50k_base"))())


def our_epochs(tokens: Any, length: int, stride: int, *, count: int = 1) -> None:
    loader = Loader(Windows(tokens, length, stride), BATCH_SIZE, shuffle=True, seed=1)
    for _ in range(count):
        deque(loader, maxlen=0)


def eager_epoch(tokens: list[int], length: int, stride: int) -> None:
    """The tutorials' way: every window as a pair of tensors, then a DataLoader."""
    from torch import tensor
    from torch.utils.data import DataLoader

    rows: Any = [
        (tensor(tokens[start : start + length]), tensor(tokens[start + 1 : start + length + 1]))
        for start in range(0, len(tokens) - length, stride)
    ]
    deque(DataLoader(rows, BATCH_SIZE, shuffle=True), maxlen=0)


def prepared(task: str, text: str, encoding: str, sizes: list[int]) -> Callable[[], object]:
    """The work to time, with imports and vocabularies already loaded."""
    if task in ("tiktoken", "eager_array", "eager_text"):
        stock = stock_tiktoken(encoding)
        if task == "tiktoken":
            return lambda: stock.encode_ordinary(text)
        eager_epoch([1, 2, 3], 1, 1)
        if task == "eager_text":
            return lambda: eager_epoch(stock.encode_ordinary(text), *sizes)
        listed = stock.encode_ordinary(text)
        return lambda: eager_epoch(listed, *sizes)

    tokenizer = Tokenizer(encoding)
    our_epochs([1, 2, 3], 1, 1)
    if task == "encode":
        return lambda: tokenizer.encode_array(text)
    if task == "text":
        return lambda: our_epochs(tokenizer.encode_array(text), *sizes)
    array = tokenizer.encode_array(text)
    epochs = 10 if task == "epochs" else 1
    return lambda: our_epochs(array, *sizes, count=epochs)


def prepared_on_file(task: str, path: str, encoding: str) -> Callable[[], object]:
    if task == "open":
        return lambda: [len(TokenFile(path)) for _ in range(1000)]
    tokenizer, field = Tokenizer(encoding), "text" if task == "pack_field" else None
    return lambda: pack([path], f"{path}.bin", tokenizer, force=True, field=field)


if __name__ == "__main__":
    task, path, encoding, *sizes = sys.argv[1:]
    if task in ("open", "pack", "pack_field"):
        work = prepared_on_file(task, path, encoding)
    else:
        work = prepared(task, read_text(path), encoding, [int(size) for size in sizes])
    start = process_time()
    work()
    print(json.dumps({"seconds": process_time() - start}))
