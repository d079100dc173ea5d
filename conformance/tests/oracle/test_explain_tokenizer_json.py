"""`explain --tokenizer`, on a small tokenizer.json of each kind."""

import json

import pytest
from click.testing import CliRunner
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

from tokenwindow import Instructions, InvalidArgument, as_tokenizer, pack
from tokenwindow_conformance.commands.explain import explain
from tokenwindow_conformance.errors import CannotRun

TEXT = "ferryman é ferry"


def byte_level():
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    vocabulary = {token: at for at, token in enumerate([*alphabet, "Ġf"])}
    tokenizer = Tokenizer(models.BPE(vocabulary, [("Ġ", "f")]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


def word_piece():
    vocabulary = {"[UNK]": 0, "ferry": 1, "##man": 2, "é": 3}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def unigram():
    pieces = ["<unk>", "▁ferry", "man", "▁", "<0xC3>", "<0xA9>"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0, True))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return tokenizer


def facts(*arguments, stdin=TEXT):
    words = [*map(str, arguments), "--json"]
    return json.loads(CliRunner().invoke(explain, words, stdin, catch_exceptions=False).stdout)


@pytest.mark.parametrize(
    ("make", "columns"),
    [
        (byte_level, ["f|e|r|r|y|m|a|n", "·|\\xc3|\\xa9", "·f|e|r|r|y"]),
        (word_piece, ["ferry|##man", "é", "ferry"]),
        (unigram, ["▁ferry|man", "▁|<0xC3>|<0xA9>", "▁ferry"]),
    ],
)
def test_its_tokens_stand_beside_the_words(tmp_path, make, columns):
    path = tmp_path / "tokenizer.json"
    make().save(str(path))
    ids = make().encode(TEXT).ids
    alone = facts("--tokenizer", path, "--max-length", len(ids) - 1)
    assert (alone["rows"][0]["input"], alone["rows"][0]["target"]) == (ids[:-1], ids[1:])

    [passage] = facts("--encoding", "words", "--tokenizer", path)["tokenizers"]["passages"]
    theirs = [column["tokens"][1] for column in passage["columns"]]
    assert ["|".join(cell["piece"] for cell in cells) for cells in theirs] == columns
    assert "é" in (theirs[1][-1]["whole"] or theirs[1][-1]["piece"])


def test_a_file_packed_with_it_asks_for_it(tmp_path):
    path, text, packed = (tmp_path / name for name in ("tokenizer.json", "a.txt", "a.bin"))
    word_piece().save(str(path))
    text.write_text(TEXT, encoding="utf-8")
    pack([text], packed, as_tokenizer(path, end_of_text=0))
    with pytest.raises(CannotRun, match="--tokenizer"):
        facts(packed)
    [row] = facts(packed, "--tokenizer", path, "--max-length", 3)["rows"]
    assert row["input_pieces"] == ["ferry", "##man", "é"]


def test_entries_open_with_the_start_token_as_in_the_library(tmp_path):
    tokenizer, entry = word_piece(), {"instruction": "é", "output": "ferry"}
    tokenizer.post_processor = processors.TemplateProcessing("é $A", special_tokens=[("é", 3)])
    tokenizer.save(str(path := tmp_path / "tokenizer.json"))
    options = ("--as=instructions", "--mask-prompt", "--tokenizer", path, "--end-of-text=2")
    [row] = facts(*options, stdin=json.dumps(entry))["rows"]
    inputs, targets = Instructions([entry], as_tokenizer(path, 2), mask_prompt=True).batch([0])
    assert (row["input"], row["target"]) == (inputs[0].tolist(), targets[0].tolist())
    assert row["input"][0] == 3


def test_entries_need_a_token_to_pad_with(tmp_path):
    word_piece().save(str(path := tmp_path / "tokenizer.json"))
    arguments, entry = ("--as=instructions", "--tokenizer", path), '{"instruction":"","output":""}'
    with pytest.raises(InvalidArgument, match="--end-of-text"):
        facts(*arguments, stdin=entry)
    assert facts(*arguments, "--end-of-text", "ferry", stdin=entry)["pad_id"] == 1
