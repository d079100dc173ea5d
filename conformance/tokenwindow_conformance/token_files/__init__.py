"""Looking into token files: `inspect`, and `diff` of two of them."""
