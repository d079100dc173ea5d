"""An explanation as one self-contained page."""

from dataclasses import replace

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from tokenwindow.instructions import TEMPLATES
from tokenwindow_reference.tables import CONVENTIONS

from ..faults import catalogue
from ..protocol.messages import Json
from ..terminal import counted, printable
from . import mistakes
from .compare import conventions, tokenizers
from .cutters import HOME_MADE
from .instructions import of_instructions, reasons, row_account, stretch_starts
from .mistakes.probes import probe_for, windows
from .mistakes.setup import Setup
from .pieces import IGNORED, cells, piece
from .question import Question
from .sentences import SENTENCES
from .stages import highlighting_styles, stages
from .subject import Subject

# How much of a long text is used for the mistakes that nobody named: characters, and tokens.
SAMPLE = 25_000
# Beyond this many characters, the page compares only the tokenizers that were named.
MOST_FOR_HOME_MADE = 5_000_000
SIDES = ("input", "target")
FIRST_CONVENTIONS = ("book", "huggingface", "lm-eval")


def render(facts: Json, subject: Subject, question: Question) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {"counted": counted, "figure": "{:,}".format, "printable": printable}
    data = _entries(facts, subject) if subject.entries else _text(subject)
    data |= {
        "sentences": SENTENCES,
        "tokenizers": facts.get("tokenizers") or _tokenizers(subject, question),
        "mistakes": _mistakes(facts, subject),
    }
    named = [row["name"] for row in facts.get("conventions", {}).get("figures", [])]
    return environment.get_template("page.html").render(
        facts=facts,
        data=data,
        file_warnings=subject.warnings,
        conventions=named or FIRST_CONVENTIONS,
        stages=stages(),
        highlighting=highlighting_styles(),
    )


def _text(subject: Subject) -> Json:
    tokens, cutter = subject.held_tokens("a page"), subject.cutter
    used = np.unique(tokens).tolist()
    return {
        "tokens": tokens.tolist(),
        "pieces": {token: piece(token, cutter) for token in used},
        "bytes": {token: (cutter.legend.bytes_of(token) or b"").hex() for token in used},
        "conventions": CONVENTIONS,
        "seed": conventions.SEED,
    }


def _entries(facts: Json, subject: Subject) -> Json:
    """Every choice of template and mask is worked out here, so that the script only shows it."""
    views = {}
    for template in TEMPLATES:
        written = subject.in_template(template)
        views[template] = {
            name: _first_batch(written, facts["max_length"], facts["batch_size"], mask_prompt)
            for name, mask_prompt in (("scored", False), ("masked", True))
        }
    return {"views": views, "ignored": IGNORED}


def _first_batch(subject: Subject, max_length: int | None, size: int, mask_prompt: bool) -> Json:
    facts = of_instructions(subject, max_length, size, mask_prompt)
    rows = [
        {
            "length": facts["lengths"][at],
            "first": facts["first_scored"][at],
            "says": row_account(facts, at),
            "stretches": [
                {side: cells(row[side], subject.cutter, start, start + 3) for side in SIDES}
                | {"from": start}
                for start in stretch_starts(facts, at)
            ],
        }
        for at, row in enumerate(facts["rows"])
    ]
    shape = f"{counted(len(facts['lengths']), 'row')} of {counted(facts['width'], 'column')}"
    says = reasons(facts) | {
        "token_count": counted(facts["tokens"], "token"),
        "template": facts["template"],
        "shape": f"The first batch is {shape}",
        "warnings": printable(" ".join(facts["warnings"])),
    }
    return {"says": says, "rows": rows, "width": facts["width"]}


def _tokenizers(subject: Subject, question: Question) -> Json:
    """With one tokenizer named, it is set beside the two that anyone could write."""
    subject = replace(subject, cutters=list(subject.cutters))
    if sum(map(len, subject.documents)) <= MOST_FOR_HOME_MADE:
        subject.add_encodings(HOME_MADE)
    return tokenizers.compare(subject, question.sizes)


def _mistakes(facts: Json, subject: Subject) -> dict[str, list[Json]]:
    named = {fault["name"]: fault for fault in facts.get("faults", [])}
    # The command holds the source's path, which does not belong in a page that may be shared.
    groups = {"You chose": [_without_command(fault) for fault in named.values()]} if named else {}
    setup, known = Setup.of(subject, facts, SAMPLE, SAMPLE), catalogue()
    for title, names in mistakes.CLASSICS[facts["kind"]].items():
        faults = [known[name] for name in names if name in known and name not in named]
        # The page's script runs the window mistakes itself, so that they follow the controls.
        groups[title] = [
            mistakes.described(fault)
            if probe_for(fault, setup) is windows
            else mistakes.explained(fault, setup)
            for fault in faults
        ]
    return groups


def _without_command(fault: Json) -> Json:
    offer = fault["offer"] and {key: v for key, v in fault["offer"].items() if key != "command"}
    return fault | {"offer": offer}
