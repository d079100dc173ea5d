"""Counting an epoch's rows exactly.

`audit` must allow for a source that repeats and for a dataset that it cannot read. Here the data is
ours: no window is like another, and we know which the code gives when it is left in order.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise

from ...audit.findings import Finding
from ...protocol.messages import Json
from ...recordings.recording import Recording
from ...terminal import counted

Row = tuple[int, ...]


def counting_findings(recording: Recording, driven: Json) -> Iterator[Finding]:
    places = {tuple(row): place for place, row in enumerate(driven["windows"])}
    epochs: dict[int, list[list[Row]]] = defaultdict(list)
    for batch in recording.batches():
        if batch.epoch in recording.whole_epochs:
            epochs[batch.epoch].append(list(map(tuple, batch.fields["input_ids"].tolist())))
    settings = recording.facts["loader"][0][1]
    workers = max(1, settings["workers"])
    for number, batches in epochs.items():
        if finding := _miscount(number, batches, places, recording.ranks, workers, driven):
            yield finding
            return
    orders = [[places.get(row, -1) for row in chain(*batches)] for batches in epochs.values()]
    if len(orders) == 2 and recording.ranks == 1 and not driven["is_split"]:
        yield from _of_order(orders, settings["has_set_epoch"], driven["should_shuffle"])


def lost_between_shares(driven: Json, shares: int) -> int:
    """Code may deal out its tokens and not its rows. It then has no window across two shares."""
    if shares == 1 or not (windows := driven["windows"]):
        return 0
    token = windows[len(windows) // 2][0]
    return shares * (1 + sum(token in window for window in windows))


def _miscount(
    epoch: int,
    batches: list[list[Row]],
    places: dict[Row, int],
    ranks: int,
    workers: int,
    driven: Json,
) -> Finding | None:
    given, size = Counter(chain(*batches)), driven["batch_size"] or max(map(len, batches))
    step = ranks * workers * size
    # Rows may be dropped or repeated to fill a last step, and only if it needs filling.
    leeway = step - 1 if len(places) % step else 0
    has_short_batch = not driven["is_dataset"] and any(len(batch) < size for batch in batches)
    if driven["drop_last"] and has_short_batch and ranks == 1:
        summary = f"with drop_last, a batch still has fewer than {size} rows"
        return Finding("batches", "fault", 1, summary, effect="batches differ in size")

    again = sum(times - 1 for row, times in given.items() if row in places)
    if again > (leeway if ranks > 1 else 0):
        return Finding(
            "repeated",
            "fault",
            again,
            f"{again:,} of {counted(given.total(), 'row')} in epoch {epoch} had been given before",
            cause="a shuffle that draws with replacement, shares that overlap, or rows that are "
            "left in a buffer",
            effect="the model trains on some rows more often than on others",
        )

    missing = sorted(place for row, place in places.items() if row not in given)
    if ranks == 1 and (has_short_batch or driven["drop_last"] is False):
        leeway = workers - 1 if driven["takes_ranks"] else 0
    edges = [len(places) / shares for shares in (ranks, workers) if shares > 1]
    is_at_edge = any(abs(place - edge) <= 1 for place in missing for edge in edges)
    is_cut = is_at_edge and len(missing) <= lost_between_shares(driven, ranks * workers)
    if len(missing) > leeway and not is_cut and given.keys() <= places.keys():
        return Finding(
            "lost",
            "fault",
            len(missing),
            f"epoch {epoch} never gives {len(missing):,} of its {counted(len(places), 'window')}",
            cause="a last batch, a shuffle's buffer or the remainder of a share is left out",
            effect="the model does not train on those windows",
            details=(f"such as {', '.join(f'window {place}' for place in missing[:3])}",),
        )
    return None


def _of_order(
    orders: list[list[int]], has_set_epoch: bool, should_shuffle: bool
) -> Iterator[Finding]:
    first, second = orders
    if should_shuffle and first == second == sorted(set(first)):
        summary = "with shuffling on, its rows still come in the order of the text"
        yield Finding(
            "order", "fault", 1, summary, effect="each batch is from one place in the text"
        )
    # Workers that take turns give an order with only a few different steps.
    elif first == second and len({b - a for a, b in pairwise(first)}) > len(first) / 8:
        yield Finding(
            "epoch",
            "fault" if has_set_epoch else "note",
            len(first),
            f"{'despite set_epoch, ' if has_set_epoch else ''}it shuffles each epoch the same way",
            effect="the model sees the same batches in every epoch",
            fix="add the epoch to the seed",
        )
