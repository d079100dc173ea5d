"""Cases for the audit of prepared rows, and for accounting."""

from itertools import product
from typing import Any

from tokenwindow_reference import Windows

from ..protocol.arguments.values import MAX_EXACT
from .draft import Cases, Draft
from .sequences import LETTERS, ODD_NAMES

SOUND = [[0, 1, 2, 3], [1, 2, 3, 7]]
OTHER = [[0, 6, 5, 6], [6, 5, 6, 7]]
ROWS = {
    "sound": SOUND,
    "shortest": [[0], [7]],
    "empty": [[], []],
    "unshifted": [[0, 1, 2, 7], [0, 1, 2, 7]],
    "first-differs": [[0, 1, 2, 3], [2, 2, 3, 7]],
    "middle-differs": [[0, 1, 2, 3], [1, 1, 3, 7]],
    "last-differs": [[0, 1, 2, 3], [1, 2, 2, 7]],
    "target-shorter": [[0, 1, 2], [1, 7]],
    "target-longer": [[0, 1], [1, 2, 7]],
    "no-target": [[0], []],
    "no-input": [[], [7]],
    "no-bos": [[1, 2], [2, 7]],
    "no-eos": [[0, 1], [1, 2]],
    "ends-above-eos": [[0, 1], [1, 9]],
    "starts-with-eos": [[7, 1], [1, 7]],
    "ends-with-bos": [[0, 1], [1, 0]],
    "bos-inside": [[0, 0, 1], [0, 1, 7]],
    "eos-inside": [[0, 1, 7], [1, 7, 7]],
    "eos-inside-input": [[0, 7, 1], [2, 1, 7]],
    "bos-inside-target": [[0, 1, 2], [1, 0, 7]],
    "id-in-gap": [[0, 4], [4, 7]],
    "id-in-input": [[0, 9], [1, 7]],
    "id-in-target": [[0, 1], [-100, 7]],
    "everything": [[9, 1], [2, 2**32]],
    "long": [[0] + [1] * 300, [1] * 300 + [7]],
}


def cases() -> Cases:
    audit = Draft("audit", train=[SOUND], validation=[], vocabulary=LETTERS)
    for name, row in ROWS.items():
        yield audit(f"row/{name}", "A1", "Each kind of problem is found on its own.", train=[row])
    why = "Problems are listed by part, then row, then kind, and samples stop at three."
    train = [SOUND, ROWS["no-eos"], OTHER, ROWS["everything"], SOUND]
    yield audit("order", "A1", why, train=train, validation=[ROWS["id-in-gap"], ROWS["no-bos"]])
    why = "Every shared validation row is listed, and sharing is no problem."
    yield audit("shared", "A2", why, validation=[OTHER, SOUND, OTHER, SOUND])
    why = "A row is shared only if its input and target both equal one training row's."
    mixed = [[SOUND[0], OTHER[1]], [OTHER[0], SOUND[1]]]
    yield audit("half-shared", "A2", why, train=[SOUND, OTHER], validation=mixed)
    alike = [[[12, 3], [4]], [[1], [23, 4]]]
    yield audit("same-digits", "A2", why, train=[[[1, 23], [4]]], validation=alike)
    yield audit("nothing", "A1", "No rows have no problems.", train=[])
    why = "Names are shown as they are, even an empty or a numeric one."
    row = [[ODD_NAMES["<bos>"], 0, 2, 3], [0, 2, 3, 1]]
    yield audit("odd-names", "A3", why, train=[row], vocabulary=ODD_NAMES)
    yield from _overlap()
    yield from _account()


def _account() -> Cases:
    account = Draft(
        "account", token_count=5145, max_length=4, stride=4, batch_size=8, drop_last=True
    )
    yield account("drop", "A4", "The left-over windows are counted as dropped.")
    yield account("keep", "A4", "A short last batch counts as a batch.", drop_last=False)
    for count, length, stride in product((12, 23), (4,), (3, 4, 5, 6)):
        yield account(
            f"grid/n{count}-l{length}-s{stride}",
            "A4",
            "A stride of L + 1 skips nothing, because the target covers the gap.",
            token_count=count,
            max_length=length,
            stride=stride,
            batch_size=3,
            drop_last=count % 2 == 0,
        )
    huge = {
        "past-31-bits": (2**31 + 5, 1, 1),
        "past-32-bits": (2**32 + 1025, 1024, 1),
        "trillions": (15 * 10**12 + 7, 8192, 4095),
        "skipping": (2**40 + 3, 3, 2**33 + 1),
        "exact-division": (MAX_EXACT, 1, 3),
        "below-limit": (MAX_EXACT, 1, 1),
        "at-limit": (MAX_EXACT // 6361 + 6361, 6361, 1),
        "past-limit": (2**52 + 2, 2, 1),
        "past-64-bits": (2**52 + 2**20, 2**20, 1),
    }
    for name, (count, length, stride) in huge.items():
        why = "Counts are exact up to 2^53 - 1, and refused beyond it."
        yield account(name, "A4", why, token_count=count, max_length=length, stride=stride)


def _windows(first: int, stop: int, length: int, stride: int) -> list[Any]:
    return [list(row) for row in Windows(list(range(first, stop)), length, stride)]


def _overlap() -> Cases:
    overlap = Draft("overlap", train=[], validation=[], vocabulary={"<bos>": 0, "<eos>": 1})
    for length, stride in ((4, 4), (5, 6)):
        train, validation = _windows(10, 22, length, stride), _windows(7, 26, length, 1)
        why = "Windows of the training tokens are found at every offset."
        yield overlap(f"l{length}-s{stride}", "A5", why, train=train, validation=validation)
    train = _windows(10, 19, 4, 4)
    rows: dict[str, tuple[str, list[int]]] = {
        "apart": ("Other tokens do not overlap.", [20, 21, 22, 23, 24]),
        "middle-only": ("Only the two ends are compared.", [2, 11, 12, 13, 2]),
        "out-of-order": ("The IDs must stand together and in order.", [12, 11, 10, 12, 14]),
        "across-rows": ("A half must lie in one training row.", [13, 14, 14, 2, 2]),
        "digits-run-together": ("IDs are compared whole.", [0, 11, 1, 2, 2]),
        "short-row": ("Each row has a half of its own length.", [17, 18, 2]),
    }
    for name, (why, run) in rows.items():
        yield overlap(name, "A5", why, train=train, validation=[[run[:-1], run[1:]]])
    runs = [[10, 11, 2], [10, 11, 12, 2, 2, 2, 2], [10, 11, 12, 2, 2], [10, 2, 2], [2, 11, 12]]
    alike = [[run[:-1], run[1:]] for run in runs]
    why = "Rows that start alike are each judged at their own length."
    yield overlap("same-start", "A5", why, train=train, validation=alike)
    why = "A row with no IDs never overlaps."
    yield overlap(
        "empty-rows", "A5", why, train=[[[], []], *train], validation=[[[], []], train[1]]
    )
    yield overlap("no-training", "A5", "There is nothing to overlap.", validation=train)
