"""JSON and newline-delimited JSON."""
