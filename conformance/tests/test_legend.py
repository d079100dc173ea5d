"""Naming and showing tokens. Hugging Face's vocabularies are in oracle/test_own_tokenizers.py."""

import numpy as np
import pytest

from tokenwindow import Vocabulary
from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.legend import Legend, chosen_legend, visible


def test_an_encoding_names_tokens_and_parts_of_characters():
    legend = Legend.of_encoding("gpt2")
    assert (legend.name_of(np.uint16(995)), legend.piece(995)) == (" world", "·world")
    assert (legend.piece(47249), legend.decode([47249, 222])) == ("\\xf0\\x9f\\x98", "😀")
    assert (legend.max_id, legend.end_of_text) == (50256, 50256)


@pytest.mark.parametrize("value", [-100, 50257, 2**70, True, 1.0, "1", None, [1]])
def test_what_is_no_token_has_no_name(value):
    legend = Legend.of_encoding("gpt2")
    assert (legend.name_of(value), legend.decode([64, value])) == (None, f"a<{value}?>")


def test_an_encoding_that_is_not_here_names_nothing(monkeypatch, tmp_path):
    monkeypatch.setenv("TOKENWINDOW_DATA", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    absent, foreign = Legend.of_encoding("cl100k_base"), Legend.of_encoding("llama")
    assert (bool(absent), absent.end_of_text, absent.piece(1)) == (False, 100257, "<1?>")
    assert "fetch" in absent.why_unknown
    assert not foreign and "--tokenizer" in foreign.why_unknown


def test_tables_functions_and_objects_name_tokens():
    vocabulary = Vocabulary({"<bos>": 0, "<eos>": 1, "A": 7})
    legends = [Legend.of_names({7: "A"}), Legend.of_names(vocabulary.name_of)]
    for legend in [*legends, Legend.of_tokenizer(vocabulary)]:
        assert legend.decode([7, 8]) == "A<8?>"


def test_the_options_of_a_command_choose_one():
    assert [chosen_legend("gpt2", None, end).end_of_text for end in ("\n", "13")] == [198, 13]
    with pytest.raises(CannotRun, match="not both"):
        chosen_legend("gpt2", "tokenizer.json")


def test_visible_text_is_one_line_that_a_terminal_does_not_obey():
    assert visible("a b\n\x1b[2J") == "a·b↵\\x1b[2J"
    assert visible("a b\t", spaces=False) == "a b→"
