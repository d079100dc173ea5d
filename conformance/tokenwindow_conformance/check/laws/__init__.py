"""The end of a check of the user's own code: laws that hold whatever the right answers are."""
