"""The reference: docs/spec.md as plain Python, a file to a stage. It writes the golden fixtures.

Read it in this order: text, tokenizer, merge, windows, shuffle, batches, loader.
"""

from .account import account
from .audit import audit
from .batches import Batches
from .collate import collate
from .contexts import growing_contexts
from .errors import TokenWindowError
from .instructions import Instructions, format_entry, format_prompt, read_entries
from .loader import Loader
from .models import encoding_name_for_model
from .sequences import Sequences, causal_mask, join_documents
from .shuffle import randperm
from .split import draw, split
from .tables import available_encodings
from .text import read_text
from .token_file import pack
from .tokenizer import Tokenizer
from .vocabulary import Vocabulary
from .windows import Windows

__all__ = [
    "Batches",
    "Instructions",
    "Loader",
    "Sequences",
    "TokenWindowError",
    "Tokenizer",
    "Vocabulary",
    "Windows",
    "account",
    "audit",
    "available_encodings",
    "causal_mask",
    "collate",
    "draw",
    "encoding_name_for_model",
    "format_entry",
    "format_prompt",
    "growing_contexts",
    "join_documents",
    "pack",
    "randperm",
    "read_entries",
    "read_text",
    "split",
]
