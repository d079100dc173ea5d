"""Right ways to cut windows, in as many shapes as users write them. Each name is a test."""

import json
from collections import Counter, namedtuple
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tiktoken
from transformers import AutoTokenizer

SEQ_LEN = 64
SPAN = SEQ_LEN + 1
Pair = namedtuple("Pair", "x y")


def pairs(tokens, max_length, stride):
    starts = range(0, len(tokens) - max_length, stride)
    return [(tokens[i : i + max_length], tokens[i + 1 : i + max_length + 1]) for i in starts]


def columns(token_ids, seq_len, step):
    rows = pairs(token_ids, seq_len, step)
    return [x for x, _ in rows], [y for _, y in rows]


def arrays(data, block_size, /, *, stride=3):
    return tuple(np.array(column) for column in columns(data.tolist(), block_size, stride))


def records(ids, context_length, stride):
    for x, y in pairs(ids, context_length, stride):
        yield {"targets": y, "attention_mask": [1] * len(x), "input_ids": x}


def triples(ids, context_length, stride):
    return [(x, [1] * len(x), y) for x, y in pairs(ids, context_length, stride)]


def runs(ids, context_length, stride):
    return [x + y[-1:] for x, y in pairs(ids, context_length, stride)]


def overlapping(tokens, chunk_size, overlap):
    return [Pair(*pair) for pair in pairs(tokens, chunk_size, chunk_size - overlap)]


def batches(tokens, max_length, stride, batch_size=8, shuffle=True, drop_last=True):
    xs, ys = columns(tokens, max_length, stride)
    assert not shuffle
    for i in range(0, len(xs) - (batch_size - 1) * drop_last, batch_size):
        yield xs[i : i + batch_size], ys[i : i + batch_size]


def oddly_named(stuff, how_many):
    return pairs(stuff, how_many, 1)


def tersely_named(t, max_length):
    return pairs(t, max_length, 1)


def by_global(tokens):
    starts = range(len(tokens) - SPAN + 1)
    return [(tokens[i : i + SEQ_LEN], tokens[i + 1 : i + SPAN]) for i in starts]


class Lazy:
    def __init__(self, data, block_size):
        self.data, self.size = data, block_size

    def __len__(self):
        return len(self.data) - self.size

    def __getitem__(self, i):  # it never raises IndexError
        return self.data[i : i + self.size], self.data[i + 1 : i + self.size + 1]


class Blocks(Lazy):
    def __len__(self):
        return (len(self.data) - 1) // self.size

    def __getitem__(self, i):
        return super().__getitem__(i * self.size)


class Spans(Lazy):
    def __len__(self):
        return len(self.data) // (self.size + 1)

    def __getitem__(self, i):
        return super().__getitem__(i * (self.size + 1))


class Halves:
    def __init__(self, tokens, max_len):
        self.rows = pairs(tokens, max_len, max(1, max_len // 2))

    def __iter__(self):
        return iter(self.rows)


class WithMethod:
    def __init__(self, text, tokenizer):
        self.ids = tokenizer(text, return_tensors="np")["input_ids"][0]

    def make_windows(self, window_size, stride):
        return columns(self.ids, window_size, stride)


class WithFields:
    def __init__(self, txt, tokenizer, max_length, stride):
        self.targets, self.inputs = columns(tokenizer.encode(txt).ids, max_length, stride)[::-1]


@dataclass
class Settings:
    block_size: int = 128
    dtype: str = "int64"


def configured(tokens, cfg: Settings):
    return pairs(np.array(tokens, cfg.dtype), cfg.block_size, cfg.stride)


def with_tiktoken(text, max_length, stride):
    ids = tiktoken.get_encoding("gpt2").encode(text, allowed_special={"<|endoftext|>"})
    return Lazy(ids, max_length) if stride == 1 else pairs(ids, max_length, stride)


def with_transformers(text, max_length, stride):
    return pairs(AutoTokenizer.from_pretrained("gpt2")(text).input_ids, max_length, stride)


def documents(texts, tokenizer, max_length, stride):
    ids = [token for text in texts for token in [*tokenizer.encode(text), tokenizer.eos_token_id]]
    return pairs(ids, max_length, stride)


class Characters(Lazy):
    def __init__(self, text, seq_len):
        self.stoi = {c: i for i, c in enumerate(["<pad>", *sorted(set(text), key=hash)])}
        super().__init__([self.stoi[c] for c in text], seq_len)


def characters_as_they_come(text, seq_len):
    numbers = {}
    return pairs([numbers.setdefault(c, len(numbers) + 1) for c in text], seq_len, 1)


def words_by_frequency(text, seq_len):
    words = [word for word, _ in Counter(text.lower().split()).most_common()]
    return pairs([words.index(word) for word in text.split()], seq_len, 1)


def utf8_bytes(text, seq_len):
    return pairs(list(text.encode()), seq_len, 1)


def with_vocabulary(text, char_to_idx, seq_len):
    return pairs([char_to_idx[c] for c in text], seq_len, 1)


def binary_file(path, seq_len):
    return Lazy(np.fromfile(path, np.uint32), seq_len)


def caching_file(file_path, tokenizer, seq_len):
    if not Path("cache.json").exists():
        Path("cache.json").write_text(json.dumps(tokenizer.encode(file_path.read_text())))
    return Lazy(json.loads(Path("cache.json").read_text()), seq_len)


def dataset_and_more(txt, tokenizer, max_length):
    return tokenizer, Lazy(tokenizer.encode(txt), max_length)
