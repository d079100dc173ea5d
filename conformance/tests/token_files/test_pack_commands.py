"""Both ports' pack commands take the same flags, and keep and refuse the same things."""

import os
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

import tokenwindow as tw
from tokenwindow_conformance.commands.pack import pack
from tokenwindow_conformance.ports.php import PHP_PORT, find_php

A, B, END = 64, 65, 50256


def run_python(line, stdin):
    done = CliRunner().invoke(pack, line, input=stdin)
    if isinstance(done.exception, tw.TokenWindowError):  # the command's main prints these
        return 2, f"{done.exception}\n"
    return done.exit_code, done.stderr


def run_php(line, stdin):
    command = [find_php(), PHP_PORT / "bin" / "tokenwindow-pack", *line]
    done = subprocess.run(command, input=stdin, capture_output=True)
    return done.returncode, done.stderr.decode()


@pytest.fixture(params=[run_python, run_php], ids=["python", "php"])
def run(request, tmp_path, monkeypatch):
    """Gives the exit status and standard error, in a folder with a.txt and b.txt."""
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("a")
    Path("b.txt").write_text("b")
    return lambda line, stdin=b"": request.param(line.split(" "), stdin)


def ids(name="t.bin"):
    return tw.TokenFile(name)[:].tolist()


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("line", "forced"),
    [("b.txt -o data", [B]), ("b.txt -o a.txt", [B]), ("- -o t.bin", [])],
    ids=["a foreign sidecar", "a foreign file", "nothing over something"],
)
def test_losing_data_takes_force(run, line, forced):
    Path("data.json").write_text('{"mine": true}')
    tw.pack(["a.txt"], "t.bin")
    before = folder()
    status, said = run(line)
    assert (status, said.count("\n"), "--force" in said, folder()) == (2, 1, True, before)
    assert run(f"{line} --force") == (0, "")
    assert ids(line.split()[-1]) == forced


@pytest.mark.parametrize("output", ["a.txt", "", ".", "missing/t.bin"])
def test_force_does_not_help_an_impossible_output(run, output):
    before = folder()
    status, said = run(f"a.txt -o {output} --force")
    assert (status, said.count("\n"), folder()) == (2, 1, before)


def test_packing_again_keeps_modes_and_links(run):
    tw.pack(["a.txt"], "real.bin")
    Path("t.bin").symlink_to("real.bin")
    Path("real.bin").chmod(0o600)
    Path("real.bin.json").chmod(0o640)
    assert run("b.txt -o t.bin") == (0, "")
    assert Path("t.bin").is_symlink() and ids() == ids("real.bin") == [B]
    assert [Path(n).stat().st_mode & 0o777 for n in ("real.bin", "real.bin.json")] == [0o600, 0o640]
    assert len(folder()) == 5


@pytest.mark.parametrize(
    ("separator", "expected"),
    [("between", [A, END, B]), ("before", [END, A, END, B]), ("after", [A, END, B, END])],
)
def test_the_separator(run, separator, expected):
    assert run(f"a.txt - -o t.bin --separator {separator}", b"b") == (0, "")
    assert ids() == expected


def test_json_lines_as_users_save_them(run):
    lines = '\ufeff{"text": "a", "id": 1}\r\n\r\n{"text": ""}\r\n{"text": "b\\r\\n\u2028"}'
    Path("d.jsonl").write_bytes(lines.encode())
    assert run("d.jsonl -o t.bin --field text") == (0, "")
    assert ids() == [A, END, END, *tw.Tokenizer().encode("b\r\n\u2028")]


@pytest.mark.parametrize(
    "bad", ['{"text": "b"', '{"body": "b"}', '{"text": 5}', '["b"]', '{"text": "\\ud800"}']
)
def test_a_bad_line_is_named_and_nothing_is_lost(run, bad):
    tw.pack(["a.txt"], "t.bin")
    Path("d.jsonl").write_text(f'{{"text": "b"}}\n\n{bad}\n')
    before = folder()
    status, said = run("d.jsonl -o t.bin --field text")
    assert (status, said.count("\n"), folder()) == (2, 1, before)
    assert "d.jsonl" in said and "line 3" in said


@pytest.mark.parametrize(
    ("name", "content", "keys"),
    [
        ("c.jsonl", '{"text": "a: b", "id": 1}\n{"text": "b", "id": 2}\n', "text, id"),
        ("c.txt", '\ufeff\r\n{"text": "say \\"x\\": y"}\r\n', "text"),
        ("-", '{"text": "' + "long " * 2000 + '"}', "text"),
        ("-", '[\n  {\n    "input": "",\n    "output": "é"\n  }\n]', "input, output"),
        ("-", '["a", "b"]', "none"),
        ("c.JSON", '"a"', "none"),
    ],
    ids=range(6),
)
def test_json_needs_a_field_or_leave_to_be_text(run, name, content, keys):
    Path(name).write_bytes(content.encode())
    status, said = run(f"{name} -o t.bin", content.encode())
    assert (status, f"its keys: {keys})" in said, Path("t.bin").exists()) == (2, True, False)
    assert "--field" in said and "--as-text" in said
    assert run(f"{name} -o t.bin --as-text", content.encode()) == (0, "")
    assert ids() == tw.Tokenizer().encode(tw.read_text(name))


@pytest.mark.parametrize("text", ['"Stop," she said: "now".', "[1] A note", "{\\rtf1", "{{ a }}"])
def test_text_that_only_starts_like_json_is_packed(run, text):
    assert run("- -o t.bin", text.encode()) == (0, "")
    assert ids() == tw.Tokenizer().encode(text)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("options", ["", " --field text"])
def test_utf16_with_no_byte_order_mark_is_refused(run, encoding, options):
    status, said = run(f"- -o t.bin{options}", '{"text": "tide"}'.encode(encoding))
    assert (status, "UTF-16" in said, Path("t.bin").exists()) == (2, True, False)


def test_a_nul_is_packed_as_text_with_a_warning(run):
    status, said = run("- -o t.bin --as-text", b"a\0")
    assert (status, said.count("\n"), "NUL" in said, ids()) == (0, 1, True, [A, 188])


def test_a_text_file_keeps_its_separators_and_a_field_needs_a_mode(run):
    assert run("- -o t.bin", b"a<|endoftext|>b") == (0, "")
    assert ids() == [A, END, B]
    lines = b'{"t": "b"}\n{"t": "a<|endoftext|>"}'
    status, said = run("- -o t.bin --field t", lines)
    assert (status, "line 2" in said, "ordinary" in said, ids()) == (2, True, True, [A, END, B])
    assert run("- -o t.bin --field t --special allow", lines) == (0, "")
    assert ids() == [B, END, A, END]


@pytest.mark.parametrize(("content", "later"), [(b"longer", 0), (b"ab", 5)], ids=["size", "time"])
def test_data_that_another_tool_rewrote_is_kept(run, content, later):
    tw.pack(["a.txt"], "t.bin")
    Path("t.bin").write_bytes(content)
    written = Path("t.bin.json").stat().st_mtime_ns + later * 10**9
    os.utime("t.bin", ns=(written, written))
    before = folder()
    status, said = run("b.txt -o t.bin")
    assert (status, "was changed" in said, "--force" in said, folder()) == (2, True, True, before)
    assert (run("b.txt -o t.bin --force"), ids()) == ((0, ""), [B])


def test_white_space_alone_does_not_replace_data(run):
    tw.pack(["a.txt"], "t.bin")
    status, said = run("- -o t.bin", b" \r\n")
    assert (status, "no text" in said, ids()) == (2, True, [A])
