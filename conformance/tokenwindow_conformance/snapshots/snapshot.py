"""`emit --text --from`: a port's own answers as a fixture folder, and how they have changed."""

from collections.abc import Iterator
from dataclasses import replace

from ..errors import CannotRun
from ..fixtures.read import TOKEN_NAMES, Suite
from ..fixtures.users_texts import Text
from ..fixtures.write import Files, with_manifest
from ..ports.port import Port
from ..protocol.messages import Json, same, to_json
from ..terminal import counted
from . import own_batches
from .asking import Reply, RunningPort, Tokenized, agree_on_tokenizer, started
from .questions import ASKED, Answered, Sizes, ask_about, gaps
from .report import difference_lines, tally

ANY_NAME = {"encoding": None}  # a tokenizer that was given a new name is still compared


def take_snapshot(
    port: Port,
    texts: list[Text],
    sizes: Sizes,
    encoding: str | None,
    timeout: float,
    earlier: Suite | None,
) -> tuple[Files, list[str], list[str]]:
    """The folder's files, notes on what they cover, and lines on what has changed."""
    if not any(text.content for text in texts):
        raise CannotRun("nothing to record: every text is empty")
    with started(port, timeout) as running:
        agree_on_tokenizer([running], encoding)
        asked = [each for text in texts for each in ask_about(text, [running], sizes, encoding)]
        kept = [each for each in asked if each.is_offered]
        _refuse_failures(running.name, asked)
        runs = own_batches.recorded(port, own_batches.planned(texts, sizes, encoding), timeout)
        if lines := _second_opinion(port, timeout, encoding, kept, runs):
            raise CannotRun(
                f"{running.name} gave two answers to one question, so it cannot be recorded: "
                "it is random, or depends on earlier calls; seed it for each call",
                *lines,
            )
        changes = list(_changes(earlier, kept, runs)) if earlier else []
        files = _files(running, port.convention, kept, own_batches.stored(runs))
        return files, [*_notes(running, asked), *own_batches.coverage(runs)], changes


def _refuse_failures(name: str, asked: list[Answered]) -> None:
    for each in asked:
        [reply], failure = each.replies, f"{name} failed on {each.case.id}, so nothing was recorded"
        if each.is_offered and reply.error not in (None, "too_short"):
            raise CannotRun(f"{failure}: {reply.message or reply.error}")
        if each.case.op == "encode" and not reply.error and reply.tokens is None:
            raise CannotRun(f"{failure}: its tokens are not a list of integers")
    if not asked:
        raise CannotRun(f"nothing to record: {name} offers none of {', '.join(ASKED)}")
    if all(each.replies[0].error for each in asked):
        cause = asked[0].replies[0].message or asked[0].replies[0].error
        raise CannotRun(f"nothing to record: {name} refused every request: {cause}")


def _second_opinion(
    port: Port, timeout: float, encoding: str | None, kept: list[Answered], runs: own_batches.Runs
) -> list[str]:
    """Where a new process differs, asked in another order: an answer may rest on neither."""
    labels = ["once", "again"]
    with started(port, timeout) as again:
        agree_on_tokenizer([again], encoding)
        for each in reversed(kept):
            twice = replace(each, replies=[*each.replies, again.ask(each.case.op, each.case.args)])
            if twice.differs:
                return difference_lines(twice, labels, [each.tokenized[0].legend.name_of] * 2)
    return own_batches.differences(runs, own_batches.recorded(port, runs, timeout), labels)


def _notes(port: RunningPort, asked: list[Answered]) -> list[str]:
    ops = [each.case.op for each in asked if each.is_offered]
    notes = [f"{counted(len(ops), 'answer')} of {port.name}: {', '.join(dict.fromkeys(ops))}"]
    if refused := [each for each in asked if not each.is_offered]:
        requests = f"{counted(len(refused), 'request')} such as {refused[0].case.id}"
        notes.append(f"left out, {requests}: {refused[0].replies[0].message or 'not offered'}")
    return notes + gaps([port], asked)


def _changes(earlier: Suite, asked: list[Answered], runs: own_batches.Runs) -> Iterator[str]:
    """What the earlier snapshot holds that the new one would replace or drop."""
    now, earlier_runs = {each.case.id: each for each in asked}, own_batches.stored_in(earlier)
    pairs, asked_otherwise, dropped = [], [], []
    for case in earlier.cases():
        if not (each := now.get(case.id)):
            dropped.append(case.id)
        elif same(case.args | ANY_NAME, each.case.args | ANY_NAME):
            pairs.append(replace(each, replies=[Reply(case.expected), *each.replies]))
        else:
            asked_otherwise.append(case.id)
    changed = [each for each in pairs if each.differs]
    for op in dict.fromkeys(each.case.op for each in changed):
        first = next(each for each in changed if each.case.op == op)
        namers = [earlier.legend.name_of, (first.tokenized[0].legend or earlier.legend).name_of]
        yield from difference_lines(first, ["was", "now"], namers)
    yield from (
        tally(pairs) if changed else own_batches.differences(earlier_runs, runs, ["was", "now"])
    )
    for ids, how in (
        (asked_otherwise, "now asked of another text, other IDs or another setting"),
        (dropped + [title for title in earlier_runs if title not in runs], "no longer recorded"),
    ):
        if ids:
            yield f"{how}: {counted(len(ids), 'case')}, such as {ids[0]}"


def _files(port: RunningPort, convention: str, asked: list[Answered], more: Files) -> Files:
    texts = list(dict.fromkeys(each.tokenized[0] for each in asked))
    files = {f"texts/{t.text.name}.txt": t.text.data for t in texts}
    files |= {f"tokens/{t.text.name}.json": (to_json(t.tokens) + "\n").encode() for t in texts}
    files["cases/texts.jsonl"] = "".join(map(_line, asked)).encode()
    facts = {"origin": port.name, "encoding": port.encoding, "convention": convention}
    if all(text.known for text in texts):
        facts["token_names"] = texts[0].known.name
    else:
        names = {token: t.legend.name_of(token) for t in texts for token in sorted(set(t.tokens))}
        if any(names.values()):
            files[TOKEN_NAMES] = to_json({t: n for t, n in names.items() if n is not None}).encode()
    return with_manifest(files | more, "snapshot", None, **facts)


def _line(asked: Answered) -> str:
    ids, [reply] = asked.tokenized[0], asked.replies
    answer = reply.answer if reply.error else {"result": _with_placeholders(reply.result, ids)}
    args = _with_placeholders(asked.case.args, ids)
    return replace(asked.case, args=args, expected=answer).to_line()


def _with_placeholders(fields: Json, ids: Tokenized) -> Json:
    data = ids.text.data.hex() if "hex" in fields else None
    whole = {"text": ids.text.content, "hex": data, "tokens": ids.tokens}
    return {
        key: {f"${key}": ids.text.name} if key in whole and same(value, whole[key]) else value
        for key, value in fields.items()
    }
