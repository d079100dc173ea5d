"""Tracing rows to their source."""

import json
import random

import numpy as np
import pytest

from tokenwindow_conformance import audit_pipeline
from tokenwindow_conformance.audit.needles import Haystack, Needles
from tokenwindow_conformance.audit.source import stream
from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.recordings.writing import Writer, new_recording

END = 50256


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(stream, "CHUNK", 300)


def windows(tokens, length=32, stride=32, rows=4):
    blocks = [tokens[s : s + length + 1] for s in range(0, len(tokens) - length, stride)]
    groups = [blocks[at : at + rows] for at in range(0, len(blocks), rows)]
    return [{"input_ids": [b[:-1] for b in g], "targets": [b[1:] for b in g]} for g in groups]


@pytest.fixture(params=["lines", "array", "strings", "IDs", "text file", "token file"])
def corpus(request, tmp_path, texts, gpt2):
    """Sixty documents, and a source that holds them."""
    documents, path = texts(60), tmp_path / "source"
    if request.param == "strings":
        return documents, documents
    if request.param == "IDs":
        return documents, list(map(gpt2.encode, documents))
    if request.param == "token file":
        path = path.with_suffix(".bin")
        np.array(gpt2.encode("<|endoftext|>".join([*documents, ""])), "<u2").tofile(path)
    else:
        records = [{"id": 1, "Text": text} for text in documents]
        content = {
            "lines": "\r\n\r\n".join(map(json.dumps, records)),
            "array": json.dumps(records, indent=1),
            "text file": "<|endoftext|>".join(documents),
        }
        path.write_bytes(content[request.param].encode("utf-8-sig"))
    return documents, path


@pytest.mark.parametrize("order", ["kept", "shuffled"])
def test_packed_documents(audited, gpt2, corpus, order):
    documents, source = corpus
    if order == "shuffled":
        documents = random.Random(1).sample(documents, len(documents))

    def kinds(documents, separator=(END,)):
        tokens = [token for text in documents for token in (*gpt2.encode(text), *separator)]
        return [f.kind for f in audited(windows(tokens), tokenizer="gpt2", source=source).faults]

    assert kinds(documents) == []
    assert kinds(documents, separator=()) == ["boundary"]
    assert kinds(documents[:40]) == ["lost"]
    assert kinds([text.replace("ferry", "boat") for text in documents]) == ["altered"]


@pytest.mark.parametrize("step", [1, -1], ids=["in order", "reordered"])
def test_the_example_of_a_boundary_is_where_two_documents_meet(audited, gpt2, texts, step):
    first, *rest = map(gpt2.encode, texts(60, 12, 20)[::step])
    tokens = [*first, *(token for ids in rest for token in ids)]
    [fault] = audited(windows(tokens), tokenizer=gpt2, source=texts(60, 12, 20)).faults
    assert (fault.kind, fault.places[0].column) == ("boundary", len(first))


def test_one_document_a_row(audited, padded, gpt2, corpus):
    documents, source = corpus
    rows = [([*gpt2.encode(text), END],) * 2 for text in documents]

    def report(rows, **options):
        return audited(padded(rows, END, **options), tokenizer="gpt2", source=source)

    assert report(rows).findings == []
    for truncated in (report(rows, length=20), report([(ids[-20:],) * 2 for ids, _ in rows])):
        assert truncated.faults == [] and truncated.account.shares["cut off"] > 0
    [fault] = report(rows[:20] + rows[30:]).faults
    assert "10 of 60 documents" in fault.summary
    assert any(text[:20] in fault.details[0] for text in documents[20:30])


def test_blank_lines_between_documents_are_a_choice(audited, gpt2, texts):
    report = audited(windows(gpt2.encode("\n\n".join(texts(60)))), tokenizer=gpt2, source=texts(60))
    assert report.faults == [] and "boundary" in [note.kind for note in report.findings]


@pytest.fixture
def story(tmp_path, texts):
    lines = [text + "\n" * (1 + at % 2) for at, text in enumerate(texts(60))]
    (tmp_path / "story.txt").write_bytes("".join(lines).replace("\n", "\r\n").encode())
    return lines, {"tokenizer": "gpt2", "source": tmp_path / "story.txt"}


def test_text_may_be_encoded_line_by_line_but_keeps_its_line_ends(audited, gpt2, story):
    lines, options = story
    assert audited(windows([t for x in lines for t in gpt2.encode(x)]), **options).faults == []
    report = audited(windows([t for x in lines for t in gpt2.encode(x.strip())]), **options)
    assert [fault.kind for fault in report.faults] == ["altered"]
    assert "↵" in report.origins[report.faults[0].places[0]].source_has


def test_a_bad_row_is_traced_to_its_line(audited, gpt2, story):
    lines, options = story
    batches = windows(gpt2.encode("".join(lines)))
    batches[9]["targets"][2][5] = -100
    batches[9]["targets"][3] = [-100] * 32
    [example] = audited(batches, **options).as_json()["findings"][0]["examples"]
    before = gpt2.decode(gpt2.encode("".join(lines))[: 39 * 32])
    assert example["source"].endswith(f"story.txt, line {before.count(chr(10)) + 1}")


def test_what_an_epoch_may_leave_out(audited, gpt2, story):
    lines, options = story
    tokens = gpt2.encode("".join(lines))

    def kinds(*arguments):
        return [fault.kind for fault in audited(*arguments, **options).faults]

    split = len(tokens) * 7 // 10
    assert kinds(windows(tokens)[:-1]) == []
    assert kinds(windows(tokens[:split]), windows(tokens[split:])) == []
    assert kinds(windows(tokens[:split])) == ["lost"]
    assert kinds(windows(tokens, stride=40)) == ["lost"]
    dice = random.Random(0)
    drawn = [windows(tokens[dice.randrange(len(tokens) - 33) :], rows=1)[0] for _ in range(48)]
    assert kinds(drawn) == []
    assert audited(windows(tokens, stride=16), **options).account.shares["seen again"] > 0


def test_a_long_stride_is_not_taken_for_validation_that_did_not_run(gpt2, story, tmp_path):
    lines, options = story
    tokens, folder = gpt2.encode("".join(lines)), tmp_path / "recording"
    with new_recording(folder, "a command"):
        writer = Writer(folder)
        for batch in windows(tokens[-100:]):
            writer.batch(batch, "validation", loss_seen=True)
        for batch in windows(tokens[:-100], stride=40):
            writer.batch(batch, loss_seen=True)
        writer.facts(whole_epoch=0)
    [fault] = audit_pipeline(folder, **options).faults
    assert fault.cause == "the stride is longer than the window"


def test_part_of_an_epoch_claims_nothing_lost(audited, gpt2, story):
    lines, options = story
    report = audited(windows(gpt2.encode("".join(lines))), steps=5, **options)
    assert report.ok and "lost text (no whole epoch was recorded)" in report.not_checked
    assert report.account.shares["cut off"] == 0 < report.account.shares["never seen"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"body": "a"}', "line 1 needs `text`.*its keys are body"),
        ('{"text": "a"}\n{"text": 7}', "line 2 is no text"),
        ('{"messages": [{"role": "user", "content": "a"}]}', "has a chat template"),
        ("", "the source is empty"),
    ],
)
def test_a_source_that_cannot_be_used(audited, tmp_path, content, words):
    (tmp_path / "source.jsonl").write_text(content)
    with pytest.raises(CannotRun, match=words):
        audited(windows(list(range(99))), tokenizer="gpt2", source=tmp_path / "source.jsonl")


@pytest.mark.parametrize("seed", range(5))
def test_needles_find_what_a_plain_search_finds(seed):
    dice = np.random.default_rng(seed)
    symbols = dice.integers(0, 3, 3000)
    places = zip(
        dice.integers(0, 2900, 30), dice.integers(1, 1500, 30) // (1 + seed**4), strict=True
    )
    sought = [symbols[start : start + 1 + size] for start, size in places] + [np.full(40, 7)]
    needles = Needles()
    for each in sought:
        needles.add(each)
    needles.seal()
    starts, found = needles.find(Haystack(symbols))
    for each, needle in zip(sought, needles.needle_of, strict=True):
        views = np.lib.stride_tricks.sliding_window_view(symbols, len(each))
        assert starts[found == needle].tolist() == (views == each).all(1).nonzero()[0].tolist()


def test_validation_need_not_be_in_the_source(audited, gpt2, story, texts):
    lines, options = story
    other = windows(gpt2.encode(" ".join(texts(20, seed=5))))
    report = audited(windows(gpt2.encode("".join(lines))), other, **options)
    assert report.ok and any("outside training" in gap for gap in report.not_checked)
