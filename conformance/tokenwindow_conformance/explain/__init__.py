"""`tokenwindow explain`: the pipeline's real numbers for one text, to learn from."""
