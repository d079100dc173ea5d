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
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...errors import CannotRun
from ...protocol.messages import Json
from ..calls.calling import is_class
from ..calls.shapes import dataset_of, depth_of, fields_of, is_stream, items_of, plain
from ..foreign.remote import Remote
from ..harness.arguments import SETTINGS
from ..harness.failures import Fault, Unsupported, explain, is_refusal
from ..harness.roles import Literal
from .behaviour import Behaviour, gap, try_rows
from .cutter import Ask, Cutter, seed_everything
from .parts import validation_rows
from .probing import LONG_PROBE

LENGTH = 32
ROWS = 193  # one more than fills the usual batches on two ranks, so that uneven shares show
SAMPLED_STEPS, MOST_STEPS = 40, 3000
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

    def drive(self) -> Json:
        """Where its recording is, and what it was made from."""
        from ...recordings.driving import record_object  # it needs NumPy, which is slow to import

        cutter, behaviour, ask = self._cutter, self._behaviour, self._ask()
        takes_ranks = cutter.arguments.has("rank") and cutter.arguments.has("world_size")
        finds_ranks = not takes_ranks and bool(self._words & {"RANK", "get_rank"})
        folder = Path(tempfile.mkdtemp(dir=cutter.copy.root.parent))
        is_sample = behaviour.is_endless or (behaviour.is_random and cutter.is_one_item)
        held_out = (
            validation_rows(cutter, ask, MOST_STEPS) if behaviour.has_validation else ([], [])
        )
        self._require_any_order(ask)
        cutter.copy.sweep()

        def make(rank: int = 0, world_size: int = 1) -> Any:
            if finds_ranks:
                stack.close()
                self._join_group(stack, rank, world_size)
            if not cutter.parts[1:]:  # ranks start alike only if the code seeds them
                seed_everything(rank)
            return self.loader(replace(ask, rank=rank, world_size=world_size))

        try:
            with ExitStack() as stack:
                maker = make if takes_ranks or finds_ranks else lambda: make()
                steps = SAMPLED_STEPS if is_sample else MOST_STEPS
                record_object(maker, folder, steps, name="it", read=self.read)
        except CannotRun as error:
            cause = error.__cause__
            if not cause or finds_ranks or is_refusal(cause) or isinstance(cause, OSError):
                raise Unsupported(str(error)) from None
            raise Fault(f"{str(error).partition(':')[0]}: {explain(cause)}") from None
        return {
            "folder": str(folder),
            "documents": ask.documents or [ask.tokens],
            "validation": dict(zip(("input_ids", self._target_key), held_out, strict=True)),
            "separators": [
                [n for at, n in behaviour.separators.items() if at == end] for end in (0, -1)
            ],
            "may_be_separated": not cutter.form.needs_separators,
            "is_random": behaviour.is_random and not behaviour.is_split,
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
            return _Passes(made, lambda: (result() for _ in iter(int, 1)))
        if cutter.is_one_item and self._behaviour.is_random:
            return (cutter.start(replace(ask, seed=None), False)[1]() for _ in iter(int, 1))
        first = result()
        if cutter.is_one_item:
            batch = self.read(first)
            self._is_dataset = True
            return [
                _Read(zip(batch, row, strict=True)) for row in zip(*batch.values(), strict=True)
            ]
        if "get_worker_info" in self._words and is_stream(first):
            data = sys.modules["torch.utils.data"]
            return data.DataLoader(first, batch_size=None, num_workers=2, collate_fn=lambda x: x)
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

    def _ask(self) -> Ask:
        cutter, form = self._cutter, self._cutter.form
        defaults = {
            call.meanings.get(p.name): p.default
            for call in cutter.calls()
            for p in call.parameters
            if not p.required
        }
        length, stride, size = map(defaults.get, ("length", "stride", "batch_size"))
        kept = {SETTINGS}
        if type(length) is type(stride) is int:  # its own overlap, at our length
            stride = max(1, LENGTH * stride // length)
        elif "stride" in defaults and (stride is None or stride in range(1, LENGTH)):
            kept.add("stride")
        else:
            stride = LENGTH if self._has_labels or "overlap" in defaults else LENGTH // 2
        size = size if size in range(2, 97) else 4
        ask = Ask(LONG_PROBE.tokens, LENGTH, stride, size, kept=frozenset(kept), seed=0)
        in_order = try_rows(cutter, replace(ask, batch_size=1, kept=ask.kept - {SETTINGS}), 8)
        apart = 1 if self._behaviour.is_random else gap(in_order, ask.tokens) or LENGTH
        count = (ROWS - 1) * min(apart, 2 * LENGTH) + LENGTH + 1
        if self._behaviour.is_random or self._behaviour.has_validation:
            count = max(count, 1500)
        tokens = random.Random(0).sample(range(1000, 50000), count)
        if form.is_renumbered:  # an alphabet may have few letters
            tokens = [ask.tokens[n % len(ask.tokens)] for n in tokens]
        elif form.role == "documents":
            edges = [count * share // 100 for share in (0, 23, 37, 68, 81, 100)]
            return replace(ask, tokens=tokens, documents=[tokens[a:b] for a, b in pairwise(edges)])
        return replace(ask, tokens=tokens)

    def _join_group(self, stack: ExitStack, rank: int, world_size: int) -> None:
        """For code that asks the environment or PyTorch for its rank."""
        os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE=str(world_size))
        for name in ("RANK", "LOCAL_RANK", "WORLD_SIZE"):
            stack.callback(os.environ.pop, name, None)
        if "get_rank" in self._words:
            with suppress(ImportError):
                store = import_module("torch.testing._internal.distributed.fake_pg").FakeStore()
                group = import_module("torch.distributed")
                group.init_process_group("fake", store=store, rank=rank, world_size=world_size)
                stack.callback(group.destroy_process_group)

    def _require_any_order(self, ask: Ask) -> None:
        """Shuffling and workers both rest on this, and a recording does not show it."""
        cutter, behaviour = self._cutter, self._behaviour
        if cutter.is_one_item or behaviour.is_random or behaviour.is_shuffled or not cutter.layout:
            return
        ask = replace(ask, batch_size=1, kept=frozenset())
        in_order = try_rows(cutter, ask, 3)[0]
        made, result = cutter.start(ask)
        dataset = dataset_of(result())
        if len(in_order) == 3 and hasattr(dataset, "__getitem__") and not is_stream(dataset):
            item = dataset[2]
            if cutter.restorer(ask, made, item)(cutter.layout.rows(item)[0]) != in_order[2:]:
                raise Fault("item 2 is another row when it is asked for first, as in a shuffle")
