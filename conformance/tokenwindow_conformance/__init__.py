"""The emitter, the runner and the `tokenwindow` command."""
