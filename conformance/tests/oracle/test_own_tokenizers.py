"""Hugging Face's tokenizers in our library and command. It runs on tokenizers 0.23 and 1.0."""

import json
import pickle

import pytest
import tokenizers
from click.testing import CliRunner

import tokenwindow as tw
from tokenwindow_conformance.commands.pack import pack
from tokenwindow_conformance.legend import Legend

WORDS = {"?": 0, "<s>": 1, "</s>": 2, "a": 3, "b": 4, "far": 70_000}
FLAGS = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False) | {"special": True}
# Each of the last three settings would change a document's IDs if it were obeyed.
TOKENIZER = {
    "version": "1.0",
    "model": {"type": "WordLevel", "vocab": WORDS, "unk_token": "?"},
    "pre_tokenizer": {"type": "Whitespace"},
    "added_tokens": [{"id": WORDS[name], "content": name, **FLAGS} for name in ("<s>", "</s>")],
    "post_processor": {"type": "BertProcessing", "sep": ["</s>", 2], "cls": ["<s>", 1]},
    "truncation": {"direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0},
    "padding": {
        "strategy": {"Fixed": 4},
        "direction": "Right",
        "pad_to_multiple_of": None,
        "pad_id": 0,
        "pad_type_id": 0,
        "pad_token": "?",
    },
}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "tokenizer.json").write_text(json.dumps(TOKENIZER))
    return tmp_path / "tokenizer.json"


def from_tokenizers(path):
    return tokenizers.Tokenizer.from_file(str(path))


def compiled(path):
    loaded = from_tokenizers(path)
    return loaded.compile() if hasattr(loaded, "compile") else loaded


def from_transformers(path):
    from transformers import PreTrainedTokenizerFast

    return PreTrainedTokenizerFast(tokenizer_file=str(path), eos_token="</s>")


@pytest.mark.parametrize("load", [str, from_tokenizers, compiled, from_transformers])
def test_a_document_gets_all_its_ids_and_no_others(path, load):
    tokenizer = pickle.loads(pickle.dumps(tw.as_tokenizer(load(path))))
    file = tw.pack_documents(["a b a b a far", "b"], path.with_name("t.bin"), tokenizer)
    assert (file.width, file[:].tolist()) == (4, [3, 4, 3, 4, 3, 70_000, 2, 4])
    assert [tokenizer.name_of(token) for token in (2, 3, 5, -1)] == ["</s>", "a", None, None]
    assert tokenizer.encode("a<s>", "ordinary") == [3, 0, 0, 0]
    assert (tokenizer.encode("a<s>", "allow"), tokenizer.encode("a</s>")) == ([3, 1], [3, 2])
    assert tokenizer.start_tokens == [1]
    for text, mode in [("a<s>", None), ("a</s>", "reject")]:
        with pytest.raises(tw.SpecialToken):
            tokenizer.encode(text, mode)


def test_a_marker_that_is_an_ordinary_token_too_is_not_passed_off_as_text(path):
    """As in T5."""
    vocab = [["?", 0.0], ["<s>", 0.0], ["</s>", 0.0], ["a", -1.0]]
    model = {"type": "Unigram", "unk_id": 0, "vocab": vocab}
    path.write_text(json.dumps(TOKENIZER | {"model": model, "pre_tokenizer": None}))
    assert tw.as_tokenizer(path).encode("aa", "ordinary") == [3, 3]
    with pytest.raises(tw.SpecialToken, match=r"document 1.*cannot encode </s> as plain text"):
        tw.pack_documents(["a</s>a"], path.with_name("t.bin"), path, special="ordinary")


BYTE_LEVEL = {"type": "ByteLevel"} | dict.fromkeys(
    ["add_prefix_space", "trim_offsets", "use_regex"], False
)
SPACES = {"type": "Replace", "pattern": {"String": "▁"}, "content": " "}
WITH_BYTES = {"type": "Sequence", "decoders": [SPACES, {"type": "ByteFallback"}]}


@pytest.mark.parametrize(
    ("decoder", "names", "text", "pieces"),
    [
        (BYTE_LEVEL, ["Ġ", "Ã", "©"], " é", ["·", "\\xc3", "\\xa9"]),
        (WITH_BYTES, ["▁b", "<0xC3>", "<0xA9>"], " bé", ["▁b", "<0xC3>", "<0xA9>"]),
        (
            {"type": "WordPiece", "prefix": "##", "cleanup": False},
            ["b", "##ing", "c"],
            " bing c",
            ["b", "##ing", "c"],
        ),
    ],
)
def test_a_legend_gives_each_token_its_share_of_the_text(path, decoder, names, text, pieces):
    vocab = {name: token for token, name in enumerate(["?", "<s>", "</s>", "a", *names])}
    model = TOKENIZER["model"] | {"vocab": vocab}
    path.write_text(json.dumps(TOKENIZER | {"model": model, "decoder": decoder}))
    legend = Legend.of_tokenizer(path)
    assert legend.decode([4, 5, 6, 2]) == f"{text}</s>"
    assert [legend.piece(token) for token in (4, 5, 6)] == pieces


def test_the_callers_tokenizer_keeps_its_settings(path):
    theirs = compiled(path)
    tw.as_tokenizer(theirs).encode("a")
    assert list(theirs.encode("a b a b a").ids) == [1, 3, 4, 2]


@pytest.mark.parametrize(
    ("configured", "given", "expected"),
    [
        (None, None, 2),
        ("<s>", None, 1),
        ({"content": "b"}, None, 4),
        ("<s>", "a", 3),
        (None, "0", 0),
    ],
)
def test_the_command_finds_the_end_of_text(path, monkeypatch, configured, given, expected):
    monkeypatch.chdir(path.parent)
    path.with_name("tokenizer_config.json").write_text(json.dumps({"eos_token": configured}))
    line = ["-", "-o", "t.bin", "--tokenizer", path.name, "--separator", "after"]
    done = CliRunner().invoke(pack, line + ["--end-of-text", given] * bool(given), input="b")
    assert f"ID {expected}" in done.stdout
    assert tw.TokenFile("t.bin")[:].tolist() == [4, expected]


def test_an_unknown_token_is_no_end_of_text(path):
    with pytest.raises(tw.InvalidArgument, match="not one token"):
        tw.as_tokenizer(path, end_of_text="eos")


PANICS = TOKENIZER | {"normalizer": {"type": "Precompiled", "precompiled_charsmap": "AAAA"}}


@pytest.mark.parametrize(
    "content", ["", "{}", "[1]", json.dumps(PANICS), '{"model": {"type": "Other"}}']
)
def test_a_file_that_is_no_tokenizer_gets_one_line(path, content):
    path.write_text(content)
    with pytest.raises(
        tw.InvalidArgument, match=r"^\S+ is not a Hugging Face tokenizer.json: .+\Z"
    ):
        tw.as_tokenizer(path)
