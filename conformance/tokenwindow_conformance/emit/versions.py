"""Each version of the golden cases, with its digest. A change to the cases is a new version."""

DIGESTS = {1: "fa973cd7498a604ef78f7c9c295ecdd016362b8a4261bc8d033eaffd0e4fce2b"}
