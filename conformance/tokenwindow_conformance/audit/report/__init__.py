"""A report as data, and put into words: for a terminal, as JSON, and as a page."""
