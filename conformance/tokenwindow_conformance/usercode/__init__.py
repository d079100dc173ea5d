"""The ready-made adapter around a class or function of the user's (docs/your-code.md)."""
