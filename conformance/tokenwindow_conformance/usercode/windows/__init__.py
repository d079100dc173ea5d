"""Working out and serving code that cuts windows."""
