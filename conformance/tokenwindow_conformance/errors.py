"""The one error that means "could not run" (exit 2), as against a port that does not conform."""


class CannotRun(Exception):
    pass


class Absent(CannotRun):
    """A third-party file is not on this machine. Most callers list the case and carry on."""
