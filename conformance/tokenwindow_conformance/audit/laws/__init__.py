"""One small function for each law. Each yields findings, and none prints."""
