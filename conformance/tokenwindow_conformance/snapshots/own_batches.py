"""The batches that a FILE:NAME gives by itself: its own tokenizer, text handling and defaults.

The other questions hand it IDs and sizes, and so cannot see a change in any of those.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..cases.texts import MAX_LISTED_IDS
from ..errors import CannotRun
from ..fixtures.read import Suite
from ..fixtures.users_texts import Text
from ..legend import Legend
from ..ports.port import IMPORT_TIME, Port
from ..protocol.messages import Json, same, to_json
from ..recordings.comparing import compare
from ..recordings.reading import batch_fields, open_recording
from ..recordings.recording import Batch, Recording
from ..terminal import counted
from .asking import started
from .questions import Sizes

FILE, FORMAT = "batches.json", 1
DEFAULT_STEPS = 100
LONG_ENOUGH = 50_000  # characters; a shorter text is repeated, to fill batches of default sizes
Runs = dict[str, Json]  # by a title: each has the `args` that were asked, and their `answer`


def planned(texts: list[Text], sizes: Sizes, encoding: str | None) -> Runs:
    runs = {}
    for text in (text for text in texts if text.content):
        args = {"text": text.content, "encoding": encoding or "gpt2", "batch_size": None}
        copies = -(-LONG_ENOUGH // len(text.content))
        own = {"max_length": None, "stride": None, "steps": DEFAULT_STEPS, "copies": copies}
        runs[f"{text.name} with its own defaults"] = {"args": args | own}
        for length, stride in sizes.settings:
            steps = max(1, MAX_LISTED_IDS // length // sizes.batch_size)
            given = {"max_length": length, "stride": stride, "steps": steps, "copies": 1}
            runs[f"{text.name} at max_length {length}, stride {stride}"] = {"args": args | given}
    return runs


def recorded(port: Port, runs: Runs, timeout: float) -> Runs:
    """Empty unless the port is the user's own code, and cuts text into rows."""
    if not port.source:
        return {}
    answered, failures = {}, []
    with started(port, max(timeout, IMPORT_TIME)) as running:
        for title, run in runs.items() if "record" in running.greeting.ops else []:
            args = run["args"] | {"name": running.name}
            args["text"] *= args.pop("copies")
            if (reply := running.send("record", args)).error:
                failures.append(reply.message or reply.error)
            answer = (
                reply.answer if reply.error else _as_json(open_recording(reply.result["folder"]))
            )
            answered[title] = {"args": run["args"], "answer": answer}
    # A text may be too short for one setting, but a missing tokenizer fails them all.
    if failures and len(failures) == len(answered):
        raise CannotRun(f"{running.name} does not run as it is written: {failures[0]}")
    return answered


def differences(left: Runs, right: Runs, labels: Sequence[str]) -> list[str]:
    """Lines on the first run of both that differs."""
    for title in (title for title in left if title in right):
        answers = [side[title]["answer"] for side in (left, right)]
        if not same(*answers):
            recordings = [_recording(answer) for answer in answers]
            comparison = compare(*recordings)
            if not comparison.different or any("error" in answer for answer in answers):
                outcomes = (f"{n}: {_outcome(a)}" for n, a in zip(labels, answers, strict=True))
                return [f"batches of {title}: {'; '.join(outcomes)}"]
            lines = comparison.lines(_legend(left[title]["args"], recordings).name_of, labels)
            return [f"batches of {title}", *(f"  {line}" for line in lines)]
    return []


def coverage(runs: Runs) -> Iterator[str]:
    for title, run in runs.items():
        answer, has_defaults = run["answer"], run["args"]["max_length"] is None
        if has_defaults and "error" in answer:
            yield f"not covered: {title}, since the code then fails or gives no batches"
        elif not has_defaults and answer.get("ended") is False:
            yield f"of {title}, only {_outcome(answer)} are covered"


def stored(runs: Runs) -> dict[str, bytes]:
    """Each text is in the folder already."""
    slim = {title: run | {"args": run["args"] | {"text": None}} for title, run in runs.items()}
    return {FILE: to_json({"format": FORMAT, "runs": slim}).encode() + b"\n"} if runs else {}


def stored_in(suite: Suite) -> Runs:
    if FILE not in suite.digests:
        return {}
    content = suite.read_json(FILE)
    if content["format"] != FORMAT:
        raise CannotRun(f"{suite.folder / FILE} has a newer format: upgrade tokenwindow")
    for title, run in content["runs"].items():
        run["args"]["text"] = suite.placeholders.expanded({"$text": title.partition(" ")[0]})
    return dict(content["runs"])


def recheck(port: Port, suite: Suite, timeout: float) -> tuple[list[str], list[str]]:
    """For `check`: lines on what has changed since the snapshot, and on what it does not cover."""
    was = stored_in(suite)
    now = (
        recorded(replace(port, convention=suite.convention or port.convention), was, timeout)
        if was
        else {}
    )
    if now:
        return differences(was, now, ["was", "now"]), list(coverage(now))
    unseen = "its own tokenizer, text handling and default arguments"
    if was:
        return [], [f"not compared: {unseen}, which only a FILE:NAME shows"]
    if port.source and suite.cases({"windows", "blocks"}):
        return [], [f"this older snapshot does not cover {unseen}: emit it again to add them"]
    return [], []


def _as_json(recording: Recording) -> Json:
    first_epoch = (batch.fields for batch in recording.batches() if not batch.epoch)
    batches = [{key: value.tolist() for key, value in fields.items()} for fields in first_epoch]
    return {"batches": batches, "ended": 0 in recording.whole_epochs}


def _recording(answer: Json) -> Recording:
    batches = [Batch(batch_fields(b), step) for step, b in enumerate(answer.get("batches", []))]
    return Recording("", batches.__iter__)


def _outcome(answer: Json) -> str:
    if "error" in answer:
        return "no batches"
    count = counted(len(answer["batches"]), "batch")
    return count if answer["ended"] else f"the first {count}"


def _legend(args: Json, recordings: list[Recording]) -> Legend:
    """The code's own tokenizer may be any, so ours names its IDs only if they spell the text."""
    legend, text = Legend.of_encoding(args["encoding"]), (args["text"] * 2).lower()
    firsts = (next(recording.batches(), None) for recording in recordings)
    starts = (batch.fields["input_ids"].ravel()[:3] for batch in firsts if batch)
    return legend if all(legend.decode(ids).lower() in text for ids in starts) else Legend()
