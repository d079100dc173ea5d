"""A port is asked what its greeting offers, and the verdict names what it does not."""

from dataclasses import replace

import pytest

from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.fixtures.write import with_manifest, write_folder

END = "<|endoftext|>"
GPT2 = {"encodings": ["gpt2"]}


def encoding(text, special="allow", name="gpt2"):
    return {"text": text, "encoding": name, "special": special}


def decoding(*tokens):
    return {"tokens": list(tokens), "encoding": "gpt2"}


def windows(tokens, length=1, stride=1):
    return {"tokens": tokens, "max_length": length, "stride": stride}


@pytest.fixture
def tokenizer_suite(suite_of):
    """GPT-2, as a tokenizer.json named "mine" would be."""
    texts = {"encode/plain": encoding("Hello"), "encode/marked": encoding(f"a{END}")}
    ids = {"decode/plain": decoding(64, 447), "decode/high": decoding(50000)}
    options = suite_of({**texts, **ids, "decode/marked": decoding(50256)})
    cases = [replace(c, args=c.args | {"encoding": "mine"}) for c in Suite(options[1]).cases()]
    for case in cases:
        case.expected["result"].pop("hex", None)
    files = {"cases/a.jsonl": "".join(case.to_line() for case in cases).encode()}
    facts = {"encoding": "mine", "origin": "a test", "special_tokens": {END: 50256}}
    write_folder(options[1], with_manifest(files, "tokenizer", **facts), "tokenizer", force=True)
    return options


def test_r50k_base_gets_the_cases_of_gpt2_but_not_the_reverse(check, suite_of, offering):
    suite = suite_of({"encode/a": encoding("a"), "encode/b": encoding("b", name="r50k_base")})
    assert "2 passed" in check(*suite, *offering(ops=["encode"], encodings=["r50k_base"])).text
    assert "not checked: r50k_base" in check(*suite, *offering(ops=["encode"], **GPT2)).text


def test_a_text_is_sent_without_its_markers_to_a_port_that_has_none(check, suite_of, offering):
    suite = suite_of({"encode/parts": encoding(f"a {END} b")})
    offer = {"ops": ["encode"], "special": ["ordinary"], **GPT2}
    assert check(*suite, *offering(**offer)).status == 0
    assert check(*suite, *offering(trims=True, **offer)).status == 1


def test_a_marker_is_never_sent_in_another_mode(check, suite_of, offering):
    texts = {"encode/plain": encoding("a", "ordinary"), "encode/marked": encoding(END, "ordinary")}
    done = check(*suite_of(texts), *offering(ops=["encode"], special=["allow"], **GPT2))
    assert "1 passed, 1 unsupported" in done.text
    assert "unsupported, 1 case: it has no special-token mode ordinary" in done.text


def test_a_largest_id(check, suite_of, offering):
    suite = suite_of({f"windows/{top}": windows([1, top]) for top in (65535, 65536)})
    done = check(*suite, *offering(ops=["windows"], max_id=65535))
    assert "1 passed, 1 unsupported" in done.text
    assert "its largest ID is 65,535" in done.text


@pytest.mark.parametrize(
    ("offer", "totals"),
    [
        ({}, "conforms: 5 passed"),
        ({"special": ["ordinary"]}, "partial: 3 passed, 2 unsupported"),
        ({"special": ["ordinary"], "max_id": 20000}, "partial: 2 passed, 3 unsupported"),
        ({"decode": "bytes", "decode_gives": ""}, "conforms: 5 passed"),
    ],
)
def test_a_tokenizer_suite_honours_the_greeting(check, tokenizer_suite, offering, offer, totals):
    port = offering(ops=["encode", "decode"], encodings=["mine"], serves="gpt2", **offer)
    done = check(*tokenizer_suite, *port)
    assert (done.status, totals in done.text) == (0, True)


@pytest.mark.parametrize(
    ("declared", "extra", "status"), [("bytes", "", 0), ("bytes", "20", 1), (None, "", 1)]
)
def test_bytes_alone_may_be_declared(check, suite_of, offering, declared, extra, status):
    suite = suite_of({"decode/half-a-character": decoding(447)})
    done = check(*suite, *offering(ops=["decode"], decode=declared, decode_gives=extra, **GPT2))
    assert done.status == status
    assert ("gives bytes alone, so" in done.text) == bool(declared)
    assert ("bytes alone must have" in done.text) == (not declared)


def test_an_unsupported_reply_is_never_a_pass(check, suite_of, offering):
    suite = suite_of({f"windows/{n}": windows([1, 2, 3], stride=n) for n in (1, 2)})
    port = offering(ops=["windows"], declines_stride=2)
    done = check(*suite, "--strict", *port)
    assert (done.status, "unsupported, 1 case: not that stride" in done.text) == (1, True)
    assert check(*suite, "-k", "windows/2", *port).status == 2


def test_an_unknown_key_is_ignored_and_an_ill_formed_one_is_named(check, few, offering):
    assert "conforms" in check(*few, *offering(ops=["windows"], edition="2021")).text
    done = check(*few, *offering(ops=["windows"], max_id="65535"))
    assert (done.status, 'as its "max_id"' in done.text) == (2, True)
