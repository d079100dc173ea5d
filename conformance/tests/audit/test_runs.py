"""The laws of whole runs, on loaders in plain Python. Each wrong one has a sound twin."""

import json
import random
from functools import partial

import numpy as np
import pytest

import tokenwindow
from tokenwindow_conformance.audit.laws import runs
from tokenwindow_conformance.recordings.driving import record_object
from tokenwindow_conformance.recordings.reading import open_recording
from tokenwindow_conformance.recordings.writing import Writer, new_recording

TOKENS = np.random.default_rng(0).integers(0, 50_000, 8 * 96 + 1)
ROWS = [(TOKENS[at : at + 8], TOKENS[at + 1 : at + 9]) for at in range(0, 8 * 96, 8)]


def batches_of(rows, size=4):
    groups = (rows[at : at + size] for at in range(0, len(rows), size))
    return [tuple(map(np.stack, zip(*group, strict=True))) for group in groups]


def shuffled(rows, seed):
    return random.Random(seed).sample(rows, len(rows))


class Sampled:
    """A loader over a dataset, whose sampler is a function of the epoch."""

    def __init__(self, indices, dataset=ROWS, num_workers=0):
        self.indices, self.dataset, self.num_workers, self.epoch = indices, dataset, num_workers, 0

    def set_epoch(self, epoch):
        self.epoch = epoch

    def __iter__(self):
        return iter(batches_of([self.dataset[at] for at in self.indices(self.epoch)]))


def order(seed, count=96):
    return shuffled(range(count), seed)


@pytest.fixture
def found(tmp_path):
    def findings(thing, **options):
        return list(runs.findings(record_object(thing, tmp_path / "recording", **options)))

    return findings


def faults(findings):
    return {finding.kind for finding in findings if finding.severity == "fault"}


SHARES = {
    "strided": (lambda r, w, e: order(e)[r::w], set()),
    "halves": (lambda r, w, e: order(e)[r * 96 // w : (r + 1) * 96 // w], set()),
    "padded": (lambda r, w, e: (order(e, 95) * 2)[:96][r::w], set()),
    "last batch dropped": (lambda r, w, e: order(e)[r::w][:-3], set()),
    "with replacement": (lambda r, w, e: random.Random(9 * e + r).choices(range(96), k=96), set()),
    "rank unused": (lambda r, w, e: order(e)[::w], {"repeated", "lost"}),
    "not split": (lambda r, w, e: order(e), {"repeated"}),
    "not split, own shuffle": (lambda r, w, e: order(9 * e + r), {"repeated"}),
    "a seed for each rank": (lambda r, w, e: order(9 * e + r)[r::w], {"repeated", "lost"}),
    "one seed for draws": (
        lambda r, w, e: random.Random(e).choices(range(96), k=96),
        {"repeated", "lost"},
    ),
    "split twice": (lambda r, w, e: order(e)[r::w][r::w], {"lost"}),
    "uneven": (lambda r, w, e: order(e)[:60] if r == 0 else order(e)[60:], {"uneven-ranks"}),
    "shrinking": (lambda r, w, e: order(e)[r::w][20 * e :], {"epoch"}),
}


@pytest.mark.parametrize(("share", "kinds"), SHARES.values(), ids=SHARES)
def test_shares_of_two_ranks(found, share, kinds):
    findings = found(lambda rank, world_size: Sampled(partial(share, rank, world_size)))
    assert faults(findings) == kinds
    for finding in findings:
        assert finding.count > 0
        assert finding.severity == "note" or (finding.cause and finding.effect and finding.fix)


def test_a_repeat_is_counted_and_shown_in_both_places(found):
    [finding] = [
        f for f in found(lambda rank, world_size: batches_of(ROWS)) if f.kind == "repeated"
    ]
    assert finding.summary == "96 of 192 rows in epoch 0 were also given by another rank"
    assert [(place.rank, place.step, place.row) for place in finding.places] == [
        (0, 0, 0),
        (1, 0, 0),
    ]


@pytest.mark.parametrize(("rows", "severity"), [(41, "note"), (44, "fault")])
def test_a_bare_datasets_shares_are_compared_in_rows(found, rows, severity):
    [finding] = found(lambda rank, world_size: [ROWS[:40], ROWS[40 : 40 + rows]][rank])
    assert (finding.kind, finding.severity, finding.count) == ("uneven-ranks", severity, rows - 40)


def test_lost_items_are_named(found):
    [finding] = found(Sampled(lambda epoch: order(epoch, 64)))
    assert (finding.kind, finding.count, finding.details) == ("lost", 32, ("its items: 64 to 95",))


def test_a_function_is_held_to_what_it_gives_one_rank(found):
    def every_third(rank, world_size):
        return batches_of(ROWS[rank :: 2 * world_size - 1])

    assert faults(found(every_third)) == {"lost"}


@pytest.mark.parametrize("source", [ROWS[:48] * 2, [row for row in ROWS[:48] for _ in "ab"]])
def test_a_source_that_repeats_is_no_fault(found, source):
    def make(rank, world_size):
        return Sampled(lambda epoch: range(rank, 96, world_size), source)

    assert faults(found(make)) == set()


@pytest.mark.parametrize(
    ("share", "kinds"),
    [
        (lambda worker: order(0)[worker::2], set()),
        (lambda worker: order(0), {"repeated"}),
        (lambda worker: order(worker), {"repeated"}),
        (lambda worker: order(worker)[worker::2], {"repeated", "lost"}),
    ],
)
def test_shares_of_two_workers(found, share, kinds):
    turns = np.stack([np.reshape(share(worker), (-1, 4)) for worker in range(2)], axis=1)
    assert faults(found(Sampled(lambda epoch: turns.ravel(), num_workers=2))) == kinds


def test_two_workers_that_both_give_the_only_batch(found):
    loader = Sampled(lambda epoch: [0, 1, 2, 3] * 2, ROWS[:4], num_workers=2)
    assert faults(found(loader)) == {"repeated"}


def test_padding_does_not_disguise_a_row(found):
    items = [TOKENS[at : at + 2 + at % 7].tolist() for at in range(96)]

    class Padded(Sampled):
        collate_fn = staticmethod(tokenwindow.collate)

        def __iter__(self):
            chosen = [items[at] for at in self.indices(self.epoch)]
            return (self.collate_fn(chosen[at : at + 4]) for at in range(0, len(chosen), 4))

    assert found(Padded(order, items)) == []
    assert faults(found(Padded(lambda epoch: order(epoch, 48), items))) == {"lost"}


@pytest.mark.parametrize("copies", [True, False])
def test_a_reused_tensor_shows_when_items_are_held_together(found, copies):
    class Dataset:
        buffer = np.zeros(9, np.int64)

        def __len__(self):
            return 96

        def __getitem__(self, index):
            self.buffer[:] = TOKENS[8 * index : 8 * index + 9]
            row = self.buffer.copy() if copies else self.buffer
            return row[:-1], row[1:]

    findings = found(Dataset())
    assert faults(findings) == (set() if copies else {"repeated", "lost"})
    assert copies or "one tensor" in findings[0].cause


@pytest.mark.parametrize("resets", [True, False])
def test_a_cursor_that_is_never_reset_empties_the_second_epoch(found, resets):
    class Cursor:
        at = 0

        def __iter__(self):
            self.at = 0 if resets else self.at
            return self

        def __next__(self):
            if self.at == len(ROWS):
                raise StopIteration
            self.at += 1
            return ROWS[self.at - 1]

    [finding] = found(Cursor())
    assert (finding.kind, finding.severity) == ("epoch", "note" if resets else "fault")


class Resumable:
    def __init__(self, mistake=None, seed=5):
        self.mistake, self.seed, self.epoch, self.done, self.skip = mistake, seed, 0, 0, 0

    def set_epoch(self, epoch):
        if self.mistake == "set_epoch clears":
            self.skip = 0

    def __iter__(self):
        seed = None if self.seed is None else self.seed + self.epoch
        batches = batches_of(shuffled(ROWS, seed))
        self.done = self.skip
        if self.mistake != "skips in every epoch":
            self.skip = 0
        for batch in batches[self.done :]:
            self.done += self.mistake != "counts late"
            yield batch
            self.done += self.mistake == "counts late"
        self.epoch += 1
        if self.mistake != "stays at the end":
            self.done = 0

    def state_dict(self):
        return {"epoch": self.epoch, "done": self.done % (24 if self.mistake == "wraps" else 99)}

    def load_state_dict(self, state):
        self.skip = state["position" if self.mistake == "wrong key" else "done"]
        if self.mistake != "forgets the epoch":
            self.epoch = state["epoch"]


@pytest.mark.parametrize("as_function", [True, False])
@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        ("set_epoch clears", "set_epoch of the same epoch"),
        ("skips in every epoch", "applied to later epochs"),
        ("counts late", "batches that were handed over"),
        ("stays at the end", "still points at that epoch's end"),
        ("wraps", "position is not restored"),
        ("forgets the epoch", "leaves out something"),
        ("wrong key", "cannot use the saved state"),
    ],
)
def test_each_mistake_in_resuming_gets_its_cause(found, mistake, said, as_function):
    [finding] = found((lambda: Resumable(mistake)) if as_function else Resumable(mistake))
    assert (finding.kind, finding.severity) == ("resume", "fault")
    assert said in finding.cause


def test_a_sound_loader_resumes(found):
    assert found(Resumable()) == []


def test_an_unseeded_order_is_a_fault_only_if_a_restore_repeats_rows(found):
    class KeepsItsOrder(Resumable):
        def __iter__(self):
            if not self.skip:
                self.seed = random.getrandbits(32)
            return super().__iter__()

        def state_dict(self):
            return super().state_dict() | {"seed": self.seed}

        def load_state_dict(self, state):
            super().load_state_dict(state)
            self.seed = state["seed"]

    assert [(f.kind, f.severity) for f in found(KeepsItsOrder())] == [("resume", "note")]
    assert faults(found(Resumable(seed=None))) == {"resume"}


@pytest.mark.parametrize("seed", [None, 3])
def test_our_own_loader_is_sound(found, seed):
    def make(rank, world_size):
        windows = tokenwindow.Windows(TOKENS, 8, 3)
        return tokenwindow.Loader(windows, 4, True, seed, rank=rank, world_size=world_size)

    assert faults(found(make)) == faults(found(make, ranks=1)) == set()
    assert faults(found(make(1, 2))) == set()
    assert faults(found(lambda rank, world_size: make(0, world_size))) == {"repeated", "lost"}


def stopped_run(folder, ranks):
    """As a command leaves it: no epochs, no dataset and no end."""
    with new_recording(folder, "train.py"):
        for rank, rows in enumerate(ranks):
            for batch in batches_of(rows):
                Writer(folder, rank).batch(batch)
    return open_recording(folder)


STOPPED = {
    "own shares, unequal counts": ([ROWS[:40], ROWS[48:]], set()),
    "several passes": ([ROWS[:8] * 6, ROWS[8:16] * 6], set()),
    "ranks swap shares": ([ROWS[:12] + ROWS[12:20], ROWS[12:20] + ROWS[:12]], set()),
    "one batch on purpose": ([ROWS[:4] * 20], set()),
    "own shuffles": ([shuffled(ROWS, 0)[:80], shuffled(ROWS, 1)[:80]], set()),
    "the same seed": ([shuffled(ROWS, 0)[:20]] * 2, {"repeated"}),
    "a batch behind": ([ROWS[:80], ROWS[4:84]], {"repeated"}),
    "a row behind": ([ROWS[:80], ROWS[1:81]], {"repeated"}),
    "two workers": (
        [[row for at in range(0, 40, 4) for row in ROWS[at : at + 4] * 2]],
        {"repeated"},
    ),
}


@pytest.mark.parametrize(("ranks", "kinds"), STOPPED.values(), ids=STOPPED)
def test_a_run_that_was_stopped(tmp_path, ranks, kinds):
    recording = stopped_run(tmp_path, ranks)
    assert faults(runs.findings(recording)) == kinds
    assert {"later epochs", "resuming"} <= set(runs.not_checked(recording))


def test_drawing_with_replacement_raises_no_alarm_by_chance(tmp_path):
    chance = random.Random(0)
    for _ in range(60):
        source, count = ROWS[: chance.choice([2, 5, 12, 96])], chance.choice([8, 20, 60])
        ranks = [chance.choices(source, k=count) for _ in range(chance.choice([1, 2, 3]))]
        recording = stopped_run(tmp_path, ranks)
        recording.whole_epochs = frozenset({0})
        assert faults(runs.findings(recording)) == set()


@pytest.mark.parametrize(
    ("parts", "kinds"),
    [
        ({(0, 0): ROWS[:48], (1, 0): ROWS[48:], (0, 1): ROWS[48:], (1, 1): ROWS[:48]}, set()),
        ({(0, 0): ROWS[:48], (1, 0): ROWS[:48]}, {"repeated"}),
        ({(0, 0): ROWS[:48], (1, 0): ROWS[52:]}, {"uneven-ranks"}),
        ({(0, 0): ROWS, (0, 1): ROWS[:40]}, {"epoch"}),
    ],
)
def test_json_lines(tmp_path, parts, kinds):
    lines = [
        json.dumps({"input_ids": x.tolist(), "targets": y.tolist(), "rank": rank, "epoch": epoch})
        for (rank, epoch), rows in parts.items()
        for x, y in batches_of(rows)
    ]
    (tmp_path / "run.jsonl").write_text("\n".join(lines))
    assert faults(runs.findings(open_recording(tmp_path / "run.jsonl"))) == kinds


def test_rows_that_are_not_the_datasets_are_not_called_lost(tmp_path):
    class Cropped(Sampled):
        def __iter__(self):
            return ((x[:, 1:], y[:, 1:]) for x, y in super().__iter__())

    recording = record_object(Cropped(order), tmp_path)
    assert list(runs.findings(recording)) == []
    assert any("not the dataset's items" in gap for gap in runs.not_checked(recording))
