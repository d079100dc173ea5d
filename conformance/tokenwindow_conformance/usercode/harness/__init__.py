"""What surrounds the user's code: its arguments, its folder, and what we say of it."""
