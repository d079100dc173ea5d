"""How a recorded command's processes and the tokenwindow that started them tell each other things.

They share a temporary folder. Each rank keeps a file there that says what it is doing.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

SETTINGS = "TOKENWINDOW_RECORDING"  # a variable of the environment, which holds JSON
SAW_TORCH, CLOSE = "saw-torch", "close"  # empty files
RUNNING, STOPPED, EXITED = "running", "stopped", "exited"
# A rank that has stood still for long in a backward pass, or in a call to the other ranks.
IN_BACKWARD, IN_COLLECTIVE = "in-backward", "in-collective"


class Status(NamedTuple):
    state: str
    pid: int
    rank: int
    ranks: int  # on this machine
    steps: int
    backward_passes: int
    error: str = ""

    def write(self, folder: Path) -> None:
        draft = folder / f"{self.pid}.draft"
        draft.write_text(json.dumps(self))
        draft.replace(folder / f"{self.rank}.status")


def read_statuses(folder: Path) -> list[Status]:
    return [Status(*json.loads(path.read_text())) for path in sorted(folder.glob("*.status"))]
