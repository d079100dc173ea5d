"""Running the code as a trainer would, on its own defaults, for audit's laws to judge."""

import os
import random
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import accumulate, pairwise
from math import ceil
from pathlib import Path
from typing import Any

from ...errors import CannotRun
from ...protocol.messages import Json
from ..calls.calling import is_class
from ..calls.shapes import Rows, depth_of, fields_of, is_stream, items_of, plain
from ..foreign.remote import Remote
from ..harness.arguments import SETTINGS
from ..harness.failures import FAILURES, Fault, Unsupported, explain, is_refusal
from ..harness.roles import Literal, words
from ..harness.stand_ins import Tokenizer
from .behaviour import Behaviour, gap, try_rows
from .cutter import Ask, Cutter, each_call, in_pieces
from .parts import validation_rows
from .probing import LONG_PROBE, PIECES
from .unrecorded import unrecorded_faults

LENGTH = 32
FEWEST_ROWS, FEWEST_TOKENS = 96, 192
SAMPLED_STEPS, MOST_STEPS = 40, 3000
_ONE_STREAM = ("tokens", "text")  # with several documents or files, it may shuffle only those
_ASKS_TORCH = {"get_world_size", "DistributedSampler"}
_EXTRAS = ("attention_mask", "position_ids", "loss_mask")


class _Read(dict[str, Any]):
    """An item that is already in a recording's terms."""


class _Passes:
    """Rows that a method or a getter gives, as a loader. The rest is the object's own."""

    def __init__(self, made: Any, one_pass: Callable[[], Iterator[Any]]) -> None:
        self._made, self._one_pass, self._is_used = made, one_pass, False

    def __iter__(self) -> Iterator[Any]:
        if self._is_used and hasattr(self._made, "reset"):
            self._made.reset()
        self._is_used = True
        return self._one_pass()

    def __getattr__(self, name: str) -> Any:
        is_asked = name in ("set_epoch", "state_dict", "load_state_dict")
        if not is_asked or isinstance(self._made, Remote):
            raise AttributeError(name)
        return getattr(self._made, name)


class Training:
    def __init__(self, cutter: Cutter, behaviour: Behaviour, has_labels: bool) -> None:
        """`has_labels` says that the convention leaves the shift to the model."""
        self._cutter, self._behaviour, self._has_labels = cutter, behaviour, has_labels
        self._words = cutter.arguments.words
        self._takes_ranks = cutter.arguments.has("rank") and cutter.arguments.has("world_size")
        # Code that only asks for its rank, as to print on one, does not share out its rows.
        self._finds_ranks = not self._takes_ranks and bool(
            self._words & {"WORLD_SIZE", *_ASKS_TORCH}
        )

    def plan(self) -> Json:
        """The runs that it needs, and the faults that none of them would show."""
        cutter, behaviour = self._cutter, self._behaviour
        faults: list[Json] = []
        with suppress(*FAILURES):  # a run will meet the error too
            faults += unrecorded_faults(cutter, self._ask(spare_rows=1), behaviour)
        if behaviour.is_shuffled and self._named("shuffle") and not behaviour.has_validation:
            faults.append({"kind": "order", "summary": "it shuffles even when it is told not to"})
        ranks = 2 if self._takes_ranks or self._finds_ranks else 1
        run = {"ranks": ranks, "spare_rows": 1, "drop_last": None, "adds_workers": True}
        if behaviour.is_random or behaviour.is_endless or behaviour.is_packer:
            alone = [run | {"ranks": 1}] if self._finds_ranks else []  # a group may need a GPU
            return {"faults": faults, "runs": [run, *alone]}
        # A spare row shows what becomes of a remainder. Without one, none may be lost or repeated.
        # With a row too few, full batches and rounded-down shares do not go evenly into the ranks.
        runs = [run | {"spare_rows": spare} for spare in (1, 0, -1)] if ranks > 1 else []
        drops = [False, True] if self._named("drop_last") else [None]
        runs += [run | {"ranks": 1, "drop_last": drop_last} for drop_last in drops]
        runs.append(runs[-1] | {"spare_rows": 0, "adds_workers": False})
        return {"faults": faults, "runs": runs}

    def drive(self, run: Json) -> Json:
        """Where the run's recording is, and what it was made from."""
        from ...recordings.driving import record_object  # it needs NumPy, which is slow to import

        cutter, behaviour, ask = self._cutter, self._behaviour, self._ask(run["spare_rows"])
        windows = [] if behaviour.is_random or behaviour.is_endless else self._windows(ask)
        named: Json = dict.fromkeys(self._named("shuffle"), True)
        if run["drop_last"] is not None:
            named |= dict.fromkeys(self._named("drop_last"), run["drop_last"])
        first = cutter.start(replace(ask, kept=frozenset()))[1]()
        if run["adds_workers"] and is_stream(getattr(first, "dataset", None)):
            named |= dict.fromkeys(self._named("workers"), 2)
        ask = replace(ask, named=named)
        held_out: Rows = [], []
        if behaviour.has_validation:
            held_out = validation_rows(cutter, ask, MOST_STEPS)
        cutter.copy.sweep()

        def make(rank: int = 0, world_size: int = 1) -> Any:
            if self._finds_ranks:
                stack.close()
                self._join_group(stack, rank, world_size)
            self._thing = self.loader(replace(ask, rank=rank, world_size=world_size))
            if run["adds_workers"] and is_stream(self._thing) and "get_worker_info" in self._words:
                data = sys.modules["torch.utils.data"]
                return data.DataLoader(self._thing, None, num_workers=2, collate_fn=lambda x: x)
            return self._thing

        folder = Path(tempfile.mkdtemp(dir=cutter.copy.root.parent))
        is_sample = behaviour.is_endless or (behaviour.is_random and cutter.is_one_item)
        try:
            with ExitStack() as stack:
                maker = make if run["ranks"] > 1 else lambda: make()
                steps = SAMPLED_STEPS if is_sample else MOST_STEPS
                record_object(maker, folder, steps, name="the code", read=self.read)
        except CannotRun as error:
            cause = error.__cause__
            # Our list may stand for a dataset that has more methods, such as `shuffle`.
            is_ours = isinstance(cause, AttributeError) and isinstance(cause.obj, list | Tokenizer)
            is_ours |= self._finds_ranks or isinstance(cause, OSError)
            if not cause or is_ours or is_refusal(cause):
                raise Unsupported(str(error)) from None
            raise Fault(f"{str(error).partition(':')[0]}: {explain(cause)}") from None
        has_size = cutter.arguments.has("batch_size")
        drop_last = getattr(getattr(self._thing, "batch_sampler", None), "drop_last", None)
        if self._is_dataset:
            drop_last = None if has_size else False
        return {
            "folder": str(folder),
            "documents": ask.documents or [ask.tokens],
            "windows": windows,
            "validation": dict(zip(("input_ids", self._target_key), held_out, strict=True)),
            "separators": [
                [n for at, n in behaviour.separators.items() if at == end] for end in (0, -1)
            ],
            "batch_size": ask.batch_size if has_size else int(self._is_dataset),
            "drop_last": drop_last if run["drop_last"] is None else run["drop_last"],
            "should_shuffle": bool(self._named("shuffle")) and cutter.form.role in _ONE_STREAM,
            "takes_ranks": self._takes_ranks or self._finds_ranks,
            "ignores_workers": is_stream(self._thing) and "get_worker_info" not in self._words,
            "may_be_separated": not cutter.form.needs_separators,
            "is_random": behaviour.is_random and not behaviour.is_split,
            "is_split": behaviour.has_validation,
            "is_one_file": cutter.form.role == "folder",
            "is_dataset": self._is_dataset,
        }

    def loader(self, ask: Ask, keeps_keys: bool = False) -> Any:
        """What gives the batches or items. `read` then turns each into a recording's terms."""
        cutter = self._cutter
        made, result = cutter.start(ask, sweep=False)
        self._restore, self._keeps_keys = partial(cutter.restorer, ask, made), keeps_keys
        self._restorer: Callable[[list[Any]], list[Any]] | None = None
        self._is_dataset = False
        if cutter.is_repeated:
            return _Passes(made, partial(each_call, result))
        if cutter.is_one_item and self._behaviour.is_random:
            return (cutter.start(replace(ask, seed=None), False)[1]() for _ in iter(int, 1))
        first = result()
        if cutter.is_one_item:
            batch = self.read(first)
            self._is_dataset = True
            return [
                _Read(zip(batch, row, strict=True)) for row in zip(*batch.values(), strict=True)
            ]
        is_usual = not isinstance(first, Remote) and any(
            hasattr(first, name) for name in ("__iter__", "__getitem__")
        )
        if cutter.methods and (isinstance(first, Iterator) or not is_usual):
            waiting = [first]
            return _Passes(made, lambda: items_of(waiting.pop() if waiting else result(), 10**6))
        if is_usual and not (first is made and hasattr(made, "reset")):
            return first
        items = partial(items_of, first, 10**6)
        return _Passes(made, items) if is_class(cutter.subject) else items()

    def read(self, item: Any) -> Any:
        if isinstance(item, _Read):
            return item
        layout, fields = self._cutter.layout, fields_of(item)
        assert layout
        depth = depth_of(plain(fields[layout.keys[0]] if layout.keys else item))
        self._is_dataset = depth == 1
        self._restorer = self._restorer or self._restore(item)
        inputs, targets = map(self._restorer, replace(layout, depth=depth).rows(item))
        if len(widths := {len(row) for row in inputs + targets}) > 1:
            raise Fault(f"a batch has rows of {min(widths)} and of {max(widths)} IDs")
        read = {"input_ids": inputs, self._target_key: targets}
        read = {key: rows[0] if depth == 1 else rows for key, rows in read.items()}
        if isinstance(item, Mapping) and len(layout.keys) == 2:
            others = [key for key in item if key not in layout.keys]
            read |= {str(k): plain(item[k]) for k in others if self._keeps_keys or k in _EXTRAS}
        return _Read(read)

    @property
    def _target_key(self) -> str:
        """A Hugging Face model shifts what is called `labels`, beside `input_ids`."""
        assert self._cutter.layout
        is_named_so = self._cutter.layout.keys == ("input_ids", "labels")
        is_shifted = self._cutter.arguments.hints.get("labels") == Literal("shifted")
        return "labels" if self._has_labels or (is_named_so and not is_shifted) else "targets"

    def _named(self, part: str) -> list[str]:
        """The parameters that are settings, such as `shuffle`, and have this in their names."""
        meanings = (pair for call in self._cutter.calls() for pair in call.meanings.items())
        return [
            name
            for name, meaning in meanings
            if isinstance(meaning, Literal) and meaning.in_training is not None
            if part in words(name)
        ]

    def _windows(self, ask: Ask) -> list[Any]:
        """The inputs that it gives one at a time, in the order of the text."""
        named: Json = dict.fromkeys(self._named("shuffle") + self._named("drop_last"), False)
        named |= dict.fromkeys(self._named("workers"), 0)
        if self._behaviour.drops_a_batch or self._behaviour.is_packer:
            return []
        rows = try_rows(self._cutter, replace(ask, batch_size=1, named=named), MOST_STEPS)[0]
        if self._behaviour.is_shuffled:
            places = {token: place for place, token in enumerate(ask.tokens)}
            rows.sort(key=lambda row: places.get(row[0], 0))
        return rows

    def _ask(self, spare_rows: int) -> Ask:
        cutter, form = self._cutter, self._cutter.form
        defaults = cutter.defaults()
        length, stride, size = (
            defaults.get(role, 0) for role in ("length", "stride", "batch_size")
        )
        kept = {SETTINGS, "seed"}
        if (
            type(length) is type(stride) is int and length and stride
        ):  # its own overlap, at our length
            stride = max(1, LENGTH * stride // length)
        elif "stride" in defaults and (stride is None or stride in range(LENGTH)):
            kept.add("stride")
        else:
            stride = LENGTH if self._has_labels or "overlap" in defaults else LENGTH // 2
        size = size if size in range(2, 97) else 4
        ask = Ask(LONG_PROBE.tokens, LENGTH, stride, size, kept=frozenset(kept), seed=0)
        some = try_rows(cutter, replace(ask, batch_size=1, kept=ask.kept - {SETTINGS}), 30)
        apart = 1 if self._behaviour.is_random else gap(some, ask.tokens) or LENGTH
        step = 4 * size  # a batch for each of two workers on each of two ranks
        rows = ceil(max(FEWEST_ROWS, FEWEST_TOKENS / apart) / step) * step + spare_rows
        count = (rows - 1) * min(apart, 2 * LENGTH) + LENGTH + 1
        if self._behaviour.is_random or self._behaviour.has_validation or self._behaviour.is_packer:
            count = max(count, 1500)
        tokens = random.Random(0).sample(range(1000, 50000), count)
        if form.is_renumbered:  # an alphabet may have few letters
            tokens = [ask.tokens[n % len(ask.tokens)] for n in tokens]
        elif form.role == "documents" and self._behaviour.has_validation:
            return replace(ask, tokens=tokens, documents=in_pieces(tokens, PIECES))
        elif form.role == "documents":
            edges = [count * share // 100 for share in (0, 23, 37, 68, 81, 100)]
            if self._behaviour.is_packer:  # documents that leave room in a row
                edges = list(accumulate((5 + 7 * n % 23 for n in range(count // 28)), initial=0))
            return replace(ask, tokens=tokens, documents=[tokens[a:b] for a, b in pairwise(edges)])
        return replace(ask, tokens=tokens)

    def _join_group(self, stack: ExitStack, rank: int, world_size: int) -> None:
        """For code that asks the environment or PyTorch for its rank."""
        os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE=str(world_size))
        for name in ("RANK", "LOCAL_RANK", "WORLD_SIZE"):
            stack.callback(os.environ.pop, name, None)
        if self._words & _ASKS_TORCH:
            with suppress(ImportError):
                store = import_module("torch.testing._internal.distributed.fake_pg").FakeStore()
                group = import_module("torch.distributed")
                group.init_process_group("fake", store=store, rank=rank, world_size=world_size)
                stack.callback(group.destroy_process_group)
