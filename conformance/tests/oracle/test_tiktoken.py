"""Against tiktoken itself, with its own patterns, special tokens and Unicode tables."""

from base64 import b64decode, b64encode
from functools import cache
from hashlib import sha256
from random import Random

import pytest
import tiktoken
import tiktoken.model
from tiktoken_ext import openai_public

from tokenwindow_conformance.cases.draft import ALL_ENCODINGS, ENCODINGS
from tokenwindow_conformance.cases.encode import FRAGMENTS
from tokenwindow_reference.tables import CLASSES, MODELS, TABLES

SCALARS = [chr(point) for point in range(0x110000) if not 0xD800 <= point <= 0xDFFF]
END = "<|endoftext|>"


@pytest.fixture(scope="module")
def oracle(third_party):
    def ranks(url, expected_hash):
        name = url.rpartition("/")[2].removesuffix(".tiktoken")
        if name == "r50k_base":
            tokens = (TABLES / "gpt2.ranks").read_bytes().split(b"\xff\xfe")
            data = b"".join(b"%s %d\n" % (b64encode(token), n) for n, token in enumerate(tokens))
        else:
            data = third_party(name)
        assert sha256(data).hexdigest() == expected_hash
        return {b64decode(token): int(rank) for token, rank in map(bytes.split, data.splitlines())}

    @cache
    def encoding(name):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(openai_public, "load_tiktoken_bpe", ranks)
            return tiktoken.Encoding(**getattr(openai_public, name.replace("gpt2", "r50k_base"))())

    return encoding


def assert_same_ids(ask, oracle, encoding, texts, per_request):
    for start in range(0, len(texts), per_request):
        # The marker makes each text a whole one, with its own start and end.
        text = END.join(texts[start : start + per_request])
        got = ask("encode", text=text, encoding=encoding, special="allow")["tokens"]
        agree = got == oracle(encoding).encode(text, allowed_special="all")
        assert agree, f"texts from {start} on differ"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_unicode_scalar(ask, oracle, encoding):
    assert len(SCALARS) == 1_112_064
    # The contexts tell white space, letters, numbers, marks and the rest apart.
    context = "\n\n{0}'s" if encoding in ("gpt2", "p50k_base") else "\n {0}'s{0}123"
    assert_same_ids(ask, oracle, encoding, [context.format(c) for c in SCALARS], 4096)


@pytest.mark.parametrize("encoding", ALL_ENCODINGS)
def test_100_000_random_strings(ask, oracle, encoding):
    random = Random(encoding)
    edges = [chr(point) for ranges in CLASSES.values() for bounds in ranges for point in bounds]
    markers = [
        "<|fim_prefix|>",
        "<|endofprompt|>",
        "<|start|>",
        "<|reserved_200020|>",
        "中文",
        "APP",
        "\u2028",
    ]
    pools = [FRAGMENTS] * 7 + [edges, SCALARS, markers]
    texts = [
        "".join(random.choice(random.choice(pools)) for _ in range(random.randint(1, 16)))
        for _ in range(100_000)
    ]
    assert_same_ids(ask, oracle, encoding, texts, 2000)


@pytest.mark.parametrize(
    ("name", "pattern"),
    {
        "letter": r"\p{L}",
        "number": r"\p{N}",
        "space": r"\s",
        "mark": r"\p{M}",
        "upper": r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]",
        "lower": r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]",
    }.items(),
)
def test_each_class_is_exactly_tiktokens(name, pattern):
    """IDs cannot show every difference of class, so ask tiktoken's regex engine directly."""
    ranks = {bytes([byte]): byte for byte in range(256)}
    probe = tiktoken.Encoding(name, pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    members = bytes(probe.encode_ordinary("".join(SCALARS))).decode()
    ours = "".join(chr(point) for first, last in CLASSES[name] for point in range(first, last + 1))
    assert set(members) ^ set(ours) == set()


def test_the_golden_cases(golden, oracle):
    compared = 0
    for case in golden.values():
        if case.op not in ("encode", "decode") or not case.is_valid:
            continue
        if "million-spaces" in case.id:  # they overflow tiktoken's regex stack
            continue
        if case.id.endswith("/two-names"):  # tiktoken decodes that ID to either of its names
            continue
        engine, args, result = oracle(case.encoding), case.args, case.expected["result"]
        if case.op == "encode":
            allowed = "all" if args["special"] == "allow" else set()
            barred = "all" if args["special"] == "reject" else ()
            ids = engine.encode(args["text"], allowed_special=allowed, disallowed_special=barred)
            assert ids == result["tokens"], case.id
        else:
            assert engine.decode_bytes(args["tokens"]).hex() == result["hex"], case.id
            assert engine.decode(args["tokens"]) == result["text"], case.id
        compared += 1
    assert compared > 1500


def test_model_names(ask):
    for name in [*MODELS["names"], *(prefix + "x" for prefix in MODELS["prefixes"])]:
        assert ask("model", model=name) == {"encoding": tiktoken.encoding_name_for_model(name)}
