"""Each version of the golden cases, with its digest. A change to the cases is a new version."""

DIGESTS = {1: "2bf796967db438af88d312feb2120c24d460ea14a6b123745103655144809ea6"}
