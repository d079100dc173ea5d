import gc
import json
import stat
import tempfile

import numpy as np
import pytest

from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.recordings import json_lines
from tokenwindow_conformance.recordings.reading import batch_fields, open_recording
from tokenwindow_conformance.recordings.writing import Writer, new_recording

ROW = '{"input_ids": [1, 2], "labels": [-100, 2]}\n'


def listed(fields):
    return {key: value.tolist() for key, value in fields.items()}


def rows(recording):
    return [(b.rank, b.split, b.step, b.epoch, listed(b.fields)) for b in recording.batches()]


def record(folder, *batches):
    with new_recording(folder, "run"):
        for batch in batches:
            Writer(folder).batch(batch)


@pytest.mark.parametrize("kind", [list, tuple, np.array, lambda row: np.array(row, np.uint32)])
def test_a_pair_of_rows_is_inputs_and_targets(kind):
    fields = batch_fields((kind([1, 70_000]), kind([70_000, 3])))
    assert listed(fields) == {"input_ids": [[1, 70_000]], "targets": [[70_000, 3]]}
    assert fields["input_ids"].dtype == np.int64


def test_every_key_is_kept():
    batch = {
        "text": ["a", "b"],
        "input_ids": [np.array([1, 2]), np.array([3, 2**40])],
        "position_ids": [0, 1],
        "loss_mask": [[0.0, 0.5], [True, False]],
        "attention_mask": np.ones((2, 1, 1, 1), bool),
        "weight": [0.25, 1],
        "labels": None,
    }
    assert listed(batch_fields(batch)) == {
        "input_ids": [[1, 2], [3, 2**40]],
        "position_ids": [[0, 1], [0, 1]],
        "loss_mask": [[0, 1], [1, 0]],
        "attention_mask_4d": [[[[1]]], [[[1]]]],
        "text": '["a", "b"]',
        "weight": [0.25, 1.0],
    }


def test_a_folder_gives_back_its_batches_and_facts(tmp_path):
    folder = tmp_path / "run"
    with new_recording(folder, "train.py"):
        first, second = Writer(folder, 0), Writer(folder, 1)
        second.batch(([5], [6]), epoch=1)
        first.batch(([1], [2]), "validation", loss_seen=True)
        first.batch(([3], [4]))
        first.facts(whole_epoch=0, embedding_size=9, not_checked="this")
        first.facts(whole_epoch=1)
        second.facts(whole_epoch=0, finished=True, not_checked="this")
    recording = open_recording([folder])
    assert rows(recording) == [
        (0, "validation", 0, 0, {"input_ids": [[1]], "targets": [[2]]}),
        (0, "train", 0, 0, {"input_ids": [[3]], "targets": [[4]]}),
        (1, "train", 0, 1, {"input_ids": [[5]], "targets": [[6]]}),
    ]
    assert [batch.loss_seen for batch in recording.batches()] == [True, False, False]
    assert (recording.name, recording.ranks, recording.embedding_size) == ("train.py", 2, 9)
    assert (recording.whole_epochs, recording.finished_ranks) == ({0}, {1})
    assert recording.not_checked == ["this"]
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [folder, first.path])


def test_a_killed_recording_keeps_its_whole_batches(tmp_path):
    with new_recording(tmp_path, "run"):
        writer = Writer(tmp_path)
        writer.batch(([1], [2]))
        whole = writer.path.stat().st_size
        writer.batch(([3], [4]))
        data = writer.path.read_bytes()
        for size in range(whole, len(data)):
            writer.path.write_bytes(data[:size])
            recording = open_recording(tmp_path)
            assert len(rows(recording)) == 1
            assert "killed" in recording.not_checked[0]


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("rank-0.batches", lambda data: data[:-1], "cut short"),
        ("rank-0.batches", lambda data: data.replace(b"int8", b"intX"), "damaged at byte 0"),
        ("recording.json", lambda data: data.replace(b'"version": 1', b'"version": 2'), "version"),
        ("recording.json", lambda data: data[:9], "not a recording"),
    ],
)
def test_a_damaged_folder_is_refused(tmp_path, name, change, cause):
    record(tmp_path, ([1], [2]))
    (tmp_path / name).write_bytes(change((tmp_path / name).read_bytes()))
    with pytest.raises(CannotRun, match=cause):
        open_recording(tmp_path)


def test_only_a_recording_is_replaced_and_only_by_a_good_one(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(CannotRun, match="is not a recording"):
        record(tmp_path, ([1], [2]))
    folder = tmp_path / "run"
    record(folder, ([1], [2]), ([1], [2]))
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(CannotRun, match="this is a str"):
        record(folder, ([3], [4]), "no batch")
    assert len(rows(open_recording(folder))) == 2
    record(folder, ([3], [4]))
    assert len(rows(open_recording(folder))) == 1
    assert (folder / "notes.txt").read_text() == "mine"


def test_json_lines_are_read_as_people_save_them(tmp_path, monkeypatch):
    lines = [
        {"input_ids": [[1, 2], [3, 4]], "rank": 1, "loss_mask": [[True, False], [1, 1]]},
        {"input_ids": [5], "split": "Val", "note": "extra"},
        {"input_ids": [6], "rank": 1, "epoch": 1, "labels": None},
    ]
    file = tmp_path / "run.jsonl"
    file.write_bytes(("\ufeff" + "\r\n\r\n".join(map(json.dumps, lines))).encode())
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    recording = open_recording([file])
    gc.collect()
    assert rows(recording) == [
        (0, "validation", 0, 0, {"input_ids": [[5]]}),
        (1, "train", 0, 0, {"input_ids": [[1, 2], [3, 4]], "loss_mask": [[1, 0], [1, 1]]}),
        (1, "train", 1, 1, {"input_ids": [[6]]}),
    ]
    assert (recording.whole_epochs, recording.finished_ranks) == ({0, 1}, {0, 1})
    del recording
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"input_ids": [1, 2', "it is cut short"),
        ("[", "it is a JSON array"),
        ("12", "it is not an object"),
        ("one, two\n", "it is not JSON"),
        ('{"tokens": [1]}', "it has no input_ids"),
        ('{"input_ids": [[1, 2], [3]]}', "input_ids is ragged"),
        ('{"input_ids": [1, 2], "labels": [1]}', "labels is 1 x 1, but input_ids is 1 x 2"),
        ('{"input_ids": ["1"]}', "input_ids holds '1'"),
        ('{"input_ids": [1, 2.5]}', "input_ids holds 2.5"),
        ('{"input_ids": [true]}', "input_ids holds True"),
        ('{"input_ids": [1], "loss_mask": [NaN]}', "loss_mask holds nan"),
        ('{"input_ids": [99999999999999999999]}', "input_ids holds a number that does not fit"),
        ('{"input_ids": 1}', "input_ids is one number"),
        ('{"input_ids": [[[1]]]}', "input_ids has 3 dimensions"),
        ('{"input_ids": [1], "rank": -1}', "rank is -1"),
        ('{"input_ids": [1], "split": "other"}', "split is 'other'"),
        (json.dumps({"input_ids": [1] * 99}), "it is past the limit"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, monkeypatch, line, cause):
    monkeypatch.setattr(json_lines, "MOST_LINE_CHARACTERS", 200)
    (tmp_path / "run.jsonl").write_text(ROW + "\n" + line)
    with pytest.raises(CannotRun, match=f"run.jsonl, line 3: {cause}"):
        open_recording(tmp_path / "run.jsonl")


@pytest.mark.parametrize("text", ["", "\n", '{"input_ids": []}\n'])
def test_an_empty_recording_is_refused(tmp_path, text):
    (tmp_path / "run.jsonl").write_text(text)
    with pytest.raises(CannotRun, match="is empty"):
        open_recording(tmp_path / "run.jsonl")
