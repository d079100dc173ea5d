"""Token files, through each port's own command."""

import os
import resource
import signal
import subprocess
import sys
from random import Random

import numpy as np
import pytest

import tokenwindow as tw
from tokenwindow.publish import locked
from tokenwindow_conformance.cases.encode import FRAGMENTS
from tokenwindow_conformance.ports.php import PHP_PORT, find_php


def php_pack():
    return [find_php(), PHP_PORT / "bin" / "tokenwindow-pack"]


@pytest.fixture(params=["python", "php"])
def pack(request):
    if request.param == "python":
        return [sys.executable, "-m", "tokenwindow_conformance", "pack"]
    return php_pack()


@pytest.mark.parametrize("encoding", ["gpt2", "cl100k_base", "o200k_base"])
def test_the_bytes_do_not_depend_on_port_or_buffers(pack, tmp_path, third_party, encoding):
    if encoding != "gpt2":
        third_party(encoding)
    text = "".join(Random(1).choices([*FRAGMENTS, "<|endoftext|>"], k=600_000))
    (tmp_path / "a.txt").write_bytes(text.encode())
    options = ["-o", "t.bin", "--encoding", encoding, "--special", "allow", "--as-text"]
    subprocess.run([*pack, "a.txt", "a.txt", *options], cwd=tmp_path)

    tokenizer = tw.Tokenizer(encoding)
    text = tw.read_text(tmp_path / "a.txt", allow_nul=True)
    whole = tokenizer._engine.encode(text, allowed_special="all")
    expected = [*whole, tokenizer.end_of_text, *whole]
    width = 2 if encoding == "gpt2" else 4
    assert np.fromfile(tmp_path / "t.bin", f"<u{width}").tolist() == expected
    sidecar = f'{{"format":1,"encoding":"{encoding}","width":{width},"count":{len(expected)}}}\n'
    assert (tmp_path / "t.bin.json").read_text() == sidecar


def test_a_full_disk_leaves_the_old_output(pack, tmp_path):
    def little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    (tmp_path / "a.txt").write_text("word " * 100_000)
    (tmp_path / "t.bin").write_bytes(b"old!")
    done = subprocess.run(
        [*pack, "a.txt", "-o", "t.bin", "--force"],
        cwd=tmp_path,
        preexec_fn=little_room,
        capture_output=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (done.returncode, done.stderr.count(b"\n"), b"t.bin" in done.stderr) == (2, 1, True)
    assert (tmp_path / "t.bin").read_bytes() == b"old!"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "t.bin"]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_the_old_output(pack, tmp_path, stop):
    os.mkfifo(tmp_path / "endless")
    (tmp_path / "t.bin").write_bytes(b"old!")
    process = subprocess.Popen([*pack, "endless", "-o", "t.bin", "--force"], cwd=tmp_path)
    with (tmp_path / "endless").open("wb", buffering=0) as pipe:
        pipe.write(b"word " * 600_000)
        process.send_signal(stop)
    assert process.wait(60) != 0
    assert (tmp_path / "t.bin").read_bytes() == b"old!"


def test_a_killed_runs_draft_is_cleared_and_a_live_one_is_left(pack, tmp_path):
    def drafts_after_a_pack_in_the_other_language():
        if pack == php_pack():
            tw.pack([tmp_path / "a.txt"], tmp_path / "t.bin")
        else:
            subprocess.run([*php_pack(), "a.txt", "-o", "t.bin"], cwd=tmp_path, check=True)
        return len(list(tmp_path.glob(".tokenwindow-*")))

    (tmp_path / "a.txt").write_text("a")
    os.mkfifo(tmp_path / "endless")
    process = subprocess.Popen([*pack, "endless", "-o", "t.bin"], cwd=tmp_path)
    with (tmp_path / "endless").open("wb"):
        assert drafts_after_a_pack_in_the_other_language() == 1
        process.kill()
        process.wait(60)
    assert drafts_after_a_pack_in_the_other_language() == 0


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"a" * (6 << 20), b"no break"), (b"caf\xe9", b"byte 3")],
    ids=["long", "latin"],
)
def test_unfit_text_is_refused_in_a_line(pack, tmp_path, content, words):
    (tmp_path / "a.txt").write_bytes(content)
    done = subprocess.run([*pack, "a.txt", "-o", "t.bin"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert words in done.stderr and b"a.txt" in done.stderr


def test_documents_come_through_a_pipe(pack, tmp_path):
    command = [*pack, "-", "-o", "t.bin", "--field", "text"]
    subprocess.run(command, cwd=tmp_path, input=b'{"text":"a"}\n{"text":"b"}', check=True)
    assert tw.TokenFile(tmp_path / "t.bin")[:].tolist() == [64, 50256, 65]


def test_php_waits_for_the_lock_that_python_takes(tmp_path):
    (tmp_path / "a.txt").write_text("a")
    command = [*php_pack(), "a.txt", "-o", "t.bin"]
    with locked(tmp_path):
        process = subprocess.Popen(command, cwd=tmp_path)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1)
        assert not (tmp_path / "t.bin").exists()
    assert process.wait(60) == 0
    assert tw.TokenFile(tmp_path / "t.bin")[:].tolist() == [64]
