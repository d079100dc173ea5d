"""Cases for windows and growing contexts."""

from itertools import product

from ..protocol.arguments.values import MAX_EXACT, MAX_ID
from .draft import Cases, Draft

# Each name's token count, length and stride.
SHAPES = {
    "exact-fit": ("W2", "A window needs one token beyond its end for its last target.", 4, 2, 2),
    "one-window": ("W2", "L + 1 tokens are enough for one window.", 5, 4, 4),
    "tail": ("W2", "The tail is left over, never padded or wrapped.", 8, 4, 4),
    "stride-above-length": ("W1", "A stride above the length skips tokens.", 10, 2, 5),
    "stride-is-not-overlap": ("W1", "The stride is the step, not the overlap.", 10, 4, 1),
    "too-short": ("W4", "Too little text is an error, not an empty dataset.", 534, 1024, 1024),
    "many-windows": ("W2", "There is no cap on the number of windows.", 1100, 1, 1),
    "long-window": ("W1", "There is no cap on a window's length.", 2051, 2049, 1),
}
VALUES = {
    "zeros": [0, 0, 1, 0, 0, 2, 0],
    "equal": [7] * 7,
    "descending": [9, 8, 7, 6, 5, 4, 3],
    "end-of-text": [50256, 1, 50256, 50256, 2, 50257, 50256],
    "past-16-bits": [255, 256, 32767, 32768, 65535, 65536, 199999],
    "past-24-bits": [2**24, 2**24 + 1, 2**24 + 3, 2**30 + 1, 1, 2, 3],
    "past-31-bits": [2**31 - 1, 2**31, MAX_ID, MAX_ID - 1, 0, 2**31 + 1, MAX_ID],
}


def _tokens(count: int) -> list[int]:
    return list(range(10, 10 + count))


def cases() -> Cases:
    windows = Draft("windows", tokens=_tokens(7), max_length=2, stride=2)
    window = Draft("window", tokens=_tokens(7), max_length=2, stride=2, index=0)
    for name, (rule, why, count, length, stride) in SHAPES.items():
        yield windows(name, rule, why, tokens=_tokens(count), max_length=length, stride=stride)
    why = "The target is the input moved on by one."
    yield windows("shift", "W3", why, tokens=list(range(6)), max_length=3, stride=1)
    for count, length, stride in product(range(12), range(1, 6), range(1, 7)):
        if count >= length - 1:
            name, rule = f"grid/n{count}-l{length}-s{stride}", "W2" if count > length else "W4"
            why = "Every small count, length and stride, on both sides of each boundary."
            yield windows(name, rule, why, tokens=_tokens(count), max_length=length, stride=stride)
    for index in (-1, 2**32):
        yield window(f"outside/{index}", "W6", "An index never wraps round.", index=index)
    yield window("too-short", "W4", "Too short comes before any index.", tokens=[1, 2])
    yield from _arguments(windows)
    yield from _contexts()


def _arguments(draft: Draft) -> Cases:
    for name, tokens in VALUES.items():
        yield draft(f"ids/{name}", "W5", "Any 32-bit ID passes through unchanged.", tokens=tokens)
    for size in (2**31, 2**32, 2**32 + 1, MAX_EXACT):
        yield draft(f"huge/stride-{size}", "X2", "A huge stride gives one window.", stride=size)
        yield draft(f"huge/length-{size}", "W4", "A huge length is too long.", max_length=size)
    why = "Cut to 32 bits this stride is 2, which tells an overflow from an ignored stride."
    yield draft(f"huge/stride-{2**32 + 2}", "X2", why, stride=2**32 + 2)
    why = "A wrong argument is refused, never coerced or passed over: stride, zero."
    yield draft("invalid/stride-zero", "X3", why, stride=0)
    why = "An ID is checked even where no window reaches it."
    yield draft("invalid/id-in-tail", "W5", why, tokens=[1, 2, 3, -1], stride=9)
    why = "An invalid argument comes before too_short."
    yield draft("invalid/stride-before-too-short", "X4", why, tokens=[1], stride=0)


def _contexts() -> Cases:
    tokens = [550, 1839, 11, 15063, 351]
    contexts = Draft("contexts", input=tokens[:-1], target=tokens[1:], encoding="gpt2")
    yield contexts("four", "G1", "Each prefix must predict the token after it.")
    yield contexts("one", "G1", "The shortest window has one context.", input=[0], target=[15])
    yield contexts("none", "G1", "No IDs give no contexts.", input=[], target=[])
    yield contexts("own-target", "G1", "Targets come from the target.", target=[1, 2, 3, 4])
    why = "A context is decoded as a whole, so a character's tokens come together."
    yield contexts("emoji", "G2", why, input=[12520, 99, 240], target=[99, 240, 50256])
    yield contexts("cl100k_base/four", "G2", "The encoding decides.", encoding="cl100k_base")
    yield contexts("unknown", "D3", "A target must be a token.", input=[1], target=[50257])
    yield contexts("negative", "D3", "A negative ID is unknown.", input=[-1], target=[1])
    why = "A wrong type comes before an unknown ID."
    yield contexts("invalid/input-before-unknown", "X4", why, input=[-1, "1"], target=[1, 2])
    why = "A wrong argument is refused, never coerced or passed over: target, shorter."
    yield contexts("invalid/target-shorter", "G1", why, target=[1])
