"""The operations of docs/protocol.md. Every list of operations or stages follows from these."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from .arguments import files, instructions, loaders, sequences, text, windows
from .arguments.argument import Argument, Dice, Option, Request
from .arguments.values import SEED, flag
from .messages import Json

LIST_COST = 30  # a list takes as long to handle as this many IDs


@dataclass(frozen=True)
class Operation:
    stage: str
    rule: str  # what a generated case cites
    arguments: dict[str, Argument]
    result: dict[str, str]  # each key's type
    fixed: Json = field(default_factory=dict)  # of a preset: the arguments that it does not take

    def preset(self, rule: str, fixed: Json, **changes: Any) -> "Operation":
        """This operation with some arguments fixed, which are then not sent."""
        kept = {name: argument for name, argument in self.arguments.items() if name not in fixed}
        return replace(self, rule=rule, arguments=kept, fixed=self.fixed | fixed, **changes)

    @cached_property
    def args(self) -> dict[str, str]:
        """Each argument's type."""
        return {name: argument.type for name, argument in self.arguments.items()}

    @property
    def takes_encoding(self) -> bool:
        return "encoding" in self.arguments

    @cached_property
    def options(self) -> dict[str, Option]:
        """The ways in which its requests differ: each argument with classes, and each part."""
        options: dict[str, Option] = {}
        for name, argument in self.arguments.items():
            options |= argument.parts
            if isinstance(argument.value, Option):
                options[name] = argument.value
        return options

    def build(self, classes: dict[str, str], dice: Dice, given: Json | None = None) -> Json:
        """Arguments with these classes, or else the plainest. `given` sets options outright."""
        chosen: Json = {name: argument.value for name, argument in self.arguments.items()}
        for name, option in self.options.items():
            chosen[name] = option[classes.get(name) or next(iter(option))]
        request = Request(chosen | self.fixed | (given or {}), dice)
        return {name: request[name] for name in self.arguments}

    def cost(self, args: Json) -> int:
        """The work that a request asks for, in about the time that one ID takes to send."""
        total = _length(list(args.values()))
        numbers = [
            args.get(name) for name, each in self.arguments.items() if each.shrink == "number"
        ]
        if not all(isinstance(number, int | None) for number in numbers):
            return total  # it is refused at once, as is one whose cost cannot be worked out
        for argument in self.arguments.values():
            with suppress(TypeError, ValueError, LookupError, ArithmeticError):
                total += max(0, int(argument.cost(args)))
        return total


def _length(value: Any) -> int:
    if isinstance(value, dict):
        return _length(list(value.values()))
    if not isinstance(value, list):
        return len(value) // 2 + 1 if isinstance(value, str) else 1
    if len(value) > 40:  # judged by its ends and a sample
        return _length([value[0], value[-1]]) + sum(map(_length, value[1:8])) * len(value) // 7
    return LIST_COST + sum(map(_length, value))


def _typed(names: str, kind: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), kind)


def _of(arguments: dict[str, Argument], names: Iterable[str]) -> dict[str, Argument]:
    return {name: arguments[name] for name in names}


_ENCODING = {"encoding": text.ENCODING}
_TO_DECODE = {"tokens": text.TO_DECODE, "encoding": text.ANY_ENCODING}
_ROWS = {"tokens": windows.TOKENS, **windows.SLIDING, **windows.WINDOW_OPTIONS}
_LOADING = {**loaders.BATCHING, "seed": loaders.SHUFFLE_SEED}
_POSITION = {**loaders.SETTINGS, "epoch": loaders.EPOCH, "batch": loaders.BATCH}
_DEALT = {
    "tokens": windows.DEALT_TOKENS,
    "max_length": windows.SLIDING["max_length"],
    "batch_size": loaders.BATCH_SIZE,
}
_VOCABULARY = {"vocabulary": sequences.VOCABULARY}
_AUDITED = {"train": sequences.TRAIN, "validation": sequences.VALIDATION, **_VOCABULARY}
_RATIOS = {"ratios": sequences.RATIOS}

_TOKENS = {"tokens": "[id]"}
_BATCH = {"inputs": "[[id]]", "targets": "[[integer]]"}
_BATCHES = {"inputs": "[[[id]]]", "targets": "[[[integer]]]"}
_ORDER = {"batches": "[[integer]]"}
_PASSES = {"passes": "[[[integer]]]"}
_FIGURES = {"windows": "size"} | _typed(
    "batches dropped_windows unused_tokens skipped_tokens repeated_tokens", "integer"
)

# These have presets.
_document_rows = Operation(
    "rows", "O8", _ROWS | windows.DOCUMENT_MARKS, _BATCH | {"positions": "[[integer]]"}
)
_rows = _document_rows.preset("O2", dict.fromkeys(windows.DOCUMENT_MARKS), result=_BATCH)
_row = Operation(
    "rows",
    "O6",
    _ROWS | {"index": windows.INDEX},
    {"count": "size", "input": "[id]", "target": "[integer]"},
)
_account_rows = Operation(
    "rows",
    "A6",
    {"token_count": windows.TOKEN_COUNT}
    | windows.SLIDING
    | loaders.BATCHING
    | windows.WINDOW_OPTIONS,
    _FIGURES | _typed("scored_targets padding", "integer"),
)
_shards = Operation(
    "sampling",
    "H4",
    loaders.SETTINGS | {"count": loaders.ORDER_COUNT, "epoch": loaders.EPOCH},
    _ORDER,
)
_join_documents = Operation(
    "sequences",
    "Q7",
    {
        "documents": sequences.DOCUMENTS,
        "end_of_text": sequences.SEPARATOR_ID,
        "separator": sequences.SEPARATOR,
    },
    _TOKENS,
)
_template = Operation(
    "instructions",
    "I6",
    {"entry": instructions.ENTRY, "template": instructions.TEMPLATE},
    _typed("prompt text", "string"),
)
_mapped_entries = Operation(
    "instructions",
    "I8",
    {"hex": instructions.ENTRY_FILE, "keys": instructions.KEYS},
    {"entries": "[object]"},
)
_pack_documents = Operation(
    "pack",
    "F6",
    {"files": text.FILES, **_ENCODING, "special": text.SPECIAL, "separator": sequences.SEPARATOR},
    {"hex": "hex", "sidecar": "string"},
)
_batches = _shards.preset("B1", {"pad_shards": True}, stage="batches")

OPERATIONS = {
    "read": Operation("read", "R1", {"hex": text.FILE}, {"text": "string"}),
    "model": Operation("model", "V4", {"model": text.MODEL}, {"encoding": "string"}),
    "encode": Operation(
        "encode",
        "E1",
        {"text": text.TO_ENCODE, "encoding": text.ANY_ENCODING, "special": text.SPECIAL},
        _TOKENS,
    ),
    "decode": Operation("decode", "D1", _TO_DECODE, {"hex": "hex", "text": "string"}),
    "roundtrip": Operation("decode", "D1", _TO_DECODE, _TOKENS),
    "windows": _rows.preset(
        "W1", windows.DEFAULT_OPTIONS, stage="windows", result=_typed("inputs targets", "[[id]]")
    ),
    "window": _row.preset(
        "W6", windows.DEFAULT_OPTIONS, stage="windows", result=_row.result | {"target": "[id]"}
    ),
    "contexts": Operation(
        "windows",
        "G1",
        {"input": text.CONTEXT_INPUT, "target": text.CONTEXT_TARGET, **_ENCODING},
        {"contexts": "[object]"},
    ),
    # Its arguments keep the order in which they have always been sent.
    "batches": replace(
        _batches,
        arguments=_of(_batches.arguments, ["count", *_LOADING, "epoch", *loaders.SHARDING]),
    ),
    "pipeline": Operation(
        "batches",
        "B4",
        {
            "text": windows.STORY,
            **_ENCODING,
            **windows.SLIDING,
            **_LOADING,
            "epochs": loaders.PASSES,
        },
        _typed("token_count window_count", "size") | _typed("inputs targets", "[[[id]]]"),
    ),
    "lookup": Operation("sequences", "Q1", _VOCABULARY | {"names": sequences.NAMES}, _TOKENS),
    "sequences": Operation(
        "sequences",
        "Q2",
        _VOCABULARY | {"sequences": sequences.SEQUENCES, "batch_size": loaders.BATCH_SIZE},
        {"rows": "[[[id]]]", **_BATCHES},
    ),
    "mask": Operation("sequences", "Q5", {"size": sequences.MASK_SIZE}, {"mask": "[[boolean]]"}),
    "join": _join_documents.preset("Q6", {"separator": "between"}),
    "split": Operation(
        "split", "P1", {"items": sequences.TO_SPLIT} | _RATIOS, {"parts": "[array]"}
    ),
    "split_text": Operation(
        "split", "P2", {"text": sequences.TEXT_TO_SPLIT} | _RATIOS, {"parts": "[string]"}
    ),
    "draw": Operation(
        "split",
        "P4",
        {"patterns": sequences.PATTERNS, "count": sequences.DRAW_COUNT, "seed": SEED},
        {"sequences": "array"},
    ),
    "audit": Operation(
        "audit",
        "A1",
        _AUDITED,
        {"problems": "[object]", "shared": "[integer]", "samples": "[[[string]]]"},
    ),
    "account": _account_rows.preset("A4", windows.DEFAULT_OPTIONS, stage="audit", result=_FIGURES),
    "instruction": _template.preset("I2", {"template": "book"}),
    "entries": _mapped_entries.preset("I3", {"keys": {}}),
    "collate": Operation(
        "instructions",
        "C1",
        {
            "items": sequences.ITEMS,
            "pad_id": sequences.PAD_ID,
            "ignore_index": sequences.IGNORE_INDEX,
            "max_length": sequences.CUT_LENGTH,
        },
        _BATCH,
    ),
    "instruction_batches": Operation(
        "instructions",
        "I5",
        {"hex": instructions.DATASET_FILE, **_RATIOS, **_ENCODING}
        | {"max_length": instructions.ROW_LIMIT, **_LOADING},
        _typed("sizes widths", "[size]") | {"first": "[[[integer]]]?"},
    ),
    "pack": _pack_documents.preset(
        "F1", {"special": "allow", "separator": "between"}, result={"hex": "hex"}
    ),
    "rows": _rows,
    "row": _row,
    "document_rows": _document_rows,
    "account_rows": _account_rows,
    "convention": Operation(
        "rows",
        "K3",
        {"name": windows.CONVENTION_NAME, **_DEALT, "stride": windows.CONVENTION_STRIDE}
        | {"steps": windows.CONVENTION_STEPS, "seed": SEED, **loaders.DEALING}
        | {"end_of_text": windows.END_OF_TEXT_ID},
        _BATCHES,
    ),
    "random_starts": Operation(
        "sampling",
        "S4",
        {"count": loaders.RANDOM_COUNT, "batch_size": loaders.RANDOM_BATCH_SIZE}
        | {"steps": loaders.STEPS, "seed": SEED},
        _ORDER,
    ),
    "blocks": Operation(
        "sampling",
        "H5",
        _DEALT | loaders.DEALING | {"steps": loaders.STEPS},
        _typed("inputs targets", "[[[id]]]"),
    ),
    "shards": _shards,
    "resume": Operation("resume", "B5", _POSITION | {"passes": loaders.PASSES}, _PASSES),
    "checkpoint": Operation(
        "resume", "B6", _POSITION | {"takes": loaders.TAKES}, {"state": "object"}
    ),
    "restore": Operation(
        "resume",
        "B7",
        loaders.SETTINGS | {"state": loaders.STATE, "passes": loaders.PASSES},
        _PASSES,
    ),
    "join_documents": _join_documents,
    "flatten": Operation(
        "sequences",
        "Q8",
        {"documents": sequences.DOCUMENTS, "labels": flag()},
        {"input": "[id]", **_typed("target positions", "[integer]")},
    ),
    "overlap": Operation("audit", "A5", _AUDITED, {"overlapping": "[integer]"}),
    "template": _template,
    "masked_batch": Operation(
        "instructions",
        "I7",
        {"entries": instructions.ENTRIES, **_ENCODING, "max_length": instructions.ROW_LIMIT}
        | {"ignore_index": sequences.IGNORE_INDEX, "template": instructions.TEMPLATE}
        | {"mask_prompt": flag()},
        _BATCH,
    ),
    "mapped_entries": _mapped_entries,
    "pack_documents": _pack_documents,
    "token_file": Operation(
        "files",
        "F7",
        files.TOKEN_FILE,
        {"layout": "string", "width": "size", "encoding": "string?", **_TOKENS},
    ),
    "token_file_parts": Operation(
        "files",
        "F10",
        files.TOKEN_FILE | _RATIOS | windows.SLIDING,
        {"sizes": "[size]", **_typed("first last", "[[[id]]]")},
    ),
    "vocabulary_file": Operation(
        "files", "V3", _ENCODING | text.DAMAGE | {"text": text.TO_ENCODE}, _TOKENS
    ),
}

# The steps of the pipeline, by which reports are grouped, each with its operations.
STAGES = {
    stage: [name for name, operation in OPERATIONS.items() if operation.stage == stage]
    for stage in dict.fromkeys(operation.stage for operation in OPERATIONS.values())
}
