"""`tokenwindow emit`."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from tokenwindow_reference.tables import ENCODINGS

from ..emit.older_folders import has_the_same_answers, untouched_older_suite
from ..errors import CannotRun
from ..fixtures.read import BUNDLED, MANIFEST, Suite
from ..fixtures.third_party import TEXTS, VOCABULARIES
from ..fixtures.write import Files, differences, write_folder
from ..ports.port import Port
from ..terminal import counted, say
from . import PATH, arg_option, chosen_ports, timeout_option
from .sizes import SIZE_OPTIONS, chosen_sizes, only_with, size_options


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[--text FILE...]")
@click.option("--text", is_flag=True, help="Emit fixtures for your own FILEs.")
@click.option("--from", "port", metavar="PORT", help="With --text: record this port's answers.")
@click.option("--accept", is_flag=True, help="With --from: show what changed, and record it.")
@click.option("--tokenizer", type=PATH, metavar="FILE", help="Emit a suite for a tokenizer.json.")
@click.option("--name", help="With --tokenizer: the encoding that an adapter must declare.")
@click.option("--out", type=PATH, metavar="DIR", help="The folder to write, or to compare with.")
@click.option("--check", is_flag=True, help="Write nothing, and fail if anything would change.")
@click.option("--force", is_flag=True, help="Replace files that you edited or wrote.")
@click.option("--strict", is_flag=True, help="Fail if a third-party file is absent.")
@size_options
@click.option("--encoding", help="With --text: gpt2, unless you or the port name another.")
@arg_option
@timeout_option
def emit(files: tuple[Path, ...], out: Path | None, **options: Any) -> int:
    """Write fixtures: the reference's answers, a port's own, or those of a tokenizer.json.

    \b
        tokenwindow emit --text story.txt --out my-fixtures
        tokenwindow emit --text story.txt --from data.py:make_loader --out snapshot
        tokenwindow emit --tokenizer tokenizer.json --name mine --out suite

    Then hold a port to them with `tokenwindow check --fixtures DIR`.
    """
    _check_usage(files, out, options)
    folder, source, notes = out or BUNDLED, "the reference", list[str]()
    older = untouched_older_suite(folder) if options["check"] else None
    if older and older.standard.is_golden and not (files or options["tokenizer"]):
        return _say_of_older(older, source, _reference_agrees(older, options["strict"]))
    if options["tokenizer"]:
        from ..tokenizer_suites.suite import tokenizer_suite

        emitted, notes = tokenizer_suite(options["tokenizer"], options["name"])
        kind, source = "tokenizer", str(options["tokenizer"])
    elif options["port"]:
        emitted, notes, changes = _snapshot(files, folder, options)
        kind, source = "snapshot", options["port"]
        for line in changes:
            say(line)
        if changes and not (options["accept"] or options["force"] or options["check"]):
            say(f"{folder} was left as it was: if this change is deliberate, add --accept", "bold")
            return 1
    else:
        emitted, kind = _from_reference(files, options), "texts" if files else "golden"

    if older and has_the_same_answers(older, emitted):
        return _say_of_older(older, source, True)
    changed = differences(folder, emitted)
    if options["check"]:
        for name in changed:
            say(f"would change: {name}")
        say(f"{folder} {'differs from' if changed else 'is'} what {source} emits")
        return int(bool(changed))
    write_folder(folder, emitted, kind, options["force"])
    for note in notes:
        say(note)
    say(
        f"wrote {counted(len(emitted), 'file')} to {folder}"
        if changed
        else f"{folder} is unchanged"
    )
    return 0


def _reference_agrees(suite: Suite, strict: bool) -> bool:
    from ..check.plan import Plan
    from ..check.runner import run_port

    run = run_port(Port("reference"), Plan(suite, strict=strict, timeout=600))
    if run.obstacle:
        raise CannotRun(*run.obstacle)
    return not run.exit_status


def _say_of_older(suite: Suite, source: str, holds: bool) -> int:
    verb = "gives" if holds else "does not give"
    say(f"{suite.folder} is from an older tokenwindow, and {source} {verb} its answers")
    say("what has been added since was not checked: emit it again without --check to add that")
    return int(not holds)


def _check_usage(files: tuple[Path, ...], out: Path | None, options: dict[str, Any]) -> None:
    if options["text"] != bool(files) or (files and not out):
        raise click.UsageError("for your own texts, give --text FILE... --out DIR")
    if options["tokenizer"] and (files or not out or not options["name"]):
        raise click.UsageError("give --tokenizer FILE --name NAME --out DIR, without --text")
    if not options["tokenizer"]:
        only_with("--tokenizer", "name")
    if not files:
        only_with("--text", "port", "encoding", *SIZE_OPTIONS)
    if options["port"] == "":
        raise click.UsageError("--from needs a port")
    if not options["port"]:
        only_with("--from", "accept", "convention", "hints", "timeout")
        if options["encoding"] not in (None, *ENCODINGS):
            raise click.UsageError(f"--encoding is one of {', '.join(ENCODINGS)}")
    if not (out or options["check"] or (BUNDLED.parent / "pyproject.toml").is_file()):
        raise CannotRun("outside a checkout, emit needs --out or --check")


def _from_reference(files: tuple[Path, ...], options: dict[str, Any]) -> Files:
    from ..emit.emitter import golden_fixtures, text_fixtures

    if files:
        emitter = text_fixtures(files, options["encoding"] or "gpt2", *chosen_sizes(options))
    else:
        for download in [*TEXTS.values(), *VOCABULARIES.values()] if options["strict"] else []:
            download.find()
        emitter = golden_fixtures()
    for reason, count in Counter(emitter.unverified.values()).items():
        say(f"not verified, {counted(count, 'case')} kept as committed: {reason}")
    return emitter.files


def _snapshot(
    files: tuple[Path, ...], folder: Path, options: dict[str, Any]
) -> tuple[Files, list[str], list[str]]:
    from ..fixtures.users_texts import read_texts
    from ..snapshots.questions import Sizes
    from ..snapshots.snapshot import take_snapshot

    [port] = chosen_ports((options["port"],), options["hints"])
    port = replace(port, convention=options["convention"])
    sizes, earlier = Sizes(*chosen_sizes(options)), None
    try:
        if (folder / MANIFEST).exists() and (suite := Suite(folder)).kind == "snapshot":
            suite.cases(ops=())  # which holds every file to its digest
            earlier = suite
    except CannotRun:
        if not options["force"]:
            raise
    texts = read_texts(files)
    return take_snapshot(port, texts, sizes, options["encoding"], options["timeout"], earlier)
