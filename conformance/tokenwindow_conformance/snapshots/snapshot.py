"""`emit --text --from`: a port's own answers as a fixture folder, and how they have changed."""

from dataclasses import replace

from ..errors import CannotRun
from ..fixtures.case import Case
from ..fixtures.read import TOKEN_NAMES, Suite
from ..fixtures.users_texts import Text
from ..fixtures.write import Files, with_manifest
from ..ports.port import Port
from ..protocol.messages import Json, same, to_json
from ..terminal import counted
from .changes import changes
from .interview import Exchange, gaps, interview
from .parting import differs, parting
from .questions import ASKED, Sizes
from .tokenized import Tokenized
from .witness import Reply, Witness, agree_on_tokenizer, connected


def take_snapshot(
    port: Port,
    texts: list[Text],
    sizes: Sizes,
    encoding: str | None,
    timeout: float,
    earlier: tuple[Suite, list[Case]] | None,
) -> tuple[Files, list[str], list[str]]:
    """The folder's files, notes on what they cover, and lines on what has changed."""
    if not any(text.content for text in texts):
        raise CannotRun("nothing to record: every text is empty")
    with connected(port, timeout) as witness:
        agree_on_tokenizer([witness], encoding)
        asked = [
            _sound(witness, e)
            for text in texts
            for e in interview([witness], text, sizes, encoding)
        ]
        kept = [exchange for exchange in asked if exchange.is_offered]
        if all(exchange.replies[0].error for exchange in kept):
            raise CannotRun(f"nothing to record: {_why_nothing(witness, asked)}")
        # A new process, and another order: an answer may rest on neither.
        with connected(port, timeout) as again:
            agree_on_tokenizer([again], encoding)
            for exchange in reversed(kept):
                _refuse_random(witness, exchange, again.ask(exchange.case.op, exchange.case.args))
        changed = list(changes(*earlier, kept)) if earlier else []
        return _files(witness, port.convention, kept), _notes(witness, asked), changed


def _notes(witness: Witness, asked: list[Exchange]) -> list[str]:
    ops = [exchange.case.op for exchange in asked if exchange.is_offered]
    notes = [f"{counted(len(ops), 'answer')} of {witness.name}: {', '.join(dict.fromkeys(ops))}"]
    if refused := [exchange for exchange in asked if not exchange.is_offered]:
        requests = f"{counted(len(refused), 'request')} such as {refused[0].case.id}"
        notes.append(f"left out, {requests}: {refused[0].replies[0].message or 'not offered'}")
    return notes + gaps([witness], asked)


def _sound(witness: Witness, exchange: Exchange) -> Exchange:
    [reply] = exchange.replies
    failure = f"{witness.name} failed on {exchange.case.id}, so nothing was recorded"
    if exchange.is_offered and reply.error not in (None, "too_short"):
        raise CannotRun(f"{failure}: {reply.message or reply.error}")
    if exchange.case.op == "encode" and not reply.error and reply.tokens is None:
        raise CannotRun(f"{failure}: its tokens are not a list of integers")
    return exchange


def _why_nothing(witness: Witness, asked: list[Exchange]) -> str:
    if asked:
        reply = asked[0].replies[0]
        return f"{witness.name} refused every request: {reply.message or reply.error}"
    return f"{witness.name} offers none of {', '.join(ASKED)} at these sizes"


def _refuse_random(witness: Witness, exchange: Exchange, second: Reply) -> None:
    twice = replace(exchange, replies=[*exchange.replies, second])
    if differs(twice):
        raise CannotRun(
            f"{witness.name} gave two answers to one question, so it cannot be recorded: "
            "it is random, or depends on earlier calls; seed it for each call",
            *parting(twice, ["once", "again"], [exchange.readings[0].name_of] * 2),
        )


def _files(witness: Witness, convention: str, exchanges: list[Exchange]) -> Files:
    readings = list(dict.fromkeys(exchange.readings[0] for exchange in exchanges))
    files = {f"texts/{r.text.name}.txt": r.text.data for r in readings}
    files |= {f"tokens/{r.text.name}.json": (to_json(r.tokens) + "\n").encode() for r in readings}
    files["cases/texts.jsonl"] = "".join(map(_line, exchanges)).encode()
    facts = {"origin": witness.name, "encoding": witness.encoding, "convention": convention}
    if all(reading.known for reading in readings) and (ours := readings[0].known):
        facts["token_names"] = ours.encoding
    else:
        names = {t: r.name_of(t) for r in readings for t in sorted(set(r.tokens))}
        if any(names.values()):
            files[TOKEN_NAMES] = to_json({t: n for t, n in names.items() if n is not None}).encode()
    return with_manifest(files, "snapshot", **facts)


def _line(exchange: Exchange) -> str:
    reading, answer = exchange.readings[0], exchange.replies[0].answer
    if "result" in answer:
        answer = {"result": _with_placeholders(answer["result"], reading)}
    args = _with_placeholders(exchange.case.args, reading)
    return replace(exchange.case, args=args, expected=answer).to_line()


def _with_placeholders(fields: Json, reading: Tokenized) -> Json:
    text = reading.text
    whole = {
        "text": text.content,
        "hex": text.data.hex() if "hex" in fields else None,
        "tokens": reading.tokens,
    }
    return {
        key: {f"${key}": text.name} if key in whole and same(value, whole[key]) else value
        for key, value in fields.items()
    }
