"""The laws on windows, documents and instructions. Each mistake has a sound twin."""

import numpy as np
import pytest

from tokenwindow import Instructions, Loader, Windows, format_entry
from tokenwindow_conformance import audit_pipeline

END = 50256


def pairs(tokens, length=16, stride=16, shift=1):
    starts = range(0, len(tokens) - length - 1, stride)
    rows = [(tokens[s : s + length], tokens[s + shift : s + shift + length]) for s in starts]
    return [{"input_ids": inputs, "targets": targets} for inputs, targets in rows]


@pytest.fixture
def stream(gpt2, texts):
    return gpt2.encode("<|endoftext|>".join(texts(30)))


@pytest.fixture
def documents(gpt2, texts):
    return [gpt2.encode(text) for text in texts(24)]


@pytest.mark.parametrize("tokenizer", ["gpt2", None])
@pytest.mark.parametrize(("length", "stride"), [(1, 1), (4, 4), (16, 16), (16, 3), (64, 64)])
def test_windows_are_sound(stream, tokenizer, length, stride):
    loader = Loader(Windows(stream, length, stride), batch_size=4, shuffle=True, drop_last=True)
    assert audit_pipeline(loader, tokenizer=tokenizer, source=stream).faults == []


@pytest.mark.parametrize(
    ("key", "shift", "option", "model_shifts"),
    [("targets", 0, "--model-shifts", True), ("labels", 1, "--no-model-shifts", False)],
)
def test_a_shift_is_never_guessed(audited, stream, key, shift, option, model_shifts):
    batches = [{"input_ids": b["input_ids"], key: b["targets"]} for b in pairs(stream, shift=shift)]
    [fault] = audited(batches).faults
    assert (fault.kind, option in fault.fix) == ("shift", True)
    assert audited(batches, model_shifts=model_shifts).faults == []


def test_rolled_targets(faults, stream):
    rolled = [b | {"targets": np.roll(b["input_ids"], -1).tolist()} for b in pairs(stream)]
    assert faults(rolled) == ["shift"]


def test_one_wrong_target_is_enough(audited, stream):
    batches = pairs(stream)
    batches[7]["targets"][3] += 1
    [fault] = audited(batches).faults
    assert (fault.count, fault.places[0].step, fault.places[0].column) == (1, 7, 3)


def test_inputs_alone_claim_nothing_of_targets(audited, stream):
    report = audited([{"input_ids": b["input_ids"]} for b in pairs(stream)], tokenizer="gpt2")
    assert report.ok and "only input_ids" in report.not_checked[0]


@pytest.mark.parametrize("token", [50257, -100])
def test_outside_the_vocabulary(faults, stream, token):
    stream[0] = token
    assert faults(pairs(stream), tokenizer="gpt2") == ["outside-vocabulary"]


@pytest.mark.parametrize("pad", [END, 0])
@pytest.mark.parametrize("mask", [True, False])
@pytest.mark.parametrize("side", ["left", "right"])
def test_padded_documents(faults, padded, documents, side, mask, pad):
    def found(rows, **options):
        return faults(padded(rows, pad, side, mask, **options), tokenizer="gpt2")

    ended = [[*ids, END] for ids in documents]
    assert found([(ids, ids) for ids in ended]) == []
    assert found([(ids, ids) for ids in ended], length=24) == []
    assert found([([END, *ids], [END, *ids]) for ids in ended]) == []
    assert found([(ids, ids) for ids in documents]) == ["end-not-scored"]
    assert found([(ids, [*ids[:-1], -100]) for ids in ended]) == ["end-not-scored"]
    assert found([(ids, ids) for ids in ended], pad_label=pad) == ["padding-scored"]


def test_an_attention_mask_made_by_value_hides_no_scored_end(faults, padded, documents):
    batches = padded([([*ids, END], [*ids, END]) for ids in documents], END)
    for batch in batches:
        batch["attention_mask"] = (np.array(batch["input_ids"]) != END).astype(int).tolist()
    assert faults(batches, tokenizer="gpt2") == faults(batches) == []


def test_separators_masked_in_windows(faults, stream):
    masked = [
        b | {"targets": [-100 if t == END else t for t in b["targets"]]} for b in pairs(stream)
    ]
    assert faults(masked, tokenizer="gpt2") == ["end-not-scored"]


def test_the_padded_tail_of_one_text_needs_no_end(audited, padded, gpt2, texts):
    ids = gpt2.encode(" ".join(texts(12)))[:230]
    rows = [(ids[s : s + 32], ids[s : s + 32]) for s in range(0, len(ids), 32)]
    for mask in (True, False):
        assert audited(padded(rows, END, mask=mask), tokenizer="gpt2").findings == []


def test_a_doubled_start_that_is_also_the_end(faults, padded, documents):
    rows = [([END, END, *ids, END],) * 2 for ids in documents]
    for mask in (True, False):
        assert faults(padded(rows, END, mask=mask), tokenizer="gpt2") == ["doubled-start"]


def test_fillers_and_rows_that_score_nothing(audited, stream):
    batches = [batch | {"rank": at % 2} for at, batch in enumerate(pairs(stream)[:10])]
    batches[9]["targets"] = [-100] * 16
    assert [(f.kind, f.severity) for f in audited(batches).findings] == [("nothing-scored", "note")]
    batches[3]["targets"] = [-100] * 16
    assert [f.kind for f in audited(batches).faults] == ["nothing-scored"]


@pytest.mark.parametrize("length", [4, 16, 64])
def test_leak_of_windows(faults, stream, length):
    training = pairs(stream[:500], length, length)
    assert faults(training, pairs(stream[500:], length, length)) == []
    assert faults(training, pairs(stream[303:500], length, length)) == ["leak"]


def test_overlapping_windows_split_at_random(faults, stream):
    windows = pairs(stream, 64, 32)
    assert faults([w for at, w in enumerate(windows) if at % 5], windows[::5]) == ["leak"]


@pytest.fixture
def entries(texts):
    said = iter(texts(72, 4, 12))
    return [
        {"instruction": next(said), "input": next(said) if n % 2 else "", "output": next(said)}
        for n in range(24)
    ]


@pytest.mark.parametrize("template", ["book", "alpaca"])
@pytest.mark.parametrize("mask_prompt", [False, True])
def test_instructions_are_sound(gpt2, entries, template, mask_prompt):
    data = Instructions(entries, gpt2, template=template, mask_prompt=mask_prompt)
    scored = "assistant" if mask_prompt else "all"
    report = audit_pipeline(Loader(data, 4), tokenizer=gpt2, source=entries, scored=scored)
    assert report.faults == []
    assert report.account.shares["seen once"] == sum(report.account.shares.values())


@pytest.mark.parametrize("heading", ["### Response:\n", "Reply >> "])
def test_a_prompt_counted_too_long(faults, padded, gpt2, entries, heading):
    def rows(extra):
        for entry in entries:
            text = format_entry(entry).replace("### Response:\n", heading)
            ids = [*gpt2.encode(text), END]
            masked = len(gpt2.encode(text.removesuffix(entry["output"]).rstrip())) + extra
            yield ids, [-100] * masked + ids[masked:]

    for extra, kinds in ((0, []), (3, ["mask"])):
        assert faults(padded(list(rows(extra)), END), tokenizer=gpt2, source=entries) == kinds


def test_a_short_answer_that_a_long_prompt_covers_has_that_cause(audited, padded, gpt2, entries):
    texts = (format_entry(entry | {"output": "Yes"}) for entry in entries)
    rows = [([*ids, END], [-100] * len(ids) + [END]) for ids in map(gpt2.encode, texts)]
    [fault] = audited(padded(rows, END), tokenizer=gpt2).faults
    assert fault.cause.startswith("the prompt's length was counted too long")


def test_a_dropped_input(faults, padded, gpt2, entries):
    rows = [([*gpt2.encode(format_entry(e | {"input": ""})), END],) * 2 for e in entries]
    assert faults(padded(rows, END), tokenizer=gpt2, source=entries) == ["altered"]
