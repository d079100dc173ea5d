"""Packing: documents of any size stream into one token file (F1 to F5)."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from . import checks
from .adapters import as_tokenizer
from .document_tokens import document_tokens
from .documents import Document, read_documents
from .errors import InvalidArgument
from .markers import Special, check_mode
from .publish import FORCE, Draft, check_output, check_place, holds_data, locked
from .sequences import SEPARATORS, Separator
from .sidecar import sidecar_bytes, sidecar_path
from .text import Progress, Source, StrPath, name_of
from .token_file import TokenFile


def pack(
    paths: Sequence[Source],
    output: StrPath,
    tokenizer: Any = None,
    special: Special | None = None,
    progress: Progress | None = None,
    force: bool = False,
    field: str | None = None,
    separator: Separator = "between",
    as_text: bool = False,
) -> TokenFile:
    """Encode each file as a document or, with `field`, that key of each of its JSON lines.

    A path may also be a file that is open for reading bytes. `progress` is told how many more
    bytes have been read. `force` replaces an output that `pack` did not write. `as_text`
    packs a file that looks like JSON or UTF-16. Without `special`, a file may hold the end of
    text but no other marker, and a field may hold none.
    """
    sources = checks.listed("paths", paths)
    if checks.flag("as_text", as_text) and field is not None:
        raise InvalidArgument("give a field, or pack the files as text, but not both")
    if field is not None:
        field, special = checks.string("field", field), "reject" if special is None else special
    check_place(Path(output))
    _check_sources(sources, Path(output).resolve())
    documents = read_documents(sources, field, as_text, progress)
    return _write(documents, Path(output), tokenizer, special, force, separator)


def pack_documents(
    texts: Iterable[str],
    output: StrPath,
    tokenizer: Any = None,
    special: Special | None = None,
    force: bool = False,
    separator: Separator = "between",
) -> TokenFile:
    """As `pack`, for strings, which are taken one at a time and encoded as they are.

    Without `special`, a string that holds a marker is refused, since it would split the document.
    """
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise InvalidArgument("texts must be an iterable of strings; put a single one in a list")
    named = ((f"document {number}", text) for number, text in enumerate(texts, 1))
    documents = ((name, checks.string(name, text)) for name, text in named)
    special = "reject" if special is None else special
    check_place(Path(output))
    return _write(documents, Path(output), tokenizer, special, force, separator)


def _check_sources(sources: list[Source], target: Path) -> None:
    written = [path.stat() for path in (target, sidecar_path(target)) if path.exists()]
    for source in sources:
        status = None
        if isinstance(source, str | PathLike):
            status = Path(source).stat()  # a missing file is reported now, not hours into the run
        elif not hasattr(source, "read"):
            raise InvalidArgument(f"paths must hold paths or open files, not {source!r}")
        else:
            with suppress(OSError):  # a file in memory has no number
                status = os.fstat(source.fileno())
        if status and any(os.path.samestat(status, other) for other in written):
            raise InvalidArgument(f"{name_of(source)} is an input, and would be overwritten")


def _write(
    documents: Iterable[Document],
    output: Path,
    tokenizer: Any,
    special: Special | None,
    force: bool,
    separator: Separator,
) -> TokenFile:
    check_mode(special)
    checks.choice("separator", separator, SEPARATORS)
    checks.flag("force", force)
    tokenizer = as_tokenizer("gpt2" if tokenizer is None else tokenizer)
    width = 2 if max(tokenizer.max_id, tokenizer.end_of_text) < 2**16 else 4
    end = tokenizer.end_of_text.to_bytes(width, "little")
    dtype, target, any_text = np.dtype(f"<u{width}"), output.resolve(), False

    with locked(target.parent):
        check_output(output, force)
        draft = Draft(target)
    try:
        with draft.data.open("wb") as file:
            for index, document in enumerate(documents):
                if separator == "before" or (separator == "between" and index):
                    file.write(end)
                for text, tokens in document_tokens(document, tokenizer, special):
                    any_text = any_text or bool(text.strip(" \t\r\n"))
                    file.write(tokens.astype(dtype).tobytes())
                if separator == "after":
                    file.write(end)
            file.flush()
            os.fsync(file.fileno())
            count = file.tell() // width
        with locked(target.parent):
            check_output(output, force)  # hours may have passed
            if not any_text and not force and holds_data(target):
                raise InvalidArgument(f"there is no text to pack, and {output} has some; {FORCE}")
            draft.publish(sidecar_bytes(tokenizer.encoding, width, count))
            return TokenFile(output)
    finally:
        draft.discard()
