"""Each version of the golden cases, with its digest. A change to the cases is a new version."""

DIGESTS = {1: "9d4ce3542ff3914cf1e9f348e187939838743b657d72033ee760242915586156"}
