"""Serving code that cuts windows."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from tokenwindow_reference import TokenWindowError
from tokenwindow_reference.checks import require, require_ids, require_sizes
from tokenwindow_reference.tables import CONVENTIONS

from ...protocol.messages import Json
from ..calls.shapes import IGNORED, Rows
from ..harness.arguments import SETTINGS, Arguments
from ..harness.failures import Endless, TooSlow, Unsupported, time_limit
from ..harness.roles import DATA_ROLES, describe
from ..harness.stand_ins import END_OF_TEXT, Tokenizer, real_tokenizer
from ..harness.unclear import Unclear, audit_advice
from ..sandbox.project_copy import ProjectCopy
from .behaviour import INT32_MAX, study, try_rows
from .cutter import Ask, Cutter, seed_everything
from .drawing import RANDOM_ROWS
from .parts import share_settings
from .probing import PROBE, find_cutter
from .training import Training

OWN_OPS = (
    "plan",
    "drive",
    "cut",
    "record",
)  # not the spec's: the runner asks these after the cases
OWN_SECONDS = 30
RANDOM_STARTS = "nanogpt"
MAX_TIMEOUTS = 2
SHORT_INPUT = 1000  # tokens; code that was quick on the probes is not merely slow on so few


class WindowService:
    def __init__(
        self,
        load: Callable[[], Any],
        subject: Any,
        arguments: Arguments,
        copy: ProjectCopy,
        order: Json,
    ) -> None:
        """`load` gives the subject afresh."""
        self._load, self._convention = load, CONVENTIONS[order["convention"]]
        options, self._is_judged = self._convention["options"], order["is_judged"]
        self._cutter = cutter = _cutter_for(subject, arguments, copy, not options["labels"])
        self._behaviour = behaviour = study(cutter, options, self._is_judged)
        self._training = Training(cutter, behaviour, options["labels"])
        started = time.process_time()
        try_rows(cutter, cutter.probe)
        self._probe_seconds, self._timeouts = time.process_time() - started, 0
        self._has_blocks = self._convention["order"] == "blocks" and arguments.has("batch_size")
        self._misfit: list[str] = []  # why no convention is for it, and what to do
        self._fitted: str | None = None  # the convention that it is held to, though none was named
        self._fit_a_convention(order["convention"])
        self._misfit += audit_advice(order) if self._misfit else []
        seed_everything(0)

    def _fit_a_convention(self, name: str) -> None:
        behaviour = self._behaviour
        draws = None if self._convention["order"] == "random" else behaviour.draws
        is_free = behaviour.stride and not behaviour.is_seeded  # of a stride and of a fixed seed
        if draws and (not draws.are_windows or (draws.is_sampler and is_free)):
            if name == "book":
                self._fitted, self._convention = RANDOM_STARTS, CONVENTIONS[RANDOM_STARTS]
            elif draws.are_windows:
                self._misfit = [f"it draws its windows at random, which {name} does not"]
        elif draws:
            self._misfit = [
                "its rows are true windows, but which ones it gives depends on chance",
                f"If it should be able to start at every token, add --convention {RANDOM_STARTS}.",
            ]
        elif behaviour.is_packer:
            self._misfit = ["it packs or pads whole documents, which no convention does"]
        elif behaviour.is_endless and not behaviour.is_random and not self._has_blocks:
            self._misfit = [
                "it gives rows without end, so it has no list of windows to compare",
                "If it reads the tokens block by block, as llm.c does, add --convention llm.c.",
            ]

    def greeting(self) -> Json:
        cutter, behaviour = self._cutter, self._behaviour
        ops = ["blocks"] if self._has_blocks else []
        ops += [] if self._has_blocks and behaviour.is_endless else ["windows"]
        notes = list(behaviour.notes)
        if cutter.methods:
            notes.append(f"its rows come from {' and '.join(f'{n}()' for n, _ in cutter.methods)}")
        if self._misfit:
            ops = []
        elif self._is_judged and (behaviour.is_split or behaviour.drops_a_batch):
            ops = []
            does = "splits its data" if behaviour.is_split else "drops a last batch of a fixed size"
            notes.append(f"it {does}, so no case says just which windows it should give")
        elif self._fitted:
            notes.append(
                f"it draws its rows at random, so it is held to --convention {self._fitted}"
            )
        elif behaviour.is_random and self._convention["order"] != "random":
            notes.append(
                f"its rows change from call to call: for that, add --convention {RANDOM_STARTS}"
            )
        stride = None if behaviour.stride == "half" else behaviour.stride
        greeting = {"ops": [*ops, *OWN_OPS], "stride": stride, "notes": notes}
        greeting |= {"convention": self._fitted} if self._fitted else {}
        return greeting | ({"max_id": INT32_MAX} if behaviour.is_int32 else {})

    def describe(self, meaning: Any) -> str:
        return self._cutter.form.description if meaning in DATA_ROLES else describe(meaning)

    def answer(self, op: str, args: Json) -> Json:
        if op in OWN_OPS:
            with time_limit(OWN_SECONDS):
                own = self._plan, self._training.drive, self._cut, self._record
                return own[OWN_OPS.index(op)](args)
        size = len(args["tokens"]) if isinstance(args["tokens"], list) else 0
        if self._timeouts >= MAX_TIMEOUTS and size > SHORT_INPUT:
            raise TooSlow("it was not asked about more long inputs")
        if self._timeouts >= 2 * MAX_TIMEOUTS:
            raise Unsupported("it was not asked again after so many endless loops")
        try:
            with time_limit(1.5 + size / 1000 + 20 * self._probe_seconds):
                return self._blocks(args) if op == "blocks" else self._windows(args)
        except Endless:
            if self.refusal(op, args):
                raise
            self._timeouts += 1 if size > SHORT_INPUT else 2
            if size > SHORT_INPUT or self._probe_seconds > 0.01:
                raise TooSlow("it was stopped before it had finished") from None
            raise

    def refusal(self, op: str, args: Json) -> str | None:
        """The error code that these arguments deserve, if any."""
        if op in OWN_OPS:
            return None
        try:
            require_ids(args["tokens"])
            require_sizes(**{key: args[key] for key in args if key not in ("tokens", "rank")})
            require(int, rank=args.get("rank", 0))
        except TokenWindowError as error:
            return error.code
        if not 0 <= args.get("rank", 0) < args.get("world_size", 1):
            return "invalid_argument"
        options = self._convention["options"]
        span = args["max_length"] * args.get("batch_size", 1) * args.get("world_size", 1)
        has_next = options["last_target"] == "next"
        needed = span + has_next if options["tail"] == "drop" else 2
        count = len(args["tokens"]) + (options["prefix"] is not None)
        return "too_short" if count < needed else None

    def _windows(self, args: Json) -> Json:
        tokens, restore = self._without_separators(args["tokens"])
        if self._behaviour.needs_next and not self._behaviour.separators:
            tokens = [*tokens, 1] if isinstance(tokens, list) else tokens
        ask = Ask(tokens, args["max_length"], args["stride"])
        if self._behaviour.masks_after_end and isinstance(tokens, list) and END_OF_TEXT in tokens:
            raise Unsupported("the code does not score what follows an end of text")
        if (
            (fixed := self._behaviour.stride)
            and type(length := ask.max_length) is int
            and length > 0
        ):
            strides = {"length": length, "length+1": length + 1, "half": length // 2}
            if ask.stride != strides.get(str(fixed), fixed) or type(ask.stride) is not int:
                raise Unsupported("the code has a fixed stride")
        if self._convention["order"] == "random" and self._behaviour.is_random:
            # A shuffle's buffer gives the last windows only after a whole pass.
            size = len(tokens) if isinstance(tokens, list) else 0
            enough = RANDOM_ROWS + 2 * size if self._behaviour.is_endless else None
            rows = self._cutter.rows(replace(ask, batch_size=RANDOM_ROWS), enough)
        else:
            is_sampler = self._behaviour.is_random and self._behaviour.is_endless
            rows = self._cutter.rows(ask, len(PROBE.tokens) if is_sampler else None)
        rows = restore(rows)
        if self._behaviour.pads_tail and len(rows[0]) == len(rows[1]):
            whole = [n for n, target in enumerate(rows[1]) if target[-1:] != [IGNORED]]
            rows = [rows[0][n] for n in whole], [rows[1][n] for n in whole]
        if self._behaviour.is_shuffled and not self.refusal("windows", args):
            rows = _in_order(rows, replace(ask, tokens=args["tokens"]))
        return {"inputs": rows[0], "targets": rows[1]}

    def _blocks(self, args: Json) -> Json:
        if args["world_size"] != 1 and not self._cutter.arguments.has("rank"):
            raise Unsupported("the code takes no rank")
        steps, length = args["steps"], args["max_length"]
        if type(steps) is not int or steps < 1:
            raise Unsupported("the code takes no number of steps")
        tokens, restore = self._without_separators(args["tokens"])
        ask = Ask(tokens, length, length, args["batch_size"], args["rank"], args["world_size"])
        batches: list[Any] = []
        while len(batches) < steps:  # a loader that ends is started again, as a trainer would
            if not (more := list(islice(self._cutter.batches(ask, steps), steps - len(batches)))):
                break
            batches += map(restore, more)
        return {"inputs": [b[0] for b in batches], "targets": [b[1] for b in batches]}

    def _without_separators(self, tokens: Any) -> tuple[Any, Callable[[Rows], Rows]]:
        """Where the code adds a separator, we leave a token out, and put it back in its place."""
        if not (separators := self._behaviour.separators):
            return tokens, lambda rows: rows
        if not isinstance(tokens, list) or len(tokens) <= len(separators):
            raise Unsupported("the code adds a separator, so it never has so few tokens")
        inner = tokens[0 in separators : len(tokens) - (-1 in separators)]
        used = {token for token in tokens if type(token) is int}
        unused = (n for n in range(1000, 10**7) if n not in used)
        spares = {separator: next(unused) for separator in set(separators.values())}
        back = {spare: separator for separator, spare in spares.items()}
        back |= {separators[at]: tokens[at] for at in sorted(separators, reverse=True)}
        first = back | ({separators[0]: tokens[0]} if 0 in separators else {})

        def restore(rows: Rows) -> Rows:
            # One ID may both open and end the text. Only in a row's first place can it open it.
            opens = (first, first if self._convention["options"]["labels"] else back)
            inputs, targets = (
                [[*_renamed(row[:1], start), *_renamed(row[1:], back)] for row in column]
                for column, start in zip(rows, opens, strict=True)
            )
            return inputs, targets

        return _renamed(inner, spares), restore

    def _plan(self, _: Json) -> Json:
        if not self._cutter.layout:
            raise Unsupported("its rows cannot be read")
        understood = self._cutter.arguments.understood
        unvaried = [name for name, meaning in understood.items() if meaning == "default"]
        return self._training.plan() | {"misfit": self._misfit, "unvaried": unvaried}

    def _cut(self, args: Json) -> Json:
        """Its rows of real texts, through GPT-2's tokenizer. `is_whole` if they should be all."""
        cutter, behaviour = self._cutter, self._behaviour
        if cutter.form.alphabet != "decimal":
            return {"takes": "characters" if cutter.form.alphabet else "ids"}
        texts = args["texts"] if cutter.form.gather else ["\n\n".join(args["texts"])]
        is_sample = behaviour.is_random or behaviour.is_endless
        with real_tokenizer("gpt2"):
            tokens = Tokenizer().encode("".join(texts))
            ask = Ask(tokens, args["max_length"], args["stride"], documents=texts)
            inputs, targets = cutter.rows(ask, RANDOM_ROWS if is_sample else None)
        is_whole = not (is_sample or behaviour.is_split or behaviour.drops_a_batch)
        return {
            "takes": "text",
            "texts": texts,
            "inputs": inputs,
            "targets": targets,
            "is_whole": is_whole,
        }

    def _record(self, args: Json) -> Json:
        """Records the code as it is written: its own tokenizer, defaults and batches."""
        from ...recordings.driving import record_object

        Tokenizer.replaces_libraries = False
        length, stride = args["max_length"], args["stride"]
        kept = {SETTINGS, "batch_size", "seed"}
        kept |= set() if length else {"length", "length+1"}
        kept |= set() if stride else {"stride", "overlap"}
        folder = Path(tempfile.mkdtemp(dir=self._cutter.copy.root.parent))
        with real_tokenizer(args["encoding"]):
            self._cutter.subject = self._load()
            self._cutter.copy.sweep()
            texts, tokens = [args["text"]], Tokenizer().encode(args["text"])
            ask = Ask(
                tokens, length or 4, stride or 4, 4, documents=texts, kept=frozenset(kept), seed=0
            )
            loader, read = self._training.loader(ask, keeps_keys=True), self._training.read
            record_object(lambda: loader, folder, args["steps"], name=args["name"], read=read)
        return {"folder": str(folder)}


def _cutter_for(subject: Any, arguments: Arguments, copy: ProjectCopy, shifts_run: bool) -> Cutter:
    """Code that splits its data is asked to train on all of it, unless it cannot."""
    try:
        cutter = find_cutter(subject, arguments, copy, shifts_run)
        if cutter.layout or not share_settings(arguments):
            return cutter
    except Unclear:
        if not share_settings(arguments):
            raise
    arguments.hints |= dict.fromkeys(share_settings(arguments), "default")
    return find_cutter(subject, arguments, copy, shifts_run)


def _renamed(row: list[Any], names: dict[int, Any]) -> list[Any]:
    return [names.get(token, token) if type(token) is int else token for token in row]


def _in_order(rows: Rows, ask: Ask) -> Rows:
    """Sorted by where each input starts. An input keeps its own target, right or wrong."""
    if len(rows[0]) != len(rows[1]):
        return rows
    starts = defaultdict(list)
    for start in reversed(range(0, len(ask.tokens), ask.stride)):
        run = ask.tokens[start : start + ask.max_length + 1]
        starts[str((run[: ask.max_length], run[1:]))].append(start)
        starts[str(run[: ask.max_length])].append(start)
    # The same input may stand in several places, with different targets.
    places = [
        (starts[str(pair)] or starts[str(pair[0])] or [len(ask.tokens)]).pop()
        for pair in zip(*rows, strict=True)
    ]
    order = sorted(range(len(places)), key=places.__getitem__)
    return [rows[0][i] for i in order], [rows[1][i] for i in order]
