"""PHP's own command fetches a vocabulary, here from a server on loopback."""

import os
import subprocess
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from tokenwindow_conformance.ports.php import PHP_PORT, find_php


@pytest.fixture
def fetch(tmp_path, offline):
    """Gives the exit status and the output of fetching p50k_base from that file of `tmp_path`."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def run(name):
            url = f"http://127.0.0.1:{server.server_port}/{name}"
            command = [find_php(), PHP_PORT / "bin" / "tokenwindow-fetch", "p50k_base", url]
            done = subprocess.run(command, env=os.environ | offline, capture_output=True, text=True)
            return done.returncode, done.stdout + done.stderr

        yield run
        server.shutdown()


def test_it_is_saved_where_it_is_looked_for_and_fetched_once(fetch, tmp_path, third_party):
    (tmp_path / "ranks").write_bytes(third_party("p50k_base"))
    saved = tmp_path / "cache" / "tokenwindow" / "p50k_base.tiktoken"
    assert fetch("ranks") == fetch("absent") == (0, f"{saved}\n")
    saved.write_text("damaged")
    assert fetch("ranks")[0] == 0
    assert [file.read_bytes() for file in saved.parent.iterdir()] == [third_party("p50k_base")]


@pytest.mark.parametrize(("name", "words"), [("absent", "404"), ("cut", "wrong SHA-256")])
def test_a_failure_gets_one_line_and_saves_nothing(fetch, tmp_path, name, words):
    (tmp_path / "cut").write_text("IQ== 0\n")
    status, said = fetch(name)
    assert (status, said.count("\n"), words in said) == (2, 1, True)
    assert not (tmp_path / "cache").exists()
