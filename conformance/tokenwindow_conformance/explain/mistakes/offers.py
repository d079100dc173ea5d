"""Looking for settings, or a text, that show a hidden mistake. Each is run before it is offered."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from tokenwindow_reference import available_encodings

from ...faults import Fault
from ...protocol.messages import Json
from .. import cutters, sources
from ..sentences import sentence
from . import probes
from .probes import Probe
from .setup import Setup
from .trial import attempt

TEXTS = ("digits", "emoji", "white-space", "code", "scripts")
ENCODINGS = ("gpt2", "cl100k_base", "o200k_base")
WORDS = {
    "max_length": "length {}",
    "stride": "stride {}",
    "batch_size": "batch size {}",
    "encoding": "encoding {}",
    "source": "the golden text {}",
    "saved": "this text saved with {}",
    "template": "the {} template",
    "mask_prompt": "the prompt masked",
}
SAVED: dict[str, Callable[[str], str]] = {
    "a byte order mark": lambda text: "\ufeff" + text,
    "Windows line ends": lambda text: (text + "\n").replace("\n", "\r\n"),
}


def offer(fault: Fault, probe: Probe, setup: Setup) -> Json | None:
    for change in _changes(probe, setup):
        trial = attempt(fault, probe, _changed(setup, change))
        if trial["shown"]:
            words = " and ".join(WORDS[key].format(value) for key, value in change.items())
            return {"says": sentence("offer", change=words), "change": change, "trial": trial}
    return None


def _changes(probe: Probe, setup: Setup) -> Iterator[Json]:
    """The smallest changes come first."""
    length, stride, size = setup.max_length, setup.stride, setup.batch_size
    if probe is probes.first_batch:
        yield from ({"max_length": 16}, {"max_length": 2048}, {"batch_size": 64})
        yield from ({"mask_prompt": True}, {"template": "alpaca"})
        yield {"template": "alpaca", "mask_prompt": True}
    elif probe is probes.windows:
        strides = (stride - 1, stride + 1, length + 2, 1)
        yield from ({"stride": other} for other in strides if other > 0)
        yield from ({"max_length": other} for other in (length + 1, len(setup.tokens)) if other)
        yield from ({"max_length": 3, "stride": other} for other in (2, 5, 1))
    elif probe is probes.read:
        yield from ({"saved": how} for how in SAVED)
    elif probe not in (probes.encode, probes.decode, probes.contexts):
        yield from ({"batch_size": other} for other in (size + 1, size + 2, 2, 1))
        yield from ({"max_length": other, "stride": 1} for other in (2, 3))
    if not setup.entries:
        encodings = [name for name in ENCODINGS if name in available_encodings()]
        yield from ({"source": name} for name in TEXTS)
        for encoding in (name for name in encodings if name != setup.cutter.name):
            if not setup.is_token_file:
                yield {"encoding": encoding}
            yield from ({"source": name, "encoding": encoding} for name in TEXTS)


def _changed(setup: Setup, change: Json) -> Setup:
    if "saved" in change:
        return replace(setup, saved=SAVED[change["saved"]](setup.text).encode())
    setup = replace(setup, **{k: v for k, v in change.items() if k not in ("source", "encoding")})
    if "source" in change:
        text = sources.golden_text(change["source"])
        setup = replace(setup, text=text, saved=text.encode(), has_all_text=True)
    if "source" in change or "encoding" in change:
        cutter = cutters.named(change.get("encoding", setup.encoding))
        tokens = cutter.encode(setup.text).tolist()
        setup = replace(setup, cutter=cutter, tokens=tokens, has_all_tokens=setup.has_all_text)
    return setup
