"""Writing a fixture folder: all or nothing, and never over a file that is not ours."""

import json
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import CannotRun
from .suite import FORMAT, MANIFEST, Suite

Files = dict[str, bytes]


def with_manifest(files: Files, kind: str, **extra: object) -> Files:
    manifest = {
        "format": FORMAT,
        "kind": kind,
        "cases": sum(
            data.count(b"\n") for name, data in files.items() if name.startswith("cases/")
        ),
        **extra,
        "files": {name: sha256(data).hexdigest() for name, data in files.items()},
    }
    return {**files, MANIFEST: (json.dumps(manifest, indent=2) + "\n").encode()}


def differences(folder: Path, files: Files) -> list[str]:
    """The files that writing would add, change or leave unlisted."""
    present = {f"cases/{path.name}" for path in folder.glob("cases/*.jsonl")}
    return [*_changed(folder, files), *sorted(present - files.keys())]


def write_folder(folder: Path, files: Files, kind: str) -> None:
    ours = _files_of_earlier_run(folder, kind)
    changed = _changed(folder, files)
    for name in changed:
        if name not in ours and ((folder / name).exists() or (folder / name).is_symlink()):
            raise CannotRun(
                f"{folder / name} is not tokenwindow's to overwrite: use another folder"
            )

    exists = folder.exists()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder if exists else folder.parent, prefix=".emit-") as scratch:
        draft = Path(scratch, "draft")
        for name in changed:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(files[name])
        if not exists:
            (draft / ".gitattributes").write_bytes(b"* -text\n")
            draft.rename(folder)
            return
        for name in changed:
            (folder / name).parent.mkdir(exist_ok=True)
        for name in changed:  # the manifest is last, so a half-moved folder cannot pass as whole
            (draft / name).replace(folder / name)
    for name in ours - files.keys():
        (folder / name).unlink(missing_ok=True)


def _changed(folder: Path, files: Files) -> list[str]:
    return [
        name
        for name, data in files.items()
        if not (folder / name).is_file() or (folder / name).read_bytes() != data
    ]


def _files_of_earlier_run(folder: Path, kind: str) -> set[str]:
    if not (folder / MANIFEST).exists():
        return set()
    try:
        earlier = Suite(folder)
    except CannotRun:
        raise CannotRun(f"{folder / MANIFEST} is not one that this version may replace") from None
    if earlier.kind != kind:
        raise CannotRun(f"{folder} holds {earlier.kind} fixtures: use another folder")
    return {MANIFEST, *earlier.digests}
