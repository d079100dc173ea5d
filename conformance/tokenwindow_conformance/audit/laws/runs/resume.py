"""`resume`: a restored loader does not go on as an unbroken one does."""

from collections.abc import Iterator

from ....recordings.driving.facts import Restore
from ....terminal import counted
from ...findings import Finding
from .run import Run

RESTORES_TOLD = 3


def resume(run: Run) -> Iterator[Finding]:
    restores = run.facts.restores
    astray = [(rank, r) for rank, r in restores if r.error or r.astray_in is not None]
    wrong = [(rank, restore) for rank, restore in astray if restore.is_wrong]
    if wrong:
        cause, fix = _cause_and_fix(run, wrong[0][1])
        yield Finding(
            "resume",
            "fault",
            len(wrong),
            f"{len(wrong)} of {counted(len(restores), 'restore')} did not go on as an unbroken run",
            cause=cause,
            effect="after a restart, the model sees some rows twice or never",
            fix=fix,
            details=tuple(_account(run, *each) for each in wrong[:RESTORES_TOLD]),
        )
        return
    if particular := [each for each in astray if each[1].right_the_other_way]:
        which = "the same" if particular[0][1].step is None else "the next"
        yield Finding(
            "resume",
            "note",
            len(particular),
            f"a state saved at an epoch's end goes on rightly only if resumed in {which} epoch",
            fix=f"after such a restore, start your loop over epochs at {which} one",
            details=(_account(run, *particular[0]),),
        )
    if unseeded := [each for each in astray if not each[1].right_the_other_way]:
        yield Finding(
            "resume",
            "note",
            len(unseeded),
            "a restored loader gives other batches, but so does a second unbroken run",
            cause="it shuffles or samples with no seed, or with a generator that it does not own",
            fix="to resume exactly, give it a seeded generator, and save that in its state",
            details=(_account(run, *unseeded[0]),),
        )


def _account(run: Run, rank: int, restore: Restore) -> str:
    place = "at the end" if restore.step is None else f"after {counted(restore.step, 'batch')}"
    saved = f"saved {place} of epoch {restore.epoch}"
    if run.ranks > 1:
        saved = f"rank {rank}, {saved}"
    if restore.error:
        return f"{saved}: restoring raised {restore.error}"
    is_rest = restore.astray_in == restore.epoch
    part = "the rest of that epoch" if is_rest else f"epoch {restore.astray_in}"
    if restore.given != restore.expected:
        return f"{saved}: {part} has {counted(restore.given, 'batch')}, not {restore.expected:,}"
    return f"{saved}: {part} has other rows, after {counted(restore.agreeing, 'batch')} that agree"


def _cause_and_fix(run: Run, restore: Restore) -> tuple[str, str]:
    if restore.error:
        return "a new loader cannot use the saved state", "load just what state_dict gives"
    if restore.step is None and not restore.given:
        return (
            "the state of a finished epoch still points at that epoch's end",
            "move the position to the start of the next epoch when an epoch ends",
        )
    if restore.astray_in != restore.epoch and restore.given < restore.expected:
        return (
            "the restored position is applied to later epochs too",
            "use the restored position for one pass, and then set it back to 0",
        )
    if restore.step and restore.given == restore.expected + restore.step:
        if run.settings.has_set_epoch:
            return (
                "the position is not restored, or set_epoch of the same epoch clears it",
                "start the next pass at the saved position, unless the epoch has changed",
            )
        return "the position is not restored", "start the next pass at the saved position"
    if restore.given != restore.expected:
        return (
            "the saved position is not the number of batches that were handed over",
            "count a batch just before it is yielded, and save what buffers and workers hold",
        )
    return (
        "the state leaves out something that sets the order: an epoch, seed, shard or buffer",
        "save and restore all that the order depends on",
    )
