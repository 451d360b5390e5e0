"""XML, with one element for each row."""
