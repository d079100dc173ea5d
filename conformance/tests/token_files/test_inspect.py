"""`inspect`, and `diff` of two token files."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from tokenwindow import InvalidTokenFile, Tokenizer, pack
from tokenwindow_conformance.cli import commands
from tokenwindow_conformance.errors import CannotRun
from tokenwindow_conformance.token_files import diff_files, reading

END = 50256
IDS = Tokenizer("gpt2").encode("Ahoy<|endoftext|>One.\n\nTwo.\nThe Wren sails.<|endoftext|>Yes")


def run(*arguments):
    done = CliRunner().invoke(commands, arguments, standalone_mode=False, catch_exceptions=False)
    return done.return_value, done.output


def save(ids, name="a.bin", dtype="<u2"):
    np.array(ids, dtype).tofile(name)
    return name


def facts(*arguments):
    return json.loads(run("inspect", "--json", *arguments)[1])


@pytest.fixture(autouse=True, params=[4, 1 << 19], ids=["many-blocks", "one-block"])
def block(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for module in (reading, diff_files):
        monkeypatch.setattr(module, "BLOCK", request.param)


@pytest.fixture
def layouts():
    np.save("a.npy", np.array(IDS, "<i8"))
    header = struct.pack("<3i", 20240801, 7, len(IDS)).ljust(1024, b"\0")
    Path("shard.bin").write_bytes(header + np.array(IDS, "<u4").tobytes())
    return {save(IDS): ("bare", 2), "shard.bin": ("llm.c", 4), "a.npy": ("npy", 8)}


def test_every_layout_gives_the_same_facts(layouts):
    for name, layout in layouts.items():
        found = facts(name)
        assert (found["format"], found["count"], found["layout"], found["width"]) == (
            1,
            17,
            *layout,
        )
        assert (found["min_id"], found["max_id"], found["warnings"]) == (13, END, [])
        assert list(found["documents"].values()) == [3, END, 2, 1, 2, 12]
        assert found["sample"]["text"].endswith("sails.<|endoftext|>Yes")
        assert run("diff", name, "a.bin")[0] == 0


def test_a_sidecar_names_the_encoding():
    Path("a.txt").write_text("\x1b[2J tide")
    pack(["a.txt"], "a.bin", Tokenizer("r50k_base"))
    shown = run("inspect", "a.bin")[1]
    assert "r50k_base\n" in shown and "\\x1b[2J tide" in shown


@pytest.mark.parametrize(
    ("ids", "dtype", "options", "warnings"),
    [
        ([END, 11, END, 12, END], "<u2", [], {}),
        ([], "<u2", [], {"empty": "no tokens"}),
        (
            [10, 11, 12, END, END, END],
            "<u2",
            [],
            {"doubled_separator": "2 doubled separators, the first at position 4"},
        ),
        (
            [10, 11, 12, 13, 50257, 60000],
            "<u2",
            [],
            {"outside_vocabulary": "(0 to 50,256); the first is 50257, at position 4"},
        ),
        ([10, 11, 11, 12], "<u2", ["--end-of-text", "11"], {"doubled_separator": "position 2"}),
        (IDS, "<u4", [], {"wrong_width": "--width 4"}),
        (IDS, "<u4", ["--width", "4"], {}),
        (IDS, "<i8", [], {"wrong_width": "8 bytes"}),
        (
            IDS[1:],
            "<u2",
            ["--width", "4"],
            {"wrong_width": "--width 2", "outside_vocabulary": "8 IDs"},
        ),
        (IDS, "<i8", ["--width", "8"], {}),
        (IDS + [0] * 64, "<u2", [], {"zero_tail": "zeros"}),
        (list(b"The ferry leaves at six."), "u1", [], {"text": "pack"}),
    ],
)
def test_warnings(ids, dtype, options, warnings):
    found = {w["kind"]: w["message"] for w in facts(save(ids, dtype=dtype), *options)["warnings"]}
    assert found.keys() == warnings.keys()
    assert all(words in found[kind] for kind, words in warnings.items())


def test_ids_may_have_wrapped_in_a_file_too_narrow_for_the_vocabulary(third_party):
    third_party("cl100k_base")
    [warning] = facts(save(IDS), "--encoding", "cl100k_base")["warnings"]
    assert warning["kind"] == "too_narrow" and "100,276" in warning["message"]
    assert not facts(save(IDS, dtype="<u4"), "--width", "4", "--encoding", "cl100k_base")[
        "warnings"
    ]


def test_a_cut_file_is_refused(layouts):
    for name in layouts:
        Path(name).write_bytes(Path(name).read_bytes()[:-1])
        with pytest.raises(InvalidTokenFile, match="cut short"):
            run("inspect", name)


def test_diff_finds_a_lost_token_and_its_line():
    status, shown = run("diff", save(IDS), save(IDS[:11] + IDS[12:], "b.bin"))
    assert status == 1
    assert shown.splitlines()[:2] == [
        "a.bin and b.bin differ, first at token 11",
        "  after 1 separator, on line 4: The Wren sails.<|endoftext|>Yes",
    ]
    assert ">>370 ' W'" in shown and "17 against 16; the first 11 and the last 5 agree" in shown


@pytest.mark.parametrize("kept", [0, 4, 16])
def test_a_file_differs_from_its_start(kept):
    status, shown = run("diff", save(IDS[:kept], "b.bin"), save(IDS))
    assert status == 1 and f"first at token {kept}\n" in shown and ">>(end)" in shown


def test_two_empty_files_are_not_called_the_same():
    with pytest.raises(CannotRun, match="nothing to compare"):
        run("diff", save([]), save([], "b.bin"))
