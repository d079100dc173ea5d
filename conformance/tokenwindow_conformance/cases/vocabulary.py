"""Every GPT-2 token, in both directions: most in one text, and the rest in a case each."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import product

from tokenwindow_reference import Tokenizer

from .draft import Cases, Draft

# What can complete a token that starts or ends inside a character.
HEADS = [bytes.fromhex(h) for h in ("", "df", "e0", "e2", "e3", "e5", "eb", "ef", "f2", "f280")]
HEADS += [b"\xf2\x80\x80", b"\xee\x80", b"\xe4\xb9", b"\xe6\xa0"]
TAILS = [bytes.fromhex(h) for h in ("", "80", "bd", "9d", "8080", "bdbd", "8f8f8f", "9d9d9d")]
TAILS += [b"\xa0\xa0", b"\xb0\xb0"]


@cache
def _printable() -> dict[int, str]:
    texts = {}
    for token, rank in Tokenizer("gpt2").ranks.items():
        with suppress(UnicodeDecodeError):
            if token.decode().isprintable():
                texts[rank] = token.decode()
    return {rank: text for rank, text in texts.items() if text.strip()}


def text() -> str:
    return "\n".join(_printable().values())


def cases() -> Cases:
    tokenizer = Tokenizer("gpt2")
    encode = Draft("encode", "encode/vocabulary", text="", encoding="gpt2", special="allow")
    decode = Draft("decode", "decode/vocabulary", tokens=[], encoding="gpt2")
    rest = {rank: token for token, rank in tokenizer.ranks.items() if rank not in _printable()}
    why = "Tokens that are white space, a control or part of a character are easily lost."
    for rank, token in rest.items():
        # A few, such as the byte FF, are in no text at all.
        found = (text for text in completions(token) if rank in tokenizer.encode(text))
        if (example := next(found, None)) is not None:
            yield encode(f"{rank:05}", "V2", why, text=example)
    ranks = list(rest)
    for start in range(0, len(ranks), 16):
        yield decode(f"{ranks[start]:05}", "D1", why, tokens=ranks[start : start + 16])


def completions(
    token: bytes, heads: list[bytes] = HEADS, tails: list[bytes] = TAILS
) -> Iterator[str]:
    for head, tail in product(heads, tails):
        with suppress(UnicodeDecodeError):
            yield (head + token + tail).decode()
