"""What the page shows of a result, beyond its rows."""
