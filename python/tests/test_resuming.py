"""A loader's state gives the very next batch, wherever it was saved."""

import copy
import json

import numpy as np
import pytest

import tokenwindow as tw
import tokenwindow_reference as reference

WINDOWS = tw.Windows(range(24), 1, 1)


def listed(loader):
    return [inputs.tolist() for inputs, _ in loader]


@pytest.mark.parametrize("dataset", [WINDOWS, tw.Rows(range(24), 1, 1)], ids=["windows", "rows"])
def test_every_checkpoint_continues_the_run_and_carries_a_picked_seed(dataset):
    loader, run, states = tw.Loader(dataset, 5, shuffle=True), [], []
    for _ in range(3):
        for inputs, _ in loader:
            run.append(inputs.tolist())
            states.append(json.dumps(loader.state_dict()))
    for done, state in enumerate(map(json.loads, states), 1):
        resumed = tw.Loader(dataset, 5, shuffle=True)
        resumed.load_state_dict(state)
        assert resumed.state_dict() == state
        assert [batch for _ in range(state["epoch"], 3) for batch in listed(resumed)] == run[done:]


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (tw.Loader(WINDOWS, 4), "batch_size 4, but this loader has 5"),
        (tw.Loader(tw.Windows(range(9), 1, 1), 5), "count"),
        (tw.Loader(WINDOWS, 5, shuffle=True), "shuffles"),
        (tw.Loader(WINDOWS, 5, rank=0, world_size=2), "world_size"),
    ],
)
def test_another_loaders_state_is_refused(other, words):
    with pytest.raises(tw.InvalidArgument, match=words):
        tw.Loader(WINDOWS, 5).load_state_dict(other.state_dict())


def test_a_loader_can_be_copied_during_a_pass():
    loader = tw.Loader(WINDOWS, 5)
    next(iter(loader))
    assert copy.deepcopy(loader).state_dict() == loader.state_dict() | {"batch": 1}


def test_numpy_scalars_count_as_integers():
    def run(number):
        windows = tw.Windows(range(60_000), number(200), number(200))
        loader = tw.Loader(windows, number(200), True, number(255), False, number(1), number(2))
        loader.set_epoch(number(255), number(0))
        return listed(loader), loader.epoch, json.dumps(loader.state_dict())

    assert run(np.uint8) == run(int)
    assert run(np.uint8)[1] == 256


@pytest.mark.parametrize(("call", "left"), [((1,), 4), ((1, 0), 5), ((2,), 5)])
def test_setting_the_restored_epoch_keeps_the_position(call, left):
    loader = tw.Loader(WINDOWS, 5)
    loader.load_state_dict(loader.state_dict() | {"epoch": 1, "batch": 1})
    loader.set_epoch(*call)
    assert len(listed(loader)) == left
    loader.set_epoch(1)
    assert len(listed(loader)) == 5


@pytest.mark.parametrize("lib", [tw, reference], ids=["port", "reference"])
@pytest.mark.parametrize(
    "wrong", [{"batch": 99}, {"epoch": -1}, {"epoch": 2**40}, {"pad_shards": False}, {"seed": "1"}]
)
def test_a_refused_state_changes_nothing(lib, wrong):
    windows = lib.Windows(list(range(24)), 1, 1)
    loader, twin = (lib.Loader(windows, 5, shuffle=True, seed=7) for _ in range(2))
    passes = iter(loader), iter(twin)
    for batches in passes:
        next(batches)
    with pytest.raises(lib.TokenWindowError):
        loader.load_state_dict(twin.state_dict() | {"epoch": 3, "batch": 2, "seed": 8} | wrong)
    assert loader.state_dict() == twin.state_dict()
    assert str([*passes[0], *loader]) == str([*passes[1], *twin])


def test_a_pass_that_was_left_behind_does_not_move_the_state():
    loader = tw.Loader(WINDOWS, 5)
    stale = iter(loader)
    next(stale)
    loader.set_epoch(5, 2)
    assert len(list(stale)) == 4
    assert (loader.state_dict()["epoch"], loader.state_dict()["batch"]) == (5, 2)
