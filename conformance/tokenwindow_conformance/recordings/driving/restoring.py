"""Saving a loader's state as it runs, and comparing restored loaders with the unbroken run."""

import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...differences import common_start
from .facts import Restore
from .failures import described
from .loader import Loader
from .passes import Pass, take_pass
from .row_keys import Keys, joined
from .subject import copier

EARLY = 3  # batches; odd, so that two workers stand at different places
Place = tuple[int, int | None]  # an epoch and its batches so far, or None once its loop has ended


class Checkpoints:
    def __init__(self, loader: Loader, new_loader: Callable[[], Loader], run: list[Pass]) -> None:
        """`run` is the unbroken run, which grows while states are being saved."""
        self._loader, self._new_loader, self._run = loader, new_loader, run
        self._states: dict[Place, Callable[[], Any]] = {}
        self.obstacle = ""  # why a state could not be saved

    def after_batch(self, epoch: int, done: int) -> None:
        # The first epoch's length is not known yet, so it is saved after 1, 3, 7, 15... batches.
        if (epoch == 0 and done & (done + 1) == 0) or (epoch == 1 and done in self._late_steps):
            self._save((epoch, done))

    def after_epoch(self, epoch: int) -> None:
        if epoch == 0:
            self._save((epoch, None))

    def restores(self) -> Iterator[Restore]:
        first = self._run[0]
        steps = [s for epoch, s in self._states if s and not epoch and s < len(first.batches)]
        places: list[Place] = [(0, EARLY)] if EARLY in steps else [(0, s) for s in steps[:1]]
        if first.ended:
            places += [(0, None), *((1, step) for step in self._late_steps)]
        else:
            places += [(0, step) for step in steps[-1:]]
        yield from (self._judged(place) for place in dict.fromkeys(places) if place in self._states)

    @property
    def _late_steps(self) -> tuple[int, int]:
        """One that has left the first shard, if there are several; and the epoch's last."""
        count = len(self._run[0].batches)
        return count * 2 // 3, count

    def _judged(self, place: Place) -> Restore:
        """Between two epochs, some training loops go on with the old one and some with the new."""
        epoch, step = place
        restore = self._restore(place, epoch + (step is None))
        is_between = step in (None, len(self._run[epoch].batches)) and epoch + 1 < len(self._run)
        if restore.is_wrong and is_between:
            other = self._restore(place, epoch + (step is not None))
            return replace(restore, right_the_other_way=not other.is_wrong)
        return restore

    def _save(self, place: Place) -> None:
        try:
            self._states[place] = copier(self._loader.thing.state_dict())
        except Exception as error:  # accelerate's loaders have the method even where it fails
            self.obstacle = described(error)

    def _restore(self, place: Place, first_epoch: int) -> Restore:
        saved_in, step = place
        restore = Restore(saved_in, step)
        loader = self._new_loader()
        try:
            loader.thing.load_state_dict(self._states[place]())
            for epoch in range(first_epoch, min(saved_in + 2, len(self._run))):
                whole = self._run[epoch]
                done = (step or len(whole.batches)) if epoch == saved_in else 0
                # A loader that ought to end may run on for a whole epoch, to show how far it goes.
                most = len(whole.batches) + 1 if whole.ended else len(whole.batches) - done
                given = take_pass(loader.epoch(epoch), most).batches
                rest = whole.batches[done:]
                if not len(given) == len(rest) == _agreeing(given, rest):
                    restore = self._astray(restore, epoch, done, given)
                if restore.is_wrong:
                    break
        except Exception as error:
            return Restore(saved_in, step, error=described(error))
        return restore

    def _astray(self, restore: Restore, epoch: int, done: int, given: list[Keys]) -> Restore:
        unbroken = self._run[epoch].batches
        before, rest = joined(unbroken[:done]), unbroken[done:]
        again, by_nature = (np.isin(before, joined(side)).sum() for side in (given, rest))
        second = self._second_run[epoch].batches
        lengths = [len(each.batches) for each in self._run + self._second_run if each.ended]
        return replace(
            restore,
            astray_in=epoch,
            expected=len(rest),
            given=len(given),
            agreeing=_agreeing(given, rest),
            repeats_rows=bool(again and _is_one_of_each(unbroken) and again > 4 * by_nature),
            leeway=2 * (max(lengths, default=0) - min(lengths, default=0)),
            seeded=_agreeing(second, unbroken) == len(unbroken),
        )

    @cached_property
    def _second_run(self) -> list[Pass]:
        """What differs here is random, or rests on generators that a trainer saves by itself."""
        loader = self._new_loader()
        _advance_global_generators()
        return [
            take_pass(loader.epoch(epoch), len(whole.batches))
            for epoch, whole in enumerate(self._run)
        ]


def _agreeing(left: list[Keys], right: list[Keys]) -> int:
    return common_start([keys.tobytes() for keys in left], [keys.tobytes() for keys in right])


def _is_one_of_each(batches: list[Keys]) -> bool:
    """Whether rows seldom come twice, as they would if they were drawn with replacement."""
    keys = joined(batches)
    return len(np.unique(keys)) >= 0.95 * len(keys)


def _advance_global_generators() -> None:
    for _ in range(100):
        random.random()
    np.random.random(100)
    if torch := sys.modules.get("torch"):
        torch.rand(100)
