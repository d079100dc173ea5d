"""Whatever happens to a pack, its output gives the old IDs, the new IDs or an error."""

import errno
import fcntl
import itertools
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

import tokenwindow as tw

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

# The two files have one size and different widths, so only the sidecar tells them apart.
OLD, NEW = [1, 2], [70_000]
STEPS = [(Path, "replace"), (os, "link"), (os, "fsync"), (shutil, "copymode"), (fcntl, "flock")]


def write(path, tokens):
    fixed = SimpleNamespace(encode=lambda _: tokens, max_id=max(tokens), end_of_text=0)
    return tw.pack_documents(["text"], path, fixed)


def read(path):
    with suppress(tw.InvalidTokenFile):
        return tw.TokenFile(path)[:].tolist()


def folder(path):
    return {file.name: file.read_bytes() for file in path.parent.iterdir()}


def interfere(patch, step, mishap, after=False):
    """Calls `mishap` at that step of a pack. Gives the steps that were reached."""
    reached = []

    def watch(real):
        def call(*args, **options):
            reached.append(real)
            if len(reached) == step and not after:
                mishap()
            result = real(*args, **options)
            if len(reached) == step and after:
                mishap()
            return result

        return call

    for owner, name in STEPS:
        patch.setattr(owner, name, watch(getattr(owner, name)))
    return reached


def fail():
    raise OSError(errno.ENOSPC, "No space left on device")


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize("had_old", [True, False])
@pytest.mark.parametrize("mishap", [fail, interrupt])
def test_each_step_failing_in_turn(tmp_path, had_old, mishap):
    for step in itertools.count(1):
        path = tmp_path / str(step) / "t.bin"
        path.parent.mkdir()
        if had_old:
            write(path, OLD)
        before = folder(path)
        with pytest.MonkeyPatch.context() as patch:
            reached = interfere(patch, step, mishap, after=mishap is interrupt)
            try:
                assert write(path, NEW)[:].tolist() == NEW
            except OSError:
                assert folder(path) == before
            except KeyboardInterrupt:
                assert folder(path) == before or read(path) == NEW
        if len(reached) < step:
            break
    assert step > 10


def test_being_killed_at_each_step(tmp_path):
    path, seen = tmp_path / "t.bin", []
    while seen[-1:] != [NEW]:
        write(path, OLD)  # whatever the kill left is ours, and needs no force
        assert len(folder(path)) == 2
        if not (child := os.fork()):
            try:
                interfere(pytest.MonkeyPatch(), len(seen) + 1, lambda: os._exit(0))
                write(path, NEW)
            finally:
                os._exit(1)
        assert os.waitpid(child, 0)[1] == 0
        seen.append(read(path))
    assert [found for found, _ in itertools.groupby(seen)] == [OLD, None, NEW]


def test_the_old_data_outlives_a_failure_to_put_it_back(tmp_path, monkeypatch):
    write(tmp_path / "t.bin", OLD)
    real, allowed = Path.replace, iter(range(2, 0, -1))
    monkeypatch.setattr(Path, "replace", lambda *a: real(*a) if next(allowed, 0) else fail())
    with pytest.raises(OSError, match="could not be put back"):
        write(tmp_path / "t.bin", NEW)
    assert read(tmp_path / "t.bin") is None
    with pytest.raises(tw.InvalidArgument, match="document 1"):
        tw.pack_documents([7], tmp_path / "t.bin")
    assert read(next(tmp_path.glob(".tokenwindow-*/old"))) == OLD
    monkeypatch.undo()
    write(tmp_path / "t.bin", NEW)
    assert len(folder(tmp_path / "t.bin")) == 2


def test_racing_packs_and_a_reader(tmp_path):
    path = tmp_path / "t.bin"
    write(path, OLD)
    with ThreadPoolExecutor(2) as pool:
        packs = {pool.submit(write, path, ids): ids for ids in [OLD, NEW] * 15}
        while not all(pack.done() for pack in packs):
            assert read(path) in (OLD, NEW, None)
    assert all(pack.result()[:].tolist() == ids for pack, ids in packs.items())
    assert read(path) in (OLD, NEW) and len(folder(path)) == 2


def test_no_files_may_make_an_output_but_not_empty_one(tmp_path):
    assert len(tw.pack([], tmp_path / "t.bin")) == 0
    write(tmp_path / "t.bin", OLD)
    with pytest.raises(tw.InvalidArgument, match="force"):
        tw.pack([], tmp_path / "t.bin")
    assert read(tmp_path / "t.bin") == OLD


def test_a_file_that_appears_during_the_pack_is_kept(tmp_path):
    def texts():
        yield "a"
        (tmp_path / "t.bin").write_text("mine")

    with pytest.raises(tw.InvalidArgument, match="force"):
        tw.pack_documents(texts(), tmp_path / "t.bin")
    assert folder(tmp_path / "t.bin") == {"t.bin": b"mine"}


def test_an_open_input_is_never_overwritten(tmp_path):
    (tmp_path / "a.txt").write_text("mine")
    with (tmp_path / "a.txt").open("rb") as file, pytest.raises(tw.InvalidArgument, match="input"):
        tw.pack([file], tmp_path / "a.txt", force=True)


@pytest.mark.parametrize(("texts", "words"), [("ab", "in a list"), (["a", None], "document 2")])
def test_documents_are_strings(tmp_path, texts, words):
    with pytest.raises(tw.InvalidArgument, match=words):
        tw.pack_documents(texts, tmp_path / "t.bin")


def test_a_string_that_holds_a_marker_needs_a_mode(tmp_path):
    def pack(special):
        return tw.pack_documents(["a<|endoftext|>"], tmp_path / "t.bin", special=special)

    with pytest.raises(tw.SpecialToken, match=r"document 1: the text holds .*<\|endoftext\|>"):
        pack(None)
    assert [pack("allow")[:2].tolist(), pack("ordinary")[:2].tolist()] == [[64, 50256], [64, 27]]
