"""Merging one very long piece in linear time and little memory (E4)."""

import tiktoken

BLOCK_BYTES = 4096


def merge_long(piece: bytes, engine: tiktoken.Encoding) -> list[int]:
    """Merge block by block, each time together with the last few tokens so far.

    A list of tokens is right if every two neighbours, merged alone, stay as they are. So once
    the first of the redone tokens comes out unchanged, everything before it stands.
    """
    tokens: list[int] = []
    for start in range(0, len(piece), BLOCK_BYTES):
        block, back = piece[start : start + BLOCK_BYTES], 1
        while True:
            redone = tokens[-back:]
            merged = engine._encode_single_piece(engine.decode_bytes(redone) + block)
            if len(redone) == len(tokens) or merged[0] == redone[0]:
                break
            back *= 2
        tokens[-back:] = merged
    return tokens
