"""The two ports, against tiktoken, the tutorials' way, and their own limits."""

import filecmp
import sys
from collections.abc import Iterator
from random import Random
from string import ascii_lowercase, digits

from measure import LANGUAGES, ROOT, TOKENWINDOW, Command, Row, Texts, medians, php, python, run

from tokenwindow import Tokenizer, read_text
from tokenwindow_conformance.fixtures.third_party import TEXTS
from tokenwindow_conformance.ports.php import find_php


def encode(texts: Texts) -> Iterator[Row]:
    """PHP's time to encode, as a multiple of tiktoken's"""
    targets = {("English", "gpt2"): 1.0, ("English", "o200k_base"): 1.5}
    targets |= {("Russian", "o200k_base"): 2.5, ("Chinese", "o200k_base"): 2.5}
    for language in LANGUAGES:
        path = texts.of(language)
        for encoding in ("gpt2", "cl100k_base", "o200k_base"):
            target = targets.get((language, encoding))
            commands = [php("encode", path, encoding), python("tiktoken", path, encoding)]
            ours, theirs = medians(commands, 7 if target else 3)
            ratio, peak = ours["seconds"] / theirs["seconds"], ours["php_peak"] / 2**20
            yield Row(f"{language}, {encoding}", ratio, "×", target, detail=f"{peak:.0f} MiB")


def start(texts: Texts) -> Iterator[Row]:
    """PHP's start-up, as a multiple of one bare regex over The Verdict"""
    verdict = TEXTS["the-verdict"].find()
    ours, bare = medians([php("start", verdict), php("bare_regex", verdict)], 20)
    detail = f"{ours['seconds'] * 1000:.1f} ms, {ours['php_peak'] / 2**20:.0f} MiB"
    yield Row("load gpt2, encode a word", ours["seconds"] / bare["seconds"], "×", 15, detail=detail)


def runs(texts: Texts) -> Iterator[Row]:
    """One unbroken run of a million characters, as a multiple of the time for 100,000"""
    for kind, alphabet in {"letters": ascii_lowercase, "digits": digits, "spaces": " "}.items():
        text = "".join(Random(1).choices(alphabet, k=1_000_000)).encode()
        paths = [texts.repeated(str(size), text[:size] + b"a") for size in (100_000, 1_000_000)]
        for port, worker in (("PHP", php), ("Python", python)):
            short, long = medians([worker("encode", path) for path in paths], 3)
            ratio = long["seconds"] / short["seconds"]
            yield Row(f"{port}, {kind}", ratio, "×", at_most=15, detail=f"{long['mb']:.0f} MB")


def memory(texts: Texts) -> Iterator[Row]:
    """PHP under memory_limit=128M"""
    for language in ("English", "Russian"):
        peak = run(php("iterate", texts.of(language, 50_000_000)))["php_peak"] / 2**20
        yield Row(f"{language}, 50 MB: encode, and one shuffled epoch", peak, "MiB", at_most=128)
    extra = run(php("dense", texts.of("English")))["beyond_two_bytes"] / 2**20
    yield Row("English: windows at (256, 1), beyond 2 bytes a token", extra, "MiB", at_most=1)


def loader(texts: Texts) -> Iterator[Row]:
    """Python's windows and one shuffled epoch, as times faster than tensors in a DataLoader"""
    path = texts.of("English")
    for source, targets in {"array": (50, 100, 100), "text": (10, 2, 2)}.items():
        for sizes, target in zip(((4, 4), (256, 128), (1024, 1024)), targets, strict=True):
            [ours] = medians([python(source, path, "gpt2", *sizes)], 3)
            eager = run(python(f"eager_{source}", path, "gpt2", *sizes))
            ratio = eager["seconds"] / ours["seconds"]
            detail = f"{ours['mb']:.0f} MB against {eager['mb']:.0f} MB"
            yield Row(f"from {source}, {sizes}", ratio, "×", at_least=target, detail=detail)


def pack(texts: Texts) -> Iterator[Row]:
    """Peak memory in packing 500 MB of English"""
    corpus = texts.of("English", 500_000_000)
    packers: dict[str, Command] = {
        "Python": [*TOKENWINDOW, "pack"],
        "PHP": [find_php(), "-d", "memory_limit=128M", ROOT / "php_port/bin/tokenwindow-pack"],
    }
    for port, command in packers.items():
        figures = run([*command, corpus, "-o", texts.folder / port])
        yield Row(port, figures["mb"], "MB", at_most=200, detail=f"{figures['seconds']:.0f} s")
    if not filecmp.cmp(texts.folder / "Python", texts.folder / "PHP", shallow=False):
        sys.exit("the two ports wrote different token files")


def opening(texts: Texts) -> Iterator[Row]:
    """Opening a bare token file of 1 GB, as a multiple of the time for 1 MB"""
    ids = Tokenizer().encode_array(read_text(texts.of("English"))).astype("<u2").tobytes()
    paths = [texts.repeated(f"{size}.bin", ids[: 10**6], size) for size in (10**6, 10**9)]
    for port, worker in (("Python", python), ("PHP", php)):
        small, large = medians([worker("open", path) for path in paths], 5)
        detail = f"{large['seconds']:.2f} ms against {small['seconds']:.2f} ms"  # of 1,000 openings
        yield Row(port, large["seconds"] / small["seconds"], "×", at_most=1.2, detail=detail)


SECTIONS = [encode, start, runs, memory, loader, pack, opening]
