"""Requests that write or open files, sound and damaged."""

import json
from typing import Any

from hypothesis import strategies as st

from tokenwindow_reference.extras.entries import FIELDS
from tokenwindow_reference.extras.layouts import LLM_C_KINDS, NPY_TYPES
from tokenwindow_reference.extras.sequences import SEPARATORS
from tokenwindow_reference.tokenizer import SPECIAL_MODES

from ...protocol.arguments.specimens import bare, llm_c, npy, sidecar
from .values import Requests, ids, ratios, sizes, text_files, texts

_keys = st.sampled_from([*FIELDS, "context", "0"])
_objects = st.fixed_dictionaries(
    dict.fromkeys(FIELDS, texts), optional={"context": st.none() | texts, "0": texts | sizes}
)


@st.composite
def _token_files(draw: st.DrawFn, least: int) -> dict[str, Any]:
    tokens = draw(st.lists(ids, min_size=least, max_size=least + 12))
    layout = draw(st.sampled_from(["bare", "sidecar", "llm.c", "npy"]))
    header, width = b"", draw(st.sampled_from([2, 4]))
    if layout == "llm.c":
        magic, (version, width) = draw(st.sampled_from(list(LLM_C_KINDS.items())))
        header = llm_c(len(tokens), magic, version)
    elif layout == "npy":
        kind = draw(st.sampled_from(NPY_TYPES))
        header, width = npy(kind, (len(tokens),), draw(st.integers(1, 3))), int(kind[2])
        # A port may leave a negative ID unnoticed until it is read, so there is none.
        tokens = [token % 2 ** (8 * width - (kind[1] == "i")) for token in tokens]
    data = header + bare(tokens, width)
    cut = draw(st.just(0) | st.integers(0, min(len(data), 40)))
    return {
        "hex": data[: len(data) - cut].hex(),
        "sidecar": sidecar(width=width, count=len(tokens)).hex() if layout == "sidecar" else None,
        "width": draw(st.sampled_from([None, width if width in (2, 4) else None])),
    }


def requests(encoding: str) -> Requests:
    named = {"encoding": st.just(encoding)}
    sliding = st.fixed_dictionaries(
        {"ratios": ratios, "max_length": st.integers(1, 3), "stride": sizes}
    )
    return {
        "mapped_entries": st.fixed_dictionaries(
            {
                "hex": st.lists(_objects, max_size=3).map(lambda f: json.dumps(f).encode().hex()),
                "keys": st.dictionaries(st.sampled_from(FIELDS), _keys),
            }
        ),
        "pack_documents": st.fixed_dictionaries(
            {
                "files": st.lists(text_files, max_size=3),
                **named,
                "special": st.sampled_from(SPECIAL_MODES),
                "separator": st.sampled_from(SEPARATORS),
            }
        ),
        "token_file": _token_files(least=0),
        "token_file_parts": st.builds(lambda file, rest: file | rest, _token_files(20), sliding),
        # Every vocabulary file is longer than 400,000 bytes, and none holds FF three times over.
        "vocabulary_file": st.builds(
            lambda damage: (
                {"encoding": encoding, "keep": None, "offset": 0, "hex": "", "text": "a"} | damage
            ),
            st.fixed_dictionaries({"keep": st.integers(0, 400_000)})
            | st.fixed_dictionaries({"offset": st.integers(0, 400_000), "hex": st.just("ffffff")}),
        ),
    }
