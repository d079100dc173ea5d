"""Reading a fixture folder. Whatever is wrong in one is the fixtures' fault, never the port's."""

import json
from collections import Counter
from hashlib import sha256
from pathlib import Path, PurePosixPath

from tokenwindow_reference.tables import DATA_ROOT

from .case import Case
from .errors import Absent, CannotRun
from .links import Links

FORMAT = 1
MANIFEST = "manifest.json"
BUNDLED = DATA_ROOT / "fixtures"


class Suite:
    def __init__(self, folder: Path = BUNDLED) -> None:
        self.folder = folder
        try:
            manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8-sig"))
            if type(manifest["format"]) is not int or manifest["format"] != FORMAT:
                found = manifest["format"]
                raise self._fault(f"they have format {found!r}, not {FORMAT}: upgrade tokenwindow")
            self.kind: str = manifest["kind"]
            self.count: int = manifest["cases"]
            self.digests: dict[str, str] = dict(manifest["files"].items())
        except (OSError, ValueError, RecursionError) as error:
            raise self._fault(f"{MANIFEST} cannot be read: {error}") from None
        except (KeyError, TypeError, AttributeError):
            raise self._fault(f"{MANIFEST} needs format, kind, cases and files") from None
        for name in self.digests:
            if PurePosixPath(name).is_absolute() or ".." in name.split("/") or "\\" in name:
                raise self._fault(f"{MANIFEST} lists {name}, which is outside the folder")
        self.links = Links(self.read, third_party=self.kind == "golden")

    def read(self, name: str) -> bytes:
        if name not in self.digests or not (self.folder / name).is_file():
            raise self._fault(f"{name} is missing")
        data = (self.folder / name).read_bytes()
        if sha256(data).hexdigest() == self.digests[name]:
            return data
        as_emitted = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        if sha256(as_emitted).hexdigest() == self.digests[name]:
            raise self._fault(f"{name} was given CRLF or a BOM; put `* -text` in .gitattributes")
        raise self._fault(f"{name} was edited or damaged; emit it again")

    def cases(self) -> list[Case]:
        """Every case, in the manifest's order, once the whole folder has been verified."""
        for path in self.folder.glob("cases/*.jsonl"):
            if f"cases/{path.name}" not in self.digests:
                raise self._fault(f"cases/{path.name} is not in {MANIFEST}, so it would not run")
        contents = {name: self.read(name) for name in self.digests}
        cases = [
            self._parse(line, f"{name}, line {number}")
            for name, content in contents.items()
            if name.startswith("cases/")
            for number, line in enumerate(content.splitlines(), 1)
            if line.strip()
        ]
        if len(cases) != self.count:
            raise self._fault(f"they hold {len(cases)} cases, but {MANIFEST} says {self.count}")
        for name, times in Counter(case.id for case in cases).most_common(1):
            if times > 1:
                raise self._fault(f"{times} cases have the ID {name}")
        return cases

    def _parse(self, line: bytes, place: str) -> Case:
        try:
            try:
                return Case.from_fields(self.links.loads(line))
            except Absent as absent:
                case = Case.from_fields(json.loads(line))
                case.absent = str(absent)
                return case
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise self._fault(f"{place} is not a case: {error}") from None

    def _fault(self, problem: str) -> CannotRun:
        return CannotRun(f"the fixtures in {self.folder} are at fault, not the port: {problem}")
