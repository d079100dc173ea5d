"""The walk from a text, or from entries, to the rows of a batch."""

from rich.text import Text

from ...legend import visible
from ...protocol.messages import Json
from ...terminal import counted
from ..instructions import reasons, row_account, stretch_starts
from ..pieces import cells
from ..sentences import sentence
from ..subject import Subject
from .layout import MAX_COLUMNS, Line, aligned, heading, notes, prose

TEMPLATE_LINES = 12
READABLE_TOKENS = 64
COLOURS = {"input": "cyan", "target": "magenta"}


def text_counts(facts: Json) -> None:
    tokens, windows, dropped = facts["tokens"], facts["windows"], facts["dropped_windows"]
    length, size = facts["max_length"], facts["batch_size"]
    values = facts | {"length": length, "size": size, "dropped": dropped, "needed": length + 1}
    values |= {"rest": tokens - length - 1, "steps": windows - 1}
    if file := facts.get("token_file"):
        source = (
            "  a token file",
            f"Its layout is {file['layout']}, at {file['width']} bytes an ID.",
        )
    else:
        source = f"  {counted(facts['characters'], 'character')}", ""
    notes(
        source,
        (f"→ {counted(tokens, 'token')}", sentence("tokens")),
        (
            f"→ {counted(windows, 'window')}",
            sentence("windows" if windows else "no_window", **values),
        ),
        *([("", sentence("formula", **values))] if windows else []),
        (
            f"→ {counted(facts['batches'], 'batch')} of {size:,} × {length:,}",
            sentence("batches", **values),
        ),
        (f"  {counted(dropped, 'window')} left over", sentence("left_over")),
    )


def windows(facts: Json, subject: Subject) -> None:
    if not facts["windows"]:
        return
    length, cutter = facts["max_length"], subject.cutter
    heading("A target is its input moved on by one token (· is a space, ↵ a newline)")
    lines = []
    for number in range(len(facts["rows"])):
        start, shown = number * facts["stride"], min(length, MAX_COLUMNS)
        span = cells(subject.tokens, cutter, start, start + shown + 1)
        lines += _pair(f"window {number}", span[:-1], span[1:], length > shown)
    _show(lines)
    first = subject.tokens[: min(length + 1, READABLE_TOKENS)].tolist()
    if not (text := cutter.legend.decode(first)).isascii():
        prose("Window 0 and its last target read:" if len(first) > length else "Window 0 starts:")
        prose(text.rstrip("\ufffd").replace("\n", "↵"), 4)

    more = ", starting with these" if length > len(facts["contexts"]) else ""
    heading(f"Window 0 holds {counted(length, 'prediction')}{more}")
    parts = [cutter.legend.bytes_of(token) or b"?" for token in first]
    notes(
        *(
            (f"  {_read(parts[:end])}", f"→ {_read(parts[end : end + 1])}")
            for end in range(1, len(facts["contexts"]) + 1)
        )
    )
    heading("Where the tokens went")
    notes(
        (
            f"  {facts['unused_tokens']:,} unused",
            "after the last target, too few for another window",
        ),
        (f"  {facts['skipped_tokens']:,} skipped", "between windows, in no input or target"),
        (f"  {facts['repeated_tokens']:,} repeated", "in an input again, where windows overlap"),
    )


def entry_counts(facts: Json) -> None:
    why = reasons(facts)
    notes(
        (f"  {counted(facts['entries'], 'entry')}", why["entries"]),
        (f"→ {counted(facts['tokens'], 'token')}", why["entry_tokens"]),
        (f"→ {counted(facts['batches'], 'batch')}", why["entry_batches"]),
        (f"  {counted(facts['dropped_entries'], 'entry')} left over", why["left_over"]),
    )


def first_batch(facts: Json, subject: Subject) -> None:
    why, width, lengths = reasons(facts), facts["width"], facts["lengths"]
    heading("The first entry, in the template")
    for line in facts["template"].split("\n")[:TEMPLATE_LINES]:
        prose(line[:200] + "…" * (len(line) > 200))
    heading(f"The first batch is {counted(len(lengths), 'row')} of {counted(width, 'column')}")
    prose(why["padding"])
    shown = range(len(facts["rows"]))
    notes(*((f"  row {at}", row_account(facts, at)) for at in shown))
    shortest = min(shown, key=lengths.__getitem__)
    for start in stretch_starts(facts, shortest):
        heading(f"Row {shortest}, from column {start:,}")
        sides = [
            cells(facts["rows"][shortest][side], subject.cutter, start, start + MAX_COLUMNS)
            for side in COLOURS
        ]
        _show(_pair("", sides[0], sides[1], start + MAX_COLUMNS < width))
    prose(why["masking"])


def _pair(title: str, inputs: list[Json], targets: list[Json], has_more: bool) -> list[Line]:
    """Inputs over targets: as IDs, and then as text."""
    sides = {"input": inputs, "target": targets}
    lines = [
        Line(side, [Text(str(cell["id"]), COLOURS[side]) for cell in row], has_more=has_more)
        for side, row in sides.items()
    ]
    for side, row in sides.items():
        if any(cell["whole"] for cell in row):
            lines.append(Line("", [Text(cell["whole"]) for cell in row]))
        pieces = [Text(cell["piece"], f"bold {COLOURS[side]}") for cell in row]
        lines.append(Line(side, pieces, has_more=has_more))
    lines[0].title = title
    return lines


def _show(lines: list[Line]) -> None:
    aligned(lines)
    if not all(line.label for line in lines):
        prose(sentence("bytes"))


def _read(parts: list[bytes]) -> str:
    return visible(b"".join(parts).decode(errors="backslashreplace"))
