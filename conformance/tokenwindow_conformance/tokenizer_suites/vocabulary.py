"""Questions that reach every token of the vocabulary, in both directions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from ..cases.draft import Cases, Dice, Draft
from ..legend import BYTE_OF
from .authority import Authority
from .steps import steps

PER_CASE = 100

# What can complete a token that starts or ends inside a character.
HEADS = [bytes.fromhex(h) for h in ("", "df", "e0", "e2", "e3", "e5", "eb", "ef", "f2", "f280")]
HEADS += [b"\xf2\x80\x80", b"\xee\x80", b"\xf0"]
TAILS = [bytes.fromhex(h) for h in ("", "80", "bd", "9d", "8080", "bdbd", "8f8f8f", "9d9d9d")]
# Neighbours for a token that only goes on with a word, or that a longer token would swallow.
STEMS = ["", *"q0zжאκ.", "xq"]
ENDS = ["", "q", "0"]


def spellings(authority: Authority) -> dict[int, bytes]:
    """The bytes that each token stands for. Only the questions rest on this, never an answer."""
    model = authority.settings["model"]
    kinds = {step.get("type"): step for _, step in steps(authority.settings)}
    added = authority.added_tokens()
    byte_level = is_byte_level(authority)

    def spelling(name: str) -> bytes:
        if name in added:
            return name.encode()
        if model.get("byte_fallback") and re.fullmatch("<0x[0-9A-F]{2}>", name):
            return bytes.fromhex(name[3:5])
        name = name.removeprefix(model.get("continuing_subword_prefix") or "") or name
        name = name.removesuffix(model.get("end_of_word_suffix") or "") or name
        if byte_level and BYTE_OF.keys() >= set(name):
            return bytes(BYTE_OF[character] for character in name)
        return name.replace(kinds.get("Metaspace", {}).get("replacement", "▁"), " ").encode()

    return {token: spelling(name) for token, name in authority.names().items()}


def is_byte_level(authority: Authority) -> bool:
    kinds = [step.get("type") for _, step in steps(authority.settings)]
    return "ByteLevel" in kinds or bool(authority.settings["model"].get("byte_level"))


def encode_cases(authority: Authority, encode: Draft) -> Cases:
    spelt = spellings(authority)
    lines = {token: next(_texts(data), "") for token, data in spelt.items()}
    groups = _groups([token for token in lines if lines[token]])
    texts = ["\n".join(lines[token] for token in group) for group in groups]
    for group, text in zip(groups, texts, strict=True):
        why = "Every token's own text, one to a line."
        yield encode(f"vocabulary/{group[0]:06}", "model", why, text=text)

    reached = {token for answer in authority.encode_each(texts) for token in answer or []}
    missed = [token for token in spelt if token not in reached]
    lines = {token: _reaching(authority, token, spelt[token]) for token in missed}
    for group in _groups(missed):
        text = "\n".join(lines[token] for token in group)
        why = "Tokens that need a neighbour, such as the end of a word."
        yield encode(f"vocabulary/beside/{group[0]:06}", "model", why, text=text)
        reached.update(authority.encode(text) or [])
    for token in missed:
        is_spacious = re.search(r"\s\s|[^\S ]| $", lines[token])
        if token not in reached and (
            is_spacious or token in (authority.encode(lines[token]) or [])
        ):
            why = "A token that a line's end would change, such as white space, is asked by itself."
            yield encode(f"vocabulary/alone/{token:06}", "model", why, text=lines[token])


def decode_cases(authority: Authority, decode: Draft) -> Cases:
    names = authority.names()
    marked = authority.added_tokens(only_special=True)
    special = [token for token in names if names[token] in marked]
    plain = [token for token in names if names[token] not in marked]
    yield decode("empty", "decoder", "No IDs give no text.", tokens=[])
    for group in _groups(plain):
        yield decode(f"vocabulary/{group[0]:06}", "decoder", "Every token's text.", tokens=group)
    dice = Dice(1)
    for number in range(200 if plain else 0):
        why = "The first and the last token are decoded by rules of their own."
        tokens = [dice.pick(plain) for _ in range(1 + number % 3)]
        yield decode(f"short/{number:03}", "decoder", why, tokens=tokens)
    for group in _groups(special):
        why = "Special tokens are decoded like any other, and never left out."
        tokens = [token for marker in group for token in (marker, dice.pick(plain or special))]
        yield decode(f"special/{group[0]:06}", "decoder", why, tokens=tokens)


def _reaching(authority: Authority, token: int, data: bytes) -> str:
    """A text whose answer holds the token. Some tokens are in no answer: theirs is asked anyway."""
    beside = (s + t + e for e, s in product(ENDS, STEMS) for t in islice(_texts(data), 20))
    found = (text for text in beside if token in (authority.encode(text) or []))
    return next(found, next(_texts(data), ""))


def _texts(data: bytes) -> Iterator[str]:
    for head, tail in product(HEADS, TAILS):
        with suppress(UnicodeDecodeError):
            yield (head + data + tail).decode()
            if not head + tail:
                return


def _groups(tokens: list[int]) -> list[list[int]]:
    return [tokens[start : start + PER_CASE] for start in range(0, len(tokens), PER_CASE)]
