"""Every symptom of one wrong answer, the most exact first."""

import json
import re
from contextlib import suppress
from dataclasses import replace

from tokenwindow_reference import Tokenizer, TokenWindowError

from ..check.outcome import Outcome
from ..fixtures.case import Case
from ..protocol.messages import RAISED, UNREADABLE, UNSUPPORTED, Json
from ..protocol.operations import OPERATIONS
from . import places, rows, steps, values
from .changes import OTHER_ITEMS
from .symptom import Symptom
from .texts import REWRITES, text_changes

STOPS = "the pipeline stops on such input, so at least it is not trained on wrongly"
OTHER_TOKENS = Symptom("tokens", "the IDs spell the right text, but cut it in other places")
REFUSES = Symptom("error", "it refuses valid input", STOPS)
ERRORS = {
    UNSUPPORTED: Symptom("error", "it no longer answers valid input", STOPS),
    RAISED: Symptom("error", "it raises an error on valid input", STOPS),
    UNREADABLE: Symptom("error", "it raises no error on valid input, but gives no usable answer"),
}
PASSES_CONSULTED = 300


def symptoms_of(outcome: Outcome, passes: list[Outcome]) -> list[Symptom]:
    case, got = outcome.case, outcome.got or {}
    if "error" in got:
        return [ERRORS.get(got["error"], REFUSES)]
    expected = case.expected["result"]
    found = list(values.type_symptoms(expected, got["result"]))
    expected, result = (_readable(case, side) for side in (expected, got["result"]))
    result = values.as_integers(result)
    if exact := rows.symptoms(case, result):
        found += [
            *exact,
            *values.symptoms(
                case.args, {k: v for k, v in expected.items() if k == "count"}, result
            ),
        ]
    else:
        found += [*steps.symptoms(case, result), *places.symptoms(case.args, expected, result)]
        found += _token_symptoms(case, result) or values.symptoms(case.args, expected, result)
    found = [_with_names(symptom, case) for symptom in found if not _is_refuted(symptom, passes)]
    return [s for s in found if not s.text.endswith(OTHER_ITEMS)] or found


def _readable(case: Case, result: Json) -> Json:
    """A token file as its IDs, and its sidecar as its fields."""
    result = dict(result)
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        result["sidecar"] = json.loads(result["sidecar"])
    with suppress(KeyError, TypeError, ValueError, TokenWindowError):
        if case.stage == "pack":
            width = (
                2 if max(Tokenizer(case.args["encoding"]).special_tokens.values()) < 2**16 else 4
            )
            data = bytes.fromhex(result["hex"])
            ids = [data[at : at + width] for at in range(0, len(data), width)]
            result = {"the file's IDs": [int.from_bytes(each, "little") for each in ids], **result}
    return result


def _token_symptoms(case: Case, result: Json) -> list[Symptom]:
    """Decoded again, wrong IDs show whether the text or only its cutting was changed."""
    if case.op not in ("encode", "roundtrip") or not case.encoding:
        return []
    with suppress(TokenWindowError):  # no vocabulary here, or not its IDs
        tokenizer, right = Tokenizer(case.encoding), case.expected["result"]["tokens"]
        wanted, spelt = tokenizer.decode(right), tokenizer.decode(result.get("tokens", ()))
        if wanted == spelt:
            return [OTHER_TOKENS] if right != result["tokens"] else []
        changes = [f"in what the IDs spell, {change}" for change in text_changes(wanted, spelt)]
        return [
            *(Symptom("tokens", c) for c in changes),
            *values.symptoms(case.args, {"tokens": right}, result),
        ]
    return []


def _is_refuted(symptom: Symptom, passes: list[Outcome]) -> bool:
    """A rewrite, such as NFKC, is not at work if a text that it would change comes through."""
    rewrite = REWRITES.get(symptom.text.rpartition("the text is ")[2])
    if not rewrite:
        return False
    cases = [outcome.case for outcome in passes[:PASSES_CONSULTED]]
    texts = [case.expected["result"].get("text", case.args.get("text", "")) for case in cases]
    return any(rewrite(text) != text for text in texts)


def _with_names(symptom: Symptom, case: Case) -> Symptom:
    """A number that the request has a name for is told with that name."""
    if not symptom.facet.startswith(("token", "input", "target", "rows")):  # not of IDs
        return symptom
    types = OPERATIONS[case.op].args
    given = [name for name in types if types[name].rstrip("?") == "id" or name == "ignore_index"]
    names = {str(case.args[name]): name for name in given}
    names |= {
        str(n): name for name, n in case.args.get("vocabulary", {}).items() if name[:1] == "<"
    }

    def glossed(number: re.Match[str]) -> str:
        return number[0] + (f" (equal to {names[number[0]]})" if number[0] in names else "")

    text = re.sub(r"(?<= )-?\d+(?= (?:stands|should|is missing|is added))", glossed, symptom.text)
    return replace(symptom, text=text)
