"""The optional backend for `lite run`, `lite serve` and Python. It is not part of the site."""
