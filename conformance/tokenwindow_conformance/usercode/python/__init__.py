"""Loading Python code, and only as much of it as is needed."""
