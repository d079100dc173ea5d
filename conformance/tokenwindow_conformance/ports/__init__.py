"""Starting a port, and talking to it."""

import os


def memory_folder() -> str | None:
    """A place for our adapters' temporary files, since each of many `pack`s waits for a disk."""
    is_usable = "TMPDIR" not in os.environ and os.access("/dev/shm", os.W_OK | os.X_OK)
    return "/dev/shm" if is_usable else None
