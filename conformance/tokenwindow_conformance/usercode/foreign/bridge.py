"""The PHP or Node process that holds the user's code. bridge.php and bridge.mjs are its far end."""

import json
import shutil
import subprocess
from collections import deque
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from ...errors import CannotRun
from ...ports.php import php_command
from ..harness.failures import Endless, Fault
from ..harness.stand_ins import Tokenizer
from ..sandbox.project_copy import ProjectCopy

MARK = "@tokenwindow "  # it starts our lines, among whatever the code prints
LOAD_TIME = 45


class Ended(Fault):
    """The process is gone, and its objects with it."""


class Bridge:
    patience: float | None = 8  # seconds for one call

    def __init__(self, file: Path, name: str, copy: ProjectCopy) -> None:
        from .excerpt import Excerpt  # Python code need not wait for tree-sitter

        excerpt = Excerpt(file, name)
        self.is_php, self.numbers, sources = excerpt.is_php, excerpt.numbers, excerpt.sources()
        self.text = b"\n".join(sources.values()).decode(errors="replace")
        if not self.is_php:
            sources[file] += _hand_over(name).encode()
        copies = {str(real): str(copy.add_source(real, code)) for real, code in sources.items()}
        copy.bring(excerpt.strings)
        for packages in filter(Path.is_dir, (up / "node_modules" for up in file.parents)):
            copy.link(packages)
        vendors = (up / "vendor" for up in file.parents[:5])
        fields = {
            "file": copies[str(file)],
            "name": name,
            "namespace": excerpt.namespace,
            "standIns": Tokenizer.replaces_libraries,
            "copies": copies,
            "modules": [copies[str(module)] for module in excerpt.modules],
            "classes": {short: copies[str(real)] for short, real in excerpt.classes.items()},
            "vendor": next((str(v) for v in vendors if (v / "autoload.php").is_file()), None),
        }
        order = copy.root.with_name("order.json")
        order.write_text(json.dumps(fields))
        program = Path(__file__).with_name("bridge.php" if self.is_php else "bridge.mjs")
        self._command = [*(php_command() if self.is_php else [_node()]), str(program), str(order)]
        self._child: subprocess.Popen[bytes] | None = None

    def start(self) -> Any:
        pipe = subprocess.PIPE
        self._child = subprocess.Popen(
            self._command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
        )
        self._replies: SimpleQueue[bytes | Ended] = SimpleQueue()
        Thread(target=_listen, args=(self._child.stdout, self._replies), daemon=True).start()
        return self._reply(LOAD_TIME)

    def ask(self, action: str, handle: int, detail: Any) -> Any:
        if not self._child:
            self.start()
        self._send([action, handle, detail])
        return self._reply(self.patience)

    def _send(self, message: Any) -> None:
        assert self._child and self._child.stdin
        with suppress(OSError):  # a process that has ended shows in the reply
            self._child.stdin.write(json.dumps(message).encode() + b"\n")
            self._child.stdin.flush()

    def assign(self, name: str, value: Any) -> None:
        self.ask("assign", 0, [name, value])

    def _reply(self, patience: float | None) -> Any:
        try:
            while not isinstance(line := self._replies.get(timeout=patience), Ended):
                if "encode" not in (reply := json.loads(line)):
                    break
                self._send(Tokenizer().encode(reply["encode"]))  # its stand-in asks ours
            else:
                raise line
        except Empty:
            self._stop()
            raise Endless("it did not finish, and was stopped: is there an endless loop?") from None
        except (Ended, Endless):
            self._stop()
            raise
        Tokenizer.made += reply["standIns"]
        if "raised" in reply:
            raise Fault(reply["raised"], reply["deliberate"])
        return reply["value"]

    def _stop(self) -> None:
        if self._child:
            self._child.kill()
            self._child.wait()
        self._child = None


def _hand_over(name: str) -> str:
    """A last line for a JavaScript file, which need not export NAME."""
    owner, _, member = name.partition(".")
    exported = f"module.exports[{json.dumps(owner)}] ?? module.exports"
    found = f"typeof {owner} === 'undefined' ? {exported} : {owner}"
    return f"\n;globalThis.tokenwindowSubject = [{found}, {json.dumps(member)}, (_) => eval(_)];"


def _listen(output: IO[bytes], replies: "SimpleQueue[bytes | Ended]") -> None:
    printed: deque[bytes] = deque(maxlen=1)
    with output:
        for line in output:
            if line.startswith(MARK.encode()):
                replies.put(line[len(MARK) :])
                printed.clear()
            elif line.strip():
                printed.append(line)
    last = b"".join(printed).decode(errors="replace").strip()[-200:]
    if "Allowed memory size" in last:
        last = "it ran out of memory: is there an endless loop?"
    replies.put(Ended(f"it ended the program: {last}".removesuffix(": "), "memory" not in last))


def _node() -> str:
    if not (node := shutil.which("node")):
        raise CannotRun("checking JavaScript needs Node.js 20.6 or later, and `node` was not found")
    return node
