"""Each version of the golden cases, with its digest. A change to the cases is a new version."""

DIGESTS = {1: "1a061d876e11dc63fed3e4ef5e5f30068ff18b1c48150dd2bba584642aaf9f76"}
