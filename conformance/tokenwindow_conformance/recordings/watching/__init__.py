"""Watching a training run from inside. It runs in the user's Python, and needs only PyTorch."""
