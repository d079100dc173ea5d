"""Learning a template's markers: a chat template's by rendering it, through transformers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

from ..differences import common_start
from .known_tokens import KnownTokens
from .turns import ASSISTANT, MARKER, USER, Template, as_bytes, find_messages, squeezed

Atoms = list[str]
_ATOM = re.compile(rf"{MARKER}|\w+|\S")
SHORTEST_HEAD = 7
_SYSTEM = "Qsystem"
_PROBE = [("user", "Qone"), ("assistant", "Qtwo"), ("user", "Qthree"), ("assistant", "Qfour")]
# The headings of Alpaca and of Raschka's book come first.
_HEADINGS = [("### Instruction:", "### Response:"), ("### Question:", "### Answer:")]
_SPEAKERS = [("### Human:", "### Assistant:"), ("USER:", "ASSISTANT:")]  # Guanaco's and Vicuna's


def instruction_templates(known: KnownTokens) -> Iterator[Template]:
    for user, assistant in _HEADINGS:
        yield headed_template(user, assistant, known)
    for user, assistant in _SPEAKERS:  # a second question goes on with the same conversation
        yield replace(headed_template(user, assistant, known), heads=("Achatbetween",))


def headed_template(user: str, assistant: str, known: KnownTokens) -> Template:
    heads = ("Belowisaninstruction", squeezed(user))
    name = f"the template with {assistant.strip()!r}"
    return Template(name, squeezed(user), squeezed(assistant), _ends(known), heads=heads)


def chat_template(known: KnownTokens) -> Template | None:
    """None unless the markers find the turns of a conversation that the template rendered."""
    text = _probe(known.chat, _PROBE)
    seams = re.split("|".join(content for _, content in _PROBE), text)
    if len(seams) != len(_PROBE) + 1:
        return None
    start, to_answer, to_user, to_last_answer, tail = map(_ATOM.findall, seams)
    after_user = _ATOM.findall(_probe(known.chat, _PROBE[:1]).rpartition(_PROBE[0][1])[2])

    answer_closers, user = _closers_and_opener(to_user, tail)
    user = _shared(user[::-1], start[::-1])[::-1]
    user_closers, assistant = _closers_and_opener(_shared(to_answer, to_last_answer), after_user)
    any_turn = _shared(user, assistant)
    if not user or assistant == any_turn:
        return None
    # The rest, such as an empty <think>, may differ from answer to answer.
    rest = assistant[len(any_turn) + 1 :]
    assistant = assistant[: len(any_turn) + 1] + (rest[:1] if rest[:1] == [":"] else [])

    closers = {*answer_closers, *user_closers, *tail[:1], *_ends(known)} - {*user, *assistant}
    end = squeezed(known.legend.name_of(known.legend.end_of_text) or "")
    with_system = _probe(known.chat, [("system", _SYSTEM), *_PROBE]).partition(_SYSTEM)[0]
    starts = (start, _ATOM.findall(with_system))
    heads = [_head(atoms, "".join(to_user + to_answer)) for atoms in starts]
    template = Template(
        "the chat template",
        "".join(user),
        "".join(assistant),
        closers=tuple(sorted(filter(_is_marker, closers))),
        end=end if end in answer_closers else "".join(answer_closers[:1]),
        other="".join(any_turn) if any(map(_is_marker, any_turn)) else "",
        heads=tuple(filter(None, heads)),
        always_has_head=bool(heads[0]),
        ends_last_answer=any(map(_is_marker, tail)),
    )
    return template if _finds_the_probe(template, text) else None


def _probe(chat: Any, turns: list[tuple[str, str]]) -> str:
    """The template's text for a made-up conversation, or nothing if it refuses that."""
    for as_list in (False, True):  # the templates of vision models want lists
        messages = [
            {"role": role, "content": [{"type": "text", "text": text}] if as_list else text}
            for role, text in turns
        ]
        try:
            text = str(chat.apply_chat_template(messages, tokenize=False))
        except Exception:  # a template may raise anything
            continue
        if turns[0][1] in text:
            return as_bytes(text)
    return ""


def _closers_and_opener(seam: Atoms, at_the_end: Atoms) -> tuple[Atoms, Atoms]:
    """What closes a message also follows it when it is the last one."""
    count = len(_shared(seam, at_the_end))
    if count in (0, len(seam)) or not all(map(_is_marker, at_the_end)):
        # A last message ends in another way, or has the next opener after it.
        count = int(len(seam) > 1 and bool(at_the_end) and _is_marker(seam[0]))
    return seam[:count], seam[count:]


def _head(start: Atoms, between_turns: str) -> str:
    """The least of a conversation's start that is never seen between its turns."""
    heads = (head for head in accumulate(start) if _is_marker(head) or len(head) >= SHORTEST_HEAD)
    return next((head for head in heads if head not in between_turns), "")


def _finds_the_probe(template: Template, text: str) -> bool:
    atoms = _ATOM.findall(re.sub("|".join(c for _, c in _PROBE), r" \g<0> ", text))
    messages = find_messages(list(range(len(atoms))), atoms.__getitem__, template)
    turns = [m for m in messages if m.role in (USER, ASSISTANT)]
    found = [(m.role, "".join(atoms[at] for at in m.parts[-1])) for m in turns]
    return len(found) == len(_PROBE) and all(
        role == wanted and (text == content if role == ASSISTANT else content in text)
        for (role, text), (wanted, content) in zip(found, _PROBE, strict=True)
    )


def _ends(known: KnownTokens) -> tuple[str, ...]:
    return tuple(squeezed(known.legend.name_of(end) or "") for end in sorted(known.ends))


def _shared(left: Atoms, right: Atoms) -> Atoms:
    return left[: common_start(left, right)]


def _is_marker(atom: str) -> bool:
    return bool(re.fullmatch(MARKER, atom))
