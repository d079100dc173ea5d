"""Every token of every vocabulary, in both directions. Only IDs are stored, never bytes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain, product

from tokenwindow_reference import Tokenizer
from tokenwindow_reference.pieces import split_pieces

from ..fixtures.third_party import VOCABULARIES
from ..protocol.arguments.values import END_OF_TEXT
from ..protocol.messages import Json
from . import texts, vocabulary
from .decode import IDS
from .draft import ENCODINGS, Cases, Draft

AddIds = Callable[[str, str, Callable[[], list[int]]], Json]

PER_CASE = 16_384
ZERO = 15  # the ID of "0", which ends the piece before it and seldom joins the next
GAPS = {"p50k_base": [50256]}
TAIL_BYTES = range(0x80, 0xC0)
MORE_TAILS = [bytes([byte] * count) for count in (1, 2, 3) for byte in TAIL_BYTES]
MORE_TAILS += map(bytes, product(TAIL_BYTES, repeat=2))


def cases(add_ids: AddIds) -> Cases:
    # GPT-2's vocabulary is bundled. Its printable tokens are here, and vocabulary.py has the rest.
    add_ids("vocabulary", "gpt2", lambda: Tokenizer("gpt2").encode(vocabulary.text()))
    yield from texts.both_ways("vocabulary", "gpt2")
    for encoding in (name for name in ENCODINGS if name in VOCABULARIES):
        encode = Draft("encode", f"encode/{encoding}/every-token", encoding=encoding)
        decode = Draft("decode", f"decode/{encoding}/every-token", encoding=encoding)
        rest = add_ids("in-context", encoding, partial(_in_context, encoding))
        never = add_ids("in-no-text", encoding, partial(_in_no_text, encoding))
        count, _ = IDS[encoding]
        for first in range(0, count, PER_CASE):
            name, stop = f"{first:06}", min(first + PER_CASE, count)
            # No result is asked of the reference, which would take long: by E4 a token is its rank.
            ids: Json = {"$range": [first, stop, {"$repeat": [[rest, 1], [never, 1]]}, ZERO]}
            why = "Each token that is a whole piece between two zeros gets its own rank."
            case = encode(name, "V2", why, text={"$decoded": [encoding, ids]}, special="allow")
            yield replace(case, expected={"result": {"tokens": ids}})

            ids = {"$range": [first, stop, GAPS.get(encoding, [])]}
            case = decode(name, "D1", "Each ID gives its own bytes.", tokens=ids)
            spelt = {"hex": {"$bytes": [encoding, ids]}, "text": {"$decoded": [encoding, ids]}}
            yield replace(case, expected={"result": spelt})

        why = "Numbers, white space and parts of characters, each in a text that gives it."
        case = encode("rest", "V2", why, text={"$decoded": [encoding, rest]}, special="allow")
        yield replace(case, expected={"tokens": rest})


@cache
def _awkward(encoding: str) -> dict[bytes, int]:
    """The tokens that are not a whole piece between two zeros."""

    def is_whole(token: bytes) -> bool:
        text = token.decode(errors="ignore")
        return text.encode() == token and split_pieces(f"0{text}0", encoding) == ["0", text, "0"]

    return {token: n for token, n in Tokenizer(encoding).ranks.items() if not is_whole(token)}


@cache
def _in_context(encoding: str) -> list[int]:
    examples = list(_examples(encoding))
    numbers = "!".join(text for text in examples if text.strip().isnumeric())
    others = (text for text in examples if not text.strip().isnumeric())
    return Tokenizer(encoding).encode(END_OF_TEXT.join([numbers, *others]))


def _in_no_text(encoding: str) -> list[int]:
    return sorted(set(_awkward(encoding).values()) - set(_in_context(encoding)))


def _examples(encoding: str) -> Iterator[str]:
    tokenizer = Tokenizer(encoding)
    for token, rank in _awkward(encoding).items():
        found = chain(
            vocabulary.completions(token), vocabulary.completions(token, [b""], MORE_TAILS)
        )
        yield next((text for text in found if rank in tokenizer.encode(text)), "")
