"""An entry's text stays text, its mask is never lost, and no row scores nothing in silence."""

import json
import pickle

import numpy as np
import pytest

import tokenwindow as tw

DOLLY = {"instruction": "Name it.", "context": "It sails.", "response": "Wren", "category": "qa"}
SHORT = {"instruction": "Name it.", "output": "Wren"}
LONG = {"instruction": "Name it, " * 10, "output": "Wren"}


def saved(folder, *entries):
    (folder / "data.jsonl").write_text("\n".join(map(json.dumps, entries)))
    return folder / "data.jsonl"


@pytest.mark.parametrize(
    ("entry", "keys", "named"),
    [
        (DOLLY, {"input": "contxt", "output": "response"}, '"contxt".*"context"'),
        (DOLLY, {"output": "response"}, '"context"'),
        (DOLLY, None, '"output" is missing.*"response"'),
        (SHORT | {"Input": "a"}, None, '"Input"'),
        (SHORT | {"input": "", "inputs ": "a"}, None, '"inputs "'),
        (SHORT | {"Passage": "a"}, {"input": "passage"}, '"Passage"'),
        (SHORT | {"passage": "a"}, {"input": "pasage"}, '"pasage".*"passage"'),
    ],
)
def test_a_key_that_would_drop_the_inputs_is_named(tmp_path, entry, keys, named):
    with pytest.raises(tw.InvalidArgument, match=named):
        tw.read_entries(saved(tmp_path, entry), keys)


def test_other_keys_are_ignored(tmp_path):
    path = saved(tmp_path, SHORT | {"id": "a", "context": ""}, SHORT | {"input": "b", "Input": "c"})
    assert [entry["input"] for entry in tw.read_entries(path)] == ["", "b"]
    [entry] = tw.read_entries(saved(tmp_path, DOLLY), {"output": "response"}, check_keys=False)
    assert entry["input"] == ""


def test_entries_that_come_from_no_file_are_checked_too():
    with pytest.raises(tw.InvalidArgument, match=r'entry 2.*"Input"'):
        tw.Instructions([SHORT, SHORT | {"Input": "a"}], "gpt2")


@pytest.mark.parametrize("field", ["instruction", "input", "output"])
def test_a_marker_is_refused_until_the_caller_says_what_it_is(field):
    entries = [SHORT, SHORT | {field: "a<|endoftext|>"}]
    with pytest.raises(tw.SpecialToken, match=r"entry 2.*ordinary"):
        tw.Instructions(entries, "gpt2")
    for special, ends in (("allow", 1), ("ordinary", 0)):
        ids = tw.Instructions(entries, "gpt2", special=special)[1]
        assert (ids.count(50256), tw.Tokenizer().decode(ids)) == (ends, tw.format_entry(entries[1]))


def test_an_entry_with_nothing_to_score_is_refused_kept_or_dropped():
    def scored(max_length, **options):
        dataset = tw.Instructions([SHORT, LONG], "gpt2", max_length, mask_prompt=True, **options)
        [(_, targets)] = tw.Loader(dataset, 2)
        return (targets != -100).sum(axis=1).tolist()

    prompt = len(tw.Tokenizer().encode(tw.format_entry(LONG | {"output": "W"}))) - 1
    assert scored(prompt) == [3, 1]
    with pytest.raises(tw.InvalidArgument, match=r"1 of 2 entries.*first is entry 2"):
        scored(prompt - 1)
    assert scored(prompt - 1, unscored="keep") == [3, 0]
    assert scored(prompt - 1, unscored="drop") == [3]
    with pytest.raises(tw.TooShort):
        scored(4, unscored="drop")


def test_collating_does_not_cut_a_whole_response_off_either():
    dataset = tw.Instructions([SHORT, LONG], "gpt2", mask_prompt=True)
    prompt = len(dataset[1]) - 2
    for items in (list(dataset), dataset.__getitems__([0, 1])):
        assert (tw.collate(items, max_length=prompt)[1] != -100).sum(axis=1).tolist() == [3, 1]
        with pytest.raises(tw.InvalidArgument, match=r"items\[1\] would score nothing"):
            tw.collate(items, max_length=prompt - 1)


def test_an_item_keeps_its_datasets_mask_length_and_end():
    tokenizer = tw.as_tokenizer("gpt2", end_of_text=7)
    dataset = tw.Instructions([SHORT, LONG], tokenizer, 50, -1, mask_prompt=True, unscored="keep")
    inputs, targets = tw.collate(pickle.loads(pickle.dumps(list(dataset))))
    assert np.array_equal((inputs, targets), dataset.batch([0, 1]))
    assert (inputs.shape, inputs[0, -1]) == ((2, 50), 7)
    assert targets[targets != -1].tolist() == [*tokenizer.encode("Wren"), 7]


def test_start_tokens_open_the_entry_and_leave_the_mask_where_it_was():
    plain, opened = (
        tw.Instructions([SHORT], "gpt2", mask_prompt=True, start_tokens=start).batch([0])
        for start in (None, [5])
    )
    assert opened[0][0].tolist() == [5, *plain[0][0]]
    assert opened[1][0].tolist() == [-100, *plain[1][0]]
