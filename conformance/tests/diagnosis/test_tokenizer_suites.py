"""A suite from a tiny tokenizer.json. oracle/test_tokenizer_suites.py has real models."""

import json
import runpy
import sys
import unicodedata
from pathlib import Path

import pytest

from tokenwindow_conformance.check.baseline import baseline
from tokenwindow_conformance.check.plan import Plan
from tokenwindow_conformance.check.report import screen
from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.fixtures.outcome import Outcome, Status
from tokenwindow_conformance.fixtures.read import Suite
from tokenwindow_conformance.fixtures.write import write_folder
from tokenwindow_conformance.tokenizer_suites import characters
from tokenwindow_conformance.tokenizer_suites.skipped_steps import skipped_steps
from tokenwindow_conformance.tokenizer_suites.steps import edited
from tokenwindow_conformance.tokenizer_suites.suite import cached_suite, tokenizer_suite

LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789"
NAMES = [
    "[UNK]",
    "[MASK]",
    "hello",
    "##llo",
    ".",
    "\u1112",
    "##\u1161",
    "##\u11ab",
    *LETTERS,
    *(f"##{c}" for c in LETTERS),
]
FLAGS = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
TINY = {
    "version": "1.0",
    "added_tokens": [{"id": 1, "content": "[MASK]", "special": True, **FLAGS}],
    "normalizer": {
        "type": "Sequence",
        "normalizers": [{"type": "NFKD"}, {"type": "Lowercase"}, {"type": "StripAccents"}],
    },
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
        return runpy.run_path(str(Path(__file__).parents[1] / "tokenizers_adapter.py"))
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
    return [name for [name], _ in skipped_steps(suite, failures, passes)]


def test_the_suite_holds_whole_answers_and_says_so(emitted):
    suite, notes = emitted
    cases = {case.id: case for case in suite.cases()}
    letters = cases["encode/added/000001/letters"]
    assert letters.args == {"text": "a[MASK]b", "encoding": "tiny", "special": "allow"}
    assert list(map(suite.legend.name_of, letters.expected["result"]["tokens"])) == [
        "a",
        "[MASK]",
        "b",
    ]
    assert (suite.kind, suite.encoding, suite.origin[:11]) == ("tokenizer", "tiny", "tokenizers ")
    assert "all 80 tokens are decoded, and 80 are in an encoded answer" in notes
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
    assert named == ([slip] if slip else [])


def test_a_step_that_one_right_answer_needs_is_not_named(emitted, adapter):
    codec = adapter["load"](json.dumps(edited(TINY, ("normalizer", "normalizers", 1), None)))

    def answer(case):
        is_right = case.id == "encode/text/capitals"
        return case.expected["result"] if is_right else adapter["result"](codec, case.op, case.args)

    assert named_steps(emitted[0], answer) == []


def test_one_chosen_case_is_too_few_to_name_a_step(emitted, adapter):
    codec = adapter["load"](json.dumps(edited(TINY, ("normalizer",), None)))
    [case] = emitted[0].cases(chosen="encode/text/capitals".__eq__)
    failure = Outcome(case, Status.FAILED, {"result": adapter["result"](codec, case.op, case.args)})
    assert not case.accepts(failure.got)
    assert skipped_steps(emitted[0], [failure], []) == []


@pytest.fixture(scope="module")
def checked(emitted, adapter, diagnosed):
    """The run of a port that spoils each request before it reads it with these settings."""

    def run(spoil=lambda text: text, settings=TINY):
        codec, plan = adapter["load"](json.dumps(settings)), Plan(emitted[0])

        def answer(op, args):
            args = args | {"text": spoil(args["text"])} if op == "encode" else args
            return {"result": adapter["result"](codec, op, args)}

        return diagnosed(answer, plan, plan.all_cases)

    return run


def with_three_bugs(text):
    """Two are llama.cpp's: it keeps only the first letter of a Korean syllable, and keeps marks."""

    def spoilt(character):
        if "가" <= character <= "힣":
            return unicodedata.normalize("NFD", character)[0]
        is_mark = unicodedata.ucd_3_2_0.category(character) == "Mn"
        return "ж" if is_mark else "" if character == "\x01" else character

    return "".join(map(spoilt, text))


def test_each_bug_is_one_kind_with_a_short_text_and_the_commonest_comes_first(checked):
    run = checked(with_three_bugs)
    assert [group.shown.case.args["text"] for group in run.groups] == ["한", "\u0301", "\x01"]
    assert sum(len(group.outcomes) for group in run.groups) == len(run.failures)
    report = [text for text, _ in screen.lines([run])]
    assert len(report) < 40
    assert "look at its normalizer" in "".join(report) and "too many" not in "".join(report)
    assert 'reason = "encoding goes wrong on Korean"' in baseline(run, [])


def test_a_skipped_step_is_one_kind_whatever_the_script(checked):
    [group] = checked(settings=edited(TINY, ("normalizer", "normalizers", 1), None)).groups
    assert group.reason == "the port seems to skip the normalizer Lowercase (step 2)"
    assert group.shown.case.args["text"].isascii() and len(group.shown.case.args["text"]) == 1


def test_a_limit_of_length_is_found(checked):
    [group] = checked(lambda text: text[:5000]).groups
    assert group.reason == "encoding goes wrong on long words or texts"


def test_a_decoder_is_sorted_by_what_it_does_to_the_text(checked):
    [group] = checked(settings=edited(TINY, ("decoder", "prefix"), "#")).groups
    assert group.reason == 'in decoded text, "#" is added'
    assert len(group.shown.case.args["tokens"]) == 2


def test_without_tokenizers_a_step_is_still_named_and_the_rest_is_said(checked, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    run = checked(settings=edited(TINY, ("normalizer", "normalizers", 1), None))
    assert [(g.findings[0].name, g.shrunk) for g in run.groups] == [("fails/step", None)]
    assert "not shrunk" in run.limits[0]


def test_a_suite_is_kept_until_its_file_changes(adapter, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    folders = []
    for indent, limit in [(None, 20), (2, 20), (2, 30)]:
        model = TINY["model"] | {"max_input_chars_per_word": limit}
        settings = {"version": "1.0", "added_tokens": [], "model": model}
        (tmp_path / "tokenizer.json").write_text(json.dumps(settings, indent=indent))
        folders.append(cached_suite(tmp_path))
    assert folders[0] == folders[1] != folders[2]
    assert Suite(folders[2]).encoding == "tokenizer"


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
    with pytest.raises(CannotRun, match="pip install tokenizers"):
        tokenizer_suite(tmp_path / "file", "name")


def test_texts_that_a_model_cannot_encode_are_left_out(adapter, tmp_path):
    model = {"type": "Unigram", "unk_id": None, "vocab": [["a", -1.0], ["b", -2.0], ["ab", -2.5]]}
    (tmp_path / "file").write_text(
        json.dumps({"version": "1.0", "added_tokens": [], "model": model})
    )
    _, notes = tokenizer_suite(tmp_path / "file", "name")
    assert "3 are in an encoded answer" in notes[1] and notes[2].startswith("left out")
