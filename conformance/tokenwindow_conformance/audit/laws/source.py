"""The laws that need the source: `altered`, `boundary` between its documents, and `lost`."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

import numpy as np

from ...recordings.recording import TRAINING, VALIDATION
from ...terminal import counted
from ..blocks import Mask
from ..evidence import Evidence
from ..findings import Finding
from ..needles import Indices
from ..source.coverage import Account
from ..source.origins import excerpts
from ..source.stream import Source
from ..source.tracing import Tracing

# Where each row is a batch of its own, as a dataset's items are, the true batch size is unknown.
USUAL_BATCH = 8


def altered(tracing: Tracing, source: Source) -> Iterator[Finding]:
    tally, what = tracing.altered, "are not in the source"
    cause = "the text is cleaned, cut or joined on its way, or the source or tokenizer is another"
    fix = "compare the example with its source; if the change is meant, give --allow altered"
    if source.has_conversations:
        what = "are not what the chat template gives for any conversation"
        cause = "the rows are written by hand or with another template, or lack some messages"
        fix = "make them with tokenizer.apply_chat_template"
    if tally:
        yield Finding(
            "altered",
            "fault",
            tally.count,
            f"{tally.count:,} of {counted(tracing.sequences, 'sequence')} {what}",
            tuple(tally.places),
            cause,
            "the model is trained on other text than it will be given",
            fix,
        )


def boundary(tracing: Tracing) -> Iterator[Finding]:
    if joined := tracing.joined:
        yield Finding(
            "boundary",
            "fault",
            joined.count,
            f"in {counted(joined.count, 'row')}, documents run together with no separator",
            tuple(joined.places),
            cause="the documents are joined with no end token: most tokenizers do not add one",
            effect="the model is not taught where a text ends, and takes the next for its sequel",
            fix="append the end token to each document before joining them",
        )
    elif spaced := tracing.spaced:
        summary = (
            f"in {counted(spaced.count, 'row')}, only white space parts one document from the next"
        )
        yield Finding("boundary", "note", spaced.count, summary, tuple(spaced.places))


def lost(
    tracing: Tracing, account: Account, source: Source, evidence: Evidence
) -> Iterator[Finding]:
    if why := _why_unknown(tracing, account, evidence):
        evidence.not_checked.append(f"lost text ({why})")
        return
    gaps, size = account.gaps, tracing.documents.size
    is_lost = _unexplained(tracing, account, evidence)
    excuse = _excuse(tracing, account, evidence, gaps.sizes[is_lost])
    shown = np.ones_like(is_lost) if excuse else is_lost
    if not (amount := int(gaps.sizes[shown].sum())):
        return
    whole = int(np.count_nonzero((gaps.at_start & gaps.at_end)[shown]))
    summary = f"a whole epoch never reaches {amount / size:.1%} of the source: "
    summary += counted(amount, account.unit)
    summary += f", with {whole:,} of {counted(account.documents, 'document')}" if whole else ""
    largest = gaps.starts[shown][np.argsort(-gaps.sizes[shown], kind="stable")[:3]]
    details = tuple(excerpts(source, sorted(largest.tolist())))
    note = Finding("lost", "note", amount, f"{summary} ({excuse})", details=details[:1])
    if excuse:
        yield note
        return
    cause = "part of the data is filtered out, or a shard, a worker or a rank never reads it"
    fix = "check the filters, the stride and the sharding"
    if _has_gaps_between_rows(account):
        cause, fix = "the stride is longer than the window", "make the stride at most the length"
    elif VALIDATION not in evidence.splits:
        fix += "; if that part is held out, name it with --validation"
    if evidence.recording.last_epoch_assumed_whole:
        fix += "; if the lines are only part of an epoch, give --allow lost"
    yield replace(
        note,
        severity="fault",
        summary=summary,
        cause=cause,
        effect="the model is never trained on that text",
        fix=fix,
        details=details,
    )


def _why_unknown(tracing: Tracing, account: Account, evidence: Evidence) -> str:
    recording = evidence.recording
    if tracing.first_epoch not in recording.whole_epochs or not account.sequences:
        return "no whole epoch was recorded"
    if tracing.altered:
        return "some rows could not be traced"
    is_little = account.gaps.sizes.sum() > 0.8 * tracing.documents.size
    has_one_epoch = len({epoch for _, _, epoch in evidence.last_steps}) == 1
    if recording.last_epoch_assumed_whole and has_one_epoch and is_little:
        return "the lines hold so little of the source that they look like part of an epoch"
    return ""


def _batch(tracing: Tracing, account: Account, evidence: Evidence) -> int:
    """The sequences in one step of all ranks, which is the most that `drop_last` can drop."""
    ranks, epoch = range(evidence.recording.ranks), tracing.first_epoch
    last_step = max(evidence.last_steps.get((TRAINING, rank, epoch), 0) for rank in ranks)
    return ceil(account.sequences / (last_step + 1))


def _unexplained(tracing: Tracing, account: Account, evidence: Evidence) -> Mask:
    """The gaps that are neither a truncated text nor the tail of a long one."""
    gaps, row = account.gaps, tracing.longest
    fits_a_row = gaps.seen_of_document <= row + row // 4
    batch = _batch(tracing, account, evidence)
    tail = row * (USUAL_BATCH if batch == 1 else batch)
    is_short_tail = gaps.sizes <= np.minimum(tail, gaps.seen_of_document // 4 + row * batch)
    cut_at_end = gaps.at_end & ~gaps.at_start & (fits_a_row | is_short_tail)
    cut_at_start = gaps.at_start & ~gaps.at_end & (fits_a_row | (gaps.sizes < row))
    # Texts are truncated on one side. Gaps on both are rows that went missing.
    if np.count_nonzero(cut_at_start) > 1 and np.count_nonzero(cut_at_end) > 1:
        cut_at_start[:] = False
    return np.asarray(~cut_at_end & ~cut_at_start)


def _has_gaps_between_rows(account: Account) -> bool:
    """As a stride that is longer than the window leaves them."""
    gaps = account.gaps
    return bool(np.count_nonzero(~gaps.at_start & ~gaps.at_end) > account.sequences / 2)


def _excuse(tracing: Tracing, account: Account, evidence: Evidence, sizes: Indices) -> str:
    """Why the unexplained gaps are no fault, if they are not."""
    if not len(sizes):
        return "truncated texts and tails"
    size, shares = tracing.documents.size, account.shares
    is_one_a_row = account.is_one_a_row
    rows = len(sizes) if is_one_a_row else sizes.sum() / (account.traced / account.sequences)
    drops_last = len(evidence.batch_sizes) == 1
    if rows < (_batch(tracing, account, evidence) if drops_last else evidence.recording.ranks):
        return "less than one batch, as with drop_last"
    if not is_one_a_row and len(sizes) > 1 and sizes.sum() < size / 100:
        return "remainders of packing"
    is_uneven = min(shares["seen once"], shares["seen again"]) > 0.15 * size
    if is_uneven and len(sizes) > 2 and sizes.max() < size / 5 and sizes.sum() < size / 2:
        return "the rows look drawn at random, with replacement"
    may_validate = evidence.totals["form loss"] and evidence.splits != {TRAINING}
    if may_validate and sizes.sum() < size / 4 and not _has_gaps_between_rows(account):
        return "it may be validation data that the run did not get to"
    return ""
