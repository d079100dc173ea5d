"""Faults that a recording does not show, since it copies each batch as it comes."""

from collections.abc import Iterator, Sized
from dataclasses import replace
from itertools import chain, islice, pairwise

from ...protocol.messages import Json
from ..calls.shapes import dataset_of, is_stream, items_of
from ..foreign.remote import Remote
from .behaviour import Behaviour, never_given, try_rows
from .cutter import Ask, Cutter, each_call


def unrecorded_faults(cutter: Cutter, ask: Ask, behaviour: Behaviour) -> Iterator[Json]:
    """Each has the fields of one of audit's findings."""
    is_in_order = not (behaviour.is_random or behaviour.is_shuffled)
    if is_in_order and not cutter.is_one_item and _ignores_the_index(cutter, ask):
        yield {
            "kind": "index",
            "summary": "item 2 is another row when it is asked for first",
            "effect": "shuffling, workers and ranks, which all ask by index, get the wrong rows",
        }
    if behaviour.draws and not behaviour.has_validation:
        yield from _of_chance(cutter, behaviour.draws.span)
    if cutter.form.role == "documents" and not behaviour.is_random:
        yield from _of_documents(cutter, ask, behaviour)
    if not isinstance(cutter.subject, Remote):
        yield from _of_batches(cutter, ask)


def _ignores_the_index(cutter: Cutter, ask: Ask) -> bool:
    assert cutter.layout
    ask = replace(ask, batch_size=1, kept=frozenset())
    in_order = try_rows(cutter, ask, 3)[0]
    made, result = cutter.start(ask)
    dataset = dataset_of(result())
    if len(in_order) != 3 or not hasattr(dataset, "__getitem__") or is_stream(dataset):
        return False
    item = dataset[2]
    return cutter.restorer(ask, made, item)(cutter.layout.rows(item)[0]) != in_order[2:]


def _of_chance(cutter: Cutter, span: float) -> Iterator[Json]:
    if span < 0.5:
        yield {
            "kind": "lost",
            "summary": f"all its random rows lie within {span:.0%} of the tokens",
            "cause": "the range that the starts are drawn from is too small",
            "effect": "the model is never trained on most of the text",
        }
    # What a sample or a dropped last batch leaves out changes with the size of the text.
    missing = {never_given(cutter, count) for count in (301, 303, 400)}
    if len(missing) == 1 and (count := missing.pop()) > 1:
        yield {
            "kind": "lost",
            "summary": f"a pass leaves out {count:,} windows, however long the text is",
            "cause": "a shuffle's buffer is not emptied at the end",
            "effect": "the model does not train on those windows",
        }


def _of_documents(cutter: Cutter, ask: Ask, behaviour: Behaviour) -> Iterator[Json]:
    # There are several short documents, as a shuffle may put one of them in the tail.
    documents = [ask.tokens[a:b] for a, b in pairwise((0, 40, 45, 85, 90, 130, 135, 175, 180, 220))]
    ask = replace(ask, batch_size=1, documents=documents, kept=frozenset())
    rows, targets = try_rows(cutter, ask)
    found = [{n for n, ids in enumerate(documents) if set(ids) & set(row)} for row in rows]
    joins, given = any(len(joined) > 1 for joined in found), set(chain(*rows, *targets))
    if cutter.form.is_renumbered:
        return
    if any(n % 2 for n in chain(*found)):
        # The tail of a stream is shorter than these documents, so it holds the end of one at most.
        cut_short = sum(ids[0] in given and ids[-1] not in given for ids in documents[::2])
        may_crop = behaviour.is_packer or behaviour.is_endless or not joins
        if cut_short > 2:
            yield {
                "kind": "lost",
                "severity": "note" if may_crop else "fault",
                "summary": f"the ends of {cut_short} of 5 documents are in no row",
                "effect": "the model is not trained on how documents end",
                "fix": "carry what is left of a document over into the next row",
            }
    elif joins:
        yield {
            "kind": "lost",
            "summary": "it joins documents, but leaves out one that is shorter than a window",
            "effect": "the model is never trained on short documents",
        }
    else:
        summary = "it cuts each document apart, so it drops the tail of each, and all short ones"
        yield {"kind": "lost", "severity": "note", "summary": summary}


def _of_batches(cutter: Cutter, ask: Ask) -> Iterator[Json]:
    assert cutter.layout
    result = cutter.start(ask)[1]
    loader = result()
    if cutter.layout.depth != 2 or hasattr(loader, "collate_fn"):
        return
    batches = each_call(result) if cutter.is_one_item else items_of(loader, 1)
    held = [(batch, cutter.layout.rows(batch)) for batch in islice(batches, 2)]
    if held and cutter.layout.rows(held[0][0]) != held[0][1]:
        yield {
            "kind": "repeated",
            "summary": "a batch changes when the next one is asked for",
            "effect": "a loop that prefetches or keeps batches trains on one of them over and over",
            "fix": "give a new array for each batch, or a copy",
        }
    if not cutter.is_one_item and isinstance(loader, Sized) and not hasattr(loader, "__getitem__"):
        claimed = len(loader)
        given = sum(1 for _ in islice(cutter.start(ask)[1](), claimed + 2))
        if abs(given - claimed) == 1:  # another length may be meant to count rows
            yield {
                "kind": "batches",
                "summary": f"its __len__ is {claimed}, but it gives {given} batches",
                "effect": "schedules and loops that count steps by it go wrong",
            }
