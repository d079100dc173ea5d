"""Today's libraries against the last release, which is taken from git history."""

import json
from collections.abc import Iterator

from measure import LANGUAGES, ROOT, Figures, Row, Texts, medians, php, python, release

NO_SLOWER = 0.9  # two runs of the same code differ by up to a tenth


def released_php(texts: Texts) -> Iterator[Row]:
    """PHP's encoding, as times faster than the last release's"""
    trees = (ROOT, release(texts.folder))
    growth = {}
    for language in LANGUAGES:
        path = texts.of(language)
        for encoding in ("gpt2", "cl100k_base", "o200k_base"):
            work = f"{language}, {encoding}"
            now, then = medians([php("encode", path, encoding, tree) for tree in trees], 5)
            growth[work] = now["php_used"] / then["php_used"]
            yield _speed_up(work, now, then)
    now, then = medians([php("start", path, "gpt2", tree) for tree in trees], 31)
    growth["start-up"] = now["php_used"] / then["php_used"]
    yield _speed_up("start-up", now, then)
    worst = max(growth, key=growth.__getitem__)
    yield Row("memory in use, at worst", growth[worst], "× as much", at_most=1.05, detail=worst)


def released_pack(texts: Texts) -> Iterator[Row]:
    """Packing 10 MB of English, as times faster than the last release"""
    text, trees = texts.of("English", 10_000_000), (ROOT, release(texts.folder))
    lines = (json.dumps({"text": part}) for part in text.read_text("utf-8").split("\n\n"))
    documents = texts.repeated("paragraphs", "\n".join(lines).encode())
    for task, path, kind in (("pack", text, "one text"), ("pack_field", documents, "JSON Lines")):
        for port, worker in (("Python", python), ("PHP", php)):
            now, then = medians([worker(task, path, tree=tree) for tree in trees], 5)
            yield _speed_up(f"{port}, {kind}", now, then)


def released_loader(texts: Texts) -> Iterator[Row]:
    """Python's default loader, as times faster than the last release's"""
    path, trees = texts.of("English"), (ROOT, release(texts.folder))
    for sizes in ((4, 4), (256, 128), (1024, 1024)):
        now, then = medians([python("epochs", path, "gpt2", *sizes, tree=t) for t in trees], 5)
        yield _speed_up(f"ten shuffled epochs, {sizes}", now, then)


def _speed_up(work: str, now: Figures, then: Figures) -> Row:
    detail = f"{now['seconds'] * 1000:.0f} ms against {then['seconds'] * 1000:.0f} ms"
    return Row(work, then["seconds"] / now["seconds"], "×", at_least=NO_SLOWER, detail=detail)


SECTIONS = [released_php, released_pack, released_loader]
