"""A suite from a tiny tokenizer.json. oracle/test_tokenizer_suites.py has real models."""

import json
import runpy
import sys
from pathlib import Path

import pytest

from tokenwindow_conformance.check.outcome import Outcome, Status
from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.fixtures.write import write_folder
from tokenwindow_conformance.tokenizer_suites import characters
from tokenwindow_conformance.tokenizer_suites.skipped_steps import skipped_steps
from tokenwindow_conformance.tokenizer_suites.steps import edited
from tokenwindow_conformance.tokenizer_suites.suite import tokenizer_suite

LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789"
NAMES = ["[UNK]", "[MASK]", "hello", "##llo", ".", *LETTERS, *(f"##{c}" for c in LETTERS)]
FLAGS = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
TINY = {
    "version": "1.0",
    "added_tokens": [{"id": 1, "content": "[MASK]", "special": True, **FLAGS}],
    "normalizer": {"type": "Sequence", "normalizers": [{"type": "NFKC"}, {"type": "Lowercase"}]},
    "pre_tokenizer": {"type": "BertPreTokenizer"},
    "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True},
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 20,
        "vocab": {name: token for token, name in enumerate(NAMES)},
    },
}
TRUNCATION = {"direction": "Right", "max_length": 2, "strategy": "LongestFirst", "stride": 0}


@pytest.fixture(scope="module")
def adapter(unavailable):
    try:
        return runpy.run_path(str(Path(__file__).with_name("tokenizers_adapter.py")))
    except ImportError:
        unavailable("tokenizers is not installed")


@pytest.fixture(scope="module")
def emitted(adapter, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    source = "\ufeff" + json.dumps(TINY | {"truncation": TRUNCATION}, indent=1)
    (folder / "tokenizer.json").write_bytes(source.replace("\n", "\r\n").encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(characters, "POINTS", range(0x2200))
        files, notes = tokenizer_suite(folder / "tokenizer.json", "tiny")
    write_folder(folder / "suite", files, "tokenizer")
    return Suite(folder / "suite"), notes


def named_steps(suite, answer):
    outcomes = [Outcome(case, Status.FAILED, {"result": answer(case)}) for case in suite.cases()]
    failures = [outcome for outcome in outcomes if outcome.got != outcome.case.expected]
    passes = [outcome for outcome in outcomes if outcome.got == outcome.case.expected]
    assert failures
    return [sentence for sentence, _ in skipped_steps(suite, failures, passes)]


def test_the_suite_holds_whole_answers_and_says_so(emitted):
    suite, notes = emitted
    cases = {case.id: case for case in suite.cases()}
    letters = cases["encode/added/000001/letters"]
    assert letters.args == {"text": "a[MASK]b", "encoding": "tiny", "special": "allow"}
    assert suite.token_names(letters.expected["result"]["tokens"]) == ["a", "[MASK]", "b"]
    assert (suite.kind, suite.encoding, suite.origin[:11]) == ("tokenizer", "tiny", "tokenizers ")
    assert "all 77 tokens are decoded, and 77 are in an encoded answer" in notes
    assert "truncation is ignored" in notes[-1]
    assert "aǅb" in "".join(
        case.args["text"] for name, case in cases.items() if "/normalizer/" in name
    )


@pytest.mark.parametrize(
    ("place", "value", "slip"),
    [
        (("normalizer", "normalizers", 1), None, "skip the normalizer Lowercase (step 2)"),
        (("normalizer",), None, "skip the normalizer Sequence"),
        (
            ("model", "max_input_chars_per_word"),
            99999,
            "ignore max_input_chars_per_word of the model",
        ),
        (("decoder", "cleanup"), False, "take cleanup of the decoder WordPiece to be false"),
        (("truncation",), TRUNCATION, "apply the file's truncation, which no answer does"),
        (("added_tokens", 0, "single_word"), True, None),
        (("model", "unk_token"), ".", None),
    ],
)
def test_a_skipped_step_is_named_and_no_other(emitted, adapter, place, value, slip):
    codec = adapter["load"](json.dumps(edited(TINY, place, value)))
    named = named_steps(emitted[0], lambda case: adapter["result"](codec, case.op, case.args))
    assert named == [f"the port seems to {slip}"] * bool(slip)


def test_a_step_that_one_right_answer_needs_is_not_named(emitted, adapter):
    codec = adapter["load"](json.dumps(edited(TINY, ("normalizer", "normalizers", 1), None)))

    def answer(case):
        is_right = case.id == "encode/text/capitals"
        return case.expected["result"] if is_right else adapter["result"](codec, case.op, case.args)

    assert named_steps(emitted[0], answer) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON"),
        (b"\n\x0e\n\x05<unk>\x15\xff", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b'{"model": "gpt2"}', 'no "model" object'),
        (b'{"model": {"dropout": 0.1}}', "random"),
        (json.dumps(TINY | {"normalizer": {"type": "Polish"}}).encode(), "cannot use"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_tokenizer(adapter, tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(CannotRun, match=cause):
        tokenizer_suite(tmp_path / "file", "name")


def test_a_panic_prints_nothing(adapter, tmp_path, capfd):
    broken = {"type": "Precompiled", "precompiled_charsmap": "AAAA"}
    (tmp_path / "file").write_text(json.dumps(TINY | {"normalizer": broken}))
    with pytest.raises(CannotRun, match="cannot use"):
        tokenizer_suite(tmp_path / "file", "name")
    assert capfd.readouterr().err == ""


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    (tmp_path / "file").write_text(json.dumps(TINY))
    with pytest.raises(CannotRun, match=r"tokenwindow\[tokenizers\]"):
        tokenizer_suite(tmp_path / "file", "name")


def test_texts_that_a_model_cannot_encode_are_left_out(adapter, tmp_path):
    model = {"type": "Unigram", "unk_id": None, "vocab": [["a", -1.0], ["b", -2.0], ["ab", -2.5]]}
    (tmp_path / "file").write_text(
        json.dumps({"version": "1.0", "added_tokens": [], "model": model})
    )
    _, notes = tokenizer_suite(tmp_path / "file", "name")
    assert "3 are in an encoded answer" in notes[1] and notes[2].startswith("left out")
