"""Each version of the golden cases, with its digest. A change to the cases is a new version."""

DIGESTS = {1: "a14b0d5e330f95574c5832e524f3924343c32e7fca0b805811c782c77b2349dc"}
