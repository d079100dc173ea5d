"""Talking to an adapter that may crash, hang, flood or print anything at all."""

import os
import shutil
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import IO

from ..errors import CannotRun
from ..protocol.greeting import Greeting
from ..protocol.messages import Json, to_json
from .replies import Breakdown, Reply, parse_greeting, parse_reply, printed_result, quote

LINE_ALLOWANCE = 16_000_000
PIPE_BYTES = 1 << 16  # each read waits for the other threads, so there should be few
# Any thread may be given a signal, but only the main one acts on it, and only when it is awake.
WAKE_SECONDS = 0.2


class Hang(Breakdown):
    pass


class Exit(Breakdown):
    def __init__(self, cause: str, log: str) -> None:
        super().__init__(f"{cause}; its log ends: {log[-600:]}" if log else cause)
        self.cause, self.log = cause, log


class Connection:
    """The runner's end of the pipes. After a breakdown, the next request restarts the command."""

    def __init__(self, command: Sequence[str], timeout: float, start_time: float = 0) -> None:
        """`start_time` allows a greeting more seconds than a reply, as for slow imports."""
        self._command, self._timeout = command, timeout
        self._start_time = max(timeout, start_time)
        self._process: _Process | None = None
        self._answered = 0
        self._limits: deque[int] = deque()  # the longest line for each reply that is awaited

    def __enter__(self) -> "Connection":
        try:
            self.greeting = self._start()
        except Exit as error:
            # Node and Java name the cause above a long stack trace, and Python below it.
            log = (f"  {line[:300]}" for line in error.log.splitlines()[-40:])
            raise CannotRun(f"no greeting: {error.cause}", *log) from None
        except Breakdown as error:
            raise CannotRun(f"no greeting: {error}") from None
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        if self._process:
            self._process.kill()
        self._process = None
        self._limits.clear()

    @property
    def is_waiting(self) -> bool:
        """Whether a request has been sent whose reply has not been taken."""
        return bool(self._limits)

    def send(self, op: str, args_json: str, expected_size: int = 0) -> None:
        """The adapter gets the request as soon as it has answered those before it."""
        if not self._process:
            self._start()
        assert self._process
        self._limits.append(LINE_ALLOWANCE + 4 * expected_size)
        request = f'{{"id":{self._answered + len(self._limits)},"op":"{op}","args":{args_json}}}\n'
        self._process.send(request.encode(), self._limits[-1])

    def receive(
        self, is_right: Callable[[bytes], bool] = lambda result: False, timeout: float = 0
    ) -> Reply | None:
        """The next reply, or None if its result, as it was printed, `is_right`."""
        assert self._process
        self._answered += 1
        with self._stopping_on_error():
            line = self._process.receive(self._limits.popleft(), max(self._timeout, timeout))
            result = printed_result(line, self._answered)
            return None if result and is_right(result) else parse_reply(line, self._answered)

    def ask(self, op: str, args: Json, expected_size: int = 0, timeout: float = 0) -> Reply:
        """`timeout` allows this request more seconds than the others."""
        assert not self.is_waiting
        self.send(op, to_json(args), expected_size)
        reply = self.receive(timeout=timeout)
        assert reply
        return reply

    def finish(self) -> None:
        if self._process:
            self._process.finish()

    def _start(self) -> Greeting:
        with self._stopping_on_error():
            with _starting:
                self._process = _Process(self._command, self._timeout)
                _running.add(self._process)
            self._process.send(b"", LINE_ALLOWANCE)
            return parse_greeting(self._process.receive(LINE_ALLOWANCE, self._start_time))

    @contextmanager
    def _stopping_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.stop()
            raise


def end_all_adapters() -> None:
    """Each adapter leads a process group of its own, so Ctrl-C does not reach it."""
    _starting.acquire()  # for good, so that no thread starts its adapter again
    for process in list(_running):
        process.kill()


_starting = threading.Lock()
_running: "set[_Process]" = set()


class _Process:
    """The pipes are used only by daemon threads, so that no child can block the runner."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        pipe = subprocess.PIPE
        argv = [shutil.which(command[0]) or command[0], *command[1:]]  # on Windows, npx is npx.cmd
        try:
            self._child = subprocess.Popen(
                argv, PIPE_BYTES, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise Breakdown(f"cannot start {command[0]}: {error.strerror}") from None
        self._timeout = timeout
        self._jobs: SimpleQueue[tuple[bytes | None, int] | None] = SimpleQueue()
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._log: deque[bytes] = deque(maxlen=64)
        self._logger = threading.Thread(target=self._drain, args=[self._child.stderr], daemon=True)
        self._logger.start()
        pipes = [self._child.stdin, self._child.stdout]
        threading.Thread(target=self._talk, args=pipes, daemon=True).start()

    def send(self, request: bytes, limit: int) -> None:
        self._jobs.put((request, limit))

    def receive(self, limit: int, timeout: float) -> bytes:
        try:
            line = self._next_line(timeout)
        except Empty:
            advice = "is its output flushed? --timeout allows more"
            raise Hang(f"the adapter sent no line in {timeout:g} s ({advice})") from None
        if len(line) >= limit:
            raise Breakdown(f"the adapter flooded its output: a line of over {limit:,} bytes")
        if not line:
            raise self._exit("the adapter ended without a reply")
        return line

    def finish(self) -> None:
        self._jobs.put((None, 200))
        try:
            if extra := self._next_line(self._timeout):
                raise Breakdown(f"after its last reply, the adapter printed {quote(extra)}")
            self._child.wait(self._timeout)
        except (Empty, subprocess.TimeoutExpired):
            # A helper that it left behind may hold the pipe; only its own exit counts.
            if self._child.poll() is None:
                raise Hang("the adapter did not exit when its input ended") from None
        if self._child.returncode:
            raise self._exit("the adapter failed when its input ended")

    def kill(self) -> None:
        with suppress(OSError):
            if os.name == "nt":
                tree = ["taskkill", "/F", "/T", "/PID", str(self._child.pid)]
                subprocess.run(tree, capture_output=True)
            else:
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
        self._child.wait()
        self._jobs.put(None)
        _running.discard(self)

    def _next_line(self, timeout: float) -> bytes:
        deadline = time.monotonic() + timeout
        while (left := deadline - time.monotonic()) > WAKE_SECONDS:
            with suppress(Empty):
                return self._lines.get(timeout=WAKE_SECONDS)
        return self._lines.get(timeout=max(left, 0))

    def _talk(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        with suppress(OSError), stdout, stdin:
            for request, limit in iter(self._jobs.get, None):
                with suppress(OSError):  # a dead adapter shows as the end of its output
                    if request is None:
                        stdin.close()
                    else:
                        stdin.write(request)
                        stdin.flush()
                self._lines.put(stdout.readline(limit))

    def _drain(self, stderr: IO[bytes]) -> None:
        with stderr:
            self._log.extend(iter(partial(os.read, stderr.fileno(), 65536), b""))

    def _exit(self, cause: str) -> Exit:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        self._logger.join(0.2)
        log = b"".join(self._log.copy())[-8000:].decode(errors="replace").strip()
        return Exit(f"{cause} (exit status {self._child.returncode})", log)
