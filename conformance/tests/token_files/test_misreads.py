"""In both libraries, a file of another tool's opens with the right IDs or is refused by name.

oracle/test_foreign_files.py does the same with files from PyTorch, Arrow and safetensors.
"""

import bz2
import gzip
import io
import json
import lzma
import pickle
import struct
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import tokenwindow as tw
from tokenwindow_conformance.commands.inspect import inspect

IDS = [464, 20013, 1816, 503, 13, 198, 464, 26450]
WIDE = [791, 52650, 11141, 520, 100257, 791, 52650, 13]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(content, name="t.bin"):
    Path(name).write_bytes(content)
    return name


def bare(ids, dtype):
    return np.array(ids, dtype).tobytes()


def npz():
    file = io.BytesIO()
    np.savez(file, ids=IDS)
    return file.getvalue()


def litdata(items):
    offsets = 4 * (items + 2) + 32 * np.arange(items + 1)
    return bare([items, *offsets], "<u4") + bare(IDS, "<u4") * items


def megatron(ids=WIDE, dtype="<i4", code=4, offsets=None, ends=(0, 1, 3), version=1, modes=b""):
    """Three sequences in two documents."""
    offsets = np.array(offsets or [0, 3, 5]) * np.dtype(dtype).itemsize
    header = struct.pack("<9sQBQQ", b"MMIDIDX", version, code, 3, len(ends))
    arrays = bare([3, 2, 3], "<i4") + bare(offsets, "<i8") + bare(ends, "<i8")
    saved(header + arrays + modes, "t.idx")
    return saved(bare(ids, dtype))


@pytest.mark.parametrize(("dtype", "width"), [("<u4", 4), ("<i4", 4), ("<i8", 8)])
@pytest.mark.parametrize("ids", [WIDE, WIDE * 2000, [1, 2, 3, 2], [*WIDE * 9, *[1] * 900]])
def test_wide_ids_with_no_sidecar_need_their_width(open_token_file, dtype, width, ids):
    refusal = open_token_file(saved(bare(ids, dtype)))
    assert f"looks like {width} bytes" in refusal
    assert open_token_file("t.bin", width) == ids
    assert len(open_token_file("t.bin", 2)) == len(ids) * width // 2


@pytest.mark.parametrize(
    "ids",
    [IDS, [], [7], [0] * 99, list(range(9)), [1, 2, 3, 4] * 999, [18, 47, 56, 57, 58, 1] * 99],
    ids=["gpt2", "empty", "one", "zeros", "counting", "four letters", "characters"],
)
def test_16_bit_ids_open_without_a_width(open_token_file, ids):
    assert open_token_file(saved(bare(ids, "<u2"))) == ids


def test_no_stretch_of_a_real_text_is_refused(third_party):
    tokens = tw.Tokenizer().encode_array(third_party("the-verdict").decode()).astype("<u2")
    for start in range(0, len(tokens), 7):
        for length in (8, 16, 200):
            tw.misreads.refuse(tokens[start : start + length].tobytes(), 2 * length, None, "t")


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 16\n", "Git LFS"),
        (npz(), ".npz"),
        (pickle.dumps(IDS, 4), "pickle"),
        (gzip.compress(bare(IDS, "<u2")), "gzip"),
        (lzma.compress(bare(IDS, "<u2")), "xz"),
        (bz2.compress(bare(IDS, "<u2")), "bzip2"),
        (litdata(2), "litdata"),
        (litdata(3000), "litdata"),
        (b"MMIDIDX\0\0" + bytes(25), "Megatron index"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_format_is_refused_by_name_at_any_width(open_token_file, content, name):
    for width in (None, 4):
        assert name in open_token_file(saved(content), width)


def test_text_is_refused(open_token_file):
    assert "looks like text" in open_token_file(saved("Паром уходит в шесть.\r\n".encode() * 999))


@pytest.mark.parametrize(
    ("ids", "options"),
    [(WIDE, {}), (WIDE, {"modes": b"\0\1\0"}), (IDS, {"dtype": "<u2", "code": 8})],
)
def test_megatrons_pair_opens_by_either_name(open_token_file, ids, options):
    megatron(ids, **options)
    assert open_token_file("t.bin") == open_token_file("t.idx") == ids
    assert pickle.loads(pickle.dumps(tw.TokenFile("t.idx")[2:])).tolist() == ids[2:]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"ids": WIDE[:-1]}, "ends at 32"),
        ({"offsets": [0, 3, -(2**29)]}, "ends at -2"),  # an offset that overflowed 32 bits
        ({"version": 2}, "not of version 1"),
        ({"modes": b"\0"}, "cut short"),
        ({"dtype": "<f4", "code": 7}, "not integers"),
        ({"ids": [-100, *WIDE[1:]]}, " ID"),
    ],
)
def test_a_megatron_pair_that_does_not_fit_is_refused(open_token_file, options, words):
    assert words in open_token_file(megatron(**options))


@pytest.mark.parametrize(
    ("options", "words"),
    [({}, []), ({"offsets": [0, 2, 5]}, ["sequence 1 "]), ({"ends": [0, 1, 2]}, ["cover"])],
)
def test_inspect_holds_a_megatron_index_against_its_data(options, words):
    facts = json.loads(CliRunner().invoke(inspect, [megatron(IDS, **options), "--json"]).output)
    assert (facts["layout"], facts["width"], facts["count"]) == ("megatron", 4, 8)
    assert facts["notes"] == ["t.idx lists 3 sequences in 2 documents"]
    for warning, word in zip(facts["warnings"], words, strict=True):
        assert warning["kind"] == "index_mismatch" and word in warning["message"]
