"""Recording what the user's code really gives, for snapshots and `diff`."""

import shutil
from pathlib import Path

from ..errors import CannotRun
from ..ports.port import IMPORT_TIME, Port
from ..ports.replies import Breakdown


def record_as_written(
    port: Port, text: str, folder: Path, timeout: float, encoding: str = "gpt2", steps: int = 200
) -> bool:
    """Says whether the code gives rows, and so whether `folder` now holds a recording.

    It runs with its own tokenizer and its own defaults. `encoding` is for code that takes a
    tokenizer or IDs. A length, a stride or a batch size that has no default is 4.
    """
    request = {"text": text, "encoding": encoding, "steps": steps, "name": port.name}
    with port.connect(timeout) as connection:
        if "record" not in connection.greeting.ops:
            return False
        try:
            answer, message = connection.ask("record", request, timeout=IMPORT_TIME + timeout)
        except Breakdown as error:
            answer, message = {}, str(error)
        if "result" not in answer:
            raise CannotRun(f"{port.name} cannot be run as it is written: {message}")
        shutil.copytree(answer["result"]["folder"], folder, dirs_exist_ok=True)
    return True
